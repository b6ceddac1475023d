"""Folders and cards: what is ours, beside the rules that tests/oracles compares."""

import zipfile
from pathlib import Path

import pytest

ROW = [{"a": 1}]
LABELLED = """dataset_info:
  features:
  - {name: text, dtype: string}
  - {name: label, dtype: {class_label: {names: {'0': neg, '1': pos}}}}"""


def folder(fl, *names, card=None):
    for name in names:
        fl.write(f"set/{name}", "a\n1\n" if name.endswith(".csv") else ROW)
    if card:
        fl.write("set/README.md", f"---\n{card}\n---\n")


def files(fl, *words):
    info = fl.rows("info", *(words or ["set"]), "--json", "--files")[0]
    return info["files"], info["passed_over"]


def warnings(fl, *words):
    return fl.run("info", "set", *words).stderr


def test_info_names_the_files_and_those_passed_over(fl):
    folder(fl, "train.csv", "test.csv", "sample.csv", "train.txt", "test.py")
    done = fl.run("info", "set")
    assert done.stdout.decode().endswith(
        "files\n  train\n    train.csv\n  test\n    test.csv\n"
        "passed over\n  sample.csv\n  train.txt\n"
    )
    assert "`sample.csv`" in done.stderr and "`train.txt`" in done.stderr
    assert list(fl.rows("info", "set", "--json")[0]) == ["rows", "splits", "fields"]


def test_a_long_list_of_files_is_cut_unless_asked_for(fl):
    folder(fl, *(f"{i:02}.jsonl" for i in range(30)))
    assert b"09.jsonl\n    and 20 more, which --files lists" in fl.run("info", "set").stdout
    assert b"29.jsonl" in fl.run("info", "set", "--files").stdout


def test_a_file_name_stays_text(fl):
    folder(fl, "train\x1b[2J.csv", "other\x1b[2J.csv")
    done = fl.run("info", "set")
    assert b"\x1b" not in done.stdout and "\x1b" not in done.stderr


def test_files_that_no_subset_reads_are_named(fl):
    configs = "configs:\n- {config_name: a, data_files: a/*}\n- {config_name: b, data_dir: b}"
    folder(fl, "a/x.csv", "b/y.csv", "c/z.csv", card=configs)
    assert files(fl) == ({"train": ["a/x.csv"]}, ["c/z.csv"])
    assert "so this is `a`; --config chooses among `a`, `b`" in warnings(fl)
    assert warnings(fl, "--config", "b") == ""


def test_a_subset_that_is_missing_points_to_the_others(fl):
    configs = "configs:\n- {config_name: default, data_dir: a}\n- {config_name: b, data_dir: b}"
    folder(fl, "b/y.csv", card=configs)
    fl.refuses("info", "set", saying=["data_dir `a`", "--config", "`b`"])
    assert fl.rows("export", "set", "--config", "b") == ROW


def test_subfolders_are_joined_unless_one_is_chosen(fl):
    folder(fl, "en/train.csv", "fr/train.csv", "fr/test.csv")
    assert files(fl)[0] == {"train": ["en/train.csv", "fr/train.csv"], "test": ["fr/test.csv"]}
    assert "`en`, `fr`; --config" in warnings(fl)
    assert files(fl, "set", "--config", "en")[0] == {"train": ["train.csv"]}
    fl.refuses("info", "set", "--config", "fx", saying="`fr`")


def test_capitals_count_only_if_nothing_else_does(fl):
    folder(fl, "Train.csv", "TEST.csv")
    assert files(fl) == ({"train": ["Train.csv"], "test": ["TEST.csv"]}, [])
    folder(fl, "dev.csv")
    assert files(fl) == ({"validation": ["dev.csv"]}, ["TEST.csv", "Train.csv"])


def test_format_chooses_among_mixed_files(fl):
    folder(fl, "train.csv", "test.csv", "dev_notes.txt")
    fl.refuses("info", "set", saying=["different formats", "--format"])
    assert files(fl, "set", "--format", "csv")[1] == ["dev_notes.txt"]


def test_a_zip_is_laid_out_as_a_folder(fl):
    with zipfile.ZipFile("set.zip", "w") as archive:
        for name in "x/train.csv", "x/test.csv", "x/sample.csv", "__MACOSX/x/._train.csv":
            archive.writestr(name, "a\n1\n")
    splits = {"train": ["x/train.csv"], "test": ["x/test.csv"]}
    assert files(fl, "set.zip") == (splits, ["x/sample.csv"])
    fl.run("export", "set.zip", "-o", "out/")
    assert fl.read("out/test.jsonl") == ROW
    Path("set").mkdir()
    Path("set.zip").rename("set/all.zip")
    assert "all of them join `train`" in warnings(fl)


@pytest.mark.parametrize(
    ("extension", "empty", "full"), [("csv", "a\n", "a\n1\n"), ("json", "[]", '{\n"a": 1\n}')]
)
def test_empty_shards_add_no_rows(fl, extension, empty, full):
    for i, content in enumerate(["", empty, full, "", full]):
        fl.write(f"set/{i}.{extension}", content)
    assert fl.rows("export", "set") == ROW * 2


def test_a_link_to_a_folder_above_is_not_followed(fl):
    folder(fl, "a/x.csv")
    Path("set/a/up").symlink_to("..")
    assert fl.rows("export", "set") == ROW
    assert "a/up is left out" in warnings(fl)


@pytest.mark.parametrize("path", ["../beside.csv", "a/../../beside.csv", "../*.csv"])
def test_a_card_cannot_reach_outside_its_folder(fl, path):
    fl.write("beside.csv", "a\n1\n")
    folder(fl, "a.csv", card=f"configs:\n- {{config_name: default, data_files: {path}}}")
    fl.refuses("export", "set", saying="outside the folder")


