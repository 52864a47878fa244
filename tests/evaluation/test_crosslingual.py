import json

import pandas as pd
import pytest

from toposcope.cli import main
from toposcope.core.errors import InputError
from toposcope.evaluation.crosslingual import same_locations


def geotags(**points):
    return pd.DataFrame(
        [(name, *at) for name, at in points.items()], columns=["doc_id", "lat", "lon"]
    )


def test_a_location_needs_its_own_article_in_every_language():
    matched = same_locations(
        {
            "en": geotags(
                Berlin=(52.52, 13.405), Mitte=(52.53, 13.41), Fiji=(-17, 180), Rome=(42, 12)
            ),
            "de": geotags(Fidschi=(-17, -179.999), Berlin=(52.519, 13.408), Rom=(42, 12)),
            "pt": geotags(Berlim=(52.517, 13.394), Fiji=(-17, 180), Roma=(42.1, 12)),
        },
        km=2,
    )
    names = [list(rows.doc_id) for rows in matched.values()]
    assert names == [["Berlin", "Fiji"], ["Berlin", "Fidschi"], ["Berlim", "Fiji"]]


def test_nothing_in_common_is_an_error():
    with pytest.raises(InputError, match="only in en"):
        same_locations({"en": geotags(A=(0, 0))}, 2)
    with pytest.raises(InputError, match="no location has an article"):
        same_locations({"en": geotags(A=(0, 0)), "de": geotags(B=(1, 1))}, 2)


@pytest.mark.heavy
def test_each_language_is_located_by_its_text_alone(spark, tmp_path, capsys):
    texts = {"en": "It lies in Lisbon, near the heart of Lisbon.", "de": "Es liegt in Madrid."}
    for language, text in texts.items():
        page = f"<revision><text>{{{{coord|38.72|-9.14|display=title}}}}{text}</text></revision>"
        dump = f"<mediawiki><page><title>A</title>{page}</page></mediawiki>"
        (tmp_path / f"{language}wiki-1.xml").write_text(dump)
    assert not main(["crosslingual", f"{tmp_path}/*.xml", "--out", f"{tmp_path}/out", "--json"])
    languages = json.loads(capsys.readouterr().out)["languages"]
    assert languages["en"]["median_error_km"] < 5
    assert 480 < languages["de"]["median_error_km"] < 520
