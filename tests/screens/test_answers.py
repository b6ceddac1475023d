"""A prompt and its answers, and a chat's variables and weights, on screens 3, 4 and 6."""

import pytest

TEMPLATE = (
    "{% for m in messages %}{{ m.role }}{{ ' briefly' if brief }}:\n"
    "{{ 'so\\nso\\nso\\n' if m.role == 'assistant' }}{{ m.content }}[SEP]\n{% endfor %}"
    "{% if add_generation_prompt %}assistant{{ ' briefly' if brief }}: well{% endif %}"
)


def turn(role, text):
    return [{"role": role, "content": text}]


@pytest.fixture
def chat(fl):
    return "--chat", fl.write("t.jinja", TEMPLATE), "--tokenizer", "builtin"


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_both_answers_are_in_sight_where_they_differ(fl, term, chat, size):
    row = {
        "prompt": turn("user", "tent\n" * 60),
        "chosen": turn("assistant", "arrived\n" * 60),
        "rejected": turn("assistant", "broken"),
    }
    term.start(fl.write("a.jsonl", [row]), *chat, size=size).keys("3")
    term.see("PROMPT", "CHOSEN", "in the loss", "REJECTED", "arrived", "broken", "No prefix")
    assert term.look("arrived").underlined and not term.look("tent").underlined
    term.keys("4").see(
        "[4 Tokens]", "╌ chosen", "╌ rejected", "arrived$", "broken[SEP]", "no prefix"
    )
    y, line = next((y, s) for y, s in enumerate(term.text().splitlines()) if "broken[SEP]" in s)
    term.mouse(0, line.index("broken") + 1, y + 1).see('rejected "b"')
    term.keys("6").see("prompt_ids", "+ chosen_ids and - rejected_ids", "1 kept")
    term.keys("A").see("a preference has no mask")


def test_a_variable_is_set_and_unset(fl, term, chat):
    row = {"prompt": turn("user", "tent"), "completion": turn("assistant", "good")}
    term.start(fl.write("a.jsonl", [row]), *chat, size=(200, 50)).keys("3").see("COMPLETION")
    term.see("= vars").keys("=").see("brief not set").keys("Enter").type("true").keys("Enter")
    term.see("user briefly:", "brief=true").keys("4").see("[4 Tokens]", "user briefly:")
    term.keys("=").see("brief = true").keys("Enter" + " BSpace" * 4 + " Enter")
    term.see("user:", without=["briefly"])


def test_a_turns_weight_is_an_edit_that_the_commands_see(fl, term, chat):
    turns = [{"from": who, "value": text} for text in ("tent", "box") for who in ("human", "gpt")]
    words = fl.write("a.jsonl", [{"conversations": turns}]), *chat, "--patch", "edits.jsonl"
    term.start(*words, size=(200, 50)).keys("4").see("16 in the loss")
    term.keys("A").see("[x] turn 1", "[x] turn 3").keys("Down Down Down Enter").see("8 in the loss")
    term.keys("A").see("[ ] turn 1", "[x] turn 3")
    assert sum(fl.rows("tokenize", *words)[0]["assistant_mask"]) == 8
