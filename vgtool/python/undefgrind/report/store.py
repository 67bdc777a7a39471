"""Keeps the findings' records out of memory.

A parsed record takes tens of kilobytes, most of it stacks, and a night can have 100,000 different findings. Only one
record is needed at a time, so they wait in a temporary file, compressed.
"""

import marshal
import tempfile
import weakref
import zlib
from typing import NamedTuple

from .records import FindingRecord

# A store that is smaller than this needs no file.
_MOST_BYTES_IN_MEMORY = 1 << 20


class StoreError(Exception):
    """The temporary file cannot be written."""


class RecordStore:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115 (closed with the store)
        weakref.finalize(self, self._file.close)
        self._size = 0
        self._last_loaded: tuple[int, FindingRecord] = (-1, {})  # a writer asks for one record many times in a row

    def add(self, record: FindingRecord) -> "StoredRecord":
        """Raises StoreError."""
        data = zlib.compress(marshal.dumps(dict(record)), 1)
        try:
            self._file.seek(self._size)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise StoreError(f"cannot write a temporary file (TMPDIR says where): {error.strerror}") from None
        self._size += len(data)
        return StoredRecord(self, self._size - len(data), len(data))

    def load(self, offset: int, size: int) -> FindingRecord:
        if self._last_loaded[0] != offset:
            self._file.seek(offset)
            self._last_loaded = offset, marshal.loads(zlib.decompress(self._file.read(size)))
        return self._last_loaded[1]


class StoredRecord(NamedTuple):
    store: RecordStore
    offset: int
    size: int

    def load(self) -> FindingRecord:
        """Changes to the result are not stored."""
        return self.store.load(self.offset, self.size)
