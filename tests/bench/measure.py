"""Runs a command or a screen, and tells what it cost."""

import fcntl
import json
import os
import pty
import re
import select
import shutil
import struct
import subprocess
import sys
import termios
import time
from dataclasses import dataclass
from pathlib import Path

FIELDLENS = os.environ["FIELDLENS"]


@dataclass
class Cost:
    name: str
    cpu: float
    wall: float
    megabytes: float
    answer: object = None


def warm(words):
    """Both sides find their input in the page cache, whichever runs first."""
    for word in map(str, words):
        if os.path.isfile(word) and not word.startswith("ours"):
            with open(word, "rb", buffering=0) as file:
                while file.read(1 << 20):
                    pass


def command(*words, name=None, out="stdout"):
    """GNU time stands between, because a child's peak memory starts as its parent's."""
    warm(words[1:])
    with open(out, "wb") as stdout, open("stderr", "wb") as stderr:
        start = time.perf_counter()
        child = subprocess.Popen(
            ["/usr/bin/time", "-o", "peak", "-f", "%M", *map(str, words)],
            stdout=stdout,
            stderr=stderr,
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
    assert status == 0, Path("stderr").read_text()
    return Cost(
        name or words[0],
        usage.ru_utime + usage.ru_stime,
        wall,
        int(Path("peak").read_text()) / 1024,
    )


def clear(name):
    shutil.rmtree(name, ignore_errors=True)
    Path(name).unlink(missing_ok=True)


def best(run):
    """The least CPU time of up to five runs, for as long as they are quick."""
    costs = [run()]
    while len(costs) < 5 and sum(cost.wall for cost in costs) < 10:
        costs.append(run())
    return min(costs, key=lambda cost: cost.cpu)


def ours(*words):
    def run():
        if "-o" in words:
            clear(words[words.index("-o") + 1])
        return command(FIELDLENS, *words, name="fieldlens")

    return best(run)


def peer(job, *words):
    def run():
        for old in Path().glob("theirs.*"):
            old.unlink()
        cost = command(
            sys.executable, Path(__file__).with_name("peers.py"), job, *words, out="peer"
        )
        return Cost(
            job.split("_")[0],
            megabytes=cost.megabytes,
            **json.loads(Path("peer").read_text().splitlines()[-1]),
        )

    return best(run)


class Screen:
    """A program on a terminal of 200 by 50."""

    def __init__(self, *words):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        environment = {
            **os.environ,
            "TERM": "xterm",
            "LC_ALL": "C.UTF-8",
            "XDG_STATE_HOME": os.path.abspath("state"),
        }
        self.since = time.perf_counter()
        self.child = subprocess.Popen(
            ["setsid", "--ctty", *map(str, words)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
        )
        os.close(slave)

    def wait(self, text):
        """Seconds from the last key, or the start, until the program prints this."""
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.master], [], [], 120)[0], f"no {text} in {seen[-2000:]}"
            seen = seen[-4000:] + os.read(self.master, 1 << 16)
        return time.perf_counter() - self.since

    def press(self, keys, text):
        while select.select([self.master], [], [], 0.02)[0]:
            os.read(self.master, 1 << 16)
        self.since = time.perf_counter()
        os.write(self.master, keys.encode())
        return self.wait(text)

    def megabytes(self):
        return (
            int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.child.pid}/status").read_text())[1])
            / 1024
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.kill()
        self.child.wait()
        os.close(self.master)
        clear("state")
