"""Past each limit of doc/limits.md the refusal is clear, and comes under caps on memory and time."""

import os
import resource

import boastful
import pytest

GIB = 1 << 30


def refuses(fl, *words, saying, gigabytes=2, status=1):
    def cap():
        if not fl.is_sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (gigabytes << 30, gigabytes << 30))
            resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    fl.refuses(*words, "--threads", 1, saying=saying, status=status, preexec_fn=cap)


def sparse(fl, name, size, start=b"", end=b""):
    """`size` zero bytes, which take no room on disk, stand between `start` and `end`."""
    os.truncate(fl.write(name, start), len(start) + size)
    with open(name, "ab") as file:
        file.write(end)
    return name


def test_nesting(fl):
    def nested(depth):
        return fl.write("a.jsonl", '{"a":' + "[" * depth + "]" * depth + "}\n")

    assert len(fl.rows("export", nested(500), "--fields", "a")) == 1
    refuses(fl, "export", nested(10**6), saying=["line 1", "512"])


def test_columns(fl):
    refuses(fl, "info", fl.write("a.csv", "a," * 10**6 + "a\n"), saying="limit of 1,000,000")


def test_a_record_that_never_ends(fl):
    if fl.is_sanitized:
        pytest.skip("a sanitizer's shadow of 1 GiB is slow")
    os.truncate(fl.write("a.jsonl", '{"a":1}\n{"a":"'), 1100 << 20)
    refuses(fl, "export", "a.jsonl", saying=["line 2", "1 GiB"], gigabytes=4)


def test_unpacked_size(fl):
    """A zstd frame of blocks that each repeat a line end 128 Ki times."""
    if fl.is_sanitized:
        pytest.skip("256 Mi lines take minutes under a sanitizer")
    frame = b"\x28\xb5\x2f\xfd\x00\x58" + b"\x02\x00\x10\n" * 100_000 + b"\x01\x00\x00"
    refuses(fl, "info", fl.write("a.jsonl.zst", frame), saying=["a.jsonl.zst", "5000 times"])


@pytest.mark.parametrize(
    "template, saying",
    [
        ("{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}", "nest"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "2000"),
        ("{{ 'x' * 10**10 }}", "256 MiB"),
        ("{% for a in range(99999) %}{% for b in text * 999 %}{% endfor %}{% endfor %}", "limit"),
    ],
    ids=["nesting", "depth", "text", "work"],
)
def test_a_templates_work(fl, template, saying):
    if fl.is_sanitized and "range" in template:
        pytest.skip("100 million steps take minutes under a sanitizer")
    refuses(
        fl,
        "render",
        fl.reviews,
        "--jinja",
        fl.write("t.j2", template),
        saying=["t.j2", saying],
        gigabytes=3,
    )


def test_yaml_that_nests_or_multiplies(fl):
    laughs = "a0: &a0 [x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)
    )
    for text in "a: " + "[" * 5000, laughs:
        fl.write("set/README.md", f"---\n{text}\n---\n")
        fl.write("set/train.csv", "a\n1\n")
        refuses(fl, "info", "set", saying=["README.md", "limit"])


def test_categories_and_folds(fl):
    fl.write("a.jsonl", [{"a": f"c{n}"} for n in range(10_001)])
    refuses(fl, "encode", "a.jsonl", saying="10,000 categories")
    refuses(fl, "split", "a.jsonl", "--folds", 1001, saying="1000")


def test_splits_and_shards(fl):
    sizes = [f"--size=s{n}=1" for n in range(64)]
    fl.run("split", fl.reviews, *sizes[1:], "-o", "most")
    refuses(fl, "split", fl.reviews, *sizes, saying="limit of 64", status=2)
    refuses(fl, "plan", "most", "--shards", 100_000, "-o", "plan", saying="99999", status=2)


def test_class_labels(fl):
    fl.write("a.txt", "".join(f"{n}\n" for n in range(1_000_001)))
    refuses(fl, "export", "a.txt", "--class-label", "text", saying="1,000,000 classes")


@pytest.mark.parametrize("depth", [56, 57, 58, 201])
@pytest.mark.parametrize("name", ["a.parquet", "a.arrow"])
def test_what_is_too_deep_for_a_schema_is_stored_as_json(fl, name, depth):
    fl.write("a.jsonl", '{"a":' * depth + "1" + "}" * depth + "\n")
    assert ("JSON text" in fl.run("export", "a.jsonl", "-o", name).stderr) == (depth > 57)
    assert fl.rows("export", name) == fl.read("a.jsonl")


def test_nesting_of_an_arrow_schema(fl):
    fl.run("export", fl.write("a.arrow", boastful.arrow_of_a_list(1, depth=200)))
    fl.write("a.arrow", boastful.arrow_of_a_list(1, depth=201))
    refuses(fl, "export", "a.arrow", saying=["a.arrow", "limit of 200"])


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.parquet", boastful.parquet_of_a_list(2**26 + 1)),
        ("a.parquet", boastful.parquet_of_a_list(2**24, fields=5, pages=64)),
        ("a.arrow", boastful.arrow_of_a_list(2**26 + 1)),
        ("a.arrow", boastful.arrow_of_structs(2**16, fields=1024)),
    ],
    ids=["parquet", "parquet structs", "arrow", "arrow structs"],
)
def test_values_in_a_row(fl, name, content):
    fl.write(name, content)
    refuses(fl, "export", name, saying=["row 0", "limit of 67,108,864"], gigabytes=1)


