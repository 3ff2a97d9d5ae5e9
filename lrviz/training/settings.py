"""The training settings. Each is declared once, for the window, the command line and Python."""

import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints, extremes
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.points import Points
from lrviz.core.data.schema import Schema
from lrviz.core.errors import MAX_PENALTY, MAX_POINTS, LrvizError
from lrviz.core.families import BINARY, FAMILIES, SOFTMAX, Family
from lrviz.core.locale import N_, _
from lrviz.core.losses import LOSSES
from lrviz.core.losses.base import Loss
from lrviz.core.notation import in_words
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.optimizers.base import Optimizer, UpdateCode
from lrviz.core.rng import even_fractions, random_fractions, random_parameters
from lrviz.core.scaling import FeatureMap, Summary, needs_standardizing
from lrviz.core.terms import MAX_DEGREE, MAX_POLYNOMIAL_FEATURE, Term
from lrviz.training.setting_kinds import (
    Choice,
    Choices,
    Number,
    Setting,
    Start,
    WholeNumber,
    always,
    never,
)

MAX_SEED = 2**63 - 1
MAX_HOLDOUT, MAX_DECAY = 0.9, 1000
FULL_BATCH = "Use batch GD or Newton, with no cases held out."
CENTRE = "centre"
BALANCED = "balanced"
# The ways to choose a test set. "even" is that of work saved by lrviz 0.1. It divides each group
# of adjacent rows in proportion, so its test set resembles the training set too closely.
SPLITS = {"random": random_fractions, "even": even_fractions}

_MODELS = {
    "auto": Choice("", "", "auto"),
    "binary": Choice("Binary", "One line between exactly two classes", N_("binary")),
    "ovr": Choice("OvR", "One-vs-rest: a binary model for each class", "OvR"),
    "softmax": Choice("Softmax", "One model whose probabilities sum to 1", "softmax"),
}
_OPTIMIZERS = {
    name: Choice(each.title, each.about, each.title, is_hidden=bool(each.shortcut_of))
    for name, each in OPTIMIZERS.items()
}
# Compared runs are plotted by their cross-entropy, so another loss is what a run is "trained on".
_LOSSES = {
    name: Choice(
        each.title,
        each.about,
        label=each.noun if each.is_cross_entropy else N_("trained on {}"),
        subject=each.title,
        note=each.noun,
    )
    for name, each in LOSSES.items()
}
_ORDERS = {
    True: Choice("Shuffled", "Take the points in a new random order in each epoch", N_("shuffled")),
    False: Choice("In order", "Take the points in the order of the data", N_("in order")),
}
_DEGREE = N_("degree {}")
_DEGREES = {
    1: Choice("1", "Use the features as they are, for a straight boundary", _DEGREE, subject="1")
} | {
    n: Choice(str(n), f"Use products of up to {n} features as terms", _DEGREE, subject=str(n))
    for n in range(2, MAX_DEGREE + 1)
}
_BIASES = {
    True: Choice(
        "With a bias",
        "Learn the bias b, so that the boundary can lie anywhere",
        label=N_("with b"),
    ),
    False: Choice(
        "b = 0",
        "Fix the bias at 0, so that the boundary passes through the origin",
        label="b = 0",
        note=N_("b fixed at 0"),
    ),
}
_SCALINGS = {
    None: Choice(
        "Auto", "Standardise if a feature is large, small, or far from 0 for its spread", N_("auto")
    ),
    True: Choice(
        "On", "Subtract each feature's mean, and divide by its standard deviation", N_("scaled")
    ),
    CENTRE: Choice("Centre", "Only subtract each feature's mean", N_("centred")),
    False: Choice("Off", "Train on the features as they are", N_("unscaled")),
}
_CLASS_WEIGHTS = {
    None: Choice("None", "Every case counts equally in the loss", N_("unweighted")),
    BALANCED: Choice(
        "Balanced",
        "Every class counts equally in the loss, so a case of a rare class counts for more",
        label=N_("balanced"),
        note=N_("balanced class weights"),
    ),
}
_STARTS = {
    "zeros": Choice("Zeros", "Start with every weight at 0", "from zeros"),
    "random": Choice("Random", "Start with random weights, chosen by the seed", "from random"),
}


