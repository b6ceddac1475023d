"""Python's cache of whole files, and ours of ranges. tests/oracles has Python itself read them."""

import fcntl
import hashlib
import os
import subprocess
from pathlib import Path

import pytest
from hub import git_id
from samples import jsonl, large, on, parquet, rows
from sites import fetched


def repository_cache():
    return Path(os.environ["HF_HOME"], "hub/datasets--org--data")


def range_files():
    folder = Path(os.environ["XDG_CACHE_HOME"], "fieldlens/ranges")
    return [path for path in folder.rglob("*") if path.is_file()]


def stored():
    return sum(path.stat().st_blocks * 512 for path in range_files())


def test_whole_files_go_into_pythons_cache(fl, hub):
    files = {"README.md": b"# Data\n", "data/train.jsonl": large("jsonl", 1000)}
    commit = hub.add("org/data", files).refs["main"]
    fl.run("export", "org/data")
    cache = repository_cache()
    assert (cache / "refs/main").read_text() == commit
    assert fl.files(cache / "snapshots" / commit) == files
    assert os.readlink(cache / "snapshots" / commit / "data/train.jsonl") == (
        "../../../blobs/" + hashlib.sha256(files["data/train.jsonl"]).hexdigest()
    )
    assert (cache / "blobs" / git_id(files["README.md"])).exists()
    assert stored() < len(files["data/train.jsonl"]) / 2


def test_a_part_of_a_file_is_no_blob(fl, hub):
    hub.add("org/data", {"train.parquet": large("parquet"), "test.jsonl": large("jsonl")})
    fl.run("export", "org/data", "--split", "train", "--format", "parquet", "--fields", "id")
    fl.run("export", "hf://datasets/org/data/test.jsonl", "--head", 1)
    assert not list(repository_cache().glob("blobs/*")) and stored()


def test_what_was_fetched_is_not_fetched_again(fl, remote):
    for url, flags in [
        (remote.put("a.parquet", large("parquet")), ["--fields", "id"]),
        (remote.put("a.jsonl", large("jsonl", 1000)), []),
    ]:
        first = fl.run("export", url, *flags).stdout
        assert fetched(remote.site.take())
        assert fl.run("export", url, *flags).stdout == first
        assert fetched(remote.site.take()) < 100_000


def test_an_unchanged_file_is_not_fetched_for_a_new_commit(fl, hub):
    files = {"train.parquet": large("parquet")}
    data = hub.add("org/data", files)
    fl.run("export", "org/data", "--fields", "id")
    data.commit({**files, "notes.md": "new"})
    hub.take()
    fl.run("export", "org/data", "--fields", "id")
    assert not fetched(hub.take())


def test_a_changed_file_is_not_read_from_the_cache(fl, remote):
    for start in 10, 20:
        url = remote.put("a.parquet", parquet(rows(start, start + 5)))
        assert fl.rows("export", url) == rows(start, start + 5)


@pytest.mark.parametrize("tag", [None, 'W/"same"'])
def test_a_file_without_a_strong_tag_is_not_trusted_to_be_the_same(fl, web, tag):
    web.tag = lambda body: tag
    for start in 10, 20:
        url = web.put("a.parquet", parquet(rows(start, start + 5)))
        assert fl.rows("export", url) == rows(start, start + 5)


def test_two_files_with_one_tag_and_size_are_told_apart(fl, web):
    web.tag = lambda body: '"5f00-1000"'
    for start in 10, 20:
        url = web.put(f"{start}.parquet", parquet(rows(start, start + 5)))
        assert fl.rows("export", url) == rows(start, start + 5)


def test_the_command_shows_and_clears_the_ranges_alone(fl, hub):
    hub.add("org/data", {"README.md": "# Data\n", "train.parquet": large("parquet")})
    empty = fl.run("cache").stdout
    fl.run("export", "org/data", "--rows", 900)
    shown = fl.run("cache").stdout
    assert shown != empty and b"fieldlens/ranges" in shown and b"MB" in shown
    whole = fl.files(repository_cache() / "blobs")
    fl.run("cache", "--clear")
    assert not stored() and fl.run("cache").stdout == empty
    assert whole and fl.files(repository_cache() / "blobs") == whole


@pytest.mark.parametrize("limit, most", [("3M", 3.3e6), ("0", 0)])
def test_the_ranges_are_bounded(fl, web, monkeypatch, limit, most):
    monkeypatch.setenv("FIELDLENS_CACHE_SIZE", limit)
    assert fl.run("export", web.put("a.parquet", large("parquet"))).stdout == large("jsonl")
    assert stored() <= most


def test_a_cache_that_cannot_be_written_costs_only_speed(fl, hub, monkeypatch):
    hub.add("org/data", {"README.md": "# Data\n", "train.parquet": parquet(rows(0, 5))})
    for name in "XDG_CACHE_HOME", "HF_HOME":
        monkeypatch.setenv(name, os.path.abspath(fl.write("a-file", "")))
    assert fl.rows("export", "org/data") == rows(0, 5)


def test_ranges_that_were_cut_short_are_fetched_again(fl, web):
    url = web.put("a.parquet", large("parquet", 1000))
    fl.run("export", url)
    for path in range_files():
        os.truncate(path, path.stat().st_size // 2)
    assert fl.run("export", url).stdout == large("jsonl", 1000)


@on("hub", "web")
def test_processes_fill_one_cache_side_by_side(fl, remote):
    url = remote.put("a.jsonl", large("jsonl", 1000))
    children = [subprocess.Popen(fl.command("export", url, "-o", f"{n}.jsonl")) for n in range(3)]
    assert [child.wait() for child in children] == [0] * 3
    assert {*fl.files(".").values(), fl.run("export", url).stdout} == {large("jsonl", 1000)}


@pytest.mark.parametrize("variable", ["HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"])
def test_what_is_cached_opens_offline(fl, hub, variable):
    offline = {**os.environ, variable: "1"}
    hub.add("org/data", {"README.md": "# Data\n", "train.parquet": large("parquet")})
    fl.refuses("export", "org/data", saying=["org/data", variable], env=offline)
    assert not hub.take()
    online = fl.run("export", "org/data", "--fields", "id").stdout
    hub.take()
    assert fl.run("export", "org/data", "--fields", "id", env=offline).stdout == online
    fl.refuses(
        "export", "org/data", "-o", "a.jsonl", saying=["train.parquet", variable], env=offline
    )
    assert not hub.take() and not fl.files(".")


def test_the_variable_of_datasets_outranks_the_hubs(fl, hub):
    hub.add("org/data", {"train.jsonl": jsonl(rows(0, 2))})
    online = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "0"}
    assert fl.rows("export", "org/data", env=online) == rows(0, 2)


def test_what_is_cached_opens_when_its_server_is_down(fl, remote):
    url = remote.put("a.parquet", parquet(rows(0, 5)))
    fl.run("export", url)
    remote.site.stop()
    done = fl.run("export", url)
    assert done.stdout == jsonl(rows(0, 5)) and "cached" in done.stderr


def test_pythons_download_of_the_same_file_is_not_waited_for(fl, hub):
    body = parquet(rows(0, 9))
    hub.add("org/data", {"train.parquet": body})
    locks = Path(os.environ["HF_HOME"], "hub/.locks/datasets--org--data")
    locks.mkdir(parents=True)
    with open(locks / f"{hashlib.sha256(body).hexdigest()}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        fl.run("export", "org/data", "-o", "out.jsonl")
    assert not list(repository_cache().glob("blobs/*"))
