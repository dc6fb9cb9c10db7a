from reviewer.accounts.actors import Actor, Permission, require
from reviewer.jobs import outbox


def retry_jobs(*, actor: Actor, job_id: int | None = None) -> int:
    """Starts one failed job again, or all of them, and says how many. It changes no record."""
    require(actor, Permission.ADMINISTER)
    return outbox.retry(job_id)
