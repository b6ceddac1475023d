"""Turns keywords into the program's arguments. What they mean is left to the program."""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Union

Location = Union[str, "os.PathLike[str]"]
Source = Union[Location, Iterable[Location], None]

# The flags that take a list as a,b,c. Any other is given once for each item.
LISTS = frozenset(
    {
        *("fields", "drop", "drop_faulty", "drop_null_keys", "on", "dedupe", "dedupe_near"),
        *("rows", "exclude_rows", "train_rows", "field", "against_field", "weights"),
        *("stratify", "group", "key", "drop_leaks", "group_duplicates"),
        *("carry", "emit", "continuous", "discrete", "only"),
    }
)


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def _text(name: str, value: Any) -> str:
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, numbers.Number):
        return str(value)
    if _is_several(value) and not isinstance(value, Mapping):
        return ",".join(_text(name, item) for item in value)
    raise TypeError(f"{name} takes text, a path or a number, not {type(value).__name__}")


def _values(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield f"{key}={json.dumps(item) if name == 'chat_var' else _text(name, item)}"
    elif _is_several(value) and name not in LISTS:
        yield from (_text(name, item) for item in value)
    else:
        yield _text(name, value)


def flags(options: Mapping[str, Any]) -> Iterator[str]:
    """In the order given, which is the order of the steps."""
    for name, value in options.items():
        flag = "--split" if name == "source_split" else "--" + name.replace("_", "-")
        if value is None:
            continue
        if name == "steps":
            for step in value:
                if not isinstance(step, Mapping):
                    raise TypeError('steps takes a list of dicts, such as [{"where": "text"}]')
                yield from flags(step)
        elif isinstance(value, bool) and name != "do_lower_case":
            yield from [flag] * value
        else:
            yield from (f"{flag}={text}" for text in _values(name, value))


def is_source(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def arguments(source: Source, options: Mapping[str, Any]) -> list[str]:
    """The operands come last, so nothing can be added after these."""
    paths: Any = [source] if is_source(source) else [] if source is None else source
    if not isinstance(paths, (list, tuple, Iterator)):
        raise TypeError(
            f"a source is a path, a name, a URL or a list of them, not {type(source).__name__}"
        )
    return [*flags(options), "--", *map(os.fsdecode, paths)]


def choosing(split: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of an export that writes just this split, if one is named."""
    if split is not None and options.get("only") is not None:
        raise TypeError("give split or only, not both")
    return dict(options) if split is None else {**options, "only": split}


def refuse(function: str, options: Mapping[str, Any], names: Iterable[str]) -> None:
    for name in names:
        if options.get(name):
            raise TypeError(f"{function}() gives Arrow's rows, and takes no {name}")
