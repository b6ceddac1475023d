"""Compressed files and zip archives as sources."""

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile

import pytest

TEXT = 'id,text\n1,"tea, hot"\n2,茶\n'.encode()
ROWS = [{"id": 1, "text": "tea, hot"}, {"id": 2, "text": "茶"}]
CODECS = {"bz2": bz2.compress, "xz": lzma.compress}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return sink.getvalue()


def with_stated(archive, offset, form, value):
    """Changes one field of the only member, in its own header and in the directory."""
    changed = bytearray(archive)
    for at in (offset, archive.rindex(b"PK\1\2") + offset + 2):
        struct.pack_into(form, changed, at, value)
    return bytes(changed)


def tarred(form):
    sink = io.BytesIO()
    with tarfile.open(fileobj=sink, mode="w", format=form) as archive:
        member = tarfile.TarInfo("a.csv")
        member.size = len(TEXT)
        archive.addfile(member, io.BytesIO(TEXT))
    return sink.getvalue()


@pytest.mark.parametrize("codec", CODECS)
def test_every_stream_of_a_file_or_pipe_is_read(fl, codec):
    pack = CODECS[codec]
    packed = pack(TEXT[:11]) + pack(b"") + b"\0" * 8 + pack(TEXT[11:])
    assert fl.rows("export", fl.write(f"a.csv.{codec}", packed)) == ROWS
    assert fl.rows("export", "-", "--format", "csv", input=packed) == ROWS


@pytest.mark.parametrize(("codec", "name"), [("bz2", "bzip2"), ("xz", "xz")])
def test_damage_to_a_stream_is_named(fl, codec, name):
    packed = CODECS[codec](TEXT * 50)
    for content, cause in [
        (packed[:-5], "cut short"),
        (packed[:40] + bytes([packed[40] ^ 16]) + packed[41:], "damaged"),
        (packed + b"and something else", "damaged"),
    ]:
        fl.write(f"a.txt.{codec}", content)
        fl.refuses("export", f"a.txt.{codec}", saying=[f"a.txt.{codec}", f"{name} data", cause])


def test_text_may_start_like_a_packed_file(fl):
    lines = ["BZh9 is how bzip2 starts", "x" * 231 + "mustard"]
    assert fl.rows("export", fl.write("a.txt", "\n".join(lines))) == [{"text": t} for t in lines]


@pytest.mark.parametrize(
    "members",
    [
        {"a.csv": TEXT},
        {"data/": "", "data/año.CSV": TEXT},
        {"a.csv": TEXT, "__MACOSX/._a.csv": b"\0\5\26\7", ".DS_Store": b"\0", "Thumbs.db": b"\0"},
        {"README.txt": "About", "LICENSE": "Free", "paper.pdf": "%PDF", "./a.csv": TEXT},
        {"a.csv.gz": gzip.compress(TEXT)},
    ],
)
def test_the_one_data_file_of_a_zip_is_read(fl, members):
    assert fl.rows("export", fl.write("data.zip", zipped(members))) == ROWS
    assert fl.rows("export", "-", input=zipped(members)) == ROWS


def test_a_member_is_read_in_its_encoding(fl):
    fl.write("a.zip", zipped({"a.csv": TEXT.decode().encode("utf-16")}, zipfile.ZIP_STORED))
    fl.refuses("export", "a.zip", saying=["a.zip/a.csv", "--encoding utf-16"])
    assert fl.rows("export", "a.zip", "--encoding", "utf-16") == ROWS


def test_several_members_on_a_pipe_are_named(fl):
    packed = zipped({"train.csv": TEXT, "test.csv": TEXT})
    fl.refuses("export", "-", input=packed, saying=["2 files", "`test.csv`, `train.csv`"])


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (zipped({}), "no data file"),
        (zipped({"a.csv": TEXT})[:-30], "cut short"),
        (with_stated(zipped({"a.csv": TEXT}), 6, "<H", 1), "`a.csv` is encrypted"),
        (with_stated(zipped({"a.csv": TEXT}), 8, "<H", 9), "a method that libzip lacks"),
        (with_stated(zipped({"a.csv": TEXT}), 14, "<I", 7), "damaged"),
        (with_stated(zipped({"a.csv": TEXT * 999}), 22, "<I", 9), "more than the 9 bytes"),
        (with_stated(zipped({"a.csv": TEXT}), 22, "<I", 1 << 31), "over 5000 times"),
        (zipped({"a.csv.zip": zipped({"a.csv": TEXT})}), "inside another"),
        (zipped({"mimetype": "application/x", "content.xml": "<a/>"}), "OpenDocument"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_that_cannot_be_read_says_why(fl, content, saying):
    fl.refuses("export", fl.write("a.zip", content), saying=["a.zip", saying])


@pytest.mark.parametrize(
    ("name", "content", "saying"),
    [
        ("a.tar", tarred(tarfile.GNU_FORMAT), "tar archive"),
        ("a.tar.gz", gzip.compress(tarred(tarfile.PAX_FORMAT)), "tar archive"),
        ("a.csv.xz", lzma.compress(tarred(tarfile.USTAR_FORMAT)), "tar archive"),
        ("a.txt.lzma", lzma.compress(TEXT, lzma.FORMAT_ALONE), "lzma data"),
        ("a.txt.7z", b"7z\xbc\xaf\x27\x1c\0\4", "7z archive"),
        ("a.rar", b"Rar!\x1a\7\1\0", "rar archive"),
        ("a.txt", b"\4\x22\x4d\x18\x64\x40", "lz4 data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_unpacked_is_never_read_as_text(fl, name, content, saying):
    fl.refuses("export", fl.write(name, content), "--format", "text", saying=[name, saying])


def test_endless_repetition_is_refused(fl):
    fl.write("a.txt.bz2", bz2.compress((b"a" * 9999 + b"\n") * 1000) * 40)
    fl.refuses("info", "a.txt.bz2", saying="over 5000 times")


def test_a_small_file_such_as_a_template_may_be_gzipped(fl):
    fl.write("a.csv", TEXT)
    words = "render", "a.csv", "--jinja", "t.gz"
    packed = gzip.compress(b"{{ id }}") + gzip.compress(b": {{ text }}")
    for whole in packed, packed + bytes(9):
        fl.write("t.gz", whole)
        assert fl.rows(*words) == [{"text": "1: tea, hot"}, {"text": "2: 茶"}]
    for damaged, cause in (packed[:-3], "unexpected end"), (packed[:-8] + bytes(8), "incorrect"):
        fl.write("t.gz", damaged)
        fl.refuses(*words, saying=["t.gz", cause])
