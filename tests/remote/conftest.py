import os
import re
import shutil
import uuid

import pytest
from screens.conftest import term  # noqa: F401
from servers import BUCKET, Nginx, Relay, Seaweed, aws_environment
from sites import Web


@pytest.fixture(autouse=True)
def loopback(hub, tmp_path, monkeypatch):
    """Every name leads to a server of the test's own, and every cache starts empty."""
    for name in list(os.environ):
        if re.match("AWS_|FIELDLENS_CACHE", name):
            monkeypatch.delenv(name)
    for name, value in aws_environment(hub.url, tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def started(server, program, tmp_path_factory):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH; conda-forge has it in {server.package}")
    return server(tmp_path_factory.mktemp(program))


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory):
    with started(Seaweed, "weed", tmp_path_factory) as server:
        yield server


@pytest.fixture(scope="session")
def nginx(tmp_path_factory):
    with started(Nginx, "nginx", tmp_path_factory) as server:
        yield server


@pytest.fixture
def https(nginx, monkeypatch):
    for name in "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE":
        monkeypatch.setenv(name, str(nginx.certificate))
    nginx.take()
    return nginx


@pytest.fixture
def s3(seaweed, monkeypatch):
    with Relay(seaweed) as relay:
        monkeypatch.setenv("AWS_ENDPOINT_URL", relay.url)
        yield relay


@pytest.fixture
def web():
    with Web() as site:
        yield site


class Remote:
    """A folder on a server of any kind. `url` names it, and `site` has the log and the faults."""

    def __init__(self, kind, site):
        self.kind, self.site, self.folder, self.files = kind, site, uuid.uuid4().hex[:8], {}
        if kind == "hub":
            self.repository, self.url = site.add("org/data", {}), "hf://datasets/org/data/"
        else:
            self.url = f"{f's3://{BUCKET}' if kind == 's3' else site.url}/{self.folder}/"

    def put(self, path, body):
        self.files[path] = body
        if self.kind == "hub":
            self.repository.commit(self.files)
        else:
            self.site.put(f"{self.folder}/{path}", body)
        return self.url + path

    def put_all(self, files):
        for path, body in files.items():
            self.put(path, body)
        return self.url


@pytest.fixture(params=["hub", "web", "s3"])
def remote(request):
    return Remote(request.param, request.getfixturevalue(request.param))
