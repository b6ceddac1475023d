"""Rows for Hugging Face's `datasets` and for PyTorch."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _options
from ._options import Source
from ._program import Child, Error, need, scratch_folder
from ._stream import EXPORT, stream_arguments

if TYPE_CHECKING:
    from datasets import Dataset, DatasetDict  # type: ignore[import-untyped]

    from ._torch import IterableRows


def _names_of(file: dict[str, Any]) -> list[str]:
    """Those of its template and its fold, if it has them, and of its split."""
    fold = f"fold-{file['fold']}" if "fold" in file else None
    return [name for name in (file.get("template"), fold, file["split"]) if name]


def _open(folder: Path, file: dict[str, Any]) -> Dataset:
    datasets = need("datasets")
    with contextlib.suppress(ValueError):
        return datasets.Dataset.from_file(str(folder / file["path"]))
    # `datasets` lacks a type, such as a map. It can make a copy in the one that the card declares.
    card = str(folder), "-".join(_names_of(file)[:-1]) or "default"
    cache = str(scratch_folder())
    features = datasets.load_dataset_builder(*card, cache_dir=cache).info.features
    if file["rows"] == 0:
        return datasets.Dataset.from_dict({name: [] for name in features}, features)
    return datasets.load_dataset(
        *card, data_files=file["path"], split="train", features=features, cache_dir=cache
    )


def _export(source: Source, options: dict[str, Any]) -> DatasetDict:
    datasets = need("datasets")
    _options.refuse("load_dataset", options, ("to", "assignments", "shard_size", "help", "version"))
    folder = Path(options.pop("output", None) or scratch_folder() / "export").absolute()
    Child(
        [*EXPORT, "--folder", f"--output={folder}", *_options.arguments(source, options)]
    ).finish()
    files = json.loads((folder / "manifest.json").read_bytes())["files"]
    return datasets.DatasetDict(
        {"/".join(_names_of(file)): _open(folder, file) for file in files if "split" in file}
    )


@overload
def load_dataset(
    source: Source = None, split: None = None, *, streaming: Literal[False] = False, **options: Any
) -> DatasetDict: ...
@overload
def load_dataset(
    source: Source = None, split: str = ..., *, streaming: Literal[False] = False, **options: Any
) -> Dataset: ...
@overload
def load_dataset(
    source: Source = None,
    split: str | None = None,
    *,
    streaming: Literal[True],
    rank: int | None = None,
    world_size: int | None = None,
    **options: Any,
) -> IterableRows: ...
def load_dataset(
    source: Source = None, split: str | None = None, *, streaming: bool = False, **options: Any
) -> Any:
    """Every split of a dataset or a recipe, with its features; or just `split`.

    The rows are exported, and mapped into memory. Their folder lasts until Python exits, unless
    `output` names one. With `streaming`, nothing is written: the result is for a PyTorch
    `DataLoader`, and gives each worker of each rank its own rows. Options are as for `read`.
    """
    if streaming:
        need("torch")
        from ._torch import IterableRows

        rank, world_size = options.pop("rank", None), options.pop("world_size", None)
        return IterableRows(stream_arguments(source, split, options), rank, world_size)
    splits = _export(source, _options.choosing(split, options))
    if split is None:
        return splits
    if len(splits) != 1:
        raise Error(f"`{split}` is several datasets: {', '.join(splits)}; choose them with only=")
    return next(iter(splits.values()))
