"""Markdown: the prose alone, with its front matter as metadata."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.rows import label
from toposcope.corpus.source import Items, Source
from toposcope.corpus.webpages import html_document
from toposcope.files.limits import check_depth

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=\S)(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_FIELD = re.compile(r"^([\w -]{1,40}): +(.+)", re.MULTILINE)
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[^\s<>]*[^\s<>.,;:)]")
_WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|\n]{0,200}\|)?([^\[\]\n]{1,200})\]\]")
_UNSEEN = """fence code_inline image footnote_ref footnote_anchor footnote_reference_open
    footnote_reference_close""".split()
_MAX_DEPTH = 50
_LONGEST_FRONT_MATTER = 100_000


def read_markdown(source: Source) -> Items:
    text = source.read_text().replace("\r\n", "\n").replace("\r", "\n")
    found = _FRONT_MATTER.match(text, 0, _LONGEST_FRONT_MATTER)
    fields = _fields(found[2], is_toml=found[1] == "+++") if found else None
    if found and fields:
        text = text[found.end() :]
    text = _WIKI_LINK.sub(lambda link: "" if link[1] else link[2], text)
    parser, notes = _parser(), dict[str, Any]()
    tokens = parser.parse(text, notes)
    # The parser would leave out what is nested any deeper.
    check_depth(max((token.level for token in tokens), default=0) + 2, _MAX_DEPTH)
    document = html_document(source.name, parser.renderer.render(tokens, parser.options, notes))
    metadata = _with_text_keys(fields or {})
    ours = {name.lower(): name for name in metadata}
    title, lang = (label(metadata.pop(ours.get(name, ""), None)) for name in ("title", "lang"))
    lang = lang or label(metadata.get(ours.get("language", "")))
    yield replace(document, title=title, lang=lang, metadata=metadata)


def _with_text_keys(value: Any, depth: int = 0) -> Any:
    """YAML's keys may be dates, and an alias may hold itself. JSON allows neither."""
    check_depth(depth, _MAX_DEPTH)
    if isinstance(value, dict):
        return {str(key): _with_text_keys(item, depth + 1) for key, item in value.items()}
    is_list = isinstance(value, list | tuple)
    return [_with_text_keys(item, depth + 1) for item in value] if is_list else value


def _fields(text: str, is_toml: bool) -> dict[Any, Any] | None:
    """None if the block is no front matter, but prose between two rules."""
    import yaml

    try:
        if not is_toml and sum(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)) > 8:
            raise InputError("its front matter has more aliases than the limit of 8")
        fields = tomllib.loads(text) if is_toml else yaml.safe_load(text)
    except InputError:
        raise
    except yaml.YAMLError, ValueError:  # As in `title: Norway: a tour`.
        fields = dict(_FIELD.findall(text)) if _FIELD.match(text) else None
    return fields if isinstance(fields, dict) else None


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from markdown_it.common.utils import escapeHtml
    from mdit_py_plugins.footnote import footnote_plugin

    def words(_: Any, tokens: Sequence[Any], at: int, *rest: Any) -> str:
        return escapeHtml(_ADDRESS.sub("", tokens[at].content))

    # People indent verse and quotations, which are no code. Notes stay where they are written.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_DEPTH})
    parser.enable(["table", "strikethrough"]).disable("code")
    parser.use(footnote_plugin, move_to_end=False)
    parser.add_render_rule("text", words)
    for name in _UNSEEN:
        parser.add_render_rule(name, lambda *_: "")
    return parser
