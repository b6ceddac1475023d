"""`view` and "copy as Python", in a terminal."""

import copy
import json
import os
import sys
from pathlib import Path

import fieldlens
import pytest


def copied(term, key):
    term.keys(key).see("copied the Python: import fieldlens")
    names = {}
    exec(term.clipboard(), names)  # noqa: S102
    return names["data"]


ODD = 'a"b\'c\\d\\n{e} %s é日本\u202e\u2028\x1b[31m\x7f\t\r\n""" \U0001f600\ufffd'
OVERLAP = "--decontaminate", "answers.jsonl", "--field", "text", "--against-field", "context"
TOKENS = "--where", "text", "--tokenizer", "builtin", "--field", "text"


@pytest.mark.parametrize(
    "flags",
    [
        ("--template-text", ODD + "{{ text }} ||| {{ label }}", "--choices", "-1 ||| 007"),
        ("--set", "a=0.50", "--where", "stars > 2", "--set", "b=0.00001", "--where", "1"),
        ("--null", "pos", "--null", "en,de", "--type", "id=text", "--type", "stars=float"),
        (*TOKENS, "--max-length", "9", *OVERLAP),
        (*TOKENS, "--pack", "512", "--sample", "20", "--seed", "18446744073709551615"),
    ],
    ids=["text", "steps", "repeats", "namesakes", "packing"],
)
def test_the_copy_gives_the_exports_rows(fl, term, flags):
    source = Path("reviews.csv").rename(os.fsdecode(b"it's \"\\\xff.csv"))
    wanted = fl.rows("export", source, *flags)
    Path("words").write_bytes(b"\0".join(map(os.fsencode, [source, *flags])))
    assert list(copied(term.start("--arguments", "words"), "C-y")) == wanted and wanted
    assert "fieldlens.read(" in term.clipboard() and term.clipboard().isprintable()


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_the_copy_of_a_folders_export(fl, term, size):
    Path("set").mkdir()
    Path("reviews.csv").rename("set/validation.csv")
    term.start("set", "--split", "validation", "--test-size", 0.2, "--folds", 2, size=size)
    term.keys("w").see("2 pairs", "Y as Python")
    loaded = copied(term, "Y")
    assert not Path("set-v1").exists()
    term.keys("Enter").see("Wrote set-v1")
    files = {str(p.relative_to("set-v1"))[:-6]: fl.read(p) for p in Path("set-v1").rglob("*.jsonl")}
    assert {name: split.to_list() for name, split in loaded.items()} == files and len(files) == 6


@pytest.mark.parametrize(
    "table",
    [
        "datasets.Dataset.from_list(rows).class_encode_column('kind').select([3, 2, 1, 0])",
        "pandas.DataFrame(rows[::-1])",
        "polars.DataFrame(rows[::-1])",
        "pyarrow.Table.from_pylist(rows[::-1])",
    ],
    ids=lambda table: table.split(".")[0],
)
def test_view_returns_the_recipe(fl, term, table):
    script = f"""if True:
        import json, fieldlens, {table.split(".")[0]}
        rows = [dict(n=n, kind=["even", "odd"][n % 2]) for n in range(4)]
        recipe = fieldlens.view({table}, head=3)
        json.dump([row["n"] for row in fieldlens.read(recipe)], open("rows.json", "w"))
    """
    term.fl = copy.copy(fl)
    term.fl.path = sys.executable
    term.start(fl.write("prompt.py", script)).see("odd")
    term.keys(":").type("--where 'n != 2'").keys("Enter").see("n != 2")
    term.keys("q").see("ended 0")
    assert json.loads(Path("rows.json").read_text()) == [3, 1]
    assert not list(Path(os.environ["XDG_STATE_HOME"]).rglob("*.fieldlens"))


def test_view_refuses_before_it_opens():
    with pytest.raises(TypeError, match="not dict"):
        fieldlens.view({"a": [1]})
    with pytest.raises(FileExistsError):
        fieldlens.view("reviews.csv", folder=".")
    with pytest.raises(fieldlens.Error, match="--hed"):
        fieldlens.view("reviews.csv", hed=1)
