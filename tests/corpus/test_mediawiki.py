import bz2
import gzip
import random
import re
from xml.sax.saxutils import escape

import pytest

from toposcope.corpus.files import list_files
from toposcope.corpus.settings import CorpusSettings
from toposcope.stages.reading import documents_of, read_corpus, rejects_of


def page(title, markup, namespace=0):
    revision = f"<revision><text>{escape(markup)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns>{revision}</page>\n"


def dump(*pages):
    header = "<siteinfo><dbname>enwiki</dbname></siteinfo>"
    return f'<mediawiki xml:lang="en">{header}{"".join(pages)}</mediawiki>'


def test_only_articles_are_read_and_their_markup_is_removed(read):
    markup = """{{Infobox town|near=[[Rome]]}}[[File:A.jpg|thumb|In [[Troy]]]]
'''Bath''' ({{IPA|x}}) lies on the [[River Avon|Avon]]<ref name=a>Oxford</ref><ref name=a/>,\
 {{convert|97|mi}} from [[London]]&nbsp;<!-- York -->[http://example.org town] {{coord|51|N|2|W}}
{|
| Leeds
|}
== Trade ==
* Wool [[unclosed
== References ==
Cambridge
[[Category:Hull]] [[de:Bath]]"""
    pages = page("Bath", markup), page("Talk:Bath", "Hi", 1), page("B", "#REDIRECT [[Bath]]")
    (article,) = read("dewiki-20240101-pages-articles1.xml-p1p9", dump(*pages))
    assert (article.doc_id, article.title, article.lang) == ("dewiki:Bath", "Bath", "de")
    assert article.text == "Bath lies on the Avon, 97 mi from London town\n\nTrade\n\nWool unclosed"
    assert article.metadata == {}


def test_entities_and_the_arguments_that_stand_for_words(read):
    markup = "{{lang|de|x=1|K&ouml;ln}}{{ndash}}{{nowrap|a| 1 =[[:Z&#252;rich|]]}} &#x41;{{{1}}}"
    assert read("a.xml", dump(page("A", markup)))[0].text == "Köln–Zürich A"


@pytest.mark.parametrize(
    "markup",
    [
        "{{coord|1|2}} {{Coord|12|30|S|45|15|0|W|type:city|display=inline,title}}",
        "{{coord|-12.5|-45.25|display=t}}",
        "{{Infobox x|coordinates={{coord|12.5|S|45.25|W}}}}",
        "{{Infobox x|latd=12|latm=30|lats=|latNS=S|longd=45|longm=15|longEW=W}}",
        "{{Infobox x|latitude=-12.5|longitude=-45.25}}",
        "{{Coordinate|text=DMS|NS=1|EW=2}}{{Coordinate |NS=12/30//S |EW=45/15/0/W |type=city}}",
        "{{Infobox Ort|Breitengrad=12/30/0/S|Längengrad=-45.25}}",
        "{{#coordinates:1|2}}{{#coordinates:primary|-12.5|-45.25|type:city}}",
        "{{ #Coordinates: 12|30|S|45|15|W|primary|name=A}}",
        "{{Coor dms|display=title|12|30|00|S|45|15|00|W}}",
        "{{geocoordenadas|12_30_S_45_15_W_type:city|12° 30' S}}",
        "{{Info/Município do Brasil|latP=S|latG=12|latM=30|lonP=O|lonG=45|lonM=15}}",
    ],
)
def test_the_geotag_is_metadata_and_no_part_of_the_text(read, markup):
    (article,) = read("a.xml", dump(page("A", markup + "Text.")))
    assert (article.text, article.metadata) == ("Text.", {"lat": -12.5, "lon": -45.25})


def test_a_point_off_the_earth_is_no_geotag(read):
    pages = (
        page("A", "{{coord|1|2|globe:moon|display=title}}"),
        page("C", "{{#coordinates:primary|1|2|globe=mars}}"),
        page("B", "{{coord|99|2|display=t}}"),
    )
    assert read("a.xml", dump(*pages), only_geotagged=True) == []


@pytest.mark.parametrize(
    "name",
    [
        "enwiki-20240101-pages-articles-multistream-index.txt.bz2",
        "dewiki-latest-pages-articles-multistream-index3.txt-p1p9.bz2",
        "enwiki-latest-all-titles-in-ns0.bz2",
        "enwiki-20240101-md5sums.txt",
    ],
)
def test_the_files_beside_a_dump_are_no_documents(read, name):
    assert [item.skipped for item in read(name, bz2.compress(b"600:12:Paris\n"))] == [True]


def test_the_table_of_geotags_locates_its_own_wikis_articles(spark, tmp_path):
    pages = [page(f"P{n}", "Text.").replace("</ns>", f"</ns><id>{n}</id>") for n in (5, 6, 7)]
    for wiki in ("enwiki", "dewiki"):
        (tmp_path / f"{wiki}-latest-pages-articles.xml").write_text(dump(*pages))
    before = [file.stamp for file in list_files([tmp_path])]
    rows = "(1,7,'earth',0,1,2,NULL),(2,7,'earth',1,-12.5,45.25,'a (b)'),\n(3,6,'moon',1,1,2,NULL);"
    table = gzip.compress(f"INSERT INTO `geo_tags` VALUES {rows}".encode())
    (tmp_path / "enwiki-latest-geo_tags.sql.gz").write_bytes(table)
    files = list_files([tmp_path])
    assert [file.stamp in before for file in files if ".xml" in file.name] == [True, False]
    found = read_corpus(spark, files, CorpusSettings(only_geotagged=True))
    (article,) = documents_of(found).collect()
    assert article.doc_id == "enwiki:P7"
    assert re.search("lat.*-12.5.*lon.*45.25", str(article.metadata))
    assert rejects_of(found).isEmpty()


@pytest.fixture(scope="module")
def long_dump():
    words = random.Random(0)
    return dump(*(page(n, words.randbytes(1500).hex()) for n in range(200))).encode()


@pytest.mark.parametrize("parts", [1, 2, 7])
def test_the_parts_of_a_dump_hold_each_article_once(read, long_dump, parts):
    streams = b"".join(
        bz2.compress(long_dump[at : at + 70_001]) for at in range(0, 700_000, 70_001)
    )
    for name, data in {"a.xml": long_dump, "a.xml.bz2": bz2.compress(long_dump, 1)}.items():
        assert [article.title for article in read(name, data, parts)] == list(map(str, range(200)))
    assert len(read("a.xml.bz2", streams, parts)) == 200


def test_a_damaged_dump_says_so(read, long_dump):
    packed = bz2.compress(long_dump, 1)
    assert "cut short" in read("a.xml", long_dump[:-500])[-1].reason
    assert "cut short" in read("a.xml.bz2", packed[:-500])[-1].reason
    assert "damaged" in read("a.xml.bz2", packed[:150_000] + b"x" + packed[150_001:])[-1].reason


def test_the_real_samples(sample, read, shared_data):
    (berlim,) = sample("wikipedia/ptwiki-dbpedia-minidump.xml.bz2")
    assert (berlim.lang, berlim.metadata) == ("pt", {"lat": 52.516667, "lon": 13.394444})
    folder = shared_data / "formats" / "wikipedia" / "wikitext"
    articles = read("a.xml", dump(*(page(f.stem, f.read_text("utf-8")) for f in folder.iterdir())))
    geotags = {article.title: tuple(article.metadata.values()) for article in articles}
    assert geotags["United-Kingdom"] == (55, -3)
    assert geotags["toronto"] == (43.7, -79.4)
    assert all(geotags.values())
