"""No key loses an edit, lands it on another row, or writes a line that an export refuses."""

import copy
import random
from pathlib import Path

import pytest

PATCH = "a.patch.jsonl"
SUBSETS = """---
configs:
- {config_name: en, data_files: en.jsonl, default: true}
- {config_name: fr, data_files: fr.jsonl}
---
"""


def start(fl, term, rows, *flags):
    return term.start(fl.write("a.jsonl", rows), "--patch", PATCH, *flags).see("1/")


def exported(fl, *flags):
    return fl.rows("export", "a.jsonl", "--patch", PATCH, *flags)


def numbered(count):
    return [{"id": n, "n": n * 7 % 5, "text": f"text {n}"} for n in range(count)]


class Model:
    """What random keys should do. A moment is the rows by id, and the steps."""

    def __init__(self, rows):
        self.moments, self.now = [({row["id"]: row for row in rows}, [])], 0
        self.read_anew()

    def push(self):
        self.moments[self.now + 1 :] = [copy.deepcopy(self.moments[self.now])]
        self.now += 1
        return self.moments[self.now]

    def rows(self):
        rows, steps = self.moments[self.now]
        rows = [row for row in rows.values() if not row.get("out")]
        for step, value in steps:
            if step == "sort":
                rows.sort(key=lambda row, field=value: row[field])
            else:
                rows = [row for row in rows if row["id"] != value]
        return [{key: row[key] for key in ("id", "n", "text")} for row in rows]

    def read_anew(self):
        self.shown = [row["id"] for row in self.rows()]

    def keys(self, rng):
        action = rng.choice(["x", "x", "i", "i", "marks", "u", "u", "redo", "step", "read"])
        places = sorted(rng.sample(range(len(self.shown)), 2))
        go, first = "g" + "j" * places[0], self.shown[places[0]]
        if action == "x":
            row = self.push()[0][first]
            row["out"] = not row.get("out")
            return go + "x"
        if action == "i":
            self.push()[0][first]["text"] += "z"
            return go + "iz\r"
        if action == "marks":
            rows = self.push()[0]
            for place in places:
                rows[self.shown[place]]["out"] = True
            return go + "m" + "j" * (places[1] - places[0] - 1) + "mx"
        keys = "\x0c"
        if action == "step":
            step = rng.choice([("sort", "n"), ("sort", "id"), ("where", first)])
            self.push()[1].append(step)
            keys = f":--where 'id != {first}'\r" if step[0] == "where" else f":--sort {step[1]}\r"
        elif action != "read":
            self.now = max(0, min(self.now + (-1 if action == "u" else 1), len(self.moments) - 1))
            keys = ("u" if action == "u" else "\x12") + keys
        self.read_anew()
        return keys


@pytest.mark.parametrize("seed", range(4))
def test_random_keys_typed_ahead_give_the_models_export(fl, term, seed):
    rng, model = random.Random(seed), Model(numbered(70))
    start(fl, term, numbered(70)).see("1/70")
    for _ in range(40):
        term.type(model.keys(rng))
    term.type("\x0cg#the end\r").see("noted 1 row", "the end")
    term.keys("w").see("in the source").keys("Enter").see("Wrote a-v1")
    assert fl.read("a-v1/train.jsonl") == model.rows()
    rows = model.moments[model.now][0].values()
    assert [row["text"] for row in exported(fl)] == [r["text"] for r in rows if not r.get("out")]


def test_a_key_waits_for_the_row_that_it_is_for(fl, term):
    start(fl, term, numbered(300_000)).type("Gx:--where 'id > 299990'\rx").see("2 edits")
    assert [line["id"] for line in fl.read(PATCH)[1:]] == [299_999, 299_991]


def test_the_line_under_the_cursor_is_removed_and_put_back_in_its_place(fl, term):
    lines = [{"version": 1}] + [{"id": 0, "set": {"text": text}} for text in "aba"]
    fl.write(PATCH, lines)
    start(fl, term, numbered(2)).keys("P").see("> 4 ").keys("k k d").see("removed the line")
    assert fl.read(PATCH) == [lines[0], *lines[2:]]
    term.keys("u").see("undone")
    assert fl.read(PATCH) == lines


