import json
import random

import pytest


def draw_table(rng, rows):
    return [
        {
            "age": rng.randint(-5, 90),
            "town": rng.choice(["Oslo", "東京", "NA", " x"]),
            "score": rng.uniform(-1e3, 1e3),
            "ok": rng.random() < 0.5,
            "same": 7,
        }
        for _ in range(rows)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_decode_undoes_encode(fl, seed):
    rows = draw_table(random.Random(seed), 60)
    fl.run("export", fl.write("a.jsonl", rows), "-o", source := f"a.{['csv', 'parquet'][seed % 2]}")
    flags = [[], ["--target", "town"], ["--discrete", "age"], ["--target", "score"]][seed]
    fl.run("encode", source, *flags, "--save-encoder", "fit.json", "-o", "encoded.jsonl")
    decoded = fl.rows("decode", "encoded.jsonl", "--encoder", "fit.json")
    assert [list(row.items()) for row in decoded] == [
        list({**row, "score": pytest.approx(row["score"])}.items()) for row in rows
    ]
    assert all(type(row["age"]) is int for row in decoded)


@pytest.mark.parametrize("seed", range(3))
def test_a_held_out_row_never_changes_the_fit(fl, seed):
    rows = draw_table(random.Random(seed), 40)
    flags = ["--test-size", "0.25", "--folds", 3, "--seed", seed]
    places = fl.rows("split", fl.write("a.jsonl", rows), *flags, "--assignments")
    fl.run("encode", "a.jsonl", *flags, "-o", "one")
    for place in places:
        if place["split"] == "test" or place["fold"] == 0:
            rows[place["row"]].update(
                age=1000 * (1 + (place["split"] == "test")), town=place["split"]
            )
    done = fl.run("encode", fl.write("a.jsonl", rows), *flags, "-o", "two")
    one, two = fl.files("one"), fl.files("two")
    assert one["fold-0/encoder.json"] == two["fold-0/encoder.json"]
    assert one["fold-1/encoder.json"] != two["fold-1/encoder.json"]
    assert b'"test"' not in two["encoder.json"] and b"2000" not in two["encoder.json"]
    assert "category that train lacks" in done.stderr


def test_an_encoder_must_fit_the_rows(fl):
    fl.run("encode", fl.write("a.csv", "x,k\n1,a\n2,b\n"), "--save-encoder", "fit.json")
    fl.refuses(
        "decode",
        fl.write("b.jsonl", [{"values": [0.5]}]),
        "--encoder",
        "fit.json",
        saying=["b.jsonl", "line 1", "makes 3"],
    )
    fl.refuses(
        "encode", fl.write("c.csv", "x\n1\n"), "--encoder", "fit.json", saying=["c.csv", "`k`"]
    )
    fl.refuses(
        "encode",
        fl.write("d.csv", "x,k\n1,a\nten,b\n"),
        "--encoder",
        "fit.json",
        saying=["d.csv", "line 3", "`x`"],
    )
    fl.refuses("encode", "a.csv", "--batch-size", 10, "--devices", 4, saying="4 devices")


@pytest.mark.parametrize("seed", range(6))
def test_batches_and_packs_neither_lose_nor_repeat_a_token(fl, seed):
    rng = random.Random(seed)
    examples = [[rng.randint(1, 99) for _ in range(rng.randint(1, 12))] for _ in range(80)]
    fl.write("a.jsonl", [{"input_ids": ids, "labels": ids} for ids in examples])
    size, side = rng.randint(1, 40), rng.choice(["left", "right"])
    batches = fl.rows(
        "batch", "a.jsonl", "--batch-size", size, "--pad", side, *["--in-tokens"][: seed % 2]
    )
    assert [[i for i in ids if i] for batch in batches for ids in batch["input_ids"]] == examples
    for batch in batches:
        (width,) = {len(ids) for ids in batch["input_ids"]}
        assert (
            len(batch["labels"]) * (width if seed % 2 else 1) <= size or len(batch["labels"]) == 1
        )
        assert batch["labels"] == [[i or -100 for i in ids] for ids in batch["input_ids"]]
        assert all(ids[-1 if side == "left" else 0] for ids in batch["input_ids"])
    packs = fl.rows("batch", "a.jsonl", "--pack", 12 + size)
    # A packed example's first label is -100, so a single token trains nothing.
    examples = [ids for ids in examples if len(ids) > 1]
    assert [i for pack in packs for i in pack["input_ids"]] == [i for ids in examples for i in ids]
    assert [n for pack in packs for n in pack["seq_lengths"]] == [len(ids) for ids in examples]
    for pack in packs:
        assert len(pack["input_ids"]) <= 12 + size
        assert pack["position_ids"] == [i for n in pack["seq_lengths"] for i in range(n)]
        assert pack["labels"] == [
            i if at else -100 for i, at in zip(pack["input_ids"], pack["position_ids"])
        ]


def test_rows_too_long_to_pack_are_refused_or_counted(fl):
    fl.write("a.jsonl", [{"input_ids": [1] * 3}, {"input_ids": [1] * 9}])
    fl.refuses("batch", "a.jsonl", "--pack", 4, saying=["row 1", "--too-long"])
    message = fl.run("batch", "a.jsonl", "--pack", 4, "--too-long", "drop").stderr
    assert "left out 1 row" in message and "25.0% is padding" in message


def test_paddles_own_spellings_print_its_format(fl):
    fl.write("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\nTea\n!\n")
    fl.write("cola/test.tsv", "index\tsentence\n0\tTea!\n1\ttea\n")
    done = fl.run(
        "batch",
        "--task_name",
        "CoLA",
        "--data_path",
        "cola",
        "--vocab_path",
        "vocab.txt",
        "--do_lower_case",
        "False",
    )
    assert (
        done.stdout
        == b"2 4 1:2 4 5 3 2 1 3 0;2 4 1:0 1 2 3 0 1 2 0;2 4 1:0 0 0 0 0 0 0 0;2 4 1:1.0 1.0 1.0 1.0 1.0 1.0 1.0 0.0\n"
    )
    fl.write("cola/dev.tsv", "x\t1\t\tTea\nx\t2\t\tTea\n")
    fl.refuses(
        "batch",
        "cola",
        "--task",
        "cola",
        "--vocab",
        "vocab.txt",
        "--phase",
        "dev",
        saying=["dev.tsv", "line 2", "label"],
    )


def test_a_fields_name_cannot_leave_the_folder(fl):
    fl.run("export", fl.write("a.jsonl", [{"../x": 1}]), "--to", "npy", "-o", "out")
    assert (
        json.loads(fl.files("out")["train.arrays.json"])["fields"]["../x"]["values"]
        == "train.___x-0.npy"
    )
