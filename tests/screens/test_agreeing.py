"""The screens show the values that an export writes."""

import re

import pytest

WORDS = ["tent", "good", "box", "fine", "early", "lamp"]


@pytest.fixture
def source(fl):
    rows = [{"id": 7000 + i, "text": " ".join(WORDS[: 1 + i * 5 % 6])} for i in range(40)]
    return fl.write("a.jsonl", rows)


@pytest.mark.parametrize(
    "flags", ["--test-size 0.5", "--shuffle --test-size 0.5 --seed 3", "--where id%3 --folds 2"]
)
def test_screen_6_shows_a_batch_of_one_split(fl, term, source, flags):
    """Each row is one word, whose id is the row's."""
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *(f"w{id}" for id in range(4, 7040))]
    words = source, "--set", "text='w' ~ id", *flags.split(), "--batch-size", 6
    words += "--tokenizer", fl.write("vocab.txt", "\n".join(names))
    fl.run("split", *words, "-o", "out")
    written = fl.files("out")
    first = "train.jsonl" if "train.jsonl" in written else "fold-0/train.jsonl"
    term.start(*words, size=(200, 50)).keys("6")
    ids = [str(row[1]) for row in fl.read(f"out/{first}")[0]["input_ids"]]
    assert set(re.findall(r"\b70\d\d\b", term.see("input_ids", *ids).text())) == set(ids)


def test_screens_3_and_4_show_the_first_row_that_is_written(fl, term, source):
    template = "{{ text }} {{ range(1000, 9999) | random }}"
    words = source, "--shuffle", "--seed", 5, "--jinja-text", template
    text = fl.rows("render", *words)[0]["text"]
    ids = fl.rows("tokenize", *words, "--tokenizer", "builtin")[0]["input_ids"]
    term.start(*words, "--tokenizer", "builtin", size=(200, 50)).keys("3").see(text)
    term.keys("4").see(f"{len(ids)} tokens", *map(str, ids))
