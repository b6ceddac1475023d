import os
import shlex
import subprocess
import time

import pytest


class Terminal:
    """fieldlens in a tmux server of its own."""

    def __init__(self, fl, socket):
        self.fl, self.socket = fl, socket
        self.tmux("new-session", "-d", "-s", "idle", "sleep 3600")
        for name, value in ("escape-time", 0), ("set-clipboard", "on"), ("status", "off"):
            self.tmux("set", "-g", name, value)

    def tmux(self, *words, **options):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.socket), *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout

    def start(self, *words, size=(80, 24), before="", sees=" Rows"):
        command = f"{before} {shlex.join(self.fl.command(*words))}; echo ended $?; exec sh"
        self.session = f"s{time.monotonic_ns()}"
        place = "-s", self.session, "-x", size[0], "-y", size[1]
        self.tmux("new-session", "-d", *place, "sh", "-c", command)
        return self.see(sees)

    def keys(self, names):
        for name in names.split():
            self.tmux("send-keys", "-t", self.session, name)
            # Else the terminal would take it with the next key for one Alt key.
            time.sleep(0.2 if name == "Escape" else 0)
        return self

    def type(self, text):
        self.tmux("send-keys", "-t", self.session, "-l", "--", text)
        return self

    def paste(self, text):
        self.tmux("load-buffer", "-", input=text)
        self.tmux("paste-buffer", "-dp", "-t", self.session)
        return self

    def mouse(self, button, x, y):
        """Presses a button, in the encoding that the program has asked for."""
        if self.about("mouse_sgr_flag") == "1":
            return self.type(f"\x1b[<{button};{x};{y}M")
        return self.type("\x1b[M" + "".join(chr(32 + n) for n in (button, x, y)))

    def text(self, *flags):
        return self.tmux("capture-pane", "-p", "-t", self.session, *flags)

    def see(self, *parts, without=()):
        """Waits until the screen shows these, however many spaces stand between their words."""
        for _ in range(int(os.environ.get("SCREEN_PATIENCE", "30")) * 40):
            shown = " ".join(self.text().split())
            shown += shown.replace(" │ │ ", " ")  # a message wraps where its paths make it
            if all(part.strip() in shown for part in parts) and not any(
                part in shown for part in without
            ):
                return self
            time.sleep(0.02)
        raise AssertionError(f"wanted {parts} without {without} on\n{self.text()}")

    def about(self, variable):
        return self.tmux("display", "-p", "-t", self.session, f"#{{{variable}}}").strip()

    def pid(self):
        shell = self.about("pane_pid")
        with open(f"/proc/{shell}/task/{shell}/children") as children:
            return int(children.read().split()[-1])

    def clipboard(self):
        return self.tmux("show-buffer")


@pytest.fixture
def term(fl, tmp_path_factory):
    terminal = Terminal(fl, tmp_path_factory.mktemp("t") / "s")
    yield terminal
    last = terminal.text("-S", "-200")
    terminal.tmux("kill-server")
    assert "Sanitizer" not in last and "runtime error" not in last, last
