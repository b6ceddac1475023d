"""--join and diff against polars, on seeded random tables in three formats."""

import json
import random

import polars as pl
import pytest

KEYS = {
    "word": (
        pl.String,
        lambda n: ["a,b", "A", "a", " a", "茶", "x" * 70_000][n] if n < 6 else f"k{n}",
    ),
    "number": (pl.Int64, lambda n: [2**53, 2**53 + 1, -(2**63)][n] if n < 3 else n - 20),
}
VALUES = {
    "text": (pl.String, ["plain", 'a "quote", and\na line', "面白い", None]),
    "score": (pl.Float64, [0.1, 0.1 + 1e-16, -2.5, 1e-300, None]),
    "ok": (pl.Boolean, [True, False]),
}


def make_table(draw, keys):
    """Its first row has no null, so that a column has its type in any format. No row is all null,
    which in a CSV is no row."""
    columns = {name: pl.Series(values, dtype=KEYS[name][0]) for name, values in keys.items()}
    count = len(keys["word"])
    for name, (dtype, pool) in VALUES.items():
        columns[name] = pl.Series([pool[0], *draw.choices(pool, k=count - 1)], dtype=dtype)
    return pl.DataFrame(columns)


def draw_keys(draw, count, spread):
    def one(make):
        return None if draw.random() < 0.05 else make(draw.randrange(spread))

    return {
        name: [make(7), *(one(make) for _ in range(count - 1))] for name, (_, make) in KEYS.items()
    }


def save(draw, table, stem):
    name = f"{stem}.{draw.choice(['csv', 'jsonl', 'parquet'])}"
    {"csv": table.write_csv, "jsonl": table.write_ndjson, "parquet": table.write_parquet}[
        name.split(".")[1]
    ](name)
    return name


@pytest.mark.parametrize("seed", range(8))
def test_a_join_gives_polars_rows(fl, seed):
    draw = random.Random(seed)
    count, spread = (60, 12) if seed < 6 else (12_000, 9_000)
    left, right = (make_table(draw, draw_keys(draw, count, spread)) for _ in range(2))
    right = right.rename({"ok": "good"})
    names = save(draw, left, "left"), save(draw, right, "right")
    for how in "left", "inner", "semi", "anti":
        on = draw.choice([["word"], ["number"], ["word", "number"]])
        wanted = left.join(right, on=on, how=how, maintain_order="left_right")
        flags = "--threads", draw.choice([1, 3]), "--memory", draw.choice(["1kB", "1GB"])
        done = fl.run(
            "export", names[0], "--join", names[1], "--on", ",".join(on), "--how", how, *flags
        )
        rows = [list(json.loads(line).items()) for line in done.stdout.splitlines()]
        assert rows == [list(row.items()) for row in wanted.to_dicts()]
        unmatched = left.join(right, on=on, how="anti").height
        if how == "left":
            assert f"{unmatched:,} rows: no match" in done.stderr


def differences_by_id(old, new):
    fields = [name for name in new.columns if name != "word"]
    old, new = old.with_row_index("old_row"), new.with_row_index("row")
    for row in old.join(new, on="word", how="anti", maintain_order="left")["old_row"]:
        yield {"change": "removed", "row": row}
    both = new.join(old, on="word", how="left", maintain_order="left")
    flags = (pl.col(name).ne_missing(pl.col(f"{name}_right")) for name in fields)
    for row, old_row, *differ in both.select("row", "old_row", *flags).rows():
        if old_row is None:
            yield {"change": "added", "row": row}
        elif any(differ):
            changed = [name for name, differs in zip(fields, differ) if differs]
            yield {"change": "changed", "row": row, "old_row": old_row, "fields": changed}


def differences_by_content(old, new):
    on = [*old.columns, "copy"]
    old, new = (
        table.with_columns(copy=pl.int_range(pl.len()).over(on[:-1])).with_row_index("row")
        for table in (old, new)
    )
    for change, a, b in ("removed", old, new), ("added", new, old):
        alone = a.join(b, on=on, how="anti", nulls_equal=True, maintain_order="left")
        yield from ({"change": change, "row": row} for row in alone["row"])


@pytest.mark.parametrize("seed", range(8))
def test_a_diff_finds_what_polars_finds(fl, seed):
    draw = random.Random(seed)
    count = 80 if seed < 6 else 20_000
    tables = []
    for _ in range(2):
        ids = draw.sample(range(count), count * 9 // 10)
        words, numbers = [KEYS["word"][1](n) for n in ids], [2**53 + n % 2 for n in ids]
        tables.append(make_table(draw, {"word": words, "number": numbers}))
    flags = "--json", "--threads", draw.choice([1, 3]), "--memory", draw.choice(["1kB", "1GB"])
    names = save(draw, tables[0], "old"), save(draw, tables[1], "new")
    assert fl.rows("diff", *names, "--id", "word", *flags) == list(differences_by_id(*tables))
    tables = [table.drop("word") for table in tables]
    assert fl.rows("diff", *names, "--drop", "word", *flags) == list(
        differences_by_content(*tables)
    )
