"""Loading and running a model. Those that need the models extra skip without it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewer.support import entailment
from reviewer.support.entailment import ModelUnavailable, network
from reviewer.support.entailment.network import Network, TooLong, batches, entailment_column
from reviewer.support.result import Passage

LABELS = ["contradiction", "ENTAILMENT", "neutral"]
WORDS = ["[PAD]", "[UNK]", "taxis", "are", "repaid", "not"]
PAIRS = [
    ("taxis are not repaid " * 9, "taxis are repaid"),
    ("taxis are repaid", "repaid"),
    ("taxis are not repaid " * 8, "taxis are repaid"),
]


@pytest.fixture
def transformers():
    return pytest.importorskip("transformers", reason="the models extra is not installed")


@pytest.fixture
def tiny(transformers, tmp_path):
    """A DeBERTa with seeded random weights, saved in `tmp_path`."""
    import tokenizers
    import torch

    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=len(WORDS),
        hidden_size=16,
        pooler_hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.3,
        relative_attention=True,
        position_buckets=8,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        id2label=dict(enumerate(LABELS)),
    )
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "[UNK]"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="[PAD]")
    model = transformers.DebertaV2ForSequenceClassification(config).eval()
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    return model, tokenizer


def test_importing_the_package_imports_neither_torch_nor_transformers():
    code = (
        "import sys, reviewer.support.entailment; print({'torch', 'transformers'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(network, "find_spec", lambda name: None)
    with pytest.raises(ModelUnavailable, match=r"pip install .*\[models\]"):
        entailment.load("any")


def test_a_model_is_loaded_once_and_a_failure_is_not_remembered(monkeypatch, tmp_path):
    loads = []

    def load(name):
        loads.append(name)
        if len(loads) == 1:
            raise ModelUnavailable

    monkeypatch.setattr(entailment, "Network", load)
    with pytest.raises(ModelUnavailable):
        entailment.load(str(tmp_path))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(entailment.load, [str(tmp_path)] * 8))) == 1
    assert len(loads) == 2


def test_the_order_of_labels_is_read_from_the_model():
    assert entailment_column("m", dict(enumerate(LABELS))) == 1
    assert entailment_column("m", {0: "entailment", 1: "not_entailment"}) == 0


@pytest.mark.parametrize("labels", [["LABEL_0", "LABEL_1"], ["entailment"]])
def test_a_model_without_the_labels_is_refused_and_its_own_are_listed(labels):
    with pytest.raises(ModelUnavailable, match=f"not an entailment model.*{labels[-1]}"):
        entailment_column("m", dict(enumerate(labels)))


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.integers(1, 512)))
def test_batches_hold_each_pair_once_with_little_padding(lengths):
    groups = batches(lengths)
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for sizes in ([lengths[index] for index in group] for group in groups):
        assert max(sizes) <= 1.2 * min(sizes)
        assert max(sizes) * len(sizes) <= 1024


def test_batching_and_kept_positions_give_the_stock_models_scores(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)  # So that both use 32 bits.
    model, tokenizer = tiny
    logits = (model(**tokenizer(*pair, return_tensors="pt")).logits for pair in PAIRS)
    stock = [each.softmax(-1)[0, 1].item() for each in logits]
    assert len({round(each, 4) for each in stock}) == len(PAIRS)
    assert Network(str(tmp_path))(PAIRS) == pytest.approx(stock, abs=1e-5)


def test_threads_get_their_own_scores(tiny, tmp_path):
    read, work = Network(str(tmp_path)), [[pair] for pair in PAIRS] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, work)) == list(map(read, work))


def test_a_pair_is_never_cut_to_fit(tiny, tmp_path):
    read = Network(str(tmp_path))
    assert len(read([("taxis " * 511, "repaid")])) == 1
    with pytest.raises(TooLong):
        read([("taxis " * 512, "repaid")])


@pytest.mark.usefixtures("transformers")
def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match=f"{tmp_path.name}.* could not be loaded"):
        Network(str(tmp_path))


def test_pickled_weights_are_refused(tiny, tmp_path):
    import torch

    (tmp_path / "model.safetensors").unlink()
    torch.save(tiny[0].state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelUnavailable, match="safetensors"):
        Network(str(tmp_path))


def test_a_model_that_lacks_its_classifier_is_refused(tiny, tmp_path):
    tiny[0].deberta.save_pretrained(tmp_path)
    with pytest.raises(ModelUnavailable, match="lacks weights"):
        Network(str(tmp_path))


def test_a_folder_without_its_tokenizer_is_refused(tiny, tmp_path):
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(ModelUnavailable, match="no tokenizer"):
        Network(str(tmp_path))


def test_a_model_that_brings_its_own_code_is_refused(transformers, tmp_path):
    config = '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}'
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(ModelUnavailable, match="custom code"):
        Network(str(tmp_path))


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The library opens at nine on weekdays.", "supported"),
        ("Members may borrow a laptop if they leave a deposit.", "supported"),
        ("Members may borrow a laptop.", "doubtful"),
        ("The library stays shut all day on weekdays.", "doubtful"),
        ("The library sells coffee on weekdays.", "doubtful"),
    ],
)
def test_a_real_model(claim, verdict):
    if not (name := os.environ.get("CLAIMDESK_TEST_MODEL")):
        pytest.skip("CLAIMDESK_TEST_MODEL does not name an entailment model")
    source = (
        "On weekdays the library opens its doors at nine. "
        "If they leave a deposit, members may borrow a laptop."
    )
    assert entailment.load(name).check(claim, [Passage(source)]).verdict == verdict
