"""Models by name, from a hub of our own."""

import fcntl
import hashlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from disks import without
from hub import git_id
from sites import Reply, carries_data

OLD, NEW = "a" * 40, "b" * 40
CACHED = Path("home/hub/models--org--model")


def vocabulary(*words):
    return "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, ""]).encode()


@pytest.fixture(autouse=True)
def model(fl, hub, monkeypatch):
    model = hub.add("org/model", {"vocab.txt": vocabulary("sold")}, "model", commit=OLD)
    model.commit({"vocab.txt": vocabulary("new", "sold")}, "refs/pr/1", NEW)
    hub.renamed["org/renamed"] = "org/model"
    monkeypatch.setenv("HF_ENDPOINT", hub.url + "/")
    monkeypatch.setenv("HF_HOME", "home")
    monkeypatch.setenv("HF_TOKEN", " secret\n")
    fl.write("a.txt", "sold")
    return model


def words(model="org/model"):
    return "tokenize", "a.txt", "--tokenizer", model


def sold(fl, model="org/model", *flags, **options):
    """The id of the one word, which tells the commit."""
    return fl.rows(*words(model), *flags, **options)[0]["input_ids"][1]


def blobs():
    return [path.name for path in CACHED.glob("blobs/*")]


def test_a_model_goes_into_pythons_cache_over_one_connection(fl, hub):
    assert sold(fl, "org/model", "--save-recipe", "r.fieldlens") == 5
    assert (CACHED / "refs/main").read_text() == OLD
    link = CACHED / "snapshots" / OLD / "vocab.txt"
    assert os.readlink(link) == f"../../blobs/{git_id(link.read_bytes())}"
    assert (CACHED / ".no_exist" / OLD / "tokenizer.json").read_bytes() == b""
    asked = hub.take()
    assert len({request.connection for request in asked}) == 1
    assert {request.headers["Authorization"] for request in asked} == {"Bearer secret"}
    assert [OLD in request.path for request in asked] == [False] + [True] * (len(asked) - 1)
    assert not any(b"secret" in content for content in fl.files(".").values())


def test_a_branch_is_asked_for_once_a_run_and_a_commit_never(fl, hub, model):
    assert sold(fl) == 5
    hub.take()
    assert sold(fl) == 5 and [request.method for request in hub.take()] == ["HEAD"]
    model.refs["main"] = NEW
    assert sold(fl) == 6 and (CACHED / "refs/main").read_text() == NEW
    hub.take()
    assert sold(fl, f"org/model@{OLD}") == 5 and not hub.take()


def test_a_revision_with_slashes_and_a_renamed_model(fl, hub):
    assert sold(fl, "org/model@refs/pr/1") == 6
    assert "/resolve/refs%2Fpr%2F1/" in hub.take()[0].path
    assert sold(fl, "org/renamed") == 5
    fl.refuses(*words("org/model@v9"), saying="no revision `v9`")


def test_an_unchanged_file_is_not_fetched_for_a_new_commit(fl, hub, model):
    model.commits[NEW] = model.commits[OLD]
    sold(fl)
    model.refs["main"] = NEW
    hub.take()
    assert sold(fl) == 5 and {request.method for request in hub.take()} == {"HEAD"}


def test_the_token_stays_with_the_hub(fl, hub, model):
    model.commits[OLD]["vocab.txt"].is_large = True
    assert sold(fl) == 5
    assert blobs() == [hashlib.sha256(vocabulary("sold")).hexdigest()]
    assert {(request.port, request.headers.get("Authorization")) for request in hub.take()} == {
        (hub.port, "Bearer secret"),
        (hub.storage_port, None),
    }


def test_a_bare_404_is_not_remembered(fl, hub, model):
    hub.names_errors = False
    assert sold(fl) == 5 and not (CACHED / ".no_exist").exists()
    model.put(OLD, "tokenizer_config.json", b"{")
    fl.refuses(*words(), saying="tokenizer_config.json")


@pytest.mark.parametrize("status", [None, 401, 429, 503])
def test_the_cache_serves_at_once_when_the_hub_does_not(fl, hub, status):
    sold(fl)
    hub.take()
    hub.refuse(status, times=9)
    if not status:
        hub.stop()
    done = fl.run(*words())
    assert b"[2,5,3]" in done.stdout and "cached copy (commit aaaaaaa)" in done.stderr
    assert len(hub.take()) == bool(status)


def test_limits_and_faults_are_waited_out(fl, hub):
    hub.refuse(503)
    hub.refuse(429, {"RateLimit": '"api";r=0;t=0', "Retry-After": "900"})
    hub.refuse(502, {"Retry-After": "0"})
    said = fl.run(*words()).stderr
    assert all(f"(HTTP {status}); trying again in 1 s" in said for status in (503, 429, 502))


