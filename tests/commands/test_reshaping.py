"""--flatten, patterns, and comparisons with null."""

import pytest
from measures import bytes_read


def test_a_member_that_comes_late_is_null_before(fl):
    rows = [{"m": None}] + [{"m": {"a": 1}, "pad": "x" * 99}] * 30000 + [{"m": {"b": 2}}, {}]
    made = fl.rows("export", fl.write("a.jsonl", rows), "--flatten", "m", "--drop", "pad")
    assert made[:2] == [{"m.a": None, "m.b": None}, {"m.a": 1, "m.b": None}]
    assert made[-2:] == [{"m.a": None, "m.b": 2}, {}]


def test_later_steps_and_expressions_take_the_dotted_name(fl):
    fl.write("a.jsonl", [{"m": {"n": n, "by": {"who": f"p{n}"}}, "z": 0} for n in (2, 3, 1)])
    steps = ["--flatten", "m", "--flatten", "m.by", "--where", "m.n > 1", "--set", "w=m.by.who"]
    made = fl.rows("export", "a.jsonl", *steps, "--sort", "m.n", "--descending", "--fields", "w")
    assert made == [{"w": "p3"}, {"w": "p2"}]


def test_a_struct_that_a_step_made_is_flattened(fl):
    fl.write("a.jsonl", [{"n": 1}])
    made = fl.rows("export", "a.jsonl", "--set", "m={'k': n}", "--flatten", "m", "--drop", "n")
    assert made == [{"m.k": 1}]


@pytest.mark.parametrize(
    "rows, field, saying",
    [
        ([{"m": {"a": 1}}, {"m": "x"}], "m", ["line 2", "`m` is text, not a struct"]),
        ([{"m": [{"a": 1}]}], "m", "--explode it first"),
        ([{"m": {"a": {"b": 1}}}], "m.a", "inside `m`; flatten that first"),
        ([{"m": {"a": 1}, "m.a": 2}], "m", "already a field `m.a`"),
    ],
)
def test_what_cannot_be_flattened_is_named(fl, rows, field, saying):
    fl.refuses("export", fl.write("a.jsonl", rows), "--flatten", field, saying=saying)


def test_a_row_without_a_struct_can_be_skipped(fl):
    fl.write("a.jsonl", [{"m": {"a": 1}}, {"m": "x"}])
    done = fl.run("export", "a.jsonl", "--flatten", "m", "--skip-bad-rows")
    assert done.stdout == b'{"m.a":1}\n' and "left out 1 row" in done.stderr


def test_a_shard_does_not_look_for_the_members_again(fl):
    fl.write("a.jsonl", [{"m": {"a": "x" * 999}}] * 20000)
    fl.run("export", "a.jsonl", "--flatten", "m", "-o", "whole/")
    fl.run("plan", "whole", "--shards", 8, "-o", "plan")
    assert bytes_read(fl, "run", "plan", "--shard", 7) < 10_000_000


def test_a_filter_counts_its_comparisons_with_null(fl):
    fl.write("a.jsonl", [{"n": 5}, {"n": None}, {}, {"n": 1}])
    done = fl.run("export", "a.jsonl", "--where", "n > 2 or n is le 2")
    assert done.stdout == b'{"n": 5}\n{"n": 1}\n'
    assert "a comparison with null is false (rows 1, 2)" in done.stderr
    fl.refuses("export", "a.jsonl", "--set", "big=n > 2", saying="test `is not none` first")


def test_a_search_within_reads_values_and_no_keys(fl):
    fl.write("a.jsonl", [{"m": [{"key": "deep", "n": 1.5, "ok": True, "no": None}]}])
    found = ["^deep$", "1.5", "true"]
    for pattern in *found, "key", "null|None":
        rows = fl.rows("export", "a.jsonl", "--where", f"row is search_within('{pattern}')")
        assert len(rows) == (pattern in found)


def test_null_matches_no_pattern(fl):
    fl.write("a.jsonl", [{"t": None}])
    all_three = "t=[t is search(''), t | regex_replace('', 'x'), t | regex_findall('')]"
    assert fl.rows("export", "a.jsonl", "--set", all_three) == [{"t": [False, None, []]}]


@pytest.mark.parametrize(
    "expression, saying",
    [
        (r"t is search('\bword')", r"write '\\b'"),
        (r"t | regex_replace('(a)', '\1')", r"write '\\1'"),
        (r"t | regex_replace('(a)', '\\2')", "the group `2`"),
        (r"t is search('\\p{L}')", r"no escape \p"),
        ("5 is search('5')", "`| string`"),
        ("t is match('(a|aa)+$')", "too many ways"),
        (f"t is search('{'(' * 201}')", "limit of 200 levels"),
    ],
)
def test_a_pattern_that_would_mislead_is_refused(fl, expression, saying):
    fl.write("a.jsonl", [{"t": "a" * 60 + "!"}])
    fl.refuses("export", "a.jsonl", "--where", expression, saying=saying)
