"""Files that a card lists, or that a split's folder holds, whatever their names suggest."""

import pytest


def card(fl, files, more=""):
    config = f"configs:\n- config_name: default\n  data_files: {files}\n{more}"
    fl.write("set/README.md", f"---\n{config}\n---\n")


def test_listed_files_are_read_in_the_format_of_the_split(fl):
    for number, name in enumerate(["a.csv", "b.csv", "c.tsv", "d.txt"]):
        fl.write(f"set/{name}", f"x\ty\n{number}\tz\n")
    card(fl, "[a.csv, b.csv, c.tsv, d.txt]", '  sep: "\\t"')
    assert fl.rows("export", "set") == [{"x": number, "y": "z"} for number in range(4)]


def test_a_pattern_may_spell_a_reserved_name(fl):
    fl.write("set/a/config.json", [{"x": 1}])
    fl.write("set/a/rows.json", [{"x": 2}])
    card(fl, '["*/config.json"]')
    assert fl.rows("export", "set") == [{"x": 1}]
    card(fl, '["*/*.json"]')
    assert fl.rows("export", "set") == [{"x": 2}]


def test_a_manifest_is_the_data_of_a_split_that_has_no_other(fl):
    for split in "train", "test":
        fl.write(f"set/{split}/manifest.json", [{"x": split}])
    assert fl.rows("export", "set", "--split", "test") == [{"x": "test"}]


def test_a_side_file_in_the_folder_of_a_split_is_named(fl):
    fl.write("set/train/a.txt", "text\n")
    fl.write("set/train/vocab.txt", "word\n")
    assert "left out `train/vocab.txt`" in fl.run("export", "set").stderr


def test_a_declared_column_that_a_table_lacks_is_null(fl):
    fl.write("set/a.csv", "x\n1\n")
    features = "[{name: y, dtype: string}, {name: x, dtype: int8}]"
    card(fl, "a.csv", f"dataset_info:\n  features: {features}")
    assert fl.run("export", "set").stdout == b'{"y":null,"x":1}\n'


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("utf_16", "é日"),
        ("utf-16-le", "é日"),
        ("UTF-8-SIG", "é日"),
        ("euc_jp", "日"),
        ("iso8859_15", "€"),
        ("latin_1", "é"),
        ("mac_roman", "é"),
    ],
)
def test_an_encoding_may_have_its_python_name(fl, encoding, text):
    fl.write("set/a.csv", f"x\n{text}\n".encode(encoding))
    card(fl, "a.csv", f"  encoding: {encoding}")
    assert fl.rows("export", "set") == [{"x": text}]
    assert fl.rows("export", "set/a.csv", "--encoding", encoding) == [{"x": text}]


def test_a_card_that_changes_makes_a_plan_stale(fl):
    fl.write("set/a.csv", "x\n1\nNA\n")
    card(fl, "a.csv")
    fl.run("export", "set", "-o", "whole/")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 2, "-o", "plan")
    fl.run("run", "plan", "--shard", 0)
    card(fl, "a.csv", "  na_values: [NA]")
    fl.refuses("run", "plan", "--shard", 1, saying=["stale", "README.md"])


def test_a_card_is_never_written(fl):
    fl.write("set/a.csv", "x\n1\n")
    card(fl, "a.csv")
    fl.refuses("export", "set", "--to", "csv", "-o", "set/README.md", "--force", saying="source")
