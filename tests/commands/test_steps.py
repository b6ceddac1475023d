import random

import pytest

ROWS = [
    {"n": 2, "w": "bb", "l": [1, 2]},
    {"n": 1, "w": "ccc", "l": []},
    {"n": 2, "w": "a", "l": [3]},
]


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--where n>1", "bb a"),
        ("--set w=w|upper", "BB CCC A"),
        ("--drop w --rename n=w", "2 1 2"),
        ("--explode l", "bb bb a"),
        ("--rows 2,0,0-1", "a bb bb ccc"),
        ("--exclude-rows 1", "bb a"),
        ("--class-label w", "1 2 0"),
        ("--sort n", "ccc bb a"),
        ("--sort n --descending", "bb a ccc"),
        ("--sort-by-length w --head 2", "a bb"),
        ("--head 2 --sort-by-length w", "bb ccc"),
        ("--dedupe n", "bb ccc"),
    ],
)
def test_steps_run_in_the_order_typed(fl, flags, words):
    rows = fl.rows("export", fl.write("a.jsonl", ROWS), *flags.split())
    assert " ".join(str(row["w"]) for row in rows) == words


def test_a_nested_list_explodes(fl):
    fl.write("a.json", '{"data":[{"parts":[{"text":"t","qas":[{"q":1},{"q":2}]}]}]}')
    rows = fl.rows(
        "export",
        "a.json",
        "--explode",
        "parts",
        "--explode",
        "parts.qas",
        "--fields",
        "parts.text,parts.qas.q",
    )
    assert rows == [{"parts.text": "t", "parts.qas.q": 1}, {"parts.text": "t", "parts.qas.q": 2}]


def test_a_field_that_comes_late_is_found(fl):
    fl.write("a.jsonl", [{"a": 1}] * 5000 + [{"a": 2, "late": True}])
    assert fl.rows("export", "a.jsonl", "--where", "late") == [{"a": 2, "late": True}]


@pytest.mark.parametrize(
    "words, saying, status",
    [
        (["--where", "lable"], "`label`", 1),
        (["--sort", "star"], "`stars`", 1),
        (["--shufle"], "--shuffle", 2),
        (["--rows", "600"], "600", 1),
    ],
)
def test_a_slip_is_answered_with_the_nearest(fl, words, saying, status):
    fl.refuses("export", fl.reviews, *words, saying=saying, status=status)


def test_threads_change_nothing(fl):
    fl.write(
        "a.jsonl",
        [
            {"id": n, "k": n % 7, "g": n % 911, "text": f"The tent {n * n} arrived " * 9}
            for n in range(12_000)
        ],
    )
    for threads in 1, 5:
        fl.run(
            "split",
            "a.jsonl",
            "--where",
            "id % 5",
            "--shuffle",
            "--test-size",
            "0.2",
            "--stratify",
            "k",
            "--group",
            "g",
            "--template-text",
            "{{ text }} ||| {{ [1, 2, 3] | choice }}",
            "--tokenizer",
            "builtin",
            "--emit",
            "input_ids,labels",
            "--to",
            "parquet",
            "--threads",
            threads,
            "-o",
            threads,
        )
    assert fl.files("1") == fl.files("5")
    assert fl.rows("stats", "a.jsonl", "--json", "--threads", 1) == fl.rows(
        "stats", "a.jsonl", "--json", "--threads", 5
    )


def test_a_method_of_null_names_the_null(fl):
    fl.refuses("export", fl.reviews, "--where", "text.split()", saying=["row 107", "is null"])


def test_set_does_not_shadow_a_nested_field(fl):
    words = ["export", fl.data / "chats.jsonl", "--set", "meta.score=9"]
    fl.refuses(*words, saying="inside another field", status=2)


@pytest.mark.parametrize("before", [[], ["--shuffle"], ["--sort", "stars"]])
@pytest.mark.parametrize("step, kept", [("--rows 0,0,1", 2), ("--head 5", 5), ("--sample 7", 7)])
def test_a_step_counts_each_row_that_it_leaves_out(fl, before, step, kept):
    done = fl.run("export", fl.reviews, *before, *step.split(), "-o", "out/")
    assert f"left out {600 - kept} rows: {step}" in done.stderr


@pytest.mark.parametrize("descending", [False, True])
def test_a_sort_agrees_with_python(fl, descending):
    rng = random.Random(1)
    draws = {
        "whole": lambda: rng.choice([-(2**63), 0, 2**63 - 50]) + rng.randrange(50),
        "real": lambda: rng.choice([0.0, -0.0, 1, 2**53 + 1, 2.0**53, rng.gauss(0, 1e9)]),
        "text": lambda: "".join(rng.choices(["a", "\0", "é", "prefix__"], k=rng.randrange(4))),
        "truth": lambda: rng.random() < 0.5,
        "list": lambda: [rng.randrange(9)],
    }
    rows = [
        {"n": n} | {name: draw() if rng.randrange(9) else None for name, draw in draws.items()}
        for n in range(3000)
    ]
    fl.write("a.jsonl", rows)
    for name in draws:
        known = [row for row in rows if row[name] is not None]
        known.sort(key=lambda row, name=name: row[name], reverse=descending)
        found = fl.rows("export", "a.jsonl", "--sort", name, *["--descending"] * descending)
        assert found == known + [row for row in rows if row[name] is None]


@pytest.mark.parametrize("flag", ["--tokenizer=", "--chat=", "--rows=@", "--patch="])
def test_a_url_where_a_file_is_wanted_is_refused_without_its_password(fl, flag):
    said = fl.run("export", fl.reviews, flag + "http://me:secret@127.0.0.1/a", status=2).stderr
    assert "only a source may be a URL" in said and "secret" not in said
