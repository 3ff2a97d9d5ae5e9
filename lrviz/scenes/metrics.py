"""The metrics panel: confusion matrix and ROC curve, or the coefficients."""

import math

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.losses import CROSS_ENTROPY
from lrviz.core.metrics import confusion, precision_and_recall, roc, standard_errors
from lrviz.scenes.primitives import Circles, Lines, Markers, Path, Scene, Stroke
from lrviz.scenes.sheet import Sheet, waiting_scene
from lrviz.scenes.text import formula, number, plain, shortened, term_symbol, weight_decimals
from lrviz.scenes.theme import Theme
from lrviz.training.diagnoses import SETTLED
from lrviz.training.fit import Fit
from lrviz.training.frame import Frame

ROWS = 11
MATRIX_ROWS = 7
ROC_VERTICES = 200
OUTCOMES = ("TN", "FP"), ("FN", "TP")
# Each side of the page then has room for this many.
COEFFICIENTS_A_COLUMN = 14


def _percent(share: float | None) -> str:
    return "none" if share is None else f"{100 * share:.1f} %"


def _matrix(sheet: Sheet, table: Ints, slots: tuple[int, ...]) -> None:
    theme, count = sheet.theme, len(slots)
    sheet.write("axes", plain("true ↓   predicted →"), 0, (0, 0.55), colour=theme.muted)
    down, across = min(2, MATRIX_ROWS / (count + 1)), 0.55 / (count + 1)
    rows, size = 0.5 + down * (np.arange(count + 1) + 0.5), min(sheet.size, down * sheet.row_height)
    centres = [(across * (i + 1.5), rows[0]) for i in range(count)]
    centres += [(across / 2, row) for row in rows[1:]]
    positions = (np.array(centres) + np.array([0, 0.5])) * (sheet.width, sheet.row_height)
    sheet.items["classes"] = Markers(positions, np.array(slots * 2), 0.75 * size)
    for (true, called), cell in np.ndenumerate(table):
        if cell or count <= 4:
            span = across * (called + 1.1), across * (called + 1.9)
            colour = theme.text if true == called else theme.problem if cell else theme.muted
            row = rows[true + 1]
            words = f"{cell / 1000:.0f}k" if cell >= 1000 and count > 4 else f"{cell}"
            sheet.write(f"cell {true}.{called}", plain(words), row, span, 0.5, colour)
            if count == 2:
                name = plain(OUTCOMES[true][called])
                sheet.write(f"outcome {true}.{called}", name, row + 0.75, span, 0.5, theme.muted)


def _roc_plot(sheet: Sheet, points: Floats, here: Floats) -> None:
    theme = sheet.theme
    side = min(0.4 * sheet.width, 6.4 * sheet.row_height)
    origin = np.array([sheet.width - side - 1, 1.1 * sheet.row_height + side])

    def placed(shares: Floats) -> Floats:
        return origin + shares * (side, -side)

    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], dtype=float)
    kept = np.linspace(0, len(points) - 1, min(len(points), ROC_VERTICES)).astype(int)
    sheet.items |= {
        "frame": Path(placed(square), Stroke(theme.muted, theme.hairline)),
        "chance": Lines(placed(square[None, [0, 2]]), Stroke(theme.muted, theme.hairline, True)),
        "roc": Path(placed(points[kept]), Stroke(theme.accent, 0.7 * theme.main_line)),
        "here": Circles(placed(here[None]), theme.px(9), Stroke(theme.text, theme.thin_line), True),
    }
    row = origin[1] / sheet.row_height
    beside = 0, (origin[0] - theme.px(1)) / sheet.width
    for tick, tick_row in (("1", 1.0), ("0", row - 0.9)):
        sheet.write(f"roc {tick}", plain(tick), tick_row, beside, 1, theme.muted)
    sheet.write("roc across", plain("→ false positive rate"), row, (0.56, 1), 1, theme.muted)
    sheet.write("roc up", plain("↑ true positive rate"), 0, (0.56, 1), 1, theme.muted)


