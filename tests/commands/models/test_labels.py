"""Chats' layouts, what their templates leave out, and which tokens carry loss."""

import json

import pytest

PLAIN = (
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}<assistant>{% endif %}"
)
ECHO = "{{ {'messages': messages, 'tools': tools} | tojson }}"
CALL = {"type": "function", "function": {"name": "f", "arguments": {"at": 1}}}


def user(text="q", **more):
    return {"role": "user", "content": text, **more}


def assistant(text="a", **more):
    return {"role": "assistant", "content": text, **more}


def run(fl, command, template, rows, *flags, **options):
    fl.write("a.jsonl", rows)
    fl.write("t.jinja", template)
    return fl.run(command, "a.jsonl", "--chat", "t.jinja", *flags, **options)


def seen(fl, row):
    return json.loads(json.loads(run(fl, "render", ECHO, [row]).stdout)["text"])


def tokenize(fl, template, chats, *flags, **options):
    """With a token for each character, and one for the end."""
    vocab = {chr(i): i for i in range(128)} | {"</s>": 128}
    end = {"id": 128, "content": "</s>", "special": True, "normalized": False}
    model = {"type": "BPE", "vocab": vocab, "merges": []}
    fl.write("model/tokenizer.json", json.dumps({"added_tokens": [end], "model": model}))
    fl.write("model/tokenizer_config.json", json.dumps({"eos_token": "</s>"}))
    rows = [chat if isinstance(chat, dict) else {"messages": chat} for chat in chats]
    return run(fl, "tokenize", template, rows, "--tokenizer", "model", *flags, **options)


def marked(done):
    """Each row's text, with what carries loss in brackets."""
    texts = []
    for row in map(json.loads, done.stdout.splitlines()):
        pairs = list(zip(row["input_ids"], row["assistant_mask"]))
        assert row["labels"] == [i if trains else -100 for i, trains in pairs]
        parts = zip(row["tokens"], row["assistant_mask"])
        texts.append("".join(f"«{t}»" if trains else t for t, trains in parts).replace("»«", ""))
    return texts


def test_sharegpt_calls_results_and_tools_take_openais_form(fl):
    turns = [
        {"from": "human", "value": "q"},
        {"from": "function_call", "value": '{"name": "f", "arguments": "{\\"at\\": 1}"}'},
        {"from": "observation", "value": "r"},
        {"from": "gpt", "value": "a", "weight": 0},
    ]
    assert seen(fl, {"conversations": turns, "system": "s", "tools": '[{"name": "f"}]'}) == {
        "messages": [
            {"role": "system", "content": "s"},
            user(),
            assistant("", tool_calls=[CALL]),
            {"role": "tool", "content": "r"},
            assistant(weight=0),
        ],
        "tools": [{"type": "function", "function": {"name": "f"}}],
    }


def test_alpaca_in_a_csv_keeps_its_system_its_history_and_its_spelling(fl):
    fl.write("a.csv", 'instruction,input,output,system,history\nq,in,1.50,s,"[[""x"", ""y""]]"\n')
    fl.write("t.jinja", PLAIN)
    assert fl.rows("render", "a.csv", "--chat", "t.jinja") == [
        {"text": "<system>s</s><user>x</s><assistant>y</s><user>q\n\nin</s><assistant>1.50</s>"}
    ]


@pytest.mark.parametrize(
    "row, saying",
    [
        ({"conversations": [{"from": "function_call", "value": "f(1)"}]}, "turn 0: a `function_"),
        ({"conversations": [{"from": "human", "text": "q"}]}, "no `value`"),
        ({"instruction": "q", "history": [["x"]]}, "item 0 of `history`"),
        ({"messages": [user()], "tools": "a hammer"}, "`tools` must be a list"),
        ({"messages": "[{'role': 'user'}]"}, "text that is not JSON"),
        ({"prompt": "q", "answer": "a"}, "no list of messages in `messages`"),
    ],
)
def test_a_row_that_is_no_chat_is_refused_with_its_cause(fl, row, saying):
    message = run(fl, "render", PLAIN, [row], status=1).stderr
    assert "line 1" in message and saying in message


@pytest.mark.parametrize(
    "row, saying",
    [
        ({"messages": [user(), assistant(thinking="hmm")]}, "a turn's reasoning"),
        ({"messages": [user(), assistant("", tool_calls=[CALL])]}, "`tool_calls`"),
        ({"messages": [user()], "tools": [CALL]}, "the row's `tools`"),
        ({"messages": [user()], "documents": [{"text": "d"}]}, "the row's `documents`"),
        ({"messages": [user()], "system": "s"}, "the field `system`"),
        ({"messages": [user(), assistant(train=False)]}, "key `train`"),
        ({"messages": [{"role": "gpt", "content": "a"}]}, "the role `gpt`"),
        ({"messages": [user([{"type": "image"}])]}, "the type `image`"),
        ({"messages": [user()], "chat_template_kwargs": {"mood": 1}}, "`mood`"),
        ({"instruction": "q", "response": "r"}, "the field `response`"),
    ],
)
def test_a_part_that_does_not_reach_the_text_is_counted(fl, row, saying):
    lines = run(fl, "render", PLAIN, [{"messages": [user(), assistant()]}, row]).stderr.splitlines()
    assert any(saying in line for line in lines)
    assert all(line.endswith("(row 1)") for line in lines[:-1])


