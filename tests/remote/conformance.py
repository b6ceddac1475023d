"""Usage: conformance.py PROGRAM SUITE

Runs each case of a conformance suite that names a folder, with that folder on the stand-in for the
hub and then in S3. The case must pass, and print just what it prints from the disk."""

import collections
import contextlib
import json
import os
import re
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from hub import Hub
from servers import BUCKET, Seaweed, aws_environment

TEXT = ".csv", ".tsv", ".json", ".jsonl", ".txt", ".md", ".yaml"


def files_of(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def to_hub(hub, name, files):
    hub.add(f"cases/{name}", files)
    return f"hf://datasets/cases/{name}"


def to_s3(seaweed, name, files):
    for path, body in files.items():
        seaweed.put(f"{name}/{path}", body)
    return f"s3://{BUCKET}/{name}"


def check_case(program, suite, judge, case, places, scratch):
    """Yields each place's name with what is wrong there, or None."""

    def run(words):
        words = [word.replace("$SHARED", str(suite.parent)) for word in words]
        words = [word.replace("$TMP", scratch) for word in words]
        done = subprocess.run(
            [program, *words], cwd=suite, capture_output=True, timeout=60, check=False
        )
        return done.returncode, done.stdout, done.stderr.decode(errors="replace")

    for words in case.get("before", []):
        run(words)
    command, source, *flags = case["args"]
    folder = suite / source.replace("$TMP", scratch)
    if not folder.is_dir():
        return
    status, stdout, stderr = run(case["args"])
    for place, upload in places.items():
        there = run([command, upload(case["id"], files_of(folder)), *flags])
        is_same = (there[0], there[1], there[2].count("\n")) == (status, stdout, stderr.count("\n"))
        unlike = None if is_same else f"unlike on disk: {there}, not {status, stdout, stderr}"
        yield place, judge(case, suite, *there) or unlike


def main(program, suite):
    judge = runpy.run_path(str(suite.parent / "run"))["judge"]
    counts = collections.defaultdict(collections.Counter)
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        hub, seaweed = stack.enter_context(Hub()), stack.enter_context(Seaweed(home))
        hub.is_large = lambda path, body: not path.endswith(TEXT)
        for name in list(os.environ):
            if re.match("HF_|HUGGING|TRANSFORMERS|AWS_|.*_proxy$", name, re.IGNORECASE):
                del os.environ[name]
        os.environ.update(aws_environment(seaweed.url, home), HF_ENDPOINT=hub.url)
        os.environ.update(HF_HOME=str(home / "huggingface"), XDG_CACHE_HOME=str(home / "cache"))
        places = {
            "the hub's stand-in": lambda *folder: to_hub(hub, *folder),
            "S3": lambda *folder: to_s3(seaweed, *folder),
        }
        for case in map(json.loads, (suite / "cases.jsonl").read_bytes().splitlines()):
            with tempfile.TemporaryDirectory() as scratch:
                for place, fault in check_case(program, suite, judge, case, places, scratch):
                    counts[place]["failed" if fault else "passed"] += 1
                    if fault:
                        print(f"FAILED {case['id']} through {place}: {fault}")
    for place, count in counts.items():
        print(f"{suite.name} through {place}: {count['passed']} passed, {count['failed']} failed")
    return not counts or any(count["failed"] for count in counts.values())


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
