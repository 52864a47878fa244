import re
import runpy
import shlex

import pytest

from toposcope.cli import main, parse
from toposcope.commands.options import run_settings
from toposcope.commands.submit import split_command
from toposcope.settings import Settings, setting_types


def pages(repository):
    return [repository / "README.md", *sorted((repository / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_tables_page_follows_the_schemas(repository):
    tool = runpy.run_path(str(repository / "tools" / "describe_tables.py"))
    assert tool["PAGE"].read_text() == tool["page"]()


def test_the_settings_page_has_every_key(repository):
    listed = re.findall(r"^\| `(\w+\.\w+)`", (repository / "docs/settings.md").read_text(), re.M)
    assert sorted(listed) == sorted(dict(setting_types(Settings)))


def test_links_lead_somewhere(repository):
    for page in pages(repository):
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


@pytest.fixture
def after_make_demo(demo_dir, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/demo").symlink_to(demo_dir)
    monkeypatch.chdir(tmp_path)


def commands(repository):
    """The words after `toposcope`, or from the job's name on, of each command in the manual."""
    for page in pages(repository):
        code = "".join(blocks(page, "(?:sh|console)")).replace("\\\n", " ")
        for program, line in re.findall(
            r"^(?:\$ )?(toposcope|\./spark-submit.sh) (.*)", code, re.M
        ):
            words = shlex.split(re.sub(r"\[(--.*?)\]", r"\1", line), comments=True)
            if program != "toposcope":
                _, job, arguments = split_command(words, repository / "jobs")
                words = [job.stem, *arguments]
            yield words


def test_every_command_in_the_manual_is_understood(repository):
    found = list(commands(repository))
    assert len(found) >= 30
    for words in found:
        arguments = parse(words)
        if words[0] in ("run", "evaluate"):
            arguments.conf = arguments.conf and repository / arguments.conf
            run_settings(arguments)


def test_no_command_hides_in_a_block_without_a_language(repository):
    for page in pages(repository):
        for language, code in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
            assert language or not re.search(r"^(toposcope|\./spark-submit)", code, re.M), page.name


@pytest.mark.usefixtures("after_make_demo")
def test_the_commands_that_read_a_run_work_on_the_demo(repository):
    """Some are shown on the travel books, and ask for what the demo has in its place."""
    instead = {"camel": "fjord", "pulque": "fjord", "Lima": "Bergen", "Little Tour": "norway.txt"}
    instead["author LIKE '%Bird%'"] = "author LIKE '%cousin%'"
    reading = [words for words in commands(repository) if hasattr(parse(words), "directory")]
    assert len(reading) >= 15
    for name, _, *options in reading:
        assert main([name, "out/demo", *(instead.get(word, word) for word in options)]) == 0


@pytest.mark.usefixtures("after_make_demo")
@pytest.mark.parametrize(
    "page", ["README.md", "docs/model.md", "docs/tables.md", "docs/questions.md"]
)
def test_python_examples_run(repository, page):
    (code,) = blocks(repository / page, "python")
    names = {}
    exec(code, names)
    assert len(names.get("found", names.get("mentions"))) > 0
