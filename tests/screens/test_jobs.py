"""The manual's whole jobs, by the keys that it gives, and what they lean on."""

import codecs
import csv
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from workbooks import workbook

SIZES = [(80, 24), (200, 50)]
TOPICS = ["the pump leaks", "my invoice is wrong", "no parcel came", "support never answered"]


@pytest.fixture
def tickets(fl):
    """As a spreadsheet saves it. No field has a usual name, and each text is there twice."""
    lines = ["Ticket;Customer ID;Message text;Kind"] + [
        f"{n:04};C{n // 2};I must say that {TOPICS[n % 30 % 4]} {hex(7 ** (40 + n % 30))};k{n % 2}"
        for n in range(60)
    ]
    return fl.write("My tickets.csv", codecs.BOM_UTF8 + "\r\n".join(lines).encode())


def column(path, name):
    with open(path, newline="") as file:
        return {row[name] for row in csv.DictReader(file)}


@pytest.mark.parametrize("size", SIZES)
def test_a_spreadsheet_to_folds_that_do_not_leak(fl, term, tickets, size):
    term.start(tickets, size=size).see("Message text: ", "1/60")
    term.keys("5 j j Enter").see("--folds K:").keys("3 Enter j j Enter").type("Cus").keys("Enter")
    term.see("leakage, on `Message text`", "fold-0/validation rows have the same text")
    term.see("J keep duplicates", without=["x leave"]).keys("J").see("train row, in any fold")
    term.keys("w").see("3 pairs").keys("k k k l l").see("‹ csv ›").keys("Enter")
    term.see("Wrote My tickets-v1", "rows fold-2/validation.csv").keys("Enter").see("┌─ recipe")
    for fold in range(3):
        train, held = (f"My tickets-v1/fold-{fold}/{part}.csv" for part in ("train", "validation"))
        assert len(column(train, "Ticket") | column(held, "Ticket")) == 60
        for name in "Message text", "Customer ID":
            assert not column(train, name) & column(held, name)


def test_check_finds_the_same_leaks_between_folds(fl, tickets):
    def leaks(*more):
        found = fl.rows("check", tickets, "--field", "Message text", "--folds", 3, "--json", *more)
        return {(line["split"], line["against"]) for line in found if "against" in line}

    assert leaks() == {(f"fold-{n}/validation", f"fold-{n}/train") for n in range(3)}
    assert not leaks("--group-duplicates", "Message text")


def test_the_compared_field_can_be_chosen(fl, term):
    fl.write("a.csv", "code,town\n" + "".join(f"c{n},Oslo\n" for n in range(9)))
    term.start("a.csv", "--folds", 3).keys("5").see("Press f to choose", "fold 2")
    term.keys("f").type("to").keys("Enter").see("leakage, on `town`", "have the same text")


def test_a_filter_completes_a_name_with_a_space(term, tickets):
    term.start(tickets).see("1/60").keys("&").type("Cus").keys("Tab").type(' == "C3"')
    term.keys("Enter").see("1/2 ")


@pytest.mark.parametrize("size", SIZES)
def test_chats_to_packed_ids_with_loss_masks(fl, term, size):
    shutil.copy(fl.data / "chat.jinja", ".")
    term.start(fl.data / "chats.jsonl", size=size).keys("6").see("These rows are chats. Press M")
    term.keys("M").see("A model's name").type("chat.jinja").keys("Enter").see("batch 0: input_ids")
    term.keys("j j j j j Enter 64 Enter").see("tokens fits no sequence; set `if too long`")
    term.keys("j l").see("‹ drop ›", without=["fits no sequence"])
    term.keys("w").see("[x] tokenizer", "[x] batches", "left out so far")
    term.keys("k k k k k k k Enter").type("input_ids,labels").keys("Enter G Enter")
    term.see("Wrote chats-v1", "longer than a packed sequence")
    flags = "--chat chat.jinja --tokenizer builtin --pack 64 --too-long drop"
    packed = fl.read("chats-v1/train.jsonl")
    assert packed == fl.rows(
        "batch", fl.data / "chats.jsonl", *flags.split(), "--emit", "input_ids,labels"
    )
    assert set(packed[0]) == {"input_ids", "labels", "position_ids", "seq_lengths"}
    assert min(packed[0]["labels"]) == -100 < max(packed[0]["labels"])


@pytest.fixture
def folder(fl):
    fl.run("split", fl.reviews, "--head", 20, "--test-size", 5, "--to", "parquet", "-o", "hub")
    return "hub"


