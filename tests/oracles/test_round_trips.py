"""Types and features survive our exports, as pyarrow and `datasets` read them."""

import datetime
import decimal
import json
import math
import os
import random
import re
import uuid
from pathlib import Path

import datasets as ds
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ds.disable_progress_bars()
SCALE = int(os.environ.get("ORACLE_SCALE", "1"))  # for a longer run by hand
EPOCH = datetime.datetime(1970, 1, 1)
STEPS = {"s": 10**6, "ms": 1000, "us": 1, "ns": 1}
WORDS = ["007", "NA", "null", "true", "1.50", 'a "b", c', "x\ny", " é茶 ", "a longer text than 12"]


def moment(rng, unit):
    micros = rng.randint(-(10**15), 4 * 10**15) // STEPS[unit] * STEPS[unit]
    return EPOCH + datetime.timedelta(microseconds=micros)


def draw_scalar(rng, kind):
    is_a = pa.types
    if is_a.is_integer(kind):
        low = 0 if is_a.is_unsigned_integer(kind) else -(2 ** (kind.bit_width - 1))
        return low + rng.choice([0, 2**kind.bit_width - 1, rng.getrandbits(kind.bit_width)])
    if is_a.is_floating(kind):
        real = rng.uniform(-6, 6) * 10.0 ** rng.randint(-8, 4)
        return float(np.dtype(f"f{kind.byte_width}").type(real))
    if is_a.is_decimal(kind):
        digits = rng.randint(1 - 10**kind.precision, 10**kind.precision - 1)
        return decimal.Decimal(f"{digits}e{-kind.scale}")
    if is_a.is_timestamp(kind):
        return moment(rng, kind.unit).replace(tzinfo=datetime.UTC if kind.tz else None)
    if is_a.is_time(kind):
        return moment(rng, kind.unit).time()
    if is_a.is_duration(kind):
        return moment(rng, kind.unit) - EPOCH
    if is_a.is_date(kind):
        return moment(rng, "s").date()
    if is_a.is_fixed_size_binary(kind):
        return bytes(rng.choices(b"abc", k=kind.byte_width))
    if "binary" in str(kind):
        return rng.choice(WORDS).encode()
    if is_a.is_boolean(kind):
        return rng.random() < 0.5
    return None if is_a.is_null(kind) else rng.choice(WORDS)


DTYPES = [
    *[f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)],
    *[
        "null",
        "bool",
        "float16",
        "float32",
        "float64",
        "string",
        "large_string",
        "string_view",
        "binary",
    ],
    *[
        "large_binary",
        "binary_view",
        "fixed_size_binary[3]",
        "date32",
        "date64",
        "time32[s]",
        "time32[ms]",
    ],
    *["time64[us]", "time64[ns]", "duration[s]", "duration[us]", "timestamp[s]", "timestamp[ns]"],
    "timestamp[ms, tz=Asia/Tokyo]",
    "timestamp[us, tz=UTC]",
    "decimal128(9, 2)",
    "decimal256(12, 0)",
    "decimal256(60, 20)",
]


def draw_arrow_type(rng, depth=0):
    kind = rng.randrange(14 if depth < 3 else 8)
    if kind < 6:
        return ds.Value(rng.choice(DTYPES))()
    if kind == 6:
        return rng.choice([pa.decimal32(7, 2), pa.decimal64(15, 3)])
    if kind == 7:
        index = rng.choice([pa.int8(), pa.uint16(), pa.int32()])
        return pa.dictionary(index, pa.string()) if depth == 0 else pa.string()
    item = draw_arrow_type(rng, depth + 1)
    if kind < 10:
        return pa.struct({"b": item, "a": draw_arrow_type(rng, depth + 1)})
    return [pa.list_(item), pa.large_list(item), pa.list_(item, 2), pa.map_(pa.string(), item)][
        kind - 10
    ]


def draw_arrow_value(rng, kind):
    if rng.random() < 0.15:
        return None
    if pa.types.is_struct(kind):
        return {field.name: draw_arrow_value(rng, field.type) for field in kind}
    if pa.types.is_map(kind):
        return [(key, draw_arrow_value(rng, kind.item_type)) for key in WORDS[: rng.randrange(3)]]
    if pa.types.is_nested(kind):
        count = getattr(kind, "list_size", rng.randrange(4))
        return [draw_arrow_value(rng, kind.value_type) for _ in range(count)]
    return draw_scalar(rng, kind)


