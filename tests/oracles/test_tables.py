"""Generated tables, read by us and by pandas, datasets and openpyxl."""

import csv
import datetime
import io
import json
import random

import datasets
import openpyxl
import pandas as pd
import pytest
import yaml
from openpyxl.utils.datetime import CALENDAR_MAC_1904

WORDS = ["tea", "two words", "a,b", "x;y", 'say "hi"', "港", "é", "it's", "a<b&c", "line\nbreak"]
NULLS = ["n/a", "-", "?", "missing", "-999"]


def typed(rows):
    """So that 1, 1.0 and True differ, and so does the order of the keys."""
    return [json.dumps(row, ensure_ascii=False) for row in rows]


def spell(number, decimal, thousands):
    marks = {ord("."): decimal, ord(","): thousands}
    return f"{number:,}".translate(marks)


def make_cell(rng, kind, decimal=".", thousands=""):
    if kind == "int":
        return spell(rng.randint(-(10 ** rng.randint(1, 12)), 10**7), decimal, thousands)
    if kind == "float":
        return spell(round(rng.uniform(-1e5, 1e6), rng.randint(1, 6)), decimal, thousands)
    if kind == "bool":
        return rng.choice(["true", "True", "TRUE", "false", "False", "FALSE"])
    return f"{rng.randint(0, 999):05}" if kind == "code" else rng.choice(WORDS)


def make_table(rng, kinds, gaps, **marks):
    """The first row and the first column are whole, so that each column has its type."""
    return [
        [
            rng.choice(gaps) if row and i and rng.random() < 0.2 else make_cell(rng, kind, **marks)
            for i, kind in enumerate(kinds)
        ]
        for row in range(rng.choice([1, 5, 30]))
    ]


def as_text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def frame_rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


@pytest.mark.parametrize("seed", range(300))
def test_cell_options_agree_with_pandas(fl, seed):
    rng = random.Random(seed)
    decimal, thousands = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", " ")])
    kinds = rng.choices(["int", "float", "bool", "text", "code"], k=rng.randint(2, 6))
    names = [f"col {i}" for i in range(len(kinds))]
    nulls = rng.sample(NULLS, rng.randint(0, 3))
    rows = make_table(rng, kinds, ["", *nulls], decimal=decimal, thousands=thousands)
    above = [["Made on Monday"], []][: rng.choice([0, 0, 1, 2])]
    units = [["unit"] * len(kinds)] * rng.choice([0, 0, 1, 2])
    dialect = {
        "delimiter": rng.choice(",;\t"),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "lineterminator": rng.choice(["\n", "\r\n"]),
    }
    table = [names, *units, *rows]
    flags, given = ["--decimal", decimal, "--skip-rows", len(units)], {}
    flags += ["--thousands", thousands] * bool(thousands) + ["--null", ",".join(nulls)]
    flags += ["--header-line", len(above) + 1] * bool(above)
    for name, kind in zip(names, kinds):
        if kind == "code" or (kind == "int" and rng.random() < 0.3):
            wanted = rng.choice(["int", "float", "text"])
            flags += ["--type", f"{name}={wanted}"]
            given[name] = wanted
    expected = pd.read_csv(
        io.StringIO(as_text(table, **dialect)),
        sep=dialect["delimiter"],
        decimal=decimal,
        thousands=thousands or None,
        skiprows=range(1, len(units) + 1),
        na_values=["", *nulls],
        keep_default_na=False,
        dtype={name: "string" for name, wanted in given.items() if wanted == "text"},
        dtype_backend="numpy_nullable",
    ).astype({name: "Float64" for name, wanted in given.items() if wanted == "float"})
    if rng.random() < 0.3:
        flags.append("--trim")
        table = [[" " * rng.randint(0, 2) + cell + " " for cell in row] for row in table]
    fl.write("a.csv", rng.choice(["", "\ufeff"]) + as_text(above + table, **dialect))
    assert typed(fl.rows("export", "a.csv", *flags)) == typed(frame_rows(expected))


