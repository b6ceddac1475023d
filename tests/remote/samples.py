"""Files to serve. The Parquet is plain and unpacked, so that a file's size follows from its rows."""

import functools
import hashlib
import json
import struct

import pytest

I32, I64, BINARY, LIST, STRUCT = 5, 6, 8, 9, 12


def on(*kinds):
    """Runs a test with `remote` on just these."""
    return pytest.mark.parametrize("remote", kinds, indirect=True)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


class Long(int):
    pass


def thrift(value):
    """The type and the compact form. A struct is a dict, by the numbers of its fields."""
    if isinstance(value, int):
        return I64 if isinstance(value, Long) else I32, varint(value * 2)
    if isinstance(value, str):
        return BINARY, varint(len(value)) + value.encode()
    if isinstance(value, list):
        kinds, items = zip(*map(thrift, value))
        head = bytes([min(len(items), 15) << 4 | kinds[0]])
        return LIST, head + varint(len(items)) * (len(items) >= 15) + b"".join(items)
    packed, before = b"", 0
    for number, item in value.items():
        kind, content = thrift(item)
        packed, before = packed + bytes([number - before << 4 | kind]) + content, number
    return STRUCT, packed + b"\0"


def parquet(rows, group_rows=1000):
    """Of rows whose values are integers or ASCII text."""
    types = {name: 2 if isinstance(value, int) else 6 for name, value in rows[0].items()}
    file, groups = bytearray(b"PAR1"), []
    for at in range(0, len(rows), group_rows):
        group, chunks, first = rows[at : at + group_rows], [], len(file)
        count = Long(len(group))
        for name, kind in types.items():
            values = [row[name] for row in group]
            if kind == 2:
                page = struct.pack(f"<{count}q", *values)
            else:
                page = b"".join(struct.pack("<I", len(text)) + text.encode() for text in values)
            start = Long(len(file))
            header = {1: 0, 2: len(page), 3: len(page), 5: {1: len(group), 2: 0, 3: 3, 4: 3}}
            file += thrift(header)[1] + page
            size = Long(len(file) - start)
            about = {1: kind, 2: [0], 3: [name], 4: 0, 5: count, 6: size, 7: size, 9: start}
            chunks.append({2: start, 3: about})
        groups.append({1: chunks, 2: Long(len(file) - first), 3: count})
    schema = [{4: "schema", 5: len(types)}]
    schema += [
        {1: kind, 3: 0, 4: name} | ({6: 0} if kind == 6 else {}) for name, kind in types.items()
    ]
    footer = thrift({1: 1, 2: schema, 3: Long(len(rows)), 4: groups})[1]
    return bytes(file + footer + struct.pack("<I", len(footer)) + b"PAR1")


def jsonl(rows):
    return "".join(json.dumps(row, separators=",:") + "\n" for row in rows).encode()


def row(n, width=20):
    text = f"row{n}of " + hashlib.md5(b"%d" % n).digest().hex(" ") * (width // 32 + 1)
    return {"id": n, "label": n % 3, "text": text[:width]}


def rows(start, end, width=20):
    return [row(n, width) for n in range(start, end)]


@functools.cache
def large(extension, count=4000, start=0):
    """Rows of 4 kB; in Parquet, 250 to a row group."""
    content = rows(start, start + count, 4000)
    if extension == "csv":
        return (
            b"id,label,text\n"
            + "".join("{id},{label},{text}\n".format(**r) for r in content).encode()
        )
    return parquet(content, 250) if extension == "parquet" else jsonl(content)
