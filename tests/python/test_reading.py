"""`read`, with pyarrow, polars and DuckDB."""

import datetime
import gc
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import fieldlens
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fieldlens import _options

ROWS = 60_000


def in_duckdb(stream):
    return duckdb.sql("from stream").to_arrow_table().to_pylist()


READERS = {
    "pyarrow": lambda stream: pa.table(stream).to_pylist(),
    "polars": lambda stream: pl.DataFrame(stream).to_dicts(),
    "duckdb": in_duckdb,
    "dicts": list,
}
each_reader = pytest.mark.parametrize("take", READERS.values(), ids=READERS)


def children():
    """Those that have ended count too, until they are waited for."""
    found = [
        int(pid)
        for task in Path("/proc/self/task").iterdir()
        for pid in (task / "children").read_text().split()
    ]
    return [pid for pid in found if Path(f"/proc/{pid}/comm").read_text() == "fieldlens\n"]


@pytest.fixture
def large(fl):
    """Several batches, each of which is more than a socket holds."""
    table = pa.table({"id": range(ROWS), "text": [f"{n} " * 50 for n in range(ROWS)]})
    pq.write_table(table, "large.parquet", row_group_size=2000, write_page_checksum=True)
    return "large.parquet"


@pytest.fixture
def damaged(large):
    """Only the last row group is, so the rows before it are written."""
    groups = pq.read_metadata(large)
    column = groups.row_group(groups.num_row_groups - 1).column(1)
    with open(large, "r+b") as file:
        file.seek(column.dictionary_page_offset + 1000)
        file.write(b"\xff" * 100)
    return large


@each_reader
def test_rows_are_the_exports(fl, take):
    wanted = fl.rows("export", "reviews.csv", "--where", "stars > 3")
    stream = fieldlens.read("reviews.csv", where="stars > 3")
    assert take(stream) == wanted and take(stream) == wanted and len(wanted) > 100
    assert take(fieldlens.read("reviews.csv", where="stars > 9", fields="id")) == []
    assert not children()


def test_a_recipes_own_output_is_left_alone(fl):
    fl.run(
        *("split", "reviews.csv", "--where", "text", "--test-size", 0.2, "--folds", 2, "-o", "v1"),
        *("--compress", "gzip", "--shard-size", "1MB", "--left-out", "left.jsonl"),
    )
    before = fl.files(".")
    for split in "test", "fold-1/validation":
        wanted = fl.rows("export", f"v1/{split}-00000.jsonl.gz")
        assert list(fieldlens.read(Path("v1/recipe.fieldlens"), split)) == wanted
    assert list(fieldlens.read("v1", "test")) == fl.rows("export", "v1", "--split", "test")
    assert fl.files(".") == before
    with pytest.raises(fieldlens.Error, match="several splits.*split="):
        fieldlens.read("v1/recipe.fieldlens")


@pytest.mark.parametrize(
    "options, flags",
    [
        ({"head": 9, "shuffle": True, "seed": 3}, "--head 9 --shuffle --seed 3"),
        ({"shuffle": True, "head": 9, "trim": False, "seed": None}, "--shuffle --head 9"),
        ({"dedupe": ["lang", "label"], "fields": ("id",)}, "--dedupe lang,label --fields id"),
        ({"where": ["stars>1", "stars<3"]}, "--where stars>1 --where stars<3"),
        ({"rename": {"stars": "n"}, "set": {"n": "-n"}}, "--rename stars=n --set n=-n"),
        ({"class_label": {"label": ["pos", "neu", "neg"]}}, "--class-label label=pos,neu,neg"),
        ({"steps": [{"head": 9}, {"sort": "id", "descending": True}, {"head": 2}]}, "--rows 8,7"),
        ({"rows": [599, *range(500)] * 100, "head": 2}, "--rows 599,0"),
    ],
)
def test_keywords_are_flags(fl, options, flags):
    wanted = fl.rows("export", "reviews.csv", *flags.split())
    assert list(fieldlens.read("reviews.csv", **options)) == wanted


def test_the_flags_that_take_lists_are_known(fl):
    man = (Path(fl.path).parent / "doc/fieldlens.1").read_text()
    plain = re.sub(r"\\f.|\\&|\\", "", man)
    flags = re.findall(r"^--([\w-]+) (\S+)$", plain, re.MULTILINE)
    lists = {name.replace("-", "_") for name, value in flags if re.match("[^=]*,|LIST", value)}
    # --null repeats too, and these two take a list that their help does not show.
    assert lists - {"null", "crosstab"} | {"on", "drop_faulty"} == _options.LISTS


def test_sources(fl):
    odd = fl.write(os.fsdecode(b"-\xff.jsonl"), [{"a": 1}])
    fl.write("b.jsonl", [{"a": 2}])
    assert list(fieldlens.read([odd, Path("b.jsonl")])) == [{"a": 1}, {"a": 2}]
    assert len(list(fieldlens.read(mix=["b.jsonl", odd], weights=[3, 1], size=8))) == 8
    stream = fieldlens.read("b.jsonl")
    os.chdir("/")
    assert list(stream) == list(stream) == [{"a": 2}]


