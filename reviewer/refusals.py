"""Why an action said no. Pages, the API and commands each present these in their own way."""


class Refusal(Exception):
    """The message is for the user: it names the cause, and never text they may not read."""

    status = 400
    members: dict[str, object] = {}  # More to put in an API problem.
    headers: dict[str, str] = {}


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    """Also what is there but hidden: forbidden and missing look the same."""

    status = 404

    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}, or your groups may not read it.")


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal):
    status = 422


class TooOften(Refusal):
    status = 429

    def __init__(self, message: str, seconds_to_wait: int) -> None:
        super().__init__(message)
        self.headers = {"Retry-After": str(seconds_to_wait)}
