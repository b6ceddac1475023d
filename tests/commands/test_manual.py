"""Runs each `console` block of the manual beside the samples. In an output, ... matches anything."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]


def examples(page):
    blocks = "".join(
        re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    )
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", blocks, re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_commands_print_what_is_shown(fl, monkeypatch, page):
    for sample in fl.data.glob("*.*"):
        shutil.copyfile(sample, sample.name)
    monkeypatch.setenv("PATH", os.path.dirname(fl.path), prepend=os.pathsep)
    for command, shown in examples(page):
        printed = subprocess.run(
            command,
            shell=True,
            check=False,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ).stdout
        pattern = ".*".join(map(re.escape, re.split(r"\.\.\.", shown)))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{command} printed\n{printed}"


def test_every_flag_and_page_that_is_named_exists(fl):
    man = (Path(fl.path).parent / "doc/fieldlens.1").read_text()
    flags = set(re.findall(r"--[\w-]+", man.replace("\\-", "-").replace("\\&", "")))
    for page in PAGES:
        text = page.read_text()
        assert set(re.findall(r"`(--[\w-]+)", text)) <= flags, page
        for link in re.findall(r"\]\(([\w/.]+)", text):
            assert (page.parent / link).exists(), f"{page} links to {link}"


@pytest.mark.parametrize(
    "line, offered",
    [("spl", "split"), ("split a --strat", "--stratify"), ("batch --pad l", "left")],
)
def test_bash_completes(fl, line, offered):
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _fieldlens fieldlens "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    words = [Path(fl.path).parent / "doc/fieldlens", "fieldlens", *line.split()]
    assert subprocess.check_output(["bash", "-c", script, *words], text=True).strip() == offered
