"""Bytes as people save them, turned into text with ``\\n`` line ends."""

import codecs
import re

from chitlint.base.errors import Problem

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = rb"\\usepackage\s*\[(\w+)\]\s*\{inputenc\}|!TEX encoding\s*=\s*([\w-]+)"
_TEX_NAMES = {"ansinew": "cp1252", "applemac": "mac-roman", "isolatin": "latin-1"}
_FIX = "Save the file as UTF-8."


def decode(data: bytes, path: str, fallback: str | None = None) -> str:
    """Decode as UTF-8, as a byte-order mark or the file itself says, or else as *fallback*."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        other = (declared_encoding(data) or fallback) if encoding == "utf-8" else None
        if other is None:
            cause = f"the encoding is not valid {encoding.upper()} (byte 0x{data[error.start]:02X})"
            raise Problem(path, cause, _FIX, data.count(b"\n", 0, error.start) + 1) from None
        text = _decode_mixed(data, other)
    if "\0" in text:
        cause = "it holds NUL bytes, so it is binary or its encoding is UTF-16 with no mark"
        raise Problem(path, cause, _FIX, text.count("\n", 0, text.index("\0")) + 1)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def declared_encoding(data: bytes) -> str | None:
    """The 8-bit encoding that a TeX file names, if it names one."""
    found = re.search(_DECLARATION, data) if b"inputenc" in data or b"!TEX" in data else None
    if not found:
        return None
    name = (found[1] or found[2]).decode().lower()
    try:
        codec = codecs.lookup(_TEX_NAMES.get(name, name)).name
        b"a".decode(codec)
    except (LookupError, UnicodeError):
        return None
    return None if codec.startswith("utf") else codec


def _decode_mixed(data: bytes, encoding: str) -> str:
    """Line by line, since a file that was pasted together may be partly UTF-8."""
    lines = []
    for line in data.splitlines(keepends=True):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode(encoding, "replace"))
    return "".join(lines)
