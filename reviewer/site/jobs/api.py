from ninja import Router, Status
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest
from reviewer.schemas import Input, refuse_unknown
from reviewer.site.jobs import actions
from reviewer.site.jobs.reading import JobsOut, overview

router = Router(tags=["Administration"])


class RetryJobsIn(Input):
    job: int | None = None


class RetriedJobsOut(BaseModel):
    jobs: int


@router.get("/jobs", response=JobsOut)
def list_jobs(request: TokenRequest) -> JobsOut:
    """Whether a worker is running, how many jobs are owed, and the first 200, failed ones first."""
    refuse_unknown(request.GET, [])
    return overview(request.auth)


@router.post("/jobs/retry", response={202: RetriedJobsOut})
def retry_jobs(request: TokenRequest, body: RetryJobsIn) -> Status[RetriedJobsOut]:
    """Start one failed `job` again, or without it all of them."""
    return Status(202, RetriedJobsOut(jobs=actions.retry_jobs(actor=request.auth, job_id=body.job)))
