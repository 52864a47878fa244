"""What the atlas costs to write and to open.

It reads a run of the books, or the one in TOPOSCOPE_BOOKS_RUN. The larger corpora are made from
its tables: ten copies of each book, and a million documents of one mention each.
"""

import dataclasses
import multiprocessing
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb
from books_run import books_run
from playwright.sync_api import sync_playwright

from toposcope.store.reading import Run, open_run

GROWN = ("documents", "mentions", "passages", "passage_regions")
# Each step is a change of the page's state, as a reader's click would make.
STEPS = {
    "top place": "state.go({place: places[0].key})",
    "reader": "document.querySelector('figure blockquote').click()",
    "filter": "state.visit('places', {confidence: 80})",
    "search": "Object.assign(search, {value: 'bombey'}).dispatchEvent(new Event('input'))",
    "word": "state.visit('words', {word: 'camel'})",
    "its uses": "document.querySelector('.rows button').click()",
}
MODULES = """const state = await import("atlas/base/state.js");
    const { places } = await import("atlas/data/atlas.js");"""
TENFOLD = {
    name: f"SELECT t.* REPLACE (doc_id || i AS doc_id) FROM {name} t, range(10) r(i)"
    for name in GROWN
}
_TINY = "FROM mentions t, range(20) r(i) WHERE t.rowid < 50000"
_ID = "t.rowid || '-' || i AS doc_id"
MILLION = {
    "documents": f"SELECT {_ID}, text AS title, text || repeat(' and on', 20) AS text, 'en' AS lang"
    f" {_TINY}",
    "mentions": f"SELECT t.* REPLACE ({_ID}, 0 AS start_char, length(text)::INT AS end_char)"
    f" {_TINY}",
    "passages": f"SELECT {_ID}, 0 AS start_char, 99 AS end_char, place_id, name AS place, lat, lon"
    f" {_TINY}",
    "passage_regions": f"SELECT {_ID}, 0 AS start_char, cell, 1::DOUBLE AS share {_TINY}"
    " AND cell IS NOT NULL",
}


def grown(run: Run, queries: dict[str, str], folder: Path) -> Run:
    database = duckdb.connect()
    database.sql("SET enable_progress_bar = false")
    for name in GROWN:
        database.read_parquet(f"{run.path(name)}/*.parquet").create(name)
    for name in run.tables:
        if name not in queries:
            shutil.copytree(run.path(name), folder / name)
    for name, query in queries.items():
        (folder / name).mkdir()
        database.sql(query).write_parquet(str(folder / name / "part.parquet"))
    return dataclasses.replace(run, folder=str(folder))


def write(run: Run, folder: Path) -> str:
    from toposcope.gazetteer.embedded import look_up
    from toposcope.gazetteer.keys import name_keys
    from toposcope.stages.maps import write_exports

    look_up(name_keys(["Cairo"]))  # A run has loaded the gazetteer by this stage.
    wall, cpu = time.perf_counter(), time.process_time()
    write_exports(run, folder)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    size = sum(file.stat().st_size for file in folder.rglob("*")) >> 20
    return f"{wall:.1f} s ({cpu:.1f} s of CPU), {peak} MB of memory, {size} MB on disk"


def browse(page_file: Path) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        used = 0.0
        for name, step in ({"first view": ""} | STEPS).items():
            start = time.perf_counter()
            page.evaluate(f"async () => {{ {MODULES} await {step} }}") if step else page.goto(
                page_file.as_uri()
            )
            page.wait_for_selector("body:not(:has([aria-busy=true]))")
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            metrics = tools.send("Performance.getMetrics")["metrics"]
            cpu = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
            print(f"  {name:11}{time.perf_counter() - start:.2f} s ({cpu - used:.2f} s of CPU)")
            used = cpu
        browser.close()


def apart(function: object, *arguments: object) -> object:
    """Call a function in a process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(books: Run, scratch: Path) -> None:
    for name, queries in {"books": {}, "ten times": TENFOLD, "a million": MILLION}.items():
        run = apart(grown, books, queries, scratch / name / "tables") if queries else books
        print(f"{name}\n  write      {apart(write, run, scratch / name / 'maps')}")
        browse(scratch / name / "maps" / "atlas" / "index.html")


if __name__ == "__main__":
    with books_run() as directory, tempfile.TemporaryDirectory() as temporary:
        main(open_run(directory), Path(temporary))
