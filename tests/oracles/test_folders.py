"""Generated folders give the splits, rows and features that `datasets` gives."""

import bz2
import csv
import datetime
import decimal
import gzip
import io
import json
import lzma
import random
import zipfile
from pathlib import Path

import datasets as ds
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

ds.disable_progress_bars()
ds.logging.set_verbosity(ds.logging.CRITICAL)
KEYWORDS = [
    "train",
    "training",
    "validation",
    "valid",
    "dev",
    "val",
    "test",
    "testing",
    "eval",
    "evaluation",
]
OTHER_WORDS = ["en", "fr", "part", "a", "B", "é", "contest", "trainer", "devices", "latest", "x1"]
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(ds.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(ds.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)


def encode(rows, extension):
    if extension == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), out := io.BytesIO())
        return out.getvalue()
    if extension in ("csv", "tsv"):
        out = io.StringIO()
        writer = csv.DictWriter(out, rows[0], delimiter=",\t"[extension == "tsv"])
        writer.writeheader()
        writer.writerows(rows)
        return out.getvalue().encode()
    if extension == "json":
        return json.dumps(rows).encode()
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def write_data(fl, rng, name, extension):
    """A file whose rows say where they are from. It may be packed."""
    content = encode([{"file": f"<{name}>", "n": n} for n in range(rng.randint(1, 2))], extension)
    packing = rng.choice([*PACKERS, ".zip", *[""] * 16]) if extension != "parquet" else ""
    if packing == ".zip":
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            archive.writestr(f"rows.{extension}", content)
        content = out.getvalue()
    return fl.write(f"set/{name}.{extension}{packing}", PACKERS.get(packing, bytes)(content))


def write_card(fl, rng, matter):
    text = yaml.safe_dump(matter, sort_keys=False, default_flow_style=rng.choice([False, None]))
    if rng.random() < 0.15:
        fl.write("set/README.md", "---\nconfigs:\n- config_name: stale\nlicense: mit\n---\n")
        fl.write("set/.huggingface.yaml", yaml.safe_dump({"configs": []} | matter, sort_keys=False))
    else:
        fl.write("set/README.md", f"---\n{text}---\n# A title\n\n---\n")


def plain(value):
    """As we print it. A null member counts as absent."""
    if isinstance(value, dict):
        return [(key, plain(member)) for key, member in value.items() if member is not None]
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        value = value.isoformat()
    return repr(str(value) if isinstance(value, decimal.Decimal) else value)


def load(config=None):
    """None if `datasets` refuses the folder."""
    try:
        return ds.load_dataset(str(Path("set").resolve()), config, cache_dir="cache")
    except (ValueError, FileNotFoundError, ds.exceptions.DatasetGenerationError):
        return None


def compare(fl, theirs, *flags):
    """Returns what `info` says. `datasets` repeats a file that a split matches twice."""
    info = fl.rows("info", "set", "--json", "--files", *flags)[0]
    assert list(info["splits"]) == sorted(theirs, key=lambda name: name != "train")
    for name, split in theirs.items():
        rows = [plain(row) for row in split.to_list()]
        if "file" in split.features:
            rows = [row for i, row in enumerate(rows) if row not in rows[:i]]
        assert [plain(row) for row in fl.rows("export", "set", "--split", name, *flags)] == rows
    return info


