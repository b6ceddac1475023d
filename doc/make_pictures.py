#!/usr/bin/env python3
"""Runs fieldlens in tmux, presses keys, and draws the terminal as a PNG.

Without arguments it makes the README's picture. It needs tmux, fontconfig, DejaVu Sans Mono and
Pillow. For example:

    doc/make_pictures.py -o /tmp/a.png --size 200x50 --keys "2 'see:distinct' j" -- data/reviews.csv
"""

import argparse
import functools
import os
import re
import shlex
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

TOP = Path(__file__).resolve().parent.parent
FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, BASELINE, MARGIN = 15, 9, 18, 14, 9
PATIENCE = 30  # seconds

Colour = tuple[int, int, int]
Size = tuple[int, int]

# The README's picture: for each part, the arguments and the keys.
SCENES = [
    ("reviews.csv", "/ type:cracked Enter 'see:25 rows'"),
    ("answers.jsonl", "e 'see:t mends'"),
    ("chats.jsonl --chat chat.jinja --tokenizer builtin --max-length 96", "4 j see:loss"),
    ("reviews.csv --test-size 0.2 --folds 3 --stratify label", "5 see:leak"),
]


@dataclass(frozen=True)
class Theme:
    text: Colour
    ground: Colour


THEMES = {"dark": Theme((214, 214, 214), (18, 18, 18)), "light": Theme((0, 0, 0), (255, 255, 255))}
# xterm's.
BASIC = (
    "000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5 "
    "7f7f7f ff0000 00ff00 ffff00 5c5cff ff00ff 00ffff ffffff"
)


@dataclass(frozen=True)
class Pen:
    text: Colour | None = None
    ground: Colour | None = None
    attributes: frozenset[int] = frozenset()


BOLD, DIM, ITALIC, UNDERLINE, REVERSE, STRUCK = 1, 2, 3, 4, 7, 9


