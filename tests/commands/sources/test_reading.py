import gzip
import json
import random
import subprocess
from pathlib import Path

import pytest
from measures import bytes_read

CLEAN = [{"id": 1, "text": "tea, hot", "price": 1.5}, {"id": 2, "text": "茶", "price": None}]


@pytest.mark.parametrize(
    "content",
    [
        'id,text,price\n1,"tea, hot",1.5\n2,茶,\n',
        '\ufeffid,text,price\r\n1,"tea, hot",1.5\r\n2,茶,',
        "id;text;price\n1;tea, hot;1.5\n2;茶;\n",
        "id\ttext\tprice\n1\ttea, hot\t1.5\n2\t茶\t\n",
        '\nid,text,price\n\n1,"tea, hot",1.5\n,,\n2,茶,\n\n',
        'Sales in May,,\n\nid,text,price\n1,"tea, hot",1.5\n2,茶,\n',
        gzip.compress('id,text,price\n1,"tea, hot",1.5\n2,茶,\n'.encode(), mtime=0),
    ],
)
def test_an_ordinary_file_reads_as_the_clean_one(fl, content):
    assert fl.rows("export", fl.write("rows.CSV", content)) == CLEAN


def test_a_spreadsheets_unicode_text_is_named_and_then_read(fl):
    fl.write("a.csv", "id\ttext\tprice\r\n1\ttea, hot\t1.5\r\n2\t茶\t\r\n".encode("utf-16"))
    fl.refuses("export", "a.csv", saying="--encoding utf-16")
    assert fl.rows("export", "a.csv", "--encoding", "utf-16") == CLEAN


def test_a_line_of_commas_is_a_row_when_cells_are_taken_literally(fl):
    assert fl.rows("export", fl.write("a.csv", " ,\nA,B"), "--no-header", "--no-infer")[0] == {
        "c0": " ",
        "c1": "",
    }


def test_a_late_cell_decides_its_column(fl):
    rows = fl.rows(
        "export", fl.write("a.csv", "code\n" + "12\n" * 700_000 + "007\n"), "--rows", "0,700000"
    )
    assert rows == [{"code": "12"}, {"code": "007"}]


def test_unchanged_values_keep_their_bytes(fl):
    for name, text in [
        ("a.jsonl", '{"b": 1.50,  "a":12345678901234567890123}\n{}\n'),
        ("a.csv", "n,ok\n1.50,TRUE\n"),
    ]:
        assert fl.run("export", fl.write(name, text), "--to", name[2:]).stdout.decode() == text


@pytest.mark.parametrize(
    "name", ["a.jsonl.gz", "a.jsonl.zst", "a.json", "a.csv", "a.tsv", "a.parquet"]
)
def test_what_is_written_reads_back(fl, name):
    fl.run("export", fl.reviews, "-o", name)
    assert fl.rows("export", name) == fl.rows("export", fl.reviews)


def test_conll_reads_back(fl):
    sample = fl.data / "entities.conll"
    assert fl.run("export", sample, "--to", "conll").stdout.strip() == sample.read_bytes().strip()


def test_a_pipe_can_be_read_twice(fl):
    rows = fl.rows(
        "export", "-", "--sort", "n", "--descending", input=b'{"n":1}\n{"n":3}\n{"n":2}\n'
    )
    assert [row["n"] for row in rows] == [3, 2, 1]


