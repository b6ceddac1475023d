"""The screens, from a Python prompt."""

from __future__ import annotations

import contextlib
import sys
from pathlib import Path
from typing import Any

from . import _options
from ._program import Child, Error, need, scratch_folder


def _write(table: Any, folder: Path) -> Path:
    """Puts the table where the program can read it."""
    datasets = sys.modules.get("datasets")
    if datasets and isinstance(table, (datasets.Dataset, datasets.DatasetDict)):
        table.with_format(None).save_to_disk(str(folder / "table"))
        return folder / "table"
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(
            "view() takes a Dataset, a data frame, an Arrow table or a path, "
            f"not {type(table).__name__}"
        )
    pyarrow = need("pyarrow")
    batches = pyarrow.RecordBatchReader.from_stream(table)
    with pyarrow.ipc.new_stream(str(folder / "table.arrow"), batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return folder / "table.arrow"


def view(table: Any, folder: _options.Location | None = None, **options: Any) -> Path:
    """Opens the screens on a table, and returns the file of the recipe that was made there.

    `table` is a `datasets.Dataset` or `DatasetDict`, a data frame, an Arrow table or a source.
    The recipe reads a copy of it. Both last until Python exits, unless `folder` names a new one to
    keep them in. Options are as for `read`.
    """
    place = scratch_folder() if folder is None else Path(folder).absolute()
    place.mkdir(parents=True, exist_ok=True)
    if any(place.iterdir()):
        raise FileExistsError(f"{place} is not empty; name a new folder")
    source = table if _options.is_source(table) else _write(table, place)
    recipe = place / "recipe.fieldlens"
    child = Child([f"--save-on-quit={recipe}", *_options.arguments(source, options)])
    # Ctrl-C in an editor that the screens have opened comes here too, and must not end them.
    while child.process.poll() is None:
        with contextlib.suppress(KeyboardInterrupt):
            child.process.wait()
    child.finish()
    if not recipe.exists():
        raise Error("the screens were left without saving their recipe")
    return recipe
