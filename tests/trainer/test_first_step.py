"""Our export, unchanged, gives TRL's SFTTrainer the loss that its own preparation gives."""

import logging
import random

import datasets
import pytest
import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast
from trl import SFTConfig, SFTTrainer

pytestmark = pytest.mark.hub

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SPEAKERS = {"system": "system", "user": "human", "assistant": "gpt"}
LIMIT = 96


@pytest.fixture(scope="module")
def first_loss(tmp_path_factory):
    """The one step takes all rows, and leaves the weights as they were."""
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    # AutoTokenizer would drop the file's Digits step, which we keep; see doc/models.md.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(MODEL)

    def train(dataset, **settings):
        config = SFTConfig(
            str(tmp_path_factory.mktemp("trainer")),
            per_device_train_batch_size=len(dataset),
            max_steps=1,
            learning_rate=0,
            optim="sgd",
            use_cpu=True,
            bf16=False,
            save_strategy="no",
            report_to=[],
            **settings,
        )
        trainer = SFTTrainer(model, config, train_dataset=dataset, processing_class=tokenizer)
        return trainer.train().training_loss

    return train


def draw_chats(fl):
    """Those of the samples that a trainer takes."""
    chats = [row["messages"] for row in fl.read(fl.data / "chats.jsonl")]
    sound = [
        [{"role": turn["role"], "content": turn["content"]} for turn in chat]
        for chat in chats
        if chat[-1]["role"] == "assistant"
        and all(turn["role"] in SPEAKERS and turn["content"] for turn in chat)
    ]
    return random.Random(1).sample(sound, 6)


def chat_rows(chats):
    """What we are given, and what TRL is: it does not know ShareGPT's roles."""
    turns = [[{"from": SPEAKERS[t["role"]], "value": t["content"]} for t in c] for c in chats]
    return [{"conversations": each} for each in turns], [{"messages": chat} for chat in chats]


def completion_rows(chats):
    return 2 * [[{"prompt": chat[:-1], "completion": chat[-1:]} for chat in chats]]


def plain_rows(chats):
    """The space at the prompt's end joins the answer's first token."""
    pairs = [[turn["content"] for turn in chat[-2:]] for chat in chats]
    return 2 * [[{"prompt": asked + " ", "completion": answer} for asked, answer in pairs]]


CHAT = f"--chat {MODEL}"
ASSISTANT = {"assistant_only_loss": True}
CUT = {"max_length": LIMIT}
# The rows; our command; the trainer's settings for the raw rows, and for our export.
CASES = {
    "messages": (chat_rows, "export --to-messages --to jsonl", ASSISTANT, ASSISTANT),
    "assistant": (chat_rows, f"tokenize {CHAT} --to parquet", ASSISTANT, {}),
    "completion": (completion_rows, f"tokenize {CHAT} --max-length {LIMIT} --to jsonl", CUT, {}),
    "plain": (plain_rows, f"tokenize {CHAT} --to parquet", {}, {}),
    "packed": (
        chat_rows,
        f"batch {CHAT} --pack {2 * LIMIT} --pack-strategy bfd --too-long truncate --to parquet",
        ASSISTANT | {"packing": True, "max_length": 2 * LIMIT},
        {"max_length": None},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_first_loss_is_that_of_trls_own_preparation(fl, first_loss, name):
    make_rows, words, for_raw, for_ours = CASES[name]
    given, raw = make_rows(draw_chats(fl))
    command, *flags = words.split()
    fl.run(command, fl.write("given.jsonl", given), *flags, "-o", "export/")
    exported = datasets.load_dataset("export", split="train", cache_dir="cache")
    ours = first_loss(exported, **for_ours)
    theirs = first_loss(datasets.Dataset.from_list(raw), **for_raw)
    logging.getLogger(name).warning(
        "ours %.7f, TRL's %.7f, from %d rows", ours, theirs, len(exported)
    )
    assert theirs > 0 and ours == pytest.approx(theirs, rel=1e-5)
