"""What carries loss and what is left out, on screens 3, 4 and 6."""

import json

import pytest


def chat(*texts, **last):
    turns = [{"role": ["user", "assistant"][i % 2], "content": t} for i, t in enumerate(texts)]
    return {"messages": [*turns[:-1], turns[-1] | last]}


@pytest.fixture
def chats(fl):
    rows = [
        chat("tent", "arrived", "box", "good", thinking="hmm"),
        chat("tent"),
        chat("good " * 40, "good"),
    ]
    return fl.write("a.jsonl", rows), "--chat", fl.data / "chat.jinja"


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_the_turns_to_train_on_are_chosen_on_each_screen(term, chats, size):
    term.start(*chats, size=size).keys("3").see("4, underlined", "leaves out a turn's reasoning")
    assert term.look("arrived").underlined
    term.keys("A").see("Train on").keys("Down Enter").see("2, underlined")
    assert not term.look("arrived").underlined
    term.keys("4").see("24 tokens, 2 in the loss").keys("A Down Enter").see("24 in the loss")
    term.keys("6").see("underlined in the loss", "100.0% in the loss", "3 kept")
    term.keys("A Up Up Enter").see("2 kept", "dropped: no token of the chat")
    term.keys("4 j").see("0 in the loss, so left out").keys("3").see("This row is left out")


def test_what_is_cut_is_shown_apart(term, chats):
    term.start(*chats, "--max-length", 14, size=(200, 50)).keys("3")
    term.see("2, underlined", "CUT 10 tokens", "dropped: cut to 14 tokens")


def test_a_model_that_cuts_the_start_keeps_the_last_answer(fl, term, chats):
    fl.write("model/vocab.txt", "[UNK]\n[CLS]\n[SEP]\ntent\narrived\nbox\ngood\n")
    settings = {"tokenizer_class": "BertTokenizer", "truncation_side": "left"}
    fl.write("model/tokenizer_config.json", json.dumps(settings))
    term.start(*chats, "--tokenizer", "model", "--max-length", 10, size=(200, 50)).keys("3")
    term.see("2, underlined", "CUT FROM THE START 10 tokens")
    assert term.look("good[SEP]").underlined and not term.look("arrived").underlined
    term.keys("4").see("10 tokens, 2 in the loss, 10 more cut")


def test_packing_counts_what_it_leaves_out_and_leads_to_the_rows(term, chats):
    term.start(*chats, "--pack", 30, "--too-long", "truncate", size=(200, 50)).keys("6")
    term.see("1 kept", "16.7% in the loss", "dropped: cut to fit a packed sequence")
    term.keys("Tab Tab j Enter").see("[4 Tokens]", "row 2: text")


def test_a_causal_prompt_says_what_carries_loss(fl, term):
    flags = "--template-text", "{{ q }} ||| {{ a }}", "--causal"
    term.start(fl.write("a.jsonl", [{"q": "tent", "a": "good"}]), *flags, size=(200, 50)).keys("3")
    term.see("These and the end token count towards the loss", without=["These count"])
    term.keys("A Down Down Enter").see("These count towards the loss")


def test_one_of_a_models_templates_is_chosen_from_a_list(fl, term, chats):
    named = [
        {"name": name, "template": f"made by {{{{ '{name}' }}}}"} for name in ("long", "brief")
    ]
    fl.write("tokenizer_config.json", json.dumps({"chat_template": named}))
    term.start(chats[0], "--chat", "tokenizer_config.json", "--jinja-text", "edited")
    term.keys("3 t").see("The model's chat templates").type("brief").keys("Enter")
    term.see("made by {{ 'brief' }}")
    term.keys("4 =").see("template = brief").keys("Enter").see("The model's chat templates")
    term.type("long").keys("Enter").see("made by long", "template long")