def make_card_case(rng):
    """A card's options, and a file that needs them."""
    kinds = ["text", *rng.choices(["int", "float", "text"], k=rng.randint(1, 4))]
    names = [f"f{i}" for i in range(len(kinds))]
    decimal, thousands = rng.choice([(".", ""), (".", ""), (",", ""), (",", "."), (".", ",")])
    options = {"decimal": decimal, "thousands": thousands or None}
    options[rng.choice(["sep", "delimiter"])] = separator = rng.choice(",;\t|")
    dialect, gaps = {"delimiter": separator, "lineterminator": "\n"}, [""]
    if rng.random() < 0.5:
        options |= {"na_values": ["", "?"], "keep_default_na": rng.random() < 0.5}
        gaps += ["?", "NA"] if options["keep_default_na"] else ["?"]
    rows = make_table(rng, kinds, gaps, decimal=decimal, thousands=thousands)
    # pandas makes floats of integers with gaps, and we do not.
    for row in rows:
        for i, kind in enumerate(kinds):
            row[i] = "7" if kind == "int" and row[i] in gaps else row[i]
    quirk = rng.choice(["none", "quotechar", "escapechar", "quoting", "comment", "spaces"])
    if quirk == "quotechar":
        options["quotechar"] = dialect["quotechar"] = "'"
    elif quirk == "escapechar":
        options["escapechar"] = "\\"
        dialect |= {"escapechar": "\\", "doublequote": False}
    elif quirk in ("quoting", "spaces"):
        plain = str.maketrans("", "", separator + "\n")
        rows = [[cell.translate(plain) for cell in row] for row in rows]
        options |= {"quoting": 3, "skipinitialspace": quirk == "spaces"}
        if separator in (decimal, thousands):
            return make_card_case(rng)
    header = rng.choice(["own", "names", "replaced", "null"])
    if header in ("names", "replaced"):
        options[rng.choice(["names", "column_names"])] = [name.upper() for name in names]
    if header in ("replaced", "null"):
        options["header"] = 0 if header == "replaced" else None
    if header == "own" and rng.random() < 0.3:
        options["usecols"] = rng.sample(names, 2)
    rows = [names] * (header in ("own", "replaced")) + rows
    if "quoting" in options:
        text = "".join((separator + " " * (quirk == "spaces")).join(row) + "\n" for row in rows)
    else:
        text = as_text(rows, **dialect)
    if quirk == "comment":
        options["comment"] = "#"
        text = f"# first\n{text}# last\n"
    options["skiprows"] = rng.choice([0, 0, 2])
    options["encoding"] = rng.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030"])
    return options, ("above the table\n" * options["skiprows"] + text).encode(options["encoding"])


@pytest.mark.parametrize("seed", range(100))
def test_a_cards_options_agree_with_datasets(fl, tmp_path, seed):
    options, content = make_card_case(random.Random(seed))
    config = {"config_name": "default", "data_files": "a.csv"}
    fl.write("d/a.csv", content)
    fl.write("d/README.md", f"---\n{yaml.safe_dump({'configs': [config | options]})}---\n")
    expected = datasets.load_dataset("./d", split="train", cache_dir=str(tmp_path / "cache"))
    assert typed(fl.rows("export", "d")) == typed(expected.to_list())


FORMATS = {
    "date": ["yyyy-mm-dd", "mm-dd-yy", "d-mmm-yy", "[$-409]mmmm d, yyyy;@", 'yyyy"年"m"月"d"日"'],
    "moment": ["yyyy-mm-dd h:mm:ss", "m/d/yy h:mm", "dd.mm.yyyy hh:mm:ss.000"],
    "time": ["h:mm", "h:mm:ss AM/PM", "mm:ss", "[$-F400]hh:mm"],
    "int": ["General", "#,##0", '0 "days"', "[Red]0", "0\\d", "00000", "@"],
    "float": ["General", "0.00%", "0.00E+00", "#,##0.00_m", "[$USD] 0.00", "# ?/?"],
}


