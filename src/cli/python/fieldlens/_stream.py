"""Rows as an Arrow stream."""

from __future__ import annotations

import contextlib
import json
import os
import socket
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

from . import _options
from ._program import Child, Error, need


class _Output:
    """Reads straight into Arrow's memory, and notes an end that comes before the stream's own."""

    closed = False

    def __init__(self, near: socket.socket):
        self.near, self.is_cut, self.allocate = near, False, need("pyarrow").allocate_buffer

    def read(self, size: int) -> Any:
        buffer, filled = self.allocate(size), 0
        with memoryview(buffer) as space:
            while filled < size and (count := self.near.recv_into(space[filled:])):
                filled += count
        self.is_cut |= filled < size
        return buffer.slice(0, filled)

    def close(self) -> None:
        """The child owns the socket."""


class _Run:
    """One reading of the rows."""

    def __init__(self, words: Sequence[str], cwd: str):
        pyarrow = need("pyarrow")
        self.child = Child(words, is_read=True, cwd=cwd)
        self.output = _Output(self.child.output)
        self.reader = self._take(lambda: pyarrow.ipc.open_stream(self.output))

    def _take(self, read: Callable[[], Any]) -> Any:
        """Arrow takes output that ends between batches for a whole stream, which it is not."""
        try:
            try:
                taken = read()
            except Exception:
                if not self.output.is_cut:
                    raise
            if self.output.is_cut:
                self.child.finish(has_failed=True)
            self.child.pass_on_warnings()
        except BaseException:
            self.child.stop()
            raise
        return taken

    def next_batch(self) -> Any:
        """None after the last, once the program has ended well."""
        if not self.child.stop.alive:
            raise Error("the stream was closed while it was being read")
        batch = self._take(lambda: next(self.reader, None))
        if batch is None:
            self.child.finish()
        return batch


def _json_parser(field: Any) -> Callable[[Any], Any] | None:
    """Parses the JSON text within a value of this field; None if it has none."""
    kind, types = field.type, need("pyarrow").types
    # A pyarrow that does not know the extension leaves its name on the field.
    unknown = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    if getattr(kind, "extension_name", unknown) == "arrow.json":
        return lambda text: None if text is None else json.loads(text)
    parsers = [_json_parser(kind.field(at)) for at in range(kind.num_fields)]
    if not any(parsers):
        return None
    if types.is_struct(kind):
        members = [(member.name, parse) for member, parse in zip(kind, parsers) if parse]
        return lambda row: row and {**row, **{name: parse(row[name]) for name, parse in members}}
    if types.is_map(kind):
        parse_value = _json_parser(kind.item_field)
        return parse_value and (lambda pairs: pairs and [(k, parse_value(v)) for k, v in pairs])
    parse_item = parsers[0]
    return parse_item and (lambda items: items and [parse_item(item) for item in items])


class Stream:
    """Rows for pyarrow, polars and DuckDB, or as dicts. Each reading runs the program anew."""

    def __init__(self, words: Sequence[str], cwd: str):
        self._words, self._cwd = words, cwd
        first = _Run(words, cwd)
        self.schema: Any = first.reader.schema
        """A `pyarrow.Schema`, whose metadata has the features."""
        self._unread = [first]
        self._reads_stdin = any(word in ("-", "--input=-") for word in words)
        self._running: set[_Run] = set()

    def _start(self) -> _Run:
        with contextlib.suppress(IndexError):
            if (first := self._unread.pop()).child.owner == os.getpid():
                return first
        if self._reads_stdin:
            raise Error("standard input can be read only once")
        run = _Run(self._words, self._cwd)
        if not run.reader.schema.equals(self.schema):
            run.child.stop()
            raise Error("the fields have changed since this stream was opened; call read() again")
        return run

    def batches(self) -> Generator[Any, None, None]:
        """The rows as `pyarrow.RecordBatch`es of about 4 MB."""
        run = self._start()
        self._running.add(run)
        try:
            while (batch := run.next_batch()) is not None:
                yield batch
        finally:
            self._running.discard(run)
            run.child.stop()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        pyarrow = need("pyarrow")
        parse = _json_parser(pyarrow.field("row", pyarrow.struct(self.schema)))
        with contextlib.closing(self.batches()) as batches:
            for batch in batches:
                for first in range(0, len(batch), 1024):
                    rows = batch.slice(first, 1024).to_pylist()
                    yield from map(parse, rows) if parse else rows

    def __arrow_c_schema__(self) -> object:
        return self.schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        reader = need("pyarrow").RecordBatchReader.from_batches(self.schema, self.batches())
        return reader.__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        """Ends the program wherever it is still running."""
        runs, self._unread = [*self._unread, *self._running], []
        for run in runs:
            run.child.stop()

    def __enter__(self) -> Stream:  # noqa: PYI034
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<fieldlens.Stream of {', '.join(self.schema.names)}>"


EXPORT = ("export", "--quiet", "--new-output", "--to=arrow")


def read(source: _options.Source = None, split: str | None = None, **options: Any) -> Stream:
    """The rows that `fieldlens export` writes for a dataset or a recipe.

    `split` is one of the source's splits, or one that the options make, such as "test" or
    "fold-0/train". Options are the flags' names: `read("a.csv", where="stars > 3", head=10)`.
    """
    return Stream([*EXPORT, *stream_arguments(source, split, options)], os.getcwd())


def stream_arguments(
    source: _options.Source, split: str | None, options: dict[str, Any]
) -> list[str]:
    _options.refuse("read", options, ("output", "to", "assignments", "help", "version"))
    return _options.arguments(source, _options.choosing(split, options))
