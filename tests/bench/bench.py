"""Each benchmark checks that both sides agree, and prints its ratios from this one run."""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import time
from pathlib import Path

import inputs
import polars
from corpus import file_of, ids_of_corpus, offsets_of_corpus, qwen3_json
from huggingface_hub import hf_hub_download
from joins import comparing, joining
from measure import FIELDLENS, Screen, best, clear, command, ours, peer
from mixing import mixing
from near import deduplicating
from overlap import decontaminating
from peers import digest
from reading import into_pyarrow
from remote import remote_lines
from rounds import rounds, rounds_of_keys
from templates import rendering_many
from tuning import packed_chats

MODELS = {
    "WordPiece": "google-bert/bert-base-uncased",
    "byte-level BPE": "openai-community/gpt2",
    "Unigram": "google-t5/t5-small",
}
TEMPLATE = "Review {{ id }} of {{ group | upper }}: {{ text | trim }}\n{% if stars > 3 %}Liked{% else %}Disliked{% endif %}. Is it {{ ['pos', 'neg', 'neu'] | join(', ') }}? {{ label }}"


def report(job, goal, mine, *peers):
    other = min(peers, key=lambda cost: cost.cpu)
    print(
        f"{job:30} {other.cpu / mine.cpu:5.1f}x CPU {other.wall / mine.wall:5.1f}x wall  (goal {goal}; ours {mine.cpu:.3f} s, {mine.megabytes:.0f} MB; "
        + "; ".join(f"{cost.name} {cost.cpu:.3f} s, {cost.megabytes:.0f} MB" for cost in peers)
        + ")",
        flush=True,
    )


def say(job, text):
    print(f"{job:30} {text}", flush=True)


def rows_of(path):
    return map(json.loads, open(path))


def check_same_rows(mine="ours.jsonl", theirs="theirs.jsonl"):
    """Every line is counted, and one in fifty is compared."""
    with open(mine, "rb") as left, open(theirs, "rb") as right:
        for a, b in itertools.islice(zip(left, right, strict=True), 0, None, 50):
            assert json.loads(a) == json.loads(b), (a, b)


def first_screen(words, text):
    def once():
        with Screen(*words) as screen:
            return screen.wait(text)

    return min(once() for _ in range(5))


def opening(scale):
    path = inputs.table_csv(300 * scale)
    mine, theirs = first_screen([FIELDLENS, path], "day "), first_screen(["vd", path], "day ")
    with Screen(FIELDLENS, path) as screen:
        screen.wait("day ")
        os.write(screen.master, b"G")
        time.sleep(2 * scale)
        say(
            "First screen of a CSV",
            f"{theirs / mine:5.1f}x wall  (goal 10x; ours {mine * 1000:.0f} ms, {screen.megabytes():.0f} MB; VisiData {theirs * 1000:.0f} ms)",
        )


def browsing(scale):
    small, large = inputs.sized_jsonl(2), inputs.sized_jsonl(2000)
    ratio = first_screen([FIELDLENS, large], "label") / first_screen([FIELDLENS, small], "label")
    with Screen(FIELDLENS, large) as screen:
        screen.wait("label")
        keys = [screen.press("j", ">") for _ in range(10)]
        assert screen.press("\x0c", "%"), "the index was done before the keys were timed"
        os.write(screen.master, b"G")
        time.sleep(8)
        memory = screen.megabytes()
    export = ours("export", large, "--where", "label", "-o", "ours.jsonl")
    say(
        "2 GB against 2 MB",
        f"first screen {ratio:.2f}x (goal 2x); slowest key while indexing {max(keys) * 1000:.0f} ms; browsing {memory:.0f} MB, export {export.megabytes:.0f} MB (goal 64)",
    )


def counting(scale):
    for path in inputs.table_csv(300 * scale), inputs.table_jsonl(300 * scale):
        mine, counted = ours("info", path, "--rows-only"), int(Path("stdout").read_text())
        theirs = best(lambda path=path: command("wc", "-l", path))
        assert path.endswith("csv") or counted == int(Path("stdout").read_text().split()[0])
        report(f"Counting rows, {path.split('.')[-1]}", "0.33x", mine, theirs)


