"""Screen 2: drilling down by values, cross tables, and label conflicts."""

import os
import re
import shlex
import signal

import pytest

NESTED = [
    {"m": {"u": "a"}, "tags": ["x", "y"], "turns": [{"role": "user"}], "k": 0.5, "odd name": "p"},
    {"m": {"u": "a"}, "tags": ["x"], "turns": [{"role": "bot"}], "k": 0.5, "odd name": 'q"\\\n'},
    {"m": None, "tags": None, "turns": [{"role": "user"}, None], "k": 1.5, "odd name": 'q"\\\n'},
    {"tags": []},
]


def replayed(fl, term):
    """The rows that the recipe gives on the command line."""
    term.keys("C").see("copied")
    return fl.rows(*shlex.split(term.clipboard())[1:])


def test_enter_narrows_by_a_step_and_escape_goes_back(fl, term):
    term.start(fl.reviews).see("/600").keys("h h h h F").see("> en 511").keys("j Enter")
    term.see("[1 Rows]", "/89 ").keys("l F").see("> pos 56 62.9%").keys("j Enter").see(
        "lang = ja › label = neg", "/20 "
    )
    assert {(row["lang"], row["label"]) for row in replayed(fl, term)} == {("ja", "neg")}
    term.keys("u").see("/89 ").keys("C-r").see("/20 ").keys("] q").see("/89 ")
    term.keys("q").see("/600")


def test_space_goes_from_class_to_class_and_outlasts_a_crash(fl, term):
    term.start(fl.reviews).see("/600").keys("h h h h F").see("> en 511").keys("Space")
    term.see("fields › lang = en", "> pos 322 63.0%", "/511").keys("Space").see(
        "stars: commonest values", "/322"
    )
    os.kill(term.pid(), signal.SIGHUP)
    term.see("ended").start(fl.reviews).see("recover it").keys("Enter").see("/322")


def test_the_rows_of_a_value_are_left_out_or_kept_as_shown_rows_are(fl, term):
    fl.write("a.jsonl", [{"kind": kind} for kind in "aaabb"])
    term.start("a.jsonl").see("/5 ").keys("F").see("> a 3").keys("Enter").see("/3 ").keys("X")
    term.see("kept these rows").keys("Escape u").see("undone", "/5 ").keys("F").see("> a 3")
    term.keys("Enter").see("/3 ").keys("x").see("patch").keys("Enter").see("3 rows")
    term.keys("Escape").see("/2 ")


def test_escape_leaves_a_typed_filter_alone(fl, term):
    term.start(fl.reviews, "--where", 'lang == "ja"').see("/89 ").keys("q").see("ended 0")


@pytest.mark.parametrize(
    "field, keys, bar, kept",
    [
        ("m.u", "j Tab", "> a 2", [0, 1]),
        ("m.u", "j Tab G", "> (null)", [2, 3]),
        ("tags[]", "j j j Tab j", "> y 1", [0]),
        ("turns[].role", "j j j j j j Tab", "> user 2", [0, 2]),
        ("k", "G k Tab", "> 0.5 2", [0, 1]),
        ("k", "G k Tab G", "> (null) 1", [3]),
        ("odd name", "G Tab", '> "q', [1, 2]),
    ],
)
def test_any_value_becomes_a_filter_that_replays(fl, term, field, keys, bar, kept):
    rows = [*NESTED[:3], {**NESTED[3], "m": {}} if bar == "> (null)" else NESTED[3]]
    term.start(fl.write("a.jsonl", rows), size=(100, 40)).see("/4").keys("2").see("exact counts")
    term.keys("g " + keys).see(f"{field}: commonest", bar).keys("Enter").see(f"/{len(kept)} ")
    assert replayed(fl, term) == [rows[n] for n in kept]


def test_the_cursor_passes_over_lists(fl, term):
    term.start(fl.write("a.jsonl", NESTED), size=(100, 40)).keys("2").see("exact counts").keys("g")
    for field in "m.u", "tags", "tags[]", "turns", "turns[]", "turns[].role", "k":
        term.keys("j").see(f"> {field} ")
    term.keys("k 1").see(".turns[0].role").keys("2").see("> turns[].role")


def test_shown_rows_are_what_is_counted(fl, term):
    term.start(fl.reviews).keys("2").see("9 repeat an earlier row exactly").keys("e e Enter")
    term.see("/9 ").keys("h h h F").see("of the rows shown", "label: commonest")
    count = int(re.search(r"> \w+ +(\d+)", term.text().split("commonest")[1])[1])
    assert count < 9
    term.keys("Enter").see("[1 Rows]", "› label = ", f"/{count} ").keys("q").see("/600")


