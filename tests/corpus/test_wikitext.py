import random
import re

import pytest

from toposcope.core.errors import InputError
from toposcope.corpus.geotags import find_geotag
from toposcope.corpus.wikitext import parse_wikitext, plain_text
from toposcope.corpus.wikitree import MAX_OPEN

ARTICLE = """{{Infobox town|map=[[File:A.png|x]]|coordinates={{coord|1|2}}}}
'''Ely''' is on the [[River Ouse|{{nowrap|Great Ouse}}]].<ref>{{cite|a=b}}</ref>
== Trade ==
{| class="x"
| {{flag|Peru}} || [[Lima]]
|}
* Eels &amp; [//example.org reeds]"""
SIGNS = "{{ }} {{{ }}} [[ ]] [ ] | = == {| |} <ref> </ref> <!-- --> & ; : * #".split(" ")


def text_of(markup):
    return plain_text(parse_wikitext(markup))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (ARTICLE, "Ely is on the Great Ouse.\n\nTrade\n\nEels & reeds"),
        ("A {{b|[[c}} D ]] E {{f", "A D E f"),
        ("[[File:a|[[b|c]] d]][[e]]s", "es"),
        ("{{nowrap|[[a|b=c]]}}{{x|\n|}}{{{1|{{y}}}}}", "b=c"),
        ("A\n{|\n|\n:{|\n| b\n|}\n| c\n|}\nD", "A\n\nD"),
        ("A\n{| x\n|-\n! b\n| c\n{{end}}\nD", "A\n\nD"),
        (";Ely: a city\n----\nB: c", "Ely\n\na city\n\nB: c"),
        ("==Notes==\na\n===B===\nc\n==D==\ne", "D\n\ne"),
        ("&notit; &amp;lt; &#42; a &#124; b", "&notit; &lt; * a | b"),
    ],
)
def test_the_prose_in_brackets_lists_and_sections(markup, text):
    assert text_of(markup) == text


def test_a_damaged_article_keeps_the_prose_before_the_damage_and_invents_none():
    for seed in range(1000):
        draw, markup = random.Random(seed), ARTICLE
        for _ in range(draw.randint(1, 8)):
            at = draw.randrange(len(markup))
            sign = draw.choice(["", "\n"]) + draw.choice(SIGNS)
            markup = markup[:at] + sign + markup[at + draw.randrange(4) :]
        tree = parse_wikitext(f"{{{{coord|3|4|display=title}}}}Start.\n\n{markup}")
        text = plain_text(tree)
        assert text.startswith("Start."), seed
        assert not re.search(r"\{\{|\[\[", text), seed
        letters = iter(f"Start{markup}")
        assert all(letter in letters for letter in re.findall("[A-Za-z]", text)), seed
        assert find_geotag(tree) == (3, 4), seed


@pytest.mark.parametrize("sign", ["]]", "}}", "[ ", "<ref>", "<a ", "=", "\n;", "&", "{{a}}", " ("])
def test_a_long_run_of_one_sign_is_read(sign):
    assert text_of("Ely [//" + sign * 50_000).startswith("Ely")


def test_nesting_has_a_limit():
    assert text_of("{{nowrap|" * MAX_OPEN + "Ely" + "}}" * MAX_OPEN) == "Ely"
    with pytest.raises(InputError, match="nested deeper"):
        text_of("[[a|" * (MAX_OPEN + 1))
