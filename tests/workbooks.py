"""Writes .xlsx files from their XML, so that a test can spell a cell as any program does."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Xml(str):
    """A cell or a row that is written as it stands."""


def cell(value):
    if isinstance(value, Xml):
        return value
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    return "<c/>" if value is None else f"<c><v>{value}</v></c>"


def styled(style, value):
    """A number in the format that `formats` has at this place, from 1."""
    return Xml(f'<c s="{style}"><v>{value}</v></c>')


def sheet(rows, before="", after=""):
    body = "".join(
        row if isinstance(row, Xml) else f"<row>{''.join(map(cell, row))}</row>" for row in rows
    )
    return f'<worksheet xmlns="{MAIN}">{before}<sheetData>{body}</sheetData>{after}</worksheet>'


def relations(*targets):
    items = "".join(
        f'<Relationship Id="r{i}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for i, (kind, target) in enumerate(targets)
    )
    return f"<Relationships>{items}</Relationships>"


def styles(formats):
    """Each is a code, or the number of a built-in format."""
    ids = [code if isinstance(code, int) else 164 + i for i, code in enumerate(formats)]
    codes = "".join(
        f'<numFmt numFmtId="{number}" formatCode={quoteattr(code)}/>'
        for number, code in zip(ids, formats)
        if isinstance(code, str)
    )
    uses = "".join(f'<xf numFmtId="{number}"/>' for number in [0, *ids])
    return (
        f'<styleSheet><numFmts>{codes}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>'
        f"<cellXfs>{uses}</cellXfs></styleSheet>"
    )


def workbook(sheets, strings=(), formats=(), parts=None):
    """`sheets` is one sheet or a dict of them; each is its rows or its XML."""
    sheets = sheets if isinstance(sheets, dict) else {"Sheet1": sheets}
    listed = "".join(f'<sheet name={quoteattr(n)} r:id="r{i}"/>' for i, n in enumerate(sheets))
    members = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relations(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns:r="{OFFICE}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations(
            *[("worksheet", f"worksheets/sheet{i}.xml") for i in range(len(sheets))],
            ("sharedStrings", "/xl/sharedStrings.xml"),
            ("styles", "../xl/styles.xml"),
        ),
        "xl/sharedStrings.xml": f"<sst>{''.join(f'<si>{item}</si>' for item in strings)}</sst>",
        "xl/styles.xml": styles(formats),
    }
    for i, rows in enumerate(sheets.values()):
        members[f"xl/worksheets/sheet{i}.xml"] = rows if isinstance(rows, str) else sheet(rows)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in (members | (parts or {})).items():
            if text is not None:
                archive.writestr(name, text)
    return out.getvalue()
