"""`huggingface_hub` and `datasets` take the stand-in for the hub."""

import io
import os
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hub import CONVERTED
from sites import files_read

# These libraries read the environment as they are imported, so they run in a process of their own.
# `datasets` would also count a download at AWS, and ask a second service for the features.
PRELUDE = """
import sys
import datasets, huggingface_hub as hf, pytest
from huggingface_hub import errors
datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = datasets.config.USE_PARQUET_EXPORT = False

def stay_on_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        sys.exit(f"asked for {arguments[0]}")

sys.addaudithook(stay_on_loopback)

def download(name, file="train.csv", **options):
    return hf.hf_hub_download(name, file, repo_type="dataset", **options)
"""
CARD = """---
configs:
- config_name: numbers
  default: true
  data_files:
  - {split: train, path: data/train-*}
  - {split: test, path: data/test-*}
- config_name: more
  data_files: more/*
---
"""


def python(code, **variables):
    environment = {**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1", **variables}
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + code],
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr


def numbers(start, end):
    file = io.BytesIO()
    pq.write_table(pa.table({"n": range(start, end)}), file, row_group_size=10)
    return file.getvalue()


@pytest.fixture
def shards(hub):
    files = {f"data/train-{n}.parquet": numbers(30 * n, 30 * n + 30) for n in range(3)}
    files |= {"data/test-0.parquet": numbers(90, 95), "more/day=1 é+.parquet": numbers(7, 9)}
    return hub.add("org/shards", {"README.md": CARD, **files})


def test_python_reads_and_is_refused_as_by_the_hub(hub, shards):
    hub.page_size, hub.tokens, hub.redirects_small_files = 2, {"reader", "stranger"}, True
    table = hub.add("org/table", {"train.csv": "a\nold\n"})
    old, new = table.refs["main"], table.commit({"train.csv": "a\nnew\n"})
    hub.add("org/script", {"script.py": ""}).commit(
        {"default/train/0000.parquet": numbers(0, 4)}, CONVERTED
    )
    gated, private = (
        hub.add(name, {"train.csv": "a\n1\n"}) for name in ("org/gated", "org/private")
    )
    gated.is_gated = private.is_private = True
    gated.readers = private.readers = {"reader"}
    hub.refuse(
        429, {"RateLimit": '"api";r=0;t=0'}, when=lambda request, _: "cursor" in request.query
    )
    python(f"""
whole = datasets.load_dataset("org/shards")
assert list(whole["train"]["n"]) == list(range(90)) and len(whole["test"]) == 5
streamed = datasets.load_dataset("org/shards", "more", split="train", streaming=True)
assert list(streamed) == [{{"n": 7}}, {{"n": 8}}]
assert next(iter(datasets.load_dataset("org/table", streaming=True)["train"])) == {{"a": "new"}}
assert datasets.load_dataset("org/table", revision="{old}")["train"][0] == {{"a": "old"}}
assert hf.dataset_info("org/table").sha == "{new}"
assert sorted(hf.list_repo_files("org/shards", repo_type="dataset")) == {sorted(shards.commits[shards.refs["main"]])}

with pytest.raises(RuntimeError, match="scripts"):
    datasets.load_dataset("org/script")
assert len(datasets.load_dataset("org/script", revision="{CONVERTED}")["train"]) == 4

for name, options, kind in [
    ("org/absent", {{"token": "reader"}}, errors.RepositoryNotFoundError),
    ("org/private", {{}}, errors.HfHubHTTPError),  # only over HTTPS is a bare 401 "not found"
    ("org/private", {{"token": "stranger"}}, errors.RepositoryNotFoundError),
    ("org/gated", {{}}, errors.GatedRepoError),
    ("org/gated", {{"token": "stranger"}}, errors.GatedRepoError),
    ("org/table", {{"token": "wrong"}}, errors.HfHubHTTPError),
    ("org/table", {{"revision": "v9"}}, errors.RevisionNotFoundError),
    ("org/table", {{"file": "absent.csv"}}, errors.RemoteEntryNotFoundError),
]:
    with pytest.raises(kind) as raised:
        download(name, **options)
    assert raised.type is kind
for name in "org/gated", "org/private":
    assert open(download(name, token="reader")).read() == "a\\n1\\n"
""")
    seen = {(request.kind, request.status) for request in hub.log}
    assert {("resolve", 302), ("resolve", 307), ("storage", 200), ("storage", 206)} <= seen
    assert ("tree", 429) in seen


def test_each_program_reads_what_the_other_has_downloaded(fl, hub, shards):
    lines = "".join(f'{{"n":{n}}}\n' for n in range(50_000))
    hub.add("org/lines", {"README.md": "# Lines\n", "data/train.jsonl": lines})
    assert fl.run("export", "org/lines").stdout.decode() == lines
    hub.take()
    python("""
assert len(open(download("org/lines", "data/train.jsonl", local_files_only=True)).readlines()) == 50_000
assert len(datasets.load_dataset("org/lines")["train"]) == 50_000
assert not hf.scan_cache_dir().warnings
datasets.load_dataset("org/shards")
""")
    assert files_read(hub.take()) == set(shards.commits[shards.refs["main"]]) - {
        "more/day=1 é+.parquet"
    }
    for offline in "1", "0":
        environment = {**os.environ, "HF_HUB_OFFLINE": offline}
        assert fl.rows("export", "org/shards", env=environment) == [{"n": n} for n in range(90)]
    assert not files_read(hub.take())
