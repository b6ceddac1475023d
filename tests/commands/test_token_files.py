"""`bin` and `megatron`, written and read; files cut by size."""

import gzip
import itertools
import json
import os
import struct
from pathlib import Path

import pytest

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "tea", "##pot", "."]


def vocabulary(fl, size=0):
    words = WORDS + [f"w{n}" for n in range(len(WORDS), size)]
    return "--tokenizer", fl.write(f"v{size}/vocab.txt", "\n".join(words) + "\n")


def ids_in(path, code="H"):
    return [n for (n,) in struct.iter_unpack("<" + code, Path(path).read_bytes())]


def index(lengths, bounds=None, kind=8, width=2):
    bounds = bounds or range(len(lengths) + 1)
    starts = [width * n for n in itertools.accumulate([0, *lengths])][:-1]
    count = len(lengths)
    numbers = 1, kind, count, len(bounds), *lengths, *starts, *bounds
    return b"MMIDIDX\0\0" + struct.pack(f"<QBQQ{count}i{count}q{len(bounds)}q", *numbers)


def texts(fl, count):
    return fl.write("a.jsonl", [{"text": "tea " * (n % 9) + "teapot."} for n in range(count)])


@pytest.mark.parametrize(
    ("size", "to", "code"),
    [(65499, "megatron", "H"), (65500, "megatron", "i"), (65536, "bin", "H"), (65537, "bin", "I")],
)
def test_the_vocabulary_chooses_the_width(fl, size, to, code):
    source = fl.write("a.jsonl", [{"text": f"teapot w{size - 1}."}, {"text": ""}])
    model = vocabulary(fl, size)
    fl.run("tokenize", source, *model, "--to", to, "-o", "out.bin")
    assert ids_in("out.bin", code) == [2, 4, 5, size - 1, 6, 3, 2, 3]
    if to == "megatron":
        width = struct.calcsize(code)
        assert Path("out.idx").read_bytes() == index([6, 2], None, 8 if width == 2 else 4, width)
    assert fl.rows("export", "out.bin", *model) == [
        {"input_ids": [2, 4, 5, size - 1, 6, 3], "text": f"[CLS] teapot w{size - 1}. [SEP]"},
        {"input_ids": [2, 3], "text": "[CLS] [SEP]"},
    ]


def test_many_rows_come_back_and_convert(fl):
    source, model = texts(fl, 20_000), vocabulary(fl)
    rows = fl.rows("tokenize", source, *model, "--emit", "input_ids")
    fl.run("tokenize", source, *model, "--threads", 3, "-o", "a.bin")
    fl.run("export", "a.bin", *model, "--to", "megatron", "-o", "m.v1")
    assert Path("m.v1.bin").read_bytes() == Path("a.bin").read_bytes()
    assert Path("m.v1.idx").read_bytes() == index([len(row["input_ids"]) for row in rows])
    assert fl.rows("export", "m.v1.idx", "--threads", 3) == fl.rows("export", "m.v1") == rows
    fl.write("a.bin.gz", gzip.compress(Path("a.bin").read_bytes(), 1))
    chosen = fl.rows("export", "a.bin.gz", *model, "--rows", "19999,7", "--fields", "input_ids")
    assert chosen == [rows[19999], rows[7]]
    done = fl.run("info", "a.bin", *model, "--json")
    assert json.loads(done.stdout)["rows"] == 20_000 and not done.stderr


def test_another_input_is_read_with_the_same_tokenizer(fl):
    source, model = texts(fl, 9), vocabulary(fl)
    fl.run("tokenize", source, *model, "-o", "a.bin")
    fl.run("mix", "a.bin", "a.bin", *model, "--size", 18, "-o", "b.bin")
    assert sorted(ids_in("b.bin")) == sorted(ids_in("a.bin") * 2)
    found = fl.rows("check", source, *model, "--against", "a.bin", "--ngram", 8, "--json")
    assert [row for line in found if "leak" in line["kind"] for row in line["rows"]][-2:] == [7, 8]
    flags = "--no-ids", "--decontaminate", "a.bin", "--ngram", 8
    assert len(fl.rows("export", source, *model, *flags)) == 7


