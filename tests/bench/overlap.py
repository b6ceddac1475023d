"""--decontaminate against lm-evaluation-harness's janitor in Python.

The two rules agree where a text has ASCII alone, no symbol, no word of punctuation alone, and no
question under 13 words. So the inputs are real English that is cut down to that."""

import importlib.util
import itertools
import json
import random
import re
import subprocess
import sys
import time
from pathlib import Path

QUESTIONS = 5000


def plain(text):
    words = re.sub(r"[^ -~]|[$+<=>^`|~]", " ", text).split()
    return " ".join(word for word in words if any(map(str.isalnum, word)))


def write_inputs(megabytes):
    import inputs

    texts = [plain(passage) for passage in inputs.passages()]
    random.Random(1).shuffle(texts)
    long = (text.split() for text in texts[:QUESTIONS])
    questions = [" ".join(words[:45]) for words in long if len(words) >= 13]

    @inputs.made
    def questions_jsonl(file):
        file.writelines(json.dumps({"question": text}) + "\n" for text in questions)

    @inputs.made
    def contaminated_jsonl(file, megabytes):
        draw = random.Random(2)
        for n, text in enumerate(
            inputs.take(itertools.cycle(texts[QUESTIONS:]), megabytes * inputs.MB)
        ):
            text += " " + draw.choice(questions).upper() if n % 100 == 0 else ""
            print(json.dumps({"id": n, "text": text}), file=file)

    return contaminated_jsonl(megabytes), questions_jsonl()


def ids_of(name):
    with open(name) as file:
        return [json.loads(line)["id"] for line in file]


def decontaminating(scale):
    from measure import Cost, command, ours

    train, questions = write_inputs(20 * scale)
    if not Path("harness").exists():
        install = "-m pip install --quiet --no-deps --target harness lm_eval==0.4.13"
        subprocess.run([sys.executable, *install.split()], check=True)
    flags = "--field", "text", "--against-field", "question", "-o", "ours.jsonl"
    mine = ours("export", train, "--decontaminate", questions, *flags)
    run = command(sys.executable, __file__, train, questions, out="peer")
    theirs = Cost(
        "janitor", megabytes=run.megabytes, **json.loads(Path("peer").read_text().splitlines()[-1])
    )
    kept = ids_of("ours.jsonl")
    assert kept == ids_of("theirs.jsonl") and 0 < len(kept) < len(ids_of(train))
    return mine, theirs


def run_janitor(train, questions):
    """Keeps the lines that the janitor hands back whole. Its package would import torch."""
    spec = importlib.util.spec_from_file_location(
        "janitor", "harness/lm_eval/decontamination/janitor.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    cpu, wall = time.process_time(), time.perf_counter()
    janitor = module.Janitor(minimum_slice_length=0)
    for line in Path(questions).read_text().splitlines():
        janitor.register_contaminant_python(json.loads(line)["question"])
    with open(train) as lines, open("theirs.jsonl", "w") as out:
        for line in lines:
            text = json.loads(line)["text"]
            if janitor.clean_python(text) == [text]:
                out.write(line)
    print(json.dumps({"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


if __name__ == "__main__":
    run_janitor(*sys.argv[1:])
