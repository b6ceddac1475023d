"""Chats in each of the usual layouts, where they meet mixtures, benchmarks and shards."""

from pathlib import Path

import pytest

QUESTION = "Ann has five red apples and gives two of them to Bo. How many are left?"


def turns(*texts):
    return [{"role": ("user", "assistant")[i % 2], "content": t} for i, t in enumerate(texts)]


def sharegpt(*texts):
    return [{"from": ("human", "gpt")[i % 2], "value": t} for i, t in enumerate(texts)]


LAYOUTS = {
    "alpaca": lambda q: {"instruction": "Solve it.", "input": q, "output": "3"},
    "sharegpt": lambda q: {"conversations": sharegpt(q, "3")},
    "beside a name": lambda q: {"conversation": turns(q, "3"), "model": "small"},
    "later turn": lambda q: {"prompt": f"{len(q)}?", "messages": turns("Hi", "Hello", q, "3")},
    "completion": lambda q: {"prompt": f"Ask {len(q)}.", "completion": q},
    "preference": lambda q: {"chosen": turns(q, "3"), "rejected": turns(q, "4"), "origin": "a"},
}


def kinds(fl, *words):
    lines = fl.rows("check", *words, "--json")
    return {(line["kind"], row) for line in lines for row in line["rows"]}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_question_is_found_wherever_the_layout_holds_it(fl, layout):
    rows = [LAYOUTS[layout]("What has keys?"), LAYOUTS[layout](f"Well now. {QUESTION} " * 2)]
    fl.write("train.jsonl", rows)
    fl.write("plain.jsonl", [{"question": QUESTION}])
    fl.write(
        "alike.jsonl",
        [
            LAYOUTS[layout](QUESTION) | {"instruction": "Go."}
            if layout == "alpaca"
            else LAYOUTS[layout](QUESTION)
        ],
    )
    for other in "plain.jsonl", "alike.jsonl":
        assert fl.rows("export", "train.jsonl", "--decontaminate", other) == rows[:1]
        found = kinds(fl, "train.jsonl", "--against", other, "--ngram", 13)
        assert {row for kind, row in found if kind.startswith("leak")} == {1}


@pytest.mark.parametrize("first", range(3))
def test_a_mixture_of_layouts_is_compared_by_all_their_fields(fl, first):
    makers = [lambda q: {"messages": turns(q, "3")}, LAYOUTS["sharegpt"], LAYOUTS["alpaca"]]
    texts = ["Why is the sky blue at noon?", "Name a fruit that is red.", QUESTION]
    mix = []
    for i, make in enumerate(makers[first:] + makers[:first]):
        mix += ["--mix", fl.write(f"{i}.jsonl", [make(text) for text in texts])]
    mix += ["--like", "datasets"]
    fl.write("bench.jsonl", [{"question": QUESTION}])
    found = kinds(fl, *mix, "--against", "bench.jsonl", "--ngram", 13)
    assert {row for kind, row in found if kind.startswith("leak")} == {6, 7, 8}
    assert not [kind for kind, _ in found if kind == "empty"]
    assert len(fl.rows("export", *mix, "--decontaminate", "bench.jsonl")) == 6


def test_a_long_system_turn_that_makes_chats_alike_is_named(fl):
    system = {"role": "system", "content": " ".join(f"Rule {i * i}." for i in range(150))}
    fl.write("a.jsonl", [{"messages": [system, *turns(q, q.upper())]} for q in ("Why?", QUESTION)])
    for command in ["check"], ["export", "--dedupe-near", "messages"]:
        assert "--set 'said=messages[1:]'" in fl.run(*command, "a.jsonl").stderr
    done = fl.run("export", "a.jsonl", "--set", "said=messages[1:]", "--dedupe-near", "said")
    assert len(done.stdout.splitlines()) == 2 and "warning" not in done.stderr


def test_to_messages_gives_the_usual_roles_or_counts_the_rows(fl):
    rows = [
        {"messages": [{"role": "human", "content": "a"}, {"role": "GPT", "content": "b"}]},
        {"messages": [*turns("a", "b"), {"role": "narrator", "content": "c"}]},
        {"instruction": "a", "response": "b"},
    ]
    fl.write("a.jsonl", rows)
    assert fl.rows("export", "a.jsonl", "--to-messages")[0] == {"messages": turns("a", "b")}
    said = fl.run("export", "a.jsonl", "--to-messages").stderr
    assert "stays as it is (row 1)" in said and "read from `output` (row 2)" in said


@pytest.mark.parametrize("prompt", [{"instruction": "a"}, {"conversations": sharegpt("a")}])
def test_to_messages_refuses_a_preference_of_any_layout(fl, prompt):
    fl.write("a.jsonl", [prompt | {"chosen": "b", "rejected": "c"}])
    fl.refuses("export", "a.jsonl", "--to-messages", saying="a preference has two answers")


def test_shards_mend_chats_as_one_process_does(fl):
    chats = [turns(f"{i}?", *["yes"] * (i % 3 > 0)) for i in range(30)]
    fl.write("a.jsonl", [{"messages": [turn | {"name": None} for turn in chat]} for chat in chats])
    steps = ["--drop-faulty", "all", "--drop-null-keys", "messages"]
    fl.run("export", "a.jsonl", *steps, "-o", "whole/")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 2, "-o", "plan")
    for shard in 1, 0:
        fl.run("run", "plan", "--shard", shard)
    assert "left out 10 rows: --drop-faulty chat-no-assistant" in fl.run("merge", "plan").stderr
    merged = [row for path in sorted(Path("plan").glob("train-*")) for row in fl.read(path)]
    assert merged == [{"messages": chat} for chat in chats if len(chat) == 2]


def test_null_keys_inside_text_are_not_dropped_in_silence(fl):
    fl.write("a.jsonl", [{"tools": '[{"name": "f", "strict": null}]'}])
    assert "no effect on `tools`" in fl.run("export", "a.jsonl", "--drop-null-keys", "tools").stderr