def stats(scale):
    path = inputs.table_csv(300 * scale)
    mine, largest = ours("stats", path, "--json"), next(rows_of("stdout"))["max"]
    peers = [peer("polars_stats", path), peer("duckdb_stats", path)]
    assert [cost.answer for cost in peers] == [largest] * 2
    report(
        "stats",
        "2.5x",
        mine,
        *peers,
        command("qsv", "stats", "--force", "--cache-threshold", 0, "--cardinality", path),
    )


def converting(scale):
    for name, goal, path in (
        ("CSV", "2.5x", inputs.table_csv(300 * scale)),
        ("Parquet", "1.5x", inputs.table_parquet(300 * scale)),
    ):
        mine, peers = ours("export", path, "-o", "ours.jsonl"), []
        for job in "polars_convert", "duckdb_convert":
            peers.append(peer(job, path))
            check_same_rows()
        if name == "CSV" and scale == 1:
            peers.append(command("qsv", "tojsonl", path, out="theirs.jsonl"))
        report(f"{name} to JSON Lines", goal, mine, *peers)


def parquet(scale):
    for job, path, stars in (
        ("JSON Lines to Parquet", inputs.table_jsonl(300 * scale), []),
        ("Filtering Parquet", inputs.table_parquet(300 * scale), [3]),
    ):
        where = [word for least in stars for word in ("--where", f"stars > {least}")]
        mine, peers, sizes = ours("export", path, *where, "-o", "ours.parquet"), [], []
        for name in "polars_parquet", "duckdb_parquet":
            peers.append(peer(name, path, *stars))
            assert polars.read_parquet("ours.parquet").equals(polars.read_parquet("theirs.parquet"))
            sizes.append(os.path.getsize("theirs.parquet"))
        report(job, "1.5x", mine, *peers)
        say("", f"{os.path.getsize('ours.parquet') / min(sizes):5.2f}x their size  (goal 1.2x)")


def splitting(scale):
    for path in inputs.table_csv(300 * scale), inputs.table_jsonl(300 * scale):
        to = path.split(".")[-1]
        mine, peers = (
            ours("split", path, "--test-size", 0.2, "--to", to, "-o", "ours"),
            [peer("polars_split", path), peer("duckdb_split", path)],
        )
        assert {cost.answer for cost in peers} == {
            json.loads(Path("ours/manifest.json").read_text())["files"][1]["rows"]
        }
        report(f"split, {to}", "2.5x", mine, *peers)


def rendering(scale):
    path = inputs.table_jsonl(30 * scale)
    mine, theirs = (
        ours("render", path, "--jinja-text", TEMPLATE, "-o", "ours.jsonl"),
        peer("jinja2_render", path, TEMPLATE),
    )
    check_same_rows()
    report("render", "15x", mine, theirs)


def compare_tokens(job, goal, path, model, keys, peer_job):
    file = file_of(model)
    theirs, mine = (
        peer(peer_job, path, model),
        ours("tokenize", path, "--tokenizer", file, "--emit", ",".join(keys), "-o", "ours.jsonl"),
    )
    assert theirs.answer == [digest(row[key] for row in rows_of("ours.jsonl")) for key in keys]
    report(job, goal, mine, theirs)


def tokenizing(scale):
    for family, model in MODELS.items():
        compare_tokens(
            f"Ids and offsets, {family}",
            "20x",
            inputs.text_jsonl(10 * scale),
            model,
            ["input_ids", "offsets"],
            "tokenizers_encode",
        )


def ids(scale):
    path = inputs.text_jsonl(10 * scale)
    compare_tokens(
        "Ids, byte-level BPE",
        "5x",
        path,
        MODELS["byte-level BPE"],
        ["input_ids"],
        "tiktoken_encode",
    )
    compare_tokens(
        "Ids, SentencePiece",
        "5x",
        path,
        hf_hub_download(MODELS["Unigram"], "spiece.model"),
        ["input_ids"],
        "sentencepiece_encode",
    )


