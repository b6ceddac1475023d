"""Prints src/tokenize/unicode/table.h, by trying every character on the installed `tokenizers`."""

import itertools
import textwrap
import unicodedata

import tokenizers
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

# Planes 4 to 13 are empty, and 15 and 16 are alike throughout but for their ends.
RANGES = (0, 0xD800), (0xE000, 0x34000), (0xE0000, 0xE1000)
RANGES += (0xF0000, 0xF0001), (0xFFFFE, 0x100001), (0x10FFFE, 0x110000)
CHARACTERS = [chr(code) for start, end in RANGES for code in range(start, end)]
BAR = "0|0"


def rewritten(normalizer, form="{}"):
    """What each character becomes, in that setting."""
    for at in range(0, len(CHARACTERS), 1000):
        some = CHARACTERS[at : at + 1000]
        results = normalizer.normalize_str(BAR.join(map(form.format, some))).split(BAR)
        if len(results) != len(some) or at == 0:
            results = [normalizer.normalize_str(form.format(c)) for c in some]
        yield from zip(some, results)


def changed(normalizer, form="{}"):
    return {c for c, result in rewritten(normalizer, form) if result != form.format(c)}


def matched(pattern):
    rest = normalizers.Replace(Regex(pattern + "+"), "").normalize_str("".join(CHARACTERS))
    return set(CHARACTERS) - set(rest)


def cut_out(cutter):
    """The characters that are parted from the letters around them."""
    pieces = cutter.pre_tokenize_str("aa".join(["", *CHARACTERS, ""]))
    return {piece for piece, _ in pieces if len(piece) == 1}


def removed_by_bert(clean, strip):
    bert = normalizers.BertNormalizer(clean, False, strip, False)
    return {c for c, result in rewritten(bert) if not result}


def scripted():
    """The characters that UnicodeScripts parts from a Latin letter or from a Cyrillic one."""
    cutter = pre_tokenizers.UnicodeScripts()
    cuts = (cutter.pre_tokenize_str(letter + letter.join(CHARACTERS)) for letter in "aя")
    return {piece[0] for pieces in cuts for piece, _ in pieces}


def traits():
    forms = {name: changed(getattr(normalizers, name)()) for name in ("NFD", "NFC", "NFKD", "NFKC")}
    parts = dict(rewritten(normalizers.NFD()))
    # These two marks have the last and the first combining class.
    moved = changed(normalizers.NFD(), "\u0345{}") | changed(normalizers.NFD(), "{}\u0334")
    combines = moved - forms["NFD"]
    seconds = {part for c in forms["NFD"] - forms["NFC"] for part in parts[c][1:]}
    # SentencePiece's rules take a short grapheme whole, and so lose this accent.
    rules = Tokenizer.from_pretrained("google-t5/t5-small").normalizer
    alone = dict(rewritten(rules))
    return {
        "ASSIGNED": matched(r"\P{Cn}"),
        "LETTER": matched(r"\p{L}"),
        "NUMBER": matched(r"\p{N}"),
        "NUMERIC": cut_out(pre_tokenizers.Digits(True)),
        "WORD": set(CHARACTERS) - cut_out(pre_tokenizers.Whitespace()) - matched(r"\s"),
        "PUNCTUATION": cut_out(pre_tokenizers.Punctuation()),
        "CONTROL": removed_by_bert(True, False),
        "NONSPACING": removed_by_bert(False, True),
        "MARK": changed(normalizers.StripAccents()),
        **{f"NOT_{name}": codes for name, codes in forms.items()},
        "COMBINES": combines,
        "JOINS": {c for c in CHARACTERS if parts[c][0] in seconds or parts[c][0] in combines},
        "SCRIPTED": scripted(),
        "EXTENDS": {c for c, text in rewritten(rules, "ª\u0301{}") if text.startswith("a\u0301")},
        "PREPENDS": {
            c for c, text in rewritten(rules, "{}ª\u0301") if text == alone[c] + "a\u0301"
        },
    }


def array(declaration, items):
    lines = textwrap.wrap(", ".join(items) + ",", 96, break_long_words=False)
    return "\n".join([f"static const {declaration} = {{", *("    " + line for line in lines), "};"])


def main():
    found, kinds, runs = traits(), {}, []
    for c in CHARACTERS:
        kind = kinds.setdefault(tuple(name for name in found if c in found[name]), len(kinds))
        if not runs or runs[-1] & 0xFF != kind:
            runs.append(ord(c) << 8 | kind)
    assert len(kinds) <= 256
    lowered = rewritten(normalizers.Lowercase())
    young = [(c, low) for c, low in lowered if c.lower() != low]
    print(
        f"/* Made by tests/oracles/character_table.py from tokenizers {tokenizers.__version__}. */"
    )
    print("/* clang-format off */")
    print(array("uint32_t kinds[]", (" | ".join("TK_" + n for n in k) or "0" for k in kinds)))
    print("/* A run's first code point, and in the low byte its kind. */")
    print(array("uint32_t runs[]", (f"0x{run:X}" for run in runs)))
    print(
        f"/* Capitals that are newer than Unicode {unicodedata.unidata_version}, each with its small letter. */"
    )
    print(array("uint32_t new_capitals[]", (f"0x{ord(c):X}" for c in itertools.chain(*young))))


if __name__ == "__main__":
    main()