def read_stream(name):
    table = pa.ipc.open_stream(name).read_all()
    table.validate(full=True)
    return table


def assert_same_table(got, wanted):
    assert got.schema.equals(wanted.schema)
    assert got.to_pylist() == wanted.to_pylist()


def without_dictionaries(table):
    kinds = [pa.string() if pa.types.is_dictionary(kind) else kind for kind in table.schema.types]
    columns = [c if c.type == k else c.cast(k) for c, k in zip(table.columns, kinds, strict=True)]
    return pa.table(columns, table.column_names)


def test_arrow_types_survive(fl):
    for seed in range(100 * SCALE):
        rng = random.Random(seed)
        schema = pa.schema({f"c{i}": draw_arrow_type(rng) for i in range(4)})
        rows = [{f.name: draw_arrow_value(rng, f.type) for f in schema} for _ in range(20)]
        table = pa.Table.from_pylist(rows, schema)
        with pa.ipc.new_stream("a.arrow", schema) as writer:
            writer.write_table(table)
        fl.run("export", "a.arrow", "-o", "ours.arrow", "--force")
        assert_same_table(read_stream("ours.arrow"), without_dictionaries(table))
        if re.search(r"<.*_view", str(schema.types)):
            continue  # pyarrow writes no nested views to Parquet
        pq.write_table(table, "a.parquet")
        stored = pq.read_table("a.parquet")
        for source in "a.parquet", "a.arrow":
            fl.run("export", source, "-o", "ours.parquet", "--force")
            assert_same_table(pq.read_table("ours.parquet"), stored)
        fl.run("export", "ours.parquet", "-o", "ours.arrow", "--force")
        assert_same_table(read_stream("ours.arrow"), without_dictionaries(stored))


def test_extensions_survive(fl):
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(12).reshape(2, 2, 3))
    ids = pa.array([uuid.UUID(int=7**40).bytes, None], pa.uuid())
    table = pa.table({"tensor": tensors, "id": ids})
    pq.write_table(table, "a.parquet")
    fl.run("export", "a.parquet", "-o", "b.arrow")
    fl.run("export", "b.arrow", "-o", "c.parquet")
    assert_same_table(read_stream("b.arrow"), table)
    assert_same_table(pq.read_table("c.parquet"), table)
    assert fl.rows("export", "b.arrow")[0]["id"] == str(uuid.UUID(int=7**40))


@pytest.mark.parametrize("count", [0, 5, 300, 70_000])
@pytest.mark.parametrize("ordered", [False, True])
def test_categories_keep_their_order(fl, count, ordered):
    rng = random.Random(count)
    names = [f"c{n}" for n in rng.sample(range(count), count)]
    codes = [rng.choice([None, *rng.sample(range(count), min(count, 3))]) for _ in range(3000)]
    codes, names = pa.array(codes, pa.int32()), pa.array(names, pa.string())
    column = pa.DictionaryArray.from_arrays(codes, names, ordered=ordered)
    nested = pa.ListArray.from_arrays(range(3001), column)
    pq.write_table(pa.table({"n": range(3000), "nested": nested, "c": column}), "a.parquet")
    done = fl.run("export", "a.parquet", "-o", "b.parquet")
    got, wanted = pq.read_table("b.parquet"), pq.read_table("a.parquet")
    assert got.to_pylist() == wanted.to_pylist() == fl.rows("export", "b.parquet")
    assert fl.rows("export", "b.parquet", "--rows", 2999) == wanted.to_pylist()[-1:]
    assert count == 0 or (got.equals(wanted) and "warning" not in done.stderr)
    assert ("order" in fl.run("export", "a.parquet", "-o", "b.arrow").stderr) == ordered


def test_categories_of_several_files_outgrow_their_index(fl):
    kind = pa.dictionary(pa.int8(), pa.string())
    for name in "ab":
        values = pa.array([f"{name}{n}" for n in range(100)], kind)
        pq.write_table(pa.table({"c": values}), f"{name}.parquet")
    fl.run("export", "a.parquet", "b.parquet", "-o", "c.parquet")
    assert pq.read_table("c.parquet").to_pylist() == fl.rows("export", "a.parquet", "b.parquet")


