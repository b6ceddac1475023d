"""Evaluation tasks and included files on screen 3."""

from pathlib import Path

BASE = """\ufeff# Shared by all subjects.
test_split:   test
fewshot_split: 'train'
metric_list: [{metric: !function utils.score}]
output_type: multiple_choice
doc_to_choice: &letters [A, B]
doc_to_target: n
doc_to_text: >-
  {{ question }} Pick"""


def make(fl):
    for split in "train", "test":
        fl.write(f"d/{split}.jsonl", [{"question": f"{split}{i}", "n": 1} for i in range(20)])
    fl.write("t/_base_yaml", BASE)
    return fl.write("t/a.yaml", "include: _base_yaml\nnum_fewshot: 15\n")


def test_an_included_file_is_edited_live_and_saved_with_all_that_was_not_edited(fl, term):
    term.start("d", "--eval-task", make(fl)).see("test0").keys("3")
    term.see("a.yaml (task, 1/2)", "15 shots", "test0 Pick", "* ·B", "20 rendered")
    term.keys("t Down Enter").see("_base_yaml (task, 2/2)").keys("Enter PgDn End")
    term.type(" {{ que").see("last good preview", "line 8: doc_to_text").keys("Tab").type(" }}!")
    term.see("test0 Pick test0!", "_base_yaml * (task").keys("Escape W Enter").see("saved t/_base")
    assert Path("t/_base_yaml").read_text() == BASE + " {{ question }}!"
    term.keys("C").see("--split test --eval-task t/a.yaml", without=["-text"])
    term.keys("u").see("_base_yaml * (task", without=["test0!"])
    fl.write("t/_base_yaml", BASE + " theirs")
    term.keys("W Enter").see("has changed since")
    assert Path("t/_base_yaml").read_text() == BASE + " theirs"


def test_a_task_that_is_opened_chooses_the_split_and_a_malformed_one_is_mended(fl, term):
    make(fl)
    fl.write("t/b.yaml", "include: _base_yaml\ndescription: [\n")
    term.start("d").see("train0").keys("3 f").type("t/b.yaml").keys("Enter")
    term.see("b.yaml (task)", "not valid YAML").keys("Enter Down End BSpace").type("Hello.")
    term.see("Hello.test0 Pick").keys("Enter").type("test_s").see("test_split key").keys("Tab")
    term.type(": train").see("Hello.train0 Pick").keys("Escape W").type(".new").keys("Enter")
    term.see("b.yaml.new (task").keys("q").see("ended 0")


def test_jinja_shows_the_files_that_it_includes(fl, term):
    fl.write("t/part.jinja", "{{ product }}")
    term.start(fl.reviews, "--jinja", fl.write("t/a.jinja", "<{% include 'part.jinja' %}>"))
    term.keys("3").see("<p032>").keys("t Down Enter Enter End").type("!").see("<p032!>")
    term.keys("Escape t").see("not saved").keys("Up Enter W Enter").see("but not part.jinja")
