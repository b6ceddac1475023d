"""pyarrow, datasets and NumPy read what we write, and we read what pyarrow writes."""

import base64
import datetime
import decimal
import itertools
import json
import random

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

EPOCH = datetime.datetime(1970, 1, 1)


def moment(rng, step):
    return EPOCH + datetime.timedelta(
        microseconds=rng.randint(-(10**15), 4 * 10**15) // step * step
    )


SCALARS = {
    pa.bool_(): lambda rng: rng.random() < 0.5,
    pa.int8(): lambda rng: rng.randint(-128, 127),
    pa.uint32(): lambda rng: rng.getrandbits(32),
    pa.int64(): lambda rng: rng.getrandbits(64) - 2**63,
    pa.uint64(): lambda rng: rng.getrandbits(64),
    pa.float32(): lambda rng: rng.randint(-999, 999) / 8,
    pa.float64(): lambda rng: rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30),
    pa.string(): lambda rng: "".join(rng.choices('ab"\n\0é茶🙂', k=rng.randint(0, 30))),
    pa.binary(): lambda rng: b"\xff" + rng.randbytes(5),
    pa.decimal128(20, 3): lambda rng: decimal.Decimal(rng.randint(-(10**19), 10**19)).scaleb(-3),
    pa.date32(): lambda rng: moment(rng, 1).date(),
    pa.time64("us"): lambda rng: moment(rng, 1).time(),
    pa.timestamp("ms"): lambda rng: moment(rng, 1000),
    pa.timestamp("us", "UTC"): lambda rng: moment(rng, 1).replace(tzinfo=datetime.UTC),
}


def draw_type(rng, depth):
    kind = rng.randrange(6 if depth < 3 else 3)
    if kind < 3:
        return rng.choice(list(SCALARS))
    if kind == 3:
        return pa.struct({f"f{i}": draw_type(rng, depth + 1) for i in range(rng.randint(1, 3))})
    return pa.list_(draw_type(rng, depth + 1))


def draw_value(rng, kind):
    if rng.random() < 0.15:
        return None
    if pa.types.is_struct(kind):
        return {field.name: draw_value(rng, field.type) for field in kind}
    if pa.types.is_list(kind):
        return [draw_value(rng, kind.value_type) for _ in range(rng.randrange(4))]
    return SCALARS[kind](rng)


def as_json(value):
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return f"{value:f}" if isinstance(value, decimal.Decimal) else value.isoformat()


