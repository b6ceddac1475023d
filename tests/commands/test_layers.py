"""Holds the code to the layers of doc/architecture.md."""

import graphlib
import re
from collections import Counter
from pathlib import Path

MIDDLE = "stream", "stage", "pipeline", "inspect", "export", "shard"


def layers(root):
    table = re.findall(
        r"^\| (`(?:src|ui)/.*?) \|.*\|(.*)\|$",
        (root / "doc/architecture.md").read_text().partition("## How rows flow")[0],
        re.MULTILINE,
    )
    below = {}
    for folders, named in table:
        allowed = [
            min((folder for folder in below if folder.endswith("/" + name)), key=len)
            for name in re.findall(r"[\w/]+", named)
        ]
        for folder in re.findall("`(.*?)`", folders):
            below[folder] = {folder}.union(*(below[each] for each in allowed))
    return below


def sources(root):
    """Each file's text, by its path from the root."""
    paths = [*root.glob("src/**/*.[ch]"), *root.glob("ui/**/*.[ch]")]
    assert len(paths) > 100
    return {path.relative_to(root): path.read_text() for path in paths}


def includes(text):
    names = re.findall(r'#include "(.*)"', text)
    return [Path(name if name.startswith("ui/") else "src/" + name) for name in names]


def module_of(path):
    return str(path.with_suffix("")).removesuffix("_internal")


def test_includes_follow_the_table(fl):
    allowed = layers(fl.root)

    def layer_of(path):
        return next(str(each) for each in [path, *path.parents] if str(each) in allowed)

    for path, text in sources(fl.root).items():
        for name in includes(text):
            assert layer_of(name) in allowed[layer_of(path)], f"{path} includes {name}"
        assert layer_of(path) == "ui/term" or "curses.h" not in text


def test_no_modules_include_each_other_in_a_circle(fl):
    graph = graphlib.TopologicalSorter()
    for path, text in sources(fl.root).items():
        if path.parts[1] in MIDDLE:
            graph.add(module_of(path), *set(map(module_of, includes(text))) - {module_of(path)})
    graph.prepare()  # raises CycleError, which names them
    assert graph.is_active()


def test_one_file_runs_operators(fl):
    calls = re.compile(r"->(map|gather)->\w+\(")
    running = [str(path) for path, text in sources(fl.root).items() if calls.search(text)]
    assert running == ["src/stream/executor.c"]


def test_only_the_catalog_names_a_stage(fl):
    for path, text in sources(fl.root).items():
        if path.parts[1] == "pipeline" and path.stem != "catalog":
            named = re.findall(
                r"&fl_(\w+)_stage\b|FL_(?:STEP_)?OPT\((\w+)|FL_CONFIG\(\w+, (\w+)", text
            )
            assert {"".join(name) for name in named} <= {"output"}, path
            assert Path("src/pipeline/catalog.h") not in includes(text), path


def test_no_folder_is_crowded(fl):
    paths = [*sources(fl.root), *fl.root.glob("tests/**/*.py"), *fl.root.glob("tests/**/*.[ch]")]
    folders = Counter(path.parent for path in paths)
    assert folders.most_common(1)[0][1] <= 34, folders.most_common(3)


def test_sources_are_reached_through_a_store(fl):
    for folder in "dataset", "formats":
        for path in fl.root.glob(f"src/{folder}/**/*.[ch]"):
            headers = set(re.findall("#include <(.*)>", path.read_text()))
            assert not headers & {"dirent.h", "fcntl.h", "glob.h", "sys/stat.h", "unistd.h"}, path


def test_the_names_of_an_exports_own_files_have_one_home(fl):
    name = re.compile(r'"(recipe\.fieldlens|manifest\.json|assignments\.jsonl|plan\.json)"')
    sources = [*fl.root.glob("src/**/*.[ch]"), *fl.root.glob("ui/**/*.[ch]")]
    assert [path.name for path in sources if name.search(path.read_text())] == ["export_names.h"]
