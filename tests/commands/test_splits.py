import hashlib
import json
import random
from pathlib import Path

import pytest


def test_an_export_accounts_for_every_row_and_replays(fl):
    fl.run(
        "split",
        fl.reviews,
        "--where",
        "text",
        "--test-size",
        "20%",
        "--stratify",
        "label",
        "--drop-leaks",
        "text",
        "-o",
        "one",
    )
    files = fl.files("one")
    manifest = json.loads(files["manifest.json"])
    assert len(manifest["left_out"]) == 2
    assert (
        sum(entry["rows"] for entry in manifest["files"] + manifest["left_out"])
        == manifest["source_rows"]
        == 600
    )
    for entry in manifest["files"]:
        assert hashlib.sha256(files[entry["path"]]).hexdigest() == entry["sha256"]
    fl.run("run", "one/recipe.fieldlens", "-o", "two")
    assert fl.files("two") == files
    assert not [
        line for line in fl.rows("check", "one", "--json") if line["kind"].startswith("leak")
    ]


def test_duplicates_can_be_kept_together(fl):
    def leaks(*flags):
        return [
            line
            for line in fl.rows("check", fl.reviews, "--json", "--test-size", "0.3", *flags)
            if "against" in line
        ]

    assert leaks()
    assert not leaks("--group-duplicates", "text")


def test_kept_rows_stay_whatever_the_new_order(fl):
    rows = [{"id": n, "label": n % 3} for n in range(500)]
    flags = ["--test-size", "0.2", "--stratify", "label", "--key", "id"]
    fl.run("split", fl.write("old.jsonl", rows[:400]), *flags, "-o", "one")
    random.Random(1).shuffle(rows := rows[10:])
    done = fl.run(
        "split", fl.write("new.jsonl", rows), *flags, "--keep", "one", "--seed", 9, "-o", "two"
    )
    assert "100 new rows assigned, 10 removed, 0 moved" in done.stderr
    for split in "train", "test":
        assert {row["id"] for row in fl.read(f"one/{split}.jsonl")} - set(range(10)) <= {
            row["id"] for row in fl.read(f"two/{split}.jsonl")
        }
    assert abs(len(fl.read("two/test.jsonl")) - 98) <= 1


@pytest.mark.parametrize(
    "days",
    [
        ["2024-03-01", "2023-12-31", "2024-02-10"],
        ["1 March 2024", "31 Dec 2023", "Feb 10, 2024"],
        ["01/03/2024", "31/12/2023", "10/02/2024"],
        ["3/1/2024", "12/31/2023", "2/10/2024"],
    ],
)
def test_dates_sort_as_dates(fl, days):
    fl.write("a.jsonl", [{"day": day} for day in days])
    assert fl.rows("export", "a.jsonl", "--time", "day", "--test-size", "1", "--only", "test") == [
        {"day": days[0]}
    ]


