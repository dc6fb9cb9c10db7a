"""Each export, read by the tool that it is for. Those tools are not dependencies.

Set CLAIMDESK_TEST_LOADERS to a folder made like this, on Linux:

    uv venv ~/loaders/py
    uv pip install --python ~/loaders/py ragas==0.4.3 langchain-community==0.4.1 \\
        deepeval==4.3.1 inspect-ai==0.3.299
    npm install --prefix ~/loaders/node --ignore-scripts promptfoo@0.121.20
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from evalset.exporters import EXPORTERS
from evalset.exporters.expectations import criterion_of, expected_of
from tests.evalset.exports import AWKWARD, KINDS, MARKERS, csv_rows, saying, unguarded, written

TOOLS = Path(os.environ.get("CLAIMDESK_TEST_LOADERS", ""))
pytestmark = pytest.mark.skipif(not TOOLS.name, reason="CLAIMDESK_TEST_LOADERS is not set")

CASES = [*map(saying, AWKWARD + MARKERS), *(case for case, _ in KINDS.values())]

# Even with its telemetry off, promptfoo would report that it is off. So there is no network.
OFFLINE = ["unshare", "--map-root-user", "--net"]
QUIET = {
    "RAGAS_DO_NOT_TRACK": "true",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_UPDATE_WARNING_OPT_IN": "0",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
}


@pytest.fixture
def run(tmp_path):
    def run(*command):
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "CLAIMDESK_CANARY": "leaked"}
        done = subprocess.run(
            [*OFFLINE, *command], cwd=tmp_path, env=env | QUIET, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    for name, exporter in EXPORTERS.items():
        (tmp_path / f"cases{exporter.suffix}").write_bytes(written(name, CASES))
    return run


def evaluated(run, statements, expression):
    script = f"import json; {statements}; print(); print(json.dumps({expression}))"
    return json.loads(run(TOOLS / "py/bin/python", "-c", script).splitlines()[-1])


def quotes(evidence):
    return [each.quote for each in evidence]


def test_ragas(run):
    samples = evaluated(
        run,
        "from ragas import EvaluationDataset",
        "EvaluationDataset.from_jsonl('cases.ragas.jsonl').to_list()",
    )
    for case, sample in zip(CASES, samples, strict=True):
        assert (sample["user_input"], sample["response"]) == (case.question, case.claim)
        assert sample["reference"] == expected_of(case)
        assert sample["reference_contexts"] == quotes(case.evidence)
        assert sample["retrieved_contexts"] == quotes(case.cited)
        assert sample["reference_context_ids"] == [
            f"travel@4:10-{each.end}" for each in case.evidence
        ]
        assert sample["rubrics"]["score1_description"] == criterion_of(case)


def test_deepeval(run):
    goldens = evaluated(
        run,
        "from deepeval.dataset import EvaluationDataset; dataset = EvaluationDataset();"
        " dataset.add_goldens_from_json_file('cases.deepeval.json')",
        "[dict(golden) for golden in dataset.goldens]",
    )
    for case, golden in zip(CASES, goldens, strict=True):
        assert (golden["name"], golden["multimodal"]) == (str(case.id), False)
        assert golden["additional_metadata"]["question"] == case.question
        found = [golden[name] for name in ("input", "actual_output", "expected_output", "comments")]
        found += (golden["context"] or []) + (golden["retrieval_context"] or [])
        if case.question in MARKERS:
            found = [text.replace("\u2060", "") for text in found]
        texts = [case.question, case.claim, expected_of(case), criterion_of(case)]
        assert found == texts + quotes(case.evidence + case.cited)


def test_inspect(run):
    samples = evaluated(
        run,
        "from inspect_ai.dataset import json_dataset",
        "[sample.model_dump() for sample in json_dataset('cases.inspect.jsonl')]",
    )
    for case, sample in zip(CASES, samples, strict=True):
        assert (sample["id"], sample["input"]) == (str(case.id), case.question)
        assert sample["target"] == expected_of(case)
        assert sample["metadata"]["criterion"] == criterion_of(case)
        assert [each["quote"] for each in sample["metadata"]["evidence"]] == quotes(case.evidence)


# It passes every answer, and gives what it was shown, in hexadecimal, as its reason.
GRADER = """module.exports = class {
  id() { return "grader"; }
  async callApi(prompt) {
    const reason = Buffer.from(prompt).toString("hex");
    return { output: JSON.stringify({ pass: true, score: 1, reason }) };
  }
};"""


@pytest.mark.parametrize("tests", ["file://cases.promptfoo.json", ["file://cases.promptfoo.json"]])
def test_promptfoo(run, tmp_path, tests):
    configuration = {
        "prompts": ["Q: {{case.question}}."],
        "providers": ["echo"],
        "defaultTest": {"options": {"provider": "file://grader.cjs"}},
        "tests": tests,
    }
    (tmp_path / "grader.cjs").write_text(GRADER)
    (tmp_path / "promptfooconfig.json").write_text(json.dumps(configuration))
    promptfoo = TOOLS / "node/node_modules/.bin/promptfoo"
    run(promptfoo, "eval", "--no-cache", "--no-table", "--output", "results.json")
    results = json.loads((tmp_path / "results.json").read_text())["results"]["results"]
    by_id = {each["testCase"]["metadata"]["id"]: each for each in results}
    assert len(results) == len(CASES)
    for case in CASES:
        result = by_id[str(case.id)]
        assert result["response"]["output"] == f"Q: {case.question}."
        (graded,) = result["gradingResult"]["componentResults"]
        assert criterion_of(case) in json.loads(bytes.fromhex(graded["reason"]))[-1]["content"]


@pytest.mark.parametrize("name", ["cases.xlsx", "cases.csv"])
def test_libreoffice(run, tmp_path, name):
    if not shutil.which("localc"):
        pytest.skip("LibreOffice Calc is not installed")
    utf8 = "Text - txt - csv (StarCalc):44,34,76"
    reading = [f"--infilter={utf8}"] if name.endswith(".csv") else []
    run("localc", "--headless", *reading, "--convert-to", f"csv:{utf8}", "--outdir", "out", name)
    rows = csv_rows((tmp_path / "out/cases.csv").read_bytes())
    for case, row in zip(CASES, rows, strict=True):
        found = unguarded(row["claim"]) if reading else row["claim"]
        assert found == case.claim.replace("\r\n", "\n")  # A cell has one kind of line break.
