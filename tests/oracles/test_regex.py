"""Python's `re` gives our matches, and refuses what we refuse, for seeded random patterns."""

import random
import re
import warnings

import pytest

LETTERS = "aabbAB  \n1٤_-.éÉßſskKKİıi²\u0301\x1c\u00a0茶"
ATOMS = [
    *"abAB 1_-éßskiİ.茶}]",
    *[
        r"\d",
        r"\D",
        r"\s",
        r"\S",
        r"\w",
        r"\W",
        r"\.",
        r"\n",
        r"\x41",
        r"\u00e9",
        r"\101",
        r"\0",
        r"\-",
        r"\\",
        r"{x}",
        r"a{,",
    ],
    *[
        r"[ab]",
        r"[^a]",
        r"[a-z]",
        r"[^A-Z]",
        r"[\w-]",
        r"[^\W\d]",
        r"[]a]",
        r"[a\]\s]",
        r"[À-ÿ]",
        r"[\b1]",
        r"[-.]",
        r"[a&b]",
        r"[^\S\n]",
    ],
]
ANCHORS = [
    r"^",
    r"$",
    r"\b",
    r"\B",
    r"\A",
    r"\Z",
    r"(?<=a)",
    r"(?<![a\s])",
    r"(?<=a.|\d\d)",
    r"(?#note)",
]
REPEATS = [
    "*",
    "+",
    "?",
    "*?",
    "+?",
    "??",
    "{2}",
    "{1,2}",
    "{,2}",
    "{2,}",
    "{1,2}?",
    "{2}?",
    "*+",
    "++",
    "?+",
]


def piece(rng, depth, groups):
    """Never matches the empty text, since engines differ on repeats of what can."""
    if depth == 0 or rng.random() < 0.6:
        return rng.choice(ATOMS)
    opening = rng.choice(["(", "(", "(?:", "(?i:", "(?-i:", "(?s:", "(?>", "(?P<n%d>"])
    if opening in ("(", "(?P<n%d>"):
        groups.append(False)
        opening = opening.replace("%d", str(number := len(groups)))
    branches = [
        piece(rng, depth - 1, groups) + sequence(rng, depth - 1, groups)
        for _ in range(rng.choice([1, 1, 2]))
    ]
    if opening == "(" or "P" in opening:
        groups[number - 1] = True
    return opening + "|".join(branches) + ")"


def sequence(rng, depth, groups):
    parts = []
    for _ in range(rng.randrange(4)):
        closed = [number + 1 for number, is_closed in enumerate(groups) if is_closed]
        chance = rng.random()
        if chance < 0.15:
            parts.append(rng.choice(ANCHORS))
        elif chance < 0.22:
            parts.append(f"(?{rng.choice('=!')}{rng.choice(ATOMS)})")
        elif chance < 0.3 and closed and depth == 2:
            form = rng.choice([r"(?:\%d)", "(?(%d)a|b)", "(?(%d)a)", "(?(%d)|b)"])
            parts.append(form % rng.choice(closed))
        else:
            part = piece(rng, depth, groups)
            # Python 3.11 keeps stale groups inside a possessive repeat.
            parts.append(part + rng.choice([""] * 9 + (REPEATS[:-3] if "(" in part else REPEATS)))
    return "".join(parts)


def generate(seed):
    rng, groups = random.Random(seed), []
    flags = rng.choice(["", "", "", "(?i)", "(?m)", "(?s)", "(?a)", "(?ai)", "(?i)(?m)"])
    pattern = flags + "|".join(sequence(rng, 2, groups) for _ in range(rng.choice([1, 1, 2])))
    new = rng.choice(["", "<\\g<0>>", "\\n\\.$1\\\\", "\\101\\0", "[\\1]" if groups else "é"])
    return [
        {"p": pattern, "new": new, "t": "".join(rng.choices(LETTERS, k=rng.randrange(12)))}
        for _ in range(6)
    ]


def expected(row):
    found = re.findall(row["p"], row["t"])
    return [
        bool(re.search(row["p"], row["t"])),
        bool(re.match(row["p"], row["t"])),
        re.sub(row["p"], row["new"], row["t"]),
        [list(each) if isinstance(each, tuple) else each for each in found],
    ]


ALL_FOUR = "r=[t is search(p), t is match(p), t | regex_replace(p, new), t | regex_findall(p)]"


def test_random_patterns(fl):
    rows = [row for seed in range(3000) for row in generate(seed)]
    made = fl.rows("export", fl.write("a.jsonl", rows), "--set", ALL_FOUR)
    assert len(made) == len(rows)
    assert [row for row in made if row["r"] != expected(row)] == []


@pytest.mark.parametrize(
    "pattern",
    [
        "(?x) a +  # a comment\n [ ] \\ b",
        r"(?P<w>\w+) (?P=w)",
        r"(?i)(\w) \1",
        r"(?<=\bb)\w",
        "|a",
        "(a*)*",
        "(a|)+",
        r"(?i)stra\u00dfe",
        r"[\ud800-\udfff]|\U0001F600",
    ],
)
def test_chosen_patterns(fl, pattern):
    texts = ["aa  b", "ba ba, a A", "", "STRASSE STRAẞE 😀"]
    rows = [{"p": pattern, "new": "-", "t": text} for text in texts]
    made = fl.rows("export", fl.write("a.jsonl", rows), "--set", ALL_FOUR)
    assert [row["r"] for row in made] == [expected(row) for row in rows]


def test_what_python_refuses_is_refused(fl):
    rng = random.Random(0)
    parts = [*"ab()[]{}*+?|^$-,1\\", "(?", "(?:", "(?i)", "\\q", "\\2", "\\x4", "{2,1}", "P<a>"]
    patterns = ["".join(rng.choices(parts, k=rng.randint(1, 5))) for _ in range(5000)]

    def compiles(pattern):
        with warnings.catch_warnings(action="ignore"):
            try:
                return bool(re.compile(pattern))
            except re.error:
                return False

    source = fl.write("a.jsonl", [{"p": pattern} for pattern in patterns])
    kept = fl.rows("export", source, "--set", "r='ab' is search(p)", "--skip-bad-rows")
    assert {row["p"] for row in kept} == set(filter(compiles, patterns))
