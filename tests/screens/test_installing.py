"""What `make install` puts beside the program is in its usual place, and works there."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def share(fl):
    settings = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    make = ["make", "-C", Path(fl.path).parent, "install-data", f"DESTDIR={Path.cwd()}"]
    subprocess.run(make, env=settings, check=True, capture_output=True)
    (samples,) = Path.cwd().rglob("reviews.csv")
    return samples.parents[1]


def test_each_file_is_in_its_usual_place(fl, share):
    for name in [
        "man/man1/fieldlens.1",
        "bash-completion/completions/fieldlens",
        "zsh/site-functions/_fieldlens",
        "fish/vendor_completions.d/fieldlens.fish",
    ]:
        assert "stratify" in (share / name).read_text()
    kinds = ".csv", ".jsonl", ".conll", ".yaml", ".jinja", ".txt"
    samples = {path.name: path.read_bytes() for path in fl.data.iterdir() if path.suffix in kinds}
    assert fl.files(share / "fieldlens") == samples


def test_the_man_page_has_each_action_that_help_lists(fl, term, share):
    man = (share / "man/man1/fieldlens.1").read_text().replace("\\-", "-")
    term.start(fl.reviews, size=(100, 100))
    for screen in "123456":
        shown = term.keys(f"{screen} ?").see(":help").text()
        names = set(re.findall(r" :([a-z-]+) *│", shown))
        assert len(names) > 20 and names <= set(re.findall(r"[a-z-]+", re.sub(r"\\f.", "", man)))
        term.keys("q").see(without=[":help"])


COMPLETIONS = [("spl", "split"), ("split a --strat", "--stratify"), ("batch a --pad l", "left")]


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish_completes(share):
    for line, offered in COMPLETIONS:
        script = f"source $argv[1]; complete -C 'fieldlens {line}'"
        path = share / "fish/vendor_completions.d/fieldlens.fish"
        printed = subprocess.check_output(["fish", "-N", "-c", script, path], text=True)
        assert printed.split()[0] == offered


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_zsh_completes(term, share):
    term.start("--version", sees="ended 0").type("exec zsh -f").keys("Enter")
    term.type(f"fpath+=('{share}/zsh/site-functions'); autoload compinit; compinit -uD; ")
    term.type("echo ready $((1 + 1))").keys("Enter").see("ready 2")
    for line, offered in COMPLETIONS:
        term.type(f"fieldlens {line}").keys("Tab")
        term.see(" ".join(["fieldlens", *line.split()[:-1], offered])).keys("C-u")