def pipeline(scale):
    path, model = inputs.text_jsonl(10 * scale), MODELS["WordPiece"]
    theirs = peer("datasets_pipeline", path, model)
    mine = ours(
        "split",
        path,
        "--where",
        "label != 0",
        "--test-size",
        0.2,
        "--like",
        "datasets",
        "--jinja-text",
        "Passage {{ id }}: {{ text }}",
        "--tokenizer",
        file_of(model),
        "--emit",
        "input_ids",
        "-o",
        "ours",
    )
    assert theirs.answer == [digest(row["input_ids"] for row in rows_of("ours/test.jsonl"))]
    report("The whole pipeline", "30x", mine, theirs)


def corpus_ids(scale):
    for result in ids_of_corpus():
        report(*result)


def corpus_offsets(scale):
    for result in offsets_of_corpus():
        report(*result)


def threads(scale):
    words = [
        FIELDLENS,
        "tokenize",
        inputs.text_jsonl(100),
        "--tokenizer",
        file_of(MODELS["WordPiece"]),
        "--threads",
    ]

    def wall(count, copies):
        start = time.perf_counter()
        for child in [
            subprocess.Popen([*words, str(count)], stdout=subprocess.DEVNULL) for _ in range(copies)
        ]:
            assert child.wait() == 0
        return time.perf_counter() - start

    alone, apart, together = map(
        min, zip(*[(wall(1, 1), wall(1, 2), wall(2, 1)) for _ in range(5)])
    )
    say(
        "Two threads",
        f"{100 * apart / 2 / together:.0f}% of two processes' gain (goal 90%; {alone / together:.2f}x against {2 * alone / apart:.2f}x)",
    )


def shards(scale):
    words = "--tokenizer", file_of(MODELS["WordPiece"]), "--emit", "input_ids", "--pack", 2048
    words += "--too-long", "truncate", "--save-recipe", "ours.fieldlens", "--force"
    command(FIELDLENS, "batch", inputs.text_jsonl(100), *words, out=os.devnull)
    clear("ours")
    command(FIELDLENS, "plan", "ours.fieldlens", "--shards", 8, "-o", "ours")

    def cost(shard):
        clear(f"ours/shard-{shard:05}")
        return command(FIELDLENS, "run", "ours", "--shard", shard).cpu

    first, last = map(min, zip(*[(cost(0), cost(7)) for _ in range(5)]))
    say("Last of 8 shards, packed", f"{last / first:.2f}x the first's CPU (goal at most 1.3x)")


def seeking(scale):
    path = inputs.table_parquet(300)
    assert os.path.getsize(path) > 150 * inputs.MB
    pairs = []
    for row in random.Random(1).sample(range(1_000_000), 5):
        pairs.append((ours("export", path, "--rows", row), peer("duckdb_row", path, row)))
        assert next(rows_of("stdout"))["text"] == pairs[-1][1].answer
    with Screen(FIELDLENS, path) as screen:
        screen.wait("day ")
        for row in random.Random(2).sample(range(1_000_000), 20):
            screen.press(f":{row}\r", "day ")
        memory = screen.megabytes()
    report(
        "A random row of Parquet",
        f"1x, browsing {memory:.0f} MB of 128",
        *sorted(pairs, key=lambda pair: pair[1].wall / pair[0].wall)[2],
    )


