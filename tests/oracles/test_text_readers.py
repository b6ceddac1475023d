"""The JSON, text and CoNLL builders of `datasets` give our rows, for seeded random files."""

import bz2
import gzip
import itertools
import json
import lzma
import random
import zipfile
from pathlib import Path

import datasets
import pandas as pd
import pytest
from datasets.packaged_modules.conll.conll import Conll
from datasets.packaged_modules.json.json import Json
from datasets.packaged_modules.text.text import Text

datasets.disable_progress_bars()

LETTERS = 'ab c,:#"\\/{}[]\t\u00e9\u00a0\u0085\u2028\x0b\x0c\x1c茶🙂'
CODECS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


def theirs(builder, name, **options):
    made = builder(data_files=str(Path(name).resolve()), cache_dir="cache", **options)
    made.download_and_prepare()
    return made.as_dataset("train").to_list()


def save(draw, stem, extension, content):
    """Plain, zipped, or compressed as streams that part at any byte."""
    name = f"{stem}.{extension}"
    packing = draw.choice([None, None, None, "zip", *CODECS])
    if packing == "zip":
        with zipfile.ZipFile(f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
    elif packing:
        cuts = [0, *sorted(draw.choices(range(len(content)), k=draw.randrange(3))), len(content)]
        pieces = [CODECS[packing](content[a:b]) for a, b in itertools.pairwise(cuts)]
        Path(f"{name}.{packing}").write_bytes(b"".join(pieces))
    else:
        Path(name).write_bytes(content)
    return f"{name}.{packing}" if packing else name


def text(draw, letters=LETTERS + "\n\r"):
    # The first letter keeps pandas from taking it for a number or a date.
    return "x" + "".join(draw.choices(letters, k=draw.randrange(12)))


def value_maker(draw, depth):
    """Values of one type, since `datasets` makes a column uniform where we keep what was written."""
    kind = draw.choice(["text", "int", "float", "bool"] + ["list", "object"] * (depth > 0))
    if kind == "list":
        item = value_maker(draw, depth - 1)
        return lambda: [item() for _ in range(draw.randrange(3))]
    if kind == "object":
        return object_maker(draw, depth - 1)
    return {
        "text": lambda: text(draw) if draw.random() < 0.9 else None,
        "int": lambda: draw.randrange(-(10**6), 10**6),
        "float": lambda: draw.randrange(-999, 999) + draw.choice([0.5, 0.25, 0.125]),
        "bool": lambda: draw.random() < 0.5,
    }[kind]


def object_maker(draw, depth):
    makers = {f"{text(draw)}{i}": value_maker(draw, depth) for i in range(draw.randint(1, 4))}
    return lambda: {key: make() for key, make in makers.items()}


def json_file(draw, shape):
    """The file's text, and the key of its rows."""
    make = object_maker(draw, 0 if "columns" in shape else 2)
    rows = [make() for _ in range(draw.randint(2, 9) if draw.random() < 0.95 else 3000)]
    style = {
        "ensure_ascii": draw.random() < 0.5,
        "separators": draw.choice([(",", ":"), (", ", ": "), (" , ", " : ")]),
    }
    if shape == "lines":
        ends = ["\n", "\n", " \n", "\n\n"]
        return "".join(json.dumps(row, **style) + draw.choice(ends) for row in rows), None
    whole = [text(draw) for _ in rows] if "texts" in shape else rows
    if "columns" in shape:
        whole = {name: [row[name] for row in rows] for name in rows[0]}
    key = text(draw, "ab .é") if "keyed" in shape else None
    if key:
        members = [(key, whole), ("about", {key: make()}), ("others", [make()])]
        whole = dict(draw.sample(members, k=3))
    return json.dumps(whole, indent=draw.choice([None, 1, "\t"]), **style), key


def same(ours, wanted):
    """As JSON, so that 1, 1.0 and true differ, and so do the orders of keys."""
    return json.dumps(ours) == json.dumps(wanted)


@pytest.mark.parametrize(
    "shape", ["lines", "list", "texts", "keyed", "keyed texts", "keyed columns"]
)
def test_json(fl, shape):
    for seed in range(25):
        draw = random.Random(f"{shape} {seed}")
        content, key = json_file(draw, shape)
        content = content.replace("\n", draw.choice(["\n", "\r\n"]))
        mark = "\ufeff" if shape in ("lines", "list") and draw.random() < 0.3 else ""
        name = save(draw, seed, draw.choice(["json", "jsonl"]), (mark + content).encode())
        ours = fl.rows("export", name, *(["--json-key", key] if key else []))
        assert same(ours, theirs(Json, name, field=key)), name


@pytest.mark.parametrize("orient", ["records", "split", "index", "columns", "values", "table"])
def test_what_pandas_writes(fl, orient):
    for seed in range(10):
        draw = random.Random(f"{orient} {seed}")
        make = object_maker(draw, 0)
        frame = pd.DataFrame([make() for _ in range(draw.randint(2, 9))], dtype=object)
        frame.to_json("a.json", orient=orient, indent=draw.choice([0, 2]))
        if orient == "values":
            frame.columns = map(str, range(frame.shape[1]))
        wanted = (frame.reset_index() if orient == "table" else frame).to_dict("records")
        flags = ["--orient", "values"] * (orient == "values")
        assert same(fl.rows("export", "a.json", *flags), wanted), seed


@pytest.mark.parametrize(
    ("sample_by", "keeps"),
    [("line", False), ("line", True), ("paragraph", False), ("document", False)],
)
def test_text(fl, sample_by, keeps):
    for seed in range(25):
        draw = random.Random(f"{sample_by} {keeps} {seed}")
        encoding = draw.choice(["utf-8", "utf-8", "utf-16", "gb18030"])
        pieces = [*LETTERS, "\n", "\n", "\n\n", "\r\n", "\r\n\r\n", "\r"]
        count = draw.randint(1, 60) if seed else 400_000
        body = draw.choice(["", "\n", "\n\n"]) + "x" + "".join(draw.choices(pieces, k=count))
        # The builder reads every packed file as UTF-8, so it gets a plain copy.
        name = save(draw, seed, "txt", body.encode(encoding))
        plain = fl.write(f"plain-{seed}.txt", body.encode(encoding))
        flags = ["--sample-by", sample_by, *["--keep-linebreaks"] * keeps]
        ours = fl.rows("export", name, *flags, *["--encoding", encoding] * (encoding != "utf-8"))
        options = {"sample_by": sample_by, "keep_linebreaks": keeps, "encoding": encoding}
        assert ours == theirs(Text, plain, **options), name


@pytest.mark.parametrize("comment", ["", "# sentence {} of a corpus of ours\n"])
def test_conll(fl, comment):
    for seed in range(20):
        draw = random.Random(f"{comment} {seed}")
        width, separator = draw.randint(2, 5), draw.choice([" ", "  ", "\t"])
        words = ["Tea", "茶", '"', "O", "B-X", "a#", "-", *["#", "#tag"] * (not comment)]
        content = ""
        for number in range(draw.randint(1, 9)):
            content += draw.choice(["", "", "-DOCSTART- -X- O\n\n"]) + comment.format(number)
            for place in range(draw.randint(1, 5)):
                cells = draw.choices(words if place else words[:7], k=width)
                content += separator.join(cells) + "\n"
            content += draw.choice(["\n", "\n\n", " \n"])
        content = content.replace("\n", draw.choice(["\n", "\r\n"]))
        name = save(draw, seed, "conll", content.encode())
        options = {"column_names": [f"c{i}" for i in range(width)]}
        wanted = theirs(Conll, name, comment_prefix="#" if comment else None, **options)
        assert fl.rows("export", name) == wanted, name