def make_value(rng, kind):
    moment = datetime.datetime(1904, 1, 2) + datetime.timedelta(
        days=rng.randint(0, 70_000), milliseconds=rng.randrange(86_400) * rng.choice([1000, 999])
    )
    return {
        "date": moment.date(),
        "moment": moment,
        "time": moment.time(),
        "int": rng.randint(-(10 ** rng.randint(0, 14)), 10**6),
        "float": rng.choice([rng.random() * 10 ** rng.randint(-12, 14), 3.0, 0.1]),
        "bool": rng.random() < 0.5,
        "text": rng.choice([*WORDS, " padded ", "007", "12", "TRUE", "a_x_b", "🍵", "1,5"]),
    }[kind]


def fill_sheet(rng, sheet):
    """Returns the columns' kinds, and where the header starts."""
    kinds = rng.choices([*FORMATS, "bool", "text"], k=rng.choice([3, 6, 30]))
    left, top = rng.choice([1, 1, 3]), rng.choice([1, 1, 2, 4])
    if top > 1 and rng.random() < 0.7:
        sheet.cell(1, rng.choice([1, left]), "Results for May")
    lines = sorted(rng.sample(range(top + 1, top + 40), rng.choice([1, 4, 25])))
    for i, kind in enumerate(kinds):
        sheet.cell(top, left + i, f"{kind} {i}")
        shown = rng.choice(FORMATS.get(kind, ["General"]))
        for line in lines:
            value = make_value(rng, kind) if i == 0 or rng.random() < 0.8 else None
            sheet.cell(line, left + i, value).number_format = shown
    sheet.cell(top + 50, left + len(kinds) + 2).number_format = "0.00"
    return kinds, left, top


def expected_column(kind, values):
    if kind in ("date", "moment", "time"):
        values = [v.date() if kind == "date" and hasattr(v, "date") else v for v in values]
        return [None if v is None else v.isoformat() for v in values]
    if kind == "float":
        number = int if all(v is None or v == int(v) for v in values) else float
        return [None if v is None else number(v) for v in values]
    return values


@pytest.mark.parametrize("seed", range(150))
def test_sheets_agree_with_openpyxl_and_pandas(fl, seed):
    rng = random.Random(seed)
    book = openpyxl.Workbook(iso_dates=seed % 5 == 0)
    if seed % 3 == 0:
        book.epoch = CALENDAR_MAC_1904
    book.active.title = "Zeta"
    for name in rng.sample(["R&D <1>", "売上", "Sheet 10"], rng.randint(0, 3)):
        book.create_sheet(name, rng.randint(0, 1))
    layouts = {sheet.title: fill_sheet(rng, sheet) for sheet in book}
    book.save("a.xlsx")
    name = rng.choice(book.sheetnames)
    kinds, left, top = layouts[name]
    sheet = openpyxl.load_workbook("a.xlsx", data_only=True)[name]
    header, *rows = sheet.iter_rows(top, None, left, left + len(kinds) - 1, values_only=True)
    rows = [row for row in rows if row[0] is not None]
    columns = [expected_column(kind, list(values)) for kind, values in zip(kinds, zip(*rows))]
    ours = fl.rows("export", "a.xlsx", *["--sheet", name] * (name != book.sheetnames[0]))
    assert typed(ours) == typed(dict(zip(header, row)) for row in zip(*columns))

    frame = pd.read_excel("a.xlsx", name, skiprows=top - 1, dtype=object).dropna(how="all")
    plain = [column for column, kind in zip(header, kinds) if kind in ("int", "float", "text")]
    for row, theirs in zip(ours, frame_rows(frame), strict=True):
        assert [row[column] for column in plain] == [theirs[column] for column in plain]
