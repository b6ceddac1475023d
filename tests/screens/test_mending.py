"""Mending tags and spans by selecting words."""

from pathlib import Path

import pytest

WORDS = ["Brightwater", "Works", "recalled", "it", "from", "New", "Lisbon"]
CONTEXT = "In Zürich the café sold 878kg, and in Bern 878 bags."


def mend(term, fl, row, keys, *others):
    """The row, once those keys have been pressed on it."""
    fl.write("r.jsonl", [row, *others])
    term.start("r.jsonl", "--patch", "p.jsonl").keys("t").see("mend ")
    term.keys(f"{keys} Escape").see("all rows, file order", without=["mend "])
    return fl.rows("export", "r.jsonl", "--patch", "p.jsonl")[0]


def test_the_story_of_a_broken_tag_and_a_broken_answer(term, fl):
    sentences = ["B-ORG I-ORG O O O B-LOC I-LOC", "B-ORG I-ORG O O O O I-LOC", "O O O O O O O"]
    blocks = ["".join(f"{w}\t{t}\n" for w, t in zip(WORDS, s.split())) for s in sentences]
    source = "# word\tner\n" + "\n".join("news\n" + block for block in blocks)
    term.start(fl.write("names.conll", source), before="NO_COLOR=1")
    term.keys("2").see("1 has I-X after neither")
    term.keys("e j Enter").see('! I-LOC after O, at word 6 "Lisbon"')
    term.keys("t").see("mend ner, row 1", "1 LOC 2 ORG")
    term.keys("h L").see("words 5 to 6")
    term.keys("1").see("names.patch.jsonl").keys("Enter")
    term.see("from [New Lisbon LOC]", "ner.5 was O", without=["I-LOC after"])
    term.keys("Escape w").see("Export", "3 rows").keys("Enter").see("Wrote")
    mended = [" ".join(row["ner"]) for row in fl.read("names-v1/train.jsonl")]
    assert mended == [sentences[0], sentences[0], sentences[2]]
    assert Path("names.conll").read_text() == source

    rows = fl.read(fl.data / "answers.jsonl")
    term.start(fl.write("answers.jsonl", rows), before="NO_COLOR=1")
    term.keys("e").see('is "18 ", not "818"')
    term.keys("t f").see("answers.patch.jsonl").keys("Enter")
    term.see("sold [818] bags", without=["the text at"])
    term.keys("Escape w").see("Export", "20 rows").keys("Enter").see("Wrote")
    rows[7]["answers"]["answer_start"] = [14]
    assert fl.read("answers-v1/train.jsonl") == rows


@pytest.mark.parametrize(
    "tags, keys, mended",
    [
        ("I-ORG I-ORG O O O B-ORG I-LOC", "f", "B-ORG I-ORG O O O B-ORG B-LOC"),
        ("B-ORG I-ORG O O O B-LOC I-LOC", "H x", "O B-ORG O O O B-LOC I-LOC"),
        ("B-ORG I-ORG O O O B-LOC I-LOC", "Tab 2", "B-ORG I-ORG O O O B-ORG I-ORG"),
        ("B-ORG I-ORG O", "G c P E R Enter", "B-ORG I-ORG O O O O B-PER"),
        ("B-ORG E-ORG O O O O S-LOC", "l h L 1", "S-ORG B-LOC E-LOC O O O S-LOC"),
        ("B-ORG I-ORG O O O O I-LOC", "f 2 u", "B-ORG I-ORG O O O O B-LOC"),
    ],
)
def test_tags_stay_a_whole_sequence(term, fl, tags, keys, mended):
    assert mend(term, fl, {"tokens": WORDS, "ner": tags.split()}, keys)["ner"] == mended.split()


def test_class_ids_are_mended_by_name(term, fl):
    fl.write("r.jsonl", [{"tokens": WORDS[:2], "ner": t} for t in (["O", "I-A"], ["B-A", "O"])])
    fl.run("export", "r.jsonl", "--class-label", "ner", "-o", "r.parquet")
    term.start("r.parquet", "--patch", "p.jsonl").keys("t").see("mend ner")
    term.keys("f").see("ner.1 was")
    first, second = (r["ner"] for r in fl.rows("export", "r.parquet", "--patch", "p.jsonl"))
    assert first == second[::-1]


@pytest.mark.parametrize(
    "spans, keys, mended",
    [
        ([("878", 40)], "f", [("878", 43)]),
        ([("878", 20)], "L Enter", [("878kg", 24)]),
        ([("gone", 3)], "g l Enter", [("Zürich", 3)]),
        ([("878", 24)], "G h a", [("878", 24), ("bags", 47)]),
        ([("878", 24), ("Bern", 38)], "Tab x", [("878", 24)]),
        ([], "l Enter", [("Zürich", 3)]),
    ],
)
@pytest.mark.parametrize("in_columns", [True, False])
def test_an_answer_is_moved_added_or_removed(term, fl, spans, keys, mended, in_columns):
    def row(given):
        texts, starts = [text for text, _ in given], [start for _, start in given]
        objects = [{"text": text, "answer_start": start} for text, start in given]
        answers = {"text": texts, "answer_start": starts} if in_columns else objects
        return {"question": "?", "context": CONTEXT, "answers": answers}

    assert mend(term, fl, row(spans), keys, row([("In", 0)])) == row(mended)


def test_entities_with_offsets_are_mended_too(term, fl):
    row = {"text": CONTEXT, "label": [[3, 6, "LOC"]]}
    assert mend(term, fl, row, "g l 1 G h h h 1")["label"] == [[3, 9, "LOC"], [38, 42, "LOC"]]


def test_mending_goes_back_to_the_review(term, fl):
    fl.write("r.jsonl", [{"tokens": WORDS[:2], "ner": ["O", "I-A"]}] * 2)
    term.start("r.jsonl", "--patch", "p.jsonl").keys("V").see("the rows shown")
    term.keys("Enter").see("review 1 of 2", "I-A after O")
    term.keys("t f Escape").see("review 1 of 2", "ner.1 was I-A", without=["I-A after O"])
