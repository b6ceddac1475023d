import hashlib
import http.server
import json
import os
import threading

import pytest

VOCABULARY = "[PAD]\n[UNK]\n[CLS]\n[SEP]\ni\nk\ncafe\n42\n##0kg\nsold\n東京\n##都\n都\nに\n##に\n"


def test_offsets_point_into_the_original_text(fl):
    fl.write("a.jsonl", [{"text": "🙂 Café İ \u212a"}])
    (row,) = fl.rows("tokenize", "a.jsonl", "--tokenizer", fl.write("vocab.txt", VOCABULARY))
    assert row["tokens"] == ["[CLS]", "[UNK]", "cafe", "i", "k", "[SEP]"]
    assert row["offsets"] == [[0, 0], [0, 1], [2, 6], [7, 8], [9, 10], [0, 0]]


def test_spans_are_counted_by_how_they_fit(fl):
    answers = [("sold", 0), ("420", 5), ("cafe", 11), ("cafe", 1)]
    fl.write(
        "a.jsonl",
        [
            {"text": "sold 420kg cafe", "answers": {"text": [t], "answer_start": [at]}}
            for t, at in answers
        ],
    )
    done = fl.run(
        "tokenize",
        "a.jsonl",
        "--tokenizer",
        fl.write("vocab.txt", VOCABULARY),
        "--spans",
        "answers",
        "--max-length",
        5,
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["start_positions"], row["end_positions"]) for row in rows[:3]] == [
        (1, 1),
        (2, 3),
        (0, 0),
    ]
    for part in (
        "whole tokens (row 0",
        "inside a token (row 1",
        "length limit (row 2",
        "offset (row 3",
    ):
        assert part in done.stderr


def test_an_unknown_component_is_refused_by_name(fl):
    model = {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "a"}
    fl.write("tokenizer.json", json.dumps({"normalizer": {"type": "Rot13"}, "model": model}))
    fl.refuses("tokenize", fl.write("a.txt", "a"), "--tokenizer", "tokenizer.json", saying="Rot13")


def test_a_recipe_notices_another_tokenizer(fl):
    fl.run(
        "tokenize",
        fl.write("a.txt", "k"),
        "--tokenizer",
        fl.write("vocab.txt", VOCABULARY),
        "--save-recipe",
        "r.fieldlens",
    )
    fl.write("vocab.txt", VOCABULARY + "more\n")
    assert "SHA-256 differs" in fl.run("run", "r.fieldlens").stderr


@pytest.mark.parametrize(
    "command, saying",
    [
        ("no-such-analyser", "no-such-analyser"),
        ("true", "true"),
        ("sh -c 'while read x; do echo other; echo EOS; done'", "make up"),
    ],
)
def test_a_failing_analyser_is_named(fl, command, saying):
    fl.refuses(
        "tokenize",
        fl.write("a.txt", "東京都に"),
        "--segmenter",
        "mecab",
        "--segmenter-command",
        command,
        saying=saying,
    )


def test_a_recipe_runs_no_command_unasked(fl):
    fl.run(
        "tokenize",
        fl.write("a.txt", "東京"),
        "--segmenter",
        "mecab",
        "--segmenter-command",
        "mecab",
        "--save-recipe",
        "r.fieldlens",
    )
    fl.refuses("run", "r.fieldlens", saying="--allow-commands")
    fl.run("run", "r.fieldlens", "--allow-commands")


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves vocab.txt of each model, in the way that the model's name says."""

    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        model, body = self.path.split("/")[2], VOCABULARY.encode()
        status, headers = (
            200,
            {"X-Repo-Commit": "c" * 40, "ETag": '"tag"', "Content-Length": len(body)},
        )
        if self.command == "GET":
            del headers["X-Repo-Commit"]
        if model in ("gated", "broken"):
            status, headers["X-Error-Code"] = (403, "GatedRepo") if model == "gated" else (500, "")
        elif not self.path.endswith("vocab.txt"):
            status, headers["X-Error-Code"] = 404, "EntryNotFound"
        elif model == "moved":
            status, headers["Location"] = (
                302,
                f"http://localhost:{self.server.server_port}/store/blob/vocab.txt",
            )
        elif model == "cut":
            body = body[:9]
        elif model == "altered":
            headers["X-Linked-Etag"] = hashlib.sha256(b"other").hexdigest()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(fl, monkeypatch):
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    for name in [
        name
        for name in os.environ
        if name.startswith(("HF_", "HUGGING")) or name.lower().endswith("_proxy")
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("HF_HOME", "home")
    monkeypatch.setenv("HF_TOKEN", "secret")
    fl.write("a.txt", "sold")
    yield server
    server.shutdown()
    server.server_close()


def test_a_model_is_downloaded_once_into_the_shared_cache(fl, hub):
    first = fl.rows("tokenize", "a.txt", "--tokenizer", "org/moved", "--save-recipe", "r.fieldlens")
    assert first[0]["input_ids"] == [2, 9, 3]
    assert (
        fl.files("home")[f"hub/models--org--moved/snapshots/{'c' * 40}/vocab.txt"]
        == VOCABULARY.encode()
    )
    assert {path.startswith("/store"): token for path, token in hub.asked} == {
        False: "Bearer secret",
        True: None,
    }
    assert not any(b"secret" in content for content in fl.files(".").values())
    fl.run("run", "r.fieldlens")
    hub.asked.clear()
    assert fl.rows("run", "r.fieldlens") == first and not hub.asked


@pytest.mark.parametrize(
    "model, saying",
    [("gated", "HF_TOKEN"), ("broken", "500"), ("cut", "org/cut"), ("altered", "hash")],
)
def test_a_failed_download_leaves_nothing(fl, hub, model, saying):
    fl.refuses("tokenize", "a.txt", "--tokenizer", f"org/{model}", saying=saying)
    assert list(fl.files(".")) == ["a.txt"]


def test_offline_asks_nothing(fl, hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    fl.refuses("tokenize", "a.txt", "--tokenizer", "org/plain", saying="HF_HUB_OFFLINE")
    assert not hub.asked


def test_a_tag_that_cannot_go_on_is_remarked_on(fl):
    fl.write("a.jsonl", [{"w": ["Brightwater"], "t": ["B-X"]}])
    done = fl.run("tokenize", "a.jsonl", "--field", "w", "--tags", "t", "--align", "all")
    assert "`B-X` has no I- tag" in done.stderr
