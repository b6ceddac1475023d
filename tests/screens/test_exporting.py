"""The export dialog's formats, and what it says of them."""

import os

UNEVEN = [{"id": 0, "meta": {"a": 0.3}}, {"id": 1, "meta": {"b": None}}]


def test_arrow_is_offered_and_the_report_says_what_will_differ(fl, term):
    term.start(fl.write("a.jsonl", UNEVEN)).keys("w").see("2 go on")
    term.keys("k k k l l l l l").see("‹ arrow ›").keys("Enter")
    term.see("Wrote a-v1", "train.arrow", "! field `meta`: load_dataset will give floats")
    assert fl.rows("export", "a-v1") == UNEVEN


def test_a_file_and_its_format_follow_each_other(fl, term):
    term.start(fl.write("a.jsonl", UNEVEN), "--to", "csv").keys("w").see("2 go on")
    term.keys("k Enter C-u").type("b.xlsx").keys("Enter").see("that format is not written")
    term.keys("C-u").type("b.parquet").keys("Enter k k").see("‹ parquet ›")
    term.keys("l").see("‹ arrow ›", "b.arrow").keys("Enter").see("Wrote b.arrow")
    assert sorted(os.listdir()) == ["a.jsonl", "b.arrow"]
    assert fl.rows("export", "b.arrow") == UNEVEN
