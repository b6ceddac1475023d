"""Generated chats against `transformers`.

The expected mask is TRL's: `transformers`' assistant mask, from a twin of the template that has
{% generation %} and gives the same text. In the templates here, « and » say where the twin has it.
"""

import json
import random
import re

import pytest
from tokenizers import Tokenizer
from transformers import AutoTokenizer

pytestmark = pytest.mark.hub

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CALLS = "{% for c in m.tool_calls or [] %}<call>{{ c.function | tojson }}</call>{% endfor %}"
TOOLS = "{% if tools %}<tools>{{ tools | tojson }}</tools>{% endif %}"
TEMPLATES = {
    # Only the turns after the last question keep their reasoning.
    "forgets-reasoning": TOOLS
    + "{% set ns = namespace(asked=0) %}{% for m in messages %}{% if m.role == 'user' %}"
    "{% set ns.asked = loop.index %}{% endif %}{% endfor %}"
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{% if m.role == 'assistant' %}«"
    "{% if loop.index > ns.asked %}<think>{{ m.reasoning_content }}</think>{% endif %}"
    "{{ m.content }}" + CALLS + "<|im_end|>\n»{% else %}{{ m.content }}<|im_end|>\n{% endif %}"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}",
    # The end token follows the last turn alone, and calls are left out.
    "ends-once": "{% for m in messages %}<|{{ m.role }}|>\n{% if m.role == 'assistant' %}"
    "«{{ m.content | trim }}<|end|>\n"
    "{% if loop.last and not add_generation_prompt %}{{ eos_token }}{% endif %}»"
    "{% else %}{{ m.content }}<|end|>\n{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>\n{% endif %}",
    # A last turn, an earlier one and a call each end in their own way.
    "three-endings": TOOLS + "{% for m in messages %}<|from|>{{ m.role }}"
    "{% if m.role == 'assistant' %}«{% if m.thinking %}<|aside|>{{ m.thinking }}{% endif %}"
    "<|say|>{{ m.content }}" + CALLS + "{{ '<|wait|>' if m.tool_calls else '<|done|>' "
    "if loop.last and not add_generation_prompt else '<|over|>' }}»"
    "{% else %}<|say|>{{ m.content }}<|over|>{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|from|>assistant{% endif %}",
    # It has no generation prompt, counts its way through the turns, and moves the system's.
    "brackets": "{% set first = 1 if messages[0].role == 'system' else 0 %}{{ bos_token }}"
    "{% for i in range(first, messages | length) %}{% set m = messages[i] %}"
    "{% if m.role == 'assistant' %}« {{ m.content }}" + CALLS + "{{ eos_token }}»{% else %}[ASK] "
    "{% if first and i == 1 %}{{ messages[0].content }}\n\n{% endif %}{{ m.content }} [/ASK]"
    "{% endif %}{% endfor %}",
    # The next role's marker ends a turn.
    "no-end-token": "{% for m in messages %}"
    "{% if loop.first or loop.previtem.role != 'assistant' %}<|{{ m.role }}|>{% endif %}"
    "{% if m.role == 'assistant' %}\n«{{ m.content }}" + CALLS + "{% if not loop.last %}"
    "<|{{ loop.nextitem.role }}|>{% endif %}»{% else %}\n{{ m.content }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>\n{% endif %}",
}
# What fieldlens is given where that is not the twin without its marks.
UNMARKED = {
    "no-end-token": "{% for m in messages %}<|{{ m.role }}|>\n{{ m.content }}"
    + CALLS
    + "{% endfor %}{% if add_generation_prompt %}<|assistant|>\n{% endif %}",
    "gathers": "{% set ns = namespace(text='') %}{% for m in messages %}"
    "{% set ns.text = ns.text + '<' + m.role + '>' + m.content + eos_token %}{% endfor %}"
    "{{ ns.text }}{% if add_generation_prompt %}<assistant>{% endif %}",
}
TEMPLATES["gathers"] = (
    "{% for m in messages %}<{{ m.role }}>{% if m.role == 'assistant' %}"
    "«{{ m.content }}{{ eos_token }}»{% else %}{{ m.content }}{{ eos_token }}{% endif %}"
    "{% endfor %}{% if add_generation_prompt %}<assistant>{% endif %}"
)
# Some repeat the templates' own text, or one another.
WORDS = [
    "ok",
    "a",
    "assistant",
    "user",
    "<|end|>",
    "[/ASK]",
    "<",
    '"so"',
    "naïve",
    "東京",
    "🙂",
    "4",
]


