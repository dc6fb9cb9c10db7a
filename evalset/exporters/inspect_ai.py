"""For `inspect_ai.dataset.json_dataset`. Only strings go in: a message could name a file."""

from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.expectations import criterion_of, details_of, expected_of
from evalset.exporters.records import Record, as_lines


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    return as_lines(map(_sample, cases))


def _sample(case: Case) -> Record:
    return {
        "id": case.id,
        "input": case.question,
        "target": expected_of(case),
        "metadata": details_of(case) | {"criterion": criterion_of(case)},
    }
