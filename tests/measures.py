"""The work that a command does, counted without a clock."""

import subprocess
import sys


def bytes_read(fl, *words, status=0):
    script = f'"$@" --quiet > /dev/null; [ $? = {status} ] && grep rchar /proc/$$/io'
    command = ["sh", "-c", script, "sh", *fl.command(*words)]
    return int(subprocess.run(command, capture_output=True, check=True).stdout.split()[1])


def peak_kilobytes(fl, *words, **options):
    """A child's peak starts from its parent's size, so a small process stands between."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", script, *fl.command(*words, "--quiet")]
    return int(subprocess.run(command, stdout=subprocess.PIPE, check=True, **options).stdout)
