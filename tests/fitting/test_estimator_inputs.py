"""What users pass, what they are told when it is wrong, and life among other libraries."""

import pickle
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logitlab import CollinearityWarning, LogisticRegression, SeparationError, datasets

RNG = np.random.default_rng(0)
X = RNG.integers(0, 100, size=(80, 3)).astype(float)
Y = (X[:, 0] + RNG.normal(0, 40, 80) > 50).astype(int)
THREE = RNG.integers(3, size=80)
P = LogisticRegression().fit(X, Y).predict_proba(X)


def changed(array, index, value, dtype=None):
    array = np.array(array, dtype=dtype)
    array[index] = value
    return array


@pytest.fixture
def frame():
    return pytest.importorskip("pandas").DataFrame(X, columns=["age", "dose", "mass"])


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.ma.array,
        np.vectorize(Decimal),
        lambda X: X.repeat(2, axis=1)[:, ::2],
        *(lambda X, t=t: X.astype(t) for t in ["f2", "f4", ">f8", "g", "i1", "u8", object]),
    ],
)
def test_any_form_of_the_same_numbers_gives_the_same_fit(form):
    assert_allclose(LogisticRegression().fit(form(X), Y).predict_proba(form(X)), P, rtol=1e-9)


@pytest.mark.parametrize("classes", [(0.0, 1.0), (-1, 1), (False, True), ("no", "yes"), (3, 2**60)])
@pytest.mark.parametrize("form", [list, np.array, lambda y: np.array(y, dtype=object)[:, None]])
def test_any_labels_come_back_as_they_went_in(classes, form):
    y = form([classes[label] for label in Y])
    model = LogisticRegression().fit(X, y)
    assert model.classes_.tolist() == list(classes)
    assert model.predict(X).tolist() == [classes[k] for k in P.argmax(axis=1)]
    assert model.score(X, y) == np.mean(P.argmax(axis=1) == Y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((changed(X, (7, 2), np.nan), Y), r"NaN\) in row 7, column 2"),
        ((changed(X, (7, 2), -np.inf), Y), r"infinite .* row 7, column 2"),
        ((changed(X, (7, 2), None, object), Y), r"NaN\) in row 7, column 2"),
        ((np.ma.masked_invalid(changed(X, (7, 2), np.inf)), Y), r"NaN\) in row 7, column 2"),
        ((changed(X, (7, 2), "n/a", object).tolist(), Y), "column 2 holds text: row 7 is 'n/a'"),
        ((X * [1, 1e-320, 1], Y), "column 1 are so small"),
        ((X + 1j, Y), "complex"),
        ((X.astype(int).astype("datetime64[ns]"), Y), "column 0 holds dates"),
        (([[1, 2], [3]], [0, 1]), "row 0 has 2 values and row 1 has 1"),
        ((X[:, 0], Y), r"2-D.*reshape"),
        ((X[:0], Y[:0]), "no rows"),
        ((X, Y[1:]), "80 rows but y has 79"),
        ((X, None), "y must .* None"),
        ((X, np.eye(2)[Y]), r"shape is \(80, 2\)"),
        ((X, changed(Y, 5, np.nan, float)), "missing label .* row 5"),
        ((X, changed(Y, 5, None, object)), "missing label .* row 5"),
        ((X, ["a", np.nan, "b", "a"] * 20), "missing label .* row 1"),
        ((X, changed(Y, 5, np.inf, float)), "infinite: row 5"),
        ((X, ["a", 1] * 40), "int and str"),
        ((X, X[:, 0] / 7), "continuous: row"),
        ((X, np.arange(80) * 1000), "80 different values .* continuous"),
        ((X, Y, Y), "only one class among the rows with weight, 1"),
        ((X, Y, changed(np.ones(80), 4, -1)), "negative in row 4"),
        ((X, Y, changed(np.ones(80), 4, np.nan)), "NaN in row 4"),
        ((X, Y, ["1"] * 80), "sample_weight must hold numbers"),
        ((X, Y, np.zeros(80)), "Every sample_weight is zero"),
        ((X, Y, np.ones(3)), "sample_weight has 3"),
        ((np.broadcast_to(0.0, (20_000, 20_000)), np.arange(20_000) % 2), "20,000 columns"),
    ],
)
def test_bad_data_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        LogisticRegression().fit(*arguments)


@pytest.mark.parametrize("name", ["l1", "l2"])
@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "1", None])
def test_bad_penalties_are_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must"):
        LogisticRegression(**{name: value}).fit(X, Y)


def test_sparse_input_is_refused():
    with pytest.raises(ValueError, match=r"sparse.*toarray"):
        LogisticRegression().fit(pytest.importorskip("scipy.sparse").csr_array(X), Y)


def test_predicting_needs_a_fit_and_the_same_finite_columns():
    model = LogisticRegression(l1=1e6)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)
    assert not model.fit(X, Y).coef_.any()
    with pytest.raises(ValueError, match=r"2 columns.* 3 features"):
        model.predict(X[:, :2])
    with pytest.raises(ValueError, match="row 7, column 2"):
        model.predict_proba(changed(X, (7, 2), np.nan))


def test_a_failed_fit_leaves_no_old_answer():
    model = LogisticRegression().fit(X, Y)
    with pytest.raises(SeparationError):
        model.fit(X, X[:, 0] > 50)
    assert not hasattr(model, "coef_") and not hasattr(model, "std_err_")