def spelt(template, opening, closing):
    """Jinja would take a newline after a block for its own."""
    return template.replace("\n", "{{ '\\n' }}").replace("«", opening).replace("»", closing)


def twin_of(name):
    chosen = "{% generation %}{{ turn }}{% endgeneration %}"
    closing = "{% endset %}{% if m.trains %}" + chosen + "{% else %}{{ turn }}{% endif %}"
    return spelt(TEMPLATES[name], "{% set turn %}", closing)


def sentence(rng):
    words = rng.choices(WORDS, k=rng.choice([1, 1, 2, 6]))
    return rng.choice(["", "", " ", "\n"]) + " ".join(words) + rng.choice(["", "", ".", " ", "\n"])


def make_chat(rng):
    """In OpenAI's form."""
    turns = [{"role": "system", "content": sentence(rng)}] * (rng.random() < 0.4)
    row, plain = {"messages": turns}, rng.random() < 0.3
    for _ in range(rng.randint(1, 4)):
        turns.append({"role": "user", "content": sentence(rng)})
        while not plain and rng.random() < 0.25:
            calls = [
                {"type": "function", "function": {"name": name, "arguments": {"q": sentence(rng)}}}
                for name in rng.sample(["find", "weigh"], rng.randint(1, 2))
            ]
            turns.append({"role": "assistant", "content": "", "tool_calls": calls})
            turns.append({"role": "tool", "content": sentence(rng)})
            row["tools"] = [
                {"type": "function", "function": {"name": name, "description": "Für alles"}}
                for name in ("find", "weigh")
            ]
        turns.append({"role": "assistant", "content": sentence(rng)})
        if not plain and rng.random() < 0.3:
            key = rng.choice(["reasoning_content", "thinking", "reasoning"])
            turns[-1][key] = f"thought {rng.getrandbits(40)}"
        if not plain and rng.random() < 0.3:
            turns[-1]["weight"] = rng.choice([0, 0, 1, None])
    if not plain and rng.random() < 0.15:
        turns.pop()
    return row


def as_sharegpt(row, rng):
    names = {"system": "system", "user": "human", "assistant": "gpt", "tool": "observation"}
    made = {"conversations": []}
    for turn in row["messages"]:
        rest = {k: v for k, v in turn.items() if k not in ("role", "content", "tool_calls")}
        calls = [call["function"] for call in turn.get("tool_calls", [])]
        if turn["role"] == "system" and rng.random() < 0.5:
            made["system"] = turn["content"]
        elif calls:
            value = json.dumps(calls if len(calls) > 1 else calls[0])
            made["conversations"].append({"from": "function_call", "value": value})
        else:
            made["conversations"].append(
                {"from": names[turn["role"]], "value": turn["content"], **rest}
            )
    if "tools" in row:
        made["tools"] = json.dumps([tool["function"] for tool in row["tools"]])
    return made


def as_alpaca(row):
    """None if that layout cannot hold the chat."""
    turns = row["messages"]
    if any(len(turn) > 2 for turn in turns) or turns[-1]["role"] != "assistant":
        return None
    texts = [turn["content"] for turn in turns]
    system = texts.pop(0) if turns[0]["role"] == "system" else ""
    *history, (instruction, output) = zip(texts[::2], texts[1::2])
    return {"instruction": instruction, "output": output, "system": system, "history": history}


