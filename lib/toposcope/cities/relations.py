"""Any two pairwise relations, from labelled matrices or tables of features."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from toposcope.cities import tables
from toposcope.cities.city import LeftOut, require_enough
from toposcope.cities.comparison import compare
from toposcope.cities.distances import logarithms, pairwise
from toposcope.cities.numeric_tables import NumericTable, read_numeric_table
from toposcope.cities.publishing import publish
from toposcope.cities.report.page import relation_report
from toposcope.cities.results import comparison_results, relation_sentence
from toposcope.cities.settings import MOST_ITEMS, CompareSettings
from toposcope.cities.workers import workers
from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError
from toposcope.core.progress import Progress
from toposcope.stats.matrices import Relation, relation
from toposcope.store.reading import Run
from toposcope.store.runs import new_run


@dataclass(frozen=True)
class Source:
    """A file's numbers, with the row of each id. A matrix has its columns in the same order."""

    file: str
    rows: dict[str, int]
    values: Floats
    metric: str  # Empty for a matrix.

    @property
    def meaning(self) -> str:
        return f"{'distance' if self.metric else 'value'} in {Path(self.file).name}"

    def objection(self, item: str) -> str:
        if item not in self.rows:
            return f"is not in {self.file}"
        if self.metric and not np.isfinite(self.values[self.rows[item]]).all():
            return f"has a missing value in {self.file}"
        return ""

    def between(self, ids: Sequence[str]) -> Relation:
        rows = [self.rows[item] for item in ids]
        if not self.metric:
            return relation(self.file, self.values[np.ix_(rows, rows)], ids)
        features, metric = self.values[rows], self.metric
        if metric == "standardised":
            spread = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0, ddof=1), 1)
            features, metric = features / spread, "euclidean"
        distances = pairwise(len(ids), lambda a, b: cdist(features[a], features[b], metric))
        return relation(f"the {self.metric} distance in {self.file}", distances, ids)


def read_source(file: str, metric: str) -> Source:
    """A table whose headings are its ids is a matrix. Any other holds features."""
    table = _read(file)
    ids = [row.text("id" if "id" in row.cells else "name") for row in table.rows]
    uses = Counter(ids)
    for row, item in zip(table.rows, ids, strict=True):
        if not item or uses[item] > 1:
            raise InputError(f"{row.where}: each row needs an id of its own, not {item!r}")
    rows, values = {item: at for at, item in enumerate(ids)}, table.values
    columns = {heading: at for at, heading in enumerate(table.headings)}
    if rows.keys() == columns.keys():
        return Source(file, rows, values[:, [columns[item] for item in ids]], "")
    if len(rows) == len(columns) and np.allclose(values, values.T, atol=0, equal_nan=True):
        return Source(file, rows, values, "")  # R writes New York's column as New.York.
    if 2 * len(rows.keys() & columns.keys()) > max(len(rows), len(columns)):
        odd = min(rows.keys() ^ columns.keys())
        raise InputError(f"{file} looks like a matrix, but {odd!r} is not both a row and a column")
    return Source(file, rows, values, metric)


def _read(file: str) -> NumericTable:
    """Ids are in the first column, unless another is headed id and is no item, as Idaho's is."""
    with suppress(InputError):
        table = read_numeric_table(file, {})
        others = set(table.headings) - {row.text("name") for row in table.rows}
        if "id" not in map(str.lower, others):
            return table
    return read_numeric_table(file, {"id": (), "name": ()})


def align(sources: Sequence[Source]) -> tuple[list[str], list[LeftOut]]:
    """The ids that every source can use, and the others."""
    every = dict.fromkeys(item for source in sources for item in source.rows)
    reasons = {i: next(filter(None, (s.objection(i) for s in sources)), "") for i in every}
    ids = [item for item, reason in reasons.items() if not reason]
    dropped = [LeftOut(item, reason) for item, reason in reasons.items() if reason]
    require_enough(len(ids), dropped, "items")
    if len(ids) > MOST_ITEMS:
        raise InputError(f"there are {len(ids):,} items, and the limit is {MOST_ITEMS:,}")
    return ids, dropped


def compare_files(
    files: Sequence[str], out: str | Path, settings: CompareSettings, progress: Progress
) -> Run:
    """Compare the relations in two files, perhaps given a third, and publish it in `out`."""
    own, statistics = settings.relations, settings.statistics
    with new_run(out, job="compare") as draft:
        with progress.stage("read"):
            metrics = (own.x_metric, own.y_metric, own.control_metric)[: len(files)]
            sources = list(map(read_source, files, metrics, strict=True))
            ids, dropped = align(sources)
            x, y, *controls = (source.between(ids) for source in sources)
            response = _logarithms(y.values, ids) if own.log_y else y.values
        with progress.stage("statistics"), workers(statistics.engine, settings.spark) as mapper:
            control = controls[0].values if controls else None
            comparison = compare(x, response, control, statistics, mapper)
        with progress.stage("report"):
            names = sources[0].meaning, "log " * own.log_y + sources[1].meaning
            results = comparison_results(comparison, *names, sources[-1].meaning)
            sentence = relation_sentence(comparison, *names)
            nulls = {name: test.null for name, test in comparison.tests.items()}
            found = tables.statistics_tables(results, nulls, comparison.fit, dropped) | {
                tables.ITEMS.name: tables.ITEMS.of({"item": np.arange(len(ids)), "id": ids}),
                tables.PAIRS.name: tables.pairs_table(tables.PAIRS, x.values, y.values),
            }
            report = relation_report(
                sentence, results, dropped, x.values, response, comparison, names
            )
            manifest = {
                "settings": asdict(settings) | {"files": list(files)},
                "seed": statistics.seed,
                "sentence": sentence,
                "counts": {"items": len(ids), "left_out": len(dropped)},
                "seconds": progress.seconds,
            }
            return publish(draft, found, report, manifest)


def _logarithms(matrix: Floats, ids: Sequence[str]) -> Floats:
    for a, b in np.argwhere(np.triu(matrix <= 0, 1))[:1]:
        raise InputError(f"y is {matrix[a, b]:g} for {ids[a]} and {ids[b]}, which has no logarithm")
    return logarithms(matrix)
