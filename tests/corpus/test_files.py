import pytest

from toposcope.cli import main
from toposcope.corpus.files import list_files
from toposcope.export.layers import LAYERS


def names(root, files, *arguments):
    for name in files.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    return [file.name for file in list_files([root / argument for argument in arguments])]


def test_files_of_one_name_are_told_apart(tmp_path):
    files = "1850/diary/feb.txt 1850/diary/jan.txt 1851/diary/jan.txt"
    assert names(tmp_path, files, "1850/diary", "1851/diary") == files.split()


def test_a_file_that_two_arguments_reach_is_listed_once(tmp_path):
    assert names(tmp_path, "books/a.txt", "books/a.txt", "books") == ["books/a.txt"]


def test_another_collection_in_the_corpus_folder_is_left_out(tmp_path):
    files = "c/a.txt c/map/_toposcope/lock c/map/latest.json c/map/runs/1/documents/a.parquet"
    assert names(tmp_path, files, "c") == ["c/a.txt"]


@pytest.mark.parametrize(
    "command",
    [
        *(f"export --layer {layer} --to x.csv" for layer in LAYERS),
        "export --word fjord --to x.csv",
        "export --to x.html",
        "corrections --to x.csv",
    ],
)
def test_our_own_files_are_never_corpus(read, demo_dir, tmp_path, command):
    name, *options, file = command.split()
    assert main([name, str(demo_dir), *options, str(tmp_path / file)]) == 0
    content = (tmp_path / file).read_bytes()
    for saved in (content, content.replace(b'"', b"").replace(b",", b";")):
        assert [item.skipped for item in read(file, saved)] == [True]


def test_a_users_table_with_places_is_corpus(read):
    (row,) = read("posts.csv", "doc_id,name,place_id,lat,lon,text\n1,Ann,7,1,2,Hello from Oslo\n")
    assert row.text == "Hello from Oslo"