def _check_cases(case_count: int, subject: str, advice: str = FULL_BATCH) -> None:
    if case_count > MAX_POINTS:
        raise LrvizError(
            f"{subject} works on single cases, and is limited to {MAX_POINTS:,} of them. The "
            f"counts add up to {case_count:,}. {advice}"
        )


def case_ids(points: Points, subject: str, advice: str = FULL_BATCH) -> Ints:
    """Return the id of every case. `subject` needs them, and is named if there are too many."""
    if points.counts is None:
        return points.ids
    _check_cases(total := int(points.counts.sum()), subject, advice)
    starts = np.cumsum(points.counts) - points.counts
    return np.repeat(points.ids - starts, points.counts.astype(np.intp)) + np.arange(total)


@dataclass(frozen=True)
class Settings:
    """The hyperparameters of a run, which are validated on creation.

    Their order is that of the controls in each section, and of the words in notes and titles.
    """

    model: str = Setting(
        default="auto",
        title="Model",
        about="The kind of model. Auto is binary for two classes, and softmax for more",
        values=Choices(_MODELS),
        section="Model",
        changes_fit=False,
        restarts=always,
    ).as_field()
    optimizer: str = Setting(
        default="gd",
        title="Optimizer",
        about="The rule by which the weights are updated",
        values=Choices(_OPTIMIZERS),
        section="Optimizer",
        changes_fit=False,
        restarts=never,
        asks_for_descent=True,
    ).as_field()
    loss: str = Setting(
        default="cross-entropy",
        title="Loss",
        about="The function that training minimises",
        values=Choices(_LOSSES),
        section="Loss and penalty",
        changes_fit=True,
        restarts=never,
    ).as_field()
    learning_rate: float = Setting(
        default=0.1,
        title="Learning rate α",
        about="α multiplies the gradient in each step. Too small is slow, and too large overshoots",
        values=Number("learning rate", "α = {:g}"),
        section="Learning rate",
        changes_fit=False,
        restarts=never,
        applies=lambda settings: not settings.is_second_order,
        asks_for_descent=True,
    ).as_field()
    decay: float = Setting(
        default=0.0,
        title="Decay D",
        about="The step from t to t + 1 has the rate α / (1 + D·t), so that SGD settles",
        values=Number("decay", N_("decay {:g}"), MAX_DECAY),
        section="Learning rate",
        changes_fit=False,
        restarts=never,
        # With all points in each step there is no noise to damp, so its control is hidden.
        applies=lambda settings: (
            not settings.is_second_order and bool(settings.decay or settings.points_per_step)
        ),
        asks_for_descent=True,
    ).as_field()
    shuffle: bool = Setting(
        default=True,
        title="Order",
        about="The order in which SGD and mini-batches take the points",
        values=Choices(_ORDERS),
        section="Optimizer",
        changes_fit=False,
        restarts=never,
        applies=lambda settings: settings.points_per_step is not None,
    ).as_field()
    batch_size: int = Setting(
        default=16,
        title="Batch size",
        about="The number of points in each step of mini-batch descent",
        values=WholeNumber(N_("batch {}"), 1, MAX_POINTS),
        section="Optimizer",
        changes_fit=False,
        restarts=never,
        applies=lambda settings: settings.update_rule.batch_mode == "batch",
        asks_for_descent=True,
    ).as_field()
    l1: float = Setting(
        default=0.0,
        title="L1 penalty",
        about="Adds this number times the sum of the absolute weights to the loss. It sets "
        "some weights to 0",
        values=Number(
            "L1 penalty", "L1 {:g}", MAX_PENALTY, lambda x: _("L1 penalty {:.3g}").format(x)
        ),
        section="Loss and penalty",
        changes_fit=True,
        restarts=never,
    ).as_field()
    l2: float = Setting(
        default=0.0,
        title="L2 penalty",
        about="Adds half this number times the sum of the squared weights to the loss. It "
        "shrinks the weights",
        values=Number(
            "L2 penalty", "L2 {:g}", MAX_PENALTY, lambda x: _("L2 penalty {:.3g}").format(x)
        ),
        section="Loss and penalty",
        changes_fit=True,
        restarts=never,
    ).as_field()
    degree: int = Setting(
        default=1,
        title="Degree",
        about=f"The degree of the polynomial terms, at most {MAX_DEGREE}",
        values=Choices(_DEGREES, "Polynomial degree"),
        section="Features",
        changes_fit=True,
        restarts=always,
    ).as_field()
    holdout: float = Setting(
        default=0.0,
        title="Share held out",
        about="The fraction of the points that is kept for testing, such as 0.25",
        values=Number(
            "held-out fraction",
            N_("{:g} held out"),
            MAX_HOLDOUT,
            lambda x: _("{percent:g} % held out").format(percent=100 * x),
        ),
        section="Loss and penalty",
        changes_fit=True,
        restarts=always,
    ).as_field()
    bias: bool = Setting(
        default=True,
        title="Bias",
        about="Whether the model has a bias",
        values=Choices(_BIASES),
        section="Features",
        changes_fit=True,
        restarts=always,
    ).as_field()
    standardize: bool | str | None = Setting(
        default=None,
        title="Standardise",
        about="How the features are scaled for training",
        values=Choices(_SCALINGS, "Standardise"),
        is_noted=False,  # The panels and the report say in their own words how they are scaled.
        section="Features",
        changes_fit=True,
        restarts=always,
    ).as_field()
    class_weight: str | None = Setting(
        default=None,
        title="Class weights",
        about="How much the cases of each class count in the loss",
        values=Choices(_CLASS_WEIGHTS, "Class weights"),
        section="Loss and penalty",
        changes_fit=True,
        restarts=never,
    ).as_field()
    init: str | tuple[float, ...] = Setting(
        default="zeros",
        title="Start",
        about="The weights at step 0",
        values=Start(_STARTS),
        section="Starting weights",
        changes_fit=False,
        restarts=always,
    ).as_field()
    seed: int = Setting(
        default=0,
        title="Seed",
        about="For a random start, shuffling and holding out",
        values=WholeNumber(N_("seed {}"), 0, MAX_SEED),
        section="Starting weights",
        changes_fit=False,
        restarts=lambda settings: settings.init == "random" or settings.holdout > 0,
    ).as_field()
    split: str = Setting(
        default="random",
        title="Split",
        about="How the test set is chosen",
        values=Choices({name: Choice("", "", f"{name} split") for name in SPLITS}),
        section=None,
        changes_fit=False,
        restarts=always,
        applies=lambda settings: settings.holdout > 0,
    ).as_field()

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            if (value := getattr(self, name)) is not setting.default:
                object.__setattr__(self, name, setting.values.checked(name, value))
        if not self.holdout:  # There is no test set to keep, so the next one is random.
            object.__setattr__(self, "split", Settings.split)
        if self.is_second_order and (obstacle := self.obstacle_to_newton):
            raise LrvizError(obstacle)

    @property
    def loss_function(self) -> Loss:
        return LOSSES[self.loss]

    @property
    def update_rule(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def update_code(self) -> UpdateCode:
        return (self.l1 and self.update_rule.l1_code) or self.update_rule.code

    @property
    def is_second_order(self) -> bool:
        return self.update_rule.is_second_order

    @property
    def is_exact(self) -> bool:
        return bool(self.update_rule.shortcut_of)

    @property
    def obstacle_to_newton(self) -> str | None:
        """Why Newton's method cannot find the exact fit, or None if it can."""
        loss = self.loss_function
        if not loss.is_cross_entropy:
            reason = f"needs a convex loss, and {loss.noun} through a sigmoid is not"
            if loss.is_convex:
                reason = f"is not available for {loss.noun}"
            return f"Newton's method {reason}. Use cross-entropy, or another optimizer."
        return None

    @property
    def points_per_step(self) -> int | None:
        """The batch size in effect, or None if every step uses every point."""
        mode = self.update_rule.batch_mode
        if mode == "all":
            return None
        return self.batch_size if mode == "batch" else 1

    def rate_at(self, step: int) -> float:
        """Return the learning rate of the step from this one to the next."""
        return self.learning_rate / (1 + self.decay * step)

    @property
    def is_penalised(self) -> bool:
        return bool(self.l1 or self.l2)

    def note(self, name: str) -> str:
        """Return the phrase for a setting that departs from ordinary logistic regression, or ""."""
        setting, value = SETTINGS[name], getattr(self, name)
        has_note = setting.changes_fit and setting.is_noted and value != setting.default
        return setting.values.note_of(value) if has_note else ""

    @property
    def notes(self) -> list[str]:
        return list(filter(None, map(self.note, SETTINGS)))

    def changed_in(self, other: "Settings") -> list[str]:
        """Return the names of the settings that differ."""
        return [name for name in SETTINGS if getattr(self, name) != getattr(other, name)]

    def restarts(self, other: "Settings") -> bool:
        """Whether changing to the other settings means starting again from step 0."""
        return any(SETTINGS[name].restarts(self) for name in self.changed_in(other))

    def steps_per_epoch(self, point_count: int) -> int:
        size = self.points_per_step
        return 1 if size is None else max(1, math.ceil(point_count / size))

    def family(self, class_count: int) -> Family:
        if self.model == "auto":
            return BINARY if class_count == 2 else SOFTMAX
        if self.model == "binary" and class_count != 2:
            raise LrvizError(
                f"The binary model needs exactly two classes, not {class_count}. "
                "Use ovr or softmax, or keep two classes."
            )
        return FAMILIES[self.model]

    def class_weights(self, training: LabelledData) -> Floats | None:
        """Return the weight of a case of each class, or None if all cases count equally.

        Balanced weights are m / (K·mₖ), so every class has the same total weight.
        """
        weights = np.ones(len(training.slots))
        if self.class_weight == BALANCED:
            counts = training.class_counts
            equal_share = counts.sum() / max(np.count_nonzero(counts), 1)
            weights[counts > 0] = equal_share / counts[counts > 0]
        return weights if self.class_weight or (weights != 1).any() else None

    def has_test_set(self, dataset: LabelledData) -> bool:
        return bool(self.holdout) or dataset.test_ids is not None

    def held_out_cases(self, points: Points, test_ids: Ints | None) -> Ints:
        """Return how many of each point's cases are held out.

        This depends only on a case's id and the seed, so an edit does not affect other points.
        """
        if test_ids is not None:
            return np.isin(points.ids, test_ids) * points.cases
        if not self.holdout:
            return np.zeros(len(points), np.intp)
        is_held_out = SPLITS[self.split](self.seed, case_ids(points, "Holding out")) < self.holdout
        if points.counts is None:
            return is_held_out.astype(np.intp)
        starts = (np.cumsum(points.counts) - points.counts).astype(np.intp)
        return np.add.reduceat(is_held_out, starts, dtype=np.int64)

    def held_out(self, dataset: LabelledData) -> Flags:
        """Return which points have all their cases held out."""
        if not self.has_test_set(dataset):
            return np.zeros(len(dataset), bool)
        return self.held_out_cases(dataset.points, dataset.test_ids) == dataset.points.cases

    def training_part(self, dataset: LabelledData) -> LabelledData:
        if not self.has_test_set(dataset):
            return dataset
        points = dataset.points
        cases = points.cases - self.held_out_cases(points, dataset.test_ids)
        return dataset.with_points(points.with_cases(cases))

    def feature_map(self, dataset: LabelledData) -> FeatureMap:
        identity = FeatureMap.identity(dataset.feature_count, self.degree, dataset.schema)
        if self.standardize is not None and not self.standardize:
            return identity
        training, is_automatic = self.training_part(dataset), self.standardize is None
        summary = Summary.of(training.X, training.points.counts)
        if is_automatic and not self._needs_scaling(training, summary):
            return identity
        return self.scaled_by(summary, dataset.schema)

    def scaled_by(self, summary: Summary, schema: Schema) -> FeatureMap:
        fitted = FeatureMap.fit(summary, self.degree, self.standardize == CENTRE, schema)
        # With no bias, centring would change the model, and not only the units of its weights.
        return fitted.through_origin() if self.standardize is None and not self.bias else fitted

    def _needs_scaling(self, training: LabelledData, summary: Summary) -> bool:
        numeric = training.schema.numeric_features(training.feature_count)
        # The first few drawn points are often close together, which says nothing about the rest.
        if self.bias and training.is_measured and summary.is_off_centre[numeric].any():
            return True
        return bool(len(training)) and needs_standardizing(summary.largest[numeric])

    def terms(self, dataset: LabelledData) -> tuple[Term, ...]:
        dataset.schema.check_size(dataset.feature_names, self.degree, len(dataset))
        return dataset.schema.terms(dataset.feature_count, self.degree)

    def shape(self, dataset: LabelledData) -> tuple[int, int]:
        """Return the shape of the parameters."""
        rows = self.family(len(dataset.slots)).row_classes(len(dataset.slots))
        return len(rows), len(self.terms(dataset)) + 1

    def starting_parameters(self, dataset: LabelledData) -> Floats:
        rows, columns = self.shape(dataset)
        start = np.zeros((rows, columns))
        if self.init == "random":
            start = random_parameters(self.seed, (rows, columns))
            if not self.bias:
                start[:, -1] = 0
        elif not self.bias and len(self.init) == rows * (columns - 1) and self.init != "zeros":
            start[:, :-1] = np.reshape(self.init, (rows, -1))
        elif self.init != "zeros":
            if len(self.init) != start.size:
                raise LrvizError(
                    f"This model needs {start.size} starting numbers ({columns} a row, bias "
                    f"last), not {len(self.init)}."
                )
            start[:] = np.reshape(self.init, start.shape)
            if not self.bias and start[:, -1].any():
                raise LrvizError(in_words("With no bias, the starting b must be 0."))
        return start

    def check(self, dataset: LabelledData) -> None:
        """Raise LrvizError if these settings cannot be used with this data set."""
        self.starting_parameters(dataset)
        if self.holdout and dataset.test_ids is not None:
            raise LrvizError(
                "These data have a chosen test set, so no other share can be held out."
            )
        if self.holdout:
            _check_cases(dataset.case_count, "Holding out")
        if self.points_per_step:
            _check_cases(dataset.case_count, self.update_rule.title)
        if (self.degree > 1 or dataset.schema.interactions) and len(dataset):
            ends, maximum = extremes(dataset.X), MAX_POLYNOMIAL_FEATURE
            spans = ends[1] - ends[0]
            if np.abs(ends).max() > maximum or ((spans > 0) & (spans < 1 / maximum)).any():
                raise LrvizError(
                    f"For polynomial terms and interactions, features must lie within ±{maximum:g} "
                    f"and spread over more than {1 / maximum:g}."
                )

    def check_reference_levels(self, dataset: LabelledData) -> None:
        """Refuse a new run on categories with no bias. `check` allows one, so saved runs open."""
        for name, category in zip(dataset.feature_names, dataset.schema.categories, strict=False):
            if category and not self.bias:
                raise LrvizError(
                    f"The category “{name}” needs a bias. Its reference level "
                    f"“{category.levels[category.reference]}” has no weight, so the bias is what "
                    "fits that level. Leave out --no-bias, or bias=False in Python."
                )


SETTINGS: dict[str, Setting[Any]] = {x.name: x.metadata["setting"] for x in fields(Settings)}
# The settings that users can give, by a control, a flag or an argument.
OFFERED = {name: setting for name, setting in SETTINGS.items() if setting.section}