TEXTS_ONLY = PLAIN.replace("m.content", "m.content if m.content is string")
THINKS = PLAIN.replace("{{ m.content }}", "{{ m.reasoning_content }}{{ m.content }}")


@pytest.mark.parametrize(
    "turn, keeping, losing, saying",
    [
        ({"role": "tool", "content": {"degrees": 1}}, PLAIN, TEXTS_ONLY, "a tool's result"),
        ({"role": "tool", "content": [{"degrees": 1}]}, ECHO, TEXTS_ONLY, "a tool's result"),
        (assistant(48), PLAIN, TEXTS_ONLY, "an assistant's turn"),
        (user(name="Ann"), ECHO, PLAIN + "{{ tools.name if tools }}", "`name`"),
        (assistant("42", thinking="答えは42です"), THINKS, PLAIN, "reasoning"),
        (assistant("42", thinking='"答え"は42'), ECHO, PLAIN, "reasoning"),
        (
            assistant("42", thinking="答えは42です"),
            ECHO.replace("tojson", "tojson(ensure_ascii=true)"),
            PLAIN,
            "reasoning",
        ),
        (assistant(thinking="first", reasoning="second"), ECHO, THINKS, "reasoning"),
    ],
)
def test_a_part_is_counted_only_where_the_template_loses_it(fl, turn, keeping, losing, saying):
    rows = [{"messages": [user(), turn]}]
    assert "leaves out" not in run(fl, "render", keeping, rows).stderr
    assert saying in run(fl, "render", losing, rows).stderr


def test_an_example_that_calls_an_unlisted_function_is_counted(fl):
    chat = {"messages": [user(), assistant("", tool_calls=[CALL])]}
    done = run(fl, "render", ECHO, [chat | {"tools": [CALL]}, chat], "--shots", 1)
    assert "--shots brings none (row 1)" in done.stderr


def test_a_thought_is_the_prompts_only_if_it_opens_as_the_prompts_does(fl):
    template = PLAIN.replace("<assistant>", "<assistant><think>{{ '\\n' }}")
    chat = [user(), assistant("<think></think>a"), user(), assistant("<think>\nso</think>b")]
    assert marked(tokenize(fl, template, [chat])) == [
        "<user>q</s><assistant>«<think></think>a</s>»<user>q</s><assistant><think>\n«so</think>b</s>»"
    ]


def test_an_empty_list_of_tools_is_remarked_on_where_it_changes_the_text(fl):
    rows = [{"messages": [user(), assistant()], "tools": []}]
    minding = "{% if tools is not none %}Tools:{% endif %}" + PLAIN
    assert "empty `tools`" not in tokenize(fl, PLAIN, rows).stderr
    assert "empty `tools`" in tokenize(fl, minding, rows).stderr
    done = tokenize(fl, minding, rows, "--set", "tools=tools or none")
    assert marked(done) == ["<user>q</s><assistant>«a</s>»"] and "tools" not in done.stderr


@pytest.mark.parametrize(
    "flags, text",
    [
        ([], "<user>q</s><assistant>«a</s>»<user>q</s><assistant>b</s><assistant>«c</s>»"),
        (["last"], "<user>q</s><assistant>a</s><user>q</s><assistant>b</s><assistant>«c</s>»"),
        (["all"], "«<user>q</s><assistant>a</s><user>q</s><assistant>»b</s>«<assistant>c</s>»"),
    ],
)
def test_train_on_and_weights_choose_the_turns(fl, flags, text):
    chat = [user(), assistant(), user(), assistant("b", weight=0), assistant("c")]
    assert marked(tokenize(fl, PLAIN, [chat], *["--train-on"][: len(flags)], *flags)) == [text]


def test_train_on_needs_a_loss_mask(fl):
    fl.refuses("tokenize", fl.reviews, "--train-on", "last", saying="needs --chat", status=2)


def test_without_an_end_token_the_next_marker_or_an_added_one_carries_loss(fl):
    template, chat = PLAIN.replace("</s>", ""), [user(), assistant()] * 2
    done = tokenize(fl, template, [chat])
    assert marked(done) == ["<user>q<assistant>«a<user>»q<assistant>«a»"]
    assert "no end token" in done.stderr and "--add-eos" in done.stderr
    done = tokenize(fl, template, [chat, chat[:3]], "--add-eos")
    assert marked(done) == [
        "<user>q<assistant>«a<user>»q<assistant>«a</s>»",
        "<user>q<assistant>«a<user>»q</s>",
    ]
    assert "no end token" not in done.stderr


