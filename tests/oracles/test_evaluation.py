"""lm-evaluation-harness makes our requests for seeded random tasks, and we load all that it ships.

FIELDLENS_TASKS=3000 tries that many, and holds that many shipped files to the harness's reading.
"""

import collections
import os
import random
import re
import subprocess
from importlib import import_module
from pathlib import Path

import datasets
import pytest
import yaml

lm_eval = pytest.importorskip("lm_eval", reason="see tests/requirements-bare.txt")
ConfigurableTask = import_module("lm_eval.api.task").ConfigurableTask
load_yaml = import_module("lm_eval.tasks._yaml_loader").load_yaml

COUNT = int(os.environ.get("FIELDLENS_TASKS", "120"))
WORDS = [
    "tea",
    "it's",
    'a "b"',
    "茶",
    "x\ny",
    " lead",
    "trail ",
    "back\\slash",
    "{{ q }}",
    "é",
    "7a",
]
SPACERS = [" ", "", "\n", " -> ", "\n\n", ":\u00a0"]
TEXTS = [
    "q",
    "Q: {{ q }}\nA:",
    "{{q.strip()}}\n{% for o in options %}\n{{ 'ABCD'[loop.index0] }}. {{ o }}\n{% endfor %}\n",
    "{{ q | regex_replace('[aeiou]+', '<\\\\g<0>>') }} {{ meta.score }} {{ meta }} ",
    "{{ options }} {{ flag }} {{ note }}?",
]
# Each is what a type of task may have for its choices and its target.
CHOSEN = [
    {"doc_to_choice": "options", "doc_to_target": "label"},
    {"doc_to_choice": "{{ options }}", "doc_to_target": "{{ label }}"},
    {"doc_to_choice": ["A", "B", "yes"], "doc_to_target": 1},
    {"doc_to_choice": {"k": "no", "j": "yes"}, "doc_to_target": "{{ flag | int }}"},
    {"doc_to_choice": ["no", "yes"], "doc_to_target": "flag"},
    {"doc_to_choice": "{{ [q, meta.kind, 'c'] }}", "doc_to_target": "{{ options.index(answer) }}"},
]
WRITTEN = [{"doc_to_target": each} for each in ["answer", " {{ answer }}", "{{ label }}", "gap"]]
ANSWERS = {
    "multiple_choice": [
        *CHOSEN,
        {"doc_to_choice": "options", "doc_to_target": "answer"},
        {"doc_to_choice": "options", "doc_to_target": "{{ q }}"},
        {"doc_to_choice": "options", "doc_to_target": "{{ [label, 0] }}"},
        {"doc_to_choice": "options", "doc_to_target": "answer", "doc_to_text": "label"},
        {"doc_to_choice": "options", "doc_to_target": "{{ q }}.", "doc_to_text": "{{ label }}"},
    ],
    "generate_until": [
        *CHOSEN[:4],
        *WRITTEN,
        *({"doc_to_target": each} for each in ["options", "{{ options }}", "[{{ q }}]", "label"]),
    ],
    "loglikelihood": WRITTEN,
    "loglikelihood_rolling": WRITTEN,
}


def make_row(draw):
    options, label = draw.sample(WORDS, draw.choice([3, 4])), draw.randrange(3)
    return {
        "q": " ".join(draw.choices(WORDS, k=3)),
        "options": options,
        "label": label,
        "answer": options[label],
        "flag": draw.random() < 0.5,
        "gap": draw.choice(["", "filled"]),
        "note": draw.choice([None, "n"]),
        "meta": {"kind": draw.choice(WORDS), "score": draw.choice([0.5, 2.0, 1e-7])},
    }


def make_task(draw):
    def some(**choices):
        return {key: draw.choice(each) for key, each in choices.items() if draw.random() < 0.4}

    kind = draw.choice([*ANSWERS, *["multiple_choice", "generate_until"] * 3])
    wording = {
        "target_delimiter": SPACERS,
        "fewshot_delimiter": SPACERS,
        "gen_prefix": ["So:", " so ", "q", "{{ meta.kind }}", ""],
    }
    task = {
        "task": "made",
        "output_type": kind,
        "doc_to_text": draw.choice(TEXTS),
        **draw.choice(ANSWERS[kind]),
        **draw.choice([{"test_split": "test"}] * 3 + [{"validation_split": "validation"}]),
        **some(
            description=["Choose.\n\n", "About {{ meta.kind }}: ", "q", "yes", "010"],
            training_split=["train"],
            fewshot_split=["train", "test", "test", "validation"],
            num_fewshot=[0, 1, 2, 6],
            **wording,
        ),
    }
    task["fewshot_config"] = some(
        sampler=["first_n", "default"],
        samples=[[make_row(draw) for _ in range(7)]],
        **draw.choice([{}, {"split": ["train", "test"], "doc_to_target": ["answer"], **wording}]),
    )
    return task