def test_dicts_have_pythons_values(fl):
    rows = [{"calls": [{"n": 1, "with": {"city": "Oslo"}}, {"n": 2, "with": {}}]}, {"calls": None}]
    with pytest.warns(fieldlens.DataWarning, match="JSON text"):
        assert list(fieldlens.read(fl.write("calls.jsonl", rows))) == rows
    rows = [{"day": datetime.date(2020, 1, 2), "raw": b"\xff"}]
    pq.write_table(pa.Table.from_pylist(rows), "typed.parquet")
    assert list(fieldlens.read("typed.parquet")) == rows


def test_a_mistake_is_raised_at_once(fl):
    message = fl.run("export", "reviews.csv", "--were", "x", status=2).stderr
    with pytest.raises(fieldlens.Error) as raised:
        fieldlens.read("reviews.csv", were="x")
    assert message == f"fieldlens: {raised.value}\n"
    with pytest.raises(fieldlens.Error, match="line 2"):
        fieldlens.read(fl.write("bad.jsonl", '{"a":1}\n{"a":\n{"a":1}\n'))
    for options in {"output": "x"}, {"where": object()}, {"steps": ["head"]}:
        with pytest.raises(TypeError):
            fieldlens.read("reviews.csv", **options)
    assert not children()


@each_reader
def test_a_failure_midway_is_no_end(damaged, take):
    stream = fieldlens.read(damaged)
    assert len(next(stream.batches())) > 0
    with pytest.raises(Exception, match="large.parquet.*checksum"):
        take(stream)
    assert not children()


@each_reader
def test_nor_is_a_kill(large, take):
    stream = fieldlens.read(large)
    os.kill(*children(), signal.SIGKILL)
    with pytest.raises(Exception, match="ended by a signal .Killed"):
        take(stream)


def test_nor_a_failure_whose_status_is_lost(damaged):
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with pytest.raises(fieldlens.Error, match="checksum"):
            list(fieldlens.read(damaged))
    finally:
        signal.signal(signal.SIGCHLD, before)


@each_reader
def test_warnings_and_skipped_rows_are_told(fl, take):
    fl.write("bad.jsonl", '{"a":1}\n{"a":\n{"a":1}\n')
    with pytest.warns(fieldlens.DataWarning) as told:
        assert len(take(fieldlens.read("bad.jsonl", skip_bad_rows=True, seed=1))) == 2
    told = [each for each in told if each.category is fieldlens.DataWarning]
    said = fl.run("export", "bad.jsonl", "-q", "--skip-bad-rows", "--seed", 1).stderr
    assert [str(each.message) for each in told] == re.findall(": (?:warning: )?(.*)", said)
    assert len(told) == 3 and told[0].filename == __file__


def in_block(stream):
    with stream:
        rows = iter(stream)
        next(rows)
    assert not children()
    with pytest.raises(fieldlens.Error, match="closed"):
        list(rows)


@pytest.mark.parametrize(
    "begin",
    [
        repr,
        lambda stream: next(iter(stream)),
        lambda stream: pa.RecordBatchReader.from_stream(stream).read_next_batch(),
        lambda stream: duckdb.from_arrow(stream).limit(1).fetchall(),
        in_block,
    ],
)
def test_an_abandoned_stream_ends_its_child(large, begin):
    gc.disable()
    try:
        begin(fieldlens.read(large))
        # DuckDB lets go on a thread of its own.
        for _ in range(200):
            time.sleep(0.05 * len(children()))
        assert not children()
    finally:
        gc.enable()


def test_forks_and_exits(large):
    script = """if True:
        import os, pathlib, sys, fieldlens
        stream = fieldlens.read("large.parquet")
        count = lambda: sum(map(len, stream.batches()))
        for job in count, str:
            if os.fork() == 0:
                sys.exit(print(job(), flush=True))
            os.wait()
        print(count(), next(rows := iter(stream))["id"])
        print(pathlib.Path(f"/proc/self/task/{os.getpid()}/children").read_text())
    """
    command = [sys.executable, "-W", "error::ResourceWarning", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    *counts, child = done.stdout.split()
    assert (counts, done.stderr) == ([str(ROWS), str(ROWS), "0"], "")
    assert not Path("/proc", child).exists()


def test_the_program_is_found_beside_the_package(fl, monkeypatch):
    folder = Path("env/lib/python3/site-packages")
    subprocess.run(["mkdir", "-p", folder, "env/bin"], check=True)
    subprocess.run(["cp", "-r", Path(fieldlens.__file__).parent, folder], check=True)
    Path("env/bin/fieldlens").symlink_to(fl.path)
    script = (
        "import fieldlens, sys; assert 'pyarrow' not in sys.modules; fieldlens.read('reviews.csv')"
    )
    subprocess.run([sys.executable, "-c", script], env={"PYTHONPATH": str(folder)}, check=True)
    monkeypatch.delenv("FIELDLENS")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(fieldlens.Error, match="not on PATH"):
        fieldlens.read("reviews.csv")
