"""Faults that strike while the screens are open."""

import json
import os
import shlex
import signal
import subprocess

import pytest

SLOW = "{% for i in range(900) %}{% for k in range(900) %}{% endfor %}{% endfor %}x"
ROWS = "".join(f'{{"n":{n},"text":"The tent arrived early."}}\n' for n in range(60_000))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_an_export_leaves_nothing(fl, term, number):
    term.start(fl.reviews, "--jinja-text", SLOW).keys("w").see("600 go on")
    term.keys("Enter").see("Esc cancels")
    os.kill(term.pid(), number)
    term.see(f"ended {128 + number}")
    assert os.listdir() == []


def test_a_full_disk_is_named_and_the_screens_go_on(fl, term):
    term.start(fl.reviews, before="ulimit -f 8;").keys("w").see("600 go on").keys("Enter")
    term.see("Nothing was written", "too large").keys("Escape j").see("2/600")
    assert os.listdir() == []


@pytest.mark.parametrize("saying", ["was cut", "grew", "was replaced"])
def test_a_source_that_changes_is_not_exported(fl, term, saying):
    term.start(fl.write("a.jsonl", ROWS)).see("1/60,000").keys("w").see("60,000 go on")
    if saying == "was replaced":
        os.rename(fl.write("new", ROWS), "a.jsonl")
    else:
        fl.write("a.jsonl", ROWS[:100] if saying == "was cut" else ROWS * 2)
    term.keys("Enter").see("Nothing was written", saying)
    term.keys("Escape G").see(saying if saying == "was cut" else "/60,000")
    assert os.listdir() == ["a.jsonl"]


def test_a_copied_command_keeps_text_as_text(fl, term):
    odd = 'it\'s $(echo a) `b` "c" \\ * !d\x1b[2J'
    source = fl.write(f"{odd}.jsonl", [{odd: 2}, {odd: 1}])
    term.start(source, "--sort", odd, "--jinja-text", f"{odd}\n\tx").see("1/2")
    term.keys("C").see("copied")
    command = term.clipboard().replace("fieldlens", shlex.quote(fl.path), 1)
    assert "\x1b" not in command
    printed = subprocess.check_output(["bash", "-c", command])
    assert [json.loads(line) for line in printed.splitlines()] == [{"text": f"{odd}\n\tx"}] * 2


def test_an_edit_that_the_disk_cannot_take_is_named_and_spoils_no_patch(fl, term):
    fl.write("p.jsonl", [{"id": "00001", "note": "x" * 470}])
    before = fl.files(".")
    term.start(fl.reviews, "--patch", "p.jsonl", before="ulimit -f 1;").see("1/600")
    term.keys("x").see("too large")
    assert fl.files(".") == before
