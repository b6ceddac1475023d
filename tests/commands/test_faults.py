"""Whatever goes wrong, the cause is named, nothing is lost, and no partial output remains."""

import ctypes
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from workbooks import workbook

ROWS = b'{"text":"The tent arrived two days early."}\n' * 40_000


def files_up_to(size):
    """For `preexec_fn`: stands in for a disk that fills."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def start_waiting(fl, *words):
    """Starts an export from a pipe, and returns once it has begun its output."""
    before = len(list(Path().glob(".*.partial")))
    child = subprocess.Popen(fl.command(*words), stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    child.stdin.write(ROWS)
    child.stdin.flush()
    while len(list(Path().glob(".*.partial"))) == before:
        assert child.poll() is None
        time.sleep(0.01)
    return child


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_no_result(fl, number, output):
    # TSan holds a signal back while its thread waits for another's lock.
    threads = 1 if fl.is_sanitized else 4
    with start_waiting(fl, "export", "-", "-o", output, "--threads", threads) as child:
        child.send_signal(number)
        assert child.wait(60) == -number
        assert number == signal.SIGKILL or b"no file was written" in child.stderr.read()
    assert all(name.endswith(".partial") and number == signal.SIGKILL for name in os.listdir())


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_forced_export_that_is_stopped_leaves_the_earlier_one(fl, number, output):
    fl.run("export", fl.reviews, "-o", output)
    earlier = fl.files(".")
    with start_waiting(fl, "export", "-", "-o", output, "--force", "--threads", 1) as child:
        child.send_signal(number)
        assert child.wait(60) == -number
    assert {name: data for name, data in fl.files(".").items() if name[0] != "."} == earlier
    assert fl.rows("export", output) == fl.rows("export", fl.reviews)


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
def test_what_a_killed_export_leaves_is_not_read_and_is_no_obstacle(fl, output):
    with start_waiting(fl, "export", "-", "-o", output) as child:
        child.kill()
    fl.write("a.jsonl", [{"text": "mine"}])
    assert fl.rows("export", ".") == [{"text": "mine"}]
    fl.run("export", "a.jsonl", "-o", output)
    assert fl.rows("export", output) == [{"text": "mine"}]


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
def test_of_two_exports_to_one_place_the_later_fails(fl, output):
    slow = start_waiting(fl, "export", "-", "-o", output)
    fl.run("export", fl.reviews, "-o", output)
    files = {name: content for name, content in fl.files(".").items() if ".partial" not in name}
    assert b"exists" in slow.communicate()[1] and slow.returncode == 1
    assert fl.files(".") == files


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
@pytest.mark.parametrize("saying", ["was cut", "grew", "was replaced", "was changed"])
def test_a_source_that_changes_is_noticed(fl, saying, output):
    os.utime(fl.write("a.jsonl", ROWS), (0, 0))
    child = start_waiting(fl, "export", "a.jsonl", "-", "--format", "jsonl", "-o", output)
    if saying == "was replaced":
        os.rename(fl.write("new", ROWS), "a.jsonl")
    else:
        changed = {"was cut": ROWS[:44], "grew": ROWS * 2, "was changed": ROWS.upper()}
        fl.write("a.jsonl", changed[saying])
    message = child.communicate()[1].decode()
    assert child.returncode == 1 and "a.jsonl" in message and saying in message
    assert os.listdir() == ["a.jsonl"]


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet", "out/"])
def test_a_disk_that_takes_no_more(fl, output):
    fl.refuses(
        "export",
        fl.reviews,
        "-o",
        output,
        saying=["out", "too large"],
        preexec_fn=files_up_to(4096),
    )
    assert os.listdir() == []


@pytest.mark.parametrize("limit", [3 << 20, (4 << 20) + 1, 5_279_999])
def test_a_disk_that_fills_in_the_middle_of_a_large_file(fl, limit):
    fl.write("a.jsonl", ROWS * 3)
    fl.refuses(
        "export",
        "a.jsonl",
        "-o",
        "out.jsonl",
        saying=["out.jsonl", "too large"],
        preexec_fn=files_up_to(limit),
    )
    assert os.listdir() == ["a.jsonl"]
    fl.run("export", "a.jsonl", "-o", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == ROWS * 3


def test_a_disk_that_fills_under_the_temporary_files(fl):
    words = "export", fl.reviews, "--shuffle", "-o", "out.jsonl"
    fl.refuses(*words, saying=["too large", "TMPDIR"], preexec_fn=files_up_to(4096))
    fl.refuses(*words, saying=["absent", "TMPDIR"], env={**os.environ, "TMPDIR": "absent"})
    assert os.listdir() == []


def test_each_part_of_a_plan_can_be_run_again_after_a_full_disk(fl):
    fl.run("export", fl.reviews, "-o", "whole/")
    for command in "plan whole --shards 1 -o plan", "run plan --shard 0", "merge plan":
        fl.refuses(*command.split(), saying="too large", preexec_fn=files_up_to(300))
        assert not list(Path().rglob("*.partial")) and not os.path.exists("plan/manifest.json")
        fl.run(*command.split())
    assert fl.rows("export", "plan") == fl.read("whole/train.jsonl")


# These begin their files before a pipe has ended.
STREAMED = [
    "--tokenize -o out.bin",
    "--tokenize --to megatron -o out",
    "--tokenize --to megatron --shard-size 30kB -o out/",
    "--shard-size 30kB -o out.jsonl",
]
OTHERS = ["-o out.arrow", "--shard-size 30kB -o out.parquet", "--left-out left.jsonl -o out.csv"]


@pytest.mark.parametrize("flags", STREAMED + OTHERS)
def test_an_output_of_several_files_is_replaced_whole_or_not_at_all(fl, flags):
    words = *flags.split(), "--force", "--threads", 1
    fl.run("export", fl.write("a.jsonl", [{"text": "tea"}] * 3000), *words)
    earlier = fl.files(".")
    source = fl.write("../b.jsonl", [{"text": "The tent arrived early."}] * 5000)
    fl.refuses("export", source, *words, saying="too large", preexec_fn=files_up_to(600))
    assert fl.files(".") == earlier
    for number in (signal.SIGTERM, signal.SIGKILL) if flags in STREAMED else ():
        with start_waiting(fl, "export", "-", *words) as child:
            child.send_signal(number)
            assert child.wait(60) == -number
        left = fl.files(".")
        assert {name: left[name] for name in left if name[0] != "."} == earlier
        assert number == signal.SIGKILL or left == earlier
    fl.run("export", source, *words)


@pytest.mark.parametrize(
    "command",
    [
        "export a.jsonl --head 1 --join a.jsonl --on id -o out.jsonl",
        "export a.jsonl --dedupe-near text --head 1 -o out.jsonl",
        "export a.jsonl --head 1 --decontaminate a.jsonl --ngram 2 --memory 1kB -o out.jsonl",
        "export a.jsonl --where id<1 --left-out left.jsonl -o out/",
        "diff a.jsonl a.jsonl --id id --memory 1kB",
        "info a.xlsx",
    ],
)
def test_a_disk_that_fills_under_a_second_input_or_a_side_file(fl, command):
    rows = [{"id": n, "text": f"row {n} of {n * n} rows"} for n in range(30_000)]
    if "xlsx" in command:
        source = fl.write("a.xlsx", workbook([list(row.values()) for row in rows]))
    else:
        source = fl.write("a.jsonl", rows)
    fl.refuses(*command.split(), saying="too large", preexec_fn=files_up_to(4096))
    assert os.listdir() == [source]


def test_each_round_can_be_run_again_after_a_full_disk(fl):
    flags = "--where", "text", "--dedupe", "text", "--test-size", 0.2, "--stratify", "label"
    fl.run("split", fl.reviews, *flags, "-o", "whole")
    fl.run("plan", fl.reviews, *flags, "--shards", 1, "--rounds", "-o", "plan")
    while not os.path.exists("plan/manifest.json"):
        for command in "run plan --shard 0", "merge plan":
            fl.refuses(*command.split(), saying="too large", preexec_fn=files_up_to(10))
            assert not list(Path().rglob("*.partial"))
            assert subprocess.call(fl.command(*command.split())) in (0, 3)
    assert fl.rows("export", "plan", "--split", "test") == fl.read("whole/test.jsonl")


def test_a_full_device_and_a_folder_that_cannot_be_written(fl):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            fl.command("export", fl.reviews), stdout=full, check=False, stderr=subprocess.PIPE
        )
    assert done.returncode == 1 and b"No space left" in done.stderr
    fl.refuses("export", fl.reviews, "-o", "/proc/out.jsonl", saying="/proc/out.jsonl")


def obey_permissions():
    """For `preexec_fn`: root gives up its right to write anywhere."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


