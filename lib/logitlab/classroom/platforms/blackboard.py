"""Blackboard: a flat zip with files for every attempt, of which the latest counts."""

import re
from itertools import takewhile

from logitlab.classroom.platforms import Owner

FILE = re.compile(r"(.+_.+?)_attempt_(\d{4}(-\d\d){5})")


def owners(names: list[str]) -> dict[str, Owner]:
    """The assignment and the username are joined by the same _ that either may contain."""
    found = {name: match for name in names if (match := FILE.match(name))}
    columns = zip(*(match[1].split("_")[:-1] for match in found.values()), strict=False)
    shared = "".join(f"{words[0]}_" for words in takewhile(lambda c: len(set(c)) == 1, columns))
    return {name: Owner(m[1].removeprefix(shared), attempt=m[2]) for name, m in found.items()}
