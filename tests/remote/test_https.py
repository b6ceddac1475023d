"""HTTPS, against nginx."""

import os

from samples import jsonl, large, parquet, rows

BODY = jsonl(rows(0, 3))


def sent(log):
    return sum(request["sent"] for request in log)


def test_parquet_by_ranges(fl, https):
    body = large("parquet")
    url = https.put("ranges/a é.parquet", body)
    assert fl.rows("export", url + "?download=x.csv", "--fields", "id") == [
        {"id": n} for n in range(4000)
    ]
    assert 0 < sent(https.take()) < len(body) / 10
    assert fl.run("export", url).stdout == large("jsonl")


def test_without_ranges_the_file_is_fetched_whole(fl, https):
    for extension in "parquet", "csv":
        https.put(f"a.{extension}", large(extension, 1000))
        assert fl.run("export", f"{https.url}/whole/a.{extension}").stdout == large("jsonl", 1000)


def test_a_folder_through_its_index(fl, https):
    https.put("folder/data/train a&b.parquet", parquet(rows(0, 3)))
    https.put(f"folder/data/test-{'long' * 20}é.parquet", parquet(rows(3, 5)))
    https.put("other/train.parquet", parquet(rows(5, 9)))
    assert fl.rows("export", f"{https.url}/folder/", "--split", "train") == rows(0, 3)
    assert fl.rows("export", f"{https.url}/folder/", "--split", "test") == rows(3, 5)


def test_connections_are_reused(fl, https):
    for n in range(60):
        https.put(f"many/train-{n:02}.jsonl", jsonl(rows(n, n + 1)))
    assert fl.rows("export", f"{https.url}/many/") == rows(0, 60)
    log = https.take()
    assert len({request["connection"] for request in log}) < len(log) / 3


def test_a_certificate_that_is_not_trusted_is_refused_at_once(fl, nginx):
    done = fl.run("export", nginx.put("trust.jsonl", BODY), status=1)
    assert "certificate" in done.stderr and "trying again" not in done.stderr


def test_the_certificates_of_s3(fl, nginx):
    nginx.put("bucket/a.jsonl", BODY)
    endpoint = {**os.environ, "AWS_ENDPOINT_URL": nginx.url}
    fl.refuses("export", "s3://bucket/a.jsonl", saying="certificate", env=endpoint)
    trusting = {**endpoint, "AWS_CA_BUNDLE": str(nginx.certificate)}
    assert fl.rows("export", "s3://bucket/a.jsonl", env=trusting) == rows(0, 3)


def test_a_redirect_is_followed_but_not_down_to_http(fl, https):
    https.put("redirected.jsonl", BODY)
    assert fl.rows("export", f"{https.url}/moved/redirected.jsonl") == rows(0, 3)
    fl.refuses("export", f"{https.url}/down/redirected.jsonl", saying="HTTPS")
    assert {request["scheme"] for request in https.take()} == {"https"}


def test_a_redirect_to_another_scheme_or_in_a_circle_is_refused(fl, web):
    web.redirects["local.jsonl"] = "file://" + os.path.abspath(fl.write("mine.jsonl", BODY))
    web.redirects["circle.jsonl"] = "/circle.jsonl"
    fl.refuses("export", f"{web.url}/local.jsonl", saying="neither HTTP nor HTTPS")
    fl.refuses("export", f"{web.url}/circle.jsonl", saying="redirect")


def test_a_password_in_the_url(fl, https):
    https.put("secret.jsonl", BODY)
    url = f"{https.url}/locked/secret.jsonl"
    fl.refuses("export", url, saying=[url, "401"])
    assert fl.rows("export", url.replace("//", "//reader:opensesame@")) == rows(0, 3)
