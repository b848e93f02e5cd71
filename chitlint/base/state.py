"""The ``.chitlint/`` folder. Everything in it can be made again."""

from __future__ import annotations

import os
import zlib
from _blake2 import blake2b  # hashlib.blake2b itself; hashlib would load OpenSSL too

from chitlint import __version__
from chitlint.base import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from chitlint.base.files import Files

FOLDER = ".chitlint"

#: Raise this when a cached reading changes in shape or meaning.
_CACHE_FORMAT = 6


def prepare(root: str) -> str:
    """Make the folder, hidden from Git by a ``.gitignore`` of its own."""
    folder = os.path.join(root, FOLDER)
    if not os.path.exists(os.path.join(folder, ".gitignore")):
        replace(os.path.join(folder, ".gitignore"), b"*\n")
    return folder


def write(root: str, name: str, data: bytes) -> None:
    replace(os.path.join(prepare(root), name), data)


def replace(path: str, data: bytes) -> None:
    """Write a file whole or not at all, and not again if it already holds *data*."""
    try:
        with open(path, "rb") as stream:
            if stream.read() == data:
                return
    except OSError:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    aside = f"{path}.{os.getpid()}.tmp"
    try:
        with open(aside, "wb") as stream:
            stream.write(data)
        os.replace(aside, path)
    finally:
        if os.path.exists(aside):
            os.unlink(aside)


def fingerprint(data: bytes) -> str:
    return blake2b(data, digest_size=32).hexdigest()


def checksum(data: bytes) -> bytes:
    """Marks cached *data* as whole, and as written by this very copy of chitlint.

    A hook is pinned to a commit, and two commits may differ though their version is the same.
    """
    return f"{__version__} {os.stat(__file__).st_mtime_ns} {zlib.crc32(data)}".encode()


def digest(files: Files, path: str, read: Callable[[], bytes]) -> str:
    """A file's fingerprint, for which it is not read again while its size and times stay."""
    if stamp := files.stamp(path):
        return str(remember(files, f"digest {path}", stamp, lambda: fingerprint(read())))
    return fingerprint(read())


def remember(
    files: Files, slot: str, content: str, compute: Callable[[], Any], *, afresh: bool = False
) -> Any:
    """``compute()``, as JSON data, kept in *slot* for as long as the hash *content* stays.

    *afresh* replaces what is kept there.
    """
    stamp = f"{__version__} {_CACHE_FORMAT} {content}\n".encode()
    names = [
        "cache/" + fingerprint(os.fsencode(f"{revision}:{slot}"))[:24]
        for revision in dict.fromkeys(["", files.revision])
    ]
    for name in [] if afresh else names:
        try:
            with open(os.path.join(files.root, FOLDER, name), "rb") as stream:
                if stream.readline() == stamp:
                    return quick_json.loads(stream.read())
        except (OSError, ValueError):
            continue
    import json

    value = compute()
    try:
        write(files.root, names[-1], stamp + json.dumps(value, separators=(",", ":")).encode())
    except OSError:
        pass  # a read-only checkout is only slower
    return value
