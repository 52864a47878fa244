"""Exact-span F1 and words per CPU-second of the taggers, beside plain BERT and plain spaCy.

The peers' answers and times are kept in --cache, since BERT needs minutes. Delete them there to
measure everything in one run. --optional adds `--tagger spacy` and `--tagger transformer`.
"""

import argparse
import gzip
import json
import os
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"

from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.tagging.entities import PLACE_LABELS, are_demonyms
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.spacy import MODELS
from toposcope.tagging.taggers import tag_batch

REPOSITORY = Path(__file__).parents[1]
DATA = REPOSITORY.parent / "shared" / "data"
SETS = """lgl geovirus italy_travel topres19th lgl:lower geovirus:lower hipe2020_de humboldt_de
geochave_pt wikineural_fr wikineural_es wikineural_it wikineural_nl hipe2020_fr newseye_fr
europeana_fr europeana_nl kind_it""".split()

Answer = dict[str, Any]  # `seconds`, and for each text its `entities`: start, end and label.


def own(tagger: str, texts: list[str], language: str) -> Answer:
    documents = [("", Document(str(n), text, lang=language)) for n, text in enumerate(texts)]
    batch, settings = read_batch(documents).select(DOCUMENT.names), TaggingSettings(tagger)
    tag_batch(
        read_batch([("", Document("", "In Rome.", lang=language))]).select(DOCUMENT.names), settings
    )
    began = time.process_time()
    tagged = tag_batch(batch, settings)
    seconds = time.process_time() - began
    entities = [
        [(one["start"], one["end"], "NORP" if one["demonym"] else "LOC") for one in toponyms]
        for toponyms in tagged["toponyms"].to_pylist()
    ]
    return {"seconds": seconds, "entities": entities}


def peer(name: str, cache: Path, texts: list[str], language: str) -> Answer:
    import peer_taggers as peers

    model = (
        peers.bert(cache)
        if name == "bert"
        else peers.spacy_model(MODELS[language].replace("_sm", "_md"))
    )
    began = time.process_time()
    entities = [
        [
            (offset + start, offset + end, label)
            for offset, piece in (peers.pieces(text) if name == "bert" else [(0, text)])
            for start, end, label in peers.entities(model(piece))
        ]
        for text in texts
    ]
    return {"seconds": time.process_time() - began, "entities": entities}


def kept(file: Path, needs: str, answer: Callable[[], Answer]) -> Answer | None:
    if not file.exists() and find_spec(needs):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(answer()))
    return json.loads(file.read_text()) if file.exists() else None


def scores(rows: list[dict[str, Any]], answer: Answer) -> list[float]:
    """F1 with the tagger's demonyms, with only the gold ones, and with neither."""
    gold = {(n, t["start"], t["end"]) for n, row in enumerate(rows) for t in row["toponyms"]}
    labels = {(n, a, b): label for n, one in enumerate(answer["entities"]) for a, b, label in one}
    spans = sorted(gold | labels.keys())
    flags = are_demonyms([rows[n]["text"][start:end] for n, start, end in spans])
    demonyms = {span for span, flag in zip(spans, flags, strict=True) if flag}
    places = {span for span, label in labels.items() if label in PLACE_LABELS}
    # The peers' MISC and NORP hold more than demonyms. Ours all count, right or wrong.
    marked = {s for s, label in labels.items() if label in ("MISC", "NORP")}
    marked = marked if answer.get("ours") else marked & demonyms
    pairs = (gold, places | marked), (gold, places), (gold - demonyms, places - demonyms)
    return [2 * len(right & found) / (len(right) + len(found)) for right, found in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--cache", type=Path, default=REPOSITORY / "out" / "taggers")
    parser.add_argument(
        "--words", type=int, help="score only a sample of about so many of each set"
    )
    parser.add_argument("--optional", action="store_true")
    arguments = parser.parse_args()
    if not DATA.is_dir():
        print(f"skipped: there is no {DATA}")
        return
    print(f"{'set':16}{'tagger':22}{'F1':>7}{'places':>8}{'no dem.':>8}{'words/s':>11}")
    for name in arguments.sets:
        with gzip.open(next(DATA.glob(f"*/{name.removesuffix(':lower')}.jsonl.gz")), "rt") as lines:
            rows = list(map(json.loads, lines))
        if name.startswith(("newseye", "europeana")):
            rows = rows[1::2]  # The built-in tagger was trained on the other half.
        total = sum(len(row["text"].split()) for row in rows)
        rows = rows[:: max(1, round(total / (arguments.words or total)))]
        texts, language = [row["text"] for row in rows], rows[0]["lang"]
        if name.endswith(":lower"):
            texts = [text.lower() for text in texts]
        others = {"spacy": ("spacy", partial(peer, "spacy", arguments.cache))}
        if language == "en" and not name.endswith(":lower"):  # This BERT is a cased one.
            others["bert"] = "onnxruntime", partial(peer, "bert", arguments.cache)
        if arguments.optional and language == "en":
            others["tagger-spacy"] = "spacy", partial(own, "spacy")
            others["tagger-transformer"] = "transformers", partial(own, "transformer")
        answers: dict[str, Answer | None] = {"builtin": own("builtin", texts, language)}
        for other, (needs, answer) in others.items():
            file = arguments.cache / f"{other}-{name}-{len(rows)}.json"
            answers[other] = kept(file, needs, partial(answer, texts, language))
        words = sum(len(text.split()) for text in texts)
        for tagger, found in answers.items():
            if found is None:
                print(f"{name:16}{tagger:22} not installed")
                continue
            f1 = scores(rows, found | {"ours": tagger not in ("spacy", "bert")})
            speed = words / found["seconds"]
            print(
                f"{name:16}{tagger:22}{f1[0]:7.3f}{f1[1]:8.3f}{f1[2]:8.3f}{speed:11,.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
