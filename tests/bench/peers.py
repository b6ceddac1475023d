"""Python's tools, each used as its manual advises. `peers.py JOB ARGUMENTS...` runs one.

A job is a generator. What comes before its first `yield`, such as imports, is not timed, and what
comes after its second makes the answer that is compared with ours.
"""

import json
import sys
import time
from pathlib import Path


def read_texts(path):
    return [json.loads(line)["text"] for line in open(path)]


def digest(rows):
    """Of lists of integers, or of lists of pairs."""
    return hash(
        tuple(hash(tuple(tuple(x) if isinstance(x, list) else x for x in row)) for row in rows)
    )


def polars_scan(path):
    import polars

    return {"csv": polars.scan_csv, "jsonl": polars.scan_ndjson, "parquet": polars.scan_parquet}[
        path.split(".")[-1]
    ](path)


def polars_convert(path):
    import polars  # noqa: F401

    yield
    polars_scan(path).sink_ndjson("theirs.jsonl")
    yield


def duckdb_convert(path):
    import duckdb

    yield
    duckdb.sql(f"copy (from '{path}') to 'theirs.jsonl' (format json)")
    yield


def polars_parquet(path, stars=None):
    """With snappy, as ours and DuckDB's are. Its default, zstd, is slower and smaller."""
    import polars

    yield
    rows = polars_scan(path)
    rows = rows.filter(polars.col("stars") > int(stars)) if stars else rows
    rows.sink_parquet("theirs.parquet", compression="snappy")
    yield


def duckdb_parquet(path, stars=None):
    import duckdb

    yield
    where = f"where stars > {stars}" if stars else ""
    duckdb.sql(f"copy (from '{path}' {where}) to 'theirs.parquet'")
    yield


def polars_stats(path):
    import polars as pl

    yield
    every = pl.all()
    figures = (
        polars_scan(path)
        .select(
            every.null_count().name.suffix(" nulls"),
            every.approx_n_unique().name.suffix(" distinct"),
            every.min().name.suffix(" min"),
            every.max().name.suffix(" max"),
            pl.col(pl.Int64, pl.Float64).mean().name.suffix(" mean"),
            pl.col(pl.String).str.len_chars().median().name.suffix(" length"),
        )
        .collect(engine="streaming")
    )
    yield
    yield figures["id max"][0]


def duckdb_stats(path):
    import duckdb

    yield
    figures = duckdb.sql(f"summarize from '{path}'").fetchall()
    yield
    yield int(figures[0][3])


def polars_split(path):
    import polars as pl

    yield
    rows = polars_scan(path).collect()
    held = rows.select(pl.int_range(pl.len()).shuffle(0) < (len(rows) + 4) // 5).to_series()
    for name, part in ("train", rows.filter(~held)), ("test", rows.filter(held)):
        (part.write_csv if path.endswith("csv") else part.write_ndjson)(f"theirs.{name}")
    yield
    yield held.sum()


def duckdb_split(path):
    import duckdb

    yield
    duckdb.sql(f"create table t as select *, random() as r from '{path}'")
    held = (duckdb.sql("select count(*) from t").fetchall()[0][0] + 4) // 5
    (edge,) = duckdb.sql(f"select r from t order by r limit 1 offset {held}").fetchall()[0]
    for name, test in ("train", ">="), ("test", "<"):
        duckdb.execute(
            f"copy (select * exclude r from t where r {test} {edge!r}::double) to 'theirs.{name}' (format {'csv' if path.endswith('csv') else 'json'})"
        )
    yield
    yield held


def duckdb_row(path, row):
    import duckdb

    yield
    found = duckdb.sql(
        f"select * exclude file_row_number from read_parquet('{path}', file_row_number = true) where file_row_number = {row}"
    ).fetchall()[0]
    yield
    yield found[-1]


def jinja2_render(path, source):
    import jinja2

    yield
    template = jinja2.Template(source)
    with open(path) as lines, open("theirs.jsonl", "w") as out:
        out.writelines(
            json.dumps({"text": template.render(json.loads(line))}, ensure_ascii=False) + "\n"
            for line in lines
        )
    yield


def tokenizers_encode(path, model):
    from tokenizers import Tokenizer

    tokenizer, texts = Tokenizer.from_pretrained(model), read_texts(path)
    yield
    rows = [
        (each.ids, each.offsets)
        for at in range(0, len(texts), 1000)
        for each in tokenizer.encode_batch(texts[at : at + 1000])
    ]
    yield
    yield [digest(ids for ids, _ in rows), digest(offsets for _, offsets in rows)]


def gigatoken_encode(path, model):
    import awkward
    import gigatoken

    yield
    tokenizer = gigatoken.Tokenizer(model)
    rows = tokenizer.encode_files(gigatoken.JsonlFileSource([path]), parallel=False)
    ids = awkward.to_numpy(awkward.flatten(rows))
    ids.astype("<u2" if tokenizer.vocab_size <= 65536 else "<u4", copy=False).tofile("theirs.bin")
    yield


def tokenizers_load(path):
    from tokenizers import Tokenizer

    yield
    tokenizer = Tokenizer.from_file(path)
    yield
    yield tokenizer.encode("Hello there").ids


def tiktoken_encode(path, model):
    import tiktoken
    from huggingface_hub import hf_hub_download

    shown = [*range(33, 127), *range(161, 173), *range(174, 256)]
    byte_of = {chr(b): b for b in shown} | {
        chr(256 + i): b for i, b in enumerate(sorted(set(range(256)) - set(shown)))
    }
    vocab = json.loads(Path(hf_hub_download(model, "tokenizer.json")).read_text())["model"]["vocab"]
    ranks = {
        bytes(byte_of[c] for c in token): i
        for token, i in vocab.items()
        if token != "<|endoftext|>"
    }
    pattern = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
    encoding, texts = (
        tiktoken.Encoding("gpt2", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}),
        read_texts(path),
    )
    yield
    rows = [encoding.encode_ordinary(text) for text in texts]
    yield
    yield [digest(rows)]