def write_chats(fl, seed, count=120):
    """Writes them in mixed layouts."""
    rng = random.Random(seed)
    chats = [make_chat(rng) for _ in range(count)]
    layouts = [[chat, as_sharegpt(chat, rng), as_alpaca(chat) or chat] for chat in chats]
    fl.write("chats.jsonl", [rng.choice(each) for each in layouts])
    return chats


def with_choice(chat, train_on):
    turns = chat["messages"]
    answers = [i for i, turn in enumerate(turns) if turn["role"] == "assistant"]
    chosen = answers[-1:] if train_on == "last" else answers
    return [{**t, "trains": i in chosen and t.get("weight") != 0} for i, t in enumerate(turns)]


def example(row, ids, mask):
    labels = [i if trains else -100 for i, trains in zip(ids, mask)]
    return {"row": row, "input_ids": ids, "assistant_mask": mask, "labels": labels}


def expected(tokenizer, chats, twin, train_on="assistant", **options):
    for row, chat in enumerate(chats):
        made = tokenizer.apply_chat_template(
            with_choice(chat, train_on),
            tools=chat.get("tools"),
            chat_template=twin,
            return_assistant_tokens_mask=True,
            **options,
        )
        yield example(row, made["input_ids"], made["assistant_masks"])


def assert_same(done, examples):
    """Those with nothing to train on are left out, and counted."""
    examples = list(examples)
    kept = [each for each in examples if any(each["assistant_mask"])]
    got = [json.loads(line) for line in done.stdout.splitlines()]
    for ours, theirs in zip(got, kept, strict=True):
        assert ours == theirs
    assert count_of(done, "left out ", "") == len(examples) - len(kept)


def count_of(done, before, reason):
    lines = re.findall(rf"fieldlens: {before}(\d+) rows?: {reason}", done.stderr)
    return sum(map(int, lines))


