"""`stats` counts a CSV's cells without making values, and reuses its paths between chunks."""

import csv
import random
import re
from collections import Counter

import pytest

CELLS = {
    "whole": ["0", "7", "-7", "99999999", "-99999999", "100000000", "9007199254740993", ""],
    "real": ["0", "-0", "1", "1.0", "-2.50", "0.12345678", "0.123456789", "1e3", ".5", ""],
    "truth": ["true", "false", "True", "FALSE", ""],
    "text": ["a", "a\0", "é", "日本", "日本語", "8 bytes.", "9 bytes..", 'a "b"', "a,b", "007", ""],
}
READ = {"whole": int, "real": float, "truth": lambda cell: cell.lower() == "true", "text": str}


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_cells_count_as_their_values_do(fl, quoting):
    draw = random.Random(1)
    rows = [
        {"id": n} | {name: draw.choice(cells) for name, cells in CELLS.items()}
        for n in range(40_000)
    ]
    with open("a.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], quoting=quoting)
        writer.writeheader()
        writer.writerows(rows)
    found = fl.rows("stats", "a.csv", "--json", "--threads", 3)
    for name, field in zip(CELLS, found[1:], strict=True):
        values = [READ[name](row[name]) for row in rows if row[name]]
        top = [(each["value"], each["count"]) for each in field["top"]]
        assert top == Counter(values).most_common(10)
        assert (field["nulls"], field["distinct"]) == (len(rows) - len(values), len(set(values)))
        if name == "text":
            assert field["length"]["total"] == sum(map(len, values))
        elif name != "truth":
            assert (field["min"], field["max"]) == (min(values), max(values))
            assert field["mean"] == pytest.approx(sum(values) / len(values))
    fl.run("export", "a.csv", "-o", "a.jsonl")
    assert [field | {"mean": 0} for field in fl.rows("stats", "a.jsonl", "--json")] == [
        field | {"mean": 0} for field in found
    ]


def test_threads_do_not_change_the_figures_of_paths_that_come_and_go(fl):
    rows = [
        {f"key {n // 3000}": n % 7, "text": f"the text of row {n % 70_000}", "deep": {"a": [n]}}
        for n in range(100_000)
    ]
    fl.write("a.jsonl", rows)
    found = fl.rows("stats", "a.jsonl", "--json", "--threads", 4)
    assert found == fl.rows("stats", "a.jsonl", "--json", "--threads", 1)
    by_path = {field["field"]: field for field in found}
    assert {by_path[f"key {k}"]["nulls"] for k in range(33)} == {97_000}
    assert by_path["text"]["top"][0] == {"value": "the text of row 0", "count": 2}
    assert (by_path["deep.a[]"]["min"], by_path["deep.a[]"]["max"]) == (0, 99_999)


def test_a_class_with_a_space_at_an_end_is_quoted(fl):
    labels = ["pos"] * 9 + ["pos "] * 6 + ["\u00a0pos"] * 3 + [""] * 2
    source = fl.write("a.jsonl", [{"label": label, "n": 1} for label in labels])
    for command in "stats", "stats --crosstab label,n", "split --test-size 0.5 --stratify label":
        shown = fl.run(*command.split(), source).stdout.decode()
        assert re.findall('"[^"]*"', shown) == ['"pos "', '"\u00a0pos"', '""'], shown
