"""Releasing a problem set to a class, and grading what comes back (see docs/instructors.md)."""

import hashlib
import json

from logitlab.course import CourseError


class Ungraded(CourseError):
    """One submission cannot be given a fair mark. The message explains the status."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
