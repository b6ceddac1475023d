"""Characters of every Unicode version, against `tokenizers`. $CHARACTER_STEP=1 tries them all."""

import json
import os
import random
import unicodedata

import pytest
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

STEP = int(os.environ.get("CHARACTER_STEP", "41"))
# Some of those that Unicode 10 to 17 added or changed.
YOUNG = "\u07fd\u0897\u09fd\u166d\u1734\u1acf\u1c89\u1cf2\u2e45\u32ff\ua7cb\ua7ce\ua7f2\u0589\u0953"
YOUNG += "\U00010781\U00010d50\U00010d40\U000105c9\U000111c9\U000113d1\U00011938\U00011a3a"
YOUNG += "\U00011de0\U00016ea0\U0001ccd6\U0001e030\U0001f130\U0001fbf0\U0002ebf0\U000323b0"
RANGES = (0x80, 0xD800), (0xE000, 0x34000), (0xE0000, 0xE0200), (0xFFFF0, 0x100010)
CHARACTERS = [*YOUNG, *(chr(code) for first, end in RANGES for code in range(first, end, STEP))]
QWEN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
NORMALIZERS = ["NFD", "NFC", "NFKD", "NFKC", "Lowercase", "StripAccents", "BertNormalizer"]
CUTTERS = ["BertPreTokenizer", "Whitespace", "Digits", "Punctuation", "UnicodeScripts", "ByteLevel"]


def of_bytes(normalizer=None, cutter=None):
    """A token is a byte, so ids show the normalized text, and words the cuts."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    made = Tokenizer(models.BPE({c: i for i, c in enumerate(alphabet)}, []))
    spelling = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    made.normalizer = normalizer
    made.pre_tokenizer = pre_tokenizers.Sequence([cutter, spelling] if cutter else [spelling])
    return made


def texts_of(form):
    parts = [form.format(c, unicodedata.normalize("NFD", c)) for c in CHARACTERS]
    return [" ".join(parts[at : at + 10]) for at in range(0, len(parts), 10)]


def compare(fl, theirs, texts):
    """Returns the numbers of the rows that differ, and our messages."""
    theirs.save("made.json")
    words = (
        "tokenize",
        fl.write("a.jsonl", [{"text": t} for t in texts]),
        "--tokenizer",
        "made.json",
    )
    done = fl.run(*words, "--emit", "input_ids,offsets,word_ids")
    ours = list(map(json.loads, done.stdout.splitlines()))
    alone = fl.rows(*words, "--emit", "input_ids")
    assert [row["input_ids"] for row in alone] == [row["input_ids"] for row in ours]
    return [
        n
        for n, (row, want) in enumerate(zip(ours, theirs.encode_batch(texts), strict=True))
        if (row["input_ids"], list(map(tuple, row["offsets"])), row["word_ids"])
        != (want.ids, want.offsets, want.word_ids)
    ], done.stderr


def check_same(fl, theirs, texts):
    wrong, messages = compare(fl, theirs, texts)
    assert not wrong, (len(wrong), [ascii(texts[n]) for n in wrong[:9]])
    assert "Unicode" not in messages


@pytest.mark.parametrize("name", NORMALIZERS)
def test_normalizers_know_the_same_characters(fl, name):
    check_same(fl, of_bytes(getattr(normalizers, name)()), texts_of("e\u0301{0}\u0334 {1}"))


@pytest.mark.hub
def test_precompiled_rules_see_the_same_graphemes(fl):
    rules = Tokenizer.from_pretrained("google-t5/t5-small").normalizer
    check_same(fl, of_bytes(rules), texts_of("ª\u0301{0} {0}ª\u0301"))


@pytest.mark.parametrize("name", [*CUTTERS, "Qwen"])
def test_pre_tokenizers_know_the_same_characters(fl, name):
    cutter = (
        pre_tokenizers.Split(Regex(QWEN), "isolated")
        if name == "Qwen"
        else getattr(pre_tokenizers, name)()
    )
    check_same(fl, of_bytes(cutter=cutter), texts_of("a{0}1{0}"))


def test_another_pattern_counts_the_rows_that_it_may_cut_otherwise(fl):
    theirs = of_bytes(cutter=pre_tokenizers.Split(Regex(r"\p{L}+|\p{N}+"), "isolated"))
    check_same(fl, theirs, ["naïve 東京 ½ 🙂"])
    texts = [f"a{c}1" for c in CHARACTERS]
    wrong, _ = compare(fl, theirs, texts)
    if wrong:
        again, messages = compare(fl, theirs, ["plain é", *(texts[n] for n in wrong)])
        assert f"{len(again):,} rows" in messages and "another Unicode version" in messages


@pytest.mark.parametrize("shuffles_ids,ignores_merges", [(False, False), (True, True)])
def test_bytes_merge_in_bulk_as_they_do_alone(fl, shuffles_ids, ignores_merges):
    rng = random.Random(1)

    def text():
        letters = rng.choice(["ab", "abcdefg", "абвг", "東京に行く", "-=", "a"])
        sizes = rng.choices([1, 2, 5, 9, 16, 17, 40, 85, 127, 254, 255, 256], k=rng.randint(0, 40))
        return " ".join("".join(rng.choices(letters, k=size)) for size in sizes)

    trained = Tokenizer(models.BPE())
    trained.pre_tokenizer = pre_tokenizers.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=1500, initial_alphabet=alphabet, show_progress=False)
    trained.train_from_iterator([text() for _ in range(30)], trainer)
    described = json.loads(trained.to_str())
    model = described["model"]
    model["ignore_merges"] = ignores_merges
    if shuffles_ids:
        model["vocab"] = dict(zip(model["vocab"], rng.sample(range(1500), 1500)))
        model["merges"] = rng.sample(model["merges"], 1000)
    check_same(fl, Tokenizer.from_str(json.dumps(described)), [text() for _ in range(60)])
