from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab.metrics import scores, splits
from logitlab.models.least_squares import least_squares
from logitlab.models.logistic import logistic


@pytest.fixture(params=range(6))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(params=[1, 12], ids=["tied", "distinct"])
def forecasts(request, rng):
    mu = rng.uniform(0.06, 0.94, 83).round(request.param)
    return rng.binomial(1, mu), mu


@pytest.fixture
def oracle():
    return pytest.importorskip("sklearn.metrics")


@pytest.mark.parametrize("classes", [[0, 1], [7, -1, 3], ["gentoo", "adelie", "chinstrap"]])
def test_counts_match_scikit_learn(oracle, rng, classes):
    y, predicted = rng.choice(classes, (2, 40))
    for a, b in [(y, predicted), (y, np.full(40, y[0])), (np.full(40, y[0]), predicted)]:
        assert scores.accuracy(a, b) == oracle.accuracy_score(a, b)
        assert_array_equal(scores.confusion_matrix(a, b), oracle.confusion_matrix(a, b))


def test_log_loss_matches_scikit_learn(oracle, rng, forecasts):
    y, mu = forecasts
    for kind in (int, float, bool):
        assert_allclose(scores.log_loss(y.astype(kind), mu), oracle.log_loss(y, mu))
    y, table = rng.integers(4, size=60), rng.dirichlet(np.ones(4), 60)
    assert_allclose(scores.log_loss(y, table), oracle.log_loss(y, table))


def test_certainty_costs_nothing_or_everything():
    assert scores.log_loss(np.array([0, 1]), np.array([0.0, 1.0])) == 0
    assert scores.log_loss(np.array([0, 0]), np.array([0.0, 1.0])) == np.inf


def test_roc_matches_scikit_learn(oracle, forecasts):
    y, mu = forecasts
    expected = oracle.roc_curve(y, mu, drop_intermediate=False)[:2]
    for kind in (int, float, bool):
        assert_allclose(scores.roc_curve(y.astype(kind), mu), expected)
    assert_allclose(scores.auc(y, mu), oracle.roc_auc_score(y, mu))


def test_auc_counts_pairs_and_sees_only_the_order(forecasts):
    y, mu = forecasts
    wins = (1 + np.sign(mu[y == 1, None] - mu[y == 0])) / 2
    assert_allclose(scores.auc(y, mu), wins.mean())
    assert_allclose(scores.auc(y, logistic(3 * mu - 2)), wins.mean())


def test_calibration_matches_scikit_learn(forecasts):
    curve = pytest.importorskip("sklearn.calibration").calibration_curve
    predicted, observed, _ = scores.calibration(*forecasts, bins=7)
    assert_allclose((observed, predicted), curve(*forecasts, n_bins=7, strategy="quantile"))


def test_calibration_loses_no_row(forecasts):
    y, mu = forecasts
    for bins in (1, 10, 200):
        predicted, observed, size = scores.calibration(y, mu, bins)
        assert_allclose([size.sum(), size @ predicted, size @ observed], [83, mu.sum(), y.sum()])


def test_a_split_shuffles_and_uses_each_row_once(rng):
    train, test = splits.train_test_split(50, 0.3, rng)
    assert len(test) == 15
    assert sorted([*train, *test]) == list(range(50))
    assert np.ptp(test) > 15


@pytest.mark.parametrize("k", [2, 5, 47])
def test_folds_keep_each_row_back_once_and_spread_each_class(rng, k):
    y = rng.choice(["a", "b", "c"], 47, p=[0.7, 0.2, 0.1])
    folds = splits.folds(y, k, rng)
    assert sorted(row for _, test in folds for row in test) == list(range(47))
    assert all(sorted([*train, *test]) == list(range(47)) for train, test in folds)
    assert np.ptp([len(test) for _, test in folds]) <= 1
    for label in "abc":
        assert np.ptp([np.sum(y[test] == label) for _, test in folds]) <= 1


def test_folds_depend_on_the_seed_alone():
    def first(seed):
        return set(splits.folds(np.arange(40) % 2, 4, np.random.default_rng(seed))[0][1])

    assert first(0) == first(0) != first(1)


def test_cross_validation_matches_scikit_learn(rng):
    selection = pytest.importorskip("sklearn.model_selection")
    model = pytest.importorskip("sklearn.linear_model").LinearRegression(fit_intercept=False)
    X, y = rng.normal(size=(40, 3)), rng.integers(2, size=40)
    folds = splits.folds(y, 5, rng)
    ours = splits.cross_validate(least_squares, lambda w, X, y: max(abs(X @ w - y)), X, y, folds)
    theirs = selection.cross_val_score(model, X, y, cv=folds, scoring="neg_max_error")
    assert_allclose(ours, -theirs)


def test_the_recipe_for_ones_own_data_copes_with_gaps_and_categories(tmp_path, monkeypatch):
    pd = pytest.importorskip("pandas")
    rng = np.random.default_rng(0)
    age, region = rng.uniform(20, 80, 400), rng.choice(["north", "south", "east"], 400)
    ill = rng.random(400) < logistic((age - 55) / 8 + (region == "east"))
    columns = dict(age=age, weight=rng.normal(75, 9, 400), region=region)
    frame = pd.DataFrame(columns | dict(outcome=np.where(ill, "ill", "well")))
    frame.mask(rng.random(frame.shape) < 0.05).to_csv(tmp_path / "patients.csv", index=False)

    chapter = Path(__file__).parents[2] / "lectures" / "11_judging_a_classifier.md"
    recipe = chapter.read_text(encoding="utf-8").partition("~~~py")[2].partition("~~~")[0]
    monkeypatch.chdir(tmp_path)
    exec(recipe, found := {})
    assert scores.log_loss(found["y"][found["test"]], found["mu"]) < 0.85 * found["baseline"]
