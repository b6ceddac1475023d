"""Chats to packed sequences, against the preparation that TRL's SFTTrainer runs.

The peer needs torch, so it is this file run by another Python: $TRAINER_PYTHON, or else one that
is installed on first use. $CHATS sets the number of chats.
"""

import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy
import pyarrow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEQUENCE = 2048
KEYS = ["input_ids", "labels", "seq_lengths"]


def digest(batches):
    """Of each column's numbers, and of where its rows end."""
    hashes = {key: [hashlib.sha256(), hashlib.sha256()] for key in KEYS}
    for batch in batches:
        for key in KEYS:
            for total, numbers in zip(
                hashes[key], [batch[key].flatten(), batch[key].value_lengths()]
            ):
                total.update(numbers.to_numpy().astype(numpy.int64).tobytes())
    return [total.hexdigest() for key in KEYS for total in hashes[key]]


def prepare_with_trl(path, model):
    """Loading the file and the tokenizer is not timed."""
    import datasets
    from transformers import AutoTokenizer
    from trl import SFTConfig, SFTTrainer
    from trl.chat_template_utils import get_training_chat_template

    datasets.disable_progress_bars()
    tokenizer = AutoTokenizer.from_pretrained(model)
    # transformers drops a step of this model's tokenizer.json, so we read the one that it runs.
    tokenizer.save_pretrained("chat-model")
    trainer = SimpleNamespace(
        _tokenizer=tokenizer,
        chat_template=get_training_chat_template(tokenizer, require_prefix_preservation=False),
        completion_only_loss=False,
    )
    with tempfile.TemporaryDirectory(dir=".") as cache:
        config = SFTConfig(
            cache,
            max_length=SEQUENCE,
            packing=True,
            assistant_only_loss=True,
            use_cpu=True,
            bf16=False,
        )
        chats = datasets.load_dataset("json", data_files=path, split="train", cache_dir=cache)
        cpu, wall = time.process_time(), time.perf_counter()
        packed = SFTTrainer._prepare_dataset(trainer, chats, tokenizer, config, True, None, "train")
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        return {"cpu": cpu, "wall": wall, "answer": digest(packed.data.to_batches())}


def chats_jsonl(file, count):
    """One to three exchanges, of about 1.3 kB in all. A quarter have a system turn."""
    import inputs

    rng, whole = random.Random(1), " ".join(inputs.passages())

    def turn(role, shortest, longest):
        at = rng.randrange(len(whole) - longest)
        return {"role": role, "content": whole[at : at + rng.randint(shortest, longest)].strip()}

    for _ in range(count):
        messages = [turn("system", 40, 200)] if rng.random() < 0.25 else []
        for _ in range(rng.choice([1, 1, 2, 3])):
            messages += [turn("user", 30, 300), turn("assistant", 50, 1100)]
        print(json.dumps({"messages": messages}, ensure_ascii=False), file=file)


def trainer_python():
    python = os.environ.get("TRAINER_PYTHON", "trainer/bin/python")
    if not Path(python).exists():
        packages = ["python=3.11", "pytorch-cpu", "pip"]
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", "./trainer", "-c", "conda-forge", *packages],
            check=True,
        )
        packages = ["trl==1.20.0", "transformers==5.27.1", "datasets==5.2.0"]
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


def packed_chats(report):
    import inputs
    from measure import Cost, command, ours

    def packing(scale):
        path = inputs.made(chats_jsonl)(int(os.environ.get("CHATS", "100000")))
        peak = command(trainer_python(), __file__, path, MODEL, out="peer").megabytes
        theirs = Cost(
            "TRL", megabytes=peak, **json.loads(Path("peer").read_text().splitlines()[-1])
        )
        words = "--chat", "chat-model", "--emit", "input_ids,labels", "--pack", SEQUENCE
        words += "--pack-strategy", "bfd", "--too-long", "truncate"
        mine = ours("batch", path, *words, "-o", "ours.arrow")
        assert digest(pyarrow.ipc.open_stream("ours.arrow")) == theirs.answer
        report("Chats, packed by best fit", "30x, 128 MB", mine, theirs)

    return packing


if __name__ == "__main__":
    print(json.dumps(prepare_with_trl(*sys.argv[1:])))
