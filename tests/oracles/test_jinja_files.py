"""Jinja2 gives our output for seeded folders of templates, and for its filters of markup and layout."""

import random

import jinja2
import pytest

ROW = {"s": "tea", "n": 2, "l": ["a", "b"], "z": None}
# A file names only those after it, as NEXT, so none leads back to itself.
PIECES = [
    "text\n",
    "{{ s }}{{ v }}{{ i }}",
    "{% set v = 'NAME' ~ n %}",
    "{% set _hidden = 1 %}{% set s = s ~ '!' %}",
    "{% include NEXT %}",
    "{% include NEXT without context %}",
    "{% include ['absent', NEXT] %}{% include 'absent' ignore missing %}",
    "{% include NEXT if n else NEXT %}",
    "{% for i in l %}{% include NEXT %}{% endfor %}",
    "{% with v = 'w' %}{% include NEXT %}{% endwith %}",
    "{% import NEXT as lib %}{{ lib.m(1) }}{{ lib.v }}{{ lib._hidden is defined }}",
    "{% import NEXT as lib with context %}{{ lib.m(n) }}{{ lib }}",
    "{% from NEXT import m as other, v as u %}{{ other(s) }}{{ u }}",
    "{% from NEXT import m as other with context %}{% call other(2) %}{{ s }}{% endcall %}",
    "{% filter upper %}{% include NEXT %}{% endfilter %}",
    "{% set kept %}{% include NEXT %}{% endset %}{{ kept | length }}",
]
MACRO = "{% macro m(a) %}<NAME {{ a }} {{ s }} {{ v }}{{ caller() if caller }}>{% endmacro %}"
NAMES = ["first.jinja", "a.jinja", "parts/b.jinja", "parts/c", "last.txt"]


def make_file(draw, name, later):
    def body():
        pieces = [piece for piece in PIECES if later or "NEXT" not in piece]
        return "".join(draw.choices(pieces, k=draw.randrange(3)))

    extends = later and draw.random() < 0.4
    text = "{% extends NEXT %}" * bool(extends) + MACRO + ("" if extends else body())
    above = "{{ super() if super is defined }}" * draw.randrange(2)
    for block in draw.sample(["head", "foot", "each"], draw.randrange(4)):
        made = (
            f"{{% block {block}{' scoped' * (block == 'each')} %}}[{body()}{above}]{{% endblock %}}"
        )
        text += f"{{% for i in l %}}{made}{{% endfor %}}" if block == "each" else made
        text += f"{{{{ self.{block}() }}}}" * (draw.random() < 0.1)
    first, *rest = (text + draw.choice(["", "\n"])).replace("NAME", name).split("NEXT")
    return first + "".join(repr(draw.choice(later)) + part for part in rest)


@pytest.mark.parametrize("group", range(3))
def test_random_folders_render_as_in_jinja2(fl, group):
    draw = random.Random(group)
    fl.write("a.jsonl", [ROW])
    for _ in range(40):
        files = {name: make_file(draw, name, NAMES[i + 1 :]) for i, name in enumerate(NAMES)}
        for name, text in files.items():
            fl.write(f"t/{name}", text)
        original = jinja2.Environment(loader=jinja2.FileSystemLoader("t"))
        assert fl.rows("render", "a.jsonl", "--jinja", "t/first.jinja") == [
            {"text": original.get_template("first.jinja").render(ROW)}
        ], files


MARKUP = """<b> </b> <!-- --> < > & &amp; &lt; &#65; &#x41 &eacute; &nbsp; &copy &bogus; " ' ( ) , .
    www.example.com http://a.example/b?c=d&e https://x.example:80 a@b.example mailto:a@b.example
    example.org ftp://f.example well-known -- a tea extraordinarily 茶 é 12.5"""
BITS = MARKUP.split() + [" "] * 25 + ["\n", "\t", "\n\n", "\u00a0"]
FILTERS = [
    "s | striptags",
    "s | urlize",
    "s | urlize(12, true, '_blank', 'a b', ['ftp://'])",
    "s | wordwrap(width)",
    "s | wordwrap(width, false, '|', false)",
    "s | wordwrap(width, break_long_words=false)",
    "{'a': s, 'b': none, 'c': size} | xmlattr",
    "{'id': width} | xmlattr(false)",
    "size | filesizeformat",
    "size | string | filesizeformat(true)",
    "s | pprint",
    "{'z': s.split(), 'a': [size, none, true, {'k': s}], 'e': [], 't': (s,)} | pprint",
]


def test_the_filters_of_markup_and_layout_are_those_of_jinja2(fl):
    draw = random.Random(0)
    rows = [
        {
            "s": "".join(draw.choices(BITS, k=draw.randrange(40))),
            "width": draw.randrange(1, 30),
            "size": int(10 ** draw.uniform(0, 18)),
        }
        for _ in range(300)
    ]
    source = "§".join(f"{{{{ {each} }}}}" for each in FILTERS)
    made = fl.rows("render", fl.write("a.jsonl", rows), "--jinja-text", source)
    template = jinja2.Template(source)
    for row, ours in zip(rows, made, strict=True):
        assert ours["text"].split("§") == template.render(row).split("§"), row
