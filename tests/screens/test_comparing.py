"""Joins and differences on the screens."""

OLD = [{"id": n, "text": f"the tent {n} arrived early", "label": "pos"} for n in range(80)]


def test_diff_opens_old_beside_new(fl, term):
    new = [dict(row) for row in OLD[1:]] + [{"id": 99, "text": "a lamp", "label": "neg"}]
    new[2]["text"], new[4]["label"] = "the tent 3 arrived broken", "neg"
    words = "diff", fl.write("old.jsonl", OLD), fl.write("new.jsonl", new)
    term.start(*words, before="NO_COLOR=1").see("- removed 3", "i matches by `id`")
    term.keys("i Enter").see("- removed 1", "+ added 1", "~ changed 2", "pos → neg 1")
    term.keys("j").see("row 3 of old.jsonl", "row 2 of new.jsonl", "[early] │", "[broken]")
    term.keys("h j j j l").see("changed rows", "changed: 1 of 2")
    term.keys("j").see("~ label [pos] │ [neg]")
    term.keys("o").see("changed rows", "2/2")
    term.keys("D").see("changed: 2 of 2").keys("q").see("ended 0")


def test_the_rows_are_compared_with_their_source(fl, term):
    term.start(fl.write("a.jsonl", OLD), "--set", "id=id | string").see("1/80")
    term.keys("D Enter").see("- removed 80", "+ added 80", "`id` is int64 in the source")
    term.keys("i").type("text").keys("Enter").see("~ changed 80", "id 0 (int) → 0 (str)")
    term.keys("G").see("changed: 80 of 80", "row 79 of the source", '"79"')
    term.keys("i").type("label").keys("Enter").see('both have the id "pos"')


def test_predictions_are_joined_filtered_and_reviewed(fl, term):
    guesses = [{"qid": n, "guess": "neg" if n == 7 else "pos"} for n in [*range(77), 0]]
    fl.write("guesses.jsonl", guesses)
    term.start(fl.write("a.jsonl", OLD), "--patch", "a.patch.jsonl", size=(160, 30)).see("1/80")
    term.keys("J").type("gues").keys("Enter").see("id=qid int64")
    term.keys("Enter").see("guess", "1/81", "3 rows: no match", "1 row: several matches")
    term.keys("s Enter").type("inner").keys("Enter").see("--how inner 78 rows").keys("q")
    term.keys("&").type("guess != label").keys("Enter").see("1/1")
    term.keys("x").see("1 edit")
    assert fl.read("a.patch.jsonl")[-1] == {"id": 7, "drop": True}
