"""Nothing that the user made is replaced or dropped unasked, and no key waits for a download."""

import shutil
from pathlib import Path

import pytest


def write(term, text):
    return (
        term.keys("3 Enter").type(f"{text} {{{{ id }}}} ||| x").see(f"{text} 00000").keys("Escape")
    )


def choose(term, item):
    return term.see(item).type(item).keys("Enter")


def drafts(tmp_path):
    return [path.read_text() for path in tmp_path.glob("state/fieldlens/drafts/[!.]*")]


@pytest.fixture
def prompts(fl):
    return fl.reviews, "--templates", shutil.copy(fl.data / "prompts.yaml", "p.yaml")


def edit_both(term):
    term.keys("3 Enter").type("First ").see("First·$").keys("Escape t")
    choose(term, "stars").see("p.yaml: stars").keys("Enter C-a").type("Second ")
    return term.see("Second The tent").keys("Escape")


def test_a_draft_that_was_passed_over_is_kept(fl, term, tmp_path):
    choose(write(term.start(fl.reviews), "Precious").keys("q"), "keep a draft").see("ended 0")
    term.start(fl.reviews).see("Unsaved work").keys("Escape q").see("ended 0")
    term.start(fl.reviews).see("Unsaved work").keys("Escape")
    choose(write(term, "Later").keys("q"), "keep a draft").see("ended 0")
    assert len(drafts(tmp_path)) == 2
    term.start(fl.reviews).see("Later", "Precious")
    choose(term, "recover an older one").see("Precious 00000")


def test_how_cells_are_read_is_work_too(fl, term):
    term.start(fl.write("a.csv", "n\n1\n-\n")).see("1/2").type(":--null -\r").see("null")
    choose(term.keys("q"), "keep a draft").see("ended 0")
    term.start("a.csv").see("Unsaved work", "--null -").keys("Enter").see("n int")


def test_two_windows_do_not_share_a_draft(fl, term, tmp_path):
    # Opening a source writes the draft at once, and recovering it makes it this window's.
    write(term.start(fl.reviews), "One").keys("O").type(str(fl.reviews)).keys("Enter")
    first = term.see("Unsaved work").keys("Enter").see("One 00000").session
    term.start(fl.reviews).see("Unsaved work").keys("Enter Enter").type("two").see("xtwo")
    choose(term.keys("Escape q"), "keep a draft").see("ended 0")
    term.session = first
    choose(term.keys("q"), "keep a draft").see("ended 0")
    assert sorted("xtwo" in draft for draft in drafts(tmp_path)) == [False, True]


def test_quitting_stops_if_no_draft_can_be_kept(fl, term):
    write(term.start(fl.reviews, before=f"XDG_STATE_HOME={fl.write('file', '')}"), "Precious")
    choose(term.keys("q"), "keep a draft").see("no draft can be kept:", "Precious 00000")


def test_an_exports_own_recipe_is_not_replaced(fl, term):
    fl.run("export", fl.reviews, "--test-size", 0.2, "-o", "out")
    before = fl.files("out")
    write(term.start("out/recipe.fieldlens"), "New").keys("R Enter").see("saved reviews.fieldlens")
    term.keys("R C-u").type("out/recipe.fieldlens").keys("Enter").see("exists; choose another")
    assert fl.files("out") == before


def test_the_recipe_that_is_saved_on_quitting_holds_every_template(term, prompts):
    choose(edit_both(term.start(*prompts)).keys("q"), "save the recipe").keys("Enter").see(
        "ended 0"
    )
    term.start("reviews.fieldlens").keys("3").see("Second The tent").keys("t")
    choose(term, "sentiment").see("First·$")


def test_quitting_saves_the_file_of_templates(term, prompts):
    edit_both(term.start(*prompts)).keys("q")
    choose(term, "save the templates").keys("Enter").see("ended 0")
    saved = Path("p.yaml").read_text()
    assert "First" in saved and "Second" in saved and saved.count("name:") == 2


