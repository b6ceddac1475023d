"""What a name opens, and that it gives what the same files give from a disk."""

import gzip
import io
import json
import os
import zipfile
from pathlib import Path

import pytest
from hub import CONVERTED
from samples import jsonl, on, parquet, rows
from workbooks import sheet, workbook

CARD = b"""---
configs:
- config_name: first
  default: true
  data_files:
  - {split: train, path: data/train-*}
  - {split: test, path: data/test-*}
- config_name: second
  data_files: other/*.csv
  sep: ";"
dataset_info:
- config_name: first
  features:
  - {name: id, dtype: int64}
  - {name: label, dtype: {class_label: {names: [low, middle, high]}}}
  - {name: text, dtype: string}
---
"""
FOLDER = {
    "README.md": CARD,
    "data/train-0.parquet": parquet(rows(0, 40), 7),
    "data/train-1.parquet": parquet(rows(40, 90), 7),
    "data/test-0.parquet": parquet(rows(85, 99), 7),
    "other/a b.csv": b"a;b\n1;x\n",
}


def ids(fl, *words, **options):
    return [row["id"] for row in fl.rows("export", *words, **options)]


def write_folder(fl, folder, files):
    for path, body in files.items():
        fl.write(f"{folder}/{path}", body)
    return folder


def test_each_spelling_of_a_name(fl, hub):
    data = hub.add("org/data", {"train.jsonl": jsonl(rows(0, 1))})
    old = data.refs["main"]
    data.commit({"train.jsonl": jsonl(rows(1, 2)), "en/x é+%.jsonl": jsonl(rows(2, 3))})
    data.commit({"train.jsonl": jsonl(rows(3, 4))}, "v1.0")
    data.commit({"train.jsonl": jsonl(rows(4, 5))}, "refs/pr/7")
    hub.renamed["org/former"] = "org/data"
    for name, first in {
        "org/data": 1,
        "org/former": 1,
        "hf://datasets/org/data": 1,
        "hf://datasets/org/data/": 1,
        f"hf://datasets/org/data@{old}": 0,
        "hf://datasets/org/data/en": 2,
        "hf://datasets/org/data@main/en/x é+%.jsonl": 2,
        "hf://datasets/org/data@v1.0/train.jsonl": 3,
        "hf://datasets/org/data@refs/pr/7": 4,
        "hf://datasets/org/data@refs/pr/7/train.jsonl": 4,
        "hf://datasets/org/data@refs%2Fpr%2F7": 4,
    }.items():
        assert ids(fl, name) == [first], name


def test_a_path_of_this_disk_is_never_sent_to_the_hub(fl, hub):
    os.mkdir("mine")
    for name in "mine/absent", "org/absent.csv", "org/absent.jsonl.gz", "./org/data", "a/b/c":
        fl.refuses("info", name, saying=name.split("/")[-1])
    assert not hub.take()


@on("hub", "s3")
def test_each_command_gives_what_it_gives_for_a_folder(fl, remote):
    url, local = remote.put_all(FOLDER), write_folder(fl, "local", FOLDER)
    for words in [
        "info --json",
        "stats --json",
        "check --json",
        "export --split test",
        "export --config second",
        "export --shuffle --where label --dedupe text",
        "export --rows 77,3",
        "split --test-size 0.2 --split train --stratify label --assignments",
        "render --template-text {{text}}|||{{label}}",
        "batch --tokenizer builtin --batch-size 8 --pad right",
    ]:
        command, *flags = words.split()
        assert fl.run(command, url, *flags).stdout == fl.run(command, local, *flags).stdout, words
    for source, output in (url, "theirs"), (local, "ours"):
        fl.run("export", source, "--folder", "--to", "parquet", "-o", output)
    for name in "train.parquet", "test.parquet":
        assert Path("theirs", name).read_bytes() == Path("ours", name).read_bytes()


def zipped(name, body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, body)
    return file.getvalue()


def test_each_format(fl, remote):
    lines = jsonl(rows(0, 30))
    fl.run("export", fl.write("a.jsonl", lines), "-o", "a.arrow")
    files = {
        "a.csv": fl.reviews.read_bytes(),
        "a.json": json.dumps(rows(0, 30)).encode(),
        "a.jsonl.gz": gzip.compress(lines),
        "a.zip": zipped("train.jsonl", lines),
        "a.arrow": Path("a.arrow").read_bytes(),
        "a.xlsx": workbook({"one": sheet([["a", "b"], [1, "x"]])}),
        "a.txt": b"one\ntwo\n",
        "empty.jsonl": b"",
    }
    for name, body in files.items():
        there, here = (
            fl.run("export", remote.put(name, body)),
            fl.run("export", fl.write(name, body)),
        )
        assert there.stdout == here.stdout and (there.stdout or not body), name


def test_several_files_here_and_there(fl, hub, web):
    hub.add("org/data", {"a.jsonl": jsonl(rows(0, 2))})
    names = web.put("b.jsonl", jsonl(rows(2, 4))), fl.write("c.jsonl", rows(4, 6))
    assert ids(fl, "hf://datasets/org/data/a.jsonl", *names) == list(range(6))


def test_a_bad_row_is_named_by_its_url_and_line(fl, remote):
    url = remote.put("a.jsonl", b'{"a":1}\n{"a":\n')
    fl.refuses("export", url, saying=["a.jsonl", "line 2", url.split(":")[0] + "://"])


def test_a_listing_is_followed_to_its_last_page(fl, hub):
    hub.page_size = 3
    hub.add("org/data", {f"train/{n:02}.jsonl": jsonl(rows(n, n + 1)) for n in range(11)})
    assert ids(fl, "org/data") == list(range(11))


