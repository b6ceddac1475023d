"""The n-gram test of `check` and --decontaminate, against the rule as Python states it."""

import json
import random
import unicodedata

import pytest

SPELLINGS = (
    "a an ox 7 42 cat Dog well-known it's $5 x+y snake_case sixteen-lettered1 abcdefghijklmnop "
    "abcdefghijklmnopq internationalization café cafe\u0301 cafe Straße STRASSE ﬁne fine ＡＢ ab "
    "İ ΟΔΟΣ οδοσ Привет 한글 \u1112\u1161\u11ab글 ㄱㅏ 가 ｶﾞ ガ 東京，大阪 हिंदी ½ ¨x ™ 🙂 𝐀 a\x00 "
    "=\u0338 ≠ — ... «a» ¿ ⑴"
)
WORDS = SPELLINGS.split(" ")
GAPS = [" "] * 12 + ["  ", "\n", "\t", "\r\n", "\xa0", "\u3000", "\x1f", ", ", ". ", " - ", "-"]


def words_of(text):
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] != "P").split()


def runs(words, length):
    return {tuple(words[i : i + length]) for i in range(len(words) - length + 1)}


def overlapping(rows, others, n):
    """Each row, and `others`, is a list of texts."""
    sought = set()
    for words in map(words_of, others):
        sought |= runs(words, n) if len(words) >= n or len(words) < 5 else {tuple(words)}
    lengths = set(map(len, sought))
    return [
        i
        for i, texts in enumerate(rows)
        if any(runs(w, length) & sought for w in map(words_of, texts) for length in lengths)
    ]


def chat(texts):
    return [{"role": ("user", "assistant")[i % 2], "content": t} for i, t in enumerate(texts)]


def left_out(fl, source, *flags):
    kept = {row["n"] for row in fl.rows("export", source, "--decontaminate", *flags)}
    return [row["n"] for row in fl.read(source) if row["n"] not in kept]


def leaks(fl, *words):
    return [line for line in fl.rows("check", *words, "--json") if line["kind"].startswith("leak")]


