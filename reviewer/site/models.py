from django.db import models

from reviewer.accounts.models import Person


class DismissedFirstSteps(models.Model):
    """The home page no longer leads this person to the first steps."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="+")
