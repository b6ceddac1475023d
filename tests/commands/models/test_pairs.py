"""--to-messages, and rows with a prompt and its answers."""

import json

import pytest
from test_labels import CALL, PLAIN, assistant, run, tokenize, user

# Its prompt opens a thought that no answer has.
THINKS = PLAIN.replace("<assistant>{%", "<assistant>?{%")
COMPLETION = {"prompt": [user()], "completion": [assistant("yes")]}
PREFERENCE = {"prompt": [user()], "chosen": [assistant("yes")], "rejected": [assistant("no")]}


def printed(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def spelt(ids):
    return "".join({128: "</s>", -100: "_"}.get(i) or chr(i) for i in ids)


def parts(done):
    return [[spelt(ids) for ids in row.values()] for row in printed(done)]


def test_every_layout_becomes_messages_and_other_fields_stay(fl):
    turns = [
        {"from": "human", "value": "q"},
        {"from": "function_call", "value": json.dumps(CALL["function"])},
        {"from": "observation", "value": "r"},
        {"from": "gpt", "value": "a", "weight": 0},
    ]
    rows = [
        {"id": 0, "conversations": turns, "tools": '[{"name": "f"}]'},
        {"id": 1, "instruction": "q", "input": "", "output": "a", "history": [["h", "i"]]},
        {"id": 2, "prompt": "q", "completion": "a", "system": "s"},
        {"id": 3, **COMPLETION, "tools": []},
        {"id": 4, "messages": [user(), assistant()]},
    ]
    made = fl.rows("export", fl.write("a.jsonl", rows), "--to-messages")
    called = [assistant("", tool_calls=[CALL]), {"role": "tool", "content": "r"}]
    tools = [{"type": "function", "function": {"name": "f"}}]
    assert made == [
        {"messages": [user(), *called, assistant(weight=0)], "tools": tools, "id": 0},
        {"messages": [user("h"), assistant("i"), user(), assistant()], "id": 1},
        {"messages": [{"role": "system", "content": "s"}, user(), assistant()], "id": 2},
        {"messages": [user(), assistant("yes")], "id": 3},
        {"messages": [user(), assistant()], "id": 4},
    ]
    fl.run("export", "a.jsonl", "--to-messages", "-o", "a.parquet")
    assert fl.rows("export", "a.parquet", "--to-messages") == made


def test_a_prompt_that_only_the_answers_hold_is_taken_out(fl):
    implicit = {key: [user(), *PREFERENCE[key]] for key in ("chosen", "rejected")}
    plain = {"chosen": "It is red", "rejected": "It is blue"}
    rows = [PREFERENCE, implicit, implicit | {"prompt": "q"}, plain]
    turns = {"prompt": "<user>q</s><assistant>", "chosen": "yes</s>", "rejected": "no</s>"}
    texts = {"prompt": "It is", "chosen": " red", "rejected": " blue"}
    assert printed(run(fl, "render", PLAIN, rows)) == [turns] * 3 + [texts]
    ended = ["It is", " red</s>", " blue</s>"]
    assert parts(tokenize(fl, PLAIN, rows)) == [list(turns.values())] * 3 + [ended]


@pytest.mark.parametrize(
    "flags, labels",
    [
        ([], "a</s><tool>r</s><assistant>b</s>"),
        (["--train-on", "assistant"], "a</s>" + "_" * 19 + "b</s>"),
        (["--train-on", "last"], "_" * 21 + "b</s>"),
    ],
)
def test_a_completion_carries_loss_from_the_cut(fl, flags, labels):
    answer = [assistant(), {"role": "tool", "content": "r"}, assistant("b")]
    done = tokenize(fl, PLAIN, [COMPLETION | {"completion": answer}], "--emit", "labels", *flags)
    assert parts(done) == [["_" * 19 + labels]]


def test_a_prompt_that_is_no_prefix_is_counted(fl):
    done = tokenize(fl, THINKS, [PREFERENCE, PREFERENCE | {"prompt": [user("why")]}])
    assert parts(done)[0] == ["<user>q</s><assistant>", "yes</s>", "no</s>"]
    assert "2 rows: the prompt's tokens are no prefix" in done.stderr
    assert "prefix" not in tokenize(fl, PLAIN, [PREFERENCE]).stderr


def test_a_limit_keeps_the_start_of_each_whole(fl):
    done = tokenize(
        fl, PLAIN, [PREFERENCE, PREFERENCE | {"prompt": [user("why")]}], "--max-length", 21
    )
    assert parts(done) == [["<user>q</s><assistant>", "ye", "no"]]
    assert "1 row: cut to 21 tokens (row 0); 2 tokens are lost" in done.stderr
    assert "left out 1 row: cut to 21 tokens" in done.stderr


def test_malformed_rows_are_named_and_counted(fl):
    faults = [
        ({"chosen": None}, "`chosen` is null"),
        ({"rejected": []}, "`rejected` has no turns"),
        ({"rejected": ["no"]}, "`rejected`: turn 0 is text"),
        ({"chosen": {"text": "yes"}}, "`chosen` is an object"),
        (
            {"chosen": [{"from": "function_call", "value": "{"}]},
            "`chosen`: turn 0: a `function_call`",
        ),
        ({"prompt": str([user()])}, "`prompt` is text that is not JSON"),
        ({"prompt": None}, "there is no `prompt`"),
    ]
    rows = [PREFERENCE, *(PREFERENCE | change for change, _ in faults)]
    assert "line 2 (row 1): t.jinja: `chosen` is null" in tokenize(fl, PLAIN, rows, status=1).stderr
    done = tokenize(fl, PLAIN, rows, "--skip-bad-rows")
    assert len(printed(done)) == 1 and f"left out {len(faults)} rows" in done.stderr
    for number, (_, saying) in enumerate(faults, 1):
        assert f"(row {number}): t.jinja: {saying}" in done.stderr
    fl.refuses("export", "a.jsonl", "--to-messages", saying=["row 0", "--rename chosen=completion"])
