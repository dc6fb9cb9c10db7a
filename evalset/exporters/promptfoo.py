"""For `tests: file://cases.json` in a promptfoo configuration.

promptfoo runs a string variable as a template, or opens the file it names. It leaves an object
alone, so all text is inside the one variable `case`, and everything else is our own wording.
"""

from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.expectations import Expectation, criterion_for, details_of, expectation_of
from evalset.exporters.records import Record, as_array

_RUBRICS = {
    each: criterion_for(each, expected="{{case.expected}}", claim="{{case.claim}}")
    for each in Expectation
}


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    return as_array(map(_test, cases))


def _test(case: Case) -> Record:
    expectation = expectation_of(case)
    return {
        "description": f"{expectation} {case.id}",
        "vars": {"case": details_of(case)},
        "assert": [{"type": "llm-rubric", "value": _RUBRICS[expectation]}],
        "metadata": {
            "id": case.id,
            "expectation": expectation,
            "reason": case.reason,
            "kind": case.kind,
        },
    }
