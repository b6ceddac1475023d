"""Jinja2 gives our output for seeded random templates, and PyYAML our saved files' values."""

import random
import subprocess
from pathlib import Path

import jinja2
import pytest
import yaml

ROW = {
    "s": " Tea, é 茶 ",
    "w": "a b-c",
    "n": 7,
    "x": -2.5,
    "l": [3, 1, 2],
    "t": ["b", "A", "b"],
    "m": {"k": 1, "j": "v"},
    "z": None,
}

# An upper-case word stands for an expression of that kind.
GRAMMAR = {
    "TEXT": [
        "s",
        "w",
        "m.j",
        "'x\\ny'",
        '""',
        "(TEXT ~ ANY)",
        "(TEXT + TEXT)",
        "TEXT[INT:]",
        "TEXT[::-1]",
        "TEXT.strip()",
        "TEXT.title()",
        "TEXT.replace(TEXT, TEXT)",
        "(TEXT|upper)",
        "(TEXT|capitalize)",
        "(TEXT|title)",
        "(TEXT|trim)",
        "(TEXT|center(INT))",
        "(TEXT|indent(2))",
        "(TEXT|truncate(9))",
        "(LIST|join(TEXT))",
        "(ANY|string)",
        "('%s:%5d' % (ANY, INT))",
        "'{}|{:.2f}'.format(ANY, REAL)",
        "(TEXT if BOOL else TEXT)",
        "(z|default(TEXT, true))",
        "TEXT.zfill(INT)",
        "(TEXT ~ '\\t' ~ TEXT ~ '\\t').expandtabs(INT % 9 - 1)",
        "'{k}:{j}'.format_map(m)",
        "(['a', 2, none]|join(', '))",
        "TEXT.partition(' ')[2]",
    ],
    "INT": [
        "n",
        "0",
        "2",
        "(-3)",
        "m['k']",
        "(INT + INT)",
        "(INT * INT)",
        "(INT // 2)",
        "(INT % 5)",
        "(INT|abs)",
        "(TEXT|length)",
        "(LIST|length)",
        "(REAL|int)",
        "TEXT.count('a')",
        "TEXT.find(TEXT)",
        "(TEXT|wordcount)",
        "(l|sum)",
        "(l|max)",
    ],
    "REAL": [
        "x",
        "0.1",
        "1e2",
        "(INT / 3)",
        "(REAL * REAL)",
        "(REAL - INT)",
        "(REAL|round(1))",
        "(REAL % 2)",
        "(INT|float)",
    ],
    "BOOL": [
        "true",
        "(INT < INT <= INT)",
        "(ANY == ANY)",
        "(TEXT in TEXT)",
        "(ANY not in LIST)",
        "(not ANY)",
        "(BOOL and BOOL)",
        "(INT is odd)",
        "(ANY is string)",
        "(ANY is number)",
        "(q is defined)",
        "TEXT.startswith(TEXT)",
        "TEXT.isalpha()",
        "TEXT.isprintable()",
    ],
    "LIST": [
        "l",
        "t",
        "[]",
        "[ANY, ANY]",
        "(LIST + LIST)",
        "LIST[:INT]",
        "TEXT.split()",
        "(TEXT|list)",
        "(t|sort)",
        "(t|unique|list)",
        "(LIST|reverse|list)",
        "(LIST|map('string')|list)",
        "(LIST|select|list)",
        "(l|reject('gt', INT)|list)",
        "(LIST|batch(2)|list)",
        "(m|dictsort)",
        "(m.items()|list)",
        "(range(INT % 4)|list)",
    ],
    "ANY": [
        "1e20",
        "z",
        "m",
        "TEXT",
        "INT",
        "REAL",
        "BOOL",
        "LIST",
        "(ANY or ANY)",
        "(ANY, ANY)",
        "{'a': ANY}",
    ],
    "BODY": [
        "text ",
        "\n  ",
        "{# note #}",
        "{{ ANY }}",
        "{{- ANY -}}",
        "BODY BODY",
        "{% if ANY %}BODY{% elif BOOL -%}BODY{%- else %}BODY{% endif %}",
        "{% for v in LIST %}{{ loop.index }}{{ v }}{{ loop.last }}BODY{% else %}BODY{% endfor %}",
        "{% for v in LIST if v %}{{ loop.revindex }}{{ loop.cycle(1, 2) }}{% endfor %}",
        "{% set v = ANY %}{{ v }}",
        "{% set v %}BODY{% endset %}{{ v|length }}",
        "{% filter upper %}BODY{% endfilter %}",
        "{% with v = ANY %}{{ v }}{% endwith %}",
        "{% set c = namespace(n=INT) %}{% for v in l %}{% set c.n = c.n + v %}{% endfor %}{{ c.n }}",
        "{% macro f(a, b=INT) %}{{ a }}{{ b }}{{ caller() if caller }}{% endmacro %}{{ f(ANY) }}{% call f(1, b=TEXT) %}BODY{% endcall %}",
    ],
}


def draw(rng, kind, depth):
    rules = GRAMMAR[kind]
    text = rng.choice(
        rules
        if depth > 0
        else [rule for rule in rules if not any(name in rule for name in GRAMMAR)]
    )
    for name in GRAMMAR:
        first, *rest = text.split(name)
        text = first + "".join(draw(rng, name, depth - 1) + part for part in rest)
    return text


@pytest.mark.parametrize("seed", range(40))
def test_random_templates_render_as_in_jinja2(fl, seed):
    rng = random.Random(seed)
    sources = [
        f"{{% with %}}{draw(rng, 'BODY', 4)}{{{{ {draw(rng, 'ANY', 4)} }}}}{{% endwith %}}"
        for _ in range(60)
    ]
    (row,) = fl.rows(
        "render", fl.write("a.jsonl", [ROW]), "--jinja", fl.write("t.jinja", "§".join(sources))
    )
    for source, ours in zip(sources, row["text"].split("§"), strict=True):
        assert ours == jinja2.Template(source).render(ROW), source


def test_long_sums_of_texts_and_markup_render_as_in_jinja2(fl):
    rng = random.Random(1)
    terms = ["''", "'<a>'", "'é'", "'b&'", "'c'", "'d'", "('<i>' | safe)", "('x' + '<')"]
    sums = [" + ".join(rng.choices(terms, k=rng.randint(2, 20))) for _ in range(300)]
    source = "§".join(f"{{{{ {each} }}}}" for each in [*sums, "1 + 2 + 0.5", "[1] + [] + [2]"])
    words = "render", fl.write("a.jsonl", [ROW]), "--jinja"
    assert fl.rows(*words, fl.write("t.jinja", source)) == [
        {"text": jinja2.Template(source).render()}
    ]
    fl.refuses(*words, fl.write("t.jinja", "{{ 'a' + 'b' + 1 + absent }}"), saying="str + int")


class Loader(yaml.SafeLoader):
    pass


Loader.add_multi_constructor(
    "!", lambda loader, tag, node: (tag, loader.construct_mapping(node, deep=True))
)


def test_a_file_of_templates_saved_again_has_the_same_values(fl):
    paths = [
        fl.data / "prompts.yaml",
        *(fl.root.parent / "shared/conformance/templates").rglob("*.yaml"),
    ]
    for path in paths:
        saved = subprocess.run(
            [Path(fl.path).parent / "tests/oracles/save_again", path],
            capture_output=True,
            check=True,
        ).stdout
        assert yaml.load(saved, Loader) == yaml.load(path.read_bytes(), Loader), path