def extremes(scale):
    for name, make, size, start, keys, end in (
        ("a 50 MB cell", inputs.cell_jsonl, 50, "some words", "\rG", "END"),
        ("20,000 columns", inputs.wide_csv, 20_000, "c1", "\tG", "999"),
    ):
        costs = []
        for path in make(size // 10), make(size):
            with Screen(FIELDLENS, path) as screen:
                costs.append(
                    [
                        screen.wait(start),
                        screen.press(keys, end),
                        *(
                            ours("export", path, "-o", f"ours.{to}").cpu
                            for to in ("csv", "parquet")
                        ),
                    ]
                )
        say(
            f"Tenfold, {name}",
            "; ".join(
                f"{job} {large / small:.1f}x ({large * 1000:.0f} ms)"
                for job, small, large in zip(
                    ["open", "scroll to the end", "to CSV", "to Parquet"], *costs
                )
            ),
        )


def typing(scale):
    times = []
    for rows in 100, 1_000_000:
        with Screen(
            FIELDLENS,
            inputs.numbers_csv(rows),
            "--template-text",
            "{{ d }} {{ a }} ||| {{ e }}{{ 'x' | upper }}",
        ) as screen:
            screen.wait("row")
            screen.press("3\r", "TARGET")
            time.sleep(0.5)
            os.write(screen.master, b"\x02" * 12)
            delays = []
            for letter in "qwzjv" * 4:
                delays.append(screen.press(letter, letter.upper()))
                time.sleep(0.25)
            times.append(statistics.median(delays))
    say(
        "A key to its preview",
        f"{times[1] / times[0]:.2f}x on a million rows (goal 2x; {times[1] * 1000:.1f} ms against {times[0] * 1000:.1f} ms)",
    )


def loading(scale):
    path = qwen3_json()
    Path("hello.txt").write_text("Hello there")
    theirs, mine = peer("tokenizers_load", path), ours("tokenize", "hello.txt", "--tokenizer", path)
    assert next(rows_of("stdout"))["input_ids"] == theirs.answer
    with Screen(FIELDLENS, "hello.txt", "--tokenizer", path) as screen:
        screen.wait("Hello")
        report(
            "Loading Qwen3",
            f"2x, screen 4 in {screen.press('4', 'offsets') * 1000:.0f} ms",
            mine,
            theirs,
        )


def unbroken(scale):
    Path("hello.txt").write_text("Hello there")
    metaspace = (
        Path(__file__).parents[3]
        / "shared/conformance/tokenizers/models/mistral-7b-v0.1/tokenizer.model"
    )
    for family, model in [*MODELS.items(), *[("Metaspace BPE", metaspace)] * metaspace.exists()]:
        costs = []
        for size in 100_000, 1_000_000:
            path = inputs.unbroken_jsonl(size)
            costs.append(
                [
                    ours(
                        "tokenize",
                        *[path] * copies,
                        "--tokenizer",
                        model,
                        "--threads",
                        1,
                        "--emit",
                        "input_ids",
                    ).cpu
                    for copies in (1, 11)
                ]
            )
        say(
            f"No spaces, {family}",
            f"{(costs[1][1] - costs[1][0]) / (costs[0][1] - costs[0][0]):.1f}x for ten times the text",
        )


def duplicates(scale):
    path = inputs.planted_jsonl(10)
    theirs, mine = peer("datasketch_search", path), ours("check", path, "--json")
    found = {row for line in rows_of("stdout") for row in line["rows"]}
    assert len(set(theirs.answer) - found) <= len(found) / 100
    report("Near duplicates", f"20x, {len(found)} found against {len(theirs.answer)}", mine, theirs)
    say(
        "A thousand copies",
        f"{ours('check', inputs.copies_jsonl(1)).cpu / ours('check', inputs.copies_jsonl(1000)).cpu:.2f}x the time of different texts",
    )


def stratifying(scale):
    small, large = (
        ours(
            "split",
            inputs.keys_csv(rows),
            "--test-size",
            0.2,
            "--folds",
            5,
            "--stratify",
            "label",
            "--group",
            "group",
        )
        for rows in (10**6, 10**7)
    )
    say(
        "Stratified, grouped split",
        f"{large.megabytes * 2**20 / 10**7:.1f} bytes a row of 10 million (goal 32); {large.cpu / small.cpu:.1f}x the time of 1 million ({large.cpu:.2f} s)",
    )


def tensors(scale):
    small, large = (
        ours(
            "batch",
            inputs.text_jsonl(size),
            "--tokenizer",
            "builtin",
            "--emit",
            "input_ids",
            "--batch-size",
            32,
            "--pad",
            "right",
            "-o",
            "ours.jsonl",
        )
        for size in (10, 100)
    )
    say(
        "Batching", f"{small.megabytes:.0f} MB, and {large.megabytes:.0f} MB for ten times the rows"
    )


def encoding(scale):
    path = inputs.numbers_csv(10**6)
    first = None
    for to, output in ("jsonl", "ours.jsonl"), ("npy", "ours"):
        theirs, mine = (
            peer("sklearn_encode", path, to),
            ours("encode", path, "--to", to, "-o", output),
        )
        first = first or [round(value, 9) for value in next(rows_of("ours.jsonl"))["values"]]
        assert first == theirs.answer
        report(f"encode, to {to}", "5x", mine, theirs)


def editing(scale):
    rows, edits = 10_000_000, 100_000
    source = inputs.labelled_csv(rows)
    with open("ours.patch.jsonl", "w") as patch:
        for n in range(rows // edits // 2, rows, rows // edits):
            change = {"drop": True} if n % 300 == 50 else {"set": {"label": "neu"}}
            print(json.dumps({"id": n, **change}), file=patch)
    with Screen(FIELDLENS, source, "--patch", "ours.patch.jsonl") as screen:
        opening = screen.wait("edits")
        time.sleep(8)  # for the passes in the background
        screen.press(":5000000\r", "Review 5016")
        # Each waits for words that the key before it has taken off the status line.
        keys = {"move": [], "leave out": [], "undo": [], "review": []}
        for _ in range(50):
            keys["leave out"].append(screen.press("x", "left out"))
            keys["undo"].append(screen.press("u", "undone"))
            keys["move"].append(screen.press("j", ">"))
        screen.press("V", "sample")
        screen.press("sample\r\x15999\r", "a sample of all rows")
        for _ in range(50):
            keys["review"].append(screen.press("2", "edited"))
            screen.press(" ", "ours.patch")
        memory = screen.megabytes()
    times = ", ".join(
        f"{key} {statistics.median(each) * 1000:.1f} ms (slowest {max(each) * 1000:.1f})"
        for key, each in keys.items()
    )
    say("Keys with 100,000 edits", f"{times} (goal 16); opens in {opening:.1f} s, {memory:.0f} MB")


def decontamination(scale):
    report("--decontaminate", "30x", *decontaminating(scale))


def templates(scale):
    for result in rendering_many(30 * scale):
        report(*result)


def near(scale):
    for result in deduplicating(10**6):
        report(*result)


def mix(scale):
    for result in mixing(100 * scale):
        report(*result)


def join(scale):
    for result in joining(10**6 * scale):
        report(*result)


def diff(scale):
    for result in comparing(10**6 * scale):
        report(*result)


def remote(scale):
    for line in remote_lines(scale):
        say(*line)


SCALED = [opening, counting, stats, converting, splitting, rendering, tokenizing, ids, pipeline]
SCALED += [parquet, decontamination, mix, join, diff, remote]
FIXED = [
    corpus_ids,
    corpus_offsets,
    threads,
    shards,
    rounds,
    rounds_of_keys,
    browsing,
    seeking,
    extremes,
    typing,
    editing,
    loading,
    unbroken,
    duplicates,
    templates,
    near,
    stratifying,
    tensors,
    encoding,
    packed_chats(report),
    into_pyarrow,
]

parser = argparse.ArgumentParser()
parser.add_argument("--scale", type=int)
parser.add_argument("names", nargs="*", help=" ".join(job.__name__ for job in SCALED + FIXED))
options = parser.parse_args()
for scale in [options.scale] if options.scale else [1, 10]:
    print(f"Inputs of {scale} times the usual size. A ratio above 1 is in our favour.")
    for job in SCALED + FIXED * (scale == 1):
        if job.__name__ in (options.names or [job.__name__]):
            job(scale)
    for name in [*Path().glob("ours*"), *Path().glob("theirs.*")]:
        clear(name)
