"""Random pipelines, held to what is true of every one.

FIELDLENS_PIPELINES=2000 runs that many, and FIELDLENS_PIPELINES=500-600 those seeds.
"""

import gzip
import json
import os
import random
from itertools import pairwise
from pathlib import Path

import pytest
from test_rounds import is_last_round

*FIRST, END = map(int, os.environ.get("FIELDLENS_PIPELINES", "100").split("-"))
WORDS = ["tent", "lamp", "arrived", "early", "broken", "the", "box", "café", "面白い", "unboxed"]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "un", "##box", "##ed", *WORDS[:7]]
SHOPS = [f"g{n}" for n in range(0, 12, 2)]
CHAT = "{% for m in messages %}{{ m.role }}: {{ m.content }} [SEP] {% endfor %}"
PROMPT = "{% if id % 11 %}Say {{ text }} ||| {{ group }}{% endif %}"
TASK = "doc_to_text: 'Say {{ text }}'\ndoc_to_target: group\n"
SHOT = ["--shots", 1, "--shots-from", "train"]


def make_row(draw, number):
    words = draw.choices(WORDS, k=draw.choice([1, 2, 3, 5, 8, 20]))
    text = " ".join(words)
    turns = [{"role": "user", "content": text}, {"role": "assistant", "content": words[0]}]
    return {
        "id": number,
        "text": text,
        "question": draw.choice(WORDS),
        "label": draw.choice(["neg", "neu", "pos"]),
        "group": f"g{draw.randrange(12)}",
        "score": draw.choice([None, 0.5, 1.25, -3.5, number / 8]),
        "items": draw.choices(range(5), k=draw.choice([0, 1, 1, 2, 3])),
        "meta": {"shop": draw.randrange(4), "note": draw.choice([None, "ok"])},
        "words": words,
        "tags": draw.choices(["O", "B-X", "I-X"], k=len(words)),
        "answers": {"text": [words[-1]], "answer_start": [len(text) - len(words[-1])]},
        "input_ids": [len(word) for word in words],
        "loss_mask": [1] * len(words),
        "messages": turns[: 1 if number % 13 == 5 else 2],
        "prompt": turns[:1],
        "completion": turns[1:],
        "chosen": turns[1:],
        "rejected": [turns[1] | {"content": text}],
    }


