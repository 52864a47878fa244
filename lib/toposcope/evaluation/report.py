"""The scores as tables for a person."""

from collections.abc import Iterator, Mapping
from typing import Any

_LABELS = {
    "accuracy_161km": "within 161 km",
    "accuracy_161km_places_only": "the same, places only",
    "toposcope_lead": "toposcope's lead",
    "exact_id": "exact GeoNames id",
    "mean_error_km": "mean error, km",
    "median_error_km": "median error, km",
    "auc": "AUC (lower is better)",
    "confidence_auroc": "confidence: AUROC",
    "calibration_error": "confidence: expected error",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
}


def render(report: Mapping[str, Any]) -> str:
    spans, located = report["spans"], report["document_location"]
    tables = {f"Spans: {spans['gold']:,} marked, {spans['found']:,} found": {"toposcope": spans}}
    for key, scope in (("resolution", "located"), ("resolution_beside_peers", "scored for peers")):
        if key in report:
            tables[f"Resolution: {report[key]['mentions']:,} mentions {scope}"] = report[key][
                "systems"
            ]
    tables[f"Documents: {located['documents']:,} located"] = {"toposcope": located}
    heading = (
        f"{report['documents']:,} documents, {report['rejects']:,} rejects. In brackets: 95% "
        "intervals from a bootstrap over documents."
    )
    blocks = ("\n".join(_table(title, systems)) for title, systems in tables.items())
    return "\n\n".join([heading, *filter(None, blocks)])


def _table(title: str, systems: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    rows = [
        [label, *(_cell(key, scores.get(key)) for scores in systems.values())]
        for key, label in _LABELS.items()
        if any(key in scores for scores in systems.values())
    ]
    if rows:
        yield title
        rows.insert(0, ["", *systems])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()


def _cell(key: str, estimate: Mapping[str, float] | None) -> str:
    if not estimate:
        return ""
    digits = 3 if not key.endswith("error_km") else 1 if estimate["value"] < 100 else 0
    value, low, high = (f"{estimate[part]:.{digits}f}" for part in ("value", "low", "high"))
    return (
        f"{value} ({low}, {high})".replace("0.", ".") if digits == 3 else f"{value} ({low}, {high})"
    )
