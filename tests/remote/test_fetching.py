"""Only what is needed is fetched, in few round trips."""

import json

import pytest
from samples import jsonl, large, on, parquet, rows
from sites import connections, fetched, files_read, round_trips

MB = 1_000_000


def test_parquet_by_its_columns(fl, remote):
    body = large("parquet")
    url = remote.put("a.parquet", body)
    assert fl.rows("export", url, "--fields", "id") == [{"id": n} for n in range(4000)]
    assert fetched(remote.site.take()) < len(body) / 10


def test_parquet_by_its_row_groups(fl, remote):
    url = remote.put("a.parquet", large("parquet"))
    assert fl.rows("info", url, "--rows-only") == [4000]
    assert fetched(remote.site.take()) < MB / 4
    assert fl.rows("export", url, "--rows", 2600) == rows(2600, 2601, 4000)
    assert fetched(remote.site.take()) < 1.5 * MB
    assert fl.rows("export", url, "--head", 2) == rows(0, 2, 4000)
    assert fetched(remote.site.take()) < 1.5 * MB


@on("hub")
def test_a_footer_of_more_than_64_kb(fl, remote):
    url = remote.put("a.parquet", parquet(rows(0, 1500), 1))
    assert fl.rows("export", url) == rows(0, 1500)
    assert len(remote.site.take()) < 30


def test_text_from_its_start(fl, remote):
    for name, flags in ("a.jsonl", []), ("a.csv", ["--no-infer"]):
        url = remote.put(name, large(name[2:]))
        assert len(fl.rows("export", url, "--head", 2, *flags)) == 2
        assert fetched(remote.site.take()) < 4 * MB, name


def test_a_whole_export_fetches_each_byte_once(fl, remote):
    for extension in "parquet", "jsonl", "csv":
        body = large(extension)
        assert fl.run("export", remote.put(f"a.{extension}", body)).stdout == large("jsonl")
        log = remote.site.take()
        assert fetched(log) < 1.1 * len(body), extension
        assert {request.headers["Accept-Encoding"] for request in log if request.sent} == {
            "identity"
        }


@on("hub", "s3")
def test_requests_overlap_and_connections_are_reused(fl, remote):
    url = remote.put_all({f"train-{n:03}.parquet": parquet(rows(n, n + 1)) for n in range(100)})
    remote.site.delay = 0.05
    assert fl.rows("export", url) == rows(0, 100)
    log = remote.site.take()
    assert round_trips(log) < len(log) / 3 and connections(log) <= len(log) / 3


@pytest.mark.parametrize("flags", [[], ["--fields", "text"], ["--where", "label < 3"]])
def test_row_groups_are_fetched_ahead_and_together(fl, web, flags):
    assert (
        len(fl.rows("export", web.put("a.parquet", parquet(rows(0, 2000, 1000), 10)), *flags))
        == 2000
    )
    assert len(web.take()) < 40


def test_the_commit_and_each_link_are_asked_for_once(fl, hub):
    data = hub.add("org/data", {"train.parquet": large("parquet")})
    fl.run("export", "org/data", "--fields", "id")
    log = hub.take()
    assert len([request for request in log if request.kind == "resolve"]) == 1
    asked = [request for request in log if request.kind != "storage"]
    assert len([request for request in asked if data.refs["main"] not in request.path]) == 1


def test_ten_thousand_shards_open_by_the_first(fl, hub):
    body = parquet(rows(0, 10))
    hub.add("org/data", {f"data/train-{n:05}-of-10000.parquet": body for n in range(10_000)})
    assert fl.rows("export", "org/data", "--head", 3) == rows(0, 3)
    assert len(hub.take()) < 60


def test_one_split_and_subset_are_fetched_alone(fl, hub):
    body = jsonl(rows(0, 3))
    hub.add(
        "org/data",
        {
            f"{a}/{b}.jsonl": body + f'{{"text":"{a}{b}"}}\n'.encode()
            for a in ("en", "fr")
            for b in ("train", "test")
        },
    )
    fl.run("export", "org/data", "--config", "fr", "--split", "test")
    assert files_read(hub.take()) == {"fr/test.jsonl"}


@on("hub", "s3")
def test_a_shard_fetches_its_share(fl, remote, monkeypatch, tmp_path):
    parts = {f"train-{n}.parquet": large("parquet", 1000, 1000 * n) for n in range(4)}
    url, size = remote.put_all(parts), sum(map(len, parts.values()))
    recipe = {"version": 1, "source": {"input": [url]}}
    fl.run("plan", fl.write("r.fieldlens", json.dumps(recipe)), "--shards", 4, "-o", "plan")
    assert fetched(remote.site.take()) < size / 10
    for shard in range(4):
        for name in "XDG_CACHE_HOME", "HF_HOME":
            monkeypatch.setenv(name, str(tmp_path / f"machine-{shard}"))
        fl.run("run", "plan", "--shard", shard)
        assert fetched(remote.site.take()) < size / 3, shard
    fl.run("merge", "plan")
    assert fetched(remote.site.take()) < size / 10
    assert fl.run("export", "plan").stdout == large("jsonl")