def test_documents_of_several_sequences_or_none(fl):
    fl.write("m.bin", struct.pack("<5q", 4, 5, 6, 4, 3))
    fl.write("m.idx", index([2, 1, 0, 2], [0, 2, 2, 4], kind=5, width=8))
    assert [row["input_ids"] for row in fl.rows("export", "m.bin")] == [[4, 5, 6], [], [4, 3]]
    fl.refuses("export", "m.bin", "-o", "m.idx", "--force", saying="m.idx")
    for damaged, saying in [
        (index([2, 2], kind=5, width=8), "another size"),
        (index([2, 3], kind=5, width=8)[:-1], "cut short"),
        (index([2, 3], [0, 3, 2], kind=5, width=8), "out of order"),
        (index([2, 3], kind=7, width=8), "whole numbers"),
        (b"an index of something else, and long enough", "not one of Megatron's"),
    ]:
        fl.write("m.idx", damaged)
        fl.refuses("export", "m.bin", saying=["m.idx", saying, "--format bin"])


def test_a_file_without_an_index_needs_its_tokenizer(fl):
    model = vocabulary(fl)
    fl.write("a.bin", struct.pack("<5000H", *[4, 6] * 2500))
    fl.refuses("export", "a.bin", saying="--tokenizer")
    done = fl.run("export", "a.bin", *model)
    assert len(done.stdout.splitlines()) == 2 and "no end token" in done.stderr
    rows = fl.rows("export", "a.bin", *model, "--delimiter", 6)
    assert rows == [{"input_ids": [4, 6], "text": "tea."}] * 2500
    assert len(fl.rows("export", "a.bin", "--type", "input_ids=uint16", "--delimiter", 4)) == 2501
    fl.refuses("export", fl.write("b.bin", b"\4\0\x63\0\3\0"), *model, saying="no id 99")
    fl.refuses("export", fl.write("c.bin", b"\4\0\3"), *model, saying="inside an id")


def test_json_lines_under_that_name_are_read_as_before(fl):
    source = fl.write("old.bin", [{"text": "tea"}])
    assert fl.rows("export", source) == [{"text": "tea"}]
    assert fl.rows("export", source, *vocabulary(fl))[0]["tokens"] == ["[CLS]", "tea", "[SEP]"]


def test_a_model_s_weights_in_a_folder_are_no_data(fl):
    fl.write("set/train.bin", b"\0\1\2\3")
    fl.write("set/rows.jsonl", [{"n": 1}])
    assert fl.rows("export", "set") == [{"n": 1}]


def test_ids_that_a_source_has(fl):
    source = fl.write("a.jsonl", [{"input_ids": [1, 70_000], "labels": [-100, 70_000]}])
    said = fl.run("export", source, "-o", "a.bin").stderr
    assert "32 bits" in said and "`labels`" in said and ids_in("a.bin", "I") == [1, 70_000]
    fl.refuses("export", source, "--id-bits", 16, "-o", "b.bin", saying=["70000", "line 1"])
    fl.refuses("export", fl.reviews, "-o", "b.bin", saying="--tokenizer", status=2)
    fl.refuses("export", source, "--to", "megatron", saying="-o", status=2)
    fl.refuses("batch", source, "--batch-size", 2, "-o", "b.bin", saying="--pack", status=2)
    fl.refuses("export", source, "--to", "megatron", "-o", "a", saying=["a.bin", "--force"])
    assert sorted(os.listdir()) == ["a.bin", "a.jsonl"]


