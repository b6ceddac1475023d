"""`render` against Jinja2, on five promptsource templates and five of TRL's chat templates.

Jinja2 compiles each once, in the environment that promptsource or transformers gives it."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

# Each template's body and answer choices.
PROMPTS = {
    "capitalize and join": (
        (
            "{{ title | capitalize }}\n{{ text }}\nIs this about "
            "{{ ['kernels', 'drivers', 'files'] | join(', ') }}? ||| {{ answer_choices[label] }}"
        ),
        "Kernels ||| Drivers ||| Files",
    ),
    "two fields": ("Give this a title:\n{{ text }} ||| {{ title }}", None),
    "a loop of options": (
        (
            "{{ text }}\n{% for option in options %}{{ 'ABCD'[loop.index0] }}. {{ option }}\n"
            "{% endfor %}Which fits? ||| {{ answer_choices[label] }}"
        ),
        "{{ options | join(' ||| ') }}",
    ),
    "split and slice": (
        (
            "{% set words = text.split(' ') %}{% if words | length > 5 %}Go on: "
            "{{ words[:5] | join(' ') }} ||| {{ words[5:] | join(' ') }}"
            "{% else %}Repeat: {{ text }} ||| {{ text }}{% endif %}"
        ),
        None,
    ),
    "replace and branch": (
        (
            "{{ text | replace('the', 'a') | lower }}\n{% if title.endswith('s') %}Are"
            "{% elif stars >= 3 %}Is{% else %}Was{% endif %} {{ title | trim | upper }} worth "
            "{{ (stars + 1) }} stars? ||| {{ answer_choices[0] if stars > 2 else answer_choices[1] }}"
        ),
        "Yes ||| No",
    ),
}
CHATS = "llama3_1", "qwen3", "gemma3", "deepseekv3", "phi3"
TOKENS = {"bos_token": "<s>", "eos_token": "</s>"}
PROTECTOR = "3ed2dface8203c4c9dfb1a5dc58e41e0"


def write_rows(megabytes):
    import inputs

    words, draw = " ".join(inputs.passages()).replace("|", "").split(), random.Random(1)

    def phrase(least, most):
        at = draw.randrange(len(words) - most)
        return " ".join(words[at : at + draw.randint(least, most)])

    def question():
        return {
            "title": phrase(3, 8),
            "text": phrase(15, 70),
            "options": [phrase(1, 4) for _ in range(4)],
            "label": draw.randrange(3),
            "stars": draw.randint(1, 5),
        }

    def chat():
        roles = ["system"] * draw.randrange(2) + ["user", "assistant"] * draw.randint(1, 4)
        return {"messages": [{"role": role, "content": phrase(10, 70)} for role in roles]}

    def write(file, make, megabytes):
        lines = iter(lambda: json.dumps(make(), ensure_ascii=False) + "\n", None)
        file.writelines(inputs.take(lines, megabytes * inputs.MB))

    @inputs.made
    def titled_jsonl(file, megabytes):
        write(file, question, megabytes)

    @inputs.made
    def turns_jsonl(file, megabytes):
        write(file, chat, megabytes)

    return titled_jsonl(megabytes), turns_jsonl(megabytes)


def jobs(megabytes):
    """Each template's name, input and flags."""
    questions, chats = write_rows(megabytes)
    for name, (body, choices) in PROMPTS.items():
        yield (
            name,
            questions,
            ["--template-text", body, *(["--choices", choices] if choices else [])],
        )
    if not Path("trl-package").exists():
        install = "-m pip install --quiet --no-deps --target trl-package trl==1.20.0"
        subprocess.run([sys.executable, *install.split()], check=True)
    for name in CHATS:
        source = Path(f"trl-package/trl/chat_templates/{name}.jinja").read_text()
        Path(f"{name}.json").write_text(json.dumps({"chat_template": source, **TOKENS}))
        yield name, chats, ["--chat", f"{name}.json"]


def rendering_many(megabytes):
    from measure import Cost, command, ours

    for name, path, flags in jobs(megabytes):
        mine = ours("render", path, *flags, "-o", "ours.jsonl")
        run = command(sys.executable, __file__, name, path, out="peer")
        theirs = Cost("jinja2", megabytes=run.megabytes, **json.loads(Path("peer").read_text()))
        with open("ours.jsonl") as left, open("theirs.jsonl") as right:
            assert all(json.loads(a) == json.loads(b) for a, b in zip(left, right, strict=True))
        yield f"render, {name}", "20x", mine, theirs


def prompt_renderer(body, choices):
    import jinja2

    body = jinja2.Template(body.replace("}}", " | string | truncate(2048) }}"))
    choices = choices and jinja2.Template(choices)

    def parts(template, row):
        return [
            part.replace(PROTECTOR, "|||").strip() for part in template.render(row).split("|||")
        ]

    def render(row):
        row = {k: v.replace("|||", PROTECTOR) if isinstance(v, str) else v for k, v in row.items()}
        listed = {"answer_choices": parts(choices, row)} if choices else {}
        inputs, targets = parts(body, row | listed)
        return {"inputs": inputs, "targets": targets, **listed}

    return render


def chat_renderer(name):
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    template = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    ).from_string(json.loads(Path(f"{name}.json").read_text())["chat_template"])
    return lambda row: {
        "text": template.render(row, tools=None, add_generation_prompt=False, **TOKENS)
    }


def run_jinja2(name, path):
    render = prompt_renderer(*PROMPTS[name]) if name in PROMPTS else chat_renderer(name)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    cpu, wall = time.process_time(), time.perf_counter()
    with open(path) as lines, open("theirs.jsonl", "w") as out:
        out.writelines(encode(render(json.loads(line))) + "\n" for line in lines)
    print(json.dumps({"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


if __name__ == "__main__":
    run_jinja2(*sys.argv[1:])
