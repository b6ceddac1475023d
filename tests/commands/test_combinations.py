"""Options that are right alone, and were once wrong together."""

import json
import shutil
from pathlib import Path

import pytest
from measures import bytes_read

TOKENIZER = "--tokenizer", "builtin"
# These two have the same 64-bit hash.
TWINS = "oahenbhbamebhebp", "goggkpbcgkidhelh"


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("windows", [(), ("--max-length", 9, "--stride", 3)])
def test_span_positions_follow_the_padding(fl, side, windows):
    texts = ["good", "the tent is not so very good", "a good box"]
    rows = [
        {"text": t, "answers": {"text": ["good"], "answer_start": [t.find("good")]}} for t in texts
    ]
    words = fl.write("a.jsonl", rows), *TOKENIZER, "--spans", "answers", *windows
    alone = fl.rows("tokenize", *words)
    (batch,) = fl.rows("batch", *words, "--batch-size", 99, "--pad", side)
    for key in "start_positions", "end_positions":
        pointed = [tokens[at] for tokens, at in zip(batch["tokens"], batch[key])]
        assert pointed == [row["tokens"][row[key]] for row in alone]
        assert pointed.count("good") >= 3


def test_a_span_that_packing_cuts_points_at_its_examples_start(fl):
    spans = [{"start": 0, "end": 4}, {"start": 5, "end": 14}, {"start": 15, "end": 19}]
    words = fl.write("a.jsonl", [{"text": "good tent good tent", "e": spans}]), *TOKENIZER
    (row,) = fl.rows("batch", *words, "--spans", "e", "--pack", 3, "--too-long", "truncate")
    assert row["start_positions"] == row["end_positions"] == [[1, 0, 0]]
    rows = [{"input_ids": [5, 6, 7], "start_positions": 1, "end_positions": end} for end in (1, 2)]
    packed = fl.rows("batch", fl.write("b.jsonl", rows), "--pack", 2, "--too-long", "truncate")
    assert [row["start_positions"] + row["end_positions"] for row in packed] == [[1, 1], [0, 0]]


@pytest.mark.parametrize("name", ["loss_mask", "assistant_masks", "completion_mask"])
def test_packing_joins_every_list_with_an_item_for_each_token(fl, name):
    rows = [{"input_ids": [5, 6], name: [0, 1]}, {"input_ids": [7, 8, 9], name: [0, 1, 1]}]
    (sequence,) = fl.rows("batch", fl.write("a.jsonl", rows), "--pack", 8)
    assert sequence[name] == [0, 1, 0, 1, 1]


@pytest.mark.parametrize(
    "steps",
    [
        "--rename label=y",
        "--rename label=y --rename topic=label",
        "--rename label=y --fields y,text --sort text",
        "--rename label=y --jinja-text {{text}}",
    ],
)
def test_a_class_label_becomes_labels_under_any_name(fl, steps):
    rows = [{"text": "a", "label": "pos", "topic": 7}, {"text": "b", "label": "neg", "topic": 8}]
    words = fl.write("a.jsonl", rows), "--class-label", "label", *steps.split(), *TOKENIZER
    assert [row["labels"] for row in fl.rows("tokenize", *words)] == [1, 0]


@pytest.mark.parametrize("template", [(), ("--jinja-text", "{{ text }}")])
@pytest.mark.parametrize("order, labels", [(("top", "m.y"), [1, 0]), (("m.y", "top"), [0, 1])])
def test_the_latest_class_label_becomes_labels_at_any_depth(fl, template, order, labels):
    rows = [{"text": "a", "top": "a", "m": {"y": "b"}}, {"text": "b", "top": "b", "m": {"y": "a"}}]
    words = fl.write("a.jsonl", rows), "--class-label", order[0], "--class-label", order[1]
    assert [row["labels"] for row in fl.rows("tokenize", *words, *template, *TOKENIZER)] == labels


@pytest.mark.parametrize("name", ["entities", "answer_entities", "unanswered"])
def test_a_list_of_spans_gives_them_all_whatever_its_name(fl, name):
    rows = [{"text": "good not good", name: [{"start": 0, "end": 4}, {"start": 9, "end": 13}]}]
    (row,) = fl.rows("tokenize", fl.write("a.jsonl", rows), *TOKENIZER, "--spans", name)
    assert row["start_positions"] == row["end_positions"] == [1, 3]


def check_edit_stops_the_plan(fl, words, edited, addition):
    fl.run(*words, "--save-recipe", "r.fieldlens")
    fl.run("plan", "r.fieldlens", "--shards", 2, "-o", "plan")
    fl.run("run", "plan", "--shard", 0)
    fl.write(edited, Path(edited).read_text() + addition)
    for command in ("run", "plan", "--shard", 1), ("merge", "plan"):
        fl.refuses(*command, saying=["stale", Path(edited).name])


def test_a_vocabulary_that_is_edited_between_shards_is_noticed(fl):
    fl.write("cola/dev.tsv", "a\t1\t\tgood tent\n" * 4)
    vocab = fl.write("vocab.txt", (fl.data / "vocab.txt").read_text())
    words = "batch", "cola", "--task", "cola", "--phase", "dev", "--vocab", vocab
    check_edit_stops_the_plan(fl, words, vocab, "more\n")