@pytest.mark.parametrize("inside, outside", [("</s>", ""), ("", "</s>")])
def test_a_templates_own_marks_hold_and_an_unmarked_end_is_counted(fl, inside, outside):
    template = (
        "{% for m in messages %}<{{ m.role }}>{% if m.role == 'user' %}{{ m.content }}{% else %}"
        "{% generation %}{{ m.content }}"
        + inside
        + "{% endgeneration %}"
        + outside
        + "{% endif %}{% endfor %}"
    )
    done = tokenize(fl, template, [[user(), assistant()]])
    assert marked(done) == [f"<user>q<assistant>«a{inside}»{outside}"]
    assert ("teaches the model to stop" in done.stderr) == bool(outside)


def test_an_empty_marked_block_in_a_users_turn_is_no_answer(fl):
    template = (
        "{% for m in messages %}<{{ m.role }}>{% generation %}{% if m.role != 'user' %}"
        "{{ m.content }}</s>{% endif %}{% endgeneration %}{% endfor %}"
    )
    done = tokenize(fl, template, [[user(), assistant()] * 2], "--train-on", "last")
    assert marked(done) == ["<user><assistant>a</s><user><assistant>«a</s>»"]


def test_a_call_ends_with_the_token_at_which_the_template_waits_for_its_result(fl):
    template = (
        "{% for m in messages %}{% if m.role == 'tool' %}<result>{{ m.content }}</result>"
        "{% elif m.tool_calls %}<assistant>f(at){{ '<result>' if loop.last }}"
        "{% else %}<{{ m.role }}>{{ m.content }}</s>{% endif %}{% endfor %}"
        "{% if add_generation_prompt %}<assistant>{% endif %}"
    )
    chat = [user(), assistant("", tool_calls=[CALL]), {"role": "tool", "content": "r"}, assistant()]
    assert marked(tokenize(fl, template, [chat])) == [
        "<user>q</s><assistant>«f(at)<result>»r</result><assistant>«a</s>»"
    ]


def test_chats_with_nothing_to_train_on_are_counted_by_cause(fl):
    chats = [[user()], [user("long" * 9), assistant()], [user(), assistant(weight=0)]]
    done = tokenize(fl, PLAIN, [*chats, [user(), assistant()]], "--max-length", 30)
    assert len(marked(done)) == 1
    assert (
        "left out 2 rows: no token of the chat counts towards the loss (rows 0, 2)" in done.stderr
    )
    assert "cut to 30 tokens, they have none that counts towards the loss (row 1)" in done.stderr


def test_a_chat_of_very_many_turns_is_masked_at_once(fl):
    (text,) = marked(tokenize(fl, PLAIN, [[user(), assistant()] * 20_000]))
    assert text == "<user>q</s><assistant>«a</s>»" * 20_000


def test_a_rows_variables_win_over_the_flags_and_both_are_replayed(fl):
    rows = [{"messages": [user()]}, {"messages": [user()], "chat_template_kwargs": {"tone": 2}}]
    flags = "--chat-var", 'tone="a b=c" deep=[1]', "--chat-var", "limt=3"
    done = run(fl, "render", "{{ tone }} {{ deep }}{{ limit }}", rows, *flags, "--save-recipe", "r")
    assert done.stdout == b'{"text":"a b=c [1]"}\n{"text":"2 [1]"}\n' == fl.run("run", "r").stdout
    assert "`limt`; did you mean `limit`" in done.stderr
    for wrong, saying in ("tone=dry", "not JSON"), ("tone", "NAME=JSON"), ("tools=[]", "--set"):
        assert saying in run(fl, "render", PLAIN, rows, "--chat-var", wrong, status=2).stderr


@pytest.mark.parametrize("key, off", [("labels", -100), ("completion_mask", 0)])
def test_nothing_without_a_label_is_packed(fl, key, off):
    lists = [[1, 1], [1, off], [off, off, off, 1], [], [off, 1, 1, 1]]
    fl.write("a.jsonl", [{"input_ids": [7] * len(each), key: each} for each in lists])
    done = fl.run("batch", "a.jsonl", "--pack", 3, "--too-long", "truncate")
    assert [json.loads(line)[key] for line in done.stdout.splitlines()] == [[off, 1], [off, 1, 1]]
    assert "not packed (rows 1, 3)" in done.stderr and "to train on (row 2)" in done.stderr


@pytest.mark.parametrize("key", ["input_ids", "labels", "attention_mask"])
@pytest.mark.parametrize("order", [1, -1])
def test_rows_to_pack_must_have_the_same_lists(fl, key, order):
    whole = {"input_ids": [1, 2], "labels": [1, 2], "attention_mask": [1, 1]}
    fl.write("a.jsonl", [whole, {k: v for k, v in whole.items() if k != key}][::order])
    fl.refuses("batch", "a.jsonl", "--pack", 8, saying=f"`{key}`")


def test_each_list_is_padded_with_its_own_kind(fl):
    row = {"labels": ["x"], "loss_mask": [True], "word_ids": [0], "offsets": [[0, 1]], "p": [0.5]}
    fl.write("a.jsonl", [row, {key: [] for key in row}])
    (batch,) = fl.rows("batch", "a.jsonl", "--batch-size", 2, "--pad", "left")
    fillers = [lists[1][0] for lists in batch.values()]
    assert json.dumps(fillers) == '["", false, null, [0, 0], 0.0]'