@pytest.mark.parametrize("to", ["parquet", "arrow"])
def test_types_that_datasets_lacks_load_with_a_warning(fl, to):
    table = pa.table(
        {
            "m": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())),
            "d": pa.array([decimal.Decimal("1.50")], pa.decimal32(7, 2)),
            "t": pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(4).reshape(1, 2, 2)),
        }
    )
    pq.write_table(table, "a.parquet")
    assert warned_fields(fl.run("export", "a.parquet", "--to", to, "-o", "out/")) == set("mdt")
    loaded = ds.load_dataset("out", split="train", cache_dir="cache")
    assert loaded[0] == {"m": [["a", 1]], "d": decimal.Decimal("1.50"), "t": [0, 1, 2, 3]}
    fl.run("export", "out", "-o", "b.parquet")
    assert_same_table(pq.read_table("b.parquet"), pq.read_table("a.parquet"))


def test_nesting_of_a_parquet_schema(fl):
    value = 1
    for _ in range(199):
        value = {"a": value}
    for name, column in ("a.parquet", value), ("deeper.parquet", {"a": value}):
        pq.write_table(pa.table({"a": [column]}), name, store_schema=False)
    fl.refuses("export", "deeper.parquet", saying="limit of 200")
    assert fl.rows("export", "a.parquet") == [{"a": value}]
    fl.run("export", "a.parquet", "-o", "b.parquet")
    assert len(pq.read_table("b.parquet")) == 1
    assert fl.rows("export", "b.parquet") == [{"a": value}]


def test_every_half_float_survives(fl):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    pq.write_table(pa.table({"x": halves[~np.isnan(halves)]}), "a.parquet")
    fl.run("export", "a.parquet", "-o", "b.parquet")
    written = pq.read_table("b.parquet")["x"].to_numpy()
    assert written.tobytes() == halves[~np.isnan(halves)].tobytes()


@pytest.mark.parametrize("year, unit", [(2200, "ns"), (9999, "us"), (1500, "us")])
def test_int96_is_nanoseconds_where_those_reach(fl, year, unit):
    times = [datetime.datetime(2020, 1, 2, 3, 4, 5, 6), datetime.datetime(year, 12, 31)]
    table = pa.table({"at": [[time] for time in times]})
    pq.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True)
    done = fl.run("export", "a.parquet", "-o", "b.parquet")
    written = pq.read_table("b.parquet")
    assert written.to_pylist() == table.to_pylist()
    assert written.schema.types[0].value_type == pa.timestamp(unit)
    assert ("microseconds" in done.stderr) == (unit == "us")


def draw_feature(rng, depth=0):
    kind = rng.randrange(16 if depth < 2 else 11)
    if kind < 6:
        return ds.Value(rng.choice([name for name in DTYPES if depth == 0 or "view" not in name]))
    if kind == 6:
        return ds.ClassLabel(names=rng.sample(["no", "1", "0", "a: b", "é\u2028", "~"], 3))
    if kind == 7:
        return ds.Json()
    if kind == 8:
        array, sizes = rng.choice([(ds.Array2D, 2), (ds.Array3D, 3), (ds.Array5D, 5)])
        shape = (rng.choice([None, 2]), *rng.choices([1, 2], k=sizes - 1))
        return array(shape, rng.choice(["int32", "float32"])) if depth == 0 else ds.Value("bool")
    if kind == 9:
        return rng.choice([ds.Translation(["no", "en"]), ds.TranslationVariableLanguages(["no"])])
    if kind == 10:
        return rng.choice([ds.Audio(22050, decode=False), ds.Image("1", decode=False)])
    item = draw_feature(rng, depth + 1)
    if kind < 13:
        return {"z": item, "on": draw_feature(rng, depth + 1)}
    return [ds.List(item), ds.LargeList(item), ds.List(item, length=2)][kind - 13]


def draw_array(rng, shape):
    if not shape:
        return rng.randrange(9)
    return [draw_array(rng, shape[1:]) for _ in range(shape[0] or rng.randint(1, 3))]


def draw_stored(rng, feature):
    """A value as Arrow stores it."""
    if hasattr(feature, "shape"):
        return draw_array(rng, feature.shape)
    if isinstance(feature, dict):
        return {name: draw_stored(rng, inner) for name, inner in feature.items()}
    if isinstance(feature, ds.List | ds.LargeList):
        length = getattr(feature, "length", -1)
        count = rng.randrange(3) if length < 0 else length
        return [draw_stored(rng, feature.feature) for _ in range(count)]
    if isinstance(feature, ds.Audio | ds.Image):
        return {"bytes": b"abc", "path": "a.bin"}
    if isinstance(feature, ds.TranslationVariableLanguages):
        return {"language": ["no"], "translation": ["hei"]}
    if isinstance(feature, ds.Translation):
        return {"en": "hi", "no": "hei"}
    if rng.random() < 0.15:
        return None
    if isinstance(feature, ds.Json):
        return json.dumps(rng.choice([{"a": [1]}, {"b": None}, {}, [1, "x"], True, 7]))
    if isinstance(feature, ds.ClassLabel):
        return rng.randint(-1, 2)
    return draw_scalar(rng, feature())