def make_source(fl, draw, seed):
    """Returns its operands and the rows of each split. Every file starts a chunk."""
    kind = draw.choice(["files", "files", "files", "damaged", "long", "parquet", "splits", "mixed"])
    rows = [make_row(draw, n) for n in range(draw.choice([40, 60, 90, 300]))]
    if kind == "long":
        rows = [row | {"filler": "x" * (600_000 // len(rows))} for row in rows]
        return [fl.write("long.jsonl", rows), "--drop", "filler"], [rows]
    if kind == "splits":
        fl.write("data/train-0.jsonl", rows[:15])
        fl.write("data/train-1.jsonl", rows[15:-10])
        fl.write("data/extra.jsonl", rows[-10:])
        card = "[{split: train, path: train-*}, {split: extra, path: extra.jsonl}]"
        fl.write("data/README.md", f"---\nconfigs:\n- config_name: a\n  data_files: {card}\n---\n")
        return ["data"], [rows[:-10], rows[-10:]]
    cuts = [0, *sorted(draw.sample(range(1, len(rows)), draw.randrange(2, 9))), len(rows)]
    names = [fl.write(f"{a:03}.jsonl", rows[a:b]) for a, b in pairwise(cuts)]
    if kind == "parquet":
        fl.run("split", *names, "--size", "b=10", "--no-shuffle", "--to", "parquet", "-o", "made")
        return ["made/train.parquet", "made/b.parquet", "--split", "train"], [rows]
    if kind == "mixed":
        fl.run("export", names[0], "--set", "id=id", "--save-recipe", "first.fieldlens")
        words = [word for name in ["first.fieldlens", *names[1:]] for word in ("--mix", name)]
        words += ["--size", len(rows)]
        return words, [fl.rows("export", *words, "--seed", seed)]
    if kind == "damaged":
        for name in draw.sample(names, 2):
            fl.write(name, Path(name).read_text() + '{"id": oops}\n')
        return [*names, "--skip-bad-rows"], [rows]
    names[1] = fl.write(names[1] + ".gz", gzip.compress(Path(names[1]).read_bytes()))
    return names, [rows]


def firsts(rows, *fields):
    seen = {}
    for row in rows:
        seen.setdefault(tuple(row[field] for field in fields), row)
    return list(seen.values())


def draw_steps(draw, fewest):
    """Returns the flags, and a function for each step that Python can follow, else None."""
    k, n = draw.randrange(2, 6), draw.randrange(fewest // 2, fewest + 5)
    how, keeps = [("left", lambda _: True), ("inner", bool), ("anti", lambda is_in: not is_in)][
        k % 3
    ]
    steps = [
        (["--where", f"id % {k} != 1"], lambda rows: [r for r in rows if r["id"] % k != 1]),
        (["--where", "not 12 < id < 33"], lambda rows: [r for r in rows if not 12 < r["id"] < 33]),
        (["--set", "question=question ~ ' the'"], lambda rows: rows),
        (["--set", "fresh=id if id > 20 else none"], lambda rows: rows),
        (["--class-label", "label"], lambda rows: rows),
        (["--flatten", "meta"], lambda rows: rows),
        (["--to-messages"], lambda rows: rows),
        (["--explode", "items"], lambda rows: [r for r in rows for _ in r["items"]]),
        (["--head", n], lambda rows: rows[:n]),
        (["--rows", "3,0,0,1-3"], lambda rows: [rows[i] for i in (3, 0, 0, 1, 2, 3)]),
        (["--exclude-rows", "0,2"], lambda rows: rows[1:2] + rows[3:]),
        (["--dedupe", "group,label"], lambda rows: firsts(rows, "group", "label")),
        (["--sort", "group"], lambda rows: sorted(rows, key=lambda r: r["group"])),
        (
            ["--sort-by-length", "text", "--descending"],
            lambda rows: sorted(rows, key=lambda r: -len(r["text"])),
        ),
        (
            ["--set", "share=6 // (id % 7)", "--skip-bad-rows"],
            lambda rows: [r for r in rows if r["id"] % 7],
        ),
        (["--where", "[0, 1, 1] | random"], None),
        (["--dedupe-near", "text"], None),
        (["--decontaminate", "quiz.jsonl", "--field", "text", "--ngram", 3], None),
        (
            ["--join", "shops.csv", "--on", "group=name", "--how", how, "--memory", "1kB"],
            lambda rows: [r for r in rows if keeps(r["group"] in SHOPS)],
        ),
        (["--sample", n], None),
        (["--shuffle"], None),
    ]
    chosen = draw.sample(steps, draw.randrange(5))
    return [word for flags, _ in chosen for word in flags], [follow for _, follow in chosen]


def draw_split(draw):
    sizes = draw.choice(
        ["", "", "--test-size 0.3", "--test-size 2 --validation-size 0.2", "--folds 2"]
        + ["--test-size 0.2 --folds 3", "--train-size 0.5 --test-size 0.25", "--train-rows 0,2"]
    )
    ways = ["", "", "--stratify label", "--group group", "--no-shuffle", "--like sklearn"]
    ways += ["--time id", "--group-duplicates text", "--stratify label --group group"]
    if "test" in sizes:
        ways += ["--drop-leaks text", "--only test"]
    return f"{sizes} {draw.choice(ways) if 'size' in sizes or 'folds' in sizes else ''}".split()


def draw_model(fl, draw):
    """A template, a tokenizer, both or neither; and whether the rows can be packed."""
    tokenizer = ["--tokenizer", fl.write("vocab.txt", "\n".join(VOCABULARY) + "\n")]
    prompt = ["--template-text", PROMPT, *draw.choice([[], [], ["--shots", "1"]])]
    chat = ["--chat", fl.write("chat.jinja", CHAT)]
    cut = draw.choice([[], ["--max-length", "14"]])
    windows = ["--max-length", "12", "--stride", "2"]
    pair = ["--field", "question", "--pair", "text", "--spans", "answers"]
    models = [
        ([], False),
        (prompt, False),
        (chat, False),
        (["--eval-task", fl.write("task.yaml", TASK), *draw.choice([[], SHOT])], False),
        (["--jinja-text", "{{ text }} {{ words | random }}"], False),
        (["--jinja-text", "{{ 6 // (id % 5) }}", "--skip-bad-rows", *tokenizer], True),
        (prompt + tokenizer + cut, False),
        (prompt + tokenizer + ["--causal"], True),
        (chat + tokenizer + cut, True),
        (chat + tokenizer + cut + ["--field", "completion"], True),
        (chat + draw.choice([[], tokenizer + cut]) + ["--field", "chosen"], False),
        (tokenizer + ["--field", "text"] + cut, True),
        (tokenizer + ["--field", "text", "--emit", "input_ids,window"] + windows, False),
        (tokenizer + ["--field", "words", "--tags", "tags"] + cut, True),
        (tokenizer + pair + cut, False),
        (["--continuous", "id", "--discrete", "group", "--fields", "id,group,label,text"], False),
    ]
    if draw.random() < 0.08:
        return ["--fields", "id,group,label,text,input_ids,loss_mask"], True
    flags, packs = draw.choice(models)
    return flags + (["--carry", "id"] if flags else []), packs


def draw_batches(draw, is_tokenized, packs):
    flags = []
    if packs and draw.random() < 0.6:
        flags += ["--pack", draw.choice([12, 30, 200]), "--too-long"]
        flags += [draw.choice(["drop", "truncate"])]
        if draw.random() < 0.5:
            flags += ["--pack-strategy", "bfd", "--pack-window", draw.choice([1, 7, 1000])]
    if draw.random() < 0.45:
        in_tokens = is_tokenized and draw.random() < 0.3
        size = draw.choice([40, 300] if in_tokens else [1, 3, 8, 50])
        flags += ["--batch-size", size] + ["--in-tokens"] * in_tokens
    if is_tokenized and draw.random() < 0.15:
        flags += ["--token-budget", draw.choice([60, 400])]
    if is_tokenized and ("--pack" in flags or "--batch-size" in flags):
        flags += draw.choice([[], ["--pad", "left"], ["--pad", "right"]])
    return flags


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def left_out(folder):
    return sum(line["rows"] for line in manifest(folder)["left_out"])


def row_files(folder):
    return [file for file in manifest(folder)["files"] if file.get("split")]


def count_examples(rows, batches):
    """The rows that went into these batches, sequences or windows."""
    if "--batch-size" in batches:
        rows = [dict(zip(batch, row)) for batch in rows for row in zip(*batch.values())]
    if "--pack" in batches:
        return sum(length > 0 for row in rows for length in row["seq_lengths"])
    return sum(row.get("window", 0) == 0 for row in rows)


def check_steps(fl, words, splits, follows):
    """Returns how many rows the steps give."""
    fl.run("split", *words, "--fields", "id", "-o", "steps")
    given = [fl.read(Path("steps", file["path"])) for file in row_files("steps")]
    if None not in follows:
        for rows, written in zip(splits, given, strict=True):
            for follow in follows:
                rows = follow(rows)
            assert [row["id"] for row in written] == [row["id"] for row in rows]
    count = sum(map(len, given))
    lines = sum(map(len, splits)) + sum(b"oops" in p.read_bytes() for p in Path().glob("*.jsonl"))
    assert manifest("steps")["source_rows"] == lines
    if "--explode" not in words and "--rows" not in words:
        assert count + left_out("steps") == lines
    return count


def check_accounts(fl, count, batches):
    paths = [file["path"] for file in row_files("whole")]
    written = 0
    for file in row_files("whole"):
        rows = fl.read(Path("whole", file["path"]))
        assert len(rows) == file["rows"]
        folder = os.path.dirname(file["path"])
        if not folder or (folder == "fold-0" and "train.jsonl" not in paths):
            written += count_examples(rows, batches)
    assert written + left_out("whole") - left_out("steps") == count


def check_shards(fl, draw, in_rounds):
    count = draw.choice([2, 3, 3, 5])
    fl.run("plan", "whole", "--shards", count, *["--rounds"] * in_rounds, "-o", "plan")
    if draw.random() < 0.2 and not in_rounds:
        Path("plan/passes.bin").unlink()
    while not Path("plan/manifest.json").exists():
        is_last = not in_rounds or is_last_round("plan")
        for shard in draw.sample(range(count), count):
            fl.run("run", "plan", "--shard", shard, "--threads", draw.choice([1, 3]))
        fl.run("merge", "plan", status=0 if is_last else 3)
    whole, merged = fl.files("whole"), fl.files("plan")
    for path in (file["path"] for file in row_files("whole")):
        pieces = [merged[f"{path[:-6]}-{k:05}-of-{count:05}.jsonl"] for k in range(count)]
        assert b"".join(pieces) == whole[path]
    for key in "left_out", "noted", "source_rows":
        assert sorted_lines(manifest("plan")[key]) == sorted_lines(manifest("whole")[key])


def sorted_lines(lines):
    """A shard may meet the reasons in another order."""
    return sorted(lines, key=str) if isinstance(lines, list) else lines


def check_format(fl, draw):
    to = draw.choice(["parquet", "parquet", "arrow", "json", "jsonl.zst", "csv", "npy"])
    done = fl.run("run", "whole", "--to", to, "-o", "other", status=None if to == "npy" else 0)
    if done.returncode:
        assert not Path("other").exists()
        return
    files = list(zip(row_files("whole"), row_files("other"), strict=True))
    assert all(ours["rows"] == other["rows"] for ours, other in files)
    ours, other = draw.choice(files)
    if to != "npy" and ours["rows"]:
        rows = fl.read(Path("whole", ours["path"]))
        again = fl.rows("export", Path("other", other["path"]))
        assert len(again) == len(rows) if to == "csv" else again == rows


# What the drawn rows may be too few for.
REFUSALS = ["would be empty", "no rows to split", "too few", "smaller sizes", "ask for fewer"]
REFUSALS += ["other usable row"]


@pytest.mark.parametrize("seed", range(*FIRST, END))
def test_a_pipeline_gives_the_same_rows_every_way(fl, seed):
    draw = random.Random(seed)
    source, splits = make_source(fl, draw, seed)
    fl.write("quiz.jsonl", [{"text": f"{a} {b} {a}"} for a in WORDS for b in WORDS[:2]])
    fl.write("shops.csv", "name,town\n" + "".join(f"{name},near {name}\n" for name in SHOPS))
    steps, follows = draw_steps(draw, len(splits[0]))
    model, packs = draw_model(fl, draw)
    batches = draw_batches(draw, "--tokenizer" in model or packs, packs)
    if "--mix" in source and "--token-budget" in batches:  # it has a size
        at = batches.index("--token-budget")
        del batches[at : at + 2]
    before = [*source, *steps, "--seed", seed]
    words = [*before, *draw_split(draw), *model, *batches]
    print("split", *words)

    done = fl.run("split", *words, "--threads", 1, "-o", "whole", status=None)
    if done.returncode:
        assert any(refusal in done.stderr for refusal in REFUSALS), done.stderr
        assert (
            fl.run("split", *words, "--threads", 4, "-o", "whole", status=1).stderr == done.stderr
        )
        assert not Path("whole").exists()
        return
    check_accounts(fl, check_steps(fl, before, splits, follows), batches)
    replay = fl.run("run", "whole", "--threads", 4, "-o", "again")
    assert fl.files("again") == fl.files("whole")
    assert "no effect" not in replay.stderr
    check_shards(fl, draw, in_rounds=seed % (8 if seed < 100 else 2) == 0)
    check_format(fl, draw)
