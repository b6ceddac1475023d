#!/usr/bin/env python3
"""Runs two builds on the same commands, and names every difference in output, message or status.

The commands are the manual's examples and the cases of any suites that are named. Each case runs
with 1 and with 4 threads, and one that writes rows also runs in 3 shards.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WRITING = {"export", "render", "tokenize", "split", "batch", "encode", "decode"}
# A release may change these at will.
PRIVATE = re.compile(r"plan\.json|groundwork\.bin|passes\.bin")
SHARDS = 3


@dataclass
class Trial:
    name: str
    lines: list[str]  # for the shell; $TMP is an empty folder
    folder: Path | None  # None: $TMP, with the samples in it


def manual_trials() -> Iterator[Trial]:
    for page in [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]:
        blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
        if lines := re.findall(r"^\$ ((?:.*\\\n)*.*)", "".join(blocks), re.MULTILINE):
            yield Trial(page.name, lines, None)


def shell_line(words: list[str]) -> str:
    quoted = [re.sub(r"\$(TMP|SHARED)", r"""'"$\1"'""", shlex.quote(word)) for word in words]
    return " ".join(["fieldlens", *quoted])


def sharded(words: list[str]) -> list[list[str]]:
    return [
        [*words, "--folder", "-o", "$TMP/whole"],
        ["plan", "$TMP/whole/recipe.fieldlens", "--shards", str(SHARDS), "-o", "$TMP/plan"],
        *(["run", "$TMP/plan", "--shard", str(shard)] for shard in range(SHARDS)),
        ["merge", "$TMP/plan"],
    ]


def suite_trials(suite: Path, most: int) -> Iterator[Trial]:
    cases = [json.loads(line) for line in (suite / "cases.jsonl").read_bytes().splitlines()]
    for case in cases[:: max(len(cases) // most, 1)]:
        words = case["args"]
        ways = {f"{count} threads": [[*words, "--threads", str(count)]] for count in (1, 4)}
        if words[0] in WRITING and "-o" not in words:
            ways["shards"] = sharded(words)
        for way, commands in ways.items() if "slow" not in case.get("tags", []) else []:
            lines = [shell_line(each) for each in case.get("before", []) + commands]
            yield Trial(f"{suite.name}/{case['id']} ({way})", lines, suite)


def outcome(program: Path, trial: Trial, scratch: Path) -> dict[str, bytes]:
    """Both builds work in the same folder, since messages and recipes hold its name."""
    work, links = scratch / "work", scratch / "bin"
    work.mkdir()
    links.mkdir()
    os.link(program, links / "fieldlens")  # a plan's scripts hold the real path
    for sample in [] if trial.folder else ROOT.glob("data/*.*"):
        shutil.copy2(sample, work)
    variables = {"TMP": str(work), "PATH": f"{links}:{os.environ['PATH']}"}
    variables["SHARED"] = str(trial.folder.parent if trial.folder else "")
    found = {}
    for number, line in enumerate(trial.lines):
        done = subprocess.run(
            line,
            shell=True,
            cwd=trial.folder or work,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        found[f"status of {number}: {line}"] = str(done.returncode).encode()
        found[f"output of {number}: {line}"] = done.stdout
        found[f"messages of {number}: {line}"] = done.stderr
    for path in work.rglob("*"):
        if path.is_file() and not PRIVATE.fullmatch(path.name):
            found[f"file {path.relative_to(work)}"] = path.read_bytes()
    shutil.rmtree(work)
    shutil.rmtree(links)
    return found


def excerpt(text: bytes | None, other: bytes | None) -> str:
    if text is None:
        return "(none)"
    start = max(len(os.path.commonprefix([text, other or b""])) - 30, 0)
    return f"{text[start : start + 160]!r} ({hashlib.sha256(text).hexdigest()[:8]})"


def difference(old: Path, new: Path, trial: Trial) -> str | None:
    with tempfile.TemporaryDirectory(dir=old.parent) as scratch:
        before, after = (outcome(program, trial, Path(scratch)) for program in (old, new))
    for what in before | after:
        was, now = before.get(what), after.get(what)
        if was != now:
            return f"{trial.name}: {what}\n  old: {excerpt(was, now)}\n  new: {excerpt(now, was)}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("suites", type=Path, nargs="*", help="folders with a cases.jsonl")
    parser.add_argument("--most", type=int, default=10**6, help="about so many cases of a suite")
    parser.add_argument("--id", default="", help="only the trials whose name holds this")
    options = parser.parse_args()
    trials = list(manual_trials())
    for suite in options.suites:
        trials += suite_trials(suite.resolve(), options.most)
    trials = [trial for trial in trials if options.id in trial.name]
    count = 0
    with tempfile.TemporaryDirectory() as top, ThreadPoolExecutor(os.cpu_count()) as pool:
        old = Path(shutil.copy(options.old, Path(top, "old")))
        new = Path(shutil.copy(options.new, Path(top, "new")))
        for found in pool.map(lambda trial: difference(old, new, trial), trials):
            if found:
                count += 1
                print(found, flush=True)
    print(f"{len(trials)} trials, {count} differ")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
