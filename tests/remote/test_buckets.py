"""S3, against a server that checks signatures."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import jsonl, parquet, rows
from servers import BUCKET, KEY, SECRET
from sites import refusal

BODY = jsonl(rows(0, 3))


def without_keys(**variables):
    kept = {name: value for name, value in os.environ.items() if "_ACCESS_KEY" not in name}
    return {**kept, **variables}


def test_keys_and_prefixes_with_any_characters(fl, s3):
    for name in "day=1", "a b", "a+b", "é日本", "a&b<c>'", "100%25", "a?b#c", "(a)!$,;:@~":
        assert fl.rows("export", s3.put(f"odd/{name}/{name}.jsonl", BODY)) == rows(0, 3), name
        assert fl.rows("export", f"s3://{BUCKET}/odd/{name}") == rows(0, 3), name


def test_a_folder_is_not_its_neighbours(fl, s3):
    s3.put("near/data/", b"")
    s3.put("near/data/day=7/train.parquet", parquet(rows(0, 1)))
    s3.put("near/data-old/train.parquet", parquet(rows(1, 2)))
    for name in "near/data", "near/data/":
        assert fl.rows("export", f"s3://{BUCKET}/{name}", "--fields", "id,day") == [
            {"id": 0, "day": 7}
        ]
    fl.refuses("export", f"s3://{BUCKET}/near/dat", saying="near/dat")


def test_more_than_a_thousand_keys(fl, s3):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: s3.put(f"many/b &+={n:04}.md", b""), range(1000)))
    s3.put("many/a.jsonl", jsonl(rows(0, 1)))
    s3.put("many/c.jsonl", jsonl(rows(1, 2)))
    assert fl.rows("export", f"s3://{BUCKET}/many") == rows(0, 2)
    assert any("continuation-token" in request.query for request in s3.take())


@pytest.mark.parametrize("status", [301, 400])
def test_a_wrong_region_is_signed_for_again(fl, s3, status):
    def is_elsewhere(request, _):
        return "/eu-west-3/s3/" not in request.headers["Authorization"]

    url = s3.put("region/a.jsonl", BODY)
    s3.refuse(status, {"x-amz-bucket-region": "eu-west-3"}, when=is_elsewhere, times=9)
    assert fl.rows("export", url) == rows(0, 3) and len(s3.faults) >= 7
    s3.take()
    s3.refuse(status, {"x-amz-bucket-region": "ap-south-1"}, times=99)
    fl.refuses("export", url + "x", saying="region")
    assert len(s3.take()) <= 4


def test_keys_and_region_from_a_profile(fl, s3):
    url = s3.put("profile/a.jsonl", BODY)
    keys = "aws_access_key_id = {}\r\naws_secret_access_key={}\r\n".format
    text = f"[default]\r\n{keys(KEY, 'wrong')}\r\n# ours\r\n[work]\r\n{keys(KEY, SECRET)}"
    fl.write(os.environ["AWS_SHARED_CREDENTIALS_FILE"], text)
    fl.write(
        os.environ["AWS_CONFIG_FILE"], "[default]\nregion = a-1\n[profile work]\nregion = b-2\n"
    )
    fl.run("export", url, status=1, env=without_keys())
    for region, variables in [
        ("b-2", {}),
        ("c-3", {"AWS_DEFAULT_REGION": "c-3"}),
        ("d-4", {"AWS_DEFAULT_REGION": "c-3", "AWS_REGION": "d-4"}),
    ]:
        assert fl.rows("export", url, env=without_keys(AWS_PROFILE="work", **variables)) == rows(
            0, 3
        )
        assert f"/{region}/s3/" in s3.take()[-1].headers["Authorization"]
    fl.refuses("export", url, saying="wrok", env=without_keys(AWS_PROFILE="wrok"))


def test_without_keys_a_request_is_unsigned(fl, s3):
    assert fl.rows("export", s3.put("public/a.jsonl", BODY), env=without_keys()) == rows(0, 3)
    assert not any("Authorization" in request.headers for request in s3.take())
    url = s3.put("closed/a.jsonl", BODY)
    fl.refuses("export", url, saying=[url, "AWS_ACCESS_KEY_ID"], env=without_keys())


def test_a_wrong_key_or_bucket_is_named(fl, s3):
    url = s3.put("wrong/a.jsonl", BODY)
    for variable, code in [
        ("AWS_SECRET_ACCESS_KEY", "SignatureDoesNotMatch"),
        ("AWS_ACCESS_KEY_ID", "InvalidAccessKeyId"),
    ]:
        fl.refuses("export", url, saying=[url, code], env={**os.environ, variable: "mistyped"})
    fl.refuses("export", "s3://absent/a.jsonl", saying="s3://absent")


def test_the_endpoint_for_s3_outranks_the_general_one(fl, s3, web):
    variables = {"AWS_ENDPOINT_URL": web.url, "AWS_ENDPOINT_URL_S3": s3.url + "/"}
    url = s3.put("endpoint/a.jsonl", BODY)
    assert fl.rows("export", url, env={**os.environ, **variables}) == rows(0, 3) and not web.take()


def test_a_listing_that_is_told_to_slow_down(fl, s3):
    s3.put("slow/a.jsonl", BODY)
    slow_down = refusal(503, body=b"<Error><Code>SlowDown</Code></Error>")
    s3.fail(slow_down, lambda request, _: request.kind == "tree")
    assert fl.rows("export", f"s3://{BUCKET}/slow/") == rows(0, 3) and not s3.faults


def test_dots_in_a_key_are_signed_and_sent_as_they_are(fl, web, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", web.url)
    fl.run("export", f"s3://{BUCKET}/a/../b.jsonl", status=1)
    first = web.take()[0]
    assert first.target == f"/{BUCKET}/a/../b.jsonl" and KEY in first.headers["Authorization"]
