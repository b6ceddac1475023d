"""The flags that serve other programs. tests/python tests the package that uses them."""

import pytest


def test_shares_are_the_rows_of_a_recipe_without_its_output(fl):
    words = "--test-size", 0.2, "--only", "test", "--to", "csv.gz", "--left-out", "left.jsonl"
    fl.run("split", fl.reviews, *words, "-o", "v1")
    before = fl.files(".")
    export = "export", "v1/recipe.fieldlens", "--new-output"
    shares = [fl.rows(*export, "--share", f"{k}/3") for k in range(3)]
    assert list(map(len, shares)) == [40] * 3 and fl.files(".") == before
    assert [row for share in shares for row in share] == fl.rows(*export)


@pytest.mark.parametrize(
    "words", ["3/3", "1", "0/0", "a/2", "0/100000", "0/2 -o out/", "0/2 --left-out left"]
)
def test_shares_that_are_refused(fl, words):
    fl.refuses("export", fl.reviews, "--share", *words.split(), saying="--share", status=2)


def test_arguments_from_a_file_stand_in_its_place(fl):
    fl.write("words", "--rows\0" + "7," * 100_000 + "9\0--fields=stars\0")
    rows = fl.rows("export", fl.reviews, "--head", 10, "--arguments", "words", "--dedupe", "stars")
    assert rows == fl.rows("export", fl.reviews, "--rows=7,9", "--fields=stars", "--dedupe=stars")
    fl.write("again", "--arguments=again")
    fl.refuses("export", "--arguments", "again", saying="cannot name another", status=2)
    fl.refuses("export", "--arguments", "missing", saying="missing")


def test_quitting_replaces_no_other_file(fl):
    fl.refuses(fl.reviews, "--save-on-quit", fl.write("mine", "text"), saying="mine exists")
