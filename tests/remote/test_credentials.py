"""A credential goes to its own host, and into nothing that is written or said."""

import io
import json
import os
import zipfile
from pathlib import Path

import pytest
from samples import jsonl, parquet, rows
from servers import KEY, SECRET
from sites import Reply, carries_data

TOKEN = "hf_TheUsersToken"
BODY = parquet(rows(0, 9))


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    monkeypatch.setenv("AWS_SESSION_TOKEN", "")


def authorizations(log):
    return {request.headers.get("Authorization") for request in log}


def check_no_trace(fl, site, url, *secrets):
    """Of a run that is retried, and one that fails."""
    site.refuse(503, {"Retry-After": "0"}, when=carries_data)
    said = fl.run(
        "split", url, "--test-size", 2, "-o", "out", "--save-recipe", "r.fieldlens"
    ).stderr
    said += str(fl.run("info", url)) + str(fl.run("cache").stdout)
    said = said.replace(url, "", 1)  # the words that were typed
    said += fl.run("export", url, "--fields", "absent", status=1).stderr
    written = fl.files("..")
    fl.run("cache", "--clear")
    site.refuse(400, times=9)
    said += fl.run("export", url, status=None).stderr
    for secret in secrets:
        assert secret not in said
        assert not [name for name in written if secret.encode() in written[name] + name.encode()]


def test_the_token_goes_to_the_hub_alone(fl, hub, web):
    hub.add("org/data", {"README.md": "# Data\n", "train.parquet": BODY})
    check_no_trace(fl, hub, "org/data", TOKEN, hub.link_signature)
    assert {(request.port, request.headers.get("Authorization")) for request in hub.take()} == {
        (hub.port, f"Bearer {TOKEN}"),
        (hub.storage_port, None),
    }
    fl.run("export", web.put("a.parquet", BODY))
    assert authorizations(web.take()) == {None}


def test_the_token_does_not_follow_a_listing_elsewhere(fl, hub, web):
    def elsewhere(reply):
        reply.headers["Link"] = f'<{web.put("page", b"[]")}>; rel="next"'
        return reply

    hub.add("org/data", {"train.parquet": BODY})
    hub.fail(elsewhere, lambda request, _: request.kind == "tree")
    fl.run("export", "org/data", status=None)
    assert not hub.faults and authorizations(web.take()) <= {None}


def test_a_url_of_the_hub_gets_the_token(fl, hub):
    private = hub.add("org/data", {"train.parquet": BODY})
    private.is_private, private.readers = True, {TOKEN}
    assert fl.rows("export", f"{hub.url}/datasets/org/data/resolve/main/train.parquet") == rows(
        0, 9
    )
    assert authorizations(each for each in hub.take() if each.kind == "storage") == {None}


def test_no_implicit_token(fl, hub):
    hub.add("org/data", {"train.parquet": BODY})
    fl.run("export", "org/data", env={**os.environ, "HF_HUB_DISABLE_IMPLICIT_TOKEN": "yes"})
    assert authorizations(hub.take()) == {None}


def test_a_urls_password_and_signature_are_sent_but_not_kept(fl, web):
    url = web.put("a.parquet", BODY).replace("//", "//me:opensesame@") + "?X-Amz-Signature=f00dfeed"
    check_no_trace(fl, web, url, "opensesame", "f00dfeed")
    log = web.take()
    assert authorizations(log) == {"Basic bWU6b3BlbnNlc2FtZQ=="}
    assert {request.query["X-Amz-Signature"] for request in log} == {"f00dfeed"}
    web.faults.clear()
    fl.refuses("run", "r.fieldlens", saying="again")