@pytest.mark.parametrize(
    "name, content, saying",
    [
        ("a.jsonl", '{"a":1}\n{"a":', ["a.jsonl", "line 2"]),
        ("a.csv", "a,b\n1,2\n1,2,3\n", ["a.csv", "line 3", "3 cells"]),
        ("a.csv", b"a\ncaf\xe9\n", ["line 2", "--encoding"]),
        ("a.jsonl", '{"a":' + "[" * 100_000 + "\n", ["line 1", "512"]),
        (
            "a.parquet",
            "version https://git-lfs.github.com/spec/v1\n",
            ["a.parquet", "git lfs pull"],
        ),
        ("a.parquet", b"PAR1" + bytes(100), ["a.parquet", "cut short"]),
        ("a.arrow", b"ARROW1" + bytes(100), ["a.arrow", "cut short"]),
        ("a.jsonl.gz", gzip.compress(b'{"a":1}\n' * 100, mtime=0)[:-12], ["a.jsonl.gz"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_named_and_leaves_no_file(fl, name, content, saying):
    fl.refuses("export", fl.write(name, content), "-o", "out.jsonl", saying=saying)
    assert list(fl.files(".")) == [name]


def test_skipped_rows_are_counted_and_listed(fl):
    done = fl.run("export", fl.write("a.jsonl", '{"a":1}\n{"a"\n{"a":3}\n'), "--skip-bad-rows")
    assert done.stdout == b'{"a":1}\n{"a":3}\n'
    assert "line 2" in done.stderr and "left out 1 row" in done.stderr


def test_a_damaged_page_is_noticed(fl):
    fl.run("export", fl.reviews, "-o", "a.parquet")
    damaged = bytearray(fl.files(".")["a.parquet"])
    damaged[len(damaged) // 2] ^= 1
    fl.refuses("export", fl.write("b.parquet", bytes(damaged)), saying=["b.parquet", "checksum"])


def test_shards_must_agree_and_be_all_there(fl):
    fl.run("export", fl.write("a.jsonl", [{"n": 1}]), "-o", "set/train-00000-of-00002.parquet")
    fl.refuses("export", "set", saying="00001")
    fl.run("export", fl.write("b.jsonl", [{"n": "one"}]), "-o", "set/train-00001-of-00002.parquet")
    fl.refuses("export", "set", saying=["`n`", "train-00001-of-00002.parquet"])


def test_a_folder_keeps_its_own_splits(fl):
    fl.write("set/train.jsonl", [{"n": n} for n in range(10)])
    fl.write("set/test.jsonl", [{"n": 99}])
    fl.run("split", "set", "--validation-size", "2", "-o", "out")
    assert json.loads(fl.run("info", "out", "--json").stdout)["splits"] == {
        "train": 8,
        "validation": 2,
        "test": 1,
    }
    fl.refuses("split", "set", "--test-size", "2", saying="already has a split `test`")


@pytest.mark.parametrize(
    "rows, to, saying",
    [
        ([{"a": [1]}], "csv", "JSON"),
        ([{"a": 1}, {"a": "x"}], "parquet", "mixed types"),
        ([{"a": 1}, {"a": 0.5}], "parquet", "as floats"),
        ([{"a": 1, "b": 1}, {"b": 1}], "parquet", "absent"),
        ([{"a": "=1+1"}], "csv", "--for-spreadsheet"),
    ],
)
def test_an_export_says_what_it_changes(fl, rows, to, saying):
    message = fl.run("export", fl.write("a.jsonl", rows), "-o", f"b.{to}").stderr
    assert "`a`" in message and saying in message


@pytest.mark.parametrize(
    "name, text", [("a.csv", "a,b\n1,2\n3,4,5\n"), ("a.jsonl", '{"a":1}\n\n{"a":\n')]
)
def test_info_does_not_count_a_bad_row(fl, name, text):
    fl.refuses("info", fl.write(name, text), saying=[name, "line 3"])
    done = fl.run("info", name, "--json", "--skip-bad-rows")
    assert b'"rows":1,' in done.stdout and "left out 1 row" in done.stderr


@pytest.mark.parametrize(
    "text, warning",
    [
        ("Who,,What,\nid,a,b,c\n1,2,3,4\n", "--header-line"),
        ("a,b,\n1,2,\n", "no name for 1 column,"),
        ("a, b\n1, 2\n", "a space follows each delimiter"),
    ],
)
def test_a_doubtful_header_is_remarked_on(fl, text, warning):
    assert warning in fl.run("export", fl.write("a.csv", text)).stderr


def test_spaces_after_a_conll_line_are_not_in_its_tag(fl):
    rows = fl.rows("export", fl.write("a.conll", "# word\tner \nx \nRome\tB-LOC  \n"))
    assert rows == [{"word": ["Rome"], "ner": ["B-LOC"], "label": "x"}]


def test_a_hash_as_the_first_word_is_no_header(fl):
    rows = fl.rows("export", fl.write("a.conll", "# O\nfoo B-X\n\nbar O\n"))
    assert rows == [{"c0": ["#", "foo"], "c1": ["O", "B-X"]}, {"c0": ["bar"], "c1": ["O"]}]
    rows = fl.rows("export", fl.write("b.conll", "# word\nvery good\nfoo\n"))
    assert rows == [{"word": ["foo"], "label": "very good"}]


@pytest.mark.parametrize(
    "flags", ["", "--where n", "--shuffle", "--no-infer", "--to tsv", "--for-spreadsheet"]
)
@pytest.mark.parametrize("delimiter", ",;")
def test_a_copied_csv_record_is_what_its_values_would_give(fl, flags, delimiter):
    draw = random.Random(1).choice
    cells = [
        ["1", "-0", '"7"', ""],
        ["1.50", "2", "1e3", '"0.5"'],
        ["TRUE", "false", ""],
        ["007", "12"],
        ["a", '"b"', '""', '"c,;d"', '"e""f"', '"g\r\nh"', "=1+1", '5"', "i\tj", " "],
    ]
    lines = ["nxbst"] + [[draw(choices) for choices in cells] for _ in range(400)]
    fl.write("a.csv", "".join(delimiter.join(line) + draw(["\n", "\r\n"]) for line in lines))
    words = ["export", "a.csv", *flags.split(), *["--to", "csv"] * ("--to" not in flags)]
    copied, printed = fl.run(*words), fl.run(*words, "--fields", "n,x,b,s,t")
    assert (copied.stdout, copied.stderr) == (printed.stdout, printed.stderr)


def test_a_zero_anywhere_in_a_parquet_footer_is_an_error_at_worst(fl):
    fl.run("export", fl.write("a.jsonl", [{"n": 1}, {"n": 2}]), "-o", "a.parquet")
    whole = fl.files(".")["a.parquet"]
    footer = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    for at in range(footer, whole.index(b"huggingface")):
        fl.write("b.parquet", whole[:at] + b"\0" + whole[at + 1 :])
        done = subprocess.run(fl.command("export", "b.parquet"), capture_output=True, check=False)
        assert done.returncode in (0, 1) and b"runtime error" not in done.stderr, at
        assert b"Sanitizer" not in done.stderr, at


@pytest.mark.parametrize(
    "usual, late",
    [
        ("1", "2"),
        ("1", "2.5"),
        ("1", "007"),
        ("1.5", "2"),
        ("1.5", "9007199254740993"),
        ("true", "1"),
        ("", "1"),
        ("1", "true"),
        ("x", "1"),
        ("1", "1,2"),
    ],
)
def test_stats_knows_the_type_that_a_late_cell_gives(fl, usual, late):
    fl.write("a.csv", "id,cell\n" + f"1,{usual}\n" * 30_000 + f",\n1,{late}\n")
    status = int("," in late)
    at_once = fl.run("stats", "a.csv", "--json", status=status)
    settled = fl.run("stats", "a.csv", "--json", "--fields", "id,cell", status=status)
    assert (at_once.stdout, at_once.stderr) == (settled.stdout, settled.stderr)
    assert "1 line of empty cells" in at_once.stderr


def test_info_reads_json_lines_once(fl):
    source = fl.write("a.jsonl", [{"n": n, "text": "word " * 200} for n in range(8000)])
    once = bytes_read(fl, "export", source)
    assert bytes_read(fl, "info", source) < once + Path(source).stat().st_size / 2


@pytest.mark.parametrize("bad", ["train", "test"])
def test_info_finds_a_late_bad_row_in_any_split(fl, bad):
    for split in "train", "test":
        fl.write(f"set/{split}.jsonl", '{"a":1}\n' * 300 + '{"a":\n' * (split == bad))
    fl.refuses("info", "set", saying=[f"{bad}.jsonl", "line 301"])


def test_info_of_a_recipe_counts_the_splits_that_it_makes(fl):
    fl.run("split", fl.reviews, "--test-size", 0.2, "--folds", 2, "-o", "out")
    (info,) = fl.rows("info", "out/recipe.fieldlens", "--json")
    assert (info["rows"], info["splits"]) == (600, {"train": 480, "test": 120})
