"""Edits, reviews and their patch, by keys alone."""

import csv
import json
import os
import random
import shutil
import signal
from pathlib import Path

import pytest

PATCH = "a.patch.jsonl"
ROWS = [{"id": f"r{n}", "label": "ab"[n % 2], "n": n, "text": f"text {n}"} for n in range(8)]


def lines(fl, path=PATCH):
    header, *edits = fl.read(path)
    assert header == {"version": 1}
    return edits


def start(fl, term, rows=ROWS, *flags, **options):
    return term.start(fl.write("a.jsonl", rows), "--patch", PATCH, *flags, **options).see("1/")


def exported(fl, *flags):
    return fl.rows("export", "a.jsonl", "--patch", PATCH, *flags)


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def write_table(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return Path(path).read_bytes()


def test_conflicts_are_relabelled_and_the_edits_follow_their_rows(fl, term):
    rows = table(fl.reviews)
    rows[500].update(text=rows[0]["text"], label="neg")
    conflicts = {rows[n]["id"] for n in (0, 120, 500, 39, 599)}
    source = write_table("reviews.csv", rows)

    term.start("reviews.csv").keys("2").see("share their text").keys("e G Enter")
    term.see(f"1/{len(conflicts)} ").keys("V Enter").see(f"review 1 of {len(conflicts)}")
    term.see("the same text", "2 neu").keys("2").see("Keep the edits in: reviews.patch.jsonl")
    term.keys("Enter" + " 2" * (len(conflicts) - 1)).see(f"reviewed {len(conflicts)} rows")
    term.keys("2").see("3 have no text", without=["share their text"]).keys("1 q").see("ended 0")
    assert Path("reviews.csv").read_bytes() == source

    grown = rows + [{**row, "id": f"9{row['id']}"} for row in rows[:100]]
    random.Random(0).shuffle(grown)
    write_table("reviews.csv", grown)
    term.start("reviews.csv").see("Edits of this source were found").keys("Enter").see(
        "edits 1/700"
    )
    term.keys("w").see("700 in the source").keys("Enter").see("Wrote reviews-v1")
    wanted = [(row["id"], "neu" if row["id"] in conflicts else row["label"]) for row in grown]
    assert [(row["id"], row["label"]) for row in fl.read("reviews-v1/train.jsonl")] == wanted


def test_a_sample_of_a_drill_down_is_reviewed_killed_and_resumed(fl, term):
    shutil.copy(fl.reviews, "reviews.csv")
    term.start("reviews.csv").see("1/600").keys("h h h h F").see("> en 511").keys("j Space")
    term.see("> pos 56").keys("j Enter").see("1/20 ").keys("V").see("a sample")
    term.type("sample").keys("Enter C-u").type("6").keys("Enter").see("review 1 of 6", "1 [neg]")
    term.keys("3").see("Keep the edits in").keys("Enter Space x #").type("unsure").keys("Enter")
    term.see("review 4 of 6", "# unsure", "3 edits")
    before = term.text().splitlines()[1]
    os.kill(term.pid(), signal.SIGKILL)

    term.start("reviews.csv").see("Unsaved work").keys("Enter").see("Edits of this source")
    term.keys("Enter").see("a review stopped at 4 of 6").keys("V").see("resume at 4 of 6")
    term.keys("Enter").see("review 4 of 6", "# unsure", "×")
    assert term.text().splitlines()[1] == before
    term.keys("Space 2 Space").see("reviewed 6 rows", "4 edits").keys("V").see(
        "Review", without=["resume"]
    )

    edits = lines(fl, "reviews.patch.jsonl")
    source = {row["id"]: row for row in table("reviews.csv")}
    assert [[*edit][1] for edit in edits] == ["set", "drop", "note", "set"]
    assert len({edit["id"] for edit in edits}) == 4
    assert {(source[e["id"]]["lang"], source[e["id"]]["label"]) for e in edits} == {("ja", "neg")}


def test_a_row_left_out_stays_that_row_when_the_steps_change(fl, term):
    start(fl, term, ROWS, "--sort", "n", "--descending").keys("x").see("× 7 r7", "1 edit 2/8")
    term.keys("s Space Escape").see("1/7 ", "r0", without=["r7"])
    assert lines(fl) == [{"id": "r7", "drop": True}]


def test_marks_outlast_sorts_and_filters(fl, term):
    start(fl, term).keys("m m ]").see("7 r7", "* 1 r1", "* 0 r0", "2 marked")
    term.keys("&").type("n > 0").keys("Enter").see("/7 ", "* 1 r1", "2 marked").keys("x")
    term.see("2 edits", without=["marked"])
    assert [edit["id"] for edit in lines(fl)] == ["r0", "r1"]


def test_values_of_each_kind_are_edited_and_undone(fl, term):
    start(fl, term).keys("i").see("text 0").keys("C-n").type("more").keys("Enter")
    term.see("text was text 0").keys("h i").see("n: 0").type("x").keys("Enter")
    term.see("type a number").keys("C-u").type("2.5").keys("Enter h i").see("> a now")
    term.keys("Down Enter").see(">~ 0 r0 b 2.5", "3 edits")
    assert exported(fl)[0] == {"id": "r0", "label": "b", "n": 2.5, "text": "text 0\nmore"}
    term.keys("u u").see("1 edit ", ">~ 0 r0 a 0").keys("C-r").see("2 edits")
    assert [[*edit["set"]] for edit in lines(fl)] == [["text"], ["n"]]
    term.keys("2").see("exact counts").keys("u u 1").see("> 0 r0 a 0 text 0", without=["edits"])
    assert lines(fl) == []


def test_an_outside_editor_edits_a_text(fl, term):
    start(fl, term, before="EDITOR='sed -i s/text/words/' VISUAL=").keys("i").see("$EDITOR")
    term.keys("C-o").see("words 0", "1 edit")


def test_a_chats_turn_is_edited(fl, term):
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Go away"}]
    start(fl, term, [{"messages": turns}]).keys("i").see("messages[1].content Go away")
    term.type("1].c").keys("Enter").see("^N new line").keys("C-u").type("Hello").keys("Enter")
    term.see("1 edit", "Hello")
    (edit,) = lines(fl)
    assert edit["was"] == {"messages.1.content": "Go away"} and "digest" in edit
    assert exported(fl)[0]["messages"][1]["content"] == "Hello"


def test_all_the_rows_shown_are_relabelled_at_once(fl, term):
    start(fl, term, ROWS, "--where", "n < 3").see("/3 ").keys("h h I").see(
        "label of all 3 rows shown"
    )
    term.type("another").keys("Enter C-u").type("c").keys("Enter").see("edited 3 rows")
    assert "".join(row["label"] for row in exported(fl)) == "cccbabab"
    term.keys("u").see("undone")
    assert lines(fl) == []


def test_a_class_id_is_edited_by_its_name(fl, term):
    start(fl, term, ROWS, "--class-label", "label", "--rename", "label=y").keys("h h i")
    term.see("> a now").keys("Down Enter").see("1 edit", "1 b")
    assert lines(fl) == [{"id": "r0", "set": {"label": "b"}, "was": {"label": "a"}}]


def test_what_a_step_computes_is_not_edited(fl, term):
    start(fl, term, ROWS, "--set", "text=text|upper").keys("i").see("^N new line").type("!")
    term.keys("Enter").see("`text` is made by a step")
    assert lines(fl) == []


def test_an_item_of_an_exploded_list_is_edited_and_left_out(fl, term):
    rows = [{"id": 1, "qas": [{"text": f"question {n}"} for n in range(3)]}]
    start(fl, term, rows, "--explode", "qas", "--flatten", "qas", "--rename", "qas.text=text")
    term.see("/3 ").keys("x").see("1 edit").keys("C-l").see("/2 ").keys("G i").see("^N new line")
    term.type("?").keys("Enter").see("2 edits")
    assert exported(fl)[0]["qas"] == [{"text": "question 1"}, {"text": "question 2?"}]


def test_a_mark_does_not_move_to_another_item(fl, term):
    rows = [{"id": 1, "word": ["ant", "bee", "cat"]}, {"id": 2, "word": ["dog"]}]
    start(fl, term, rows, "--explode", "word").see("/4 ").keys("x m j m").see("2 marked")
    term.keys("C-l").see("/3 ", "1 marked", "* 2 2 dog")


@pytest.mark.parametrize("more", [{}, {"id": 7}])
def test_rows_that_no_id_tells_apart_go_by_digest_and_copy(fl, term, more):
    rows = [{**more, "text": text} for text in ("same", "other", "same", "same", "last")]
    start(fl, term, rows).keys("j j i").type("another").keys("Enter").see("^N new line").type(
        "!"
    ).keys("Enter k x").see("2 edits")
    assert [edit.get("copy") for edit in lines(fl)] == [1, None]
    assert [row["text"] for row in exported(fl)] == ["same", "same!", "same", "last"]


def test_keys_typed_ahead_wait_for_their_edits(fl, term):
    start(fl, term).type("xxjxuxx").see("4 edits")
    assert [edit["id"] for edit in lines(fl)] == ["r0", "r1", "r3", "r4"]


def test_two_windows_on_one_patch_lose_nothing(fl, term):
    fl.write(PATCH, [{"version": 1}])
    first = start(fl, term, [{"id": n} for n in range(99)]).session
    second = term.start("a.jsonl", "--patch", PATCH).see("1/99").keys("G").see("99/99").session
    for _ in range(10):
        for term.session, keys in (first, "x"), (second, "#k\rk"):
            term.type(keys)
    term.see("89/99").keys("u").see("undone")
    term.session = first
    term.see("11/99").keys("u").see("undone").keys("C-l").see("18 edits", "/90 ")
    assert sorted(edit["id"] for edit in lines(fl)) == [*range(9), *range(90, 99)]


@pytest.mark.parametrize("bad", ['{"id": "r1", "dro', '{"id": "gone", "drop": true}'])
def test_a_bad_line_is_named_and_can_be_removed(fl, term, bad):
    text = f'{{"version": 1}}\n{{"id": "r0", "drop": true}}\n{bad}\n'
    fl.write(PATCH, text)
    term.start(fl.write("a.jsonl", ROWS), "--patch", PATCH).see(f"{PATCH}: line 3").keys("x i")
    term.see("no row here")
    assert Path(PATCH).read_text() == text
    term.keys("P").see("> 3 ", "line 3").keys("d").see("removed the line").keys("Escape").see("1/7")
    assert lines(fl) == [{"id": "r0", "drop": True}]


def test_the_patch_is_never_the_source(fl, term):
    rows = [{"id": 1, "note": "a row, though it reads as an edit"}]
    term.start(fl.write("a.jsonl", rows)).see("1/1").keys("x C-u").type("a.jsonl").keys("Enter")
    term.see("sources are never written")
    assert fl.read("a.jsonl") == rows


def test_a_folders_edits_name_their_split_and_lie_beside_it(fl, term):
    fl.write("d/train.jsonl", ROWS)
    fl.write("d/test.jsonl", ROWS)
    term.start("d/", "--split", "test").see("1/8").keys("x").see("in: d.patch.jsonl").keys("Enter")
    term.see("1 edit").keys("C").see("--patch d.patch.jsonl")
    assert lines(fl, "d.patch.jsonl") == [{"split": "test", "id": "r0", "drop": True}]
    assert (
        json.loads(fl.run("export", "d", "--patch", "d.patch.jsonl").stdout.splitlines()[0])
        == ROWS[0]
    )


def test_labels_that_differ_by_a_space_are_told_apart_and_keep_their_digits(fl, term):
    labels = "Billing", "Billing ", "Other", "Shipping", "Tech", "Technical"
    rows = [{"Category": labels[n % 6], "text": f"ticket number {n}"} for n in range(60)]
    term.start(fl.write("a.jsonl", rows), "--patch", "p.jsonl").see("1/60")
    term.keys("V Enter").see('2 "Billing "', "review 1 of 60")
    assert "6  Technical" in term.text()
