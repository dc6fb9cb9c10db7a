"""The support checker with an entailment model, from the `models` extra."""

import threading
from functools import cache

from reviewer.support.entailment.checker import ModelChecker
from reviewer.support.entailment.network import ModelUnavailable, Network

__all__ = ["ModelChecker", "ModelUnavailable", "load"]

_loading = threading.Lock()


def load(name: str) -> ModelChecker:
    """By hub name or folder, once in a process. Raises ModelUnavailable, and tries again later."""
    with _loading:
        return _load(name)


@cache
def _load(name: str) -> ModelChecker:
    return ModelChecker(name, Network(name))