def test_an_edit_stays_in_its_subset(fl, term):
    fl.write("d/README.md", SUBSETS)
    for name in "en", "fr":
        fl.write(f"d/{name}.jsonl", numbered(3))
    term.start("d", "--patch", PATCH).see("1/3").keys("x").see("1 edit").keys("S")
    term.type("fr").keys("Enter").see("d fr", "1/3").keys("j x").see("2 edits")
    for name, left in ("en", [1, 2]), ("fr", [0, 2]):
        flags = "export", "d", "--config", name, "--patch", PATCH
        assert [row["id"] for row in fl.rows(*flags)] == left
        assert "other subsets or sheets: 1 of 2" in fl.run(*flags).stderr


def test_rows_kept_by_position_are_not_shifted(fl, term):
    start(fl, term, numbered(8)).keys("m j m X").see("/2 ").keys("x").see("goes by position")
    assert fl.read(PATCH) == [{"version": 1}]


@pytest.mark.parametrize("flags", [(), ("--drop", "n")])
def test_a_fields_name_may_look_like_a_path(fl, term, flags):
    Path("a.csv").write_text("id,n,text[0]\n1,2,some words\n")
    term.start("a.csv", "--patch", PATCH, *flags).see("1/1").type("llliz\r").see("1 edit")
    assert fl.rows("export", "a.csv", "--patch", PATCH)[0]["text[0]"] == "some wordsz"


def test_a_path_that_another_window_took_away_is_not_written(fl, term):
    fl.write(PATCH, [{"version": 1}])
    start(fl, term, [{"id": 1, "text": ["one", "two"]}]).keys("V Enter").see("review 1 of 1")
    lines = [{"version": 1}, {"id": 1, "set": {"text": []}}]
    fl.write(PATCH, lines)
    term.keys("i").see("text[1]").type("text[1]\r").see("^N new line").type("z\r")
    term.see("nothing was edited", "there is no `text.1`")
    assert fl.read(PATCH) == lines


@pytest.mark.parametrize("source", ["d/train.jsonl", "d"])
def test_no_edit_or_mark_passes_to_a_source_that_has_changed(fl, term, source):
    fl.write("d/train.jsonl", numbered(5))
    term.start(source, "--patch", PATCH).see("1/5").keys("x m").see("1 edit", "1 marked")
    fl.write("d/train.jsonl", numbered(5)[::-1])
    term.keys("x").see("the source has changed")
    assert fl.read(PATCH)[1:] == [{"id": 0, "drop": True}]


def test_an_edit_outlasts_a_path_that_is_no_patch(fl, term):
    fl.write("other.txt", "no patch\n")
    term.start(fl.write("a.jsonl", numbered(3))).see("1/3").type("iz\r").see("Keep the edits in")
    term.type("\x15other.txt\r").see("other.txt: line 1").type(f"\x15{PATCH}\r").see("1 edit")
    assert exported(fl)[0]["text"] == "text 0z"
    assert Path("other.txt").read_text() == "no patch\n"


def test_a_review_of_items_resumes_without_passing_one_over(fl, term):
    start(fl, term, [{"id": 1, "q": ["one", "two", "three"]}], "--explode", "q").keys("V Enter x")
    term.see("review 2 of 3").keys("Escape").see("V resumes").keys("V Enter")
    term.see("review 1 of 3", "│ two")


def test_a_number_typed_before_the_types_are_decided_takes_the_fields_type(fl, term):
    fl.write("a.csv", "id,n\n" + "".join(f"r{n},{n}\n" for n in range(400_000)) + "last,x\n")
    term.start("a.csv", "--patch", PATCH).see("1/").type("li\x159\r").see("1 edit")
    assert fl.read(PATCH)[1]["set"] == {"n": "9"}


def test_a_new_patch_goes_by_the_id_that_is_asked_for(fl, term):
    start(fl, term, numbered(3), "--id", "text", "--skip-stale").keys("x").see("1 edit")
    assert [row["id"] for row in exported(fl)] == [1, 2]
