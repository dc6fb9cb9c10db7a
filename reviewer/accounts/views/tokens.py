from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.credentials import issue_token, live_tokens, revoke_token
from reviewer.accounts.forms import TokenForm, refusals_shown_on
from reviewer.accounts.models import Assistant, Person
from reviewer.schemas import Input, parse_query


class Revocation(Input):
    revoke_token: int | None = None


def token_panel(request: SignedInRequest, holder: Person | Assistant) -> dict[str, object]:
    """Does what `accounts/tokens.html` posted to its page, if anything, and gives its context.

    Render the page in reply: a redirect would need the new token to be stored."""
    actor, secret = request.user, None
    form = TokenForm(request.POST if "token_name" in request.POST else None)
    if form.is_valid():
        with refusals_shown_on(form):
            secret = issue_token(actor=actor, holder=holder, name=form.cleaned_data["token_name"])
            form = TokenForm()
    if token_id := parse_query(Revocation, request.POST).revoke_token:
        revoke_token(actor=actor, holder=holder, token_id=token_id)
    return {"token_form": form, "new_token": secret, "tokens": live_tokens(actor, holder)}
