"""Telling other systems, in the Standard Webhooks format, when an answer's release changes."""

from reviewer.jobs.webhooks.notices import Notice, announce

__all__ = ["Notice", "announce"]