def test_a_small_file_behind_a_relative_redirect(fl, hub):
    hub.redirects_small_files = True
    hub.add("org/data", FOLDER)
    assert fl.rows("export", "org/data", "--config", "second") == [{"a": 1, "b": "x"}]


def test_a_script_opens_through_its_conversion(fl, hub):
    script = hub.add("org/data", {"data.py": "import datasets", "dummy/train.jsonl": "{}\n"})
    fl.refuses("export", "org/data", saying=["org/data", "script"])
    converted = {
        "en/train-part0/0000.parquet": parquet(rows(0, 2)),
        "en/train-part0/0001.parquet": parquet(rows(2, 4)),
        "en/train-part1/0000.parquet": parquet(rows(4, 6)),
        "en/test_matched/0000.parquet": parquet(rows(6, 8)),
        "fr/partial-train/0000.parquet": parquet(rows(8, 9)),
    }
    script.commit(converted, CONVERTED)
    whole = fl.run("export", "org/data", "--config", "en", "--split", "train")
    assert whole.stdout == jsonl(rows(0, 6))
    assert CONVERTED in whole.stderr and "5 GB" not in whole.stderr
    assert ids(fl, "org/data", "--config", "en", "--split", "test_matched") == [6, 7]
    assert ids(fl, f"hf://datasets/org/data@{CONVERTED}/en/test_matched/0000.parquet") == [6, 7]
    partial = fl.run("export", "org/data", "--config", "fr", "--split", "train")
    assert partial.stdout == jsonl(rows(8, 9)) and "5 GB" in partial.stderr


def templates(dataset, text):
    return f"""dataset: {dataset}
templates:
  a: !Template
    answer_choices: null
    id: a
    jinja: {text} ||| x
    name: ask
"""


def test_a_datasets_templates_are_found_by_its_name(fl, hub):
    for name, folder, flags in [
        ("org/own", "org/own", []),
        ("moved/canonical", "canonical", []),
        ("org/subsets", "subsets/second", ["--config", "second"]),
        ("org/subsets", "subsets/first", []),
    ]:
        hub.add(name, FOLDER if "subsets" in name else {"train.jsonl": jsonl(rows(0, 1))})
        fl.write(f"templates/{folder}/templates.yaml", templates(name, folder))
        rendered = fl.rows("render", name, *flags, "--templates", "templates", "--template", "ask")
        assert rendered[0]["inputs"] == folder
    hub.add("org/other", {"train.jsonl": jsonl(rows(0, 1))})
    fl.refuses("render", "org/other", "--templates", "templates", "--all-templates", saying="other")


@pytest.mark.parametrize(
    "words",
    [
        "check MINE --against OTHER --json",
        "export MINE --decontaminate OTHER --field text",
        "export MINE --join OTHER --on id",
        "mix MINE OTHER --stop all",
        "diff MINE OTHER --id id --json",
    ],
)
def test_the_other_side_may_be_remote(fl, remote, words):
    body = jsonl(rows(5, 20, 60))
    fl.write("MINE.jsonl", rows(0, 9, 60))
    words = words.replace("MINE", "MINE.jsonl").split()
    here, there = (
        fl.run(*(other if word == "OTHER" else word for word in words), status=None)
        for other in (fl.write("other.jsonl", body), remote.put("other.jsonl", body))
    )
    assert here.stdout and (there.stdout, there.returncode) == (here.stdout, here.returncode)


def test_the_other_side_by_a_bare_name_also_in_a_recipe(fl, hub):
    hub.add("org/benchmark", {"test.jsonl": jsonl(rows(2, 9, 60))})
    mine = fl.write("mine.jsonl", rows(0, 4, 60))
    os.mkdir("recipes")
    flags = "--decontaminate", "org/benchmark", "--save-recipe", "recipes/r.fieldlens"
    assert ids(fl, mine, "--field", "text", *flags) == [0, 1]
    assert fl.rows("run", "recipes/r.fieldlens") == rows(0, 2, 60)


def test_a_token_files_index_is_found_beside_it(fl, remote):
    source, model = fl.write("a.jsonl", rows(0, 5)), ("--tokenizer", "builtin")
    fl.run("tokenize", source, *model, "--field", "text", "--to", "megatron", "-o", "a.bin")
    url = remote.put_all({name: Path(name).read_bytes() for name in ("a.bin", "a.idx")})
    expected = fl.rows("export", "a.bin")
    assert fl.rows("export", url + "a.bin") == fl.rows("export", url + "a.idx") == expected
    flat = fl.rows("export", fl.write("b.bin", Path("a.bin").read_bytes()), *model)
    assert fl.rows("export", remote.put("b.bin", Path("b.bin").read_bytes()), *model) == flat


def test_each_way_in_which_servers_link_to_a_file(fl, web):
    links = {
        "a.jsonl": '"a.jsonl"',
        "b10:00.jsonl": '"./b10:00.jsonl"',
        "c+'&.jsonl": '"./c&#43;&#x27;&amp;.jsonl"',
        "d.jsonl": "'d.jsonl'",
        "e f.jsonl": '"/my%20data/e%20f.jsonl"',
    }
    others = "../ ./ / /other/x.jsonl /my%20data/ ?C=N #top mailto:me //host/x.jsonl a/b.jsonl"
    for n, name in enumerate(links):
        web.put(f"my data/{name}", jsonl(rows(n, n + 1)))
    targets = [*links.values(), *(f'"{link}"' for link in others.split())]
    url = web.put("my data/", "".join(f"<a href={each}>x</a>" for each in targets).encode())
    assert fl.rows("export", url) == rows(0, len(links))