@pytest.mark.parametrize("output", ["out.jsonl", "out/", "deep/out/", "earlier/"])
def test_a_read_only_folder(fl, output):
    fl.run("export", fl.reviews, "-o", "locked/earlier/")
    before = fl.files(".")
    os.chmod("locked", 0o555)
    if subprocess.call(["test", "-w", "locked"], preexec_fn=obey_permissions) == 0:
        pytest.skip("this user can write to any folder")
    words = "export", fl.reviews, "--head", 1, "-o", f"locked/{output}", "--force"
    fl.refuses(*words, saying=["locked", "Permission denied"], preexec_fn=obey_permissions)
    assert fl.files(".") == before and os.listdir("locked") == ["earlier"]


def test_running_out_of_memory(fl):
    if fl.is_sanitized:
        pytest.skip("a sanitizer cannot start under a limit on memory")
    fl.refuses(
        "batch",
        fl.reviews,
        "--head",
        1,
        "--tokenize",
        "--pack",
        16_000_000,
        "--pad",
        "right",
        "--threads",
        1,
        "-o",
        "out/",
        saying="memory",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20)),
    )
    assert os.listdir() == []


def test_a_closed_pipe_ends_quietly(fl):
    with subprocess.Popen(
        fl.command("export", fl.write("a.jsonl", ROWS)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as child:
        child.stdout.close()
        assert child.stderr.read() == b"" and child.wait() == 0


@pytest.mark.parametrize(
    "output", ["set/a.jsonl", "./set/../set/a.jsonl", "soft.jsonl", "hard.jsonl", "set/"]
)
def test_the_source_is_never_written(fl, output):
    fl.write("set/a.jsonl", [{"a": 1}])
    os.symlink("set/a.jsonl", "soft.jsonl")
    os.link("set/a.jsonl", "hard.jsonl")
    fl.refuses(
        "export", "set/a.jsonl", "--head", 0, "-o", output, "--force", saying="never written"
    )
    assert fl.read("set/a.jsonl") == [{"a": 1}]


def test_the_source_is_not_written_by_a_redirection_or_a_saved_file(fl):
    fl.write("a.csv", "n\n1\n2\n")
    with open("a.csv", "a") as end:
        command = fl.command("export", "a.csv", "--to", "csv")
        done = subprocess.run(command, stdout=end, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 1 and b"never written" in done.stderr
    for flag in "--save-recipe", "--save-encoder":
        fl.refuses("encode", "a.csv", flag, "a.csv", "--force", saying="never written")
    assert fl.files(".") == {"a.csv": b"n\n1\n2\n"}


def test_a_folder_does_not_replace_a_file(fl):
    fl.write("out", "mine")
    fl.refuses("split", fl.reviews, "--folds", 2, "-o", "out", "--force", saying="out is a file")
    assert fl.files(".") == {"out": b"mine"}


def test_force_replaces_only_an_earlier_export(fl):
    fl.run("export", fl.reviews, "-o", "out/")
    fl.refuses("export", fl.reviews, "-o", "out/", saying="--force")
    fl.run("export", fl.reviews, "--head", 1, "-o", "out/", "--force")
    fl.write("out/notes.txt", "mine")
    fl.refuses("export", fl.reviews, "-o", "out/", "--force", saying="notes.txt")
    assert len(fl.read("out/train.jsonl")) == 1


def test_users_text_stays_text(fl):
    name = fl.write("\x1b[2J.jsonl", [{"\x1b]0;x\x07": "\x1b[31m", "f": "=1+1"}])
    for words in ["info", name], ["stats", name]:
        assert b"\x1b" not in fl.run(*words).stdout
    assert "\x1b" not in fl.run("export", name, "--sort", "\x1b", status=1).stderr
    assert "\x1b" not in fl.run("export", "\x1b" + name, status=1).stderr
    assert b"'=1+1" in fl.run("export", name, "--to", "csv", "--for-spreadsheet").stdout
    fl.refuses(
        "split",
        fl.reviews,
        "--size",
        "../up=5",
        "-o",
        "out",
        saying="cannot name a split",
        status=2,
    )


@pytest.mark.parametrize(
    "name, in_card",
    [
        ('a"b: [c]* #d\n---\ne', "a_b___c____d_____e"),
        ("\\x\x85\u2028\x7f", "_x___"),
        ("../up", "_._up"),
    ],
)
def test_the_name_of_a_split_stays_text_in_paths_and_the_card(fl, name, in_card):
    fl.write("in/a.jsonl", [{"n": 1}])
    entry = {"config_name": "default", "data_files": [{"split": name, "path": "a.jsonl"}]}
    fl.write("in/README.md", f"---\nconfigs: [{json.dumps(entry)}]\n---\n")
    assert f"the card calls it `{in_card}`" in fl.run("export", "in", "-o", "out/").stderr
    assert sorted(os.listdir()) == ["in", "out"]
    assert fl.rows("info", "out", "--json")[0]["splits"] == {in_card: 1}
    assert fl.rows("export", "out") == [{"n": 1}]


def test_the_name_of_a_template_stays_inside_the_folder(fl):
    text = (fl.data / "prompts.yaml").read_text().replace("dataset: reviews", "dataset: a/../..")
    fl.write("t.yaml", text.replace("name: sentiment", "name: ../../up"))
    fl.run("render", fl.reviews, "--templates", "t.yaml", "--all-templates", "-o", "deep/out")
    assert sorted(os.listdir()) == ["deep", "t.yaml"] and os.listdir("deep") == ["out"]
    assert len(list(Path("deep/out").glob("*/train.jsonl"))) == 2


def test_the_guard_for_formulas_covers_names_and_spares_numbers(fl):
    fl.write("a.csv", "=a,n\n@b,-1\n+c,-2.5\n-,3\n")
    guarded = fl.run("export", "a.csv", "--to", "csv", "--for-spreadsheet")
    assert guarded.stdout == b"'=a,n\n'@b,-1\n'+c,-2.5\n-,3\n"
    assert "--for-spreadsheet" in fl.run("export", "a.csv", "--to", "csv").stderr


def test_the_slurm_script_keeps_paths_as_text(fl):
    """This `sbatch` runs the job at once."""
    fl.write("bin/sbatch", '#!/bin/sh\nfor last; do :; done\nsh -c "${last#--wrap=}" && echo 1\n')
    os.chmod("bin/sbatch", 0o755)
    odd = 'it\'s $(echo a) `b` "c" %d'
    os.mkdir(odd)
    program = os.path.abspath(shutil.copy(fl.path, odd))
    fl.run("export", fl.reviews, "-o", "whole/")
    plan = [program, "plan", "whole", "--shards", "1", "-o", f"{odd}/plan"]
    printed = subprocess.run(plan, capture_output=True, check=True).stdout.splitlines()[1]
    settings = {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", "SLURM_ARRAY_TASK_ID": "0"}
    subprocess.run(["sh", "-c", printed], env=settings, check=True)
    assert fl.rows("export", f"{odd}/plan") == fl.read("whole/train.jsonl")


def test_no_file_of_a_run_replaces_another(fl):
    fl.run("export", fl.write("a.csv", "n\n1\n"), "-o", "b.jsonl", "--save-recipe", "r.fieldlens")
    before = fl.files(".")
    for words in [
        "export a.csv -o x.jsonl --save-recipe ./x.jsonl",
        "encode a.csv -o x.jsonl --save-encoder x.jsonl",
        "encode a.csv --save-recipe x.json --save-encoder x.json",
        "run r.fieldlens -o r.fieldlens",
    ]:
        fl.refuses(*words.split(), "--force", saying="are both", status=2)
    fl.refuses(
        "export", "a.csv", "-o", "x.jsonl", "--save-recipe", "a.csv", "--force", saying="source"
    )
    assert fl.files(".") == before
    fl.run("run", "r.fieldlens", "--head", 1, "--save-recipe", "r.fieldlens", "--force")