@pytest.mark.parametrize("to", ["bin", "megatron"])
def test_shards_in_pieces_hold_one_process_s_ids(fl, to):
    model = vocabulary(fl)
    flags = *model, "--test-size", 0.2, "--pack", 32, "--pack-strategy", "wrapped", "--to", to
    fl.run("split", texts(fl, 900), *flags, "-o", "whole")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 2, "--shard-size", "4kB", "-o", "plan")
    for shard in 0, 1:
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    pieces = sorted(Path("plan").glob("train-*.bin"))
    assert [piece.name for piece in pieces[:2]] == [
        f"train-00000-of-00002-0000{n}.bin" for n in "01"
    ]
    assert b"".join(map(Path.read_bytes, pieces)) == Path("whole/train.bin").read_bytes()
    rows = fl.rows("export", "plan", *model, "--split", "train")
    assert [n for row in rows for n in row["input_ids"]] == ids_in("whole/train.bin")


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "jsonl.zst", "parquet", "arrow"])
def test_any_format_is_cut_by_size(fl, ending):
    rows = [{"n": n, "text": "tea " * (n % 90 + 1)} for n in range(7000)]
    source = fl.write("a.jsonl", rows)
    for threads in 1, 3:
        name = f"{threads}/p.{ending}"
        fl.run("export", source, "--shard-size", "400kB", "--threads", threads, "-o", name)
    pieces = fl.files("1")
    assert pieces == fl.files("3") and sorted(pieces) == [f"p-0000{n}.{ending}" for n in range(4)]
    if ending in ("jsonl", "csv"):
        assert 399_500 < len(pieces[f"p-00000.{ending}"]) <= 400_000
    assert fl.rows("export", *sorted(Path("1").iterdir())) == rows


def test_earlier_pieces_go_only_with_force(fl):
    source = texts(fl, 3)
    fl.run("export", source, "--shard-size", 1, "-o", "out/p.csv")
    assert len(fl.files("out")) == 3
    again = "export", source, "--shard-size", "1MB", "-o", "out/p.csv"
    fl.refuses(*again, saying=["p-00000.csv", "--force"])
    fl.refuses("export", "out/p-00002.csv", *again[2:], "--force", saying="p-00002.csv")
    fl.write("out/p-notes.csv", "mine")
    fl.run(*again, "--force")
    assert sorted(os.listdir("out")) == ["p-00000.csv", "p-notes.csv"]
    fl.refuses(*again[:3], "big", "-o", "q.csv", saying="500MB", status=2)
    fl.run(*again[:3], 1, "--to", "npy", "-o", "arrays")
    assert "train-00002.text.values.npy" in fl.files("arrays")


def test_texts_without_ends_and_an_earlier_index_are_named(fl):
    words = "tokenize", texts(fl, 3), *vocabulary(fl), "-o", "a.bin", "--force"
    assert "--add-eos" in fl.run(*words, "--no-special").stderr
    for more in [], ["--no-special", "--add-eos"], ["--no-special", "--to", "megatron"]:
        assert "warning" not in fl.run(*words, *more).stderr
    assert "a.idx is not of these ids" in fl.run(*words).stderr


def test_a_corpus_is_planned_without_a_recipe_and_read_back(fl):
    model = vocabulary(fl)
    fl.write("corpus/a.json.gz", gzip.compress(Path(texts(fl, 40)).read_bytes()))
    fl.run("tokenize", "corpus", *model, "-o", "whole.bin")
    for plan, source in ("p", "corpus"), ("q", "corpus/a.json.gz"):
        fl.run("plan", source, *model, "--to", "bin", "--shards", 2, "-o", plan)
        for shard in 0, 1:
            fl.refuses("export", plan, saying=["not finished", "merge"])
            fl.run("run", plan, "--shard", shard)
        assert "--shard K" in fl.run("run", plan).stderr
        fl.run("merge", plan)
        assert json.loads(fl.run("info", plan, *model, "--json").stdout)["rows"] == 40
        assert fl.rows("export", plan, *model) == fl.rows("export", "whole.bin", *model)
    fl.refuses("plan", "--shards", 2, "-o", "r", saying="SOURCE", status=2)
    fl.refuses("run", "corpus", saying="corpus/recipe.fieldlens")
