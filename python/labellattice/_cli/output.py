"""What commands print: results on standard output, everything else on standard error."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Mapping
from typing import Any

from .._support.display import printable

JSON_VERSION = 1


def tell(message: str) -> None:
    """Print a message on standard error."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def _json_value(value: Any) -> Any:
    if hasattr(value, "to_dicts"):
        value = value.to_dicts()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(result: Mapping[str, object]) -> None:
    """Print one versioned JSON object. Tables become lists of objects, and NaN becomes null."""
    print(json.dumps({"format_version": JSON_VERSION, **_json_value(result)}, indent=2))
