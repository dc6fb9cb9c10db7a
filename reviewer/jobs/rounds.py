"""What a runner does again and again, whatever went wrong the time before."""

import logging
from collections.abc import Callable

from django.db import close_old_connections

SWEEP_SECONDS = 1

logger = logging.getLogger(__name__)


def do_round(*steps: Callable[[], object]) -> None:
    for step in steps:
        try:
            close_old_connections()  # Such as one to a PostgreSQL that has since restarted.
            step()
        except Exception as error:
            logger.error("Background work is held up by %s", type(error).__name__)
