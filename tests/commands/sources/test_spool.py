"""A last reading of packed files keeps only the bytes that are still to be read."""

import gzip
import resource
import zipfile
from pathlib import Path

import pytest

SHARDS, ROWS = 60, 400
LINE = b'{"id":%d,"text":"' + b"tent " * 200 + b'"}\n'


def shard(number):
    return b"".join(LINE % row for row in range(number * ROWS, (number + 1) * ROWS))


def little_room():
    """No file may grow past a quarter of the unpacked text."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (6 << 20, 6 << 20))


@pytest.fixture
def shards(fl):
    Path("shards").mkdir()
    with zipfile.ZipFile("shards.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(SHARDS):
            fl.write(f"shards/{number:02}.jsonl.gz", gzip.compress(shard(number), 1))
            archive.writestr(f"{number:02}.jsonl", shard(number))


@pytest.mark.parametrize("source", ["shards", "shards.zip"])
@pytest.mark.parametrize("threads", ["1", "3"])
def test_an_export_drops_each_shard_behind_it(fl, shards, source, threads):
    done = fl.run("export", source, "--threads", threads, preexec_fn=little_room)
    assert done.stdout == b"".join(map(shard, range(SHARDS)))


def test_so_does_an_export_to_a_folder(fl, shards):
    Path("data/test").mkdir(parents=True)
    Path("shards/59.jsonl.gz").rename("data/test/0.jsonl.gz")
    Path("shards").rename("data/train")
    fl.run("export", "data", "--fields", "id", "-o", "out/", "--threads", 2, preexec_fn=little_room)
    rows = fl.read("out/train.jsonl") + fl.read("out/test.jsonl")
    assert rows == [{"id": row} for row in range(SHARDS * ROWS)]


def test_so_do_statistics(fl, shards):
    fields = fl.rows("stats", "shards", "--json", "--threads", 2, preexec_fn=little_room)
    assert [field["rows"] for field in fields] == [SHARDS * ROWS] * 2


def test_a_shuffle_keeps_them_all(fl, shards):
    fl.refuses("export", "shards", "--shuffle", saying="TMPDIR", preexec_fn=little_room)
