"""`plan --rounds`: how much of the CPU time is serial, and what each round costs.

`plan` and the merges are the serial part. The second job has short rows, so that there can be many:
it shows what a row costs the merges once their tables have outgrown the processor's caches."""

import json
import random
import subprocess
import sys
from pathlib import Path

from measure import FIELDLENS, clear, command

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


def run_in_rounds(source, flags):
    """Returns the cost of one process and of `plan`, and of each round's shards and merge."""
    clear("ours")
    clear("ours-plan")
    whole = command(FIELDLENS, "split", source, *flags.split(), "-o", "ours")
    plan = command(FIELDLENS, "plan", "ours", "--shards", SHARDS, "--rounds", "-o", "ours-plan")
    rounds = []
    while not Path("ours-plan/manifest.json").exists():
        run = FIELDLENS, "run", "ours-plan", "--threads", 1, "--shard"
        shards = [command(*run, shard) for shard in range(SHARDS)]
        merge = command("sh", "-c", '"$0" merge ours-plan || [ $? = 3 ]', FIELDLENS)
        rounds.append((shards, merge))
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
    describe(job, *run_in_rounds(documents(400_000 * scale), f"--dedupe-near text {SPLIT}"))


def rounds_of_keys(scale):
    count = 10_000_000 * scale
    source = write_files(f"keys-{count}", count, lambda _: "")
    describe("Rounds, keys alone", *run_in_rounds(source, SPLIT))


if __name__ == "__main__":
    globals()[sys.argv[1]](int(sys.argv[2]))
