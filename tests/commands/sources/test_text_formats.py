"""JSON, JSON Lines and text, as people save them."""

import gzip
import json

import pytest

ROWS = [{"id": 1, "text": "café"}, {"id": 2, "text": "茶\r\n"}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
PRETTY = "\n".join(json.dumps(row, indent=2) for row in ROWS)
SHAPES = {
    "lines": LINES,
    "blank lines": "\n \n" + LINES.replace("}\n", "}\n\n\t\n"),
    "no last line end": LINES.strip(),
    "no line ends": LINES.replace("}\n", "}"),
    "joined files": LINES.replace("}\n{", "}\n\ufeff{"),
    "pretty objects": PRETTY,
    "list": json.dumps(ROWS),
    "pretty list": json.dumps(ROWS, indent="\t"),
}


def label(value):
    return value if isinstance(value, str) and len(value) < 30 else ""


@pytest.mark.parametrize("name", ["a.jsonl", "a.JSON", "a.ndjson.GZ", "a"])
@pytest.mark.parametrize("shape", SHAPES)
def test_any_shape_of_json_under_any_of_its_names(fl, name, shape):
    for text in SHAPES[shape], "\ufeff" + SHAPES[shape].replace("\n", "\r\n"):
        fl.write(name, gzip.compress(text.encode()) if name.endswith("GZ") else text)
        done = fl.run("export", name, "-q")
        assert ([json.loads(line) for line in done.stdout.splitlines()], done.stderr) == (ROWS, "")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16le", "utf-16be", "utf-32"])
@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("a.jsonl", LINES, ROWS),
        ("a.txt", "a\r\n茶", [{"text": "a"}, {"text": "茶"}]),
        ("a.conll", "a O\r\n", [{"c0": ["a"], "c1": ["O"]}]),
    ],
    ids=label,
)
def test_the_encoding_that_the_message_names_reads_the_file(fl, name, text, rows, encoding):
    fl.refuses("export", fl.write(name, text.encode(encoding)), saying=f"--encoding {encoding}\n")
    assert fl.rows("export", name, "--encoding", encoding) == rows


@pytest.mark.parametrize(("encoding", "text"), [("cp1255", "שלום"), ("cp1258", "ba")])
def test_a_last_letter_that_could_take_an_accent_is_kept(fl, encoding, text):
    fl.write("a.txt", text.encode(encoding))
    assert fl.rows("export", "a.txt", "--encoding", encoding) == [{"text": text}]


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        ("id,text\n1,a\n", "--format csv"),
        ("id\ttext\n1\ta\n", "--format tsv"),
        ("<!DOCTYPE html>\n<html></html>\n", "web page"),
        ("```json\n" + LINES + "```\n", "Markdown fence"),
        ("// rows\n" + LINES, "no comments"),
        ('{"a":1,}\n', "remove the comma"),
        (LINES.replace("}\n", "},\n"), "commas between rows"),
        (LINES.replace("}\n", "}\\n"), "where the line should end"),
        ("{'a': None}\n", "json.dumps"),
        (json.dumps(LINES) + "\n", "called twice"),
        ('{"a":"C:\\data"}\n', "write a backslash as"),
        ("{“a”: 1}\n", "straight quotes"),
        (gzip.compress(gzip.compress(LINES.encode())), "compressed twice"),
        (gzip.compress(LINES.encode()) + b"\n", "other bytes follow"),
    ],
    ids=label,
)
def test_what_is_not_json_is_named(fl, content, saying):
    fl.refuses("export", fl.write("a.jsonl", content), saying=["a.jsonl", saying])


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.conll", "a.csv"])
def test_parquet_under_the_name_of_a_text_format(fl, name):
    fl.write(name, fl.run("export", fl.write("b.jsonl", ROWS), "--to", "parquet").stdout)
    fl.refuses("export", name, saying="--format parquet")
    assert fl.rows("export", name, "--format", "parquet") == ROWS


def test_any_file_has_lines_for_one_who_asks(fl):
    fl.refuses("export", fl.write("a.txt", "{\\rtf1 Tea}"), saying="RTF")
    assert fl.rows("export", "a.txt", "--format", "text") == [{"text": "{\\rtf1 Tea}"}]
    fl.write("b", b"PAR1\x15\xe9")
    rows = fl.rows("export", "b", "--format", "text", "--encoding", "latin1")
    assert rows == [{"text": "PAR1\x15é"}]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (LINES, "json"),
        (SHAPES["pretty list"], "json"),
        ('id,text\n1,"a,b"\n', "csv"),
        ("Hi.\tSalut.\nRun!\tCours !\n", "tsv"),
        ("-DOCSTART- O\n\nTea O\n", "conll"),
        ("Tea\tO\nis\tO\n\nYes\tO\n", "conll"),
    ],
    ids=label,
)
def test_a_text_file_that_holds_another_format(fl, text, form):
    assert f"--format {form}\n" in fl.run("export", fl.write("a.txt", text)).stderr
    assert fl.run("export", "a.txt", "--format", "text", "-q").stderr == ""


