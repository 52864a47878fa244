"""A small library whose every value the tests know, and a reader with a browser."""

import datetime
import json
import math
import os
import re
import shutil
import time
from collections import Counter
from itertools import pairwise
from urllib.parse import parse_qs, urlencode

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from toposcope.export.atlas.writing import write_folder
from toposcope.gazetteer.divisions import division_names
from toposcope.gazetteer.embedded import entries
from toposcope.gazetteer.grid import Grid
from toposcope.schema import TABLES
from toposcope.store.reading import Run

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=hacked=1>]]>\x00\x0b$[name]"
FILLER = "The wind blew, and the crew sang of it from morning until night. " * 8
# Each document's id, title, author and year, and its passages. A name is [as written|as meant].
BOOKS = [
    (
        "nile.txt",
        "Up the Nile",
        "Amelia Edwards",
        1877,
        [
            f"We landed. {FILLER}At [Cairo] we hired a camel from Mr. Salem. "
            f"{FILLER}It was hot. {FILLER}",
            "🐪 The [Egyptian|Egypt] guide took us about [Cairo], and then to [Suez].",
            "A secret is told here, and no place is named.",
            f"At [Luxor] the camel ran away. {FILLER}",
            f"{FILLER}At last we saw [Khartoum], and dreamt of [Bombay|Mumbai] and of [Senna].",
        ],
    ),
    (
        "italy.txt",
        "Pictures from Italy",
        "Charles Dickens",
        1846,
        ["From [London] to [Rome].", "[Rome] and [Rome] again, and [Vatican City].", "[Rome]!"],
    ),
    (
        "pacific.txt",
        "Across the Pacific",
        "Mark Twain",
        1897,
        ["Lava at [Hilo].", "Off [Apia], in [Fiji] and the [Coral Sea].", "[Bombay|Mumbai] next."],
    ),
    ("=cmd.txt", f"=1+1{HOSTILE}", HOSTILE, 1901, [f"{HOSTILE} [Cairo] and [Senna] {HOSTILE}."]),
]
KINDS = {"Egypt": "country", "Fiji": "country", "Coral Sea": "sea"}
STOPS = {"nile.txt": ["Cairo", "Luxor", "Khartoum"]}
# Each word's regions, with its uses there and its share adjusted for their sizes.
WORDS = {
    "camel": {"Cairo": (8, 0.3), "Luxor": (2, 0.7)},
    "lava": {"Hilo": (5, 0.5), "Rome": (3, 0.3), "Mumbai": (2, 0.2)},
    HOSTILE: {"Khartoum": (1, 1.0)},
}
CORRECTED = "Toponym;Latitude;Longitude;source\nKazeh;-5,02;32,8;Burton\n"
NAME = re.compile(r"\[([A-Z][\w ]+)(?:\|([\w ]+))?\]")


def place_named(name):
    if name == "Senna":
        place = {"lat": -17.45, "lon": 35.03, "resolved_to": "region", "radius_km": 240.0}
    else:
        kind = pc.field("kind") == KINDS.get(name, "town")
        found = entries().filter((pc.field("name") == name) & kind).sort_by("population")
        place = found.to_pylist()[-1] | {"resolved_to": "place"}
        place |= {part: names[-1].as_py() for part, names in division_names(found).items()}
    return place | {"cell": int(Grid().cell(place["lat"], place["lon"]))}


def add_passage(rows, doc_id, number, start, marked):
    """Add a passage, which is set at its first town, and return its text."""
    text, own, done = "", [], 0
    for found in NAME.finditer(marked):
        text += marked[done : found.start()]
        span = {"start_char": start + len(text), "end_char": start + len(text) + len(found[1])}
        mention = place_named(found[2] or found[1]) | span | {"text": found[1], "listed": False}
        mention |= {"confidence": {"Luxor": 0.4, "Senna": 0.3}.get(found[1], 0.9)}
        mention |= {"doc_id": doc_id, "demonym": found[1] == "Egyptian", "passage": number}
        own.append(mention | {"page": "212" if found[1] == "Khartoum" else None})
        text, done = text + found[1], found.end()
    text += marked[done:] + "\n\n"
    setting = next((mention for mention in own if mention.get("kind") == "town"), {})
    passage = setting | {"doc_id": doc_id, "start_char": start, "end_char": start + len(text)}
    passage |= {"place": setting.get("name"), "passage": number, "page": None}
    rows["passages"].append(passage | {"chapter": "CHAPTER II" if number > 3 else None})
    rows["passage_regions"] += [passage | {"share": 1.0}] if setting else []
    rows["mentions"] += own
    return text