def indexed(number: int) -> Colour:
    if number < 16:
        red, green, blue = bytes.fromhex(BASIC.split()[number])
    elif number < 232:
        steps = ((number - 16) // unit % 6 for unit in (36, 6, 1))
        red, green, blue = (step and 55 + 40 * step for step in steps)
    else:
        red = green = blue = 8 + 10 * (number - 232)
    return red, green, blue


def changed(pen: Pen, parameters: str) -> Pen:
    """The pen after one SGR sequence."""
    codes = (int(code.partition(":")[0] or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            pen = Pen()
        elif code < 10:
            pen = replace(pen, attributes=pen.attributes | {code})
        elif code < 30:
            pen = replace(
                pen, attributes=pen.attributes - ({BOLD, DIM} if code == 22 else {code - 20})
            )
        else:
            colour: Colour | None = None
            if code % 10 == 8:
                is_indexed = next(codes) == 5
                colour = (
                    indexed(next(codes)) if is_indexed else (next(codes), next(codes), next(codes))
                )
            elif code % 10 < 8:
                colour = indexed(code % 10 + (8 if code >= 90 else 0))
            pen = replace(pen, text=colour) if code // 10 in (3, 9) else replace(pen, ground=colour)
    return pen


def cells(screen: str) -> Iterator[tuple[int, int, int, str, Pen]]:
    """Each character of a captured screen, after its column, its line and its width."""
    pen, x, y = Pen(), 0, 0
    for parameters, character in re.findall(r"\x1b\[([\d;:]*)m|(.)", screen, re.DOTALL):
        if not character:
            pen = changed(pen, parameters)
        elif character == "\n":
            x, y = 0, y + 1
        elif unicodedata.category(character) not in ("Mn", "Me", "Cf", "Cc"):
            width = 2 if unicodedata.east_asian_width(character) in "WF" else 1
            yield x, y, width, character, pen
            x += width


@functools.cache
def font(style: str, code: int) -> ImageFont.FreeTypeFont:
    pattern = f"DejaVu Sans Mono{style}:charset={code:x}"
    return ImageFont.truetype(
        subprocess.check_output(["fc-match", "-f", "%{file}", pattern]), FONT_SIZE
    )


def rectangles(character: str) -> list[tuple[int, int, int, int]]:
    """Lines and blocks, which a font would leave gaps between."""
    width, height, code = CELL_WIDTH, CELL_HEIGHT, ord(character)
    x, y = width // 2, height // 2
    arms = {
        "│└┘├┤┴┼╰╯": (x, 0, x + 1, y + 1),
        "│┌┐├┤┬┼╭╮": (x, y, x + 1, height),
        "─┐┘┤┬┴┼╮╯": (0, y, x + 1, y + 1),
        "─┌└├┬┴┼╭╰": (x, y, width, y + 1),
        "▀": (0, 0, width, y),
    }
    if "▁" <= character <= "█":
        return [(0, height - height * (code - 0x2580) // 8, width, height)]
    if "▉" <= character <= "▏":
        return [(0, 0, width * (0x2590 - code) // 8, height)]
    return [box for having, box in arms.items() if character in having]


def draw(screen: str, size: Size, theme: Theme) -> Image.Image:
    extent = size[0] * CELL_WIDTH + 2 * MARGIN, size[1] * CELL_HEIGHT + 2 * MARGIN
    picture = Image.new("RGB", extent, theme.ground)
    canvas = ImageDraw.Draw(picture)
    for column, line, width, character, pen in cells(screen):
        x, y = MARGIN + column * CELL_WIDTH, MARGIN + line * CELL_HEIGHT
        text, ground = pen.text or theme.text, pen.ground or theme.ground
        if DIM in pen.attributes:
            red, green, blue = ((3 * a + 2 * b) // 5 for a, b in zip(text, ground))
            text = red, green, blue
        if REVERSE in pen.attributes:
            text, ground = ground, text
        canvas.rectangle((x, y, x + width * CELL_WIDTH - 1, y + CELL_HEIGHT - 1), ground)
        boxes = rectangles(character)
        if not boxes and character != " ":
            style = ":bold" * (BOLD in pen.attributes) + ":oblique" * (ITALIC in pen.attributes)
            face = font(style, max(ord(character), ord("~")))
            canvas.text((x, y + BASELINE), character, text, face, anchor="ls")
        for attribute, level in (UNDERLINE, BASELINE + 2), (STRUCK, CELL_HEIGHT // 2):
            if attribute in pen.attributes:
                boxes.append((0, level, width * CELL_WIDTH, level + 1))
        for left, top, right, bottom in boxes:
            canvas.rectangle((x + left, y + top, x + right - 1, y + bottom - 1), text)
    return picture


class Terminal:
    """A tmux server of its own, with its socket and the program's state in `folder`."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def tmux(self, *words: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{self.folder}/socket", *words]
        return subprocess.check_output(command, text=True)

    def start(self, command: list[str], size: Size, theme: Theme) -> None:
        homes = [f"XDG_{kind}_HOME={self.folder}" for kind in ("STATE", "CONFIG", "CACHE")]
        line = shlex.join(["env", "TERM=tmux-256color", "LC_ALL=C.UTF-8", *homes, *command])
        colours = f"fg=#{bytes(theme.text).hex()},bg=#{bytes(theme.ground).hex()}"
        self.tmux(
            *shlex.split(
                f"set -g status off ; set -g escape-time 0 ; set -g window-style {colours}"
            ),
            *shlex.split(f"; new-session -d -x {size[0]} -y {size[1]}"),
            f"{line}; sleep {PATIENCE}",
        )

    def settled(self, wanted: str = "") -> str:
        """The screen, once it shows `wanted` and has stopped changing."""
        last = plain = ""
        for _ in range(PATIENCE * 4):
            time.sleep(0.25)
            screen = self.tmux("capture-pane", "-epN")
            plain = re.sub(r"\x1b\[[\d;:]*m", "", screen)
            if screen == last and plain.strip() and wanted in " ".join(plain.split()):
                return screen
            last = screen
        raise SystemExit(f"The screen does not come to rest showing {wanted!r}:\n{plain}")

    def press(self, key: str) -> None:
        if key.startswith("see:"):
            self.settled(key.removeprefix("see:"))
        elif key.startswith("type:"):
            self.tmux("send-keys", "-l", "--", key.removeprefix("type:"))
        else:
            self.tmux("send-keys", "--", key)
            time.sleep(0.2 if key == "Escape" else 0.05)


def photograph(command: list[str], keys: str, size: Size, theme: Theme) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(folder)
        terminal.start(command, size, theme)
        try:
            terminal.settled()
            for key in shlex.split(keys):
                terminal.press(key)
            return draw(terminal.settled(), size, theme)
        finally:
            terminal.tmux("kill-server")


def tiled(pictures: list[Image.Image], across: int) -> Image.Image:
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width * across, height * -(-len(pictures) // across)))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % across * width, number // across * height))
    return sheet


def make_front_picture(program: str, output: str) -> None:
    os.chdir(TOP / "data")
    parts = [
        photograph([program, *words.split()], keys, (80, 24), THEMES["dark"])
        for words, keys in SCENES
    ]
    tiled(parts, 2).quantize(128, Image.Quantize.FASTOCTREE).save(output, optimize=True)


def read_size(text: str) -> Size:
    columns, lines = text.split("x")
    return int(columns), int(lines)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-o", "--output", default=TOP / "doc/screens.png")
    parser.add_argument("--program", default=os.environ.get("FIELDLENS", TOP / "build/fieldlens"))
    parser.add_argument("--size", type=read_size, default="80x24")
    parser.add_argument("--theme", choices=THEMES, help="both, in one picture, unless given")
    parser.add_argument(
        "--keys", default="", help="tmux's names of keys, type:TEXT, and see:TEXT, which waits"
    )
    parser.add_argument("words", nargs="*", help="the program's arguments, after --")
    options = parser.parse_args()
    if not options.words:
        make_front_picture(os.path.abspath(options.program), os.path.abspath(options.output))
        return
    themes = [THEMES[options.theme]] if options.theme else list(THEMES.values())
    command = [str(options.program), *options.words]
    pictures = [photograph(command, options.keys, options.size, theme) for theme in themes]
    tiled(pictures, len(pictures) if options.size[0] <= 100 else 1).save(options.output)


if __name__ == "__main__":
    main()
