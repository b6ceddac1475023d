"""Tiny Parquet and Arrow files of one column, `a`, that state huge counts and sizes."""

import struct

ZSTD = 6  # in Parquet
NULL, TEXT, LIST, STRUCT = 1, 5, 12, 13  # in Arrow


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


class Long(int):
    """Thrift's i64. A plain int is its i32."""


def thrift(value):
    """The compact protocol's type and bytes. A struct is a dict by field id."""
    if isinstance(value, int):
        return 6 if isinstance(value, Long) else 5, varint(value << 1)
    if isinstance(value, bytes):
        return 8, varint(len(value)) + value
    if isinstance(value, list):
        kinds, items = zip(*map(thrift, value))
        return 9, bytes([len(items) << 4 | kinds[0]]) + b"".join(items)
    fields = [(number, *thrift(field)) for number, field in value.items()]
    return 12, b"".join(bytes([kind, number << 1]) + body for number, kind, body in fields) + b"\0"


def levels(*runs):
    """Each run is a count and a level."""
    body = b"".join(varint(count << 1) + bytes([level]) for count, level in runs if count)
    return struct.pack("<I", len(body)) + body


def parquet_page(entries, body, stored=None, size=None):
    about = {1: entries, 2: 0, 3: 3, 4: 3}
    stored = stored or len(body)
    return thrift({1: 0, 2: size or stored, 3: stored, 5: about})[1] + body


def parquet_footer(elements, leaves, rows, entries, size, groups=1, codec=0):
    """Every leaf of every row group has the `size` bytes of pages that follow the magic."""
    about = {1: 6, 2: [0], 3: [b"a"], 4: codec, 5: Long(entries), 6: Long(size), 7: Long(size)}
    chunk = {2: Long(4), 3: {**about, 9: Long(4)}}
    group = {1: [chunk] * leaves, 2: Long(size), 3: Long(rows)}
    schema = [{4: b"schema", 5: 1}, *elements]
    footer = thrift({1: 1, 2: schema, 3: Long(rows * groups), 4: [group] * groups})[1]
    return footer + struct.pack("<I", len(footer)) + b"PAR1"


def parquet_text(name=b"a"):
    return {1: 6, 3: 1, 4: name, 6: 0}


def parquet_of_nulls(rows, groups):
    page = parquet_page(rows, levels((rows, 0)))
    return b"PAR1" + page + parquet_footer([parquet_text()], 1, rows, rows, len(page), groups)


def parquet_of_a_list(items, fields=1, pages=1):
    """One row, whose items are structs of nulls."""
    elements = [{3: 2, 4: b"a", 5: fields}, *(parquet_text(b"f%d" % n) for n in range(fields))]
    each = items // pages
    body = b"".join(
        parquet_page(each, levels((n == 0, 0), (each - (n == 0), 1)) + levels((each, 1)))
        for n in range(pages)
    )
    return b"PAR1" + body + parquet_footer(elements, fields, 1, items, len(body))


def parquet_of_a_text(length):
    """What comes before the text, and what comes after."""
    start = levels((1, 1)) + struct.pack("<I", length)
    page = parquet_page(1, start, len(start) + length)
    return b"PAR1" + page, parquet_footer([parquet_text()], 1, 1, 1, len(page) + length)


def parquet_of_a_packed_page(unpacked_size):
    page = parquet_page(1, b"\0", size=unpacked_size)
    return b"PAR1" + page + parquet_footer([parquet_text()], 1, 1, 1, len(page), codec=ZSTD)


def flatbuffer(root):
    """A table is a dict by slot. A list holds tables, and a tuple pairs of 64-bit numbers."""
    out, waiting = bytearray(8), [(0, root)]
    for pointer, value in waiting:
        out += bytes(-len(out) % 8)
        if isinstance(value, dict):
            slots = [8 + 8 * n if n in value else 0 for n in range(6)]
            out += struct.pack("<8H", 16, 56, *slots)
        else:
            out += bytes(4)
        struct.pack_into("<I", out, pointer, len(out) - pointer)
        out += struct.pack("<I4x", 16) if isinstance(value, dict) else struct.pack("<I", len(value))
        if isinstance(value, dict):
            for field in (value.get(n, 0) for n in range(6)):
                waiting += [] if isinstance(field, int) else [(len(out), field)]
                out += struct.pack("<q", field if isinstance(field, int) else 0)
        elif isinstance(value, list):
            waiting += [(len(out) + 4 * n, table) for n, table in enumerate(value)]
            out += bytes(4 * len(value))
        elif isinstance(value, tuple):
            out += b"".join(struct.pack("<2q", *pair) for pair in value)
        else:
            out += value + b"\0"
    return bytes(out) + bytes(-len(out) % 8)


def arrow_field(kind, *children, name=b"a"):
    return {0: name, 1: 1, 2: kind, 3: {}, 5: list(children)}


def arrow_message(kind, header, body_size=0):
    message = flatbuffer({0: 4, 1: kind, 2: header, 3: body_size})
    return struct.pack("<iI", -1, len(message)) + message


def arrow(field, lengths, buffers, hole=0, packed=False, batches=1):
    """A stream. The last buffer goes on for `hole` bytes, which the caller adds."""
    body, places = b"", []
    for buffer in buffers:
        body += bytes(-len(body) % 8)
        places.append((len(body), len(buffer) + hole * (len(places) == len(buffers) - 1)))
        body += buffer
    batch = {0: lengths[0], 1: tuple((length, 0) for length in lengths), 2: tuple(places)}
    batch |= {3: {0: 1}} if packed else {}
    message = arrow_message(3, batch, len(body) + hole) + body
    return arrow_message(1, {1: [field]}) + message * batches


def arrow_of_nulls(rows, batches):
    return arrow(arrow_field(NULL), [rows], [], batches=batches)


def arrow_of_a_list(items, depth=1):
    """One row, which holds lists of one list down to a list of nulls."""
    field = arrow_field(NULL)
    for _ in range(depth):
        field = arrow_field(LIST, field)
    ends = [1] * (depth - 1) + [items]
    buffers = [buffer for end in ends for buffer in (b"", struct.pack("<2I", 0, end))]
    return arrow(field, [1, *ends], buffers)


def arrow_of_structs(items, fields):
    """One row, whose items are structs of nulls."""
    item = arrow_field(STRUCT, *(arrow_field(NULL, name=b"f%d" % n) for n in range(fields)))
    buffers = [b"", struct.pack("<2I", 0, items), b""]
    return arrow(arrow_field(LIST, item), [1] + [items] * (1 + fields), buffers)


def arrow_of_a_text(length):
    """What comes before the text, and what comes after."""
    buffers = [b"", struct.pack("<2I", 0, length), b""]
    return arrow(arrow_field(TEXT), [1], buffers, hole=length), b""


def arrow_of_a_packed_buffer(unpacked_size, hole=0):
    offsets = struct.pack("<q2I", -1, 0, 1)
    buffers = [b"", offsets, struct.pack("<q", unpacked_size)]
    return arrow(arrow_field(TEXT), [1], buffers, hole, packed=True)
