"""Training from Python, and what can be done with the result."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.api.arguments import one_or_many
from lrviz.api.data import Dataset
from lrviz.api.display import SCALED_BY_LRVIZ, run_html, run_png
from lrviz.api.model import Model, load_model
from lrviz.api.what_if import folds_from
from lrviz.core.arrays import Floats
from lrviz.core.caching import cached_property
from lrviz.core.errors import LrvizError, quoted
from lrviz.core.locale import DEFAULT_LOCALE, using
from lrviz.exports import ExportOptions, figure_of, locale_of, write_export
from lrviz.io.documents.document import Document
from lrviz.io.documents.journal import load_saved_work
from lrviz.io.documents.writer import save_document
from lrviz.io.files import PathLike, suffix_of
from lrviz.io.replacing import check_replaceable
from lrviz.io.weights.formats import READERS
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.analysis.further import INTERVALS, full_inference
from lrviz.training.analysis.inference import Inference
from lrviz.training.analysis.likelihood_ratio import check_tests
from lrviz.training.analysis.run_checks import TWO_CLASSES_NEEDED
from lrviz.training.exported_model import model_to_export
from lrviz.training.history.experiment import Experiment
from lrviz.training.initialization import name_mismatch_warnings, starting_from
from lrviz.training.setting_kinds import check_choice
from lrviz.training.settings import OFFERED, Settings
from lrviz.training.train import (
    TrainingResult,
    assess_stopped,
    train_to_end,
    with_default_optimizer,
)
from lrviz.training.what_if.cv_option import without_cv
from lrviz.training.what_if.penalty_path import cross_validated

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _names(overlay: object) -> tuple[Any, ...] | None:
    if overlay is None:
        return None
    return (
        tuple(overlay)
        if isinstance(overlay, Iterable) and not isinstance(overlay, str)
        else (overlay,)
    )


class Run:
    """A finished training run, from `train` or `load_run`. Any step can be inspected."""

    def __init__(self, document: Document, columns: tuple[str, ...] | None = None) -> None:
        # The names in the data frame that it was trained on, if there was one.
        self._columns = columns
        self._document, self._run = document, document.experiment.primary

    @cached_property
    def _result(self) -> TrainingResult:
        return self._document.result or assess_stopped(self._run)

    @property
    def steps(self) -> int:
        return self._run.last_step

    @property
    def status(self) -> str:
        """How training ended: "converged", "finished" or "diverged"."""
        return self._result.status

    @property
    def warnings(self) -> list[dict[str, str]]:
        """The warnings from training. Each has a `code` and a `message`."""
        return [warning.as_warning() for warning in self._result.warnings]

    @property
    def standardized(self) -> bool:
        return self._run.is_standardized

    @property
    def model(self) -> Model:
        return self.model_at(self.steps)

    @cached_property
    def _inference(self) -> Inference:
        frame = take_frame(self._run.at(self.steps))
        if frame.fit is None:
            raise LrvizError(TWO_CLASSES_NEEDED)
        return full_inference(frame, self._view_state.lr_tests, self._view_state.intervals)

    @property
    def coefficients(self) -> list[dict[str, str | float | None]]:
        """The coefficient table at the last step, as in `lrviz train --json`."""
        return [row.as_dict() for row in self._inference.coefficients]

    @property
    def lr_tests(self) -> list[dict[str, object]]:
        """The tests that `lr_test` asked for. Each has `dropped`, `chi2`, `df` and `p`."""
        return self._inference.test_rows

    @property
    def measures(self) -> dict[str, float | None]:
        """The `deviance`, `null_deviance`, `aic`, `bic` and `mcfadden_r2` at the last step."""
        return self._inference.measures

    def model_at(self, step: int) -> Model:
        run = self._run.at(step)
        model = Model(model_to_export(run).at_threshold(self._view_state.threshold), self._columns)
        model._run, model._view_state = run, self._view_state
        return model

    def loss_at(self, step: int) -> float:
        """Return the objective over all training points: the mean loss plus any penalty."""
        run = self._run.at(step)
        if not run.problem.size:
            raise LrvizError(TWO_CLASSES_NEEDED)
        return run.loss

    def gradient_at(self, step: int) -> Floats:
        """Return the gradient over all training points, as (rows, terms + 1) with the bias last.

        It is for the features as trained, after any standardising. It includes L2, but not L1.
        """
        run = self._run.at(step)
        if not run.problem.size:
            raise LrvizError(TWO_CLASSES_NEEDED)
        return run.gradient.copy()

    def held_out_loss_at(self, step: int) -> float | None:
        """Return the held-out points' mean loss with no penalty, or None if there are none."""
        return self._run.at(step).held_out_loss

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Write a .lrviz document. Only `force` replaces a file that lrviz did not write."""
        check_replaceable(path, force)
        save_document(self._document, path)

    def export(
        self,
        path: PathLike,
        panel: str | None = None,
        step: int | None = None,
        size: tuple[int, int] | None = None,
        theme: str = ExportOptions.theme,
        frames: int = ExportOptions.frames,
        *,
        title: str | None = None,
        plain: bool = False,
        overlay: str | Iterable[str] | None = None,
        live: bool = False,
        force: bool = False,
        notation: str = DEFAULT_LOCALE.notation,
        language: str = DEFAULT_LOCALE.language,
    ) -> None:
        """Write a figure, an animation, a web page, weights or a table, as `lrviz export` does."""
        options = ExportOptions(
            panel, step, size, theme, frames, self._view_state, title, plain, _names(overlay), live
        )
        check_replaceable(path, force)
        with using(locale_of(notation, language)):
            remark = write_export(self._document.experiment, options, path)
        if remark:
            warnings.warn(remark, stacklevel=2)

    @property
    def _summary(self) -> str:
        ending = "Not converged" if self._result.shortfall else self.status.capitalize()
        return f"{ending} after {self.steps:,} steps"

    @cached_property
    def _view_state(self) -> ViewState:
        return ViewState.from_dict(self._document.saved_view)

    def _repr_html_(self) -> str:
        remarks = [warning["message"] for warning in self.warnings]
        if self.standardized and self._run.last_problem().settings.standardize is None:
            remarks.append(SCALED_BY_LRVIZ)
        return run_html(self._document.experiment, self._view_state, self._summary, remarks)

    def _repr_png_(self) -> bytes:
        return run_png(self._document.experiment, self._view_state, self._summary)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        remarks = (warning["message"] for warning in self.warnings)
        return {"text/plain": "\n".join([repr(self), *remarks])}

    def __repr__(self) -> str:
        notes = "".join(f", {note}" for note in self._run.last_problem().notes)
        return f"<Run: {self.status} after {self.steps} steps{notes}>"


def load_run(path: PathLike) -> Run:
    """Read a .lrviz document or an autosave."""
    return Run(load_saved_work(path))


def figure(
    run: Run,
    panel: str = "data",
    step: int | None = None,
    size: tuple[int, int] | None = None,
    theme: str = ExportOptions.theme,
    *,
    title: str | None = None,
    plain: bool = False,
    overlay: str | Iterable[str] | None = None,
    notation: str = DEFAULT_LOCALE.notation,
    language: str = DEFAULT_LOCALE.language,
) -> "Figure":
    """Return a matplotlib Figure of one panel, or of "all". `size` is in pixels."""
    if not isinstance(run, Run):
        raise LrvizError(f"figure needs a Run, not {type(run).__name__}.")
    options = ExportOptions(
        panel,
        step,
        size,
        theme,
        view_state=run._view_state,
        title=title,
        plain=plain,
        overlays=_names(overlay),
    )
    with using(locale_of(notation, language)):
        return figure_of(take_frame(*run._document.experiment.at(step).runs), options)


def _with_start(settings: Settings, init: object, data: Dataset) -> Settings:
    if isinstance(init, os.PathLike) or (isinstance(init, str) and suffix_of(init) in READERS):
        init = load_model(init)
    if isinstance(init, Model):
        for remark in name_mismatch_warnings(init._model, data._dataset):
            warnings.warn(remark.message, stacklevel=3)
        return starting_from(init._model, data._dataset, settings)
    if isinstance(init, str):
        return replace(settings, init=init)
    try:
        return replace(settings, init=tuple(np.array(init, dtype=float).ravel().tolist()))
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(
            'init must be "zeros", "random", numbers, a Model or a weights file, '
            f"not {quoted(init)}."
        ) from error


def train(
    data: Dataset,
    *,
    steps: int | None = None,
    epochs: int | None = None,
    folds: int | ArrayLike | None = None,
    lr_test: str | Iterable[str | Iterable[str]] | None = None,
    intervals: str = INTERVALS[0],
    **settings: Any,
) -> Run:
    """Find the optimum, and warn if training ends short of it.

    With an `optimizer`, a `learning_rate` or a `batch_size`, descend until the gradient vanishes.
    With `steps` or `epochs`, descend for exactly that long. Descent is by default batch gradient
    descent at a learning rate of 0.1. `l1` or `l2` may be "cv", which chooses it by
    cross-validation with `folds`. Each item of `lr_test` is a term, or a list of terms, to test.
    """
    if not isinstance(data, Dataset):
        raise LrvizError(f"train needs an lrviz.Dataset(X, y), not {type(data).__name__}.")
    if unknown := settings.keys() - _DEFAULTS.keys():
        raise TypeError(f"train() got an unexpected keyword argument {min(unknown)!r}")
    given = {
        name: value
        for name, value in settings.items()
        if name != "init" and value is not _DEFAULTS[name]
    }
    given, penalty = without_cv(given, folds)
    chosen = with_default_optimizer(Settings(**given), given | {"steps": steps, "epochs": epochs})
    check_choice("kind of interval", intervals, INTERVALS)
    tests = tuple(tuple(map(str, one_or_many(each) or ())) for each in one_or_many(lr_test) or ())
    view_state = ViewState(lr_tests=tuple(filter(None, tests)), intervals=intervals)
    if penalty:
        path = cross_validated(data._dataset, chosen, penalty, folds_from(folds, len(data)))
        chosen, view_state = path.applied_to(chosen), view_state.with_path(path)
    check_tests(data._dataset, chosen, view_state.lr_tests)
    view = {} if view_state == ViewState() else view_state.to_dict()
    if "init" in settings:
        chosen = _with_start(chosen, settings["init"], data)
    run, result = train_to_end(data._dataset, chosen, steps, epochs)
    if result.shortfall and (result.status == "diverged" or (steps is None and epochs is None)):
        warnings.warn(result.shortfall.message, stacklevel=2)
    return Run(Document(Experiment((run,)), "", view, result), data._columns)


# An option of descent defaults to None, because giving it turns off the exact fit.
_DEFAULTS = {
    name: None if setting.asks_for_descent else setting.default for name, setting in OFFERED.items()
}


def _signature() -> Signature:
    """Return the signature of `train` with each setting by name, for help() and completion."""
    *own, _ = signature(train).parameters.values()
    declared = signature(Settings).parameters
    named = (
        declared[name].replace(kind=Parameter.KEYWORD_ONLY, default=default)
        for name, default in _DEFAULTS.items()
    )
    return Signature([*own, *named], return_annotation=Run)


vars(train)["__signature__"] = _signature()