def test_a_pattern_of_many_stars_is_quick(fl):
    pattern = "**/" * 30 + "*a" * 40 + "b"
    folder(fl, "a/" * 40 + "a" * 200 + ".csv", card=f"configs:\n- data_files: '{pattern}'")
    fl.refuses("info", "set", saying="no data file matches")


def test_a_row_that_does_not_fit_the_features_is_bad_in_every_pass(fl):
    folder(fl, card=LABELLED)
    rows = [("c", "pos"), ("b", "eggs"), ("a", " neg")]
    fl.write("set/a.jsonl", [{"label": label, "text": text} for text, label in rows])
    fl.refuses("export", "set", saying=["a.jsonl: line 2", "`label`", "`eggs`", "README.md"])
    done = fl.run("export", "set", "--skip-bad-rows", "--to", "csv")
    assert done.stdout == b"text,label\nc,1\na,0\n"
    kept = fl.rows("export", "set", "--skip-bad-rows", "--fields", "text", "--sort", "text")
    assert kept == [{"text": "a"}, {"text": "c"}]
    assert len(fl.rows("export", "set/a.jsonl")) == 3


def test_a_column_that_is_not_declared_is_named(fl):
    folder(fl, card=LABELLED)
    fl.write("set/a.csv", "text,label,id\nx,pos,1\n")
    fl.refuses("export", "set", "--fields", "text", saying=["a.csv", "`id`", "README.md"])


def test_a_cell_declared_as_json_is_parsed_and_a_json_value_is_not(fl):
    folder(fl, card="dataset_info:\n  features:\n  - {name: a, dtype: json}")
    fl.write("set/a.csv", 'a\n"[1, 2]"\n')
    fl.write("set/a.jsonl", [{"a": "[1, 2]"}])
    assert fl.rows("export", "set", "--format", "csv") == [{"a": [1, 2]}]
    assert fl.rows("export", "set") == [{"a": "[1, 2]"}]


def test_the_index_of_a_picture_folder_keeps_its_file_names(fl):
    folder(fl, card=LABELLED.replace("text, dtype: string", "image, dtype: image"))
    fl.write("set/train/metadata.csv", "file_name,label\na.png,pos\n")
    assert fl.rows("export", "set") == [{"file_name": "a.png", "label": 1}]


def test_a_count_that_the_card_belies_is_named(fl):
    folder(fl, "a.csv", card="dataset_info:\n  splits:\n  - {name: train, num_examples: 3}")
    assert "has 1 row, but its card says 3" in warnings(fl)


def test_partition_folders_of_text_files_are_named(fl):
    folder(fl, "year=1/a.csv")
    assert "`year=...`" in warnings(fl)


@pytest.mark.parametrize("command", ["info", "export", "stats"])
def test_later_files_get_their_warnings_too(fl, command):
    fl.write("set/0.json", '[{"a": 1}]')
    for i in range(1, 9):
        fl.write(f"set/{i}.json", '{"rows": [{"a": 2}]}')
    said = fl.run(command, "set").stderr
    assert "set/1.json" in said and said.count("--json-key rows") == 5
    assert "files after set/5.json" in said


def test_a_copy_beside_its_original_is_named(fl):
    folder(fl, "train.json", "train.jsonl", "test.jsonl")
    assert "reads both `train.json` and `train.jsonl`" in warnings(fl)
    Path("set/train.json").unlink()
    assert not warnings(fl)
    with zipfile.ZipFile("set/train.zip", "w") as archive:
        archive.write("set/train.jsonl", "train.jsonl")
    assert "reads both `train.jsonl` and `train.zip/train.jsonl`" in warnings(fl)


def test_a_delta_table_is_named(fl):
    fl.write("set/_delta_log/00.json", ROW)
    fl.run("export", "set/_delta_log/00.json", "-o", "set/part-0.parquet")
    assert "Delta table" in warnings(fl)


def test_a_card_may_merge_maps(fl):
    card = """configs:
- &first {config_name: a, data_files: a.csv, sep: "|"}
- {config_name: b, <<: [{data_files: b.csv}, *first]}
- {<<: *first, config_name: c, sep: ","}"""
    folder(fl, "a.csv", card=card)
    fl.write("set/b.csv", "x|y\n1|2\n")
    assert fl.rows("export", "set", "--config", "b") == [{"x": 1, "y": 2}]
    assert fl.rows("export", "set", "--config", "c") == ROW


def test_numbers_that_are_no_class_ids_are_told_of(fl):
    folder(fl, card=LABELLED)
    fl.write("set/a.jsonl", [{"text": "a", "label": n} for n in (-1, 0, 1)])
    assert not fl.run("export", "set").stderr
    fl.write("set/a.jsonl", [{"text": "a", "label": n} for n in (1, 2)])
    assert "the classes of `label` have the ids 0 to 1" in fl.run("export", "set").stderr


def test_rows_with_a_few_of_many_features_take_their_order(fl):
    count = 50_000
    features = "".join(f"\n  - {{name: c{i}, dtype: int32}}" for i in range(count))
    folder(fl, card="dataset_info:\n  features:" + features)
    fl.write("set/a.jsonl", "".join(f'{{"c{i}":1,"c0":2,"c0":3}}\n' for i in range(1, count)))
    rows = fl.rows("export", "set")
    assert [list(row.items()) for row in rows] == [
        [("c0", 3), (f"c{i}", 1)] for i in range(1, count)
    ]