def load(name):
    """`transformers` 5 puts its class's pre-tokenizer in place of SmolLM2's; we keep the file's."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    if name == SMOL:
        tokenizer.backend_tokenizer.pre_tokenizer = Tokenizer.from_pretrained(name).pre_tokenizer
    return tokenizer


@pytest.fixture(scope="module")
def smol():
    return load(SMOL)


@pytest.fixture(scope="module")
def model(smol, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    smol.save_pretrained(folder)
    return folder


def tokenize(fl, model, template, *flags, command="tokenize"):
    fl.write("chat.jinja", template)
    keys = "row,input_ids,assistant_mask,labels" if command == "tokenize" else "input_ids,labels"
    flags = "--chat", "chat.jinja", "--tokenizer", model, "--emit", keys, *flags
    return fl.run(command, "chats.jsonl", *flags)


def unmarked(name):
    return spelt(UNMARKED.get(name, TEMPLATES[name]), "", "")


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("train_on", ["assistant", "last"])
def test_ids_and_masks_are_those_of_the_twin(fl, smol, model, name, train_on):
    chats = write_chats(fl, name + train_on)
    examples = list(expected(smol, chats, twin_of(name), train_on))
    for template in (
        unmarked(name),
        spelt(TEMPLATES[name], "{% generation %}", "{% endgeneration %}"),
    ):
        assert_same(tokenize(fl, model, template, "--train-on", train_on), examples)


@pytest.mark.parametrize("name", TEMPLATES)
def test_what_a_template_leaves_out_is_counted(fl, smol, model, name):
    chats = write_chats(fl, name)
    done = fl.run("render", "chats.jsonl", "--chat", model, "--jinja-text", unmarked(name))
    texts = [
        smol.apply_chat_template(
            chat["messages"], tools=chat.get("tools"), chat_template=unmarked(name), tokenize=False
        )
        for chat in chats
    ]
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == texts
    lost = {
        "a turn's reasoning": 0,
        "some or all of a turn's `tool_calls`": 0,
        "the row's `tools`": 0,
    }
    for chat, text in zip(chats, texts):
        thoughts = re.findall(r"thought \d+", json.dumps(chat))
        lost["a turn's reasoning"] += any(thought not in text for thought in thoughts)
        lost["some or all of a turn's `tool_calls`"] += "tools" in chat and "<call>" not in text
        lost["the row's `tools`"] += "tools" in chat and "<tools>" not in text
    for part, rows in lost.items():
        assert count_of(done, "", "the template leaves out " + part) == rows
    assert count_of(done, "", "") == sum(lost.values()), done.stderr


def test_a_cut_chat_keeps_the_start_of_its_mask(fl, smol, model):
    chats, name = write_chats(fl, "cut"), "ends-once"
    examples = expected(smol, chats, twin_of(name), truncation=True, max_length=24)
    assert_same(tokenize(fl, model, unmarked(name), "--max-length", 24), examples)


def test_only_examples_with_a_label_left_are_packed(fl, smol, model):
    chats, name = write_chats(fl, "pack"), "forgets-reasoning"
    flags = "--pack", 40, "--too-long", "truncate"
    done = tokenize(fl, model, unmarked(name), *flags, command="batch")
    kept = [
        (each["input_ids"][:40], [-100, *each["labels"][1:40]])
        for each in expected(smol, chats, twin_of(name))
        if any(each["assistant_mask"][1:40])
    ]
    packs = [json.loads(line) for line in done.stdout.splitlines()]
    for column, key in enumerate(["input_ids", "labels"]):
        assert [i for p in packs for i in p[key]] == [i for each in kept for i in each[column]]
    assert 0 < count_of(done, "left out ", "") == len(chats) - len(kept)


@pytest.mark.parametrize("train_on", ["assistant", "last", "all"])
def test_a_model_by_name(fl, smol, train_on):
    """Its template rewrites nothing, so a turn is what it adds to the prompt before it."""

    def text_of(turns, prompts=False):
        return smol.apply_chat_template(turns, tokenize=False, add_generation_prompt=prompts)

    def example_of(row, chat):
        turns = with_choice(chat, train_on)
        made = smol(text_of(turns), add_special_tokens=False, return_offsets_mapping=True)
        trains = [train_on == "all"] * len(text_of(turns))
        for i, turn in enumerate(turns):
            if turn["role"] == "assistant":
                start, end = len(text_of(turns[:i], True)), len(text_of(turns[: i + 1]))
                trains[start:end] = [turn["trains"]] * (end - start)
        mask = [int(any(trains[start:end])) for start, end in made["offset_mapping"]]
        return example(row, made["input_ids"], mask)

    chats = write_chats(fl, train_on)
    flags = "--train-on", train_on, "--emit", "row,input_ids,assistant_mask,labels"
    done = fl.run("tokenize", "chats.jsonl", "--chat", SMOL, *flags)
    assert_same(done, (example_of(row, chat) for row, chat in enumerate(chats)))


@pytest.mark.parametrize("name", [SMOL, "openai-community/gpt2", "google-t5/t5-small"])
def test_causal_rows_are_one_text_whose_loss_starts_after_the_input(fl, name):
    tokenizer, rng = load(name), random.Random(name)
    pairs = [{"q": sentence(rng), "a": sentence(rng)} for _ in range(200)]
    fl.write("pairs.jsonl", pairs)
    flags = "--template-text", "{{ q }} ||| {{ a }}", "--causal", "--tokenizer", name
    for pair, row in zip(pairs, fl.rows("tokenize", "pairs.jsonl", *flags), strict=True):
        question, answer = pair["q"].strip(), pair["a"].strip()
        own = len(tokenizer.encode(question, add_special_tokens=False))
        ids = tokenizer.encode(f"{question} {answer}", add_special_tokens=False)
        ids.append(tokenizer.eos_token_id)
        assert (row["input_ids"], row["labels"]) == (ids, [-100] * own + ids[own:])
