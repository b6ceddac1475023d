"""The benchmarks' inputs. Each is made once, in the current folder."""

import csv
import functools
import gzip
import itertools
import json
import random
from pathlib import Path

import duckdb

MB = 1_000_000
FIELDS = ["id", "group", "label", "stars", "score", "ok", "day", "text"]


def made(write):
    """Turns write(file, ...) into a function that returns the file's name."""

    @functools.wraps(write)
    def name(*args):
        stem, extension = write.__name__.rsplit("_", 1)
        path = Path("-".join(map(str, [stem, *args])) + "." + extension)
        if not path.exists():
            with open(f"{path}.partial", "w", newline="") as file:
                write(file, *args)
            Path(f"{path}.partial").rename(path)
        return str(path)

    return name


@functools.cache
def passages():
    """Distinct passages of about 1 kB."""
    found = {}
    for path in sorted(Path("manual").rglob("*.rst.gz")):
        if "translations" not in path.parts:
            passage = ""
            for paragraph in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
                words = " ".join(paragraph.split())
                if sum(map(str.isalpha, words)) > 0.6 * len(words):
                    passage += words + "\n\n"
                if len(passage) > 800:
                    found[passage.strip()] = None
                    passage = ""
    return list(found)


def take(items, size):
    total = 0
    for item in items:
        yield item
        if (total := total + len(str(item))) >= size:
            return


@made
def text_jsonl(file, megabytes):
    assert sum(map(len, passages())) > 10 * MB
    for n, text in enumerate(take(itertools.cycle(passages()), megabytes * MB)):
        print(
            json.dumps({"id": n, "label": n * n % 3, "text": text}, ensure_ascii=False), file=file
        )


@made
def table_csv(file, megabytes):
    rng = random.Random(1)
    whole = " ".join(passages())
    texts = (
        whole[at : at + rng.randint(40, 400)].strip()
        for at in iter(lambda: rng.randrange(len(whole) - 400), None)
    )
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(FIELDS)
    if megabytes > 300:
        body = Path(table_csv(300)).read_text().partition("\n")[2]
        file.writelines([body] * (megabytes // 300))
        return
    for n, text in enumerate(take(texts, megabytes * MB * 0.82)):
        label = rng.choices(["pos", "neg", "neu"], [70, 24, 6])[0]
        writer.writerow(
            [
                n,
                f"g{rng.randrange(5000)}",
                label,
                rng.randint(1, 5),
                round(rng.random(), 4),
                rng.choice(["true", "false"]),
                f"day {rng.randrange(365)}",
                text,
            ]
        )


def converted(source, extension, options):
    path = Path(source).with_suffix(extension)
    if not path.exists():
        duckdb.sql(
            f"set enable_progress_bar = false; copy (from '{source}') to '{path}' ({options})"
        )
    return str(path)


def table_jsonl(megabytes):
    return converted(table_csv(megabytes), ".jsonl", "format json")


def table_parquet(megabytes):
    return converted(table_csv(megabytes), ".parquet", "format parquet")


@made
def sized_jsonl(file, megabytes):
    block = Path(text_jsonl(2)).read_text()
    file.writelines([block] * (megabytes // 2))


@made
def keys_csv(file, rows):
    rng = random.Random(1)
    file.write("group,label\n")
    file.writelines(f"g{rng.randrange(rows // 20)},{rng.randrange(100) < 6}\n" for _ in range(rows))


@made
def labelled_csv(file, rows):
    file.write("id,label,text\n")
    for n in range(rows):
        label = "neg" if n % 4 == 0 else "neu" if n == 1 else "pos"
        file.write(f"{n},{label},Review {n} says what it thinks of the thing.\n")


@made
def numbers_csv(file, rows):
    rng = random.Random(1)
    file.write("a,b,c,d,e,f\n")
    file.writelines(
        f"{rng.random():.4f},{rng.randrange(90)},{rng.gauss(0, 9):.2f},k{rng.randrange(8)},t{rng.randrange(5)},{rng.choice('yn')}\n"
        for _ in range(rows)
    )


@made
def wide_csv(file, columns):
    for row in range(101):
        print(
            ",".join(f"{'v' if row else 'c'}{row * column or column}" for column in range(columns)),
            file=file,
        )


@made
def cell_jsonl(file, megabytes):
    print(json.dumps({"text": "some words. " * (megabytes * MB // 12) + "THE END"}), file=file)


@made
def unbroken_jsonl(file, size):
    rng = random.Random(1)
    print(json.dumps({"text": "".join(rng.choices("etaoinshrdlu", k=size))}), file=file)


@made
def copies_jsonl(file, distinct):
    words = [word for word in " ".join(passages()[:2000]).split() if word.isascii()]
    for n in range(1000):
        print(
            json.dumps(
                {"text": " ".join(random.Random(n % distinct).choices(words, k=2000))[:7000]}
            ),
            file=file,
        )


@made
def planted_jsonl(file, megabytes):
    """Every tenth row nearly repeats the one before it."""
    before = ""
    for n, text in enumerate(take(passages(), megabytes * MB)):
        before = before + " Thanks." if n % 10 == 9 else text
        print(json.dumps({"text": before}), file=file)