def draw_name(rng, chance):
    words = [
        rng.choice(KEYWORDS if rng.random() < chance else OTHER_WORDS)
        for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    return "".join(word + rng.choice([*"-_. 07", "", "-", "_"]) for word in words[:-1]) + words[-1]


def draw_paths(rng):
    in_folders, in_files = rng.choice([0, 0, 0.5]), rng.choice([0, 0.4, 0.7])
    folders = [draw_name(rng, in_folders) for _ in range(3)] + ["data", ".git", "__cache__"]
    paths = {
        "/".join([*rng.choices(folders, k=rng.choice([0, 0, 1, 1, 2, 3])), name])
        for name in (draw_name(rng, in_files) for _ in range(rng.randint(1, 7)))
    }
    return sorted(paths | {draw_name(rng, in_files)})


@pytest.mark.parametrize("seed", range(120))
def test_names_make_the_splits(fl, seed):
    rng = random.Random(seed)
    paths = draw_paths(rng)
    for name in rng.sample([*KEYWORDS, "extra", "a.b"], rng.choice([0, 0, 0, 0, 1, 3])):
        count, tail = rng.randint(1, 3), rng.choice(["", "-0af3"])
        paths += [f"data/{name}-{i:05}-of-{count:05}{tail}" for i in range(count)]
    main = rng.choice(["jsonl", "csv", "parquet", "tsv"])
    others = ["json"] if main == "jsonl" else ["jsonl"] if rng.random() < 0.3 else [main]
    files = [write_data(fl, rng, path, rng.choice([main] * 3 + others)) for path in paths]
    if not (theirs := load()):
        return fl.refuses("info", "set", saying="different formats")
    info = compare(fl, theirs)
    named = {*info["passed_over"], *(file for files in info["files"].values() for file in files)}
    assert {f"set/{file}".split("/rows.")[0] for file in named} == {
        file for file in files if "/.git/" not in file and "/__cache__/" not in file
    }


def draw_pattern(rng, path):
    """One that may match `path`."""
    parts = path.split("/")
    for i, part in enumerate(parts):
        at = rng.randrange(len(part))
        head, char, tail = part[:at], part[at], part[at + 1 :]
        wild = [f"{head}*", f"*{tail}", f"{head}?{tail}", f"{head}[{char}q]{tail}", "*", "**"]
        wild += [f"{head}[!q]{tail}", f"{head}[a-f]*", f"**/{part}"]
        parts[i] = rng.choice([part, rng.choice(wild)])
    return rng.choice(["", "", "./"]) + "/".join(parts)


@pytest.mark.parametrize("seed", range(80))
def test_a_card_lists_the_files(fl, seed):
    rng = random.Random(seed)
    extension, configs = rng.choice(["jsonl", "csv", "parquet"]), []
    for name in rng.sample(["default", "en", "b.2"], rng.randint(1, 3)):
        base = rng.choice(["", f"{name}/", "x/y/"])
        paths = [write_data(fl, rng, base + path, extension) for path in draw_paths(rng)]
        paths = [path.removeprefix(f"set/{base}") for path in paths]
        patterns = [[draw_pattern(rng, rng.choice(paths)) for _ in range(3)] for _ in range(3)]
        splits = zip(rng.sample(["test", "train", "other"], rng.randint(1, 3)), patterns)
        by_split = [{"split": split, "path": rng.choice([own, own[0]])} for split, own in splits]
        files = rng.choice([by_split, by_split, patterns[0], patterns[0][0], None])
        # `datasets` finds the format from the first config, and forgets its data_dir in doing so.
        if base and files and not configs:
            files = [{"split": "train", "path": [base + own for own in patterns[0]]}]
        elif base:
            configs.append({"config_name": name, "data_dir": base.rstrip(rng.choice("/ "))})
        if not configs or configs[-1]["config_name"] != name:
            configs.append({"config_name": name})
        configs[-1] |= {"data_files": files} if files else {}
    if len(configs) > 1 and all(config["config_name"] != "default" for config in configs):
        rng.choice(configs)["default"] = True
    write_card(fl, rng, {"configs": configs})
    chosen = rng.choice([None, rng.choice(configs)["config_name"]])
    flags = ["--config", chosen] if chosen else []
    if theirs := load(chosen):
        compare(fl, theirs, *flags)
    else:
        # It also refuses a sound config if the first is not, and a glob that is idle.
        said = fl.run("info", "set", *flags, status=None).stderr
        said += fl.run("info", "set", "--config", configs[0]["config_name"], status=None).stderr
        assert "no data file" in said


CLASSES = ["neg", "pos", "no", "1", "a b"]
# Each feature, with the kinds of value that may stand for it. A column holds one kind.
SCALARS = [
    (ds.Value("string"), [["a", "b c", "é"], [1, -20], [1.5, 2.0, 1e-7, 123456789012.5], [True]]),
    (ds.Value("int64"), [[0, -5, 2**62], [1.0, -3.0], ["12", "-4"], [True, False], [1.5], ["x"]]),
    (ds.Value("int8"), [[-128, 127], [128]]),
    (ds.Value("uint16"), [[0, 65535], [-1]]),
    (ds.Value("float64"), [[0.1, 1e300], [1, 7], ["1.5", "1e3"], [True]]),
    (ds.Value("float32"), [[0.1, 2.5e10], [3], ["0.3"]]),
    (ds.Value("float16"), [[0.1, 1e-6, 1000.3]]),
    (ds.Value("bool"), [[True, False], [0, 2], ["true", "False"], ["maybe"]]),
    (ds.Value("timestamp[ms]"), [["2020-01-02T03:04:05.250", "2020-01-02 10:00:00.5"], [86400123]]),
    (ds.Value("date32"), [["2021-03-04", "1969-12-31"]]),
    (ds.Value("decimal128(6, 2)"), [["1.5", "-20.25"], [0.25, 3.1], ["1.234"], ["123456"]]),
    (ds.ClassLabel(names=CLASSES), [CLASSES, [0, 4, -1], [" pos", "neg "], ["3", "no"], ["eggs"]]),
]


def draw_feature(rng, depth):
    """A feature, and a function that draws its values."""
    shape = rng.choice(["scalar"] * 4 + ["list", "pair", "struct"] * (depth > 0))
    if shape == "scalar":
        feature, kinds = rng.choice(SCALARS)
        values = rng.choice(kinds[:3] * 6 + kinds)
        return feature, lambda: rng.choice(values)
    if shape == "struct":
        members = {name: draw_feature(rng, depth - 1) for name in rng.sample("pqr", 2)}
        order = rng.sample(list(members), 2)
        features = {name: feature for name, (feature, _) in members.items()}
        return features, lambda: {name: members[name][1]() for name in order}
    item, draw = draw_feature(rng, depth - 1)
    if shape == "pair":
        return ds.List(item, length=2), lambda: [draw(), draw()]
    return ds.List(item), lambda: [draw() for _ in range(rng.randint(1, 3))]


def labels_of(feature):
    while isinstance(feature, ds.List):
        feature = feature.feature
    return getattr(feature, "names", None)


@pytest.mark.parametrize("seed", range(100))
def test_rows_are_cast_to_the_features(fl, seed):
    rng = random.Random(seed)
    extension = rng.choice(["jsonl", "parquet"])
    columns = {name: draw_feature(rng, 2) for name in rng.sample("abcde", rng.randint(1, 4))}
    features = ds.Features({name: feature for name, (feature, _) in columns.items()})
    for split in rng.sample(["train", "test"], rng.randint(1, 2)):
        names = rng.sample(list(columns), max(len(columns) - (rng.random() < 0.2), 1))
        rows = [{name: columns[name][1]() for name in names} for _ in range(3)]
        rows.append(dict.fromkeys(names))
        if rng.random() < 0.03:
            rows[0]["undeclared"] = 1
        fl.write(f"set/{split}.{extension}", encode(rows, extension))
    place = rng.choice(["info", "info", "config", "legacy"])
    if place == "legacy":
        fl.write("set/dataset_infos.json", json.dumps({"a--b": {"features": features.to_dict()}}))
    elif place == "config":
        config = {"config_name": "default", "features": features._to_yaml_list()}
        write_card(fl, rng, {"configs": [config]})
    else:
        write_card(fl, rng, {"dataset_info": {"features": features._to_yaml_list()}})
    if not (theirs := load()):
        return fl.refuses("export", "set", "-o", "out/", saying=["field `", "correct the features"])
    info = compare(fl, theirs)
    assert {field["name"]: field.get("labels") for field in info["fields"]} == {
        name: labels_of(feature) for name, feature in features.items()
    }


CELLS = [
    (ds.Value("string"), [["a", "b, c", "é"], ["x", "007"]]),
    (ds.Value("int32"), [[1, -20], ["1.0", "2.0"], ["1e3"]]),
    (ds.Value("float32"), [[0.1, 2], ["1e-3"], [5]]),
    (ds.Value("bool"), [[True, False], ["true", "false"], [0, 1]]),
    (ds.Value("date32"), [["2021-03-04", "1969-12-31"]]),
    (ds.ClassLabel(names=CLASSES), [["neg", "a b", "1"], [0, 1, 4]]),
    (ds.ClassLabel(names=["b", "a"]), [["a", "b"], [0, 1, -1]]),
    (ds.ClassLabel(names=["1", "2", "3"]), [[1, 2]]),
]


@pytest.mark.parametrize("seed", range(50))
def test_cells_are_cast_to_the_features(fl, seed):
    rng = random.Random(seed)
    columns = {name: rng.choice(CELLS) for name in rng.sample("abcde", 3)}
    cells = {name: rng.choice(kinds) for name, (_, kinds) in sorted(columns.items())}
    rows = [{name: own[i % len(own)] for name, own in cells.items()} for i in range(4)]
    config = {"config_name": "default", "data_files": "*.csv", "sep": rng.choice([",", "\t"])}
    fl.write("set/a.csv", encode(rows, "csv" if config["sep"] == "," else "tsv"))
    features = ds.Features({name: feature for name, (feature, _) in columns.items()})
    declared, matter = {"features": features._to_yaml_list()}, {"configs": [config]}
    if rng.random() < 0.5:
        matter["dataset_info"] = declared
    else:
        config |= declared
    write_card(fl, rng, matter)
    theirs = load()
    # In a config's own features, pandas has no type for dates.
    assert theirs or ("features" in config and "date32" in str(features))
    if theirs:
        compare(fl, theirs)


@pytest.mark.parametrize("columns", [["c"], ["c", "a"], ["b", "c", "a"]])
def test_a_card_chooses_columns(fl, columns):
    fl.write("set/x.parquet", encode([{"a": 1, "b": "x", "c": [2.5]}], "parquet"))
    write_card(fl, random.Random(0), {"configs": [{"config_name": "one", "columns": columns}]})
    assert [field["name"] for field in compare(fl, load())["fields"]] == sorted(columns)


@pytest.mark.parametrize("seed", range(20))
def test_saved_folders(fl, seed):
    rng = random.Random(seed)
    features = ds.Features({"x": ds.Value("int32"), "y": ds.ClassLabel(names=CLASSES)})
    splits = {
        name: ds.Dataset.from_list(
            [{"x": rng.randrange(99), "y": rng.randrange(5)} for _ in range(rng.randint(3, 6))],
            features,
            split=name,
        )
        for name in rng.sample(["train", "dev", "test", "unseen"], rng.randint(1, 3))
    }
    if len(splits) == 1:
        next(iter(splits.values())).save_to_disk("set", num_shards=rng.randint(1, 3))
    else:
        ds.DatasetDict(splits).save_to_disk("set", num_shards=dict.fromkeys(splits, 2))
    assert compare(fl, splits)["fields"][1]["labels"] == CLASSES


@pytest.mark.parametrize("seed", range(10))
def test_partition_folders_add_columns(fl, seed):
    rng = random.Random(seed)
    keys = rng.sample(["year", "lang"], rng.randint(1, 2))
    rows = [
        {"n": n, "year": rng.choice([999, 2024]), "lang": rng.choice(["en", "a/b c", "é"])}
        for n in range(8)
    ]
    pq.write_to_dataset(pa.Table.from_pylist(rows), "set", keys, basename_template="p{i}.parquet")
    assert fl.rows("export", "set") == pq.read_table("set").to_pylist()
