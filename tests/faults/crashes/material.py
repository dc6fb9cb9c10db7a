"""Invented documents and answers for the load."""

from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, quoting

REVIEWERS = [f"reviewer{number}" for number in range(8)]
PASSWORD = "nine loud candles"
LEAVE_RULE = "Leave must be requested ten days ahead."


def leave_policy(edition):
    """Each edition changes what governs the rule, and is long enough to take a moment to read."""
    rest = "".join(
        f"## {number} Site {number}\n\nSite {number} closes for {edition + 2} days a year.\n\n"
        for number in range(2, 150)
    )
    return f"# Leave\n\n## 1 Notice\n\n{LEAVE_RULE} Teams of {edition + 2} are exempt.\n\n{rest}"


def answer(external_id, *, cites_leave=False):
    second = quoting(LEAVE_RULE, "leave") if cites_leave else quoting(RECEIPT_RULE)
    return {
        "external_id": external_id,
        "question": f"What applies to trip {external_id}?",
        "claims": [
            claim("Cheap flights need no approval.", quoting(FARE_RULE)),
            claim("Act soon.", second),
        ],
    }
