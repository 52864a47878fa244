"""The large models that the built-in tagger is measured against."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

BERT = "dslim/bert-base-NER"
BERT_LABELS = ("O", "B-MISC", "I-MISC", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
BERT_INPUTS = ["input_ids", "attention_mask", "token_type_ids"]

Word = tuple[int, int, str]  # Start, end, and a label such as B-LOC.
Tagger = Callable[[str], list[Word]]


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Whole sentences, 350 characters or a few more at a time, each piece with its offset."""
    start = 0
    for gap in re.finditer(r"\s+", text):
        length = gap.start() - start
        if length > 900 or (length > 350 and text[gap.start() - 1] in ".!?" and _ends(text, gap)):
            yield start, text[start : gap.start()]
            start = gap.end()
    if text[start:].strip():
        yield start, text[start:]


def _ends(text: str, gap: re.Match[str]) -> bool:
    return not re.search(r"\b[A-Z][a-z]{0,3}\.$", text[gap.start() - 6 : gap.start()])


def entities(words: list[Word]) -> list[Word]:
    """Labelled words joined into entities, labelled LOC, PER and so on."""
    found: list[Word] = []
    for start, end, label in words:
        if label[0] == "I" and found and found[-1][2] == label[2:] and start - found[-1][1] < 3:
            found[-1] = (found[-1][0], end, label[2:])
        elif label != "O":
            found.append((start, end, label[2:]))
    return found


def bert(folder: Path) -> Tagger:
    """BERT with 8-bit weights, on one thread. The ONNX files are kept in `folder`."""
    import onnxruntime
    from transformers import AutoTokenizer

    if not (folder / "int8.onnx").exists():
        _export_bert(folder)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    tokenizer = AutoTokenizer.from_pretrained(BERT)

    def label(piece: str) -> list[Word]:
        encoded = tokenizer(piece, truncation=True, max_length=512)
        inputs = {name: np.array([encoded[name]], np.int64) for name in BERT_INPUTS}
        best = session.run(None, inputs)[0][0].argmax(axis=1)
        words = sorted(set(encoded.word_ids()) - {None})
        labels = [BERT_LABELS[best[encoded.word_to_tokens(word).start]] for word in words]
        pairs = zip(words, labels, strict=True)
        return [(*encoded.word_to_chars(word), label) for word, label in pairs if label != "O"]

    return label


def _export_bert(folder: Path) -> None:
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model
    from transformers import AutoModelForTokenClassification

    folder.mkdir(parents=True, exist_ok=True)
    plain, fused = str(folder / "model.onnx"), str(folder / "opt.onnx")
    torch.onnx.export(
        AutoModelForTokenClassification.from_pretrained(BERT, attn_implementation="eager").eval(),
        tuple(torch.ones((2, 5), dtype=torch.int64) for _ in BERT_INPUTS),
        plain,
        input_names=BERT_INPUTS,
        output_names=["logits"],
        dynamic_axes={name: {0: "batch", 1: "piece"} for name in [*BERT_INPUTS, "logits"]},
        opset_version=14,
        dynamo=False,
    )
    optimize_model(plain, "bert", num_heads=12, hidden_size=768).save_model_to_file(fused)
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(fused, folder / "int8.onnx", per_channel=True, extra_options=options)


def spacy_model(name: str) -> Tagger:
    """A spaCy pipeline with nothing but its entity recogniser running."""
    import spacy

    pipeline = spacy.load(name, enable=["ner"])
    return lambda text: [(e.start_char, e.end_char, f"B-{e.label_}") for e in pipeline(text).ents]
