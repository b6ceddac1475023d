"""`mix`: shares, repeats, fields, nested recipes, budgets, splits and shards."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

PROMPTS = """dataset: {name}
templates:
  a: !Template
    jinja: 'Say {{{{ text }}}} ||| {{{{ id }}}}'
    name: say
  b: !Template
    jinja: '{{% if n % 2 %}}Odd {{{{ text }}}} ||| {{{{ id }}}}{{% endif %}}'
    name: odd
"""
TOKENS = "--tokenizer", "builtin", "--emit", "input_ids"


def source(fl, name, count, words=3):
    rows = [
        {"id": f"{name}{n}", "n": n, "text": "the " * (words + n % 3) + "box"} for n in range(count)
    ]
    return fl.write(f"{name}.jsonl", rows)


@pytest.fixture
def abc(fl):
    return source(fl, "a", 400), source(fl, "b", 100, words=20), source(fl, "c", 4)


def shares(rows, field="id"):
    return dict(Counter(row[field][0] for row in rows))


def templated(fl, name, *options):
    fl.write(f"{name}.yaml", PROMPTS.format(name=name))
    words = "--templates", f"{name}.yaml", "--all-templates", "-o", f"{name}-out", *options
    fl.run("render", f"{name}.jsonl", *words, "--save-recipe", f"{name}.fieldlens")
    return f"{name}.fieldlens"


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


@pytest.mark.parametrize(
    "options, wanted",
    [
        ("--size 126", {"a": 100, "b": 25, "c": 1}),
        ("--size 64 --temperature 2", {"a": 40, "b": 20, "c": 4}),
        ("--size 102 --cap 100", {"a": 50, "b": 50, "c": 2}),
        ("--size 50 --temperature 0.001", {"a": 50}),
        ("--size 11 --weights 1,1,1", {"a": 4, "b": 4, "c": 3}),
        ("--size 5 --weights 0.3,0.1,0.6", {"a": 2, "c": 3}),
        ("--size 5 --weights 0.1,0.3,0.6", {"a": 1, "b": 1, "c": 3}),
        ("--size 0", {}),
    ],
)
def test_each_source_gives_its_share(fl, abc, options, wanted):
    assert shares(fl.rows("mix", *abc, *options.split())) == wanted


def test_no_row_repeats_early_and_a_part_of_a_source_is_a_sample(fl, abc):
    done = fl.run("mix", *abc, "--size", 300, "--weights", "40,250,10")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    a, b = ([row["n"] for row in rows if row["id"][0] == name] for name in "ab")
    assert len(set(a)) == 40 and max(a) > 300
    assert b[:200] == [*range(100)] * 2 and len(set(b[200:])) == 50
    assert "150 rows: they repeat rows of b.jsonl" in done.stderr
    assert "left out 360 rows: --mix did not draw them" in done.stderr


def test_a_seed_gives_the_same_mixture_for_ever(fl, abc):
    ids = [row["id"] for row in fl.rows("mix", *abc, "--size", 8, "--weights", "2,1,1")]
    assert " ".join(ids) == "a79 b13 b59 c1 a97 a235 c2 a294"
    ids = [row["id"] for row in fl.rows("mix", *abc, "--weights", "1,1,1", "--seed", 3)]
    assert " ".join(ids) == "b42 b55 c0 a203 b78 a312 a363 b85 a368 a399 b87 c1 c2 c3"


def test_large_sources_are_read_in_place_or_spooled_alike_on_any_threads(fl):
    draw = random.Random(1)
    rows = [{"id": f"a{n}", "text": "x" * draw.randrange(200)} for n in range(30_000)]
    fl.write("a.jsonl", rows)
    fl.write("b.csv", "id,text\n" + "".join(f"b{n},y\n" for n in range(20_000)))
    fl.run("export", "a.jsonl", "--where", "id", "--head", 30_000, "--save-recipe", "a.fieldlens")
    options = "b.csv", "--like", "datasets", "--stop", "all"
    plain = fl.run("mix", "a.jsonl", *options, "--threads", 3).stdout
    assert fl.run("mix", "a.fieldlens", *options, "--threads", 2).stdout == plain
    mixed = [json.loads(line) for line in plain.splitlines()]
    assert mixed[::2] == rows
    assert mixed[1::2] == [{"id": f"b{n % 20_000}", "text": "y"} for n in range(30_000)]


def test_a_field_that_one_row_has_is_null_in_all_others(fl):
    fl.write("a.jsonl", [{"x": n, "y": "p"} for n in range(9000)] + [{"late": True, "x": 1}])
    fl.write("b.csv", "y,x\nq,0.5\n")
    words = "mix", "a.jsonl", "b.csv", "--size", 9003, "--weights", "9001,2", "--source-field", "f"
    rows = fl.rows(*words)
    assert {tuple(row) for row in rows} == {("x", "y", "late", "f")}
    assert {"x": 1, "y": None, "late": True, "f": "a.jsonl"} in rows
    fl.run(*words, "-o", "m.parquet")
    assert fl.rows("export", "m.parquet") == rows


def test_fields_that_disagree_are_named(fl):
    for name, labels in ("a", "no yes"), ("b", "bad good"):
        fl.write(
            f"{name}.jsonl",
            [{"id": name if name == "a" else 1, "label": x} for x in labels.split()],
        )
        fl.run("export", f"{name}.jsonl", "--class-label", "label", "-o", f"{name}.parquet")
    said = fl.run("mix", "a.parquet", "b.parquet", "--size", 4, "-o", "m.parquet").stderr
    assert "`id` is string in a.parquet but int64 in b.parquet" in said
    assert "`label` does not have the same class names" in said
    assert "labels" not in fl.rows("info", "m.parquet", "--json")[0]["fields"][1]
    kept = fl.rows("info", "--mix", "a.parquet", "--mix", "a.parquet", "--json")[0]
    assert kept["fields"][1]["labels"] == ["no", "yes"]


def test_options_of_the_source_read_each_dataset(fl):
    for name in "ab":
        fl.write(f"{name}/train.jsonl", [{"id": "train"}])
        fl.write(f"{name}/test.jsonl", f'{{"id": "{name}"}}\n{{"id": oops}}\n')
    fl.refuses("mix", "a", "b", "--split", "test", saying="test.jsonl: line 2")
    words = "mix", "a", "b", "--split", "test", "--skip-bad-rows", "--like", "datasets"
    assert fl.rows(*words) == [{"id": "a"}, {"id": "b"}]
    assert "they cannot be read, in b" in fl.run(*words).stderr


def test_a_failing_step_names_the_file_and_line(fl, abc):
    words = "mix", *abc, "--like", "datasets", "--set", "x=1 // (n - 2 if id[0] == 'b' else 1)"
    fl.refuses(*words, saying="b.jsonl: line 3")
    assert len(fl.rows(*words, "--skip-bad-rows")) == 11


@pytest.mark.parametrize(
    "options, status, saying",
    [
        ("--weights 1,2", 2, "2 numbers, for 3 sources"),
        ("--weights 1,-2,1", 2, "not `-2`"),
        ("--weights 0,0,0", 2, "above 0"),
        ("--weights 1,1,1 --temperature 2", 2, "just one of"),
        ("--temperature 0", 2, "above 0"),
        ("--weights 1,0,1 --stop all", 1, "b.jsonl has a weight of 0"),
        ("--weights 1,1e-12,1 --stop all", 1, "ask for fewer with --size"),
        ("--size 99999999999", 1, "ask for fewer with --size"),
        ("--size 5 --like datasets", 2, "--head"),
        ("--size 5 --token-budget 9", 2, "not both"),
        ("--token-budget 9", 2, "--tokenizer"),
        ("--source-field text", 2, "a.jsonl has a field `text`"),
        ("--patch none.jsonl", 2, "not a mixture"),
    ],
)
def test_mistakes_are_named(fl, abc, options, status, saying):
    fl.write("none.jsonl", [{"id": "a0", "drop": True}])
    fl.refuses("mix", *abc, *options.split(), status=status, saying=saying)


def test_t0_rates_weigh_each_template_by_its_datasets_rows(fl, abc):
    recipes = templated(fl, "a"), templated(fl, "b", "--head", 50)
    fl.run(
        "mix", *recipes, "--rates", "t0", "--size", 900, *TOKENS, "--carry", "targets", "-o", "m/"
    )
    a, b = manifest("m")["mixture"]
    assert [(t["template"], t["rows"], t["repeats"]) for t in a["templates"] + b["templates"]] == [
        ("a_say", 400, 0),
        ("a_odd", 400, 200),
        ("b_say", 50, 0),
        ("b_odd", 50, 25),
    ]
    rows = fl.read("m/train.jsonl")
    for entry, name in (a, "a"), (b, "b"):
        assert entry["tokens"] == sum(len(r["input_ids"]) for r in rows if r["targets"][0] == name)
    assert f"800 88.9% {a['tokens']:,} 200 a.fieldlens" in " ".join(
        Path("m/README.md").read_text().split()
    )
    assert {"reason": "--head 50, in b.fieldlens", "rows": 50, "first_rows": []} in manifest("m")[
        "left_out"
    ]


def test_t0_counts_a_huge_dataset_as_half_a_million_rows_in_all(fl):
    fl.write("huge.txt", "x\n" * 500_001)
    fl.write("small.txt", "y\n" * 1000)
    prompts = PROMPTS.format(name="huge").replace("n % 2", "text").replace("{{ id }}", "y")
    template = {"templates-text": prompts, "all-templates": True}
    fl.write(
        "huge.fieldlens", [{"version": 1, "source": {"input": "huge.txt"}, "template": template}]
    )
    words = "huge.fieldlens", "small.txt", "--rates", "t0", "--size", 501, "--head", 0
    assert "drew 500 rows from huge.fieldlens" in fl.run("mix", *words).stderr


def test_a_budget_is_shared_in_tokens_after_the_steps(fl, abc):
    words = "--token-budget", 3000, "--weights", "2,3,1", "--where", "n != 1", "--carry", "id"
    tokens = Counter()
    for row in fl.rows("mix", *abc, *words, *TOKENS, "--field", "text"):
        tokens[row["id"][0]] += len(row["input_ids"])
    assert 1000 - 9 < tokens["a"] <= 1000 and 1500 - 26 < tokens["b"] <= 1500
    assert 500 - 9 < tokens["c"] <= 500


def test_a_budget_does_not_count_the_chats_that_are_dropped_as_faulty(fl):
    turns = [{"role": "user", "content": "tea"}, {"role": "assistant", "content": "yes"}]
    rows = [{"messages": turns[: 1 + n % 2], "text": "tea"} for n in range(200)]
    words = "mix", fl.write("a.jsonl", rows), "--token-budget", 120, *TOKENS, "--field", "text"
    kept = fl.rows(*words, "--drop-faulty", "all")
    assert len(kept) == len(fl.rows(*words))


def test_a_budget_takes_the_ids_that_recipes_have_made(fl, abc):
    for name in "ab":
        fl.run(
            "tokenize",
            f"{name}.jsonl",
            *TOKENS,
            "--field",
            "text",
            "--save-recipe",
            f"{name}.fieldlens",
        )
    fl.run(
        "mix", "a.fieldlens", "b.fieldlens", "--weights", "1,1", "--token-budget", 800, "-o", "m/"
    )
    assert all(400 - 26 < entry["tokens"] <= 400 for entry in manifest("m")["mixture"])


@pytest.mark.parametrize(
    "split",
    ["--test-size 0.3", "--folds 3", "--size dev=0.2 --like datasets", "--folds 2 --group id"],
)
def test_a_split_keeps_all_that_came_from_one_row_together(fl, abc, split):
    fl.run("mix", "b.jsonl", "c.jsonl", "--size", 300, "--save-recipe", "inner.fieldlens")
    sources = templated(fl, "b"), "b.jsonl", "inner.fieldlens"
    steps = "--set", "id=id or targets", "--shuffle"
    fl.run(
        "mix", *sources, "--weights", "1,1,1", "--stop", "all", *steps, *split.split(), "-o", "m"
    )
    folder = Path("m/fold-1" if "folds" in split else "m")
    train, held_out = ({row["id"] for row in fl.read(path)} for path in folder.glob("*.jsonl"))
    assert train and held_out and not train & held_out


def test_a_list_that_parts_repeats_is_named(fl, abc):
    done = fl.run("mix", "c.jsonl", "--size", 8, "--train-rows", "0-4", "-o", "m")
    assert "--train-rows parts 3 rows" in done.stderr


def test_a_saved_mixture_holds_its_recipes_and_replays_from_elsewhere(fl, abc):
    recipe = templated(fl, "a")
    rows = fl.rows("mix", recipe, "b.jsonl", "--size", 30, "--save-recipe", "m.fieldlens")
    assert json.loads(Path(recipe).read_text())["version"] == 1
    assert json.loads(Path("m.fieldlens").read_text())["version"] == 2
    Path(recipe).unlink()
    Path("a.yaml").unlink()
    assert fl.rows("run", "../m.fieldlens", cwd="a-out") == rows
    assert len(fl.rows("run", "m.fieldlens", "--size", 7, "--temperature", 2)) == 7
    fl.refuses("run", "m.fieldlens", "-o", "a.jsonl", "--force", saying="never written")
    fl.write("loop.fieldlens", '{"version": 2, "mixture": {"mix": ["loop.fieldlens"]}}')
    fl.refuses("run", "loop.fieldlens", saying="cycle")


@pytest.mark.parametrize(
    "options",
    ["--rates t0 --size 700 --test-size 0.2", "--temperature 3 --token-budget 9000 --pack 64"],
)
def test_shards_write_what_one_process_does(fl, abc, options):
    words = templated(fl, "a"), templated(fl, "b"), *options.split(), *TOKENS
    fl.run("mix", *words, "-o", "whole/")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 3, "-o", "plan")
    for shard in range(3):
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    for path in Path("whole").glob("*.jsonl"):
        pieces = sorted(Path("plan").glob(f"{path.stem}-*.jsonl"))
        assert b"".join(piece.read_bytes() for piece in pieces) == path.read_bytes()
    for key in "mixture", "source_rows", "left_out", "noted":
        assert manifest("plan")[key] == manifest("whole")[key]


def test_a_repeat_is_never_its_own_example(fl, abc):
    words = "--size", 80, "--template-text", "{{ id }} ||| x", "--shots", 1
    for row in fl.rows("mix", "c.jsonl", *words):
        example, _, asked = row["inputs"].split()
        assert example != asked


def test_a_late_row_that_is_no_json_is_not_copied(fl):
    fl.write("a.jsonl", '{"id": 1}\n' * 50_000 + '{"id": oops}\n')
    fl.refuses("mix", "a.jsonl", "--like", "datasets", saying="line 50001")


@pytest.mark.parametrize(
    "line",
    ['{"a":1,"b":"x\\q"}', '{"a":01,"b":"x"}', '{"a":1,"b":"x"}}', '{"a":1,"b":"\t"}', "[1]"],
)
def test_a_bad_row_with_the_usual_keys_gets_the_readers_message(fl, line):
    fl.write("a.jsonl", '{"a":1,"b":"x"}\n' * 20_000 + line + "\n")
    said = fl.run("export", "a.jsonl", status=1).stderr
    assert "line 20001" in said and fl.run("mix", "a.jsonl", status=1).stderr == said
