import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow.parquet as pq
import pytest

import toposcope
from toposcope.cli import main
from toposcope.gazetteer.files import gazetteer_files
from toposcope.gazetteer.supplied import match_names


def dump(rows):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", "About this dump")
        archive.writestr("dump.txt", "".join("\t".join(map(str, row)) + "\n" for row in rows))
    return packed.getvalue()


def village(number, name, aliases=""):
    place = [900_000_000 + number, name, name, aliases, -22.51234, 17.5, "P", "PPL", "NA", "", "21"]
    return [*place, "", "", "", 0, "", 5, "UTC", "2020-01-01"]


NAMIBIA = dump([village(0, "Zorbelsdorp", "Kwotid,Зорбель"), village(1, "Qaxfontein")])


class Mirror(BaseHTTPRequestHandler):
    """Serves `server.files`, and breaks off after each number of bytes in `server.breaks`."""

    def do_GET(self):
        server = self.server
        if self.path not in server.files:
            self.send_error(404)
            return
        is_rest = self.headers["If-Range"] == server.modified
        start = int(self.headers["Range"].removeprefix("bytes=")[:-1]) if is_rest else 0
        server.starts.append(start)
        body = server.files[self.path][start:]
        self.send_response(206 if is_rest else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Last-Modified", server.modified)
        self.end_headers()
        self.wfile.write(body[: server.breaks.pop(0)] if server.breaks else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.breaks, server.starts = {"/NA.zip": NAMIBIA}, [], []
        server.modified = "Mon, 04 Jan 2027 00:00:00 GMT"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    mirror = f"http://127.0.0.1:{server.server_port}"
    return lambda what: main(
        ["gazetteer", "fetch", what, "--to", str(tmp_path), "--mirror", mirror]
    )


def test_a_country_is_fetched_once_and_then_used(server, fetch, tmp_path):
    assert fetch("na") == fetch("NA") == 0
    assert server.starts == [0]
    assert [path.name for path in tmp_path.iterdir()] == ["geonames-NA.parquet"]

    text = "We drove from Windhoek to Kwotid, and on to the village of Qaxfontein."
    found = toposcope.geoparse([text], gazetteer=tmp_path).set_index("text")
    columns = ["name", "lat", "lon", "country", "admin1"]
    assert found.loc["Kwotid", columns].tolist() == [
        "Zorbelsdorp",
        -22.51234,
        17.5,
        "NA",
        "Khomas Region",
    ]
    matched = match_names(["зорбель", "zorbellsdorp"], gazetteer_files([str(tmp_path)]))
    assert matched["place_id"].to_pylist() == [900_000_000] * 2


def test_a_dump_moves_a_known_place_and_leaves_its_name(server, fetch, tmp_path):
    server.files["/UZ.zip"] = dump([[1513604, *village(0, "Xiva", "Zorbiva")[1:]]])
    assert fetch("UZ") == 0
    matched = match_names(["zorbiva"], gazetteer_files([str(tmp_path)])).to_pandas()
    assert matched.query("supplied")[["name", "lat"]].values.tolist() == [["Khiva", -22.51234]]


def test_the_world_is_one_dump(server, fetch, tmp_path):
    server.files = {"/allCountries.zip": NAMIBIA}
    assert fetch("geonames") == 0
    assert (tmp_path / "geonames-allCountries.parquet").exists()


def test_a_broken_download_goes_on_where_it_ended(server, fetch, capsys):
    server.breaks = [100, 50, 0]
    assert fetch("NA") != 0
    assert "Run the command again" in capsys.readouterr().err
    assert fetch("NA") == 0
    assert server.starts == [0, 100, 150, 150]


def test_a_dump_that_has_changed_meanwhile_is_fetched_whole(server, fetch):
    server.breaks = [100, 0]
    assert fetch("NA") != 0
    server.files["/NA.zip"] = dump([village(2, "Newer")])
    server.modified = "Tue, 05 Jan 2027 00:00:00 GMT"
    assert fetch("NA") == 0
    assert server.starts == [0, 100, 0]


@pytest.mark.parametrize(
    ("what", "message"),
    [("Namibia", "two-letter code"), ("ZZ", "ZZ.zip: 404"), ("XX", "cannot read the gazetteer")],
)
def test_a_failure_is_named_and_leaves_nothing(server, fetch, tmp_path, capsys, what, message):
    server.files["/XX.zip"] = b"<html>Sign in to use this network</html>"
    assert fetch(what) != 0
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.heavy
def test_the_real_british_dump_is_indexed_whole(server, fetch, tmp_path, shared_data):
    places = pq.read_table(shared_data / "sources" / "geonames_gb.parquet").to_pandas()
    server.files["/GB.zip"], server.breaks = dump(places.itertuples(index=False)), [1_000_000]
    assert fetch("GB") == 0
    index = pq.read_table(tmp_path / "geonames-GB.parquet", columns=["place_id"])
    assert set(index["place_id"].to_pylist()) == set(places.geonames_id)
    sample = places.sample(300, random_state=0)
    matched = match_names(sample.name.str.lower().tolist(), gazetteer_files([str(tmp_path)]))
    found = (
        matched.to_pandas().query("supplied").groupby("place_id").first().loc[sample.geonames_id]
    )
    assert found.lat.tolist() == pytest.approx(sample.lat.tolist(), abs=1e-5)
    assert found.lon.tolist() == pytest.approx(sample.lon.tolist(), abs=1e-5)