def add_places(rows):
    mentions = [row for row in rows["mentions"] if "name" in row]
    for name in sorted({row["name"] for row in mentions}):
        own = [row for row in mentions if row["name"] == name]
        named = Counter(row["doc_id"] for row in own if not row["demonym"])
        counts = {"mentions": named.total(), "documents": len(named)}
        counts |= {"demonyms": len(own) - named.total(), "names": [row["text"] for row in own]}
        rows["places"].append(own[0] | counts)
    for doc_id, names in STOPS.items():
        for stop, name in enumerate(names, 1):
            first = next(row for row in mentions if (row["doc_id"], row["name"]) == (doc_id, name))
            rows["stops"].append(first | {"stop": stop, "passages": 1})
    for rank, (name, count) in enumerate([("Senna", 2), ("Luxor", 1)], 1):
        doubt = {"rank": rank, "name": name, "mentions": count, "documents": count}
        rows["doubtful_names"].append(doubt)


def add_words(rows):
    for word, regions in WORDS.items():
        about = {"word": word, "count": 10, "documents": 1, "is_name": False, "geographic": 0.5}
        rows["words"].append(about)
        for name, (uses, share) in regions.items():
            region = place_named(name) | {"word": word, "label": name, "tokens": uses}
            rows["word_regions"].append(region | {"p_region": share, "p_shrunk": share})
            rows["region_words"].append(region | {"rank": 1})
            rows["regions"].append(region)
    for cell, other in pairwise(region["cell"] for region in rows["regions"]):
        similar = {"cell": cell, "rank": 1, "other_cell": other, "divergence": 0.25}
        rows["similar_regions"].append(similar)


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A run's tables, made without the model."""
    folder, rows = tmp_path_factory.mktemp("library"), {name: [] for name in TABLES}
    for doc_id, title, _, _, passages in BOOKS:
        text = ""
        for number, marked in enumerate(passages, 1):
            text += add_passage(rows, doc_id, number, len(text), marked)
        rows["documents"].append({"doc_id": doc_id, "title": title, "text": text, "lang": "en"})
    add_places(rows)
    add_words(rows)
    tables = {name: pa.Table.from_pylist(own, TABLES[name].schema) for name, own in rows.items()}
    years = [book[3] for book in BOOKS]
    metadata = {"author": [book[2] for book in BOOKS], "year": years}
    metadata["sailed"] = [datetime.date(year, 1, 2) for year in years]
    metadata["=tags"] = [["travel", f"t{year}"] for year in years]
    for name, values in metadata.items():
        tables["documents"] = tables["documents"].append_column(name, [values])
    for name, table in tables.items():
        (folder / name).mkdir()
        pq.write_table(table, folder / name / "part-00000.parquet")
    (folder / "mine.csv").write_text(CORRECTED)
    manifest = {"run_id": "made", "tables": list(rows), "corrections": "mine.csv"}
    return Run(str(folder), manifest | {"settings": {"gazetteer": {"cell_degrees": 3.0}}})


@pytest.fixture(scope="session")
def atlas(library, tmp_path_factory):
    write_folder(library, folder := tmp_path_factory.mktemp("atlas"))
    return folder / "index.html"


