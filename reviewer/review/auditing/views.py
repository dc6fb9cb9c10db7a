from typing import NoReturn

from reviewer.accounts.actors import SignedInRequest
from reviewer.refusals import NotFound


def unbuilt(request: SignedInRequest, **arguments: object) -> NoReturn:
    raise NotFound("page")
