"""The wheel or the bundle, in the minimal root that tests/packages/run makes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from screens.conftest import term  # noqa: F401

sys.path.append(str(Path(__file__).parents[1] / "remote"))
from servers import Nginx

TRIAL, PREFIX = Path(os.environ["TRIAL"]), os.environ["PREFIX"]
# ruff: noqa: F811


def outside(path):
    return TRIAL / "home" / Path(path).relative_to("/home/user")


def python(*words):
    enter = [Path(__file__).with_name("enter"), "--ro-bind", TRIAL / "python", "/opt/python"]
    enter += ["--setenv", "LD_LIBRARY_PATH", "/opt/python/lib"]  # pyarrow needs libstdc++
    return subprocess.check_output([*enter, "/opt/python/bin/python", *words], text=True)


def test_the_root_is_old_and_the_user_plain():
    script = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'), os.getuid(), *os.listdir('/usr'))"
    assert sorted(python("-c", script).split()) == ["1000", "2.28", "glibc", "lib", "lib64"]


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_the_tutorial_from_the_picker_through_every_screen(fl, term, size):
    term.start(size=size, sees="reviews.csv sample").type("reviews").keys("Enter").see("1/600")
    term.keys("&").type("text").keys("Enter").see("/597")
    term.keys("2").see("[2 Fields]", "exact counts")
    term.keys("3 Enter").type("{{ text }} Good or bad? ||| {{ label }}").see("597 rendered")
    term.keys("Escape 4 l").see("[4 Tokens]", "token 1: code points")
    term.keys("5 Enter").type("0.2").keys("Enter j j Enter 5 Enter j Enter").type("label")
    term.keys("Enter").see("test 120", "fold 4", "the same text").keys("x")
    term.see("train 470").keys("6").see("batch 0: input_ids")
    term.keys("w").see("5 pairs").keys("Enter").see("Wrote reviews-v1")
    assert len(fl.read("reviews-v1/test.jsonl")) == 120


@pytest.mark.parametrize("name", ["xterm-256color", "screen", "tmux-256color", "alacritty"])
def test_common_terminals_need_no_terminfo(fl, term, name):
    term.start(fl.reviews, before=f"TERM={name}").see("1/600", "│").keys("Down").see("2/600")


@pytest.mark.parametrize("folder", ["/etc/terminfo", "/lib/terminfo", "/usr/share/terminfo"])
def test_a_terminal_that_only_the_system_knows(fl, term, folder):
    term.start(fl.reviews, before="TERM=rare", sees="cannot draw on the terminal `rare`")
    usr = TRIAL / "root/usr"
    mounts = f"--tmpfs /usr --ro-bind {usr}/lib64 /usr/lib64"
    mounts += f" --ro-bind /lib/terminfo/x/xterm {folder}/r/rare"
    term.start(fl.reviews, before=f"TERM=rare ENTER='{mounts}'").see("1/600")


@pytest.fixture(scope="module")
def nginx(tmp_path_factory):
    with Nginx(tmp_path_factory.mktemp("nginx")) as server:
        yield server


@pytest.mark.parametrize(
    "path",
    [
        "/etc/ssl/certs/ca-certificates.crt",
        "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "/etc/ssl/ca-bundle.pem",
        "/etc/ssl/cert.pem",
    ],
)
def test_the_certificates_of_each_distribution(fl, nginx, monkeypatch, path):
    monkeypatch.setenv("XDG_CACHE_HOME", os.getcwd())
    url = nginx.put("a.jsonl", b'{"a": 1}\n')
    fl.refuses("export", url, saying="SSL_CERT_FILE")
    monkeypatch.setenv("ENTER", f"--ro-bind {nginx.certificate} {path}")
    assert fl.rows("export", url) == [{"a": 1}]


def test_a_model_is_downloaded(fl, hub):
    hub.add("org/model", {"vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\nhello\n"}, "model")
    rows = fl.rows("tokenize", fl.write("a.jsonl", [{"text": "hello"}]), "--tokenizer", "org/model")
    assert rows[0]["input_ids"] == [2, 4, 3]


def test_the_libraries_of_a_cluster_s_modules_are_passed_over(fl, broken_libraries, hub):
    hub.add("org/data", {"train.jsonl": b'{"a": 1}\n'})
    assert fl.rows("export", "hf://datasets/org/data/train.jsonl") == [{"a": 1}]


@pytest.fixture
def broken_libraries(fl, monkeypatch):
    """Each of our libraries, broken, on LD_LIBRARY_PATH."""
    for library in outside(PREFIX).glob("libexec/fieldlens/lib*"):
        fl.write(f"modules/{library.name}", "no library")
    assert os.path.exists("modules/libcurl.so.4")
    monkeypatch.setenv("ENTER", f"--setenv LD_LIBRARY_PATH {os.path.abspath('modules')}")


def test_python_finds_the_program_that_came_with_it(fl):
    (site,) = outside(PREFIX).glob("lib/python3*/site-packages")
    assert (site / "fieldlens/py.typed").exists()
    script = """if True:
        import os, sys
        del os.environ["FIELDLENS"]
        sys.path.append(sys.argv[1])
        import fieldlens, pyarrow
        print(pyarrow.table(fieldlens.read(sys.argv[2], where="text")).num_rows)"""
    assert python("-c", script, PREFIX / site.relative_to(outside(PREFIX)), fl.reviews) == "597\n"


def test_licences_and_samples_come_along(fl):
    (licences,) = (
        path for path in outside(PREFIX).rglob("licenses") if "fieldlens" in path.parent.name
    )
    names = " ".join(path.name for path in licences.iterdir())
    for name in "libcsv", "cjson", "libcurl", "openssl", "ncurses", "utf8proc", "krb5", "gcc":
        assert name in names
    assert list(licences.glob("libcsv-*/LGPL-2.1"))
    samples = {path.name for path in fl.data.glob("*.*") if path.suffix not in (".py", ".mk")}
    assert set(fl.files(outside(PREFIX) / "share/fieldlens")) == samples
