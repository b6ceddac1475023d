import re
import shlex

import pytest

TEXTS = [
    "Calls cost 8 less",
    "It broke (day 3) and cost $8.12",
    "[CLS] order 66",
    "the colour of C:\\data",
    "ÉCOLE color, order 7",
    None,
]


@pytest.fixture
def texts(fl):
    rows = [
        {"id": 100 + n, "text": text, "meta": {"tags": ["red" if n % 2 else "order"]}}
        for n, text in enumerate(TEXTS)
    ]
    return fl.write("a.jsonl", rows)


def find(term, text, key="/"):
    return term.type(key + text).keys("Enter")


def lit(term):
    """Under NO_COLOR, a match is bold and underlined."""
    return re.findall(r"\x1b\[(?:\d;)*4(?:;7)?m(?:\x1b\[[\d;]+m)*([^\x1b]+)", term.text("-e"))


def test_the_screen_and_the_command_find_the_same_rows(fl, term, texts):
    term.start(texts).see("1/6")
    for typed, shown, rows in [
        ("(day 3", '"(day 3"', [1]),
        ("$8.12", '"$8.12"', [1]),
        ("[CLS]", '"[CLS]"', [2]),
        ("C:\\data", "/C:\\data/", [3]),
        ("école", '"école"', [4]),
        ("colou?r", "/colou?r/", [3, 4]),
        (r"order \d+$", r"/order \d+$/", [2, 4]),
        ("^(red|105)$", "/^(red|105)$/", [1, 3, 5]),
        ("04", '"04"', [4]),
    ]:
        count = f"1 of {len(rows)} row{'s' * (len(rows) > 1)} with {shown}"
        find(term.keys("g"), typed).see(count, f"{rows[0] + 1}/6")
        term.keys("=").see(f"row has {shown}", f"1/{len(rows)}").keys("C").see("copied")
        words = shlex.split(term.clipboard())
        kept = fl.rows("export", texts, "--where", words[words.index("--where") + 1])
        assert [row["id"] - 100 for row in kept] == rows
        term.keys("u").see("/6")


def test_a_search_keeps_to_a_field(term, texts):
    term.start(texts).see("1/6")
    find(term, "order").see("1 of 3 rows", "meta.tags[0]")
    term.keys("h /").type("order").keys("Tab").see("Find in text: order").keys("Enter")
    term.see('1 of 2 rows with "order" in text', "3/6").keys("n").see("2 of 2 rows", "5/6")
    term.keys("n").see("no match after").keys("N").see("3/6").keys("N").see("no match before")
    find(term, "red", "\\").see('no match for "red" in text')
    find(term, "a(").see("which is no pattern")
    find(term, "calls").see("1/6")


def test_the_matches_are_shown_alone_and_narrowed_again(term, texts):
    find(term.start(texts).see("1/6"), "red").see("3 rows").keys("*")
    term.see('showing rows with "red"', "1/3")
    find(term, "colour").see("1 of 1 row", "2/3").keys("*").see('› rows with "colour"', "1/1")
    term.keys("Escape").see("all rows", "4/6").keys("Escape").see(without=["with"])


def test_a_match_is_lit_wherever_it_is_in_its_cell(fl, term):
    rows = [{"text": "word " * 60 + f"order {n} came", "m": [{"a": "no order 9"}]} for n in (1, 2)]
    term.start(fl.write("a.jsonl", rows), before="NO_COLOR=1").see("1/2")
    find(term, r"order \d").see("2 rows", "order 2 came", "…no order 9")
    assert lit(term).count("order 1") == 3 and "order 2" in lit(term)


def test_matches_are_counted_past_a_row_that_cannot_be_read(fl, term):
    term.start(fl.write("a.jsonl", '{"a":"cat"}\n{"a":\n{"a":"dog"}\n{"a":"cat"}\n')).see("1/4")
    find(term, "cat").see("1 of 2 rows").keys("n").see("2 of 2 rows", "4/4")


def test_a_pattern_that_runs_away_is_stopped(fl, term):
    term.start(fl.write("a.jsonl", [{"a": "a" * 60 + "!"}])).see("1/1")
    find(term, r"^(\w+\s?)+$").see("too many ways")


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ('text == "a b"', "text = a b"),
        ('not row["my id"] == 3', "my id is not 3"),
        ('(meta or {})["user"] == "7"', 'meta.user = "7"'),
        ("(text is none or text is undefined)", "text is null"),
        ('"user" in (turns or []) | map(attribute="role")', "turns.role has user"),
        ('not "red" in (turns or [])', "turns lacks red"),
        ("text == 'x' or text", "where text == 'x' or text"),
    ],
)
def test_the_title_is_a_trail(fl, term, expression, words):
    row = {"text": "a b", "my id": 4, "meta": {"user": "7"}, "turns": [{"role": "user"}]}
    term.start(fl.write("a.jsonl", [row]), "--head", 5, "--where", expression)
    term.see(f"─ --head 5 › {words} ─")


def test_a_long_trail_keeps_its_end(fl, term):
    steps = [word for n in range(12) for word in ("--where", f"not stars == {n + 10}")]
    term.start(fl.reviews, *steps).see("─ … › stars is not", "stars is not 21")
