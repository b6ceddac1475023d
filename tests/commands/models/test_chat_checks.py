"""`check` on chats and pairs: its kinds, its figures, and the flags that it offers."""

import json
import random
import re
import shlex

import pytest

ROLES = {"u": "user", "a": "assistant", "s": "system", "t": "tool", "x": "bot"}
TURN = "<{{ m.role }}> {{ m.content }}"
OPENING = "{% if add_generation_prompt %}<assistant> {% endif %}"
CALLS = "{% for c in m.tool_calls %} {{ c.function.name }} {{ c.function.arguments | tojson }}"
PLAIN = "{% for m in messages %}" + TURN + CALLS + "{% endfor %}[SEP]{% endfor %}" + OPENING


def turns(roles, seed=0):
    """Each has words of its own, so that no two rows are alike."""
    rng = random.Random(f"{roles} {seed}")
    return [{"role": ROLES[role], "content": f"{rng.getrandbits(96):x}"} for role in roles]


def chat(roles, seed=0, **last):
    said = turns(roles, seed)
    return {"messages": [*said[:-1], said[-1] | last]}


def calling(arguments, name="find", tools=("find",)):
    call = {"type": "function", "function": {"name": name, "arguments": arguments}}
    said = turns("uata", f"{arguments} {name}")
    said[1] |= {"content": "", "tool_calls": [call]}
    return {"messages": said, "tools": [{"name": tool} for tool in tools]}


def model(fl, template=PLAIN, **named):
    settings = {"tokenizer_class": "BertTokenizer", "eos_token": "[SEP]", "chat_template": template}
    fl.write("model/vocab.txt", (fl.data / "vocab.txt").read_bytes())
    fl.write("model/tokenizer_config.json", json.dumps(settings | named))
    return "--chat", "model"


def found(fl, *words):
    return {line["kind"]: line["rows"] for line in fl.rows("check", *words, "--json")}


def report(fl, *words):
    return fl.run("check", *words).stdout.decode()


def figure(text, name):
    return int(re.search(rf"^{name} +([\d,]+)", text, re.MULTILINE)[1].replace(",", ""))


def mends(text, line):
    """The flags that are offered below the line which holds this."""
    details = re.search(rf"{re.escape(line)}.*\n((?: .*\n)*)", text)[1]
    return [
        shlex.split(flags)
        for flags in re.findall(
            r"^ +(--.*?) (?:leaves|keeps|adds|takes|makes) ", details, re.MULTILINE
        )
    ]


FAULTY = [
    (chat("sua"), ""),
    (calling({"q": 1}), ""),
    (calling('{"q": 1}', tools=()), ""),
    (chat("uxa"), "chat-unknown-role"),
    (chat("usa"), "chat-role-order"),
    (chat("aua"), "chat-role-order"),
    (chat("uaa"), "chat-role-order"),
    (chat("uu"), "chat-role-order chat-no-assistant"),
    (chat("ua", content=" \n\u3000"), "chat-empty-turn"),
    (chat("ua", 1, content=[{"type": "text", "text": ""}]), "chat-empty-turn"),
    (chat("ua", 2, content=[{"type": "image"}]), ""),
    (calling("{q"), "chat-bad-tool-call"),
    (calling({}, "lose"), "chat-bad-tool-call"),
    (chat("uata"), "chat-bad-tool-call"),
    ({"messages": [*turns("u", 9), 5]}, "chat-malformed"),
    ({"messages": 7}, "chat-malformed"),
]


def test_each_fault_is_named_by_row_and_can_be_left_out(fl):
    source, expected = fl.write("a.jsonl", [row for row, _ in FAULTY]), {}
    for number, (_, kinds) in enumerate(FAULTY):
        for kind in kinds.split():
            expected.setdefault(kind, []).append(number)
    assert found(fl, source) == expected
    text = fl.run("check", source, "--strict", status=1).stdout.decode()
    assert "row 3, turn 1: the role `bot`" in text and "bot 1" in text
    assert mends(text, "have a blank turn") == [["--drop-faulty", "chat-empty-turn"]]
    kept = fl.rows("export", source, "--drop-faulty", "all")
    assert kept == [row for row, kinds in FAULTY if not kinds]
    fl.refuses("export", source, "--drop-faulty", "chat-rol-order", saying="role-order", status=2)


