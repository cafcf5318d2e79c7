"""Reads a file by its format, so that bytes that differ for no reason, such as an archive's times, do not count."""

import contextlib
import io
import json
import os
import pickle
import sys
import zlib
from typing import Any

from samewise.core.values import Record
from samewise.worker.flattening import Flattened, encode
from samewise.worker.world import charts

_LONGEST = 200_000
"""Of a longer file, only the size and a checksum are kept."""
_DEEPEST = 3
_PRINTS = {b"\x89PNG": "png", b"%PDF": "pdf", b"\xff\xd8\xff": "jpeg"}


def read_by_format(name: str, data: bytes, depth: int = 0) -> Any:
    if charts.saved and (checksum := zlib.crc32(data)) in charts.saved:
        return charts.saved[checksum]
    if depth < _DEEPEST and len(data) < 10 * _LONGEST:
        with contextlib.suppress(Exception):  # It is not what it seemed to be, and counts as text or bytes.
            if (parsed := _parsed(name.lower(), data, depth + 1)) is not None:
                return parsed
    if len(data) <= _LONGEST:
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode()
    return data if len(data) <= 64 else f"{len(data):,} bytes, with the checksum {zlib.crc32(data):08x}"


def _parsed(name: str, data: bytes, depth: int) -> Any:
    if data.startswith(b"\x1f\x8b"):
        inside = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, 10 * _LONGEST)
        return {"gzip": read_by_format(name.removesuffix(".gz"), inside, depth)}
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        import zipfile

        zipped = zipfile.ZipFile(io.BytesIO(data))
        # The properties of an Office document hold the time of writing.
        names = sorted(each for each in zipped.namelist() if not each.endswith(("/", "docProps/core.xml")))
        return {"zip": {each: read_by_format(each, zipped.read(each), depth) for each in names}}
    if data[257:262] == b"ustar":
        import tarfile

        with tarfile.open(fileobj=io.BytesIO(data)) as tarred:
            files = {os.path.normpath(each.name): file.read() for each in tarred if (file := tarred.extractfile(each))}
        return {"tar": {each: read_by_format(each, files[each], depth) for each in sorted(files)}}
    if data.startswith(b"\x80") and data.endswith(b"."):
        return {"pickle": Flattened(json.loads(encode(pickle.loads(data))))}
    if data.startswith(tuple(_PRINTS)) and "PIL.Image" in sys.modules:
        image = sys.modules["PIL.Image"].open(io.BytesIO(data))
        return Record("image", {"size": image.size, "mode": image.mode, "checksum": zlib.crc32(image.tobytes())})
    if name.endswith(".json") or (data.startswith((b'{"', b"{\n", b"[{", b"[\n")) and not name.endswith(".jsonl")):
        return {"json": json.loads(data)}
    if name.endswith(".jsonl"):
        return {"json": list(map(json.loads, data.splitlines()))}
    if name.endswith(".csv"):
        import csv

        return {"csv": [list(map(_cell, row)) for row in csv.reader(io.StringIO(data.decode(), newline=""))]}
    return None


def _cell(text: str) -> Any:
    """A number only if it is written as Python would, so that `007` stays what it is."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if str(number := kind(text)) == text:
                return number
    return text
