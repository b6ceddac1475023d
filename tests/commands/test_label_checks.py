"""`check` on tags and spans."""

import pytest

WORDS = ["Ana", "Reis", "left", "Lisbon"]
TAGS = [
    "B-PER I-PER O B-LOC",
    "I-PER I-PER O O",
    "B-PER I-LOC O O",
    "B-PER O O",
    "B-PER O O I-PER O",
    "B-PER E-PER O S-LOC",
]
BROKEN = {"tags-length": [3, 4], "tags-sequence": [1, 2, 4]}


def found(fl, *words):
    lines = fl.rows("check", *words, "--json")
    return {f["kind"]: f["rows"] for f in lines if f["kind"].startswith(("tags", "span"))}


def tagged(fl):
    return fl.write("t.jsonl", [{"w": WORDS, "gold": {"t": tags.split()}} for tags in TAGS])


def test_tags_are_checked_at_any_path_and_only_when_named(fl):
    assert found(fl, tagged(fl), "--field", "w", "--tags", "gold.t") == BROKEN
    assert found(fl, "t.jsonl", "--field", "w") == {}


def test_class_ids_are_checked_by_their_names(fl):
    fl.write("t.jsonl", [{"tokens": WORDS, "ner": tags.split()} for tags in TAGS])
    fl.run("export", "t.jsonl", "--class-label", "ner", "-o", "t.parquet")
    assert found(fl, "t.parquet", "--tags", "ner") == BROKEN


def test_numbers_without_names_are_only_counted(fl):
    fl.write("t.jsonl", [{"tokens": WORDS, "ner": tags} for tags in ([2, 0, 0, 1], [0], None)])
    assert found(fl, "t.jsonl", "--tags", "ner") == {"tags-length": [1, 2]}
    assert "numbers without names" in fl.run("check", "t.jsonl", "--tags", "ner").stderr


def test_rows_keep_their_numbers_through_steps_and_splits(fl):
    words = ["--field", "w", "--tags", "gold.t", "--shuffle", "--test-size", "0.5", "--json"]
    lines = fl.rows("check", tagged(fl), *words)
    for kind, rows in BROKEN.items():
        assert sorted(row for f in lines if f["kind"] == kind for row in f["rows"]) == rows


@pytest.mark.parametrize(
    "words, saying",
    [
        ("--field tokens --tags nre", "did you mean `ner`"),
        ("--field tokens --tags id", "to be a list"),
        ("--field id --tags ner", "a list of words"),
        ("--field tokens --spans ner", "that is text"),
        ("--field id --spans id", "--spans: `id` holds no spans"),
        ("--field id --spans ner", "--spans: `ner` holds no spans"),
        ("--field id --spans notes", "--spans: `notes` holds no spans"),
        ("--field tokens --tags notes", "--tags: `notes` holds no tags"),
    ],
)
def test_fields_that_cannot_be_checked_are_refused(fl, words, saying):
    fl.write("t.jsonl", [{"id": "a", "tokens": WORDS, "ner": TAGS[0].split(), "notes": [{"a": 1}]}])
    done = fl.run("check", "t.jsonl", *words.split(), status=2 if "nre" not in words else None)
    assert done.returncode and saying in done.stderr


@pytest.mark.parametrize(
    "answers",
    [
        lambda text, start: {"text": [text], "answer_start": [start]},
        lambda text, start: [{"text": text, "answer_start": start}],
    ],
)
def test_answers_are_checked_in_code_points(fl, answers):
    spans = [("Zürich", 8), ("Zürich", 9), ("Bern", 8), ("Zürich", 99), ("Zürich", -1)]
    rows = [{"question": "?", "context": "Café in Zürich", "answers": answers(*s)} for s in spans]
    assert found(fl, fl.write("q.jsonl", rows)) == {"span-misplaced": [1, 2, 3, 4]}


def test_named_spans_must_end_within_their_text(fl):
    fl.write("s.jsonl", [{"t": "Ana left", "s": [[0, end, "PER"]]} for end in (3, 8, 9)])
    assert found(fl, "s.jsonl", "--field", "t", "--spans", "s") == {"span-misplaced": [2]}


@pytest.mark.parametrize(
    "words, saying",
    [
        ("check --field t --spans none", "warning: --spans: `none` holds no spans"),
        ("check --field w --tags none", "warning: --tags: `none` holds no tags"),
        ("check --field w --tags w", "warning: the tags in `w` are none of O, B-X and I-X"),
        ("tokenize --field t --spans none", "warning: --spans: `none` holds no spans"),
        ("tokenize --field t --spans t", "--spans t: a span needs"),
    ],
)
def test_a_field_without_labels_is_named(fl, words, saying):
    fl.write("t.jsonl", [{"t": "Ana left", "w": ["Ana", "left"], "none": []}])
    command, *flags = words.split()
    assert saying in fl.run(command, "t.jsonl", *flags, status=None).stderr


def test_spans_that_start_late_in_the_file_are_not_missed(fl):
    rows = [{"t": f"Ana {n}", "s": [[0, 3]] * (n == 2999)} for n in range(3000)]
    for command in "check", "tokenize":
        done = fl.run(command, fl.write("s.jsonl", rows), "--field", "t", "--spans", "s")
        assert "holds no" not in done.stderr