def test_a_recipe_holds_the_metadata_of_a_single_template(fl, term):
    write(term.start(fl.reviews), "One").keys("m Enter").type("my notes").keys("Enter q")
    choose(term, "save the recipe").keys("Enter").see("ended 0")
    assert "my notes" in Path("reviews.fieldlens").read_text()


def test_an_export_saves_only_the_templates_that_it_holds(term, prompts):
    edit_both(term.start(*prompts)).keys("w").see("[ ] sentiment").keys("Enter").see("Wrote")
    term.keys("Escape q").see("The file of templates is not saved")


def test_undo_covers_names_metadata_and_deleting(term, prompts):
    term.start(*prompts, "--all-templates").keys("3").see("p.yaml: sentiment (")
    term.keys("r C-u").type("mood").keys("Enter").see("p.yaml: mood *")
    term.keys("m Enter").type("my notes").keys("Enter D").see("deleted `mood`", "p.yaml: stars")
    term.keys("u").see("p.yaml: mood").keys("m").see("my notes").keys("Escape C").see("copied")
    assert "--template mood --template stars" in term.clipboard()
    term.keys("u m").see("Where the prompt comes from").keys("Escape u")
    term.see("p.yaml: sentiment (").keys("C").see("copied")
    assert term.clipboard().endswith("p.yaml --template sentiment --template stars")
    term.keys("q").see("ended 0")


def test_a_recovered_draft_keeps_the_chosen_templates(term, prompts):
    edit_both(term.start(*prompts, "--all-templates")).keys("q")
    choose(term, "keep a draft").see("ended 0")
    term.start(*prompts, "--all-templates").see("Unsaved work").keys("Enter").see("Second The")
    term.keys("w").see("[x] sentiment", "[x] stars")


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "folder/train.jsonl"])
def test_opening_a_source_again_shows_its_present_rows(fl, term, name):
    def fill(*texts):
        is_table = name.endswith("csv")
        fl.write(name, "\n".join(["text", *texts]) if is_table else [{"text": t} for t in texts])

    fill("stale")
    source = name.split("/")[0]
    term.start(source).see("stale").keys("2").see("distinct")
    fill("fresh", "added")
    term.keys("O").type(f"./{source}").keys("Enter").see("fresh", "added", "1/2", without=["stale"])


@pytest.mark.parametrize("flag", ["--tokenizer", "--chat"])
@pytest.mark.parametrize("leaving", ["quit", "open"])
def test_every_key_answers_during_a_download(fl, term, halting_hub, flag, leaving):
    term.start(fl.data / "chats.jsonl", flag, "org/chat" if flag == "--chat" else "org/model")
    term.keys("4").see("downloading")
    for key, name in zip("123564", ["Rows", "Fields", "Template", "Splits", "Tensors", "Tokens"]):
        term.keys(key).see(f"[{key} {name}]")
    for key, shown in ("w", "Export"), ("s", "teps"), ("?", "─ Keys"), ("T", "builtin"):
        term.keys(key).see(shown).keys("Escape")
    term.keys("C").see("copied").keys("L").type("64").keys("Enter R Enter").see("saving chats")
    term.type("j" * 30).see("31/40")
    if leaving == "open":
        term.keys("O").type(str(fl.reviews)).keys("Enter").see("1/600").keys("q")
    else:
        term.keys("q").see("quitting once the recipe is saved").keys("q")
        choose(term, "keep a draft")
    term.see("ended 0")
    assert not halting_hub.resumes.is_set() and not Path("chats.fieldlens").exists()


def test_saving_on_quit(fl, term):
    words = "--head", 3, "--tokenizer", "./vocab.txt", "--field", "text"
    term.start(fl.reviews, *words, "--save-on-quit", "r.fieldlens")
    term.keys("q").see("cannot be saved", "vocab.txt")
    term.keys("Down Enter").see("ended 0")
    term.start(fl.reviews, *words, "--save-on-quit", "r.fieldlens")
    term.keys("q").see("cannot be saved")
    fl.write("vocab.txt", (fl.data / "vocab.txt").read_text())
    term.keys("Enter q").see("ended 0")
    assert len(fl.rows("run", "r.fieldlens")) == 3
