"""A join and a diff of a million rows against polars, whose side is `joins.py JOB PATH PATH`.

Polars scans lazily and writes through its streaming engine, which keeps its memory lowest."""

import json
import sys
import time
from pathlib import Path

FORMATS = "jsonl", "csv", "parquet"


def write_inputs(rows, extension):
    """Rows with a text; predictions for nine in ten, shuffled; and a shuffled later version."""
    import inputs
    import polars as pl

    names = [f"{stem}-{rows}.{extension}" for stem in ("posts", "guesses", "revised")]
    if Path(names[-1]).exists():
        return names
    whole = " ".join(inputs.passages()[:3000])
    texts = pl.Series(whole[at * 19 : at * 19 + 40 + at % 200].strip() for at in range(100_000))
    labels = pl.Series(["pos", "neg", "neu"])
    number = pl.col("id")
    posts = pl.select(id=pl.int_range(rows)).with_columns(
        label=pl.lit(labels).gather(number.hash(1) % 3),
        stars=(number.hash(2) % 5).cast(int),
        text=pl.lit(texts).gather(number.hash(3) % len(texts)) + " #" + number.cast(str),
    )
    guesses = posts.filter(number.hash(4) % 10 > 0).select(
        "id",
        guess=pl.lit(labels).gather(number.hash(5) % 3),
        score=((number.hash(6) % 9999 + 1) / 10_000).round(4),
    )
    fate = number.hash(7) % 100
    revised = posts.with_columns(
        id=pl.when(fate == 0).then(number + rows).otherwise(number),
        label=pl.when(fate == 1).then(pl.lit("neu")).otherwise("label"),
        text=pl.when(fate == 2).then(pl.col("text") + " Thanks.").otherwise("text"),
    )
    for name, table in zip(
        names, [posts, guesses.sort(number.hash(8)), revised.sort(number.hash(9))]
    ):
        getattr(table, "write_" + extension.replace("jsonl", "ndjson"))("partial")
        Path("partial").rename(name)
    return names


def compare(job, goal, words, paths):
    from measure import Cost, best, command, ours

    def polars():
        megabytes = command(sys.executable, __file__, job, *paths, out="peer").megabytes
        return Cost("polars", megabytes=megabytes, **json.loads(Path("peer").read_text()))

    theirs, mine = best(polars), ours(*words)
    share = f"1x in 25% of its memory, here {mine.megabytes / theirs.megabytes:.0%}"
    return goal, share, mine, theirs


def joining(rows):
    for extension in FORMATS:
        posts, guesses, _ = write_inputs(rows, extension)
        words = "export", posts, "--join", guesses, "--on", "id", "-o", "ours.jsonl"
        yield compare("join", f"--join, {extension}", words, [posts, guesses])
        with open("ours.jsonl", "rb") as mine, open("theirs.jsonl", "rb") as theirs:
            for a, b in zip(mine, theirs, strict=True):
                assert a == b or json.loads(a) == json.loads(b), (a, b)


def comparing(rows):
    for extension in FORMATS:
        posts, _, revised = write_inputs(rows, extension)
        words = "diff", posts, revised, "--id", "id", "--json"
        yield compare("diff", f"diff, {extension}", words, [posts, revised])
        with open("stdout") as mine, open("theirs.jsonl") as theirs:
            for a, b in zip(map(json.loads, mine), map(json.loads, theirs), strict=True):
                assert a == {key: value for key, value in b.items() if value is not None}, (a, b)


def polars_join(posts, guesses):
    return posts.join(guesses, on="id", how="left", maintain_order="left")


def polars_diff(old, new):
    import polars as pl

    fields = "label", "stars", "text"
    both = new.with_row_index("row").join(old.with_row_index("old_row"), on="id", how="full")
    differ = [pl.col(name).ne_missing(pl.col(f"{name}_right")) for name in fields]
    is_removed, is_added = pl.col("row").is_null(), pl.col("old_row").is_null()
    is_changed = ~is_removed & ~is_added
    names = pl.concat_list(pl.when(flag).then(pl.lit(name)) for flag, name in zip(differ, fields))
    return (
        both.filter(pl.any_horizontal(differ))
        .select(
            change=pl.when(is_removed)
            .then(pl.lit("removed"))
            .when(is_added)
            .then(pl.lit("added"))
            .otherwise(pl.lit("changed")),
            row=pl.coalesce("row", "old_row"),
            old_row=pl.when(is_changed).then("old_row"),
            fields=pl.when(is_changed).then(names.list.drop_nulls()),
        )
        .sort(pl.col("change") != "removed", "row")
    )


def run_polars(job, *paths):
    import polars  # noqa: F401
    from peers import polars_scan

    cpu, wall = time.process_time(), time.perf_counter()
    query = {"join": polars_join, "diff": polars_diff}[job](*map(polars_scan, paths))
    query.sink_ndjson("theirs.jsonl")
    print(json.dumps({"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


if __name__ == "__main__":
    run_polars(*sys.argv[1:])
