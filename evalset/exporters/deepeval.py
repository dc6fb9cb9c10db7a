"""For DeepEval's `EvaluationDataset.add_goldens_from_json_file`."""

from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.expectations import criterion_of, details_of, expected_of
from evalset.exporters.records import Record, as_array, quotes

# DeepEval opens the file that the first names, and makes an object of text with the second.
# It has no escape for either, so an invisible word joiner goes in. The metadata is left alone.
_DISARMED = {"[DEEPEVAL:": "[DEEPEVAL\u2060:", "deepeval_source=": "deepeval_source\u2060="}


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    return as_array(map(_golden, cases))


def _golden(case: Case) -> Record:
    return {
        "name": case.id,
        "input": _disarm(case.question),
        "actual_output": _disarm(case.claim),
        "expected_output": _disarm(expected_of(case)),
        "context": [*map(_disarm, quotes(case.evidence))],
        "retrieval_context": [*map(_disarm, quotes(case.cited))],
        "comments": _disarm(criterion_of(case)),
        "additional_metadata": details_of(case),
    }


def _disarm(text: str) -> str:
    for marker, harmless in _DISARMED.items():
        text = text.replace(marker, harmless)
    return text