def sentencepiece_encode(path, model):
    import sentencepiece

    processor, texts = sentencepiece.SentencePieceProcessor(model), read_texts(path)
    yield
    rows = processor.encode(texts)
    yield
    yield [digest(rows)]


def datasets_pipeline(path, model):
    import tempfile

    import datasets
    import jinja2
    from transformers import AutoTokenizer

    datasets.disable_progress_bars()
    AutoTokenizer.from_pretrained(model)
    with tempfile.TemporaryDirectory(dir=".") as cache:
        yield
        tokenizer, template = (
            AutoTokenizer.from_pretrained(model),
            jinja2.Template("Passage {{ id }}: {{ text }}"),
        )
        rows = datasets.Dataset.from_json(path, cache_dir=cache).filter(
            lambda batch: [label != 0 for label in batch["label"]], batched=True
        )
        splits = rows.train_test_split(0.2, seed=0).map(
            lambda batch: {
                "input_ids": tokenizer(
                    [template.render(id=i, text=t) for i, t in zip(batch["id"], batch["text"])]
                )["input_ids"]
            },
            batched=True,
            remove_columns=rows.column_names,
        )
        for name, split in splits.items():
            split.to_json(f"theirs.{name}")
        yield
        yield [digest(splits["test"]["input_ids"])]


def datasketch_search(path):
    import unicodedata

    from datasketch import MinHash, MinHashLSH

    yield
    texts = [
        " ".join(unicodedata.normalize("NFKC", text).casefold().split())
        for text in read_texts(path)
    ]
    grams = [{text[i : i + 5].encode() for i in range(len(text) - 4)} for text in texts]
    index, found = MinHashLSH(threshold=0.8, num_perm=128), set()
    for row, sketch in enumerate(MinHash.generator(grams, num_perm=128)):
        if any(
            len(grams[row] & grams[other]) >= 0.8 * len(grams[row] | grams[other])
            for other in index.query(sketch)
        ):
            found.add(row)
        index.insert(row, sketch)
    yield
    yield sorted(found)


def sklearn_encode(path, to):
    import numpy
    import pandas
    from sklearn.compose import make_column_transformer
    from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

    yield
    table = pandas.read_csv(path)
    categories = [list(table[name].value_counts().index) for name in "def"]
    values = make_column_transformer(
        (MinMaxScaler((-1, 1)), list("abc")),
        (OneHotEncoder(categories=categories, sparse_output=False), list("def")),
    ).fit_transform(table)
    if to == "npy":
        numpy.save("theirs.npy", values)
    else:
        pandas.DataFrame({"values": list(values)}).to_json(
            "theirs.jsonl", orient="records", lines=True, double_precision=15
        )
    yield
    yield values[0].round(9).tolist()


if __name__ == "__main__":
    job = globals()[sys.argv[1]](*sys.argv[2:])
    next(job)
    cpu, wall = time.process_time(), time.perf_counter()
    next(job)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(json.dumps({"cpu": cpu, "wall": wall, "answer": next(job, None)}))
