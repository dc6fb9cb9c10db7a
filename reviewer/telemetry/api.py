from ninja import Query, Router

from reviewer.accounts.actors import TokenRequest
from reviewer.answers.scope import Scope
from reviewer.schemas import refuse_unknown
from reviewer.telemetry.figures import Figures, figures

router = Router(tags=["Results"])


@router.get("/telemetry", response=Figures)
def get_telemetry(request: TokenRequest, scope: Query[Scope]) -> Figures:
    """Counts over the answers that your groups may see. Undone decisions do not count."""
    refuse_unknown(request.GET, Scope.model_fields)
    return figures(request.auth, scope)