def test_a_row_of_a_million_values_is_read_whole(fl):
    fl.write("a.parquet", boastful.parquet_of_a_list(400_000, fields=2, pages=100))
    fl.write("a.arrow", boastful.arrow_of_structs(400_000, fields=2))
    for name in "a.parquet", "a.arrow":
        assert fl.rows("export", name) == [{"a": [{"f0": None, "f1": None}] * 400_000}]


def test_a_page_or_buffer(fl):
    start, end = boastful.parquet_of_a_text(2 * GIB)
    for name in [
        sparse(fl, "stored.parquet", 2 * GIB, start, end),
        fl.write("packed.parquet", boastful.parquet_of_a_packed_page(2 * GIB)),
        sparse(fl, "stored.arrow", 2 * GIB, boastful.arrow_of_a_packed_buffer(-1, 2 * GIB)),
        fl.write("packed.arrow", boastful.arrow_of_a_packed_buffer(2 * GIB)),
    ]:
        refuses(fl, "export", name, saying=[name, "limit of 2 GiB"], gigabytes=1)


@pytest.mark.parametrize("kind", ["parquet", "arrow"])
def test_a_text_in_a_column(fl, kind):
    if fl.is_sanitized and kind == "parquet":
        pytest.skip("a sanitizer's shadow of 1 GiB is slow")
    make = boastful.parquet_of_a_text if kind == "parquet" else boastful.arrow_of_a_text
    name = sparse(fl, f"a.{kind}", GIB + 1, *make(GIB + 1))
    refuses(fl, "export", name, saying=["row 0", "limit of 1 GiB"])


def test_a_text_to_tokenize(fl):
    if fl.is_sanitized:
        pytest.skip("a sanitizer's shadow of 256 MiB is slow")
    size = (256 << 20) + 1
    sparse(fl, "a.arrow", size, *boastful.arrow_of_a_text(size))
    refuses(fl, "tokenize", "a.arrow", "--field", "a", saying=["a.arrow", "limit of 256 MiB"])


def test_windows(fl):
    fl.write("a.jsonl", [{"a": "a " * 1100, "b": "b " * 1100}])
    words = "--field", "a", "--pair", "b", "--max-length", 7, "--stride", 1
    refuses(fl, "tokenize", "a.jsonl", *words, saying="limit of 1,000,000 windows")


@pytest.mark.parametrize(
    "name, command",
    [
        ("tokenizer.json", "tokenize set --tokenizer tokenizer.json"),
        ("r.fieldlens", "run r.fieldlens -o out"),
        ("encoder.json", "encode set --encoder encoder.json"),
        ("t.yaml", "render set --templates t.yaml --all-templates -o out"),
        ("set/README.md", "info set"),
    ],
)
def test_a_whole_file(fl, name, command):
    fl.write("set/train.csv", "text\na\n")
    sparse(fl, name, GIB + 1)
    refuses(fl, *command.split(), saying=[name, "limit of 1 GiB"], gigabytes=1)


def test_a_whole_file_that_never_ends(fl):
    if fl.is_sanitized:
        pytest.skip("a sanitizer's shadow of 1 GiB is slow")
    refuses(fl, "render", fl.reviews, "--jinja", "/dev/zero", saying="limit of 1 GiB")


@pytest.mark.parametrize("flags", [[], ["--shuffle"], ["--group", "a"]])
def test_rows_in_a_split(fl, flags):
    fl.write("a.parquet", boastful.parquet_of_nulls(2**31 - 1, groups=3))
    fl.write("a.arrow", boastful.arrow_of_nulls(2**32 - 1, batches=1))
    for name in "a.parquet", "a.arrow":
        refuses(fl, "split", name, "--folds", 2, *flags, "-o", "out", saying="4,294,967,294")


def test_columns_and_comments_of_conll(fl):
    refuses(fl, "export", fl.write("a.conll", "x " * 1001 + "\n"), saying="limit of 1,000")
    comments = "".join(f"# key{n} = a\n" for n in range(300))
    refuses(fl, "export", fl.write("a.conllu", comments), saying="limit of 256")


def test_a_templates_source(fl):
    template = fl.write("t.j2", "x" * ((16 << 20) + 1))
    refuses(fl, "render", fl.reviews, "--jinja", template, saying=["t.j2", "16 MiB"])


def test_wide_files_whose_columns_are_in_different_orders(fl):
    numbers = [str(n) for n in range(50_000)]
    for name, order in ("a.csv", numbers), ("b.csv", numbers[::-1]):
        fl.write(name, "c" + ",c".join(order) + "\n" + ",".join(order) + "\n")
    row = {f"c{n}": int(n) for n in numbers}
    assert fl.rows("export", "a.csv", "b.csv") == [row, row]


def test_wide_rows_whose_keys_are_in_different_orders(fl):
    row = {f"c{n}": n for n in range(5_000)}
    fl.write("a.jsonl", [row, dict(reversed(row.items())), dict(list(row.items())[1:])])
    fl.run("export", "a.jsonl", "-o", "a.parquet")
    assert fl.rows("export", "a.parquet") == [row, row, {**row, "c0": None}]
