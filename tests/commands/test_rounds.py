"""`plan --rounds`: the shards make the global passes too."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from measures import bytes_read
from test_shards import SBATCH, check_merged, program

SPLIT = "--where text --dedupe-near text --test-size 0.2 --stratify label --group shop"


def write_documents(fl, count, files=3):
    """A sixth are copies, some with a word changed. Many start alike, which crowds some buckets.
    Those are like their bare start, which comes so late that only some buckets reach it."""
    draw = random.Random(count)
    words = [f"{draw.getrandbits(24):x}" for _ in range(3000)]
    texts = []
    for n in range(count):
        if n == count // 2:
            text = words[:16]
        elif texts and draw.random() < 1 / 6:
            text = list(draw.choice(texts))
            text[-1:] = draw.choice([text[-1:], [word.upper() for word in text[-1:]], words[:1]])
        else:
            start = words[:16] * (draw.random() < 0.7)
            text = start + draw.choices(words, k=draw.choice([3, 3, 3, 4]))
        texts.append(text)
    rows = [
        {"text": " ".join(text), "label": draw.randrange(3), "shop": draw.randrange(1500), "n": n}
        for n, text in enumerate(texts)
    ]
    for part in range(files):
        fl.write(
            f"in/train-{part}.jsonl", rows[part * count // files : (part + 1) * count // files]
        )


def plan(fl, flags, shards=3):
    fl.run("export", "in", *flags.split(), "-o", "whole/")
    fl.run("plan", "whole", "--shards", shards, "--rounds", "-o", "plan")


def latest_round(folder):
    return max(Path(folder, "rounds").glob("[0-9]*"), key=lambda path: int(path.name))


def is_last_round(folder):
    return "missing" not in json.loads((latest_round(folder) / "round.json").read_text())


def run_rounds(fl, shards=3):
    """Returns how many there were."""
    for count in range(1, 20):
        is_last = is_last_round("plan")
        for shard in reversed(range(shards)):
            fl.run("run", "plan", "--shard", shard)
        fl.run("merge", "plan", status=0 if is_last else 3)
        if is_last:
            return count
    raise AssertionError("the rounds do not end")


# Kills the program when it is about to publish its folder, once for each round.
KILLING = """case "$*" in *--shard\\ 1)
    mark=../killed-$(ls rounds | sort -n | tail -1)
    [ -e "$mark" ] || { touch "$mark"; export LD_PRELOAD="$KILLER"; } ;;
