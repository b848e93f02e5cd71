"""JSON through the standard C module alone: importing ``json`` is a twentieth of a gate run."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


def loads(data: bytes) -> Any:
    text = data.decode()
    try:
        value, end = _json.make_scanner(_Settings)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:
        pass  # ``json`` says what is wrong, and serves if the C module ever changes
    import json

    return json.loads(text)


def dumps(data: Any) -> str:
    """As ``json.dumps(data, ensure_ascii=False)``."""
    try:
        options: Any = (None, None, _json.encode_basestring, None, ": ", ", ", False, False, True)
        return "".join(_json.make_encoder(*options)(data, 0))
    except Exception:
        import json

        return json.dumps(data, ensure_ascii=False)
