"""Nothing is cut off, hard to see or silent."""

import http.server
import os
import re
import threading

import pytest


def test_findings_wrap_at_80_columns(fl, term):
    term.start(fl.reviews, "--templates", fl.data / "prompts.yaml").keys("4")
    term.see("597 tokenized tokens p50 54, p95 62, max 694", "the template gives a blank input")
    term.keys("2").see("share their text with a row of │", "another label")


def test_a_click_finds_a_finding_below_a_wrapped_one(fl, term):
    term.start(fl.reviews, size=(60, 30)).keys("2").see("nearly repeat", "another label")
    line = next(n for n, text in enumerate(term.text().splitlines()) if "nearly repeat" in text)
    term.mouse(0, 45, line + 1).keys("Enter").see("rows that nearly repeat")


def test_a_list_that_goes_on_says_so(fl, term):
    term.start(fl.reviews).keys("5").see("row key none ↓").keys("G").see("↑", without=["↓"])


def test_help_keeps_its_columns_and_goes_back_to_the_dialog(fl, term):
    term.start(fl.reviews).keys("w ?").see("type its :write", "Move down :down")
    names = {line.index(" :") for line in term.text().splitlines() if re.search(r" :\w", line)}
    assert len(names) == 1
    term.keys("Escape").see("[ Export ]", without=[".text string"])


def test_a_long_template_opens_at_its_start(fl, term):
    fl.write("long.jinja", "".join(f"{{# line {n} #}}\n" for n in range(60)) + "{{ id }}")
    term.start(fl.reviews, "--jinja", "long.jinja").keys("3").see("1 {# line 0 #}")


def colours(term, *words, before):
    """Those on the screens that have the most."""
    seen = set()
    term.start(*words, before=before).see("/600")
    for key, text in ("2", "have no text"), ("5", "J keep"), ("1", "file order"):
        shown = term.keys(key).see(text).text("-e")
        seen |= {int(n) for n in re.findall(r"\x1b\[38;5;(\d+)m", shown)}
        seen |= {int(n) for n in re.findall(r"\x1b\[3([0-7])m", shown)}
    return seen


def luminance(colour):
    levels = [[0, 95, 135, 175, 215, 255][(colour - 16) // step % 6] / 255 for step in (36, 6, 1)]
    return sum(share * level**2.2 for share, level in zip((0.2126, 0.7152, 0.0722), levels))


def test_colours_read_on_black_and_on_white(fl, term):
    words = fl.reviews, "--test-size", 0.2
    rich = colours(term, *words, before="TERM=xterm-256color")
    assert len(rich) >= 3 and min(rich) >= 16
    for light in map(luminance, rich):
        assert min((light + 0.05) / 0.05, 1.05 / (light + 0.05)) > 3.5
    assert colours(term, *words, before="TERM=xterm") == {1, 5}


def test_a_colour_that_the_terminal_lacks_gives_way(fl, term):
    fl.write("../config/fieldlens/config", "colour accent 208\n")
    words = fl.reviews, "--test-size", 0.2
    assert 208 in colours(term, *words, before="TERM=xterm-256color")
    assert colours(term, *words, before="TERM=xterm") == {1, 5}


def test_a_key_that_no_terminal_sends_is_refused(fl, term):
    fl.write("../config/fieldlens/config", "bind ^F find\nbind ctrl-g find\n")
    term.start(fl.reviews, size=(200, 24), sees="ended 1").see("line 2: no key is called `ctrl-g`")


class HaltingHub(http.server.BaseHTTPRequestHandler):
    """Sends half of a vocab.txt, and the rest when it is told."""

    def do_GET(self):
        body = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n" + b"".join(b"w%06d\n" % n for n in range(9997))
        exists = self.path.endswith("vocab.txt")
        self.send_response(200 if exists else 404)
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header(*(("ETag", '"tag"') if exists else ("X-Error-Code", "EntryNotFound")))
        self.send_header("Content-Length", len(body) * exists)
        self.end_headers()
        if exists and self.command == "GET":
            self.wfile.write(body[: len(body) // 2])
            self.server.goes_on.wait()
            self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), HaltingHub)
    server.goes_on = threading.Event()
    others = [name for name in os.environ if re.match("HF_|HUGGING|.*_proxy$", name, re.IGNORECASE)]
    server.environment = "env {} HF_HOME=home HF_ENDPOINT=http://127.0.0.1:{}".format(
        " ".join(f"-u {name}" for name in others), server.server_port
    )
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.goes_on.set()
    server.shutdown()
    server.server_close()


def test_a_download_shows_its_progress_on_the_screens(fl, term, hub):
    term.start(fl.reviews, "--tokenizer", "org/model", before=hub.environment).keys("4")
    term.see("downloading…", "█" * 20, "downloading 50%")
    hub.goes_on.set()
    term.see("[CLS]", without=["downloading"])


def test_a_download_shows_its_progress_in_a_command(fl, term, hub):
    words = "tokenize", fl.write("a.txt", "w000001"), "--tokenizer", "org/model"
    term.start(*words, before=hub.environment, sees="downloading [############............] 50%")
    hub.goes_on.set()
    term.see('"input_ids":[2,5,3]', "ended 0", without=["downloading"])


def test_a_sort_shows_its_progress_until_rows_reach_the_terminal(fl, term):
    os.mkfifo("a.jsonl")
    term.start("export", "a.jsonl", "--sort", "n", "--head", 1, sees="")
    with open("a.jsonl", "w") as pipe:
        pipe.write('{"n":2}\n' * 200_000)
        pipe.flush()
        term.see("sorting", "rows")
        pipe.write('{"n":1}\n')
    term.see('{"n":1}', "ended 0", without=["sorting"])
