"""The library's messages name Python's options. A command names its flags in their place."""

from __future__ import annotations

import re
from collections.abc import Container

_NAMED_OTHERWISE = {"n_jobs": "--jobs", "random_state": "--seed"}
# Text in quotes is the user's, and so is a word that is part of a path.
_QUOTED_OR_OPTION = re.compile(r'"[^"]*"|(?<!\S)([a-z]+(?:_[a-z]+)+)(?![\w/\\:-]|\.\w)(=?)')


def with_flags(message: str, flags: Container[str]) -> str:
    """With "--max-rules 5" for "max_rules=5", unless the message names that flag already."""

    def respell(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        flag = _NAMED_OTHERWISE.get(match[1]) or "--" + match[1].replace("_", "-")
        if flag not in flags or flag in message:
            return match[0]
        return f"{flag} " if match[2] else flag

    return _QUOTED_OR_OPTION.sub(respell, message)
