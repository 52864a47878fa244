import contextlib
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.core.errors import InputError
from toposcope.files.spreadsheets import POINT_COLUMNS, Row, read_rows

COLUMNS = POINT_COLUMNS | {"name": ("place name",), "population": ()}
CLEAN = "name,lat,lon,population\nSão Tomé,0.336,6.727,53300\nSenna,-17.5,-35.25,1200\n"
PLACES = [("São Tomé", (0.336, 6.727), 53300), ("Senna", (-17.5, -35.25), 1200)]


def places(data):
    data = data.encode() if isinstance(data, str) else data
    rows = read_rows(data, "mine.csv", COLUMNS, ("name", "lat", "lon"))
    return [(row.text("name"), row.point(), row.count("population")) for row in rows]


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16-le"),
        "```csv\n" + CLEAN.replace("\n", "\n,°,°,-\n", 1) + "```\n",
        CLEAN.replace("53300", "5.330E+04"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " | "),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("53300", "53.300"),
        "My places, 2024\nName:,mine\n,,\n" + CLEAN.replace("\n", "\n,,,\n") + "Total,,,54500\n",
        CLEAN.replace("name,lat,lon", "Place_Name, Latitude (°) ,LONG"),
        CLEAN.replace("53300", '"53,300"').replace("1200", "1\u202f200"),
        CLEAN.replace("-17.5", "17.5 S").replace("-35.25", "35° 15′ W"),
        CLEAN.replace("-17.5", "S 17 30").replace("-35.25", "−35,25".replace(",", ".")),
        CLEAN.replace(",", ", ").replace("Senna", '"Senna"').replace("1200", '"1,200"'),
        CLEAN.replace("ã", "a\u0303"),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(data):
    assert places(data) == PLACES


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    rows = [["My places"], [], [None, "Name", "Lat", "Lon", "Population"]]
    rows += [[None, name, *point, float(people)] for name, point, people in PLACES]
    assert places(workbook(Notes=[["Made in 2024"]], Places=rows)) == PLACES
    with pytest.raises(InputError, match="the sheets Old and New each hold"):
        places(workbook(Old=rows, New=rows))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.replace(".", ","), "line 2: it has 6 cells but the header has 4"),
        (CLEAN.replace("Senna", '"Senna'), "line 3: its quotation marks do not pair up"),
        (CLEAN.replace("population", "LAT"), "'lat' and 'LAT' could each be its lat"),
        (CLEAN.replace("lon", "height"), "no header row .* the nearest has name, lat, height"),
        (CLEAN.replace("-17.5", "-17.5 S"), "line 3: lat '-17.5 S' has both"),
        (CLEAN.replace("-17.5", "17.5 W"), "is not a latitude"),
        (CLEAN.replace("-35.25", "35.25 O"), "is not a longitude"),
        (CLEAN.replace("-17.5", "17 75"), "is not a latitude"),
        (CLEAN.replace("-17.5", "97.5"), "not a point on the Earth"),
        (CLEAN.replace("1200", "1.234"), "'1.234' is not a whole number"),
        (CLEAN.encode() + b"\xe9", "line 4: it is not text in utf-8"),
        (b"", "it is empty"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=f"^mine.csv.*({message})"):
        places(data)


def test_a_sign_before_three_digits_follows_its_column_or_is_refused():
    def sizes(*cells):
        data = "name;size\n" + "".join(f"a;{cell}\n" for cell in cells)
        return [row.number("size") for row in read_rows(data.encode(), "f", {}, ["name"])]

    assert sizes("1,234", "2,5", "n/a") == [1.234, 2.5, None]
    assert sizes("1,234", "2.5") == [1234, 2.5]
    assert sizes("1.234", "2.000.000") == [1234, 2e6]
    for cell in "1,234", "1.234":
        with pytest.raises(InputError, match=r"line 2: size .* could mean 1\.234 or 1234"):
            sizes(cell)


@given(st.floats(-90, 90), st.floats(-180, 180), st.sampled_from(".,"))
def test_any_point_survives_its_spelling(lat, lon, mark):
    cells = {"lat": repr(lat), "lon": f"{abs(lon)!r} {'EW'[lon < 0]}"}
    assert Row("", {k: v.replace(".", mark) for k, v in cells.items()}).point() == (lat, lon)


@given(st.text("0123456789.,-+eE °'NSW\";\n", max_size=12))
def test_any_cell_gives_a_place_or_a_message(cell):
    with contextlib.suppress(InputError):
        for _, point, _ in places(f"name;lat;lon;population\nA;{cell};1;{cell}\n"):
            assert point is None or abs(point[0]) <= 90
