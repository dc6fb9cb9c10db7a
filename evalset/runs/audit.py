from evalset.runs.models import Result, Run, Settlement, UnusedLine
from reviewer.ledger.registry import Covers, action

RUN_STARTED = action("run.started", Covers(Run), Covers(UnusedLine, "run_id"))
RUN_JUDGED = action("run.judged", Covers(Result, "batch_id"))
RESULT_SETTLED = action("result.settled", Covers(Settlement))