@pytest.mark.parametrize("renders", [False, True])
def test_malformed_rows_are_counted_when_they_are_skipped(fl, renders):
    rows = [chat("ua"), {"messages": 7}, chat("uu"), {"messages": [None]}]
    lines = [*map(json.dumps, rows[:2]), '{"messages": [', *map(json.dumps, rows[2:]), ""]
    words = fl.write("a.jsonl", "\n".join(lines)), *(model(fl) if renders else ())
    fl.refuses("check", *words, saying=["line 3", "--skip-bad-rows"])
    done = fl.run("check", *words, "--skip-bad-rows")
    text = done.stdout.decode()
    assert "chat-malformed" not in text and "line 3" in done.stderr
    assert "2 rows: left out: they are bad rows, and are skipped: 1, 4" in text
    assert "has turns out of order: 3" in text


def test_no_value_in_a_chat_stops_the_check(fl):
    rng = random.Random(16)
    odd = [None, 1, 2.5, True, "", "[", "\x1b[2J", [], {}, [[]], [None], {"function": 1}, "{}"]

    def spoil(value):
        if rng.random() < 0.06:
            return rng.choice(odd)
        if isinstance(value, dict):
            return {key: spoil(item) for key, item in value.items() if rng.random() > 0.03}
        return [spoil(item) for item in value] if isinstance(value, list) else value

    shared = [{"from": who, "value": "{}"} for who in ("human", "function_call", "observation")]
    forms = [
        calling({"q": None}),
        {"conversations": shared, "system": "a", "tools": "[]"},
        {"instruction": "a", "input": "b", "output": "c", "history": [["d", "e"]]},
        {"prompt": turns("su"), "completion": turns("a")},
        {"prompt": "a", "chosen": "b", "rejected": "c"},
        {"chosen": turns("ua"), "rejected": turns("u") + turns("a", 1)},
    ]
    for form in forms:
        rows = [form] + [{key: spoil(item) for key, item in form.items()} for _ in range(300)]
        text = report(fl, fl.write("a.jsonl", rows), *model(fl), "--max-length", 90)
        assert figure(text, "rows") == 301 and "chat-malformed" in text and "\x1b" not in text


def test_pairs_are_found_and_only_a_whole_row_repeats_another(fl):
    prompt, good, bad = turns("u"), turns("a", 1), turns("a", 2)
    answers = [(good, bad), (good, good), (turns("a", 3), turns("u", 4)), (good, bad)]
    rows = [{"prompt": prompt, "chosen": a, "rejected": b} for a, b in answers]
    assert found(fl, fl.write("a.jsonl", rows)) == {
        "chat-role-order": [2],
        "chat-no-assistant": [2],
        "pair-identical": [1],
        "duplicate": [3],
    }
    assert "row 2, turn 1, in `rejected`" in report(fl, "a.jsonl")


@pytest.mark.parametrize(
    "limit",
    [
        "--max-length 120",
        "--max-length 120 --too-long drop --train-on last",
        "--pack 150 --too-long truncate",
        "--pack 150 --too-long drop --pack-strategy bfd --pack-window 70",
    ],
)
def test_the_figures_are_those_of_the_export(fl, limit):
    rng = random.Random(1)
    rows = [chat(rng.choice(["ua", "sua", "uaua", "uauaua", "u"]), n) for n in range(400)]
    words = fl.write("a.jsonl", rows), *model(fl), *limit.split()
    text = report(fl, *words)
    written = fl.rows("batch" if "--pack" in limit else "tokenize", *words)
    assert figure(text, "rows") == 400
    assert figure(text, "tokens") == sum(len(row["input_ids"]) for row in written)
    labels = [label for row in written for label in row["labels"] if label != -100]
    assert figure(text, "tokens in the loss") == len(labels)
    if "--pack" in limit:
        assert figure(text, "packed sequences") == len(written)