@pytest.mark.parametrize(
    "text", ["Well, yes.\nNo, thanks.\n", "[1] A note\n", '{"Hello"} he said\n', "PAR1 is a gene\n"]
)
def test_prose_is_not_taken_for_another_format(fl, text):
    assert fl.run("export", fl.write("a.txt", text), "-q").stderr == ""


@pytest.mark.parametrize(
    ("text", "orient", "rows"),
    [
        (LINES + PRETTY, "records", ROWS * 2),
        ('[{"a":1}]\n[{"a":2},{}]\n', "records", [{"text": [{"a": 1}]}, {"text": [{"a": 2}, {}]}]),
        ('"a"\n"b"\n', "records", [{"text": "a"}, {"text": "b"}]),
        ('[1,"a"]\n[2,"b"]\n', "values", [{"0": 1, "1": "a"}, {"0": 2, "1": "b"}]),
        ('{\n"x":{"n":1},"y":{"n":2}}', "index", [{"index": "x", "n": 1}, {"index": "y", "n": 2}]),
        ('{\n"a":{"x":1},"b":{"x":2}}', "columns", [{"index": "x", "a": 1, "b": 2}]),
    ],
    ids=label,
)
def test_the_orient_that_the_message_names_reads_the_file(fl, text, orient, rows):
    fl.refuses("export", fl.write("a.jsonl", text), saying=f"--orient {orient}")
    assert fl.rows("export", "a.jsonl", "--orient", orient) == rows


def test_rows_under_a_key(fl):
    fl.write("a.json", json.dumps({"note": '"rows": ]}', "set": {"rows": ROWS}, "n": 2}, indent=1))
    assert "--json-key set.rows" in fl.run("export", "a.json").stderr
    assert fl.rows("export", "a.json", "--json-key", "set.rows") == ROWS
    fl.refuses("export", "a.json", "--json-key", "set.rws", saying=["`rws`", "`rows`"])
    fl.refuses("export", "a.json", "--json-key", "set", saying="--json-key set.rows")
    fl.refuses("export", "a.json", "--json-key", "n", saying="not a list of rows")


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ('{"rows":[{"a":1}]', "cut short"),
        ('{"rows":[{"a":1},{"a":2}', "cut short"),
        ('{"rows":[{"a":1}],\n}', "remove the comma"),
        ('{"rows":[{"a":1}],"rows":[]}', "second key"),
        ('{"rows":[{"a":1}]}\n{"rows":[{"a":2}]}', "something follows"),
        ('[{"rows":[]}]', "leave out --json-key"),
    ],
)
def test_no_row_around_a_key_is_lost_in_silence(fl, text, saying):
    fl.refuses("export", fl.write("a.json", text), "--json-key", "rows", saying=saying)


@pytest.mark.parametrize("key", [[], ["--json-key", "data"]])
def test_squad_becomes_a_row_a_question(fl, key):
    def paragraph(n):
        qas = [{"id": f"{n}.{k}", "answers": [{"text": "x"}] * k} for k in range(n % 3)]
        return {"context": f"context {n} " * 40, "qas": qas}

    data = [{"title": f"t{n}", "paragraphs": [paragraph(n), paragraph(n + 1)]} for n in range(600)]
    fl.write("squad.json", json.dumps({"data": data, "version": "1.1"}))
    steps = "--explode paragraphs --flatten paragraphs --explode paragraphs.qas --flatten paragraphs.qas"
    assert fl.rows("export", "squad.json", *key, *steps.split()) == [
        {"title": article["title"], "paragraphs.context": part["context"]}
        | {f"paragraphs.qas.{name}": value for name, value in question.items()}
        for article in data
        for part in article["paragraphs"]
        for question in part["qas"]
    ]


def test_tagged_tokens_in_a_text_file_are_told_of(fl):
    fl.write("a.txt", 'EU B-ORG\nsays O\n" O\n\n' * 5)
    assert "--format conll" in fl.run("export", "a.txt").stderr
    fl.write("a.txt", "Good morning\n\nGood night\n")
    assert not fl.run("export", "a.txt").stderr
