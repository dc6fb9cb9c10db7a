"""Answers made here, from the library: written by a model or, without one, quoted."""

from reviewer.intake.asking.composing import compose_answer

__all__ = ["compose_answer"]
