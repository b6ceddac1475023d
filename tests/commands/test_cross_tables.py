"""`stats --crosstab`."""


def test_values_are_told_apart_by_kind(fl):
    fl.write("a.jsonl", [{"a": a, "m": {"b": [1]}} for a in (1, "1", True, 1.0, None)] + [{}])
    found = fl.run("stats", "a.jsonl", "--crosstab", "a,m.b", "--json").stdout.decode()
    assert found.split() == [
        '{"a":1,"b":[1],"count":2}',
        '{"a":"1","b":[1],"count":1}',
        '{"a":true,"b":[1],"count":1}',
        '{"a":null,"b":[1],"count":1}',
        '{"a":null,"b":null,"count":1}',
    ]


def test_a_large_table_says_that_it_is_cut_and_escapes_stay_text(fl):
    fl.write("a.jsonl", [{"a": f"\x1b[3{n}m", "b": n % 20} for n in range(100)])
    table = fl.run("stats", "a.jsonl", "--crosstab", "a,b").stdout.decode()
    assert "commonest of 100 by 20 values" in table and "\x1b" not in table


def test_numbers_are_tabled_in_their_order(fl):
    fl.write("a.jsonl", [{"a": "x", "b": b} for b in (10, 10, 10, None, None, 2.5)])
    table = fl.run("stats", "a.jsonl", "--crosstab", "a,b").stdout.decode()
    assert " ".join(table.split()) == r"a \ b 2.5 10 (null) all x 1 3 2 6 all 1 3 2 6"


def test_no_rows_give_no_pairs(fl):
    assert (
        fl.rows("stats", fl.reviews, "--where", "false", "--crosstab", "lang,label", "--json") == []
    )


def test_what_cannot_be_crossed_is_refused(fl):
    fl.refuses("stats", fl.reviews, "--crosstab", "lang", saying="two fields", status=2)
    fl.refuses("stats", fl.reviews, "--crosstab", "lang,labl", saying="`label`")
    fl.write("a.jsonl", [{"a": 1, "tags": ["x"]}])
    fl.refuses("stats", "a.jsonl", "--crosstab", "a,tags[]", saying="--explode", status=2)
