#!/usr/bin/env python3
"""Writes vocab.txt, the built-in WordPiece vocabulary, from the samples beside this script.

Stored recipes depend on these ids, so the file is not made again once it is released.
"""

import re
import string
import unicodedata
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
COMMON = """a an and are as at be but by for from had has have he her his how i if in is it its not of
on or she that the their they this to was we were what when which who why will with yes no you"""
ENDINGS = "s es ed er ing ion ly al le en on an or re st th ter ment ness able"


def fold(text: str) -> str:
    """Lower case without accents, as BERT's normalizer gives it."""
    return "".join(
        c for c in unicodedata.normalize("NFD", text.lower()) if unicodedata.category(c) != "Mn"
    )


def main() -> None:
    names = ["reviews.csv", "chats.jsonl", "answers.jsonl", "prompts.yaml"]
    text = fold("".join((HERE / name).read_text(encoding="utf-8") for name in names))
    kana = [chr(code) for code in [*range(0x3041, 0x3097), *range(0x30A1, 0x30FD)]]
    letters = sorted({*string.ascii_lowercase, *string.digits, *fold("".join(kana))})
    others = sorted(
        {*string.punctuation, *(c for c in text if not c.isascii() and not c.isspace())}
    )
    # Long words are left out, so that the samples show words in pieces.
    words = [
        word for word, count in Counter(re.findall("[a-z]{2,7}", text)).most_common() if count >= 3
    ]
    numbers = [str(number) for number in range(10, 100)]
    pieces = [f"##{piece}" for piece in [*letters, *ENDINGS.split(), *numbers]]
    tokens = dict.fromkeys(
        [*SPECIAL, *letters, *others, *numbers, *COMMON.split(), *words, *pieces]
    )
    (HERE / "vocab.txt").write_text("".join(f"{token}\n" for token in tokens), encoding="utf-8")


if __name__ == "__main__":
    main()
