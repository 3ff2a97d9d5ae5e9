from dataclasses import replace

import numpy as np
import pytest

from lrviz.core.families import SOFTMAX
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap, Summary
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection
from lrviz.scenes.view_state import ViewState
from tests.cases import blobs, dataset_of, trained_frame


@pytest.mark.parametrize("axes", [(0, 1), (3, 1), (2,)])
@pytest.mark.parametrize("degree", [1, 3])
def test_the_projected_model_gives_the_scores_of_the_whole_model_on_the_slice(axes, degree):
    rng = np.random.default_rng(0)
    feature_map = FeatureMap.fit(Summary.of(rng.normal(5, 3, (20, 4))), degree)
    parameters = rng.normal(size=(3, len(feature_map.terms) + 1))
    model = LinearModel(SOFTMAX, parameters, feature_map, tuple("abc"), tuple("pqrs"), {})
    projection, positions = Projection(axes, (1.0, 2.0, 3.0, 4.0)), rng.normal(size=(9, 2))
    X = projection.to_features(positions)
    assert projection.to_plot(X).tolist() == positions[:, : len(axes)].tolist()
    assert np.delete(X, axes, 1).tolist() == 9 * [np.delete(projection.fixed_values, axes).tolist()]
    assert projection.model(model).scores(projection.to_plot(X)) == pytest.approx(model.scores(X))


@pytest.mark.parametrize("axes", [(1, 0), (1,)])
def test_the_data_panel_draws_whichever_slice_it_is_given(monkeypatch, axes):
    projection = Projection(axes, (0.5, 0.0))
    monkeypatch.setattr(ViewState, "projection_for", lambda *_: projection)
    frame = trained_frame(dataset_of(*blobs(2)), optimizer="newton")
    inputs = replace(PanelInput.of(frame, ViewState()), pointer=(0.5, 1.0))
    scenes = {name: panel.scene(inputs, 600, 500, LIGHT) for name, panel in PANELS.items()}
    items = scenes["data"].items
    assert items["points"].positions[:, 0].tolist() == frame.dataset.X[:, 1].tolist()
    on_boundary = projection.to_features(items["boundary"].ends[0])
    assert frame.fit.model.scores(on_boundary) == pytest.approx(0, abs=1e-9)
