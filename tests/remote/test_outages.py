"""Each fault of a server is retried, or named with what to do, and no output is partial."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from samples import jsonl, large, on, parquet, rows
from sites import Reply, carries_data, fetched

AT_ONCE = {"Retry-After": "0"}
COUNT = 1000


def in_the_middle(request, reply):
    """Whether the reply holds the byte at 2 MB."""
    return carries_data(request, reply) and 0 <= 2_000_000 - request.start < len(reply.body)


def check_whole(fl, url, site):
    done = fl.run("export", url)
    assert done.stdout == large("jsonl", COUNT) and not site.faults
    return done.stderr


def check_nothing_is_written(fl, url, *saying):
    fl.refuses("export", url, "-o", "out.jsonl", saying=saying)
    assert not os.listdir()


@pytest.fixture(params=["parquet", "jsonl"])
def url(request, remote):
    return remote.put(f"train.{request.param}", large(request.param, COUNT))


def test_a_rate_limit_is_waited_out_at_each_request(fl, hub):
    hub.add("org/data", {"train.parquet": large("parquet", COUNT)})
    limit = {"RateLimit": '"api";r=0;t=0', "Retry-After": "900"}
    for kind in "info", "tree", "resolve":
        hub.refuse(429, limit, when=lambda request, _, kind=kind: request.kind == kind)
    assert "(HTTP 429); trying again in 1 s" in check_whole(fl, "org/data", hub)


def test_a_long_wait_is_shown_and_can_be_cancelled(fl, remote):
    url = remote.put("a.parquet", large("parquet", COUNT))
    remote.site.refuse(429, {"Retry-After": "299"}, when=in_the_middle)
    with subprocess.Popen(
        fl.command("export", url, "-o", "a.jsonl"), stderr=subprocess.PIPE
    ) as child:
        assert b"trying again in 300 s" in child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(60) != 0
    assert not os.listdir()


@pytest.mark.parametrize(
    "remote, status", [("hub", 502), ("web", 500), ("s3", 503)], indirect=["remote"]
)
def test_a_servers_error_is_retried(fl, remote, url, status):
    remote.site.refuse(status, AT_ONCE, when=in_the_middle)
    assert f"HTTP {status}" in check_whole(fl, url, remote.site)


@on("hub")
def test_a_server_that_stays_broken_is_named(fl, remote):
    url = remote.put("a.parquet", large("parquet", COUNT))
    remote.site.refuse(504, AT_ONCE, when=in_the_middle, times=50)
    check_nothing_is_written(fl, url, "a.parquet", "HTTP 504")
    assert len([request for request in remote.site.take() if request.status == 504]) == 6


@on("hub", "web")
@pytest.mark.parametrize("after", [-1, 1000])
def test_a_stall_is_given_up_and_retried(fl, remote, monkeypatch, after):
    for name in "HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT":
        monkeypatch.setenv(name, "1")
    url = remote.put("a.parquet", large("parquet", COUNT))
    remote.site.stall(after, in_the_middle)
    check_whole(fl, url, remote.site)


@on("web")
def test_a_stall_can_be_cancelled(fl, remote, url):
    if b"__tsan_init" in Path(fl.path).read_bytes():
        pytest.skip("TSan holds a signal back from a thread that waits for a mutex")
    remote.site.stall(1000, in_the_middle)
    with subprocess.Popen(fl.command("export", url, "-o", "a.jsonl")) as child:
        while remote.site.faults:
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.02)
        child.send_signal(signal.SIGINT)
        assert child.wait(8) != 0
    assert not os.listdir()


def test_a_cut_connection_goes_on(fl, remote, url):
    remote.site.cut(20_000, in_the_middle)
    check_whole(fl, url, remote.site)
    assert fetched(remote.site.take()) < 1.2 * len(large("jsonl", COUNT))


def test_a_cut_listing_is_asked_for_again(fl, hub):
    hub.page_size = 2
    hub.add("org/data", {f"train-{n}.jsonl": jsonl(rows(n, n + 1)) for n in range(5)})
    hub.cut(100, lambda request, _: "cursor" in request.query)
    assert fl.rows("export", "org/data") == rows(0, 5) and not hub.faults


def test_an_expired_link_is_resolved_again(fl, hub):
    def expire(reply):
        hub.expire_links()
        return reply

    hub.add("org/data", {"train.parquet": large("parquet", COUNT)})
    hub.fail(expire, carries_data)
    check_whole(fl, "org/data", hub)
    log = hub.take()
    assert 403 in {request.status for request in log}
    assert len([request for request in log if request.kind == "resolve"]) <= 5


def test_storage_that_refuses_every_link_is_named(fl, hub):
    hub.add("org/data", {"train.parquet": large("parquet", COUNT)})
    hub.refuse(403, when=lambda request, _: request.kind == "storage", times=99)
    check_nothing_is_written(fl, "org/data", "train.parquet", "403")
    assert len(hub.take()) < 20


def change_after_the_first_read(remote, body):
    def change(reply):
        remote.put("a.parquet", body)
        return reply

    remote.site.fail(change, carries_data)


@on("web", "s3")
def test_a_file_that_changes_midway_stops_the_run(fl, remote):
    url = remote.put("a.parquet", large("parquet", COUNT))
    change_after_the_first_read(remote, large("parquet", COUNT).replace(b"row", b"new"))
    check_nothing_is_written(fl, url, "a.parquet", "changed")
    assert all(row["text"].startswith("new") for row in fl.rows("export", url))


def test_a_change_is_seen_though_the_server_ignores_conditions(fl, web):
    def answer(request, answer=web.answer):
        del request.headers["If-Match"]
        reply = answer(request)
        if carries_data(request, reply):
            web.put("a.parquet", large("parquet", COUNT).replace(b"row", b"new"))
        return reply

    web.answer = answer
    check_nothing_is_written(fl, web.put("a.parquet", large("parquet", COUNT)), "changed")


@on("hub")
def test_a_commit_midway_changes_nothing(fl, remote):
    url = remote.put("a.parquet", large("parquet", COUNT))
    change_after_the_first_read(remote, parquet(rows(0, 1)))
    check_whole(fl, url, remote.site)


@on("hub", "web")
@pytest.mark.parametrize("is_cut", [False, True])
def test_a_server_without_ranges_is_read_once(fl, remote, url, is_cut):
    """Besides that, the first requests for a range are dropped."""
    remote.site.has_ranges = False
    remote.site.cut(300_000, times=is_cut)
    check_whole(fl, url, remote.site)
    assert len([request for request in remote.site.take() if request.sent]) <= 3 + is_cut


@on("web")
def test_a_body_without_a_length(fl, remote, url):
    def in_chunks(reply):
        body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(reply.body), reply.body)
        return Reply(200, {"Transfer-Encoding": "chunked", "Content-Length": None}, body, True)

    remote.site.has_ranges = False
    remote.site.fail(in_chunks, times=9)
    assert fl.run("export", url).stdout == large("jsonl", COUNT)


def test_a_server_that_refuses_head(fl, web):
    web.refuse(403, when=lambda request, _: request.method == "HEAD", times=9)
    assert fl.rows("export", web.put("a.parquet", parquet(rows(0, 3)))) == rows(0, 3)


def test_a_range_other_than_the_one_asked_for_is_not_taken(fl, web):
    body = large("parquet", COUNT)

    def shifted(reply):
        reply.headers["Content-Range"] = f"bytes 0-{len(reply.body) - 1}/{len(body)}"
        return Reply(206, reply.headers, body[: len(reply.body)], True)

    web.fail(shifted, lambda request, reply: in_the_middle(request, reply) and request.start)
    done = fl.run("export", web.put("a.parquet", body), status=None)
    assert "range" in done.stderr if done.returncode else done.stdout == large("jsonl", COUNT)


def test_a_damaged_file_does_not_reach_pythons_cache(fl, hub):
    hub.add("org/data", {"train.jsonl": jsonl(rows(0, 5))})

    def damage(reply):
        reply.body = bytes(reply.body).replace(b"row", b"bad")
        return reply

    hub.fail(damage, carries_data)
    check_nothing_is_written(fl, "org/data", "train.jsonl", "hash")
    assert fl.rows("export", "org/data") == rows(0, 5)


@pytest.mark.parametrize(
    "name, token, saying",
    [
        ("org/absent", None, ["private", "HF_TOKEN"]),
        ("org/private", None, ["private", "HF_TOKEN"]),
        ("org/private", "stranger", ["private"]),
        ("org/private", "mistyped", ["does not accept the token"]),
        ("org/gated", None, ["HF_TOKEN"]),
        ("org/gated", "stranger", ["accept its terms"]),
        ("hf://datasets/org/private@v9", "reader", ["no revision `v9`"]),
        ("hf://datasets/org/private/absent.csv", "reader", ["absent.csv"]),
    ],
)
def test_a_gated_or_missing_repository_says_what_to_do(fl, hub, monkeypatch, name, token, saying):
    hub.tokens = {"reader", "stranger"}
    files = {"README.md": "# Data\n", "train.parquet": parquet(rows(0, 3))}
    gated, private = hub.add("org/gated", files), hub.add("org/private", files)
    gated.is_gated = private.is_private = True
    gated.readers = private.readers = {"reader"}
    monkeypatch.setenv("HF_TOKEN", token or "")
    check_nothing_is_written(fl, name, "org/", *saying)
    assert len(hub.take()) < 8
    monkeypatch.setenv("HF_TOKEN", "reader")
    assert fl.rows("export", "org/gated") == fl.rows("export", "org/private") == rows(0, 3)


def test_a_used_up_quota_is_shown_and_not_retried(fl, hub):
    hub.add("org/data", {"train.parquet": parquet(rows(0, 3))})
    quota = {"X-Error-Code": "EgressLimitReached", "X-Error-Message": "The quota is used up"}
    hub.refuse(403, quota, when=lambda request, _: request.kind == "resolve", times=9)
    check_nothing_is_written(fl, "org/data", "The quota is used up")
    assert len(hub.faults) == 8


def test_a_missing_file_is_named(fl, remote):
    remote.put("a.csv", b"a\n1\n")
    check_nothing_is_written(fl, remote.url + "absent.csv", "absent.csv")


@pytest.mark.parametrize("path", ["../../../../out/train.jsonl", "a/../../../../../train.jsonl"])
def test_a_listed_path_cannot_leave_the_cache(fl, hub, tmp_path, path):
    hub.add("org/data", {path: jsonl(rows(0, 3))})
    fl.refuses("export", "org/data", saying="org/data")
    assert not list(tmp_path.rglob("train.jsonl"))


@pytest.mark.parametrize("kind", ["info", "tree"])
@pytest.mark.parametrize(
    "body", [b"<html>Sign in</html>", b'{"sha": "../up"}', b'[{"type": "file"}]']
)
def test_an_answer_that_is_not_the_hubs_is_refused(fl, hub, kind, body):
    hub.add("org/data", {"train.jsonl": jsonl(rows(0, 3))})
    hub.fail(lambda _: Reply(200, body=body), lambda request, _: request.kind == kind)
    check_nothing_is_written(fl, "org/data", "org/data")
    assert fl.rows("export", "org/data") == rows(0, 3)
    assert not Path(os.environ["HF_HOME"], "hub/datasets--org--data/up").exists()


def test_a_proxys_404_for_the_listing_is_not_remembered(fl, hub):
    hub.add("org/data", {"train.jsonl": jsonl(rows(0, 3))})
    hub.refuse(404, when=lambda request, _: request.kind == "tree")
    check_nothing_is_written(fl, "org/data", "404", "proxy")
    assert fl.rows("export", "org/data") == rows(0, 3)
