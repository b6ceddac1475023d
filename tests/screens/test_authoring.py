"""Screens 3 and 4."""

import os
import shutil
import signal

VOCABULARY = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n42\n##0kg\nsold\n"


def test_fields_and_filters_are_completed(fl, term):
    term.start(fl.reviews).see("/600").keys("3 Enter").type("{{ pro").see("product p032").keys(
        "Tab"
    )
    term.type(" | upp").see("upper filter").keys("Tab").type(" }} ||| x").see("P032")


def test_a_name_with_a_space_is_completed_as_a_key_of_the_row(fl, term):
    term.start(fl.write("a.csv", "Review Text,stars\nVery good,5\n")).see("Very good")
    term.keys("3 Enter").type("Q: {{ Rev").see('row["Review Text"]').keys("Tab")
    term.type(" }} ||| x").see("Q: Very good")


def test_a_half_typed_template_keeps_the_last_good_preview(fl, term):
    term.start(fl.reviews).keys("3 Enter").type("Made by {{ product }} ||| x").see("Made by p032")
    term.type("{%").see("last good preview", "Made by p032", "line 1, column")
    term.keys("BSpace BSpace").type("{{ lable }}").see("you mean `label`", without=["last good"])


def test_a_paste_is_text_and_can_be_undone(fl, term):
    term.start(fl.reviews).keys("3 Enter").paste("q  \nline {{ id }} ||| x").see(
        "q··$", "line 00000"
    )
    term.keys("C-n").see("line 00001").keys("C-_").see(without=["line 0000"])


def test_an_outside_editor_changes_the_template(fl, term):
    fl.write("new.jinja", "From outside {{ id }} ||| x\n")
    term.start(fl.reviews, before="VISUAL='cp new.jinja'").keys("3 C-o").see("From outside 00000")


def test_the_check_steps_through_its_rows(fl, term):
    term.start(fl.reviews, "--template-text", "{{ text | length }} ||| x").keys("3").see(
        "597 rendered", "3 failed"
    )
    term.keys("Tab Tab Enter").see("1/3", "has no length").keys("C-n").see("2/3").keys(
        "Escape"
    ).see("/600")


def test_a_chat_shows_its_loss_mask(fl, term):
    fl.write(
        "a.jsonl",
        [
            {
                "messages": [
                    {"role": "user", "content": "tent"},
                    {"role": "assistant", "content": "arrived"},
                ]
            }
        ],
    )
    term.start("a.jsonl", "--chat", fl.data / "chat.jinja", size=(200, 50)).keys("3").see(
        "count towards the loss", "for message in"
    )
    assert term.look("arrived").underlined
    term.keys("4").see("loss", 'yes "arrived"', '- "tent"')


def test_a_draft_outlasts_a_crash(fl, term, tmp_path):
    term.start(fl.reviews).keys("3 Enter").type("Precious {{ id }} ||| x").see("600 rendered")
    # A hidden file is a draft that is still being written.
    while not any(
        path.is_file() and b"||| x" in path.read_bytes() for path in tmp_path.glob("state/**/[!.]*")
    ):
        term.see("Precious")
    os.kill(term.pid(), signal.SIGKILL)
    term.start(fl.reviews).see("Unsaved work").keys("Enter").see("Precious 00000")
    term.keys("q").see("There is unsaved work").type("discard").keys("Enter").see("ended 0")
    assert not fl.files(tmp_path / "state")


def test_the_file_of_templates_is_edited_and_saved(fl, term):
    shutil.copy(fl.data / "prompts.yaml", "p.yaml")
    term.start(fl.reviews, "--templates", "p.yaml").keys("3").see("p.yaml: sentiment")
    term.keys("n").type("short").keys("Enter").type("{{ id }} ||| {{ answer_choices[0] }}").keys(
        "Escape c"
    ).type("a ||| b").keys("Enter").see("*a b")
    term.keys("d C-u").type("twin").keys("Enter r C-u").type("other").keys("Enter").see(
        "p.yaml: other"
    )
    term.keys("m").type("reference").keys("Enter").type("my notes").keys("Enter")
    term.keys("t").type("stars").keys("Enter").see("p.yaml: stars").keys("D W Enter").see(
        "saved p.yaml"
    )
    assert b"my notes" in fl.files(".")["p.yaml"]
    for name in "short", "other":
        assert fl.rows("render", fl.reviews, "--templates", "p.yaml", "--template", name)[0] == {
            "inputs": "00000",
            "targets": "a",
            "answer_choices": ["a", "b"],
        }
    fl.refuses(
        "render", fl.reviews, "--templates", "p.yaml", "--template", "stars", saying="sentiment"
    )
    term.keys("W C-u").type(str(fl.reviews)).keys("Enter").see("never written").keys(
        "Escape q"
    ).see("ended 0")


def test_the_cut_and_the_windows_are_shown(fl, term):
    term.start(fl.reviews).keys("4 L").type("8").keys("Enter").see(
        "8 tokens,", "more cut", "tokens are cut"
    )
    term.keys(":").type("--stride 2").keys("Enter }").see("window 2/")


def test_a_japanese_row_shows_its_morphemes(fl, term):
    fl.write("a.jsonl", [{"text": "ここにある"}])
    term.start("a.jsonl", "--segmenter", "mecab").keys("4").see("ここ|に|ある")
    term.keys("l o").see("offsets in UTF-8 bytes", "bytes 0-")


def test_a_span_that_ends_inside_a_token(fl, term):
    fl.write(
        "a.jsonl",
        [
            {"text": "sold 420kg", "answers": {"text": [t], "answer_start": [at]}}
            for t, at in [("sold", 0), ("420", 5)]
        ],
    )
    term.start(
        "a.jsonl", "--tokenizer", fl.write("vocab.txt", VOCABULARY), "--spans", "answers"
    ).keys("4").see("maps to whole tokens", "on all 2 rows")
    term.keys("e").see('"420": the span starts or ends inside a token (2-3)')


def test_tags_have_a_column(fl, term):
    fl.write("a.jsonl", [{"words": ["420kg"], "tags": ["B-QTY"]}])
    term.start(
        "a.jsonl",
        "--tokenizer",
        fl.write("vocab.txt", VOCABULARY),
        "--field",
        "words",
        "--tags",
        "tags",
    ).keys("4").see('B-QTY "42"', '- "0kg"')


def test_two_tokenizers_are_compared(fl, term):
    fl.write("vocab.txt", VOCABULARY)
    term.start(fl.write("a.txt", "sold 420kg tent\n")).keys("4 c").see("vocab.txt file").type(
        "vocab"
    ).keys("Enter")
    term.see(
        "row 0, builtin:",
        "vocab.txt: 6 tokens",
        "0.400 tokens a char 16.67% unknown 6 in this row",
        "0.00% unknown",
    )


def test_the_normalized_text_is_the_input_alone(fl, term):
    term.start(fl.reviews, "--template-text", "Is It? ||| Yes").keys("4")
    term.see("normalized is it? │")