esac
exec "$REAL" "$@"
"""
KILLER = """#include <signal.h>
int fsync(int descriptor) { (void)descriptor; return raise(SIGKILL); }
"""


def test_gnu_parallel_runs_the_rounds_and_goes_on_after_a_shard_is_killed(fl):
    if not shutil.which("parallel"):
        pytest.skip("GNU parallel is not installed")
    write_documents(fl, 900)
    plan(fl, SPLIT)
    subprocess.run(["cc", "-shared", "-o", "kill.so", fl.write("kill.c", KILLER)], check=True)
    env = os.environ | {"REAL": fl.path, "KILLER": os.path.abspath("kill.so")}
    env |= {"FIELDLENS": program(fl, "killing", KILLING)}
    env["ASAN_OPTIONS"] = env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    options = {"env": env, "capture_output": True, "text": True}
    failures = 0
    while (done := subprocess.run(["sh", "plan/parallel.sh"], check=False, **options)).returncode:
        assert "1 shard is missing" in done.stderr and list(Path("plan").rglob("*.partial"))
        failures += 1
        assert failures < 12
    assert failures == len(list(Path().glob("killed-*"))) > 4
    assert not Path("plan/rounds").exists()
    for leftover in Path("plan").glob(".shard-*.partial"):
        shutil.rmtree(leftover)
    check_merged(fl, 3)


def test_slurm_submits_each_round_with_the_same_arguments(fl):
    write_documents(fl, 60)
    plan(fl, "--test-size 0.2 --stratify label", 4)
    program(fl, "bin/sbatch", 'printf "%s\\n" "$@" >> ../words\n' + SBATCH)
    program(fl, "bin/scontrol", "echo 'MaxArraySize = 3'")
    env = {**os.environ, "PATH": f"{Path('bin').absolute()}:{os.environ['PATH']}"}
    comment = '--comment=it\'s $HOME \\ "x"'
    subprocess.run(["sh", "plan/slurm.sh", comment], check=True, env=env)
    words = Path("words").read_text().splitlines()
    assert words.count(comment) == 2 * words.count("--job-name=fieldlens-merge") > 2
    check_merged(fl, 4)


@pytest.mark.parametrize(
    "flags, rounds",
    [
        ("--dedupe-near text", 6),
        ("--dedupe-near text --similarity 0.9", 6),
        ("--group-duplicates text --stratify label --test-size 0.4 --similarity 0.9", 6),
        ("--test-size 0.1 --drop-leaks text --stratify n,shop --quantiles 2 --group shop", 4),
    ],
)
def test_near_duplicates_are_those_of_one_process(fl, flags, rounds):
    write_documents(fl, 2400, files=5)
    plan(fl, flags)
    assert run_rounds(fl) == rounds
    check_merged(fl, 3)


@pytest.mark.parametrize(
    "flags, to",
    [
        ("--where n --flatten x --dedupe n,x.a --class-label n --drop pad --target n", "jsonl"),
        ("--set input_ids=[n]*(n%9+1) --fields input_ids --pack 40 --batch-size 3", "csv"),
        ("--set input_ids=[n]*(n%9+1) --fields input_ids --token-budget 50000", "jsonl"),
    ],
)
def test_no_process_reads_much_more_than_its_share(fl, flags, to):
    draw = random.Random(1).randrange
    for part in range(8):
        rows = [{"n": draw(900), "x": {"a": draw(9) / 7}, "pad": "x" * 1900} for _ in range(1500)]
        text = "".join(f"{row['n']},{part or 'none'},{row['pad']}\n" for row in rows)
        fl.write(f"in/train-{part}.{to}", rows if to == "jsonl" else "n,late,pad\n" + text)
    size = sum(path.stat().st_size for path in Path("in").iterdir())
    fl.run("export", "in", *flags.split(), "-o", "whole/")
    assert bytes_read(fl, "plan", "whole", "--shards", 4, "--rounds", "-o", "plan") < size * 0.4
    while not is_last_round("plan"):
        for shard in range(4):
            assert bytes_read(fl, "run", "plan", "--shard", shard) < size * 0.7
        assert bytes_read(fl, "merge", "plan", status=3) < size * 0.4
    run_rounds(fl, 4)
    check_merged(fl, 4)


def test_a_damaged_partial_result_is_refused(fl):
    write_documents(fl, 60, files=1)
    plan(fl, "--dedupe text", 1)
    fl.refuses("merge", "plan", saying="1 shard is missing")
    fl.run("run", "plan", "--shard", 0)
    assert "already" in fl.run("run", "plan", "--shard", 0).stderr
    (path,) = (latest_round("plan") / "shard-00000").iterdir()
    saved = path.read_bytes()
    for damaged in b"", saved[:-1], b"\xff" + saved[1:], saved[:20] + b"?" + saved[21:]:
        path.write_bytes(damaged)
        fl.refuses("merge", "plan", saying="is damaged")
    path.unlink()
    fl.refuses("merge", "plan", saying="lacks a result")
    path.write_bytes(saved)
    assert "round" in fl.run("merge", "plan", status=3).stderr
    run_rounds(fl, 1)
    assert "already" in fl.run("merge", "plan").stderr
    check_merged(fl, 1)


def test_a_mistake_that_only_all_the_rows_show_stops_the_merge(fl):
    write_documents(fl, 60, files=1)
    fl.run("split", "in", "--test-size", 0.2, "-o", "whole")
    words = "plan", "whole", "--shards", 1, "--rounds", "-o", "plan"
    fl.refuses(*words, "--dedupe-near", "txet", saying="text")
    fl.run(*words, "--stratify", "n")
    fl.run("run", "plan", "--shard", 0)
    fl.refuses("merge", "plan", saying="--pool-rare")
