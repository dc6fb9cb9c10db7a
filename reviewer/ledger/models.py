from django.db import models

from spans.facts import Fact

GENESIS = "0" * 64


class Event(models.Model):
    """One link of the chain. It holds no text, only a salted hash of the facts it wrote."""

    number = models.BigIntegerField(primary_key=True)
    at = models.DateTimeField()
    actor = models.CharField(max_length=40)
    action = models.CharField(max_length=40)
    subject = models.UUIDField(db_index=True)
    salt = models.CharField(max_length=32)
    facts_hash = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)


class Head(models.Model):
    """The end of the chain: a single row, whose lock puts writers in order."""

    number = models.BigIntegerField(default=0)
    hash = models.CharField(max_length=64, default=GENESIS)


class Snapshot(Fact):
    """The settings of something that may change, such as a person, as an action left them."""

    model = models.CharField(max_length=40)
    row = models.BigIntegerField()
    settings = models.JSONField()
