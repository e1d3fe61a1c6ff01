"""The hard cases, and the models that R and others have fitted to the book's data."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab import CollinearityWarning, LogisticRegression, SeparationError, datasets

TESTS = Path(__file__).parents[1]
CASES = [json.loads(path.read_text()) for path in sorted((TESTS / "cases").glob("*.json"))]
MODELS = json.loads((TESTS / "reference.json").read_text())["models"]


def cases(outcome):
    chosen = [case for case in CASES if case["expect"]["outcome"] == outcome]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["name"])


def fit(case):
    X = np.array(case["X"], dtype=case.get("dtype", float))
    model = LogisticRegression(l2=case["l2"]).fit(X, case["y"], case.get("sample_weight"))
    P = model.predict_proba(X)
    return model, P[:, 1] if case["model"] == "binary" else P


@cases("fit")
def test_hard_cases_are_fitted(case):
    (model, P), expect = fit(case), case["expect"]
    assert_allclose(P, expect["proba"], atol=1e-7, rtol=0)
    if "coef" in expect:
        assert_allclose(model.coef_, [expect["coef"]], rtol=1e-6)
        assert_allclose(model.intercept_, [expect["intercept"]], rtol=1e-6)
    if "std_err" in expect:
        assert_allclose(model.std_err_, expect["std_err"], rtol=1e-6)
        assert_allclose(model.summary().deviance, 2 * expect["loss"])


@cases("separated")
def test_separation_is_named(case):
    with pytest.raises(SeparationError, match="complete separation") as caught:
        fit(case)
    assert ("quasi" in str(caught.value)) == (case["expect"]["separation"] == "quasi")


@cases("rank_deficient")
def test_dependent_columns_are_named_once(case):
    with pytest.warns(CollinearityWarning) as caught:
        _, P = fit(case)
    (warning,) = caught
    assert warning.filename == __file__
    assert (
        sorted({*map(int, re.findall(r"\d+", str(warning.message)))}) == case["expect"]["columns"]
    )
    assert_allclose(P, case["expect"]["proba"], atol=1e-7, rtol=0)


@cases("invalid")
def test_invalid_cases_name_the_cause(case):
    patterns = {
        "NaN in X": r"NaN.* row \d+, column \d",
        "negative weight": r"negative in row \d+",
        "one class only": "only one class",
    }
    with pytest.raises(ValueError, match=patterns[case["expect"]["cause"]]):
        fit(case)


@pytest.mark.parametrize("expect", MODELS, ids=lambda m: f"{m['kind']}-{m['file'][:-4]}")
def test_reference_models(expect):
    data = datasets.load(expect["file"].removesuffix(".csv"))
    X = data.columns(*expect["features"])
    y = data.y == expect["positive"] if "positive" in expect else data.y
    model = LogisticRegression(l2=expect["l2"], l1=expect["l1"]).fit(X, y)
    if expect["kind"] == "softmax":
        assert model.classes_.tolist() == expect["classes"]
        assert_allclose(model.predict_proba(X[:5]), expect["probabilities"], rtol=1e-5)
        assert_allclose(model.score(X, y), expect["train_accuracy"])
        return
    assert_allclose(model.coef_, [expect["coef"]], rtol=1e-6)
    assert_allclose(model.intercept_, [expect["intercept"]], rtol=1e-6)
    assert_array_equal(model.coef_[0] == 0, np.equal(expect["coef"], 0))
    if expect["kind"] == "binary":
        assert_allclose(model.std_err_, expect["std_err"], rtol=1e-6)
        for name in "deviance", "null_deviance", "aic":
            assert_allclose(getattr(model.summary(), name), expect[name])


@pytest.mark.parametrize("constant", [0, 5])
def test_the_warning_blames_the_intercept_only_when_it_takes_part(constant):
    rng = np.random.default_rng(0)
    X = rng.normal(3, 1, size=(60, 2))
    with pytest.warns(CollinearityWarning) as caught:
        LogisticRegression().fit(np.c_[X, X.sum(axis=1) + constant], rng.integers(2, size=60))
    assert ("with the intercept" in str(caught[0].message)) == bool(constant)
