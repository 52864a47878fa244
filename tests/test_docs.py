import re
import runpy
import shlex

import pytest

from toposcope.cli import main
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


@pytest.mark.usefixtures("after_make_demo")
def test_the_readmes_commands_on_the_demo_run(repository):
    lines = "".join(blocks(repository / "README.md", "sh")).splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if " out/demo" in line]
    assert len(commands) >= 4
    for command in commands:
        assert main(command[1:]) == 0, command


@pytest.mark.usefixtures("after_make_demo")
@pytest.mark.parametrize("page", ["README.md", "docs/model.md", "docs/tables.md"])
def test_python_examples_run(repository, page):
    (code,) = blocks(repository / page, "python")
    names = {}
    exec(code, names)
    assert len(names.get("found", names.get("mentions"))) > 0