def test_the_password_of_an_other_side_is_not_kept(fl, web):
    url = web.put("a.jsonl", jsonl(rows(0, 3))).replace("//", "//me:opensesame@")
    mine = fl.write("mine.jsonl", rows(0, 9))
    done = [
        fl.run("export", mine, "--decontaminate", url, "--field", "text", "--folder", "-o", "out"),
        fl.run("check", mine, "--against", url, "--against", mine, "--json"),
        fl.run("check", mine, "--against", url),
    ]
    said = [each.stdout + each.stderr.encode() for each in done]
    assert not any(b"opensesame" in text for text in [*said, *fl.files("..").values()])


def test_a_password_does_not_follow_a_redirect_to_another_host(fl, hub, web):
    hub.add("org/data", {"train.parquet": BODY})
    web.redirects["a.parquet"] = f"{hub.url}/datasets/org/data/resolve/main/train.parquet"
    assert fl.rows("export", web.url.replace("//", "//me:opensesame@") + "/a.parquet") == rows(0, 9)
    assert authorizations(hub.take()) <= {None, f"Bearer {TOKEN}"}


def test_the_keys_of_s3_stay_with_s3(fl, s3, web, monkeypatch):
    url = s3.put("keys/a.parquet", BODY)
    check_no_trace(fl, s3, url, KEY, SECRET, "Signature=")
    assert all(text.startswith("AWS4-HMAC-SHA256") for text in authorizations(s3.take()))

    monkeypatch.setenv("AWS_SESSION_TOKEN", "for-this-hour")
    s3.faults.clear()
    s3.fail(lambda _: Reply(307, {"Location": web.put("a.parquet", BODY)}), times=9)
    fl.run("export", url, status=None)
    fl.run("export", web.put("b.parquet", BODY))
    assert s3.take()[0].headers["x-amz-security-token"] == "for-this-hour"
    sent = json.dumps([dict(request.headers) for request in web.take()])
    assert "for-this-hour" not in sent and KEY not in sent


@pytest.mark.parametrize("mark", "/?#")
def test_a_password_that_breaks_its_url_is_not_shown(fl, web, mark):
    url = web.put("a.jsonl", b"{}").replace("//", f"//me:open{mark}sesame@")
    message = fl.run("export", url, status=1).stderr
    assert "***@" in message and "sesame" not in message


@pytest.mark.parametrize("secret", ["opensesame", "open/sesame"])
def test_keys_in_a_buckets_address_are_not_shown(fl, secret):
    message = fl.run("export", f"s3://{KEY}:{secret}@bucket/a.jsonl", status=1).stderr
    assert "s3://***@bucket/a.jsonl" in message and "sesame" not in message


def test_a_password_serves_the_archive_of_a_member(fl, web):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.jsonl", jsonl(rows(0, 2)))
        archive.writestr("b.jsonl", jsonl(rows(2, 5)))
    url = web.put("data.zip", file.getvalue()).replace("//", "//me:opensesame@")
    assert fl.rows("export", url + "/b.jsonl") == rows(2, 5)
    assert authorizations(web.take()) == {"Basic bWU6b3BlbnNlc2FtZQ=="}


def test_a_password_serves_both_token_files(fl, web):
    source, model = fl.write("a.jsonl", rows(0, 5)), ("--tokenizer", "builtin")
    fl.run("tokenize", source, *model, "--field", "text", "--to", "megatron", "-o", "a.bin")
    urls = [web.put(name, Path(name).read_bytes()) for name in ("a.bin", "a.idx")]
    expected = fl.rows("export", "a.bin", *model)
    for url in urls:
        assert fl.rows("export", url.replace("//", "//me:opensesame@"), *model) == expected
    assert authorizations(web.take()) == {"Basic bWU6b3BlbnNlc2FtZQ=="}


def test_a_password_serves_no_other_masked_address(fl, web):
    typed = web.put("a.jsonl", jsonl(rows(0, 2))).replace("//", "//me:opensesame@")
    masked = web.put("b.jsonl", jsonl(rows(2, 4))).replace("//", "//***@")
    fl.refuses("export", typed, masked, saying="again")
    assert "b.jsonl" not in {request.file for request in web.take()}