@pytest.mark.parametrize("edited", ["model/vocab.txt", "model/tokenizer_config.json"])
def test_a_model_that_is_edited_between_shards_is_noticed(fl, edited):
    fl.write("model/vocab.txt", (fl.data / "vocab.txt").read_text())
    fl.write("model/tokenizer_config.json", '{"tokenizer_class": "BertTokenizer"}')
    words = "tokenize", fl.reviews, "--where", "text", "--tokenizer", "model"
    check_edit_stops_the_plan(fl, words, edited, "\n" if edited.endswith("json") else "more\n")
    fl.refuses(*words, "--to", "jsonl", "-o", edited, "--force", saying="never written")


def test_a_card_that_is_edited_between_shards_is_noticed(fl):
    fl.write("data/train.jsonl", [{"a": 1}, {"a": 2}])
    card = fl.write("data/README.md", "---\nlicense: mit\n---\n")
    check_edit_stops_the_plan(fl, ("export", "data"), card, "More.\n")


@pytest.mark.parametrize("flag", ["--rows", "--exclude-rows", "--train-rows"])
@pytest.mark.parametrize("output", ["-o", "--save-recipe"])
def test_a_list_of_rows_is_never_replaced(fl, flag, output):
    listed = fl.write("rows.txt", "1,2\n")
    words = "export", fl.reviews, flag, "@rows.txt", "--only", "train", "--to", "jsonl"
    fl.refuses(*words, output, listed, "--force", saying="rows.txt")
    assert Path(listed).read_text() == "1,2\n"


def test_values_with_one_short_hash_are_told_apart(fl):
    source = fl.write("a.jsonl", [{"id": twin} for twin in TWINS])
    assert len(fl.rows("export", source, "--dedupe", "id")) == 2
    places = fl.rows("split", source, "--group", "id", "--test-size", 1, "--assignments")
    assert [place["split"] for place in places] == ["train", "test"]
    fl.run("split", source, "--key", "id", "--test-size", 1, "-o", "first")
    swapped = fl.write("b.jsonl", [{"id": twin} for twin in reversed(TWINS)])
    fl.run("split", swapped, "--key", "id", "--test-size", 1, "--keep", "first", "-o", "second")
    assert fl.read("second/test.jsonl") == fl.read("first/test.jsonl")


@pytest.mark.parametrize("batches", ["--pack 512", "--pack 512 --batch-size 4", "--batch-size 8"])
def test_the_last_shard_reads_no_more_than_the_first(fl, batches):
    """A row is tokenized only where it is read."""
    rows = [{"text": "the tent is good " * (1 + i % 9), "filler": "x" * 2000} for i in range(12000)]
    size = Path(fl.write("a.jsonl", rows)).stat().st_size
    fl.write("r.jsonl", rows[:1])
    vocab = shutil.copy(fl.data / "vocab.txt", ".")
    words = "--tokenizer", vocab, "--field", "text", "--emit", "input_ids", *batches.split()
    fl.run("batch", "r.jsonl", *words, "--save-recipe", "r.fieldlens")
    fl.run("plan", "r.fieldlens", "a.jsonl", "--shards", 8, "-o", "plan")
    Path(shutil.copy(vocab, "copy")).replace(vocab)  # as on another machine
    first, last = (bytes_read(fl, "run", "plan", "--shard", k, "--threads", 1) for k in (0, 7))
    assert last < 1.3 * first and last < size / 4


def test_check_compares_with_each_of_several_datasets(fl):
    texts = "the tent arrived early", "a lamp that smells", "nothing like those"
    fl.write("a.jsonl", [{"text": text} for text in texts])
    others = fl.write("b.jsonl", [{"text": texts[1]}]), fl.write("c.csv", f"text\n{texts[0]}\n")
    done = fl.run("check", "a.jsonl", "--against", others[0], "--against", others[1], "--json")
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["kind"], line["against"], line["rows"]) for line in found] == [
        ("leak-exact", "b.jsonl", [1]),
        ("leak-exact", "c.csv", [0]),
    ]
    words = "check", "a.jsonl", "--against", others[0], "--save-recipe", others[0], "--force"
    fl.refuses(*words, saying="never written")


@pytest.mark.parametrize(
    "words",
    [
        "export --join b.jsonl --on id",
        "export --decontaminate b.jsonl",
        "check --against b.jsonl",
    ],
)
def test_the_other_side_skips_bad_rows_and_names_them(fl, words):
    command, *flags = words.split()
    fl.write("a.jsonl", [{"id": 1, "text": "one two three four five"}])
    fl.write("b.jsonl", '{"id": 1, "text": "six five four three two"}\n{oops\n')
    fl.refuses(command, "a.jsonl", *flags, saying="--skip-bad-rows")
    said = fl.run(command, "a.jsonl", *flags, "--skip-bad-rows").stderr
    assert "b.jsonl: left out 1 row: they cannot be read (row 1)" in said


def test_a_side_that_is_empty_or_lacks_the_split_is_named(fl):
    for name in "old/train", "old/test", "new/train", "new/validation":
        fl.write(f"{name}.jsonl", [{"text": name}])
    fl.refuses("mix", "old", "new", "--split", "test", saying="new: no split `test`")
    done = fl.run("check", "old", "--against", fl.write("none.jsonl", ""), "--ngram", 5)
    assert "none.jsonl has no rows" in done.stderr


def test_a_steps_option_that_is_given_twice_gets_a_warning(fl):
    join = ["--join", fl.write("a.jsonl", [{"a": 1, "b": 2}]), "--on"]
    assert "`--on a` has no effect" in fl.run("export", "a.jsonl", *join, "a", "--on", "b").stderr
    assert "warning" not in fl.run("export", "a.jsonl", *join, "a", *join, "b").stderr