def stored_field(field):
    """pyarrow builds no nested extension from values, but finds one in a stream."""
    kind = field.type
    if isinstance(kind, pa.BaseExtensionType):
        data = getattr(kind, "__arrow_ext_serialize__", bytes)()
        about = {"ARROW:extension:name": kind.extension_name, "ARROW:extension:metadata": data}
        return field.with_type(kind.storage_type).with_metadata(about)
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(stored_field, kind)))
    if pa.types.is_large_list(kind):
        return field.with_type(pa.large_list(stored_field(kind.value_field)))
    if pa.types.is_nested(kind):
        size = getattr(kind, "list_size", -1)
        return field.with_type(pa.list_(stored_field(kind.value_field), size))
    return field


def draw_dataset(rng, columns):
    """Writes a.parquet, and returns the dataset that `datasets` finds there."""
    names = rng.sample(["no", "a b", "1", "é", 'q"', "name", "x,y", "_type"], columns)
    features = ds.Features({name: draw_feature(rng) for name in names})
    rows = [draw_stored(rng, features) for _ in range(8)]
    schema = pa.schema(map(stored_field, features.arrow_schema), features.arrow_schema.metadata)
    with pa.ipc.new_stream("a.arrow", schema) as writer:
        writer.write_table(pa.Table.from_pylist(rows, schema))
    pq.write_table(read_stream("a.arrow"), "a.parquet")
    return ds.Dataset(pq.read_table("a.parquet"))


def test_features_survive_in_one_file(fl):
    for seed in range(80 * SCALE):
        wanted = draw_dataset(random.Random(seed), 4)
        fl.run("export", "a.parquet", "-o", "b.arrow", "--force")
        fl.run("export", "b.arrow", "-o", "c.parquet", "--force")
        for got in ds.Dataset.from_file("b.arrow"), ds.Dataset(pq.read_table("c.parquet")):
            assert got.features == wanted.features, seed
            assert list(got) == list(wanted), seed


def test_media_keep_their_settings(fl):
    media = [
        ds.Image(),
        ds.Audio(8000, num_channels=1),
        ds.Video(),
        ds.Pdf(),
        ds.Json(decode=False),
    ]
    features = ds.Features({f"c{n}": ds.List(feature) for n, feature in enumerate(media)})
    pq.write_table(pa.Table.from_batches([], features.arrow_schema), "a.parquet")
    fl.run("export", "a.parquet", "-o", "b.arrow")
    fl.run("export", "b.arrow", "-o", "c.parquet")
    for schema in read_stream("b.arrow").schema, pq.read_schema("c.parquet"):
        assert ds.Features.from_arrow_schema(schema) == features


def warned_fields(done):
    lists = re.findall(r"warning: fields? (`.*?`): (?:load_dataset|binary)", done.stderr)
    return {name for names in lists for name in re.findall("`(.*?)`", names)}


def assert_loads_as(folder, wanted, excused, config=None, split="train"):
    """Every field comes back the same, unless a warning named it."""
    got = ds.load_dataset(folder, config, split=split, cache_dir="cache")
    assert got.column_names == wanted.column_names
    for name in set(wanted.column_names) - excused:
        assert got.features[name] == wanted.features[name], (folder, name)
        assert list(got.select_columns(name)) == list(wanted.select_columns(name)), (folder, name)


@pytest.mark.parametrize("to", ["parquet", "arrow", "jsonl", "json", "csv", "tsv.gz"])
def test_load_dataset_gives_the_features_back(fl, to):
    excused = 0
    for seed in range(30 * SCALE):
        wanted = draw_dataset(random.Random(f"{to}{seed}"), 4)
        source = "a.parquet" if seed % 2 else "a.arrow"
        wanted = wanted if seed % 2 else ds.Dataset(read_stream(source))
        done = fl.run("export", source, "--to", to, "-o", f"out{seed}/")
        assert_loads_as(f"out{seed}", wanted, warned_fields(done))
        # We read our own card too, and hand on what it declares.
        fl.run("export", f"out{seed}", "--to", "arrow", "-o", f"back{seed}/")
        assert_loads_as(f"back{seed}", wanted, warned_fields(done))
        excused += len(warned_fields(done))
    assert excused <= (0 if to in ("parquet", "arrow") else 85 * SCALE)