def metrics_scene(
    frame: Frame | None, slot: int, width: float, height: float, theme: Theme
) -> Scene:
    """Of the held-out points if there are any."""
    if frame is None or frame.fit is None:
        return waiting_scene("Metrics", width, height, theme)
    fit, dataset, index = frame.fit, frame.dataset, frame.class_index(slot)
    is_held = bool(frame.stage.held_out.any())
    judged = frame.stage.held_out == is_held
    labels, predicted = dataset.labels[judged], fit.whole.predicted[judged]
    table = confusion(labels, predicted, len(dataset.slots))
    precision, recall = precision_and_recall(table, index)
    curve = roc(fit.whole.log_odds(index)[judged], labels == index)

    sheet = Sheet(ROWS, width, height, theme)
    _matrix(sheet, table, dataset.slots)
    if curve:
        is_called = predicted == index
        rates = [is_called[(labels == index) == side].mean() for side in (False, True)]
        _roc_plot(sheet, curve.points, np.array(rates))
    figures = {
        "accuracy": _percent(int(table.trace()) / len(labels)),
        "precision": _percent(precision),
        "recall": _percent(recall),
        "AUC": number(curve.area) if curve else "none",
    }
    sheet.rule(8.4)
    for place, (name, figure) in enumerate(figures.items()):
        span = place / 4, (place + 1) / 4
        sheet.write(f"{name} title", plain(name), 8.4, span, 0.5, theme.muted)
        sheet.write(name, plain(figure), 9.2, span, 0.5)
    cut = f", threshold {frame.threshold:g}" if fit.model.family is BINARY else ""
    cut += f", step {frame.step:,}" * fit.is_sampled  # It may be a while behind the timeline.
    about = (
        f"{len(labels):,} {'held-out ' * is_held}points{cut}; positive: {dataset.classes[index]}"
    )
    sheet.write("about", plain(about), 10.05, align=0.5, colour=theme.muted)
    return sheet.scene()


def coefficient_errors(frame: Frame, fit: Fit) -> Floats | str:
    """In the user's units, or the reason that there are none."""
    settings, objective = frame.settings, frame.stage.objective
    if fit.model.family is not BINARY:
        return "the binary model"
    if settings.is_penalised or settings.loss != CROSS_ENTROPY:
        return "cross-entropy with no penalty"
    if frame.as_of or objective.steepness(frame.state.parameters, fit.gradient) > SETTLED:
        return "the exact fit: try Newton"
    if frame.stage.separation:
        return "a finite optimum"
    free = slice(None if settings.bias else -1)
    hessian = objective.hessian(frame.state.parameters)[free, free]
    found = standard_errors(hessian, frame.stage.size, frame.scaler.user_conversion[free])
    return "features that are not collinear" if found is None else found


def _odds_ratio(weight: float) -> str:
    return number(math.exp(weight), 99 if weight < -7 else 4) if abs(weight) < 700 else "extreme"


def coefficients_scene(
    frame: Frame | None, slot: int, width: float, height: float, theme: Theme
) -> Scene:
    if frame is None or frame.fit is None:
        return waiting_scene("Coefficients", width, height, theme)
    model, index = frame.fit.model, frame.class_index(slot)
    weights, note = model.user_parameters[frame.row_of(index)], "against the rest"
    if model.family is SOFTMAX:
        # Only differences between rows mean anything.
        other = int(index == 0)
        weights = weights - model.user_parameters[other]
        note = f"against {shortened(model.classes[other], 16)}"
    errors, decimals = coefficient_errors(frame, frame.fit), weight_decimals(model.scaler)
    names = [*(formula(term_symbol(term)) for term in model.scaler.terms), formula("𝑏")]
    sheet = Sheet(max(8, min(len(names), COEFFICIENTS_A_COLUMN) + 3), width, height, theme)
    title = f"For {shortened(model.classes[index], 16)} {note * (model.family is not BINARY)}"
    sheet.write("about", plain(f"{title.strip()}, in your units"), 0, colour=theme.muted)

    if len(names) > COEFFICIENTS_A_COLUMN:
        for place, (name, weight) in enumerate(zip(names, weights, strict=True)):
            side, row = divmod(place, COEFFICIENTS_A_COLUMN)
            span = 0.53 * side, 0.53 * side + 0.47
            sheet.write(f"term {place} 0", name, row + 1.5, span)
            sheet.write(
                f"term {place} 1", plain(number(weight, decimals[place])), row + 1.5, span, 1
            )
        return sheet.scene()
    heads = [(), *map(plain, ("weight", "odds ratio", "std. error"))]
    sheet.write_row("head", heads, 1, 0.14, theme.muted)
    sheet.rule(2)
    for place, (name, weight) in enumerate(zip(names, weights.tolist(), strict=True)):
        # One term of a polynomial cannot change alone.
        ratio = _odds_ratio(weight) if model.scaler.degree == 1 and place < len(names) - 1 else "–"
        error = "–" if isinstance(errors, str) else number(errors[place], decimals[place])
        cells = map(plain, (number(weight, decimals[place]), ratio, error))
        sheet.write_row(f"term {place}", [name, *cells], place + 2, 0.14)
    if isinstance(errors, str):
        sheet.write(
            "why", plain(f"Standard errors need {errors}."), len(names) + 2, colour=theme.muted
        )
    return sheet.scene()
