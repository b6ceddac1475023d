"""--eval-task. tests/oracles/test_evaluation.py holds its requests to the harness's own."""

import os
import shutil
from pathlib import Path

import pytest

BASE = """test_split: test
fewshot_split: dev
output_type: multiple_choice
doc_to_text: "{{ q }}?"
doc_to_choice: [a, b]
doc_to_target: n
"""
TASK = "--eval-task", "t/task.yaml"


def make(fl, own=""):
    for split, size in ("dev", 30), ("test", 6):
        fl.write(f"d/{split}.jsonl", [{"q": f"{split}{i}", "n": i % 2} for i in range(size)])
    fl.write("t/base_yaml", BASE)
    fl.write("t/task.yaml", "include: base_yaml\n" + own)


def test_shots_are_drawn_as_python_draws_them_and_a_recipe_holds_every_file(fl):
    make(fl, "num_fewshot: 2")
    rows = fl.rows("render", "d", *TASK, "--save-recipe", "r.fieldlens")
    # random.Random(1234).sample(range(30), 2), twice.
    assert rows[:2] == [
        {"context": "dev24? a\n\ndev14? a\n\ntest0?", "continuations": [" a", " b"], "target": 0},
        {"context": "dev3? b\n\ndev0? a\n\ntest1?", "continuations": [" a", " b"], "target": 1},
    ]
    shutil.rmtree("t")
    assert fl.rows("run", "r.fieldlens") == rows


def test_the_card_names_the_subset_and_two_files_of_one_split_are_not_taken_for_dev(fl):
    make(fl, "dataset_name: two")
    fl.write("d/validation.jsonl", [{"q": "other", "n": 0}])
    fl.refuses("render", "d", *TASK, "--shots", 1, saying="its files are part of `validation`")
    subsets = "".join(
        f"- config_name: {name}\n  data_files: [{{split: test, path: {file}.jsonl}}]\n"
        for name, file in [("one", "test"), ("two", "validation")]
    )
    fl.write("d/README.md", f"---\nconfigs:\n{subsets}---\n")
    assert [row["context"] for row in fl.rows("render", "d", *TASK)] == ["other?"]


@pytest.mark.parametrize(
    "own, saying",
    [
        ("doc_to_text: {{ q }}", ["line 2", "in quotes"]),
        ("a: 1\n b: [", ["line 3", "not valid YAML"]),
        ("\ndoc_to_txet: q", ["line 3", "did you mean `doc_to_text`"]),
        ("doc_to_text: |\n  a\n  {{ q + }}", ["line 4: doc_to_text", "expected"]),
        ("doc_to_text: '{{ qq }}'", ["row 0", "line 2: doc_to_text", "`qq` is undefined"]),
        ("doc_to_text: \"{% include 'base_yaml' %}\"", ["line 2", "needs a folder"]),
        ("doc_to_choice: '{{ q }}'", ["line 2: doc_to_choice", "`test0`"]),
        ("num_fewshot: 31", ["31 shots", "only 30 rows"]),
        ("num_fewshot: many", ["line 2: num_fewshot"]),
        ("output_type: choice", ["line 2", "multiple_choice"]),
        ("process_docs: !function utils.tidy", ["line 2: process_docs", "`utils.tidy`"]),
        ("include: task.yaml", ["line 2: include", "cycle"]),
        ("include: absent.yaml", ["line 2: include", "no file t/absent.yaml"]),
        ("metadata: " + "[" * 500, ["line 2", "100 levels"]),
        ("metadata: &a [*a]", ["line 2", "anchor"]),
        ("test_split: held", ["test_split", "no split `held`", "--split"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_task_is_named_by_line(fl, own, saying):
    make(fl, own)
    fl.refuses("render", "d", *TASK, saying=saying)


def test_odd_rows_are_counted_and_idle_keys_and_flags_are_named(fl):
    rows = [{"q": "a", "n": 0}, {"q": None, "n": 1}, {"q": "c", "n": -1}, {"q": "d", "n": 2}]
    task = BASE.replace("{{ q }}", "{{ q.upper() }}") + "num_fewshot: 0\ndataset_kwargs: {a: b}\n"
    words = "render", fl.write("a.jsonl", rows), "--eval-task", fl.write("a.yaml", task)
    done = fl.run(*words, "--skip-bad-rows", "--drop-unlabelled", "--shots", 1)
    assert done.stdout.count(b"\n") == 2 and done.stdout.endswith(b'"target":-100}\n')
    for part in "(row 1)", "no label (row 2)", "not among the choices", "--shots has no effect":
        assert part in done.stderr
    assert "line 8: dataset_kwargs is not applied" in done.stderr


def test_a_task_is_not_told_to_read_a_field_through_row(fl):
    words = "render", fl.write("a.jsonl", [{"a b": 1}]), "--eval-task-text"
    fl.refuses(*words, "doc_to_text: '{{ a_b }}'\ndoc_to_target: 0", saying="--rename")


def test_an_output_never_replaces_an_included_file(fl):
    make(fl)
    fl.run("render", "d", *TASK, "--to", "jsonl", "-o", "t/base_yaml", "--force", status=1)
    assert Path("t/base_yaml").read_text() == BASE


JINJA = "render", "a.jsonl", "--jinja", "t/first.jinja"


def test_a_recipe_holds_the_files_that_jinja_includes(fl):
    fl.write("a.jsonl", [{"q": "tea", "n": 0}, {"q": "cake", "n": 1}])
    fl.write("t/base", "<{% block a %}base{% endblock %}>")
    fl.write("t/parts/lib", "{% macro loud(x) %}{{ x | upper }}{% endmacro %}")
    fl.write("t/one", "{{ q }}")
    fl.write(
        "t/first.jinja",
        "{% extends 'base' %}{% from 'parts/lib' import loud %}{% block a %}"
        "{{ super() }} {{ loud('a') }} {% include 'one' if n else 'base' %}{% endblock %}",
    )
    wanted = [{"text": "<base A <base>>"}, {"text": "<base A cake>"}]
    assert fl.rows(*JINJA, "--save-recipe", "r.fieldlens") == wanted
    shutil.rmtree("t")
    assert fl.rows("run", "r.fieldlens") == wanted


@pytest.mark.parametrize(
    "source, saying",
    [
        ("{% include '../a.jsonl' %}", "its own folder"),
        ("{% include 'link' %}", "leads out of the folder"),
        ("{% include 'HERE/a.jsonl' %}", "has no file"),
        ("{% include q %}", "must be in quotes"),
        ("{% import 'again' as a %}", "cycle"),
        ("{% include 'bad' %}", "bad: line 2"),
        ("{% block a %}{{ super() }}{% endblock %}", "has the block `a`"),
    ],
)
def test_jinja_includes_only_what_its_folder_has(fl, source, saying):
    fl.write("a.jsonl", [{"q": "tea"}])
    fl.write("t/again", "{% include 'again' %}")
    fl.write("t/bad", "\n{{ + }}")
    fl.write("t/first.jinja", source.replace("HERE", os.getcwd()))
    os.symlink("../a.jsonl", "t/link")
    fl.refuses(*JINJA, saying=saying)
