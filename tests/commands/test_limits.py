"""Past each limit of doc/limits.md the refusal is clear, and comes under a cap on memory."""

import os
import resource

import pytest


def refuses(fl, *words, saying, gigabytes=2, status=1):
    def cap():
        if not fl.is_sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (gigabytes << 30, gigabytes << 30))

    fl.refuses(*words, "--threads", 1, saying=saying, status=status, preexec_fn=cap)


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


def test_nesting_of_a_parquet_schema(fl):
    def nested(depth):
        return fl.write("a.jsonl", '{"a":' * depth + "1" + "}" * depth + "\n")

    fl.run("export", nested(200), "-o", "a.parquet")
    assert fl.rows("export", "a.parquet") == fl.read("a.jsonl")
    refuses(fl, "export", nested(201), "-o", "b.parquet", saying="nested too deeply")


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
