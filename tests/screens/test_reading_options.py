"""Nothing is cut off, hard to see or silent."""

import os
import re
import subprocess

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


LONG_NAME = "Free Text Description of the Problem"


@pytest.fixture
def sheet(fl):
    rows = [
        f"{['very high', '普通'][n % 2]};{n % 30};C{n % 40};Printer {n} jams {'again ' * 40}"
        for n in range(80)
    ]
    return fl.write("a.csv", "\r\n".join([f"\ufeffPriority Level;n;Who;{LONG_NAME}", *rows]))


def test_a_long_name_gives_way_in_a_title(term, sheet):
    term.start(sheet).see("…: 255 characters").keys("2").see("…: length in characters")
    term.keys("4").see("row 0: Free Text", "Printer")


def test_text_that_is_cut_says_so(fl, term, sheet):
    term.start(fl.write("long.txt", "word " * 999)).keys("w").see('First row {"text":"word')
    assert re.search(r"… ?│\n└", term.text())
    for width in range(60, 66):
        term.start(sheet, size=(width, 24)).keys("4").see("normalized printer")
        assert re.search(r"normalized printer.*…│\n", term.text())


def test_a_menu_gives_a_cut_description_in_full(fl, term):
    term.start(fl.reviews).keys("4 a").type("stride").see("which overlap by N tokens")


def test_labels_take_the_room_that_there_is(term, sheet):
    term.start(sheet, "--stratify", "Priority Level", "--test-size", 0.2).keys("5")
    term.see("share ▇very high ▇普通")


def test_a_reason_for_leaving_rows_out_wraps(fl, term):
    term.start(fl.reviews, "--test-size", 0.2, "--drop-leaks", "text").keys("5")
    term.see("they would leak", "held-out split")


def test_a_wide_batch_says_that_it_goes_on(fl, term):
    term.start(fl.reviews).keys("6").see("batch 0", "›│").keys("Tab l").see("‹ 4 5 6")


def test_many_categories_are_shown_by_the_place_of_their_one(term, sheet):
    term.start(sheet, "--encode").keys("6").see("C0 1 at 0, else 0")
    term.keys("n n").see("C2 1 at 2, else 0")


def test_a_row_that_cannot_be_encoded_says_why(fl, term):
    fl.run("encode", fl.write("a.csv", "n\n1\n2\n"), "--save-encoder", "e.json")
    term.start(fl.write("b.csv", "n\n2\nmany\n"), "--encoder", "e.json").keys("6")
    term.see("1 to 2 2 1").keys("n").see("`many` is no number", "--discrete")


def test_enter_takes_the_path_that_is_offered(fl, term):
    for name in "a", "b":
        fl.write(f"{name}.jinja", f"This is {name}")
    term.start(fl.reviews).keys("3 f Tab Enter").see("This is a")
    term.keys("f Tab Down Enter").see("This is b")


def test_a_tokenizer_in_this_folder_has_a_name(fl, term):
    fl.write("vocab.txt", (fl.data / "vocab.txt").read_bytes())
    term.start(fl.reviews, "--tokenizer", ".").keys("4").see("this folder's tokenizer")


def colours(term, *words, before):
    """Those on the terminal's own background, on the screens that have the most."""
    seen = set()
    term.start(*words, before=before).see("/600")
    for key, text in (
        ("2", "have no text"),
        ("4", "597 tokenized"),
        ("5", "J keep"),
        ("1", "file order"),
    ):
        shown = term.keys(key).see(text).text("-e")
        seen |= {cell.ink for cell in term.cells() if cell.paper is None} - {None}
        seen |= {8 + int(n) for n in re.findall(r"\x1b\[9([0-7])m", shown)}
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


@pytest.mark.parametrize("kind", ["xterm", "xterm-16color"])
def test_of_the_basic_colours_only_red_and_magenta_are_used(fl, term, kind):
    if subprocess.run(["tput", "-T", kind, "colors"], capture_output=True, check=False).returncode:
        pytest.skip(f"terminfo lacks {kind}")
    assert colours(term, fl.reviews, "--test-size", 0.2, before=f"TERM={kind}") == {1, 5}


def test_a_colour_that_the_terminal_lacks_gives_way(fl, term):
    fl.write("../config/fieldlens/config", "colour accent 208\n")
    words = fl.reviews, "--test-size", 0.2
    assert 208 in colours(term, *words, before="TERM=xterm-256color")
    assert colours(term, *words, before="TERM=xterm") == {1, 5}


def test_a_key_that_no_terminal_sends_is_refused(fl, term):
    fl.write("../config/fieldlens/config", "bind ^F find\nbind ctrl-g find\n")
    term.start(fl.reviews, size=(200, 24), sees="ended 1").see("line 2: no key is called `ctrl-g`")


def test_a_download_shows_its_progress_on_the_screens(fl, term, halting_hub):
    term.start(fl.reviews, "--tokenizer", "org/model").keys("4")
    term.see("downloading…", "█" * 20, "downloading 50%")
    halting_hub.resumes.set()
    term.see("[CLS]", without=["downloading"])


def test_a_download_shows_its_progress_in_a_command(fl, term, halting_hub):
    words = "tokenize", fl.write("a.txt", "w000001"), "--tokenizer", "org/model"
    term.start(*words, sees="downloading [############............] 50%")
    halting_hub.resumes.set()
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
