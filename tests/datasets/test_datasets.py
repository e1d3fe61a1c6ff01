import numpy as np
import pytest

from logitlab import datasets


@pytest.mark.parametrize(
    ("name", "shape", "label", "count"),
    [
        ("diabetes", (4509, 6), 1, 729),
        ("challenger", (23, 1), 1, 7),
        ("digits", (1797, 64), 0, 178),
        ("penguins", (333, 5), "Gentoo", 119),
        ("breast_cancer", (569, 30), 1, 212),
    ],
)
def test_each_set_loads_whole_with_its_terms(name, shape, label, count):
    data = datasets.load(name)
    assert data.X.shape == shape
    assert np.isfinite(data.X).all()
    assert np.sum(data.y == label) == count
    assert "**Terms.**" in data.source


def test_columns_come_in_the_order_asked_for():
    assert datasets.load("diabetes").columns("age", "bmi")[0].tolist() == [66, 31.7]


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(ValueError, match="challenger, diabetes"):
        datasets.load("iris")
    with pytest.raises(KeyError, match="temperature_f"):
        datasets.load("challenger")["temperature"]
