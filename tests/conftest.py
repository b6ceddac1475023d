"""What all the Python tests share: the program, the samples, and a folder to work in."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from hub import Hub

ROOT = Path(__file__).resolve().parents[1]

# Under nohup or in the background these are ignored, and the program would leave them so.
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)


class Program:
    path = os.environ.get("FIELDLENS", str(ROOT / "build" / "fieldlens"))
    root = ROOT
    data = ROOT / "data"
    reviews = data / "reviews.csv"

    def command(self, *words):
        return [self.path, *map(str, words)]

    def run(self, *words, status=0, **options):
        done = subprocess.run(
            self.command(*words), capture_output=True, timeout=300, check=False, **options
        )
        done.stderr = done.stderr.decode(errors="replace")
        assert done.returncode in ((0, 1) if status is None else (status,)), done.stderr
        assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
        return done

    def rows(self, *words, **options):
        return [json.loads(line) for line in self.run(*words, **options).stdout.splitlines()]

    def refuses(self, *words, saying, status=1, **options):
        message = self.run(*words, status=status, **options).stderr
        for part in [saying] if isinstance(saying, str) else saying:
            assert part in message

    @property
    def is_sanitized(self):
        return b"san_init" in Path(self.path).read_bytes()

    @staticmethod
    def write(name, content):
        """Text, bytes, or a list of rows as JSON Lines."""
        if isinstance(content, list):
            content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    @staticmethod
    def read(name):
        return [json.loads(line) for line in Path(name).read_bytes().splitlines()]

    @staticmethod
    def files(folder):
        return {
            str(p.relative_to(folder)): p.read_bytes()
            for p in Path(folder).rglob("*")
            if p.is_file()
        }


def pytest_configure(config):
    config.addinivalue_line("markers", "hub: downloads models, into the user's own cache")


def pytest_collection_modifyitems(items):
    """FIELDLENS_TESTS names a file of the tests to run, as .ci/threads.c lists them."""
    if path := os.environ.get("FIELDLENS_TESTS"):
        listed = {line.rpartition(" (")[0] for line in Path(path).read_text().splitlines()}
        items[:] = [item for item in items if item.nodeid in listed]


@pytest.fixture
def fl(request, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    if not request.node.get_closest_marker("hub"):
        for name in "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN_PATH":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
    # A missing `a/b` is a dataset's name, which only the stand-in may be asked for.
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    return Program()


@pytest.fixture
def hub(fl, tmp_path, monkeypatch):
    for name in list(os.environ):
        if re.match("HF_|HUGGING|TRANSFORMERS|.*_proxy$", name, re.IGNORECASE):
            monkeypatch.delenv(name)
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
        yield hub
