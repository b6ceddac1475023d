"""--decontaminate against lm-evaluation-harness's janitor, and --dedupe-near against every pair."""

import importlib.util
import random
import string
import unicodedata
from pathlib import Path

import pytest

# The janitor also deletes ASCII's symbols, and counts a mark alone as a word.
MARKS = [c for c in string.punctuation if unicodedata.category(c)[0] == "P"]


@pytest.fixture(scope="module")
def janitor():
    """Its file alone, since the package would import torch."""
    package = importlib.util.find_spec("lm_eval")
    if not package:
        pytest.skip("needs `pip install --no-deps lm_eval`")
    path = Path(package.origin).parent / "decontamination/janitor.py"
    spec = importlib.util.spec_from_file_location("janitor", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def draw_words(draw, count):
    letters = string.ascii_lowercase + string.digits
    return [
        "".join(draw.choices(letters, k=draw.choice([1, 2, 4, 7, 16, 23]))) for _ in range(count)
    ]


def spell(draw, words):
    text = ""
    for word in words:
        word = draw.choice([str, str, str.upper, str.title])(word)
        while draw.random() < 0.2:
            at = draw.randrange(len(word) + 1)
            word = word[:at] + draw.choice(MARKS) + word[at:]
        text += word + draw.choice([" "] * 8 + ["  ", "\n", "\t", "\r\n"])
    return text


@pytest.mark.parametrize("n, memory", [(3, "1GB"), (8, "1GB"), (13, "1GB"), (13, "1kB")])
def test_the_rows_that_the_janitor_cuts_are_left_out(fl, janitor, n, memory):
    draw = random.Random(f"{n} {memory}")
    words = draw_words(draw, 300)
    questions = [draw.choices(words, k=draw.randrange(n, 50)) for _ in range(300)]

    def piece():
        start = draw.randrange(8)
        return draw.choice(questions)[start : start + draw.randrange(n - 3, n + 2)]

    def filler():
        return draw.choices(words, k=draw.choice([0, 1, 20]))

    texts = [spell(draw, filler() + piece() + filler() + ["end"]) for _ in range(2500)]
    quiz = [spell(draw, question) for question in questions]
    theirs = janitor.Janitor(ngram_n=n, minimum_slice_length=0)
    for question in quiz:
        theirs.register_contaminant_python(question)
    kept = [{"text": text} for text in texts if theirs.clean_python(text) == [text]]
    assert 1000 < len(kept) < 2000
    train = fl.write("train.jsonl", [{"text": text} for text in texts])
    other = fl.write("quiz.jsonl", [{"question": text} for text in quiz])
    flags = "--decontaminate", other, "--ngram", n, "--memory", memory
    assert fl.rows("export", train, *flags) == kept


def grams(text):
    normal = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return {normal[i : i + 5] for i in range(max(len(normal) - 4, 1))}


@pytest.mark.parametrize("similarity", [0.5, 0.8])
def test_near_duplicates_are_those_that_every_pair_gives(fl, similarity):
    """MinHash may miss a pair that is just above the threshold, and never takes one below it."""
    draw = random.Random(similarity)
    words, texts = draw_words(draw, 500) + ["café", "Straße", "東京", "ＡＢ"], []
    for _ in range(500):
        text = draw.choices(words, k=draw.randrange(1, 25))
        if texts and draw.random() < 0.6:
            text = draw.choice(texts).split()
            for _ in range(draw.choice([0, 1, 1, 2, 5])):
                text[draw.randrange(len(text))] = draw.choice(words)
        texts.append(draw.choice([str, str.upper])(" ".join(text)))
    sets = list(map(grams, texts))
    closest = [
        max((len(own & other) / len(own | other) for other in sets[:i]), default=0)
        for i, own in enumerate(sets)
    ]
    source = fl.write("a.jsonl", [{"n": n, "text": text} for n, text in enumerate(texts)])
    rows = fl.rows("export", source, "--dedupe-near", "text", "--similarity", similarity)
    kept, unlike = {row["n"] for row in rows}, {n for n, x in enumerate(closest) if x < similarity}
    assert unlike <= kept and 100 < len(unlike) < 400
    assert len(kept - unlike) <= 3 and all(closest[n] < similarity + 0.1 for n in kept)
