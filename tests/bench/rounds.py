"""`plan --rounds`: how much of the CPU time is serial, and what each round costs.

`plan` and the merges are the serial part. The second job has short rows, so that there can be many:
it shows what a row costs the merges once their tables have outgrown the processor's caches."""

import json
import os
import random
import subprocess
import sys
from itertools import islice
from pathlib import Path

from measure import FIELDLENS, Cost, clear

SHARDS = 8
SPLIT = "--test-size 0.1 --stratify label --group shop --threads 1"


def write_files(folder, count, make_text):
    """Ten labels, and groups of ten rows that lie all over the files."""
    draw = random.Random(1)
    if not Path(folder, "train-7.jsonl").exists():
        Path(folder).mkdir(exist_ok=True)
        for part in range(8):
            with open("partial", "w") as file:
                for _ in range(count // 8):
                    label, shop = int(draw.random() ** 2 * 10), int(draw.random() * count / 10)
                    file.write(f'{{"label": {label}, "shop": {shop}{make_text(draw)}}}\n')
            Path("partial").rename(f"{folder}/train-{part}.jsonl")
    return folder


def documents(count):
    """Each is 1 kB of phrases from the manual. One in twenty is a copy with some words changed."""
    import inputs

    words = " ".join(inputs.passages()).split()
    phrases = [" ".join(words[at : at + 5]) for at in range(0, len(words), 5)]
    made = []

    def make_text(draw):
        if made and draw.random() < 0.05:
            parts = list(draw.choice(made))
            parts[draw.randrange(len(parts))] = draw.choice(phrases)
        else:
            made.append(parts := draw.choices(phrases, k=30))
        return f', "text": {json.dumps(" ".join(parts))}'

    return write_files(f"documents-{count}", count, make_text)


def start(*words):
    command = ["/usr/bin/time", "-f", "%M", FIELDLENS, *map(str, words), "--quiet"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(child):
    said = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 3), said
    return Cost("fieldlens", usage.ru_utime + usage.ru_stime, 0, int(said.split()[-1]) / 1024)


def run_in_rounds(source, flags):
    """Returns the cost of one process and of `plan`, and of each round's shards and merge."""
    clear("ours")
    clear("ours-plan")
    alone = start("split", source, *flags.split(), "-o", "ours")
    with open(f"{source}/train-0.jsonl") as lines:
        Path("ours.jsonl").write_text("".join(islice(lines, 1000)))
    finish(
        start("split", "ours.jsonl", *flags.split(), "--save-recipe", "ours.fieldlens", "--force")
    )
    plan = finish(
        start("plan", "ours.fieldlens", source, "--shards", SHARDS, "--rounds", "-o", "ours-plan")
    )
    rounds = []
    while not Path("ours-plan/manifest.json").exists():
        shards = [start("run", "ours-plan", "--threads", 1, "--shard", k) for k in range(SHARDS)]
        rounds.append(([finish(shard) for shard in shards], finish(start("merge", "ours-plan"))))
    whole = finish(alone)
    for split in "train", "test":
        script = f"cat ours-plan/{split}-*.jsonl | cmp - ours/{split}.jsonl"
        subprocess.run(script, shell=True, check=True)
    return whole, plan, rounds


def describe(job, whole, plan, rounds):
    serial = plan.cpu + sum(merge.cpu for _, merge in rounds)
    total = serial + sum(cost.cpu for shards, _ in rounds for cost in shards)
    print(
        f"{job:30} {serial / total:.1%} of {total:.2f} s is serial; one process takes {whole.cpu:.2f} s"
    )
    for number, (shards, merge) in enumerate(rounds, 1):
        print(
            f"  round {number}: shards {sum(cost.cpu for cost in shards):.2f} s,",
            f"{max(cost.megabytes for cost in shards):.0f} MB;",
            f"merge {merge.cpu:.2f} s, {merge.megabytes:.0f} MB",
            flush=True,
        )


def rounds(scale):
    job = "Rounds (goal under 20%)"
    describe(job, *run_in_rounds(documents(200_000 * scale), f"--dedupe-near text {SPLIT}"))


def rounds_of_keys(scale):
    count = 10_000_000 * scale
    source = write_files(f"keys-{count}", count, lambda _: "")
    describe("Rounds, keys alone", *run_in_rounds(source, SPLIT))


if __name__ == "__main__":
    globals()[sys.argv[1]](int(sys.argv[2]))
