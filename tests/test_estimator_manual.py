import doctest
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[1] / "docs" / "estimator.md"


def test_the_manual_shows_what_its_examples_print():
    pytest.importorskip("pandas")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testfile(
        str(MANUAL), module_relative=False, optionflags=flags, encoding="utf-8"
    )
    assert result.attempted > 0
    assert result.failed == 0
