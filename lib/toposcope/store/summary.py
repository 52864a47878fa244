"""What a run says when it ends, and what `status` says of it later."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from toposcope.store.reading import Run

Line = tuple[str, str]

_MEANINGS = {
    "absent": "absent from the corpus and kept; --sync removes such documents",
    "unreadable": "kept as before, because their file or row could not be read; see `rejects`",
    "superseded": "left out, because the collection has the same document or a newer version",
}


@dataclass(frozen=True)
class Summary:
    """`run` is the published run. If that is an earlier one, `idle` is what this call found."""

    run: Run
    idle: Mapping[str, Any] | None = None

    @property
    def published(self) -> bool:
        return self.idle is None

    def __str__(self) -> str:
        manifest = self.run.manifest
        if self.idle is not None:
            head = f"Nothing changed, so nothing was published. The latest run is {self.run.run_id}"
            return _block(head, [*_findings(self.idle), *_outputs(self.run)])
        head = f"Published run {self.run.run_id} in {sum(manifest['seconds'].values()):.1f} s"
        return _block(head, [*_results(manifest), *_findings(manifest), *_outputs(self.run)])


def status_of(run: Run) -> str:
    """The manifest of any job's run, for a person."""
    manifest = run.manifest
    times = ", ".join(f"{name} {s:.1f} s" for name, s in manifest.get("seconds", {}).items())
    lines = [
        (
            "format",
            f"version {manifest['format_version']}, by toposcope {manifest.get('toposcope')}",
        ),
        ("follows", manifest.get("previous_run_id") or ""),
        ("because of", ", ".join(manifest.get("causes", ()))),
        *_results(manifest),
        *_findings(manifest),
        ("seed", str(manifest.get("seed", ""))),
        ("stages", times),
        *(("settings", line) for line in _settings(manifest.get("settings", {}))),
        *_outputs(run),
    ]
    return _block(f"Run {run.run_id}, published {manifest.get('published_at')}", lines)


def _block(head: str, lines: list[Line]) -> str:
    return "\n".join([head, *(f"  {label:<11} {text}" for label, text in lines if text)])


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _results(manifest: Mapping[str, Any]) -> Iterator[Line]:
    yield "counts", _listed(manifest.get("counts", {}))
    yield "top places", ", ".join(f"{name} ({n:,})" for name, n in manifest.get("top_places", ()))
    if sampler := manifest.get("sampler"):
        shards = f"{manifest['shards']} shard{'s' * (manifest['shards'] != 1)}"
        sampled, total = sampler["documents"], manifest["counts"]["documents"]
        part = "" if sampled == total else f", for {sampled:,} of the {total:,} documents"
        yield "sampler", f"{sampler['start']} start, {sampler['sweeps']} sweeps, {shards}{part}"
    yield "reused", ", ".join(manifest.get("reused", ()))


def _findings(findings: Mapping[str, Any]) -> Iterator[Line]:
    changes = findings.get("changes", {})
    yield "documents", _listed({kind: n for kind, n in changes.items() if kind not in _MEANINGS})
    for kind, meaning in _MEANINGS.items():
        if changes.get(kind):
            yield kind, f"{changes[kind]:,} {meaning}"
    yield "encodings", _listed(findings.get("encodings", {}))
    if blanks := findings.get("blank_rows"):
        yield "blank rows", f"{blanks:,} left out: empty rows, titles, repeated headers and totals"
    for kind, problem in findings.get("problems", {}).items():
        if problem["count"]:
            suffixes = _listed(findings.get("skipped_suffixes", {})) if kind == "skipped" else ""
            named = f" ({_printable(suffixes)})" if suffixes else ""
            yield kind, f"{problem['count']:,}{named}, such as:"
            yield from (("", _printable(example)) for example in problem["examples"])
    if remembered := findings.get("remembered"):
        shown = ", ".join(
            f"{key}={json.dumps(v, ensure_ascii=False)}" for key, v in remembered.items()
        )
        yield "remembered", f"{shown} (--reset forgets them)"
    yield from (("note", _printable(note, 1000)) for note in findings.get("notes", ()))


def _printable(text: str, longest: int = 300) -> str:
    """A file's name or content must not drive the terminal."""
    return "".join(sign if sign.isprintable() else "?" for sign in text[:longest])


def _outputs(run: Run) -> Iterator[Line]:
    link = f"{run.folder.rsplit('/', 2)[0]}/latest"
    folder = link if os.path.islink(link) else run.folder
    yield "tables", folder
    for page in run.manifest.get("pages", ()):
        yield page.partition("/")[0].partition(".")[0], f"{folder}/{page}"


def _settings(values: Mapping[str, Any], section: str = "") -> Iterator[str]:
    own = [f"{key}={value!r}" for key, value in values.items() if not isinstance(value, dict)]
    yield " ".join([f"[{section}]"] * bool(section and own) + own)
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _settings(value, key)
