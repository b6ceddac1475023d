"""Finds and runs the program, and passes on what it says."""

from __future__ import annotations

import atexit
import contextlib
import importlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import warnings
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

# Linux refuses an argument of 128 KiB, and may refuse as much in all.
_LONGEST_COMMAND = 100_000
_BUFFER_SIZE = 1 << 20
_SECONDS_TO_STOP = 2


class Error(Exception):
    """The program failed. The text is its message."""

    __module__ = "fieldlens"


class DataWarning(UserWarning):
    """A warning of the program, or its count of the rows that it had to leave out."""

    __module__ = "fieldlens"


def need(module: str) -> Any:
    """Imports a library that only some of the functions use."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise ModuleNotFoundError(
            f"this needs {module}: pip install {module}", name=module
        ) from None


def find() -> str:
    """The environment's `bin` need not be on PATH."""
    if named := os.environ.get("FIELDLENS"):
        return named
    folders = Path(__file__).resolve().parents
    # The first is the folder of `pip install --target`, and the second holds lib/python3.N.
    for prefix in (folders[up] for up in (1, 4) if up < len(folders)):
        if (prefix / "bin/fieldlens").is_file():
            return str(prefix / "bin/fieldlens")
    if found := shutil.which("fieldlens"):
        return found
    raise Error("the program `fieldlens` is not on PATH; install it, or name it in $FIELDLENS")


def scratch_folder() -> Path:
    """A folder that is removed when this process exits, and not when a fork of it does."""
    folder, owner = tempfile.mkdtemp(prefix="fieldlens-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder)


def _warn(message: str) -> None:
    """Points at the line that called into this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message.removeprefix("warning: "), DataWarning, stacklevel=level)


def _stop(process: subprocess.Popen[bytes], files: contextlib.ExitStack, owner: int) -> None:
    """SIGTERM first, on which the program removes what it has begun to write."""
    files.close()
    if os.getpid() != owner:
        process.poll()  # a fork has no such child, which Popen learns here
        return
    process.terminate()
    try:
        process.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _command(words: Sequence[str], files: contextlib.ExitStack) -> tuple[list[bytes], list[int]]:
    """The command line, and the descriptors that it names."""
    program, encoded = os.fsencode(find()), [os.fsencode(word) for word in words]
    if any(b"\0" in word for word in encoded):
        raise ValueError("an option cannot hold a NUL character")
    # Each also takes a NUL and a pointer.
    if sum(len(word) + 9 for word in encoded) <= _LONGEST_COMMAND:
        return [program, *encoded], []
    file = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.write(b"\0".join(encoded[1:]) + b"\0")
    file.flush()
    return [program, encoded[0], b"--arguments=/dev/fd/%d" % file.fileno()], [file.fileno()]


class Child:
    """A run of the program. It is stopped by `stop`, with its last reference, or at exit."""

    def __init__(self, words: Sequence[str], *, is_read: bool = False, cwd: str | None = None):
        """If it `is_read`, its standard output comes from `output`."""
        self.owner = os.getpid()
        self._heard = 0
        self._held: list[str] = []
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            # A file, as a full pipe would hold the program up.
            self._messages = ours.enter_context(tempfile.TemporaryFile())
            stdout = None
            if is_read:
                # Bytes cross a socket for a third of what they cost in a pipe.
                near, far = socket.socketpair()
                self.output, stdout = ours.enter_context(near), theirs.enter_context(far).fileno()
                near.setblocking(True)
                far.setblocking(True)
                far.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_SIZE)
            command, passed = _command(words, theirs)
            self.process = subprocess.Popen(
                command, stdout=stdout, stderr=self._messages, cwd=cwd, pass_fds=passed
            )
            self.stop = weakref.finalize(self, _stop, self.process, ours.pop_all(), self.owner)

    def pass_on_warnings(self) -> None:
        """Each message is a line. One that is no warning may be the error, and waits for the end."""
        file = self._messages.fileno()
        unread = os.pread(file, os.fstat(file).st_size - self._heard, self._heard)
        for line in unread.split(b"\n")[:-1]:
            self._heard += len(line) + 1
            message = line.decode(errors="replace").removeprefix("fieldlens: ")
            if message.startswith("warning: "):
                _warn(message)
            elif not message.endswith("in splits that were not chosen"):
                self._held.append(message)

    def finish(self, has_failed: bool = False) -> None:
        """Waits for the end, and raises if the program failed.

        The caller may know that it has, where a process that ignores SIGCHLD gets no status.
        """
        try:
            status = self.process.wait()
            self.pass_on_warnings()
        finally:
            self.stop()
        if status < 0:
            ending = f"fieldlens was ended by a signal ({signal.strsignal(-status)})"
            raise Error("\n".join([*self._held, ending]))
        has_failed |= status != 0
        error = self._held.pop() if has_failed and self._held else "fieldlens ended too early"
        for message in self._held:
            _warn(message)
        if has_failed:
            raise Error(error.replace("choose one with --only", "choose one with split="))
