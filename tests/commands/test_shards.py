import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from disks import without
from measures import bytes_read

RECIPES = [
    "--where text --shuffle --test-size 0.2 --folds 2 --stratify label --group product --key id",
    "--dedupe text --test-size 0.3 --drop-leaks text --template-text {{text}}|||{{label}} --shots 1 --tokenize",
    "--where text --tokenize --emit input_ids --pack 90 --too-long drop --batch-size 300 --in-tokens --pad right",
    "--fields lang,stars,label --test-size 0.2 --target label",
    "--head 2 --test-size 1",
]


def check_merged(fl, shards):
    whole, merged = fl.files("whole"), fl.files("plan")
    for name in whole:
        if name.endswith(".jsonl") and name != "assignments.jsonl":
            assert (
                b"".join(merged[f"{name[:-6]}-{k:05}-of-{shards:05}.jsonl"] for k in range(shards))
                == whole[name]
            )
        elif name not in ("manifest.json", "README.md"):
            assert merged[name] == whole[name]
    manifests = [json.loads(files["manifest.json"]) for files in (whole, merged)]
    for key in "left_out", "noted", "source_rows", "inputs":
        assert manifests[0][key] == manifests[1][key]
    assert fl.rows("export", "plan", "--split", "train") == fl.read("whole/train.jsonl")


@pytest.mark.parametrize("flags", RECIPES)
def test_shards_in_any_order_give_the_bytes_of_one_process(fl, flags):
    fl.run("split", fl.reviews, *flags.split(), "-o", "whole")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 5, "-o", "plan")
    for shard in random.Random(flags).sample(range(5), 5):
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    check_merged(fl, 5)


def small_plan(fl, shards):
    fl.run("split", fl.reviews, "--test-size", 0.2, "-o", "whole")
    fl.run("plan", "whole", "--shards", shards, "-o", "plan")


def program(fl, name, text):
    Path(fl.write(name, "#!/bin/sh\n" + text)).chmod(0o755)
    return str(Path(name).absolute())


@pytest.mark.parametrize("is_remote", [False, True])
def test_gnu_parallel_runs_a_plan(fl, is_remote):
    if not shutil.which("parallel"):
        pytest.skip("GNU parallel is not installed")
    fl.run("split", fl.reviews, *RECIPES[0].split(), "-o", "whole")
    printed = fl.run("plan", "whole", "--shards", 3, "-o", "a 'plan' {} $x").stdout.decode()
    # As a login does, it starts in another folder and without our variables.
    login = program(fl, "login", 'shift 2; cd /; exec env -i PATH="$PATH" sh -c "$*"')
    hosts = f" -S '2/{login} node'" * is_remote
    subprocess.run(["sh", "-c", printed.splitlines()[0] + hosts], check=True)
    os.rename("a 'plan' {} $x", "plan")
    check_merged(fl, 3)


# Runs a job at once. As Slurm does, it refuses a large array, and holds `afterok` after a failure.
SBATCH = """last=0
for word; do case $word in
    --array=0-*) last=${word#*=0-} ;;
    --wrap=*) job=${word#*=} ;;
    --dependency=afterok*) [ ! -e failed ] || exit 0 ;;
esac; done
[ "$last" -lt 3 ] || exit 1
for task in $(seq 0 "$last"); do
    SLURM_ARRAY_TASK_ID=$task sh -c "$job" >&2 || touch failed
done
echo '7;cluster'
"""


def test_slurm_runs_more_shards_than_an_array_holds_and_names_a_failed_one(fl):
    small_plan(fl, 8)
    program(fl, "bin/sbatch", SBATCH)
    program(fl, "bin/scontrol", "echo 'MaxArraySize            = 3'")
    failing = program(fl, "failing", f'[ "${{4:-}}" != 1 ] && exec "{fl.path}" "$@"')
    env = {**os.environ, "PATH": f"{Path('bin').absolute()}:{os.environ['PATH']}"}

    def submit(path):
        options = {"env": {**env, "FIELDLENS": path}, "capture_output": True, "text": True}
        return subprocess.run(["sh", "plan/slurm.sh"], check=True, **options).stderr

    assert "1 shard is missing; run `fieldlens run DIR --shard K` for K in 1" in submit(failing)
    submit(fl.path)
    check_merged(fl, 8)


def test_a_merge_needs_no_hard_links_and_goes_on_where_it_stopped(fl):
    small_plan(fl, 3)
    for shard in range(3):
        fl.run("run", "plan", "--shard", shard)
    fl.write("plan/shard-00002/test-00002-of-00003.jsonl", "")
    fl.refuses("merge", "plan", saying="run that shard again", env=without("link"))
    shutil.rmtree("plan/shard-00002")
    fl.run("run", "plan", "--shard", 2)
    fl.run("merge", "plan", env=without("link"))
    check_merged(fl, 3)


