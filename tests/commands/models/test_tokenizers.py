import json

import pytest

VOCABULARY = "[PAD]\n[UNK]\n[CLS]\n[SEP]\ni\nk\ncafe\n42\n##0kg\nsold\n東京\n##都\n都\nに\n##に\n"


def test_offsets_point_into_the_original_text(fl):
    fl.write("a.jsonl", [{"text": "🙂 Café İ \u212a"}])
    (row,) = fl.rows("tokenize", "a.jsonl", "--tokenizer", fl.write("vocab.txt", VOCABULARY))
    assert row["tokens"] == ["[CLS]", "[UNK]", "cafe", "i", "k", "[SEP]"]
    assert row["offsets"] == [[0, 0], [0, 1], [2, 6], [7, 8], [9, 10], [0, 0]]


def test_spans_are_counted_by_how_they_fit(fl):
    answers = [("sold", 0), ("420", 5), ("cafe", 11), ("cafe", 1)]
    fl.write(
        "a.jsonl",
        [
            {"text": "sold 420kg cafe", "answers": {"text": [t], "answer_start": [at]}}
            for t, at in answers
        ],
    )
    done = fl.run(
        "tokenize",
        "a.jsonl",
        "--tokenizer",
        fl.write("vocab.txt", VOCABULARY),
        "--spans",
        "answers",
        "--max-length",
        5,
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["start_positions"], row["end_positions"]) for row in rows[:3]] == [
        (1, 1),
        (2, 3),
        (0, 0),
    ]
    for part in (
        "whole tokens (row 0",
        "inside a token (row 1",
        "length limit (row 2",
        "offset (row 3",
    ):
        assert part in done.stderr


def test_an_unknown_component_is_refused_by_name(fl):
    model = {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "a"}
    fl.write("tokenizer.json", json.dumps({"normalizer": {"type": "Rot13"}, "model": model}))
    fl.refuses("tokenize", fl.write("a.txt", "a"), "--tokenizer", "tokenizer.json", saying="Rot13")


def test_a_recipe_notices_another_tokenizer(fl):
    fl.run(
        "tokenize",
        fl.write("a.txt", "k"),
        "--tokenizer",
        fl.write("vocab.txt", VOCABULARY),
        "--save-recipe",
        "r.fieldlens",
    )
    fl.write("vocab.txt", VOCABULARY + "more\n")
    assert "SHA-256 differs" in fl.run("run", "r.fieldlens").stderr


@pytest.mark.parametrize(
    "command, saying",
    [
        ("no-such-analyser", "no-such-analyser"),
        ("true", "true"),
        ("sh -c 'while read x; do echo other; echo EOS; done'", "make up"),
    ],
)
def test_a_failing_analyser_is_named(fl, command, saying):
    fl.refuses(
        "tokenize",
        fl.write("a.txt", "東京都に"),
        "--segmenter",
        "mecab",
        "--segmenter-command",
        command,
        saying=saying,
    )


def test_a_recipe_runs_no_command_unasked(fl):
    fl.run(
        "tokenize",
        fl.write("a.txt", "東京"),
        "--segmenter",
        "mecab",
        "--segmenter-command",
        "mecab",
        "--save-recipe",
        "r.fieldlens",
    )
    fl.refuses("run", "r.fieldlens", saying="--allow-commands")
    fl.run("run", "r.fieldlens", "--allow-commands")


def test_a_tag_that_cannot_go_on_is_remarked_on(fl):
    fl.write("a.jsonl", [{"w": ["Brightwater"], "t": ["B-X"]}])
    done = fl.run("tokenize", "a.jsonl", "--field", "w", "--tags", "t", "--align", "all")
    assert "`B-X` has no I- tag" in done.stderr


def test_many_spans_in_many_windows(fl):
    """Each span against the whole text in each window would take days."""
    words = 100_000
    spans = [[4 * i, 4 * i + 3] for i in range(words)]
    fl.write("book.jsonl", json.dumps({"text": "the " * words, "entities": spans}))
    command = "tokenize book.jsonl --tokenizer builtin --field text --spans entities --emit window"
    done = fl.run(*command.split(), "--max-length", 16, "--stride", 8, "-o", "out.jsonl")
    assert "1 row: the span maps to whole tokens" in done.stderr
    assert len(fl.read("out.jsonl")) > words / 8
