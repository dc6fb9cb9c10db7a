import os

import pytest


def need(available, what_is_missing):
    """Skips on a machine without some server or browser. Where all must run, fails instead."""
    if available:
        return
    if os.environ.get("CLAIMDESK_TEST_EVERYTHING"):
        pytest.fail(what_is_missing)
    pytest.skip(what_is_missing)