def test_numbers_and_pairs_can_be_strata(fl):
    fl.write("a.jsonl", [{"x": n * n, "k": n % 2} for n in range(200)])
    test = fl.rows(
        "export",
        "a.jsonl",
        "--test-size",
        "0.2",
        "--stratify",
        "x,k",
        "--quantiles",
        "4",
        "--only",
        "test",
    )
    assert sorted((int(row["x"] ** 0.5) // 50, row["k"]) for row in test) == sorted(
        [(q, k) for q in range(4) for k in range(2)] * 5
    )


def test_too_many_quantiles_are_named(fl):
    flags = "--test-size", 0.2, "--stratify", "stars", "--quantiles", 100_001, "--only", "test"
    assert "at most 100,000 ranges" in fl.run("split", fl.reviews, *flags).stderr


@pytest.mark.parametrize(
    "flags, saying",
    [
        ("--test-size 0.7 --validation-size 0.5", "120%"),
        ("--folds 5 --group g", "only 2"),
        ("--test-size 0.5 --stratify k", "--pool-rare"),
        ("--test-size 0.5 --key g", "rows 0 and 2"),
        ("--test-size 0.5 --key gap", "row 0 has no key"),
        ("--test-size 0.5 --time day", "--date-order"),
        ("--test-size 0.5 --time k", "row 0"),
    ],
)
def test_an_impossible_split_is_explained(fl, flags, saying):
    fl.write(
        "a.jsonl",
        [
            {"g": n % 2, "k": "ab"[n == 0], "gap": n or None, "day": f"0{n + 1}/0{9 - n}/2024"}
            for n in range(8)
        ],
    )
    fl.refuses("split", "a.jsonl", *flags.split(), "-o", "out", saying=saying)


def test_check_names_each_problem_once(fl):
    long = "The kettle boils a litre in two minutes and then switches itself off."
    texts = [long, " ", long, long.upper(), long + " Ok", "short", None]
    fl.write("a.jsonl", [{"text": text, "label": n == 3} for n, text in enumerate(texts)])
    found = {
        line["kind"]: line["rows"]
        for line in fl.rows("check", "a.jsonl", "--json", "--max-length", 10)
    }
    assert found == {
        "empty": [1, 6],
        "duplicate": [2],
        "normalized-duplicate": [3],
        "near-duplicate": [4],
        "label-conflict": [0, 2, 3],
        "too-long": [0, 2, 3, 4],
    }
    fl.write("b.jsonl", [{"text": "other"}, {"text": "SHORT"}])
    assert fl.rows("check", "b.jsonl", "--json", "--against", "a.jsonl") == [
        {"kind": "leak-normalized", "field": "text", "count": 1, "rows": [1]}
    ]
    fl.run("check", "a.jsonl", "--strict", status=1)
    fl.run("check", "b.jsonl", "--strict")


def test_stats_cover_nested_paths_and_mark_estimates(fl):
    fl.write(
        "a.jsonl",
        [{"id": n, "m": [{"r": "ab"}, {"r": None}], "k": n % 4 or None} for n in range(100_000)],
    )
    stats = {
        line["field"]: line
        for line in fl.rows("stats", "a.jsonl", "--json", "--tokenizer", "builtin")
    }
    assert "distinct" in stats["id"]["estimated"] and abs(stats["id"]["distinct"] - 100_000) < 5000
    assert [stats["k"][key] for key in ("nulls", "distinct", "min", "max", "mean")] == [
        25_000,
        3,
        1,
        3,
        2,
    ]
    assert "estimated" not in stats["k"]
    assert stats["m[].r"]["top"] == [{"value": "ab", "count": 100_000}]
    assert stats["m[].r"]["nulls"] == 100_000 and stats["m[].r"]["tokens"]["max"] == 4


def test_time_does_not_silently_override_groups_or_strata(fl):
    words = ["split", fl.reviews, "--test-size", 0.2, "--time", "date"]
    fl.refuses(*words, "--group", "product", saying="--group keeps together", status=2)
    fl.refuses(*words, "--group-duplicates", "text", saying="--drop-leaks", status=2)
    assert "only shows" in fl.run(*words, "--stratify", "label").stderr


def test_stats_name_the_split_that_they_cover(fl):
    fl.run("split", fl.reviews, "--test-size", 0.2, "-o", "set")
    assert "this is `train`" in fl.run("stats", "set").stderr
    assert fl.run("stats", "set", "--split", "test").stderr == ""


@pytest.mark.parametrize("flags", ["--folds 2", "--folds 11 --test-size 9", "--folds 6 --time day"])
def test_each_fold_leaks_as_its_two_files_do(fl, flags):
    draw = random.Random(flags)
    bases = [" ".join(f"{draw.getrandbits(24):x}" for _ in range(30)) for _ in range(60)]
    forms = [str, str.upper, "{}!".format, "{}?".format, lambda _: ""]
    rows = [
        {"n": n, "day": draw.randrange(1000), "text": draw.choice(forms)(draw.choice(bases))}
        for n in range(150)
    ]
    source = fl.write("a.jsonl", rows)
    fl.run("split", source, *flags.split(), "-o", "out")
    expected = {}
    for fold in Path("out").glob("fold-*"):
        held_out = fold / "validation.jsonl"
        numbers = [row["n"] for row in fl.read(held_out)]
        for line in fl.rows("check", held_out, "--against", fold / "train.jsonl", "--json"):
            if line["kind"].startswith("leak"):
                names = f"{fold.name}/validation", f"{fold.name}/train"
                expected[(*names, line["kind"])] = [numbers[at] for at in line["rows"]]
    assert {kind for *_, kind in expected} == {"leak-exact", "leak-normalized", "leak-near"}
    assert expected == {
        (line["split"], line["against"], line["kind"]): line["rows"]
        for line in fl.rows("check", source, *flags.split(), "--json")
        if line.get("split", "").startswith("fold")
    }


@pytest.mark.parametrize(
    "text",
    ["It boils a litre in two minutes", "一リットルの水が二分で沸いて、そのあと自動で切れます"],
)
def test_check_finds_the_long_text_under_any_name(fl, text):
    fl.write("a.csv", f"Name,Customer Notes,n\nAnn Lee,{text},1\nBo,{text},2\n")
    done = fl.run("check", "a.csv")
    assert (
        b" 1 row repeats an earlier row" in done.stdout
        and "checked `Customer Notes`" in done.stderr
    )


def test_check_lists_the_fields_when_none_is_long(fl):
    fl.write("a.csv", "Name,Town,n\nAnn Lee,Leeds,1\n")
    fl.refuses("check", "a.csv", saying="--field, such as `Name`, `Town`\n", status=2)
