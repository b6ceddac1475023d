"""On a terminal, help fits one screen. In a pipe, every option follows."""

import os
import pty
import re
import subprocess


def on_a_terminal(fl, *words):
    ours, theirs = pty.openpty()
    subprocess.run(fl.command(*words), stdout=theirs, check=True)
    os.close(theirs)
    shown = b""
    try:
        while part := os.read(ours, 4096):
            shown += part
    except OSError:  # how a terminal ends
        pass
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def test_each_help_leads_with_one_screen(fl):
    commands = re.findall(r"^  (\w+)  +[A-Z]", fl.run("--help").stdout.decode(), re.MULTILINE)
    assert len(commands) == 16 and set(commands) <= set(on_a_terminal(fl, "--help").split())
    for words in [], *([command] for command in commands):
        short, whole = on_a_terminal(fl, *words, "--help"), fl.run(*words, "-h").stdout.decode()
        assert sum(1 + (len(line) - 1) // 80 or 1 for line in short.splitlines()) <= 23, short
        assert whole.startswith("\n\n".join(short.split("\n\n")[:3])) and "Most used" in short
        assert not words or ("--threads" in whole and "| less" in short)
        assert fl.run("help", *words).stdout.decode() == whole


def test_a_file_named_help_is_a_source(fl):
    fl.write("help", "a\n")
    fl.refuses("help", saying="terminal", status=2)