def start_chromium(webdriver, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = "disable-background-networking disable-component-update disable-sync disable-quic"
    as_root = ["no-sandbox"] if os.geteuid() == 0 else []
    for flag in [
        "headless",
        "disable-gpu",
        "force-prefers-reduced-motion",
        *quiet.split(),
        *as_root,
    ]:
        options.add_argument(f"--{flag}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def start_firefox(webdriver, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("ui.prefersReducedMotion", 1)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


BROWSERS = {
    "chromium": (start_chromium, ["chromium", "chromedriver"]),
    "firefox": (start_firefox, ["firefox-esr", "geckodriver"]),
}


@pytest.fixture(scope="package", params=BROWSERS)
def browser(request, tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver", reason="selenium is not installed")
    start, programs = BROWSERS[request.param]
    if not all(map(shutil.which, programs)):
        pytest.skip(f"{' and '.join(programs)} must be on the PATH")
    downloads = tmp_path_factory.mktemp("downloads")
    with start(webdriver, downloads) as driver:
        yield driver, downloads


@pytest.fixture
def reader(browser, atlas):
    reader = Reader(*browser, atlas)
    reader.resize(1280, 800)
    yield reader
    reader.check()
    reader.run("localStorage.clear()")


class Reader:
    """What a person does with the page. Each action waits, and gives the panel's text."""

    # The page's errors and what it copies are noted, as neither browser lets a test read them.
    WATCH = """window.faults = [];
        addEventListener("error", (event) => faults.push(event.message));
        addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
        navigator.clipboard.writeText = async (text) => { window.copied = text; };"""
    SETTLE = """const done = arguments[0];
        const look = () => document.querySelector("[aria-busy=true], .link:disabled")
            ? setTimeout(look, 10) : done(document.getElementById("panel").innerText);
        setTimeout(look, 10);"""

    def __init__(self, driver, downloads, file):
        self.driver, self.downloads, self.file, self.opened = driver, downloads, file, False

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def check(self):
        if self.opened:
            assert self.run("return [window.hacked ?? null, window.faults]") == [None, []]

    def resize(self, width, height):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def open(self, state=(), file=None):
        return self.visit(f"{(file or self.file).as_uri()}#{urlencode(state, doseq=True)}")

    def visit(self, address):
        self.check()
        self.driver.get("about:blank")
        self.driver.get(address)
        self.opened = True
        self.run(self.WATCH)
        return self.panel()

    def reload(self):
        return self.visit(self.driver.current_url)

    def back(self):
        self.driver.execute_async_script(
            "addEventListener('popstate', () => arguments[0]()); history.back()"
        )
        return self.panel()

    def panel(self):
        return self.driver.execute_async_script(self.SETTLE)

    def find(self, selector, text=""):
        found = self.run(
            """return [...document.querySelectorAll(arguments[0])].find((element) =>
                element.checkVisibility() && element.textContent.includes(arguments[1]))""",
            selector,
            text,
        )
        assert found, f"the page has no {selector} with {text!r}:\n{self.panel()}"
        return found

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)"
        return self.run(script, selector)

    def names(self):
        """The name in each row of the panel's lists."""
        rows = "[...document.querySelectorAll('.rows .name')]"
        return self.run(f"return {rows}.map((name) => name.firstChild.data)")

    def press(self, text, selector="button, summary, label, mark"):
        element = self.find(selector, text)
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", element)
        element.click()
        return self.panel()

    def type(self, selector, text):
        element = self.find(selector)
        self.run("arguments[0].select()", element)
        element.send_keys(text)
        return self.panel()

    def copied(self):
        return self.run("return window.copied")

    def download(self):
        self.press("Download")
        file = self.downloads / "corrections.csv"
        for _ in range(400):
            if list(self.downloads.iterdir()) == [file] and (content := file.read_bytes()):
                file.unlink()
                return content
            time.sleep(0.05)
        raise AssertionError("nothing was downloaded")

    def view(self):
        """The map's middle and zoom, from the address."""
        state = parse_qs(self.run("return location.hash.slice(1)"))
        return tuple(map(float, state["view"][0].split(",")))

    def offset(self, lat, lon):
        """How many pixels east and south of the map's middle a point is."""
        middle_lat, middle_lon, zoom = self.view()
        world = 256 * 2**zoom
        north, middle = (math.atanh(math.sin(math.radians(each))) for each in (lat, middle_lat))
        east = (lon - middle_lon + 180) % 360 - 180
        return round(world * east / 360), round(world * (middle - north) / math.tau)

    def sees(self, lat, lon):
        (east, south), size = self.offset(lat, lon), self.find(".map").size
        return 2 * abs(east) < size["width"] and 2 * abs(south) < size["height"]

    def click_map(self, lat, lon):
        from selenium.webdriver import ActionChains

        chain = ActionChains(self.driver, duration=0)
        chain.move_to_element_with_offset(
            self.find(".map"), *self.offset(lat, lon)
        ).click().perform()
        return self.panel()

    def colour_at(self, lat, lon):
        return self.run(
            """const canvas = document.querySelector("canvas");
            const [x, y] = [canvas.width / 2 + arguments[0], canvas.height / 2 + arguments[1]];
            const [...rgb] = canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3);
            return "#" + rgb.map((part) => part.toString(16).padStart(2, "0")).join("");""",
            *self.offset(lat, lon),
        )

    def evaluate(self, module, expression):
        """The value of an expression in which `it` is one of the page's modules."""
        code = f"""import * as it from "atlas/{module}.js";
            dispatchEvent(new CustomEvent("value", {{detail: JSON.stringify({expression})}}));"""
        script = """const [textContent, done] = arguments;
            addEventListener("value", (event) => done(event.detail), {once: true});
            const script = document.createElement("script");
            document.head.append(Object.assign(script, {type: "module", textContent}));"""
        return json.loads(self.driver.execute_async_script(script, code))
