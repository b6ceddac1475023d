"""Generated prompts and answers against TRL's trainers, under the models' templates that it ships.

A trainer's module imports torch, so its `_prepare_dataset` is compiled alone from the source.
FIELDLENS_TEMPLATES='*' takes every template, and not just a few of different families.
"""

import ast
import contextlib
import json
import os
import random
from pathlib import Path
from types import SimpleNamespace

import jinja2
import pytest
from test_chats import SMOL, count_of, load, make_chat, sentence

pytestmark = pytest.mark.hub
data_utils = pytest.importorskip("trl.data_utils", reason="see tests/requirements-bare.txt")

TRL = Path(data_utils.__file__).parent
USUAL = "qwen3 qwen3_5_think llama3_1 gemma3 phi3 deepseek_r1_distill"
TEMPLATES = [
    path.stem
    for pattern in os.environ.get("FIELDLENS_TEMPLATES", USUAL).split()
    for path in sorted(TRL.glob(f"chat_templates/{pattern}.jinja"))
    if not path.stem.endswith("_training")
]
KEYS = {"sft": "input_ids,labels", "dpo": "prompt_ids,chosen_ids,rejected_ids"}
REFUSALS = jinja2.TemplateError, TypeError, ValueError


class Rows(list):
    """In place of a Dataset, where Arrow would add null keys and hashing would take the time."""

    @property
    def column_names(self):
        return list(self[0])

    def map(self, function, fn_kwargs=None, remove_columns=None):
        return Rows(row | function(dict(row), **fn_kwargs or {}) for row in self)

    def filter(self, function):
        return Rows(filter(function, self))


@pytest.fixture(scope="module")
def prepare():
    """Gives what a trainer makes of one row, and whether it warns that the prompt is no prefix."""
    warnings, methods = [], {}
    for kind in KEYS:
        tree = ast.parse((TRL / f"trainer/{kind}_trainer.py").read_text())
        [method] = [n for n in ast.walk(tree) if getattr(n, "name", "") == "_prepare_dataset"]
        scope = vars(data_utils) | {
            "json": json,
            "logger": SimpleNamespace(warning_once=warnings.append),
            "global_then_local_main_first": contextlib.nullcontext,
        }
        exec("from __future__ import annotations\n" + ast.unparse(method), scope)  # noqa: S102
        methods[kind] = scope[method.name]

    def run(kind, tokenizer, row, limit):
        trainer = SimpleNamespace(
            _tokenizer=tokenizer, chat_template=None, completion_only_loss=True
        )
        config = SimpleNamespace(
            max_length=limit,
            truncation_mode="keep_start",
            dataset_text_field="text",
            assistant_only_loss=False,
            shuffle_dataset=False,
        )
        warnings.clear()
        more = [False, None] if kind == "sft" else []
        made = methods[kind](trainer, Rows([row]), tokenizer, config, *more, "train")
        if not made:
            return None, False
        made = {key: made[0][key] for key in KEYS[kind].split(",")}
        for key in made.keys() & {"chosen_ids", "rejected_ids"}:  # as DPO's collator cuts them
            made[key] = made[key][: limit - len(made["prompt_ids"])]
        return made, bool(warnings)

    return run


@pytest.fixture(scope="module")
def smol():
    return load(SMOL)


def draw_turns(rng, kind):
    """A weight is ours alone, so these have none."""
    chat = make_chat(rng)
    turns = [{k: v for k, v in t.items() if k != "weight"} for t in chat.pop("messages")]
    turns += [{"role": "assistant", "content": sentence(rng)}] * (turns[-1]["role"] != "assistant")
    cut = rng.choice([i for i, turn in enumerate(turns) if turn["role"] == "assistant"])
    if rng.random() < 0.2:
        chat["chat_template_kwargs"] = {"enable_thinking": rng.random() < 0.5}
    if kind == "sft":
        return chat | {"prompt": turns[:cut], "completion": turns[cut:]}
    other = [{"role": "assistant", "content": sentence(rng)}]
    if rng.random() < 0.5:
        return chat | {"chosen": turns, "rejected": turns[:cut] + other}
    return chat | {"prompt": turns[:cut], "chosen": turns[cut:], "rejected": other}


def draw_text(rng, kind, end):
    prompt, first, second = (sentence(rng) + end * (i and rng.random() < 0.2) for i in range(3))
    if kind == "sft":
        return {"prompt": prompt, "completion": first}
    if rng.random() < 0.5:
        return {"chosen": f"So {prompt}{first}", "rejected": f"So {prompt}{second}"}
    return {"prompt": prompt, "chosen": first, "rejected": second}


def assert_same_ids(fl, prepare, kind, tokenizer, rows, limit, *flags):
    """Returns how many rows were kept, and how many of their prompts are no prefix."""
    kept, no_prefix = [], 0
    for number, row in enumerate(rows):
        with contextlib.suppress(*REFUSALS):
            made, warns = prepare(kind, tokenizer, row, limit)
            kept += [{"row": number} | made] if made else []
            no_prefix += warns
    flags = *flags, "--max-length", limit, "--emit", "row," + KEYS[kind], "--skip-bad-rows"
    done = fl.run("tokenize", fl.write("pairs.jsonl", rows), *flags)
    assert [json.loads(line) for line in done.stdout.splitlines()] == kept
    assert count_of(done, "left out ", "") == len(rows) - len(kept)
    assert count_of(done, "", "the prompt's tokens are no prefix") == no_prefix
    return len(kept), no_prefix


@pytest.mark.parametrize("name", TEMPLATES)
@pytest.mark.parametrize("kind", KEYS)
def test_turns_give_trls_texts_and_ids(fl, prepare, smol, name, kind):
    rng, path = random.Random(name + kind), TRL / f"chat_templates/{name}.jinja"
    rows = [draw_turns(rng, kind) for _ in range(40)]
    smol.chat_template = path.read_text()
    flags = "--chat", SMOL, "--jinja-text", smol.chat_template
    kept, no_prefix = assert_same_ids(fl, prepare, kind, smol, rows, rng.choice([150, 500]), *flags)
    assert kept > 0 or name not in USUAL.split()  # some take only content that is a list
    assert no_prefix > 0 or name != "qwen3_5_think"
    texts = []
    for row in rows:
        with contextlib.suppress(*REFUSALS):
            whole = row | data_utils.maybe_extract_prompt(row)
            texts.append(data_utils.apply_chat_template(whole, smol, row.get("tools")))
    assert fl.rows("render", "pairs.jsonl", *flags, "--skip-bad-rows") == texts


@pytest.mark.parametrize("name", [SMOL, "FacebookAI/roberta-base"])
def test_plain_text_gives_trls_ids(fl, prepare, name):
    """RoBERTa closes a text with a special token, so no prompt of its is a prefix."""
    rng, tokenizer = random.Random(name), load(name)
    flags = "--chat", fl.data / "chat.jinja", "--tokenizer", name
    for kind in KEYS:
        rows = [draw_text(rng, kind, tokenizer.eos_token) for _ in range(200)]
        kept, no_prefix = assert_same_ids(fl, prepare, kind, tokenizer, rows, 14, *flags)
        assert 0 < no_prefix <= kept < len(rows)
