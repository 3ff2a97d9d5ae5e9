"""Starting a run from a model that was saved earlier."""

from dataclasses import replace

from lrviz.core.dataset import Dataset
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY, carry_parameters
from lrviz.core.labels import label_key
from lrviz.core.model import LinearModel
from lrviz.training.settings import Settings


def _matching(saved: tuple[str, ...], present: tuple[str, ...], noun: str) -> tuple[int, ...]:
    """The saved index for each present name: by name if all are known, otherwise by position."""
    if len(saved) != len(present):
        raise LrvizError(
            f"The weights are for {len(saved)} {noun} ({', '.join(saved)}), "
            f"but the data has {len(present)}."
        )
    index_of = {label_key(name): index for index, name in enumerate(saved)}
    order = tuple(index_of.get(label_key(name), -1) for name in present)
    return order if sorted(order) == list(range(len(saved))) else tuple(range(len(saved)))


def starting_from(model: LinearModel, dataset: Dataset, settings: Settings) -> Settings:
    """Settings whose step 0 gives the model's scores. An automatic model becomes the saved one."""
    classes = _matching(model.classes, dataset.classes, "classes")
    columns = _matching(model.feature_names, dataset.feature_names, "feature(s)")
    if settings.model == "auto" and model.family is not BINARY:
        settings = replace(settings, model=model.family.name)
    family, saved_classes = settings.family(len(classes)), tuple(range(len(classes)))
    rows = carry_parameters(model.parameters, model.family, saved_classes, family, classes)

    saved, scaler = model.scaler, settings.scaler(dataset)
    centre, scale = saved.centre[list(columns)], saved.scale[list(columns)]
    start = rows[:, [*columns, -1]]
    start[:, -1] += start[:, :-1] @ ((scaler.centre - centre) / scale)
    start[:, :-1] *= scaler.scale / scale
    return replace(settings, init=tuple(start.ravel().tolist()))
