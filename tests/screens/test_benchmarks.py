"""Screen 5's benchmarks, and leaving out near duplicates from screen 2."""

import pytest

QUESTION = "Ann has five red apples and gives two of them to Bo. How many are left?"


@pytest.fixture
def train(fl):
    fl.write("quiz.jsonl", [{"ask": "What is it?", "tag": "a"}, {"ask": QUESTION, "tag": "b"}])
    texts = ["plain", "filler " * 90 + QUESTION.upper() + " Thanks", "other", f"Hello. {QUESTION}"]
    return fl.write("train.jsonl", [{"text": text} for text in texts])


def test_pairs_are_lit_and_one_key_leaves_them_out(fl, term, train):
    term.start(train, before="NO_COLOR=1", sees="plain").keys("5 b").see("Choose a benchmark")
    term.type("quiz").keys("Enter").see("! fails", "--against-field").keys("F").see("ask")
    term.keys("Enter").see(
        "! 2 rows overlap (50.0%)", "row 1 shares 16 words", "row 1 of quiz.jsonl"
    )
    assert term.look("ANN HAS").underlined and term.look("Ann has").underlined
    assert not term.look("filler ANN").underlined and not term.look("Thanks").underlined
    term.keys("x").see("✓ 2 rows left out", "row 3 shares").keys("C").see("copied")
    assert "--decontaminate quiz.jsonl --field text --against-field ask" in term.clipboard()
    term.keys("1").see("other", "/2 ", without=["filler"]).keys("u").see("filler")
    term.keys("5 b").see("2 rows overlap").keys("Enter j Enter").see("[1 Rows]", "Hello.", "2/2 ")


def test_against_opens_on_the_pairs(fl, term, train):
    fl.run("export", "quiz.jsonl", "--rename", "ask=text", "--save-recipe", "quiz.fieldlens")
    term.start(train, "--against", "quiz.fieldlens", "--ngram", 9, sees="2 rows overlap")
    term.see("shares 9 words in a row", "row 3 shares", "t split").keys("z").see(
        "filler", without=["row 3"]
    )
    term.keys("Escape").see("row 3 shares").keys("q").see("overlap with 1 benchmark is kept")
    term.keys("b X q").see("overlap with 1 benchmark is left out", "2 left out")


def test_near_duplicates_are_left_out_from_their_problem(fl, term):
    term.start(fl.write("a.jsonl", [{"text": text} for text in (QUESTION, QUESTION + "!", "b")]))
    term.see("Ann").keys("2").see("nearly repeats").keys("e").see("d dedupe").keys("d")
    term.see("none found").keys("s").see("--dedupe-near text 2 rows")


def test_all_of_a_chat_is_compared(fl, term):
    fl.write("quiz.jsonl", [{"question": QUESTION}])
    row = {
        "instruction": "Solve the sum that follows, and show how. " * 9,
        "input": QUESTION,
        "output": "3",
    }
    term.start(fl.write("train.jsonl", [row]), sees="Solve").keys("5 b").see("Choose a benchmark")
    term.type("quiz").keys("Enter").see("1 row overlaps", "shares 16 words")
