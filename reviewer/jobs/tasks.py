"""The Celery runner. A message carries only the id of an outbox row."""

import logging
from typing import Any

from celery import shared_task
from celery.exceptions import OperationalError

from reviewer.jobs import outbox

logger = logging.getLogger(__name__)


@shared_task
def run_job(job_id: int) -> None:
    outbox.run(job_id)


@shared_task
def sweep() -> None:
    """Repairs whatever Redis or a worker dropped, and starts retries."""
    for job_id in outbox.due_job_ids():
        publish(job_id=job_id)


def publish(*, job_id: int, **kwargs: Any) -> None:
    # No retry: with Redis down the request must still end, and the sweep will find the row.
    try:
        run_job.apply_async((job_id,), retry=False)
    except OperationalError as cause:
        logger.warning("Job %s waits for Redis: %s", job_id, cause)
