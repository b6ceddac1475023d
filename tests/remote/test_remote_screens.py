"""The screens fetch what they show, say how much, and never wait."""

import re
import time
from pathlib import Path

import pytest
from samples import jsonl, large, parquet, rows
from sites import carries_data, fetched, files_read, round_trips

MB = 1_000_000


def shown_bytes(term):
    number, unit = re.search(r"↓ ([\d.]+) (B|kB|MB)", term.text()).groups()
    return float(number) * {"B": 1, "kB": 1000, "MB": MB}[unit]


def settle(site):
    """All that was asked for, once the server has been left alone for a while."""
    count = None
    while count != len(site.log):
        count = len(site.log)
        time.sleep(0.4)
    return site.log


@pytest.mark.parametrize("extension", ["parquet", "jsonl", "csv"])
def test_nothing_is_scanned_unasked(fl, hub, term, extension):
    body = large(extension)
    hub.add("org/data", {f"train.{extension}": body})
    term.start("org/data").see("row0of", "↓")
    assert fetched(settle(hub)) < 2 * MB
    term.keys("j")
    assert shown_bytes(term) == pytest.approx(fetched(hub.log), rel=0.2)
    for key, name in zip("23456", ["Fields", "Template", "Tokens", "Splits", "Tensors"]):
        term.keys(key).see(f"[{key} {name}]")
        if key == "2":
            term.see("first", "MB")
        assert fetched(settle(hub)) < len(body) / 3, name


def test_the_first_screen_of_many_shards(fl, hub, term):
    body = parquet(rows(0, 100))
    # Equal files would share a place in the cache, so each gets its number before its footer.
    footer = len(body) - 8 - int.from_bytes(body[-8:-4], "little")
    shards = {
        f"data/train-{n:05}-of-10000.parquet": body[:footer] + b"%d" % n + body[footer:]
        for n in range(10_000)
    }
    hub.add("org/data", shards)
    term.start("org/data").see("row0of")
    assert len(files_read(settle(hub))) < 20


def test_the_first_screen_takes_six_round_trips(fl, hub, term):
    shards = {f"data/train-{n:05}-of-00020.parquet": large("parquet", 1000) for n in range(20)}
    hub.add("org/data", {"README.md": "# Data\n", **shards})
    hub.delay = 0.1
    term.start("org/data").see("row0of")
    assert round_trips([request for request in hub.log if request.ended < time.monotonic()]) <= 6


@pytest.mark.parametrize("kind", ["info", "storage"])
def test_no_key_waits_for_a_stalled_server(fl, hub, term, kind):
    hub.add("org/data", {"train.parquet": large("parquet")})
    hub.stall(-1, lambda request, _: request.kind == kind, times=99)
    term.start("org/data", sees="org/data")
    while len(hub.faults) == 99:
        term.see("org/data", without=["ended"])
    term.keys("?").see("─ Keys").keys("Escape q").see("ended 0")


def test_no_key_waits_for_a_page(fl, hub, term):
    hub.add("org/data", {"train.parquet": large("parquet")})
    term.start("org/data").see("row0of")
    hub.stall(100, times=99)
    term.type(":3000").keys("Enter ?").see("─ Keys").keys("Escape 2").see("[2 Fields]").keys("1")
    hub.resumes.set()
    term.see("row3000of")


def test_a_wait_for_a_rate_limit_is_shown(fl, hub, term):
    hub.add("org/data", {"train.parquet": large("parquet")})
    hub.refuse(429, {"Retry-After": "299"}, when=carries_data, times=9)
    term.start("org/data", size=(200, 24), sees="trying again in").keys("q").see("ended 0")


def test_a_gated_repository_says_what_to_do(fl, hub, term):
    hub.add("org/data", {"train.parquet": parquet(rows(0, 3))}).is_gated = True
    term.start("org/data", size=(200, 24), sees="HF_TOKEN")


def test_a_name_is_opened_from_the_screens_and_its_recipe_is_pinned(fl, hub, term):
    commit = hub.add("org/data", {"train.jsonl": jsonl(rows(0, 9))}).refs["main"]
    term.start(fl.reviews).keys("O").type("org/data").keys("Enter").see("row0of")
    term.keys("R Enter").see("saved")
    (recipe,) = Path().glob("*.fieldlens")
    assert commit in recipe.read_text()


def test_an_export_from_the_screens_has_every_row(fl, hub, term):
    hub.add("org/data", {f"train-{n}.parquet": large("parquet", 1000, 1000 * n) for n in range(4)})
    term.start("org/data").see("row0of").keys("w").see("Export").keys("Enter").see("Wrote")
    assert large("jsonl") in fl.files(".").values()


def test_a_password_is_not_shown_copied_or_drafted(fl, web, term):
    url = web.put("a.jsonl", jsonl(rows(0, 9))).replace("//", "//me:opensesame@")
    term.start(url, size=(200, 24)).see("row0of", without=["opensesame"]).keys("C").see("copied")
    assert "opensesame" not in term.clipboard()
    term.keys("3 Enter").type("{{ text }} ||| x").keys("Escape q").see("keep a draft")
    term.keys("Enter").see("ended 0")
    assert not any(b"opensesame" in content for content in fl.files("..").values())


def test_a_subset_that_is_missing_does_not_hide_the_others(fl, hub, term):
    configs = (
        "- {config_name: gone, data_files: gone.csv}\n- {config_name: here, data_files: a.csv}"
    )
    hub.add("org/data", {"README.md": f"---\nconfigs:\n{configs}\n---\n", "a.csv": "a\nfound it\n"})
    term.start("org/data").see("! failed").keys("S").see("here subset")
    term.type("here").keys("Enter").see("found it")