def test_missing_finished_and_stale_shards(fl):
    fl.run("export", shutil.copyfile(fl.reviews, "a.csv"), "-o", "whole/")
    fl.run("plan", "whole", "--shards", 4, "-o", "plan")
    fl.write("plan/.shard-00001.killed.partial/train-00001-of-00004.jsonl", "{")
    fl.run("run", "plan", "--shard", 1)
    assert "already" in fl.run("run", "plan", "--shard", 1).stderr
    fl.refuses("merge", "plan", saying="0,2-3")
    fl.refuses("run", "plan", "--shard", 4, saying="0 to 3", status=2)
    fl.refuses("run", "plan", "--shard", 0, "--head", 1, saying="as it is", status=2)
    fl.write("a.csv", fl.reviews.read_text().replace("tent", "tint"))
    for words in ["run", "plan", "--shard", 0], ["merge", "plan"]:
        fl.refuses(*words, saying=["stale", "a.csv"])


def write_large(fl):
    """Two files of many chunks. A late cell changes a column's type, and one row is bad."""
    draw = random.Random(1).randrange
    for part in range(2):
        rows = (
            f"{part * 20_000 + i},{draw(9)},k{draw(4)},{'word ' * draw(80)}{draw(9000)}\n"
            for i in range(20_000)
        )
        fl.write(
            f"in/train-{part}.csv",
            "id,n,kind,text\n" + "".join(rows) + "40000,0.5,k9,x\n1,2\n" * part,
        )
    fl.write("in/test.csv", "id,n,kind,text\n-1,1,k0,held out\n")


@pytest.mark.parametrize(
    "flags, reads_its_share",
    [
        (
            "--where n --dedupe text --class-label kind --validation-size 0.2 --stratify kind --pool-rare 5 --key id",
            True,
        ),
        ("--set half=id/2 --drop text --folds 2 --target kind", True),
        ("--where id%3 --set n=[n] --to csv", True),
        (
            "--sort kind --where n --exclude-rows 0 --validation-size 99 --like sklearn --split train",
            False,
        ),
    ],
)
def test_a_shard_repeats_no_global_pass(fl, flags, reads_its_share):
    write_large(fl)
    fl.run("export", "in", "--skip-bad-rows", *flags.split(), "-o", "whole/")
    fl.run("plan", "whole", "--shards", 8, "-o", "plan")
    shutil.copytree("plan", "bare")
    os.remove("bare/passes.bin")

    reads = [bytes_read(fl, "run", "plan", "--shard", shard) for shard in range(8)]
    assert reads[3] < bytes_read(fl, "run", "bare", "--shard", 3) / (4 if reads_its_share else 1)
    assert fl.files("plan/shard-00003") == fl.files("bare/shard-00003")
    fl.run("merge", "plan")
    assert not os.path.exists("plan/passes.bin")
    if "csv" in flags:
        assert fl.rows("export", "plan") == fl.rows("export", "whole")
    else:
        check_merged(fl, 8)


def test_passes_that_are_damaged_or_of_another_version(fl):
    fl.run("split", fl.reviews, *RECIPES[0].split(), "-o", "whole")
    fl.run("plan", "whole", "--shards", 1, "-o", "plan")
    fl.write("plan/passes.bin", "other bytes")
    fl.refuses("run", "plan", "--shard", 0, saying=["stale", "passes.bin"])
    plan = json.loads(Path("plan/plan.json").read_text())
    fl.write("plan/plan.json", json.dumps({**plan, "cache_version": 0}))
    fl.run("run", "plan", "--shard", 0)
    fl.run("merge", "plan")
    check_merged(fl, 1)


@pytest.mark.parametrize("flags", ["--head 9", "--shuffle --sample 99", "--dedupe n --folds 2"])
def test_shards_of_files_that_have_an_index_of_their_own(fl, flags):
    for part in range(3):
        rows = fl.write("rows.jsonl", [{"n": part * 150 + i} for i in range(200)])
        fl.run("export", rows, "-o", f"in/train-{part}.parquet")
    fl.run("export", "in", *flags.split(), "-o", "whole/")
    fl.run("plan", "whole", "--shards", 2, "-o", "plan")
    for shard in 1, 0:
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    check_merged(fl, 2)
    assert json.loads(Path("plan/manifest.json").read_text())["source_rows"] == 600


