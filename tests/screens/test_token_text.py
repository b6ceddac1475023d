"""Tokens as text on screen 4, two templates side by side, and the colours of screens 3 and 6."""

import json
import re

import pytest

COLOURS, NO_COLOUR = "TERM=xterm-256color", "NO_COLOR=1"
WORDS = "[PAD] [UNK] [CLS] [SEP] sold 42 ##0kg of beans tent good who < > user assistant"


@pytest.fixture
def vocabulary(fl):
    return "--tokenizer", fl.write("vocab.txt", "\n".join(WORDS.split()))


def luminance(colour):
    cube = [[0, 95, 135, 175, 215, 255][(colour - 16) // step % 6] for step in (36, 6, 1)]
    levels = [8 + 10 * (colour - 232)] * 3 if colour >= 232 else cube
    return sum(w * (level / 255) ** 2.2 for w, level in zip((0.2126, 0.7152, 0.0722), levels))


@pytest.mark.parametrize(("background", "is_light"), [("15;0", False), ("0;15", True)])
def test_tokens_alternate_on_tints_that_suit_the_terminal(
    fl, term, vocabulary, background, is_light
):
    rows = fl.write("a.txt", "sold 420kg zzz")
    term.start(rows, *vocabulary, before=f"{COLOURS} COLORFGBG='{background}'").keys("4")
    term.see("[CLS]sold 420kg zzz[SEP]").keys("G").see("token 5:")
    sold, number, unit, unknown = (term.look("sold 420kg zzz", at) for at in (0, 5, 7, 11))
    assert sold.paper == unit.paper != number.paper == unknown.paper
    assert term.look("[CLS]").bold and not sold.bold and unknown.ink in (160, 210)
    assert (luminance(sold.paper) > 0.5) == is_light
    for cell in sold, number, unknown, term.look("[CLS]"):
        dark, light = sorted(luminance(colour) + 0.05 for colour in (cell.ink, cell.paper))
        assert light / dark > 3


def test_the_terminal_says_that_it_is_light_and_the_user_has_the_last_word(fl, term, vocabulary):
    white = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
    words = fl.write("a.txt", "sold tent"), *vocabulary
    term.start(*words, before=f"env -u COLORFGBG {COLOURS}").type(white).keys("4").see("[CLS]sold")
    assert luminance(term.look("sold").paper) > 0.5
    fl.write("../config/fieldlens/config", "background dark\ncolour even 229\n")
    term.start(*words, before=COLOURS).type(white).keys("4").see("[CLS]sold")
    assert luminance(term.look("sold").paper) < 0.5
    assert term.look("tent")[1:3] == (16, 229)


@pytest.mark.parametrize("before", [NO_COLOUR, "TERM=xterm"])
def test_bars_part_the_tokens_without_tints(fl, term, vocabulary, before):
    term.start(fl.write("a.jsonl", [{"text": "sold 420kg\n\nzzz"}]), *vocabulary, before=before)
    term.keys("4").see("[CLS]│sold│ 42│0kg│$ $ zzz=[UNK]│[SEP]│")
    assert {cell.paper for cell in term.cells()} == {None}
    term.keys("b").see("[CLS]│sold│42│##0kg│[UNK]│[SEP]│")


def test_the_cursor_moves_by_line_and_the_table_follows(fl, term, vocabulary):
    rows = [{"text": "sold tent beans\n\ngood who of\n" + "tent " * 400 + "zzz"}, {"text": "of"}]
    term.start(fl.write("a.jsonl", rows), *vocabulary, before=COLOURS).keys("4").see("[CLS]sold")
    term.keys("l J").see("token 5:", "> 5 11 who").keys("J").see("token 8:")
    term.keys("K K").see("token 1:").keys("K").see("token 1:")
    term.mouse(0, 13, 5).see("token 6:", "> 6 7 of")
    term.keys("n").see("token 407:", "zzz[SEP]", without=["[CLS]sold"])
    term.keys("Z").see(without=["offsets in"]).keys("Escape").see("offsets in")
    term.keys("j").see("row 1: text", "[CLS]of[SEP]")


def test_a_token_longer_than_a_line_wraps_to_its_last_character(fl, term, vocabulary):
    term.start(fl.write("a.txt", "あ" * 259 + "ん"), *vocabulary, before=COLOURS)
    term.keys("4 Z").see("あん[SEP]")


def test_the_loss_and_the_cut_show_at_a_glance(fl, term, vocabulary):
    turns = [("user", "who"), ("assistant", "good beans"), ("user", "tent tent")]
    rows = fl.write("a.jsonl", [{"messages": [{"role": r, "content": c} for r, c in turns]}])
    words = rows, *vocabulary, "--chat", fl.data / "chat.jinja", "--max-length", 14
    term.start(*words, before=COLOURS, size=(200, 50)).keys("4").see("× 3 tokens are cut")
    assert re.search("loss +─+▲─+═+─+×+", term.text())
    greys = {term.look("who").paper, term.look("[SEP]").paper}
    assert len(greys | {term.look("good beans").paper, term.look("good beans", 5).paper}) == 4
    term.keys("n").see("token 8:").keys("n n").see("token 14:").keys("N").see("token 11:")
    term.start(*words, before=NO_COLOUR, size=(200, 50)).keys("4").see("× 3 tokens are cut")
    assert term.look("good│").underlined and not term.look("who│").underlined


def test_a_row_of_a_million_tokens(fl, term, vocabulary):
    rows = fl.write("a.txt", "sold 420kg of beans " * 200_000 + "zzz")
    term.start(rows, *vocabulary, before=COLOURS).keys("4").see("1,000,003 tokens")
    term.type("J" * 200 + "G" + "K" * 200 + "n").see("token 1000001:", "zzz[SEP]", ">1000001")


def test_a_second_tokenizer_follows_the_cursor(fl, term, vocabulary):
    fl.write("other.txt", "[UNK]\n[CLS]\n[SEP]\nsold\n420kg\ntent\n")
    term.start(fl.write("a.txt", "sold 420kg tent"), *vocabulary, before=NO_COLOUR, size=(200, 50))
    term.keys("4 c").type("other.txt").keys("Enter").see("other.txt: 5 tokens", "sold│ 420kg│")
    term.keys("l l l").see("> 3 6 ##0kg", "> 2 4 420kg")
    assert term.look("420kg│").reversed
    term.keys("c").see(without=["other.txt"])


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_two_templates_side_by_side(fl, term, size):
    term.start(fl.reviews, "--templates", fl.data / "prompts.yaml", size=size, before=COLOURS)
    term.keys("3 v").see("Compare with", "stars").keys("Enter")
    term.see("sentiment: row 0", "─ stars ─", "Here is a review", "INPUT 46 tokens")
    term.keys("4").see("row 0, sentiment:", "stars: 46 tokens", "How many")
    term.keys("j").see("row 1, sentiment:").keys("v").see(without=["stars"])
    term.keys("3 v").type("as it is").keys("Enter Enter").type("Edited ")
    term.see("sentiment as it was", "Edited·$")
    term.until(lambda text: text.count("Edited") == 2 and text.count("review of p000") == 2)


def test_two_chat_templates_side_by_side(fl, term):
    fl.write("other.jinja", "{% for m in messages %}## {{ m.content }}\n{% endfor %}")
    words = fl.data / "chats.jsonl", "--chat", fl.data / "chat.jinja"
    term.start(*words, size=(200, 50), before=COLOURS).keys("4 v").type("other.jinja").keys("Enter")
    term.see("other.jinja:", "## You answer", "<system>")
    term.keys("3").see("chat.jinja: row 0", "## You answer")


def test_what_a_template_takes_from_the_row_has_one_tint(fl, term):
    rows = fl.write("a.jsonl", [{"q": "tent"}])
    term.start(rows, "--template-text", "Is {{ q }} ||| yes", before=COLOURS).keys("3").see(
        "Is tent"
    )
    assert term.look("tent").paper == term.look("{{ q }}", 2).paper
    assert term.look("tent").paper is not None and term.look("Is tent").paper is None


@pytest.mark.parametrize(
    ("answer", "start", "verdict", "word"),
    [
        ("420", 5, "starts or ends inside a token", "420kg"),
        ("tent", 0, "text is not at its offset", "sold"),
        ("beans", 14, "is cut off", "beans"),
    ],
)
def test_a_span_that_does_not_fit_is_not_drawn_as_good(
    fl, term, vocabulary, answer, start, verdict, word
):
    spans = [{"text": [text], "answer_start": [at]} for text, at in [("sold", 0), (answer, start)]]
    rows = fl.write("a.jsonl", [{"text": "sold 420kg of beans", "answers": s} for s in spans])
    flags = "--spans", "answers", "--max-length", 6
    term.start(rows, *vocabulary, *flags, before=COLOURS, size=(200, 50)).keys("4")
    good = term.see("whole tokens (1-1)", without=["! span"]).look("sold 420kg")
    term.keys("j").see("row 1:", "! span", verdict)
    bad = term.look(word + (" " * 9 if word == "beans" else ""))
    assert bad.paper != good.paper and bad.ink != good.ink and bad.bold and bad.underlined


@pytest.fixture
def tagged(fl, vocabulary):
    rows = [{"words": ["sold", "420kg", "tent"], "tags": ["O", "B-QUANTITY_SOLD", "B-PRODUCT"]}]
    return fl.write("a.jsonl", rows), *vocabulary, "--field", "words", "--tags", "tags"


def test_tags_are_shown_whole_and_in_their_colour(term, tagged):
    term.start(*tagged, before=COLOURS).keys("4").see('B-QUANTITY_SOLD "42"')
    assert len({term.look("sold 420kg tent", at).paper for at in (0, 5, 11)}) == 3


def test_a_batch_numbers_tags_that_are_text_as_an_export_does(fl, term, tagged):
    labels = fl.rows("tokenize", *tagged)[0]["labels"]
    assert len(set(labels)) == 4
    term.start(*tagged, "--emit", "labels,input_ids", before=COLOURS).keys("6")
    term.see(" ".join(map(str, labels)), f"{labels[2]} B-QUANTITY_SOLD")
    term.keys("b").see("-100 O B-QUANTITY_… -100 B-PRODUCT")


def test_a_batch_shows_padding_and_packed_examples(fl, term, vocabulary):
    rows = fl.write("a.jsonl", [{"text": "sold tent"}, {"text": "good"}])
    term.start(rows, *vocabulary, before=COLOURS).keys("6 b").see("[CLS] good [SEP] [PAD]")
    assert term.look("good").paper and not term.look("[PAD]").paper
    term.keys(":").type("--pack 8").keys("Enter").see(
        "tent [SEP] [CLS] good [SEP]", "pad no", without=["[PAD]"]
    )
    term.keys("j j l").see("tent [SEP] [CLS] good [SEP] [PAD]")
    assert None not in (papers := {term.look("sold").paper, term.look("good").paper})
    assert len(papers) == 2


def test_the_bytes_of_one_character_each_have_a_place(fl, term):
    model = {"type": "BPE", "vocab": {"a": 0, "Ã": 1, "©": 2}, "merges": []}
    cutter = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    fl.write("tokenizer.json", json.dumps({"model": model, "pre_tokenizer": cutter}))
    term.start(fl.write("a.txt", "aéa"), "--tokenizer", "tokenizer.json", before=NO_COLOUR)
    term.keys("4").see("a│é│·│a│")


@pytest.mark.parametrize("flags", [[], ["--batch-size", 2]])
def test_rows_that_have_ids_are_batched_as_they_are(fl, term, flags):
    rows = [
        {"input_ids": [71, 72], "attention_mask": [1, 1], "labels": [-100, 72]},
        {"input_ids": [73], "attention_mask": [1], "labels": [73]},
    ]
    term.start(fl.write("a.jsonl", rows), *flags, before=COLOURS).keys("6").see("0 71 72", "1 73 0")
    assert term.look("72").underlined and not term.look("71").underlined
    assert term.look("71").paper and not term.look("73   0", 5).paper


def test_a_token_file_reads_as_text(fl, term):
    source = fl.write("a.jsonl", [{"text": "the first one"}, {"text": "the second one"}])
    fl.run("tokenize", source, "--tokenizer", "builtin", "--add-eos", "-o", "a.bin")
    term.start("a.bin", "--tokenizer", "builtin", size=(120, 24)).see("the second one", "1/2")
    term.keys(":").type("--where \"'second' in text\"").keys("Enter").see(
        "1/1", without=["the first one"]
    )
    term.keys("4").see("second", "tokens", without=["failed"])
    term.keys("6").see("input_ids", without=["attention_mask"])
    term.keys("w").see("Export", "[ ] tokenizer").keys("Enter").see("Wrote")
    assert fl.read("a-v1/train.jsonl") == fl.rows("export", "a.bin", "--tokenizer", "builtin")[1:]