@pytest.mark.parametrize("penalties", [{}, {"l2": 1}, {"l1": 1}])
def test_inputs_are_never_written_to(penalties):
    arguments = X.copy(), THREE.copy(), np.arange(80.0)
    for array in arguments:
        array.flags.writeable = False
    assert LogisticRegression(**penalties).fit(*arguments).score(*arguments) > 1 / 3


def test_with_no_columns_the_model_gives_each_class_its_share():
    model = LogisticRegression().fit(X[:, :0], THREE)
    assert_allclose(model.predict_proba(X[:1, :0])[0], np.bincount(THREE) / 80)


def test_a_frame_may_mix_kinds_of_number(frame):
    mixed = frame.astype({"age": "Int64", "dose": "Float32", "mass": "uint8"})
    labels = frame.assign(y=np.where(Y, "yes", "no"))["y"]
    for y in labels, labels.astype("category"), labels.astype("string"), labels.to_frame():
        assert_allclose(LogisticRegression().fit(mixed, y).predict_proba(frame), P)
    flags = frame > 50
    expected = LogisticRegression().fit(flags.to_numpy(float), Y).coef_
    for table in flags, flags.astype("boolean"):
        assert_allclose(LogisticRegression().fit(table, Y).coef_, expected)


def test_messages_use_a_frames_names(frame):
    def fit(y=Y, **columns):
        return LogisticRegression().fit(frame.assign(**columns), y)

    gappy = frame["dose"].astype("Int64").where(frame.index != 9)
    for column, message in [
        (gappy, "row 9, column 'z'"),
        ("north", "column 'z' holds text"),
        (frame["age"].astype("category"), "categories, not numbers, in column 'z'"),
        (np.datetime64("2020-01-01"), "column 'z' holds dates"),
        (Y, "complete separation: a linear score on column 'z' "),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(z=column)
    with pytest.raises(ValueError, match=r"missing label .* row 9"):
        fit(y=gappy > 50)
    with pytest.warns(CollinearityWarning, match="columns 'age', 'mass' and 'z' are"):
        fit(z=frame["age"] - frame["mass"])
    with pytest.raises(ValueError, match="another order"):
        fit().predict(frame[["dose", "age", "mass"]])
    with pytest.raises(ValueError, match="lacks column 'age' and has the unknown column 'years'"):
        fit().predict(frame.rename(columns={"age": "years"}))


def test_a_summary_shows_names_as_text(frame):
    frame.columns = ["<script>", "a & b", "mass"]
    summary = LogisticRegression().fit(frame, np.where(Y, "<b>", "<a>")).summary()
    html = summary._repr_html_()
    assert "<script>" in str(summary) and "<b> against <a>" in str(summary)
    assert "&lt;script&gt;" in html and "a &amp; b" in html
    assert "<script>" not in html and "<b>" not in html


@pytest.mark.parametrize("y", [Y, THREE])
def test_a_summary_agrees_with_statsmodels(y):
    sm = pytest.importorskip("statsmodels.api")
    theirs = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    ours = LogisticRegression().fit(X, y).summary()
    assert_allclose(ours.odds_ratio, np.exp(theirs.params.T.ravel()), rtol=1e-6)
    assert_allclose(ours.std_err, theirs.bse.T.ravel(), rtol=1e-6)
    assert_allclose(ours.p, theirs.pvalues.T.ravel(), rtol=1e-5)
    assert_allclose(ours.interval, theirs.conf_int().reshape(-1, 2), rtol=1e-5)
    assert_allclose(ours.aic, theirs.aic)


@pytest.mark.parametrize("penalties", [{"l2": 1}, {"l1": 1}])
def test_a_penalised_fit_has_no_standard_errors(penalties):
    model = LogisticRegression(**penalties).fit(X, Y)
    assert not hasattr(model, "std_err_")
    with pytest.raises(ValueError, match="unpenalised"):
        model.summary()


def test_a_pickle_keeps_the_results_and_not_the_data():
    data = datasets.load("diabetes")
    model = LogisticRegression().fit(data.X, data.y)
    stored = pickle.dumps(model)
    assert len(stored) < 3000
    assert str(pickle.loads(stored).summary()) == str(model.summary())
    assert_array_equal(pickle.loads(stored).predict_proba(data.X), model.predict_proba(data.X))


@pytest.mark.parametrize(("y", "scoring"), [(Y, "roc_auc"), (THREE, "neg_log_loss"), (Y, None)])
@pytest.mark.filterwarnings("ignore:'C' was deprecated:FutureWarning")
def test_it_works_inside_scikit_learn(y, scoring):
    pytest.importorskip("sklearn")
    from sklearn import base, linear_model, model_selection, pipeline, preprocessing

    def scores(model, grid):
        steps = pipeline.Pipeline([("scale", preprocessing.StandardScaler()), ("fit", model)])
        search = model_selection.GridSearchCV(steps, grid, scoring=scoring, cv=3).fit(X, y)
        best = model_selection.cross_val_score(search.best_estimator_, X, y, scoring=scoring)
        return [*search.cv_results_["mean_test_score"], *best, search.score(X, y)]

    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-9)
    expected = scores(theirs, {"fit__C": [1, 0.1]})
    assert_allclose(scores(LogisticRegression(), {"fit__l2": [1, 10]}), expected, rtol=1e-6)
    assert base.is_classifier(LogisticRegression())
    assert base.clone(LogisticRegression(l2=2, l1=3)).get_params() == {"l2": 2, "l1": 3}
    with pytest.raises(ValueError, match="no parameter 'C'"):
        LogisticRegression().set_params(C=1)
