"""The servers do check what the other tests rely on them to check."""

import ssl
import urllib.error
import urllib.request

import pytest
from samples import parquet, rows
from servers import BUCKET


def test_seaweed_checks_signatures(seaweed):
    seaweed.put("checked/a b+é=", b"content")
    path = f"{BUCKET}/checked/a b+é="
    assert seaweed.ask("GET", path) == (200, b"content")
    for secret, code in ("wrong", b"SignatureDoesNotMatch"), (None, b"AccessDenied"):
        status, said = seaweed.ask("GET", path, secret=secret)
        assert status == 403 and code in said


def test_nginx_has_a_certificate_of_its_own_and_a_place_without_ranges(nginx):
    nginx.put("digits", b"0123456789")

    def get(path, trusted):
        request = urllib.request.Request(nginx.url + path, headers={"Range": "bytes=2-3"})
        with urllib.request.urlopen(
            request, context=ssl.create_default_context(cafile=trusted)
        ) as answer:
            return answer.status, answer.read()

    assert get("/digits", nginx.certificate) == (206, b"23")
    assert get("/whole/digits", nginx.certificate) == (200, b"0123456789")
    with pytest.raises(urllib.error.URLError, match="CERTIFICATE_VERIFY_FAILED"):
        get("/digits", None)


def test_the_samples_are_parquet(fl):
    assert fl.rows("export", fl.write("a.parquet", parquet(rows(0, 99), 5))) == rows(0, 99)
