import os
import re
import shlex
import signal

import pytest


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, None])
def test_the_terminal_is_put_back(fl, term, number):
    term.start(fl.reviews).see("/600")
    assert term.about("alternate_on") == "1"
    os.kill(term.pid(), number) if number else term.keys("q")
    term.see(f"ended {128 + number if number else 0}")
    term.type("echo canonical $(stty -a | grep -c ' icanon')").keys("Enter").see("canonical 1")
    assert [term.about(name) for name in ("alternate_on", "cursor_flag", "mouse_any_flag")] == [
        "0",
        "1",
        "0",
    ]


def test_one_interrupt_stops_rows_on_the_terminal(fl, term):
    slow = "{% for i in range(900) %}{% for k in range(900) %}{% endfor %}{% endfor %}x"
    fl.write("a.csv", "A title\n\na,b\n" + "1,2\n" * 100_000)
    term.start("render", "a.csv", "--jinja-text", slow, sees="taken for the header")
    os.kill(term.pid(), signal.SIGINT)
    term.see("stopped by a signal", "ended 130")


def test_suspending_and_continuing(fl, term):
    term.start(fl.reviews).keys("q").see("ended 0").type(shlex.join(fl.command(fl.reviews))).keys(
        "Enter"
    ).see("1/600")
    term.keys("C-z").see("Stopped")
    assert term.about("alternate_on") == "0"
    term.type("fg").keys("Enter").see("1/600").keys("j").see("2/600")


def test_resizing_and_the_mouse(fl, term):
    term.start(fl.reviews).see("/600")
    term.tmux("resize-window", "-t", term.session, "-x", 1, "-y", 1)
    term.tmux("resize-window", "-t", term.session, "-x", 160, "-y", 50)
    term.see("20 00020").mouse(0, 20, 9).see("6/600").mouse(65, 20, 9).see("9/600")


def test_the_background_is_inherited_and_the_cursor_needs_no_colour(fl, term):
    assert not re.search(r"\x1b\[4[0-8]", term.start(fl.reviews).see("/600").text("-e"))
    plain = term.start(fl.reviews, before="NO_COLOR=1").see("> 0").text("-e")
    assert not re.search(r"\x1b\[3[0-8]", plain) and re.search(r"\x1b\[(\d;)*7m", plain)


def test_a_locale_without_utf8_gets_ascii(fl, term):
    assert term.start(fl.reviews, before="LC_ALL=C").see("/600", "+- all rows").text().isascii()
    term.keys("w").see("600 go on").keys("Enter").see("+ Wrote").keys("Enter T").see("Up/Down move")


def test_escape_sequences_in_data_are_shown_not_obeyed(fl, term):
    term.start(fl.write("\x1b[2J.jsonl", [{"\x1b[1m": "\x1b]2;taken\x07"}])).see(
        "\\x1b]2;taken\\x07", "\\x1b[1m", "\\x1b[2J"
    )
    assert term.about("pane_title") != "taken"


def test_help_lists_the_keys_and_the_configuration_adds_some(fl, term):
    fl.write("../config/fieldlens/config", "# mine\nbind f find\ncolour accent red\n")
    term.start(fl.reviews).see("f find")
    assert "\x1b[31m" in term.text("-e")
    term.keys("?").see("Find text or a pattern in any field :find").keys("q f").see("Find:")
    fl.write("../config/fieldlens/config", "bind f fnd\n")
    term.start(fl.reviews, sees="ended 1").see("line 1", "`find`")
