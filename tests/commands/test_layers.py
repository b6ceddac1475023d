"""Holds the includes to the table of layers in doc/architecture.md."""

import re


def layers(root):
    table = re.findall(
        r"^\| (`(?:src|ui)/.*?) \|.*\|(.*)\|$",
        (root / "doc/architecture.md").read_text(),
        re.MULTILINE,
    )
    below = {}
    for folders, named in table:
        allowed = {
            folder
            for folder in below
            for name in re.findall(r"\w+", named)
            if folder.endswith("/" + name)
        }
        for folder in re.findall("`(.*?)`", folders):
            below[folder] = {folder}.union(*(below[each] for each in allowed))
    return below


def layer_of(parts):
    is_exception = parts[1] in ("stream", "stage", "inspect", "export", "shard")
    return "src/pipeline" if is_exception else "/".join(parts[:2])


def test_includes_follow_the_table(fl):
    allowed = layers(fl.root)
    files = [*fl.root.glob("src/**/*.[ch]"), *fl.root.glob("ui/**/*.[ch]")]
    assert len(files) > 100
    for path in files:
        folder = layer_of(path.relative_to(fl.root).parts)
        text = path.read_text()
        for name in re.findall(r'#include "(.*)"', text):
            other = layer_of((name if name.startswith("ui/") else "src/" + name).split("/"))
            assert other in allowed[folder], f"{path} includes {name}"
        assert folder == "ui/term" or "curses.h" not in text


def test_sources_are_reached_through_a_store(fl):
    for folder in "dataset", "formats":
        for path in fl.root.glob(f"src/{folder}/**/*.[ch]"):
            headers = set(re.findall("#include <(.*)>", path.read_text()))
            assert not headers & {"dirent.h", "fcntl.h", "glob.h", "sys/stat.h", "unistd.h"}, path
