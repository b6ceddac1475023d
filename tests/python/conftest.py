"""The package is taken from the source tree, here and in the processes that tests start."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from screens.conftest import term  # noqa: F401

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = str(ROOT / "src/cli/python")
sys.path.insert(0, PACKAGE)
os.environ["PYTHONPATH"] = PACKAGE
os.environ.setdefault("FIELDLENS", str(ROOT / "build/fieldlens"))


@pytest.fixture(autouse=True)
def samples(fl):
    for sample in fl.data.glob("*.*"):
        shutil.copyfile(sample, sample.name)
