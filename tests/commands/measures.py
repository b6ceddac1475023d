"""The work that a command does, counted without a clock."""

import subprocess


def bytes_read(fl, *words):
    script = '"$@" --quiet > /dev/null && grep rchar /proc/$$/io'
    command = ["sh", "-c", script, "sh", *fl.command(*words)]
    return int(subprocess.run(command, capture_output=True, check=True).stdout.split()[1])