def test_long_rows_are_measured_after_the_template(fl):
    source = fl.write("a.jsonl", [chat("ua"), chat("uaua"), chat("ua", 1, content="good " * 200)])
    words = source, *model(fl)
    whole = fl.rows("tokenize", *words)
    limit = len(whole[0]["labels"])
    lost = [label for row in whole for label in row["labels"][limit:]]
    text = report(fl, *words, "--max-length", limit)
    assert found(fl, *words, "--max-length", limit) == {"too-long": [1, 2]}
    assert figure(text, "tokens lost") == len(lost)
    assert f"the limit takes {len(lost) - lost.count(-100)} tokens from the loss: 1, 2" in text
    offered = mends(text, "over the length limit")
    assert len(offered) == 2
    for flags in offered:
        fl.run("check", *words, "--max-length", limit, *flags, "--strict")


LAST_OPEN = PLAIN.replace("[SEP]", "{% if not loop.last %}[SEP]{% endif %}")
MASKED = "{% for m in messages %}<{{ m.role }}> {% if m.role == 'assistant' %}{% generation %}"
MASKED += "{{ m.content }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}[SEP]{% endfor %}"
STRICT = "{% if messages[0].role == 'system' %}{{ raise_exception('no system turn') }}{% endif %}"
THINKING = PLAIN.replace(OPENING, OPENING.replace("> {%", "> think{%"))


@pytest.mark.parametrize(
    "template, row, line, shown, is_problem",
    [
        (LAST_OPEN, chat("ua"), "the last turn has no end token", "nothing follows", False),
        (MASKED, chat("ua"), "end token is outside the loss", "`[SEP]` follows", False),
        (PLAIN, calling('{"q": 1}', tools=()), "encodes again", r'find "{\"q\": 1}"', False),
        (PLAIN, calling({"q": None}, tools=()), "has null keys", "`q` is null", False),
        (PLAIN, chat("ua", content="a [SEP] b"), "chat-special-token", "turn 1: it holds", True),
        (STRICT + PLAIN, chat("sua"), "chat-template-error", "no system turn", True),
        (
            THINKING,
            {"prompt": turns("u"), "completion": [{"role": "assistant", "content": "good"}]},
            "no prefix of the whole's",
            "and the whole has `good`",
            False,
        ),
    ],
)
def test_what_trainers_trip_on_is_shown_and_its_flag_mends_it(
    fl, template, row, line, shown, is_problem
):
    words = fl.write("a.jsonl", [row]), *model(fl, template)
    text = fl.run("check", *words, "--strict", status=int(is_problem)).stdout.decode()
    assert shown in text
    assert line not in report(fl, *words, *mends(text, line)[0])


def test_what_never_reaches_the_text_is_a_note(fl):
    rows = [chat("ua"), chat("ua", 1, thinking="Let me see."), calling({"q": 1})]
    words = fl.write("a.jsonl", rows), *model(fl, pad_token="[SEP]")
    done = fl.run("check", *words, "--json", "--strict")
    assert done.stdout == b""
    assert "the template leaves out a turn's reasoning: 1" in done.stderr
    assert "the template leaves out the row's `tools`: 2" in done.stderr
    assert "[SEP] also pads" in done.stderr


def test_rows_keep_their_numbers_over_chunks_steps_and_splits(fl):
    rows = [chat("uua" if n % 997 == 5 else "ua", n) for n in range(6000)]
    words = "--shuffle", "--test-size", 0.3, "--similarity", 1, "--json", "--threads", 3
    lines = fl.rows("check", fl.write("a.jsonl", rows), *model(fl), *words)
    assert {line["split"] for line in lines} == {"train", "test"}
    assert sorted(row for line in lines for row in line["rows"]) == list(range(5, 6000, 997))