@pytest.mark.parametrize("seed", range(40))
def test_random_schemas_go_both_ways(fl, seed):
    rng = random.Random(seed)
    schema = pa.schema({f"c{i}": draw_type(rng, 0) for i in range(rng.randint(1, 5))})
    count = 30_000 if seed < 2 else 300
    table = pa.Table.from_pylist(
        [{f.name: draw_value(rng, f.type) for f in schema} for _ in range(count)], schema
    )
    expected = json.loads(json.dumps(table.to_pylist(), default=as_json))
    pq.write_table(
        table,
        "a.parquet",
        row_group_size=count // 2,
        data_page_size=64,
        write_batch_size=7,
        use_dictionary=rng.random() < 0.5,
        data_page_version=rng.choice(["1.0", "2.0"]),
        write_page_index=rng.random() < 0.5,
        compression=rng.choice(["none", "snappy", "gzip", "zstd", "lz4", "brotli"]),
    )
    options = pa.ipc.IpcWriteOptions(compression=rng.choice([None, "lz4", "zstd"]))
    with rng.choice([pa.ipc.new_file, pa.ipc.new_stream])(
        "a.arrow", schema, options=options
    ) as writer:
        writer.write_table(table, max_chunksize=count // 3)
    for source in "a.parquet", "a.arrow":
        fl.run("export", source, "-o", "ours.parquet", "--force")
        assert pq.read_table("ours.parquet", page_checksum_verification=True).equals(table)
        assert pq.read_metadata("ours.parquet").row_group(0).column(0).has_offset_index
        chosen = sorted(rng.sample(range(count), 9))
        for name in source, "ours.parquet":
            assert fl.rows("export", name) == expected
            assert fl.rows("export", name, "--rows", ",".join(map(str, chosen))) == [
                expected[i] for i in chosen
            ]


@pytest.mark.parametrize("to", ["parquet", "jsonl"])
def test_datasets_opens_an_export(fl, to):
    fl.run(
        "split",
        fl.reviews,
        "--drop",
        "date",
        "--class-label",
        "label",
        "--test-size",
        "0.2",
        "--folds",
        2,
        "--to",
        to,
        "-o",
        "out",
    )
    for config, folder in ("default", "out"), ("fold-1", "out/fold-1"):
        loaded = datasets.load_dataset("out", config, cache_dir="cache")
        assert list(loaded) == ["train", "test" if config == "default" else "validation"]
        for split, rows in loaded.items():
            assert rows.to_list() == fl.rows("export", f"{folder}/{split}.{to}")
            assert to != "parquet" or rows.features["label"].names == ["neg", "neu", "pos"]


def test_we_open_what_datasets_saves(fl):
    features = datasets.Features(
        {"label": datasets.ClassLabel(names=["no", "yes"]), "x": [datasets.Value("float32")]}
    )
    rows = datasets.Dataset.from_dict({"label": [1, 0, 1], "x": [[0.5], [], [1.0, 2.0]]}, features)
    datasets.DatasetDict(train=rows, test=rows.select([1])).save_to_disk(
        "saved", num_shards={"train": 2, "test": 1}
    )
    (info,) = fl.rows("info", "saved", "--json")
    assert info["splits"] == {"train": 3, "test": 1} and info["fields"][0]["labels"] == [
        "no",
        "yes",
    ]
    assert fl.rows("export", "saved") == rows.to_list()


def load_field(entry):
    values = np.load(f"arrays/{entry['values']}", mmap_mode="r").tolist()
    for level, name in enumerate(reversed(entry["offsets"])):
        edges = np.load(f"arrays/{name}", mmap_mode="r")
        values = [values[start:end] for start, end in itertools.pairwise(edges)]
        if entry["text"] and level == 0:
            values = [bytes(text).decode() for text in values]
    return values


@pytest.mark.parametrize(
    "flags",
    [
        "--set ok=stars>3 --set half=stars/2",
        "--tokenizer builtin --emit input_ids,tokens,offsets --carry stars",
        "--tokenizer builtin --emit input_ids,attention_mask --batch-size 7 --pad left",
        "--tokenizer builtin --emit input_ids --pack 64 --pad right --too-long drop",
        "--fields lang,stars,label --target label",
    ],
)
def test_numpy_finds_the_values_of_the_json_lines_export(fl, flags):
    for to, folder in ("npy", "arrays"), ("jsonl", "rows"):
        fl.run(
            "split",
            fl.reviews,
            "--where",
            "text",
            "--test-size",
            "0.2",
            *flags.split(),
            "--to",
            to,
            "-o",
            folder,
        )
    for split in "train", "test":
        (index,) = fl.read(f"arrays/{split}.arrays.json")
        rows = fl.read(f"rows/{split}.jsonl")
        assert {name: load_field(entry) for name, entry in index["fields"].items()} == {
            name: [row[name] for row in rows] for name in rows[0]
        }


def test_floats_print_as_python_prints_them(fl):
    rng = random.Random(1)
    reals = [
        rng.choice(
            [
                rng.random(),
                rng.randint(1, 999) * 10.0 ** rng.randint(-320, 300),
                2.0 ** rng.randint(-1074, 1023),
            ]
        )
        for _ in range(30_000)
    ]
    pq.write_table(pa.table({"x": reals}), "a.parquet")
    assert fl.run("export", "a.parquet", "--to", "csv").stdout.decode().split()[1:] == list(
        map(repr, reals)
    )


@pytest.mark.parametrize("threads", [1, 4])
def test_threads_share_pages_that_are_many_chunks_long(fl, threads):
    rows = [{"a": f"{n} " * 60, "b": [f"{n}"] * 20} for n in range(60_000)]
    options = {"use_dictionary": False, "data_page_size": 6 << 20, "max_rows_per_page": 10**6}
    pq.write_table(pa.Table.from_pylist(rows), "a.parquet", row_group_size=40_000, **options)
    assert fl.rows("export", "a.parquet", "--threads", threads) == rows


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_rows_that_are_counted_before_they_are_read(fl, version):
    long = [[{"n": n, "s": None if n % 3 else "x"} for n in range(k % 7)] for k in range(130_000)]
    rows = [{"a": a, "i": i, "b": a[:50]} for i, a in enumerate([[[]], long, [], long, [[None]]])]
    table = pa.Table.from_pylist(rows)
    pq.write_table(table, "a.parquet", data_page_size=4096, data_page_version=version)
    with pa.ipc.new_file("a.arrow", table.schema) as writer:
        writer.write_table(table)
    assert fl.rows("export", "a.parquet") == fl.rows("export", "a.arrow") == rows
