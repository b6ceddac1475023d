"""Seeded storms of keys on the kinds of source that tests/screens/test_storm.c cannot make, from a
hub that fails now and then. $STORM_SEEDS asks for more."""

import os
import random
import signal
from pathlib import Path

import pytest
from sites import carries_data
from workbooks import workbook

KEYS = [*"iI#VPxmdtvLZ|H+=jjkhlgG123456wsSu/nNF[]X-reEUDfoapbJK%A"]
KEYS += ["Enter", "Enter", "Tab", "Space", "Down", "NPage", "C-g", "C-n", "C-r"]
# After a crash, the rest of the keys must run nothing.
NO_SHELL_AFTER = """exec sh -c '"$@"; echo ended $?; exec sleep 600' sh"""


def files_of(fl, kind):
    if kind == "xlsx":
        rows = [["Tickets"], [], ["id", "text", "label"], *[[n, "tea", n % 3] for n in range(400)]]
        return {"train.xlsx": workbook({"A": rows, "B": [["n"], [1]]})}
    flags = ["--tokenize", "--to", kind] if kind == "megatron" else ["--to", kind]
    flags += ["--where", "text", "--test-size", 0.2, "--shard-size", "20kB"]
    fl.run("split", fl.reviews, *flags, "-o", "../made")
    return fl.files("../made")


@pytest.mark.parametrize("seed", range(int(os.environ.get("STORM_SEEDS", "1"))))
@pytest.mark.parametrize("kind", ["parquet", "xlsx", "megatron"])
def test_no_storm_breaks_a_screen(fl, hub, term, kind, seed):
    hub.add("org/data", files_of(fl, kind))
    flags = ["--format", kind, "--tokenizer", "builtin"] if kind == "megatron" else []
    term.start("org/data", *flags, before=f"FIELDLENS_CACHE_SIZE=0 {NO_SHELL_AFTER}").see("↓")
    pid, draw = term.pid(), random.Random(f"{kind}{seed}")
    for _ in range(12):
        if draw.random() < 0.2:
            hub.refuse(draw.choice([429, 503, 404]), when=carries_data)
        size = "-x", str(draw.randint(20, 200)), "-y", str(draw.randint(6, 50))
        term.ask("resize-window", "-t", term.session, *size)
        term.keys(" ".join([draw.choice("123456"), *draw.choices(KEYS, k=20), "Escape"]))
    term.ask("resize-window", "-t", term.session, "-x", "80", "-y", "24")
    assert Path(f"/proc/{pid}").exists(), term.text("-S", "-50")
    os.kill(pid, signal.SIGTERM)
    term.see(f"ended {128 + signal.SIGTERM}")
    assert not list(Path().rglob("*.partial"))
