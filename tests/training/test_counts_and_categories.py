import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.preprocessing import PolynomialFeatures

from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.schema import Category, Schema
from lrviz.core.errors import LrvizError
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.scaling import FeatureMap
from lrviz.io.documents.document import Document
from lrviz.io.documents.reader import load_document
from lrviz.io.documents.writer import save_document
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.cases import ward_table, written_out


def test_terms_come_in_order_and_never_twice():
    schema = Schema((None, Category(("a", "b", "c"), 1), None), ((2, 0), (2, 1), (1, 2)))
    names = ("age", "ward", "dose")
    own = ["age", "ward[a]", "ward[c]", "dose"]
    crossed = ["dose*ward[a]", "dose*ward[c]"]
    assert schema.term_names(names, 1) == [*own, "dose*age", *crossed]
    assert schema.term_names(names, 2) == [*own, "age^2", "age*dose", "dose^2", *crossed]


def test_monomials_of_many_features_are_those_of_scikit_learn():
    X = np.random.default_rng(0).normal(size=(5, 4))
    expected = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    assert pytest.approx(expected) == FeatureMap.identity(4, 3).inputs(X)[:-1].T


@pytest.mark.parametrize("standardize", [True, False, "centre"])
def test_the_fit_agrees_with_statsmodels(standardize):
    data = ward_table(interactions=((0, 1),))
    run, result = train_to_end(data, Settings(optimizer="newton", standardize=standardize))
    cases = written_out(data)
    frame = pd.DataFrame(cases.X, columns=data.feature_names).assign(y=cases.labels)
    fitted = smf.logit("y ~ age * C(ward) + dose", frame).fit(disp=0, tol=1e-12).params
    wards = ["C(ward)[T.1.0]", "C(ward)[T.2.0]"]
    order = ["age", *wards, "dose", *(f"age:{ward}" for ward in wards), "Intercept"]
    assert result.status == "converged"
    assert run.model.user_parameters[0] == pytest.approx(fitted[order].to_numpy(), rel=1e-6)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("holdout", "classes", "features"), [(0, 2, 1), (0.3, 3, 3), (0.3, 2, 1)])
def test_counts_train_as_the_table_written_out(optimizer, holdout, classes, features):
    data, settings = ward_table(classes, features), Settings(optimizer=optimizer, holdout=holdout)
    steps = 4 if optimizer == "newton" else 300
    counted, listed = (
        take_frame(train_to_end(each, settings, steps)[0]) for each in (data, written_out(data))
    )
    assert counted.state.parameters == pytest.approx(listed.state.parameters, abs=1e-8)
    assert counted.state[1:5] == listed.state[1:5]
    assert counted.fit.error_counts == listed.fit.error_counts
    assert counted.fit.loss == pytest.approx(listed.fit.loss)
    assert counted.fit.held_out_loss == pytest.approx(listed.fit.held_out_loss)


@pytest.mark.parametrize("options", [{"optimizer": "sgd"}, {"holdout": 0.2}])
def test_single_cases_are_limited(options):
    successes, failures = np.array([10**9, 3 * 10**9]), np.array([2 * 10**9, 10**9])
    data = LabelledData.of_successes(np.array([[0.0], [1.0]]), successes, failures)
    run, _ = train_to_end(data, Settings(optimizer="newton"))
    assert run.model.user_parameters[0] == pytest.approx(np.log([6, 0.5]))
    with pytest.raises(LrvizError, match="limited to 2,000,000"):
        train_to_end(data, Settings(**options))


def test_too_many_terms_are_refused_before_they_are_made():
    data = LabelledData.of(np.eye(200), np.arange(200) % 2, ("a", "b"))
    with pytest.raises(LrvizError, match=r"too many terms.*degree 6"):
        train_to_end(data, Settings(degree=6))


def test_a_document_keeps_counts_categories_and_interactions(tmp_path):
    data = ward_table(interactions=((0, 1),))
    run, _ = train_to_end(data, Settings(optimizer="minibatch", holdout=0.2), 40)
    save_document(Document(Experiment((run,))), tmp_path / "a.lrviz")
    opened = load_document(tmp_path / "a.lrviz").experiment.primary
    assert opened.problem.dataset.schema == data.schema
    assert opened.problem.dataset.points.checksum() == data.points.checksum()
    assert opened.at(17).loss == run.at(17).loss