def write_task(fl, draw, task):
    """Over three files, in any of YAML's styles. The last one's own keys win."""

    def write(name, keys):
        style = {"default_style": draw.choice([None, None, '"', "|"]), "sort_keys": False}
        style |= {"width": draw.choice([20, 200]), "allow_unicode": draw.random() < 0.5}
        return fl.write(name, yaml.safe_dump(keys, **style))

    own = {key: task[key] for key in task if draw.random() < 0.4}
    write("tasks/base_yaml", task | dict.fromkeys(own, "replaced"))
    write("tasks/more/middle.yaml", {"include": "../base_yaml"})
    return write("tasks/a.yaml", own | {"include": "more/middle.yaml"})


def ask_harness(config, splits, shots, seed, limit=None):
    """Its requests, and the targets that it scores against."""
    scored = []

    class Task(ConfigurableTask):
        def download(self, *_):
            self.dataset = splits

    def score(references, predictions):
        scored.extend(references)
        return 0

    metric = "f1" if config.get("output_type") == "multiple_choice" else score
    metrics = [{"metric": metric, "aggregation": "mean", "higher_is_better": True}]
    task = Task(config=config | {"metric_list": metrics})
    if shots is not None and task.config.num_fewshot != 0:
        task.set_config("num_fewshot", shots)
    if task.OUTPUT_TYPE == "loglikelihood_rolling":
        task.set_config("num_fewshot", 0)  # it would draw them, and then use none
    task.set_fewshot_seed(seed)
    task.build_all_requests(limit=limit)
    by_row = collections.defaultdict(list)
    for request in task.instances:
        by_row[request.doc_id].append(request)
    for requests in by_row.values():
        doc, args = requests[0].doc, [request.args for request in requests]
        context, continuations, target = args[0][0], [each[-1] for each in args], args[0][-1]
        if task.OUTPUT_TYPE == "multiple_choice":
            context = [each[0] for each in args] if task.multiple_input else context
            target = task.process_results(doc, [(-1.0, False)] * len(args))["f1"][0]
            target = int(target) if isinstance(target, bool) else target
        elif task.OUTPUT_TYPE == "generate_until":
            scored.clear()
            task.process_results(doc, [""])
            continuations, target = [], list(scored) if task.multiple_target else scored[0]
        elif task.OUTPUT_TYPE == "loglikelihood_rolling":
            context = ""
        yield {"context": context, "continuations": continuations, "target": target}


@pytest.mark.parametrize("group", range(4))
def test_random_tasks_give_the_requests_of_the_harness(fl, group):
    draw = random.Random(group)
    # Python samples in one way from a small pool, and in another from a large one.
    sizes = {"train": [9, 21, 22, 90][group], "validation": 8, "test": [24, 7, 12, 9][group]}
    rows = {name: [make_row(draw) for _ in range(size)] for name, size in sizes.items()}
    rows["test"] += rows["test"][:2]
    splits = {name: datasets.Dataset.from_list(each) for name, each in rows.items()}
    for name, each in rows.items():
        if group % 2:
            splits[name].to_parquet(f"data/{name}.parquet")
        else:
            fl.write(f"data/{name}.jsonl", each)
    refused = 0
    for _ in range(COUNT // 4):
        path = write_task(fl, draw, task := make_task(draw))
        shots, seed = draw.choice([None, 1, 3, 6]), draw.choice([None, 0, 7, 2**40 + 1])
        limit = draw.choice([None, 3, 3])
        words = ["render", "data", "--eval-task", path]
        for flag, value in ("--shots", shots), ("--seed", seed), ("--head", limit):
            words += [] if value is None else [flag, value]
        try:
            wanted = list(
                ask_harness(load_yaml(path), splits, shots, 1234 if seed is None else seed, limit)
            )
        except (AssertionError, ValueError):
            fl.run(*words, status=1)
            refused += 1
        else:
            assert fl.rows(*words) == wanted, (words, task)
    assert refused < COUNT // 16


def needs_python(config):
    making = "class custom_dataset process_docs doc_to_text doc_to_choice doc_to_target"
    return any("/lm_eval/tasks/" in repr(config.get(key)) for key in making.split()) or (
        "/lm_eval/tasks/" in repr(config.get("fewshot_config")) or "doc_to_image" in config
    )


def test_every_shipped_file_compiles_or_is_refused_by_name(fl):
    paths = sorted((Path(lm_eval.__file__).parent / "tasks").rglob("*.yaml"))
    verdicts = subprocess.run(
        Path(fl.path).parent / "tests/oracles/load_tasks",
        input="".join(f"{path}\n" for path in paths),
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    why = (
        r": line \d+: (\w+): (the function `\S+` needs Python|this is a group|requests with images)"
    )
    keys = [each and re.search(why, each)[1] for each in verdicts]
    # Eight of those that compile name no task: they are there to be included.
    assert collections.Counter(keys) == {
        "": 5586 + 8,
        "process_docs": 6389,
        "task": 855,
        "doc_to_text": 698,
        "doc_to_target": 356,
        "custom_dataset": 45,
        "class": 30,
        "doc_to_choice": 8,
        "fewshot_config": 8,
        "doc_to_image": 3,
    }
    for path, key in random.Random(0).sample(list(zip(paths, keys)), min(COUNT * 2, len(keys))):
        config = load_yaml(path, resolve_func=False)
        assert bool(key) == (needs_python(config) or "group" in config), path