@pytest.mark.parametrize("n, memory", [(3, "1GB"), (8, "1kB"), (13, "1GB")])
def test_random_texts_follow_the_rule(fl, n, memory):
    draw = random.Random(n)
    by_form = {}
    for word in WORDS:
        by_form.setdefault(tuple(words_of(word)), []).append(word)

    def spell(words):
        recased = (draw.choice([str, str, str.upper, str.title])(word) for word in words)
        return "".join(word + draw.choice(GAPS) for word in recased)[: draw.choice([None, -1])]

    def copy():
        words = draw.choice(questions)[draw.choice([0, 0, 1, 3]) :][: draw.choice([n, 30, 30])]
        return [draw.choice(by_form[tuple(words_of(word))]) for word in words]

    def filler():
        return draw.choices(WORDS, k=draw.choice([0, 0, 3, 25]))

    questions = [draw.choices(WORDS, k=draw.randrange(3, 22)) for _ in range(60)]
    others = [" ".join(words) for words in questions]
    rows = [[spell(filler() + copy() + filler()), spell(filler())] for _ in range(500)]
    rows += [[text[:cut], text[cut:]] for text in others for cut in [len(text) // 2]]
    fl.write("train.jsonl", [{"n": i, "messages": chat(texts)} for i, texts in enumerate(rows)])
    fl.write("quiz.jsonl", [{"question": text} for text in others])
    expected = overlapping(rows, others, n)
    assert 50 < len(expected) < 530
    flags = "--field", "messages", "--ngram", n, "--memory", memory
    assert left_out(fl, "train.jsonl", "quiz.jsonl", *flags) == expected
    found = leaks(fl, "train.jsonl", "--against", "quiz.jsonl", *flags)
    assert sorted(row for line in found for row in line["rows"]) == expected


def test_every_character_is_read_as_python_reads_it(fl):
    """Each of the first plane that Unicode 3.2 had, inside a word and after a letter it may join."""
    old = unicodedata.ucd_3_2_0
    known = [c for c in map(chr, range(1, 0xFFFF)) if old.category(c) not in ("Cn", "Cs", "Co")]
    known = [c for c in known if not "\u3400" < c < "\u9fa0" and not "\uac20" < c < "\ud7a0"]
    texts = [f"{i} a b c e{c}z \u1100{c} \uac00{c}" for i, c in enumerate(known)]
    fl.write("train.jsonl", [{"n": i, "text": text} for i, text in enumerate(texts)])
    # Folding can leave what NFKC would change again, so those are their own question.
    plain = [" ".join(words_of(text)) for text in texts]
    plain = [p if words_of(p) == words_of(t) else t for p, t in zip(plain, texts)]
    fl.write("quiz.jsonl", [{"text": text} for text in plain])
    assert fl.rows("export", "train.jsonl", "--decontaminate", "quiz.jsonl", "--ngram", 100) == []


def sentence(draw, count):
    return " ".join(f"w{draw.randrange(5000)}" for _ in range(count))


@pytest.fixture
def planted(fl):
    """Rows 0 to 49 of each file have a question, and 50 more have none."""
    draw = random.Random(1)
    questions = [f"If {sentence(draw, 5 + i)}, how many?" for i in range(50)]
    fl.write("quiz.jsonl", [{"question": q, "answer": "7"} for q in questions])
    ways = {
        "verbatim": lambda q: q,
        "changed": lambda q: q.upper().replace(",", " —").replace("?", "!!"),
        "inside": lambda q: f"{sentence(draw, 80)}\n{q} {sentence(draw, 80)}",
        "turn": lambda q: chat([q, sentence(draw, 30)]),
    }
    for name, way in ways.items():
        texts = questions + [sentence(draw, 20) for _ in range(50)]
        fl.write(f"{name}.jsonl", [{"n": i, "text": way(text)} for i, text in enumerate(texts)])
    return questions


@pytest.mark.parametrize("way", ["verbatim", "changed", "inside", "turn"])
def test_planted_questions_are_all_found(fl, planted, way):
    found = leaks(fl, f"{way}.jsonl", "--field", "text", "--against", "quiz.jsonl", "--ngram", 13)
    assert sorted(row for line in found for row in line["rows"]) == list(range(50))
    assert left_out(fl, f"{way}.jsonl", "quiz.jsonl") == list(range(50))


def test_each_benchmark_has_its_own_field_and_may_be_a_recipe(fl, planted):
    fl.write("odd.csv", "x;y\n" + "".join(f"a;{q}\n" for q in planted[:10]))
    fl.run(
        "render",
        "odd.csv",
        "--head",
        4,
        "--template-text",
        "{{ y }} ||| {{ x }}",
        "--save-recipe",
        "odd.fieldlens",
    )
    sides = "--against odd.fieldlens --against-field inputs --against odd.csv --against-field y"
    found = leaks(fl, "inside.jsonl", *sides.split(), "--ngram", 13)
    assert [(line["against"], line["count"]) for line in found] == [
        ("odd.fieldlens", 4),
        ("odd.csv", 10),
    ]
    assert left_out(fl, "inside.jsonl", "odd.fieldlens") == [0, 1, 2, 3]
    fl.refuses("check", "inside.jsonl", "--against", "odd.csv", saying=["--against-field", "`y`"])
    fl.refuses(
        "check",
        "inside.jsonl",
        *sides.split(),
        "--against",
        "odd.csv",
        saying="once for each",
        status=2,
    )


def test_splits_are_compared_and_chosen(fl, planted):
    fl.write("set/train.jsonl", [{"text": q} for q in planted[:3]])
    fl.write("set/test.jsonl", fl.read("inside.jsonl")[1:6])
    (line,) = leaks(fl, "set", "--ngram", 13)
    assert (line["kind"], line["split"], line["against"], line["rows"]) == (
        "leak-ngram",
        "test",
        "train",
        [0, 1],
    )
    assert left_out(fl, "verbatim.jsonl", "set", "--against-split", "test", "--ngram", 7) == [
        1,
        2,
        3,
        4,
        5,
    ]
    fl.write("one.jsonl", fl.read("verbatim.jsonl")[:60] + fl.read("inside.jsonl")[48:52])
    (line,) = leaks(fl, "one.jsonl", "--test-size", 4, "--no-shuffle", "--ngram", 13)
    assert line["rows"] == [60, 61]


def test_each_benchmark_has_its_own_split(fl, planted):
    fl.write("set/train.jsonl", [{"text": q} for q in planted[:3]])
    fl.write("set/test.jsonl", [{"text": q} for q in planted[3:5]])
    sides = "--against set --against-split test --against set --against-split train"
    assert [line["rows"] for line in leaks(fl, "verbatim.jsonl", *sides.split())] == [
        [3, 4],
        [0, 1, 2],
    ]
    words = "check verbatim.jsonl --against set --against quiz.jsonl --against-split test"
    fl.refuses(*words.split(), saying="--against quiz.jsonl: no split `test`")
    for flag in "--against", "--decontaminate":
        assert "give --against-split" in fl.run("check", "inside.jsonl", flag, "set").stderr


@pytest.mark.parametrize("similarity", [0.5, 0.8])
def test_a_large_other_side_gives_the_same_leaks_wherever_they_lie(fl, planted, similarity):
    """Once it outnumbers the source, only the rows that could match are kept."""
    draw = random.Random(2)
    copies = planted[:5] + [q.upper() for q in planted[5:10]] + [q + "!" for q in planted[10:50]]
    filler = [sentence(draw, 12) for _ in range(1500)]
    for texts in copies + filler, filler + copies:
        other = fl.write("large.jsonl", [{"text": text} for text in texts])
        found = leaks(fl, "verbatim.jsonl", "--against", other, "--similarity", similarity)
        assert [line["rows"] for line in found] == [[*range(5)], [*range(5, 10)], [*range(10, 50)]]


def test_chats_and_lists_of_other_layouts(fl, planted):
    question = planted[20]
    half = len(question.split()) // 2
    values = [
        [{"from": "human", "value": question}],
        [{"role": "user", "content": [{"type": "text", "text": question}]}],
        question.split(),
        ["no such thing", question],
        [" ".join(question.split()[half - 7 : half]), " ".join(question.split()[half : half + 7])],
        None,
    ]
    fl.write("a.jsonl", [{"n": i, "x": value} for i, value in enumerate(values)])
    assert left_out(fl, "a.jsonl", "quiz.jsonl", "--field", "x") == [0, 1, 2, 3]


def test_options_reach_the_step_from_afar(fl, planted):
    fl.write("a.jsonl", [{"n": 0, "text": "", "body": " ".join(planted[30].split()[:9])}])
    words = "export a.jsonl --field body --decontaminate quiz.jsonl --head 1 --ngram 9"
    done = fl.run(*words.split(), "--against-field", "question")
    assert not done.stdout and "warning" not in done.stderr


def test_what_cannot_match_is_said(fl, planted):
    words = "export", "inside.jsonl", "--decontaminate"
    assert (
        "in 50 of 50 rows, `answer` has fewer than 5"
        in fl.run(*words, "quiz.jsonl", "--against-field", "answer").stderr
    )
    assert "`n` holds no text" in fl.run(*words, "quiz.jsonl", "--field", "n").stderr
    fl.refuses("export", "inside.jsonl", "--ngram", 5, saying="give --decontaminate", status=2)
    assert "has no rows" in fl.run(*words, fl.write("none.jsonl", "")).stderr
    assert "--ngram has no effect" in fl.run("check", "inside.jsonl", "--ngram", 5).stderr
    fl.refuses(*words, "quiz.jsonl", "--ngram", 0, saying="from 1 to 100", status=2)
    fl.refuses(*words, "quiz.jsonl", "-o", "quiz.jsonl", "--force", saying="never written")


def test_shards_leave_out_and_name_the_same_rows(fl, planted):
    fl.write("a.jsonl", (fl.read("inside.jsonl") + fl.read("inside.jsonl")[60:70])[::-1])
    words = "split a.jsonl --decontaminate quiz.jsonl --dedupe-near text --test-size 0.2 -o one"
    said = fl.run(*words.split()).stderr
    assert "left out 50 rows: --decontaminate quiz.jsonl (rows 60, 61," in said
    assert "left out 10 rows: --dedupe-near text (rows 40, 41," in said
    fl.run("plan", "one/recipe.fieldlens", "--shards", 2, "-o", "many")
    for shard in 0, 1:
        fl.run("run", "many", "--shard", shard)
    fl.run("merge", "many")
    one, many = fl.files("one"), fl.files("many")
    assert one["train.jsonl"] == b"".join(many[f"train-0000{k}-of-00002.jsonl"] for k in (0, 1))
    manifests = [json.loads(files["manifest.json"]) for files in (one, many)]
    assert manifests[0]["left_out"] == manifests[1]["left_out"]


@pytest.mark.parametrize("memory", ["1kB", "200kB"])
def test_duplicates_do_not_depend_on_the_memory(fl, memory):
    draw, texts = random.Random(5), [""]
    for _ in range(1500):
        fresh, old = " ".join(draw.choices(WORDS, k=30)), draw.choice(texts)
        texts.append(draw.choice([fresh, fresh, old, old.upper(), old + " and more"]))
    fl.write("rows.jsonl", [{"text": text} for text in texts])
    kept = fl.rows("export", "rows.jsonl", "--dedupe-near", "text")
    assert 500 < len(kept) < 700
    assert fl.rows("export", "rows.jsonl", "--dedupe-near", "text", "--memory", memory) == kept
    check = "check", "rows.jsonl", "--test-size", "0.3", "--json"
    for words in check, (*check, "--group-duplicates", "text"):
        assert fl.rows(*words, "--memory", memory) == fl.rows(*words)