AWKWARD = {
    "not finite": [1.5, math.nan, math.inf, -math.inf],
    "late nan": [0.5] * 9000 + [math.nan, 0.5],
    "floats": [0.3, 1e-300, 1.7976931348623157e308, -0.0, 5e-324, 0.1 + 0.2],
    "whole floats": [1.0, 2.0, 1e22],
    "wide integers": [2**63 - 1, None, -(2**63)],
    "unsigned": [2**64 - 1, 1],
    "beyond 64 bits": [2**70, 1],
    "nulls": [None, None],
    "empty": ["", "a"],
    "blank": [" ", "\t", "\n"],
    "breaks": ["a\rb", "a\r\nb", "\r", "\u2028", "\x85", "\x1a", "\x0b"],
    "nul": ["a\0b", "c"],
    "marks": ["\ufeffa", "#a", '"', "\\", "'", "😀"],
    "dates": ["2020-01-02", None, "2021-03-04"],
    "times": ["2020-01-02T03:04:05Z", "2020-01-02 03:04"],
    "impossible dates": ["2020-13-45", "2020-01-02"],
    "nested dates": [{"a": ["2020-01-02"]}],
    "numbers as text": ["1", "2.0", "1e5", "nan"],
    "bools": [True, None, False],
    "empty lists": [[], []],
    "lists that start with null": [[None, 1], [None], None, [2]],
    "nested lists with null": [[[None, "a"], None], [None, []]],
    "objects of null": [{"a": None}, None],
    "floats in Json": [{"a": 0.3}, {"b": 1e-12}],
    "text in Json": ["12", 3, "a", "null"],
    "numbers of both kinds": [1, 2.5],
}


@pytest.mark.parametrize("to", ["parquet", "arrow", "jsonl", "json", "csv", "tsv"])
def test_awkward_values_come_back_or_are_named(fl, to):
    unnamed = []
    for n, (name, values) in enumerate(AWKWARD.items()):
        fl.write("a.jsonl", [{name: value} for value in values])
        done = fl.run("export", "a.jsonl", "--to", to, "-o", f"out{n}/")
        if "warning" in done.stderr and "load_dataset" in done.stderr:
            continue
        try:
            got = ds.load_dataset(f"out{n}", split="train", cache_dir="cache")[:][name]
        except ds.exceptions.DatasetGenerationError as error:
            got = error.__cause__
        if repr(got) != repr(values) and "written as floats" not in done.stderr:
            unnamed.append((name, str(got)[-200:]))
    assert unnamed == []


def test_one_late_nan_of_a_typed_source_is_named(fl):
    pq.write_table(pa.table({"x": AWKWARD["late nan"], "y": ["NaN"] * 9002}), "a.parquet")
    assert warned_fields(fl.run("export", "a.parquet", "-o", "out/")) == {"x"}


def draw_shape(rng, depth=0):
    """A function that draws JSON values, which may differ in their keys and types."""
    kind = rng.randrange(8 if depth < 3 else 3)
    if kind < 3:
        values = rng.choice([[1, -5, 2**60], [0.5, -2.25], [True], ["x", "NA"], ["x", 3], [{}]])
        return lambda: rng.choice([*values, None])
    parts = {key: draw_shape(rng, depth + 1) for key in rng.sample(["a", "b\n", "é", "no"], 2)}
    first, second = parts.values()
    if kind < 5:
        return lambda: [first() for _ in range(rng.randrange(3))]
    if kind == 5:
        return lambda: first() if rng.random() < 0.8 else second()
    absent = rng.choice([0, 0.2])
    return lambda: {key: draw() for key, draw in parts.items() if rng.random() >= absent}


def json_places(feature, path=()):
    if isinstance(feature, dict):
        return {place for k, v in feature.items() for place in json_places(v, (*path, k))}
    if isinstance(feature, ds.List):
        return json_places(feature.feature, (*path, 0))
    return {path} if isinstance(feature, ds.Json) else set()