def write_two_templates(term):
    term.keys("3 Enter").type("First {{ id }} ||| {{ answer_choices[0] }}")
    term.see("answer_choices is empty").keys("Escape c").type("yes ||| no").keys("Enter")
    term.see("*yes", without=["is empty"]).keys("n").type("second").keys("Enter")
    term.type("Second {{ id }} ||| x").see("Second 0").keys("Escape")


def first_words(fl, export):
    return {
        str(path.relative_to(export)): fl.read(path)[0]["inputs"].split()[0]
        for path in Path(export).rglob("*.jsonl")
    }


@pytest.mark.parametrize("size", SIZES)
def test_a_dataset_folder_to_prompts_from_several_templates(fl, term, folder, size):
    write_two_templates(term.start(folder, size=size))
    term.keys("w").see("[ ] prompt", "[x] second", "test 5 rows", "a all templates")
    term.keys("a").see("[x] prompt").keys("Enter").see("Wrote hub-v1")
    written = first_words(fl, "hub-v1")
    assert written == {
        f"hub_{name}/{split}.jsonl": word
        for name, word in [("prompt", "First"), ("second", "Second")]
        for split in ("train", "test")
    }
    term.keys("Escape C").see("copied")
    command = term.clipboard().replace("fieldlens", shlex.quote(fl.path), 1)
    subprocess.run(["bash", "-c", f"{command} -o typed"], check=True)
    assert first_words(fl, "typed") == written

    term.start("hub-v1/recipe.fieldlens", size=size, before="XDG_STATE_HOME=$PWD/other")
    term.keys("w").see("[x] prompt", "[x] second", "test 5 rows").keys("Enter").see("Wrote")
    assert first_words(fl, "hub-v2") == written


def test_all_templates_survive_opening_the_screens(fl, term, folder):
    term.start(folder, "--templates", fl.data / "prompts.yaml", "--all-templates").see("1/15")
    term.keys("C").see("copied")
    assert term.clipboard().endswith("prompts.yaml --template sentiment --template stars")


def test_a_draft_keeps_every_template(fl, term, folder):
    write_two_templates(term.start(folder))
    term.keys("q").see("keep a draft").keys("Enter").see("ended 0")
    term.start(folder).see("Unsaved work").keys("Enter").see("Second 0")
    term.keys("t Up Enter").see("First 0", "*yes")


def test_saving_a_recipes_templates_keeps_later_edits_to_their_file(fl, term, folder):
    original = (fl.data / "prompts.yaml").read_text()
    fl.run(
        "render",
        folder,
        "--templates",
        fl.write("p.yaml", original),
        "--all-templates",
        "-o",
        "out",
    )
    fl.write("p.yaml", original.replace("Here is a review", "Edited later"))
    term.start("out/recipe.fieldlens").keys("3").see("Here is a review")
    term.keys("W Enter").see("saved")
    saved = Path("p.yaml").read_text()
    assert "Edited later" in saved and "Here is a review" in saved and "stars 2" not in saved


def test_a_long_report_scrolls(fl, term):
    term.start(fl.reviews, "--folds", 20).keys("w").see("20 pairs").keys("Enter")
    term.see("Wrote reviews-v1", without=["fold-19/validation"]).keys("G")
    term.see("fold-19/validation", without=["Wrote"]).keys("g").see("Wrote reviews-v1")


def test_a_workbook_is_relabelled_and_split(fl, term):
    labels = ["billing", *["Billing", "Other"] * 2]
    rows = [[n, f"Ticket number {n} is late again", labels[n % 5]] for n in range(50)]
    sheet = [["Tickets"], [], ["No.", "Ticket Text", "Category"], *rows, ["Total", None, None]]
    fl.write("q3.xlsx", workbook({"Notes": [["See the next sheet"]], "Tickets": sheet}))
    term.start("q3.xlsx").see("Notes").keys("S").see("Tickets sheet").keys("Down Enter").see("1/51")
    term.keys("G").see("51/51").keys("x").see("Keep the edits in").keys("Enter").see("1 edit")
    term.keys("2").see("exact counts").keys("j Tab").see("Category: commonest", "billing 10")
    term.keys("j j Enter").see("Category = billing", "/10").keys("I").see("of all 10 rows")
    term.type("Bill").keys("Enter").see("edited 10 rows").keys("Escape").see("/50")
    term.keys("5 Enter 0.2 Enter").see("test 10").keys("w").see("50 go on").keys("Enter")
    term.see("Wrote q3-v1")
    written = fl.read("q3-v1/train.jsonl") + fl.read("q3-v1/test.jsonl")
    assert sorted(row["Category"] for row in written) == ["Billing"] * 30 + ["Other"] * 20
