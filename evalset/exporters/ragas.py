"""For `ragas.EvaluationDataset.from_jsonl`."""

from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.expectations import criterion_of, expectation_of, expected_of
from evalset.exporters.records import Record, as_lines, places, quotes


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    return as_lines(map(_sample, cases))


def _sample(case: Case) -> Record:
    return {
        "id": case.id,  # Ragas drops this and the next. They lead from a line back to its case.
        "expectation": expectation_of(case),
        "user_input": case.question,
        "response": case.claim,
        "reference": expected_of(case),
        "retrieved_contexts": quotes(case.cited),
        "retrieved_context_ids": places(case.cited),
        "reference_contexts": quotes(case.evidence),
        "reference_context_ids": places(case.evidence),
        "rubrics": {
            "score0_description": "The answer does not meet the description of score 1.",
            "score1_description": criterion_of(case),
        },
    }
