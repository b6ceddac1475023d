"""An output's name never promises a format that its bytes lack."""

import pytest

PACKED = ["a.csv.xz", "a.jsonl.bz2", "a.zip", "a.CSV.ZIP", "a.tar.gz", "a.7z"]
UNWRITTEN = ["a.xlsx", "a.XLSX", "a.xls", "a.txt", "a.txt.gz", "a.conllu", "a.npz", "a.pkl", "a.h5"]


@pytest.mark.parametrize("name", PACKED + UNWRITTEN)
def test_a_format_that_is_not_written_is_refused(fl, name):
    fl.refuses("export", fl.reviews, "-o", name, status=2, saying=name)
    assert fl.files(".") == {}


@pytest.mark.parametrize("name", PACKED)
@pytest.mark.parametrize("words", ["export --to csv", "split --test-size 0.2"])
def test_no_flag_makes_an_archive(fl, name, words):
    fl.refuses(*words.split(), fl.reviews, "-o", name, status=2, saying=name)
    assert fl.files(".") == {}


@pytest.mark.parametrize("name", ["a", "a.out", "a.ndjson", "v1.2"])
def test_any_other_name_gets_json_lines(fl, name):
    fl.run("export", fl.reviews, "-o", name)
    assert fl.read(name) == fl.rows("export", fl.reviews)


def test_a_format_that_is_asked_for_may_have_any_name(fl):
    fl.run("export", fl.reviews, "--to", "tsv", "-o", "a.txt")
    assert fl.rows("export", "a.txt", "--format", "tsv") == fl.rows("export", fl.reviews)
