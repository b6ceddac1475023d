"""20 shards of Parquet on the stand-in for the hub, which adds 50 ms to each request.

Every run starts with empty caches. DuckDB is no peer here, since its wheel cannot read a URL
without downloading an extension."""

import contextlib
import itertools
import json
import mmap
import os
import sys
import time
from pathlib import Path
from unittest import mock

sys.path.append(str(Path(__file__).parents[1]))
from hub import Hub
from sites import fetched, round_trips

SHARDS, DELAY, RUNS = 20, 0.05, 3
CACHES = "ours-caches"


def write_shard(megabytes, number, group_rows):
    """The usual table, with ids that go on from shard to shard."""
    import inputs
    import pyarrow as pa
    import pyarrow.parquet as pq

    path = Path(f"shard-{megabytes}-{group_rows}-{number}.parquet")
    if not path.exists():
        source = inputs.table_parquet(100)
        table = pq.read_table(source)
        count = int(len(table) * megabytes * inputs.MB / os.path.getsize(source))
        table = pa.concat_tables([table] * (count // len(table) + 2))
        table = table.slice(number * count % (len(table) - count), count)
        table = table.set_column(0, "id", pa.array(range(number * count, (number + 1) * count)))
        pq.write_table(table, f"{path}.partial", row_group_size=group_rows or count)
        os.rename(f"{path}.partial", path)
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)


def publish(hub, name, shards):
    """Returns the files' URLs."""
    files = {f"data/train-{n:05}-of-{SHARDS:05}.parquet": body for n, body in enumerate(shards)}
    repository = hub.add(name, {"README.md": "# A table\n", **files})
    repository.entries(repository.refs["main"])  # hashes them before any clock runs
    return [f"{hub.url}/datasets/{name}/resolve/main/{path}" for path in files]


@contextlib.contextmanager
def serving():
    with Hub() as hub:
        hub.delay = DELAY
        kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        folder = os.path.abspath(CACHES)
        kept.update(HF_ENDPOINT=hub.url, HF_HOME=folder, XDG_CACHE_HOME=folder, no_proxy="*")
        with mock.patch.dict(os.environ, kept, clear=True):
            yield hub


def quickest(hub, run):
    from measure import clear

    def cold():
        for name in CACHES, "ours.jsonl":
            clear(name)
        hub.take()
        return run()

    return min((cold() for _ in range(RUNS)), key=lambda result: result[0])


def run_peer(job, *words):
    """Its seconds, without those of its imports; its whole cost; its answer."""
    from measure import command

    cost = command(sys.executable, __file__, job, *words, out="peer")
    seconds, answer = json.loads(Path("peer").read_text())
    return seconds, cost, answer


def first_screen(hub, name, size):
    from measure import FIELDLENS, Screen

    def ours():
        with Screen(FIELDLENS, name) as screen:
            seconds = screen.wait("day ")
            trips = round_trips([each for each in hub.log if each.ended < time.monotonic()])
            time.sleep(1)  # what is fetched unasked afterwards counts too
            return seconds, trips, fetched(hub.log)

    theirs, _, row = quickest(hub, lambda: run_peer("stream_first_row", name))
    seconds, trips, sent = quickest(hub, ours)
    assert row == json.loads(first_row(name))
    return (
        f"{theirs / seconds:5.1f}x wall  (goal 5x; ours {seconds * 1000:.0f} ms, datasets {theirs * 1000:.0f} ms); "
        f"{trips} round trips (goal 6); {sent / 1000:,.0f} kB, {100 * sent / size:.2f}% (goal 1% of 1 GB)"
    )


def first_row(name):
    from measure import FIELDLENS, command

    command(FIELDLENS, "export", name, "--head", 1)
    return Path("stdout").read_text()


def whole_export(hub, name, urls):
    from measure import FIELDLENS, command

    def ours():
        cost = command(FIELDLENS, "export", name, "-o", "ours.jsonl")
        return cost.wall, cost

    theirs, their_cost, _ = quickest(hub, lambda: run_peer("polars_export", *urls))
    seconds, cost = quickest(hub, ours)
    with open("ours.jsonl", "rb") as left, open("theirs.jsonl", "rb") as right:
        for a, b in itertools.islice(zip(left, right, strict=True), 0, None, 50):
            assert json.loads(a) == json.loads(b), (a, b)
    return (
        f"{theirs / seconds:5.1f}x wall  (goal 1x; ours {seconds:.2f} s, {cost.cpu:.2f} s of CPU, {cost.megabytes:.0f} MB; "
        f"polars {theirs:.2f} s, {their_cost.cpu:.2f} s of CPU, {their_cost.megabytes:.0f} MB)"
    )


def remote_lines(scale):
    """Of 100 MB times the scale. `datasets` now writes a shard of this size as one row group, and
    used to write groups of 1,000 rows."""
    with serving() as hub:
        for group_rows, layout in (0, "large groups"), (1000, "small groups"):
            shards = [write_shard(5 * scale, n, group_rows) for n in range(SHARDS)]
            name, size = f"bench/groups-{group_rows}", sum(map(len, shards))
            urls, what = publish(hub, name, shards), f"{size / 1e6:,.0f} MB, {layout}"
            yield f"Hub, {what}", "first screen " + first_screen(hub, name, size)
            yield f"Hub, {what}", "whole export " + whole_export(hub, name, urls)


def stream_first_row(name):
    import datasets

    # Else it would also count a download at AWS, and ask a second service for the features.
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = datasets.config.USE_PARQUET_EXPORT = False
    return lambda: next(iter(datasets.load_dataset(name, split="train", streaming=True)))


def polars_export(*urls):
    import polars

    return lambda: polars.scan_parquet(list(urls)).sink_ndjson("theirs.jsonl")


if __name__ == "__main__":
    job = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    answer = job()
    print(json.dumps([time.perf_counter() - start, answer]), flush=True)
    os._exit(0)  # pyarrow's threads may still be reading ahead
