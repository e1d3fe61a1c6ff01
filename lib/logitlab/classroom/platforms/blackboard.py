"""Blackboard: a flat zip with files for every attempt, of which the latest counts."""

import re
from itertools import takewhile

from logitlab.classroom.platforms import Handin

FILE = re.compile(r"(.+_.+?)_attempt_(\d{4}(-\d\d){5})")


def owners(names: list[str]) -> dict[str, Handin]:
    """The assignment and the username are joined by the same _ that either may contain."""
    found = {name: match for name in names if (match := FILE.match(name))}
    columns = zip(*(match[1].split("_")[:-1] for match in found.values()), strict=False)
    shared = "".join(f"{words[0]}_" for words in takewhile(lambda c: len(set(c)) == 1, columns))
    return {
        name: Handin(match[1].removeprefix(shared), attempt=match[2], late=_handed_in(match[2]))
        for name, match in found.items()
    }


def _handed_in(attempt: str) -> str:
    """The download gives a time, and no deadline to compare it with."""
    return f"handed in {attempt[:10]} at {attempt[11:16].replace('-', ':')}"
