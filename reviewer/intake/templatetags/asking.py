from django import template

from reviewer.intake.asking import offers

register = template.Library()
register.filter(offers.has_offer)