@pytest.mark.parametrize("before", ["", "NO_COLOR=1"])
def test_a_cross_table_opens_its_cells(fl, term, before):
    term.start(fl.reviews, before=before).see("/600").keys("h h h h F").see("> en 511")
    term.keys("J F").see("lang × label: shares of each line", "322 63%", "all 378 63%")
    assert ("▓" in term.text()) == bool(before)
    term.keys("%").see("each column", "322 85%").keys("j l").see("20 rows lang = ja › label = neg")
    term.keys("Enter").see("[1 Rows]", "/20 ").keys("u 2").see("20 rows lang = ja").keys("x")
    term.see("/580", "0 rows lang = ja").keys("Enter").see("no row has both")
    term.keys("J").see("lang × stars").keys("F").see("stars: commonest")


def test_a_second_field_is_crossed_from_the_rows_too(fl, term):
    term.start(fl.reviews).see("/600").keys("h h h h F").see("> en 511")
    term.keys("1 l F").see("lang × label", "322 63%")


def test_a_wide_cross_table_scrolls_and_takes_clicks(fl, term):
    fl.write("a.jsonl", [{"a": f"a{n % 30}", "b": f"b{n // 30}"} for n in range(900)])
    term.start("a.jsonl").keys("2").see("exact counts").keys("F j F").see("a × b", "b0 b1", "›")
    term.keys("G " + "l " * 40).see("‹", "a = a29 › b = b29").keys("g " + "h " * 40).see(
        "a = a0 › b = b0"
    )
    lines = term.text().splitlines()
    y = next(n for n, line in enumerate(lines) if line.startswith("│  a2 "))
    term.mouse(0, lines[y - 3].index("b3") + 1, y + 1).see("a = a2 › b = b3")


@pytest.mark.parametrize("label, keys", [("label", ""), ("label", "g"), ("mood", "")])
def test_conflicts_are_found_from_any_field_and_open_grouped(fl, term, label, keys):
    texts = ["one", "two", "three", "Two", "four", "one", "two", *map(str, range(20))]
    fl.write(
        "a.jsonl", [{"id": f"r{n}", "text": t, label: int(n > 2)} for n, t in enumerate(texts)]
    )
    term.start("a.jsonl", size=(160, 40)).keys("2").see("exact counts").keys(keys)
    term.see("5 share their text with a row of another label", without=["…"]).keys("e G Enter")
    term.see("/5 ", "r6")
    assert re.findall(r"\d +(r\d) ", term.text()) == ["r0", "r5", "r1", "r3", "r6"]
    term.keys("j q").see("6/27")


@pytest.mark.parametrize("others", [{}, {"text": "Lisbon"}])
def test_broken_tags_are_listed_once_from_any_field(fl, term, others):
    rows = [
        {"id": f"r{n}", "words": [f"w{n}"], "ner": ["I-LOC" if n == 7 else "B-LOC"], **others}
        for n in range(20)
    ]
    term.start(fl.write("a.jsonl", rows), size=(160, 40)).keys("2").see("exact counts")
    for key, field in ("G", "text" if others else "ner[]"), ("g", "id"):
        term.keys(key).see(
            f"> {field} ", "1 has I-X after neither B-X nor I-X (ner)", without=["…"]
        )
        assert term.text().count("has I-X") == 1
    term.keys("e G Enter").see("r7", "1/1 ")


def test_tags_are_checked_where_no_field_is_text(fl, term):
    fl.write("a.jsonl", [{"words": ["a"], "ner": ["B-X"]}, {"words": ["b"], "ner": ["I-X"]}])
    term.start("a.jsonl", size=(160, 40)).keys("2").see("problems in words", "1 has I-X")


def test_a_misplaced_answer_is_listed(fl, term):
    answers = [{"text": ["tea"], "answer_start": [start]} for start in (4, 1)]
    fl.write(
        "a.jsonl",
        [{"question": f"Q{n}?", "context": "Hot tea", "answers": a} for n, a in enumerate(answers)],
    )
    term.start("a.jsonl", size=(160, 40)).keys("2").see(
        "1 has a span that is not at its offset (answers)"
    )


def test_a_step_s_count_opens_the_rows_that_it_leaves_out(fl, term):
    source = fl.write("a.jsonl", [{"n": n, "text": f"note {n}"} for n in range(3000)])
    term.start(source, "--where", "n % 2", "--shuffle", "--head", 1497)
    term.keys("s").see("1,500 rows −1,500", "1,497 rows −3")
    term.keys("v").see("Left out", "over 1,000 rows", "Row 0: --where", without=["note 1 "])
    term.keys("G").see("1,500 rows", "Row 1,998", without=["over"]).keys("G y").see("Row 2,998")
    term.see("opied")
    assert term.clipboard() == '{"n":2998,"text":"note 2998"}'
    term.keys("Escape").see("Steps").keys("j v").see("leaves out no row").keys("Escape")
    lines = term.see("Steps").text().splitlines()
    y = next(y for y, line in enumerate(lines) if "−3 " in line)
    term.mouse(0, lines[y].index("−3 ") + 1, y + 1).see("Left out", "--head 1497 3 rows")
