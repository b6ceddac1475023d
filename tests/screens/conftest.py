import collections
import os
import re
import shlex
import subprocess
import time

import pytest

Cell = collections.namedtuple("Cell", "text ink paper bold underlined reversed")


def restyle(cell, codes):
    """The cell after one escape sequence. The terminal's own colours are None."""
    numbers = iter(int(code or 0) for code in codes.split(";"))
    flags = {1: "bold", 4: "underlined", 7: "reversed"}
    for number in numbers:
        layer = {3: "ink", 4: "paper"}.get(number // 10)
        if number == 0:
            cell = Cell("", None, None, False, False, False)
        elif number in flags:
            cell = cell._replace(**{flags[number]: True})
        elif layer and number % 10 == 8:
            cell = cell._replace(**{layer: [next(numbers), next(numbers)][1]})
        elif layer:
            cell = cell._replace(**{layer: None if number % 10 == 9 else number % 10})
    return cell


class Terminal:
    """fieldlens in a tmux server of its own."""

    def __init__(self, fl, socket):
        self.fl, self.socket = fl, socket
        settings = "; set -g escape-time 0 ; set -g set-clipboard on ; set -g status off"
        self.tmux("new-session", "-d", "-s", "idle", "sleep 3600", *settings.split())
        self.client = subprocess.Popen(
            self.command("-C", "attach", "-t", "idle"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.answer()

    def command(self, *words):
        return ["tmux", "-u", "-f", "/dev/null", "-S", str(self.socket), *map(str, words)]

    def tmux(self, *words, **options):
        command = self.command(*words)
        return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout

    def ask(self, *words):
        """Through tmux's control mode, since a process for each key or look is most of the cost."""
        quoted = ('"' + "".join(f"\\{byte:03o}" for byte in word.encode()) + '"' for word in words)
        self.client.stdin.write(" ".join(quoted).encode() + b"\n")
        self.client.stdin.flush()
        return self.answer()

    def answer(self):
        stamp = next(line for line in self.client.stdout if line.startswith(b"%begin "))[6:]
        lines = []
        while (line := next(self.client.stdout)) != b"%end" + stamp:
            assert line != b"%error" + stamp, lines
            lines.append(line)
        return b"".join(lines).decode()

    def close(self):
        self.tmux("kill-server")
        self.client.communicate()

    def start(self, *words, size=(80, 24), before="", sees=" Rows"):
        command = f"{before} {shlex.join(self.fl.command(*words))}; echo ended $?; exec sh"
        self.session = f"s{time.monotonic_ns()}"
        place = "-s", self.session, "-x", size[0], "-y", size[1]
        self.tmux("new-session", "-d", *place, "sh", "-c", command)
        return self.see(sees)

    def keys(self, names):
        for name in names.split():
            self.ask("send-keys", "-t", self.session, name)
            # Else the terminal would take it with the next key for one Alt key.
            time.sleep(0.2 if name == "Escape" else 0)
        return self

    def type(self, text):
        self.ask("send-keys", "-t", self.session, "-l", "--", text)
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
        return self.ask("capture-pane", "-p", "-t", self.session, *flags)

    def cells(self):
        cells, style = [], restyle(None, "0")
        for codes, character in re.findall(r"\x1b\[([\d;]*)m|(.)", self.text("-e"), re.DOTALL):
            if character:
                cells.append(style._replace(text=character))
            else:
                style = restyle(style, codes)
        return cells

    def look(self, text, at=0):
        """The cell of a character of the text, where that is first shown."""
        cells = self.cells()
        return cells["".join(cell.text for cell in cells).index(text) + at]

    def until(self, holds, wanted="another screen"):
        """Waits until that holds of the screen's text."""
        for _ in range(int(os.environ.get("SCREEN_PATIENCE", "30")) * 40):
            if holds(self.text()):
                return self
            time.sleep(0.02)
        raise AssertionError(f"wanted {wanted} on\n{self.text()}")

    def see(self, *parts, without=()):
        """Waits until the screen shows these, however many spaces stand between their words."""

        def holds(text):
            shown = " ".join(text.split())
            shown += shown.replace(" │ │ ", " ")  # a message wraps where its paths make it
            return all(part.strip() in shown for part in parts) and not any(
                part in shown for part in without
            )

        return self.until(holds, f"{parts} without {without}")

    def about(self, variable):
        return self.ask("display", "-p", "-t", self.session, f"#{{{variable}}}").strip()

    def pid(self):
        shell = self.about("pane_pid")
        with open(f"/proc/{shell}/task/{shell}/children") as children:
            return int(children.read().split()[-1])

    def clipboard(self):
        return self.tmux("show-buffer")


@pytest.fixture
def term(request, fl, tmp_path_factory):
    if "hub" in request.fixturenames:
        request.getfixturevalue("hub")  # first, since tmux keeps the environment that it starts in
    terminal = Terminal(fl, tmp_path_factory.mktemp("t") / "s")
    yield terminal
    last = terminal.text("-S", "-200")
    terminal.close()
    assert "Sanitizer" not in last and "runtime error" not in last, last


@pytest.fixture
def halting_hub(hub):
    """Sends half of a model's one file, and the rest when `resumes` is set."""
    body = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n" + b"".join(b"w%06d\n" % n for n in range(9997))
    hub.add("org/model", {"vocab.txt": body}, "model")
    hub.add("org/chat", {"tokenizer_config.json": body}, "model")
    hub.stall(len(body) // 2, times=9)
    return hub