@pytest.mark.parametrize("to", ["parquet", "arrow", "jsonl"])
def test_objects_keep_their_keys(fl, to):
    for seed in range(30 * SCALE):
        rng = random.Random(f"{to}{seed}")
        shapes = {name: draw_shape(rng) for name in "pqr"}
        rows = [{name: draw() for name, draw in shapes.items()} for _ in range(12)]
        ascii_rows = "".join(json.dumps(row) + "\n" for row in rows)
        fl.write("a.jsonl", ascii_rows)
        fl.run("export", "a.jsonl", "--to", to, "-o", f"out{seed}/")
        assert fl.rows("export", f"out{seed}") == rows
        loaded = ds.load_dataset(f"out{seed}", split="train", cache_dir="cache")
        if list(loaded) != rows:
            # `datasets` leaves some Json in lists of lists unparsed, also in its own tables.
            assert "List(List(Json" in str(loaded.features), seed
            assert list(loaded) == list(ds.Dataset.from_list(rows, loaded.features)), seed
        found = ds.utils.json.find_mixed_struct_types_field_paths(rows)
        assert json_places(loaded.features) >= set(map(tuple, found))


@pytest.mark.parametrize("to", ["parquet", "arrow", "jsonl.gz", "csv"])
@pytest.mark.parametrize("shards", [0, 3])
def test_every_config_of_folds_and_shards_has_the_types_of_all_rows(fl, to, shards):
    rows = [
        {"n": n, "code": f"{n:03}", "late": 2**60 + n if n == 7 else None, "label": "10"[n % 2]}
        for n in range(12)
    ]
    flags = ["--class-label", "label", "--test-size", 0.25, "--folds", 2, "--to", to, "-o", "out"]
    fl.write("a.jsonl", rows)
    if shards:
        fl.run("split", "a.jsonl", *flags[:-2], "--save-recipe", "a.fieldlens", "-o", "whole")
        fl.run("plan", "a.fieldlens", "--shards", shards, "-o", "out")
        for shard in range(shards):
            fl.run("run", "out", "--shard", shard)
        fl.run("merge", "out")
    else:
        fl.run("split", "a.jsonl", *flags)
    kinds = {"n": "int64", "code": "string", "late": "int64"}
    features = {name: ds.Value(dtype) for name, dtype in kinds.items()}
    for config in "default", "fold-0", "fold-1":
        for split in ds.load_dataset("out", config, cache_dir="cache").values():
            assert split.features == {**features, "label": ds.ClassLabel(names=["0", "1"])}
            for row in split:
                assert row == {**rows[row["n"]], "label": 1 - row["n"] % 2}


@pytest.mark.parametrize("to", ["parquet", "arrow", "jsonl", "csv"])
def test_each_template_is_a_config(fl, to):
    templates = next(fl.data.rglob("*.yaml"))
    flags = ["--templates", templates, "--all-templates", "--head", 9, "--to", to]
    fl.run("render", fl.reviews, *flags, "-o", "out")
    configs = ds.get_dataset_config_names("out")
    assert len(configs) > 1
    for config in configs:
        loaded = ds.load_dataset("out", config, split="train", cache_dir="cache")
        ours = fl.rows("export", "out", "--config", config)
        assert list(loaded) == ours


def test_cells_as_people_spell_them(fl):
    fl.write("a.csv", "i,f,b,=s\n5,1e3,TRUE,NA\n-3,0.50,false, x\n,2,,None\n7,-1E-2,True,\n")
    fl.run("export", "a.csv", "--to", "csv", "--for-spreadsheet", "-o", "out/")
    loaded = ds.load_dataset("out", split="train", cache_dir="cache")
    wanted = [list(row.values()) for row in fl.rows("export", "a.csv")]
    assert repr([list(row.values()) for row in loaded]) == repr(wanted)


def test_odd_names_of_splits_and_columns(fl):
    files = [{"split": name, "path": f"{name}.jsonl"} for name in ("train", "dev-set", "all")]
    for file in files:
        fl.write(f"in/{file['path']}", [{"": n, "b": str(n)} for n in range(3)])
    card = json.dumps({"configs": [{"config_name": "default", "data_files": files}]})
    fl.write("in/README.md", f"---\n{card}\n---\n")
    done = fl.run("export", "in", "--to", "csv", "-o", "out/")
    loaded = ds.load_dataset("out", cache_dir="cache")
    assert list(loaded) == ["train", "dev_set", "all_"] and "`dev_set`" in done.stderr
    assert all(row["b"] == str(row[""]) for split in loaded.values() for row in split)
    assert Path("out/dev-set.csv").exists()