def test_five_retries_are_the_most(fl, hub):
    hub.refuse(500, {"Retry-After": "0"}, times=9)
    fl.refuses(*words(), saying=["org/model", "HTTP 500"])
    assert len(hub.take()) == 6 and list(fl.files(".")) == ["a.txt"]


def test_a_wait_is_shown_and_can_be_cancelled(fl, hub):
    hub.refuse(429, {"Retry-After": "299"})
    with subprocess.Popen(fl.command(*words()), stderr=subprocess.PIPE) as child:
        assert b"trying again in 300 s" in child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(60) != 0


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_broken_download_goes_on_or_starts_again(fl, hub, has_ranges):
    hub.has_ranges = has_ranges
    hub.cut(9)
    assert sold(fl) == 5
    assert [request.headers.get("Range") for request in hub.take() if request.method == "GET"] == [
        None,
        "bytes=9-",
    ]


@pytest.mark.parametrize("redirects", [False, True])
@pytest.mark.parametrize(
    "alter, saying", [(bytes.upper, "hash"), (lambda body: body[1:], "the hub gave 36")]
)
def test_a_damaged_download_is_not_kept(fl, hub, model, redirects, alter, saying):
    model.commits[OLD]["vocab.txt"].is_large = redirects
    hub.fail(lambda reply: Reply(200, reply.headers, alter(reply.body)), carries_data)
    fl.refuses(*words(), saying=["vocab.txt", saying])
    assert not blobs() and not (CACHED / "refs").exists()


@pytest.mark.parametrize(
    "status, headers, saying",
    [
        (401, {}, "no such model or keeps it private"),
        (404, {"X-Error-Code": "RepoNotFound"}, "no such model or keeps it private"),
        (401, {"X-Error-Message": "Invalid credentials in header"}, "does not accept the token"),
        (401, {"X-Error-Code": "GatedRepo"}, "set HF_TOKEN"),
        (403, {"X-Error-Code": "GatedRepo"}, "accept its terms"),
        (403, {"X-Error-Message": "The quota is used up"}, "The quota is used up"),
        (200, {}, "not from a model hub"),
        (200, {"X-Repo-Commit": "../up", "ETag": "tag"}, "not from a model hub"),
        (302, {"Location": "file:///dev/null"}, "neither HTTP nor HTTPS"),
    ],
)
def test_a_refusal_says_what_to_do(fl, hub, status, headers, saying):
    hub.refuse(status, headers)
    fl.refuses(*words(), saying=["org/model", saying])
    assert len(hub.take()) == 1 and list(fl.files(".")) == ["a.txt"]


@pytest.mark.parametrize("variable", ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])
def test_offline_asks_nothing(fl, hub, variable):
    offline = {**os.environ, variable: "Yes"}
    fl.refuses(*words(), saying=variable, env=offline)
    assert not hub.take()
    sold(fl)
    hub.take()
    assert sold(fl, env=offline) == 5 and not hub.take()


def test_a_cache_that_lacks_the_configuration_is_named(fl, hub, model):
    model.put(OLD, "tokenizer_config.json", b'{"do_lower_case": false}')
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    sold(fl)
    assert "warning" not in fl.run(*words(), env=offline).stderr
    (CACHED / "snapshots" / OLD / "tokenizer_config.json").unlink()
    assert fl.run(*words(), env=offline).stderr.count("lacks tokenizer_config.json") == 1


def test_tokens_and_the_cache_follow_the_environment(fl, hub, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setenv("HOME", str(Path("me").absolute()))
    monkeypatch.setenv("PART", "x")
    monkeypatch.setenv("HF_HOME", "~/${PART}/$PART.$UNSET_NAME")
    home = Path("me/x/x.$UNSET_NAME")
    fl.write(home / "token", "saved\n")
    sold(fl)
    assert hub.take()[0].headers["Authorization"] == "Bearer saved"
    assert (home / "hub/models--org--model").is_dir() and not Path("~").exists()
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "on")
    sold(fl)
    assert "Authorization" not in hub.take()[0].headers


@pytest.mark.parametrize("is_asked", [False, True])
def test_without_links_the_file_itself_is_in_the_snapshot(fl, hub, is_asked):
    env = {**os.environ, "HF_HUB_DISABLE_SYMLINKS": "1"} if is_asked else without("symlink")
    assert sold(fl, env=env) == 5
    assert not (CACHED / "snapshots" / OLD / "vocab.txt").is_symlink() and not blobs()


def test_a_download_waits_for_pythons_lock(fl, hub):
    body = vocabulary("sold")
    path = fl.write(f"home/hub/.locks/{CACHED.name}/{git_id(body)}.lock", "")
    with open(path) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        child = subprocess.Popen(fl.command(*words()), stdout=subprocess.PIPE)
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        fl.write(CACHED / "blobs" / git_id(body), body)
    assert b"[2,5,3]" in child.communicate()[0]
    assert {request.method for request in hub.take()} == {"HEAD"}
