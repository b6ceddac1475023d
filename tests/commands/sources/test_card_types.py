"""The card of a JSON Lines folder is typed from the text that is written, however it is spaced."""

import json
import random

import pytest

KEYS = ["a", "ab", "a\\", 'a"', "é", "a key that is longer than one block", "sixteen bytes ab"]
SEPARATORS = [(",", ":"), (", ", ": "), (" ,\t", " :  ")]


@pytest.mark.parametrize("seed", range(8))
def test_spacing_and_escapes_do_not_change_the_features(fl, seed):
    rng = random.Random(seed)
    usual = dict(zip(rng.sample(KEYS, 4), [1, "text", [1, 2], {"a": 1, "ab": True}]))
    rows = [dict(usual) for _ in range(60)]
    rows[40][rng.choice(KEYS)] = rng.choice([2.5, "x", [0.5], {"a": 1}, {}])
    lines = [
        json.dumps(row, separators=rng.choice(SEPARATORS), ensure_ascii=rng.random() < 0.5) + "\n"
        for row in rows
    ]
    fl.write("spaced.jsonl", "".join(lines))
    fl.write(
        "padded.jsonl",
        "".join(json.dumps(row, separators=(",", ":" + " " * 40)) + "\n" for row in rows),
    )
    cards = []
    for name in "spaced", "padded":
        fl.run("export", f"{name}.jsonl", "-o", f"{name}/")
        cards.append(fl.files(name)["README.md"].split(b"---")[1])
    assert cards[0] == cards[1]
    fields = [fl.rows("info", name, "--json")[0]["fields"] for name in ("spaced", "spaced.jsonl")]
    assert [field["name"] for field in fields[0]] == [field["name"] for field in fields[1]]
    assert fl.rows("export", "spaced") == rows


@pytest.mark.parametrize("typed", ["a=int", "a = int"])
def test_the_type_flag_wins_over_the_card(fl, typed):
    fl.write("set/README.md", "---\ndataset_info: {features: [{name: a, dtype: string}]}\n---\n")
    fl.write("set/train.csv", "a\n1\n")
    assert fl.rows("export", "set", "--type", typed) == [{"a": 1}]
