"""An entailment model on the CPU. Only this module knows of torch and transformers."""

import threading
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

HOW_TO_INSTALL = 'The checker\'s model needs the models extra: pip install ".[models]"'
MOST_TOKENS = 512  # What such models were trained on, whatever their configuration allows.

_TOKENS_A_BATCH = 1024
_MOST_PADDING = 1.2  # A batch's longest pair, as a multiple of its shortest.


class ModelUnavailable(Exception):
    """The message names the cause, for whoever set CLAIMDESK_CHECK_MODEL."""


class TooLong(Exception):
    """A pair is never cut to fit: the part lost could be its exception."""


class Network:
    def __init__(self, name: str) -> None:
        if not all(map(find_spec, ("torch", "transformers"))):
            raise ModelUnavailable(HOW_TO_INSTALL)
        try:
            self._tokenizer, self._model = _load(name)
        except ModelUnavailable:
            raise
        except Exception as error:  # The hub, the file formats and torch share no base class.
            raise ModelUnavailable(f"The model “{name}” could not be loaded: {error}") from error
        self._column = entailment_column(name, self._model.config.id2label)
        self._most_tokens = min(MOST_TOKENS, self._tokenizer.model_max_length)
        # A tokenizer keeps state between calls, and one pass already uses torch's threads.
        self._turn = threading.Lock()

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """How likely it is that the first text of each pair entails the second."""
        with self._turn:
            # A document's own "[SEP]" stays text.
            encoded = [self._tokenizer(*x, split_special_tokens=True, verbose=False) for x in pairs]
            lengths = [len(each["input_ids"]) for each in encoded]
            if max(lengths, default=0) > self._most_tokens:
                raise TooLong
            readings: dict[int, float] = {}
            for batch in batches(lengths):
                readings |= zip(batch, self._read([encoded[i] for i in batch]), strict=True)
        return [readings[i] for i in range(len(pairs))]

    def _read(self, encoded: list[Any]) -> list[float]:
        import torch

        with torch.inference_mode():
            logits = self._model(**self._tokenizer.pad(encoded, return_tensors="pt")).logits
        return list(logits.double().softmax(-1)[:, self._column].tolist())


def entailment_column(name: str, labels: dict[int, str]) -> int:
    """Models differ in the order and the case of their labels."""
    columns = {label.lower(): column for column, label in labels.items()}
    if "entailment" not in columns or len(columns) < 2:
        raise ModelUnavailable(
            f"The model “{name}” is not an entailment model: it needs a label “entailment” and "
            f"at least one other, and has {', '.join(labels.values())}."
        )
    return columns["entailment"]


def batches(lengths: Sequence[int]) -> list[list[int]]:
    """Indexes, grouped by like length: padding costs as much as text."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if (
            groups
            and lengths[index] <= _MOST_PADDING * lengths[groups[-1][0]]
            and lengths[index] * (len(groups[-1]) + 1) <= _TOKENS_A_BATCH
        ):
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _load(name: str) -> tuple[Any, Any]:
    import torch
    import transformers

    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    entailment_column(name, config.id2label)  # Before the weights are fetched.
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):  # It knows no word.
        raise ModelUnavailable(f"The model “{name}” has no tokenizer.json.")
    # Three times as fast where the processor has it, and slower where it is emulated.
    abilities = torch.cpu.get_capabilities()
    is_native = abilities.get("avx512_bf16") or abilities.get("amx_bf16")
    model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        name,
        config=config,
        dtype=torch.bfloat16 if is_native else torch.float32,
        trust_remote_code=False,
        use_safetensors=True,
        output_loading_info=True,
    )
    if missing := sorted(report["missing_keys"]):  # They would be filled in at random.
        raise ModelUnavailable(f"The model “{name}” lacks weights, such as {missing[0]}.")
    model.eval().requires_grad_(False)
    if config.model_type == "deberta-v2":
        _project_positions_once(model.base_model.encoder)
    return tokenizer, model


def _project_positions_once(encoder: Any) -> None:
    """Each DeBERTa layer projects one fixed table on every pass: half the work for a short pair."""
    if (table := encoder.get_rel_embedding()) is None:
        return
    encoder.get_rel_embedding = lambda: table

    def remember(projection: Any) -> None:
        project = projection.forward
        projected = project(table.unsqueeze(0))
        projection.forward = lambda x: projected if x.data_ptr() == table.data_ptr() else project(x)

    for layer in encoder.layer:
        remember(layer.attention.self.query_proj)
        remember(layer.attention.self.key_proj)