@pytest.mark.parametrize(
    "only", ["folds", "train,test,folds", ",".join(f"fold-{k}/validation" for k in range(3))]
)
def test_a_row_that_every_fold_leaves_out_counts_once(fl, only):
    texts = ["", "a " * 50, "a", "a"] * 10
    source = fl.write("a.jsonl", [{"text": text} for text in texts])
    flags = "--template-text {{text}}|||b --causal --pack 20 --too-long drop --no-shuffle --folds 3"
    fl.run("split", source, *flags.split(), "--test-size", 4, "--only", only, "-o", "whole")
    fl.run("plan", "whole", "--shards", 2, "-o", "plan")
    for shard in 1, 0:
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    for folder in "whole", "plan":
        lines = json.loads(Path(folder, "manifest.json").read_text())["left_out"]
        counts = [line["rows"] for line in lines if "not chosen" not in line["reason"]]
        assert counts == [10 if "test" in only else 9] * 2


def run_whole_and_sharded(fl, *words, shards=3):
    """The manifests of one process and of a merge."""
    fl.run(*words, "-o", "whole")
    fl.run("plan", "whole", "--shards", shards, "-o", "plan")
    for shard in reversed(range(shards)):
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    return [json.loads(Path(folder, "manifest.json").read_text()) for folder in ("whole", "plan")]


@pytest.mark.parametrize("flags", ["", "--folds 2", "--shuffle", "--sort n --descending"])
def test_a_merge_names_the_rows_that_one_process_names(fl, flags):
    """Row n is blank, has no label, fails or is fine, in turn; one early row has two targets."""
    source = fl.write("a.jsonl", [{"n": n} for n in range(600)])
    template = (
        "{% if n % 4 %}{{ (1 // (n % 4 - 2)) }}{% endif %}|||"
        "{% if n % 4 != 1 %}a{% endif %}{% if n == 7 %}|||{% endif %}"
    )
    words = ["--where", "n != 3", "--skip-bad-rows", "--test-size", 0.5, *flags.split()]
    whole, merged = run_whole_and_sharded(fl, "split", source, *words, "--template-text", template)
    for key in "left_out", "noted":
        assert merged[key] == whole[key]
    assert [line["first_rows"] for line in whole["left_out"] + whole["noted"]] == [
        [3],
        list(range(0, 40, 4)),
        [7],
        list(range(2, 40, 4)),
        list(range(1, 40, 4)),
    ]
    for manifest in whole, merged:
        rows = [int(re.search(r"\(row (\d+)\)", text)[1]) for text in manifest["bad_rows"]]
        assert rows == list(range(2, 400, 4))


@pytest.mark.parametrize("to", ["csv", "parquet"])
def test_a_shard_draws_its_examples_once_in_any_format(fl, to):
    source = fl.write("a.jsonl", [{"n": n, "text": "word " * 200} for n in range(2000)])
    words = ["render", source, "--jinja-text", "{{ n }}", "--shots", 1]
    reads = {}
    for name in "jsonl", to:
        fl.run(*words, "--to", name, "-o", f"whole-{name}/")
        fl.run("plan", f"whole-{name}", "--shards", 4, "-o", name)
        reads[name] = bytes_read(fl, "run", name, "--shard", 1)
    assert reads[to] < reads["jsonl"] + os.path.getsize(source) / 2


@pytest.mark.parametrize("stages", ["", "--causal --pack 40 --too-long drop", "--shots 1"])
@pytest.mark.parametrize(
    "parts",
    [
        "--only fold-0/train,fold-1/train",
        "--only test,fold-0/validation,fold-1",
        "--only folds --time n",
        "--only fold-1/validation,fold-2/train --time n",
    ],
)
def test_parts_that_overlap_count_a_left_out_row_once(fl, parts, stages):
    texts = ["", "a " * 50, None, "a", "a"] * 24
    source = fl.write("a.jsonl", [{"n": n, "text": text} for n, text in enumerate(texts)])
    words = ["split", source, "--folds", 3, "--test-size", 20, *parts.split()]
    fl.run(*words, "-o", "plain")
    chosen = {row["n"] for path in Path("plain").rglob("*.jsonl") for row in fl.read(path)}
    template = ["--template-text", "{{ text.strip() }}|||b", "--skip-bad-rows", *stages.split()]
    reasons = {"blank": 0, "fail": 2, **({"longer": 1} if "pack" in stages else {})}
    for manifest in run_whole_and_sharded(fl, *words, *template):
        for reason, remainder in reasons.items():
            rows = sorted(n for n in chosen if n % 5 == remainder)
            (line,) = [line for line in manifest["left_out"] if reason in line["reason"]]
            assert (line["rows"], line["first_rows"]) == (len(rows), rows[:10])
        assert len(manifest["bad_rows"]) == sum(n % 5 == 2 for n in chosen)
