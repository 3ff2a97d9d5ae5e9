"""The step panel: one point's way from x to its pull, and the update that comes next."""

import math

import numpy as np

from lrviz.core.families import BINARY, SOFTMAX, Family
from lrviz.core.links import sigmoid
from lrviz.core.losses import MSE
from lrviz.scenes.primitives import Scene
from lrviz.scenes.sheet import Sheet, waiting_scene
from lrviz.scenes.text import Text, formula, formula_number, number, plain, shortened
from lrviz.scenes.theme import Theme
from lrviz.training.frame import Frame
from lrviz.training.settings import Settings
from lrviz.training.working import Working, errors, work_through

ROWS = 11.4
Y_HAT = "𝑦\u0302"
LARGEST_EXPONENT = 700
# By the label, and by whether ŷ is on its side of a half.
CASES = {
    (1, True): "y = 1 and right: a small error, so a small pull",
    (1, False): "y = 1 and wrong: a large error pulls ŷ up",
    (0, True): "y = 0 and right: a small error, so a small push",
    (0, False): "y = 0 and wrong: a large error pushes ŷ down",
}
RULES = {
    "momentum": "𝑣 ← 0.9𝑣 + 𝑔,  𝑤 ← 𝑤 − 𝛼𝑣",
    "adam": "𝑤 ← 𝑤 − 𝛼𝑚\u0302 / (√𝑣\u0302 + 𝜀)",
    "newton": "𝐰 ← 𝐰 − 𝐻^{−1}𝐠",
}


def _short(value: float) -> str:
    """A factor: no more digits than it has, and brackets round a sign."""
    text = formula_number(value)
    text = text if "×" in text else text.rstrip("0").rstrip(".")
    return f"({text})" if text.startswith("−") else text


def _significant(value: float) -> str:
    """Four digits of a small positive factor, or a product by hand would not come out."""
    if not 0 < value < 0.1:
        return formula_number(value)
    return formula_number(value, 99 if value < 1e-3 else 3 - math.floor(math.log10(value)))


def _power_of_e(exponent: float) -> str:
    if abs(exponent) > LARGEST_EXPONENT:
        return f"𝑒^{{{number(exponent, 0)}}}"
    return _significant(math.exp(exponent))


def _score_line(working: Working, k: str) -> str:
    products = [
        f"{_short(w)}×{_short(x)}" for w, x in zip(working.now, working.inputs, strict=True)
    ]
    parts = products[:-1] if len(products) <= 3 else [products[0], "…"]
    return f"𝑧{k} = {' + '.join([*parts, _short(working.now[-1])])} = {formula_number(working.z)}"


def _chain(working: Working, family: Family, is_squared: bool) -> list[str]:
    k = "" if family is BINARY else "_{𝑘}"
    loss, slope, y = formula_number(working.loss), formula_number(working.slope), working.y
    odds = f"odds = {_power_of_e(working.log_odds)}"
    prediction = formula_number(working.predicted)
    if family is SOFTMAX:
        error = f"{Y_HAT}{k} − 𝑦{k}"
        return [
            _score_line(working, k),
            f"{odds},   {Y_HAT}{k} = exp 𝑧{k} / Σ_{{𝑗}} exp 𝑧_{{𝑗}} = {prediction}",
            f"𝐿 = Σ_{{𝑘}} ({error})^{{2}} = {loss}" if is_squared else f"𝐿 = −ln 𝑃(𝑦|𝐱) = {loss}",
            f"𝜕𝐿/𝜕𝑤_{{𝑘𝑗}} = 𝜕𝐿/𝜕𝑧{k} · 𝜕𝑧{k}/𝜕𝑤_{{𝑘𝑗}} = {slope} × 𝑥_{{𝑗}}",
            f"{error} = {prediction} − {y} = {formula_number(working.predicted - y)}",
        ]
    # ∂L/∂ŷ = −1/ŷ for y = 1, and 1/(1 − ŷ) for y = 0; both are ±e^L.
    first = _short(2 * (working.predicted - y)) if is_squared else _power_of_e(working.loss)
    first = f"(−{first})" if y and not is_squared else first
    steepness = float(sigmoid(np.array([working.z, -working.z])).prod())
    measure = (
        f"({Y_HAT} − 𝑦)^{{2}}" if is_squared else ("−ln " + (Y_HAT if y else f"(1 − {Y_HAT})"))
    )
    return [
        _score_line(working, k),
        f"{odds},   {Y_HAT} = odds / (1 + odds) = {prediction}",
        f"𝐿 = {measure} = {loss}",
        f"𝜕𝐿/𝜕{Y_HAT} · 𝜕{Y_HAT}/𝜕𝑧 · 𝜕𝑧/𝜕𝑤_{{𝑗}} = {first} × {_significant(steepness)} × 𝑥_{{𝑗}}",
        f"= {slope} × 𝑥_{{𝑗}},  with {Y_HAT} − 𝑦 = {formula_number(working.predicted - y)}"
        if is_squared
        else f"= ({Y_HAT} − 𝑦) · 𝑥_{{𝑗}} = {slope} × 𝑥_{{𝑗}}",
    ]


def _rule(settings: Settings, point_count: int) -> Text:
    rule = RULES.get(settings.optimizer, "𝑤 ← 𝑤 − 𝛼𝑔")
    rate = "" if settings.is_exact else f",  𝛼 = {settings.learning_rate:g}"
    source = "the next point's pull" if point_count == 1 else f"mean of {point_count:,} pulls"
    penalties = " + l2·w" * bool(settings.l2) + ", then L1" * bool(settings.l1)
    return formula(f"{rule}{rate},  𝑔 = ") + plain(source + penalties)


def step_scene(
    frame: Frame | None, slot: int, selected: int | None, width: float, height: float, theme: Theme
) -> Scene:
    """For the selected point, or else the next step's point that pulls hardest."""
    if frame is None or frame.fit is None:
        return waiting_scene("The steps", width, height, theme)
    fit, dataset, index = frame.fit, frame.dataset, frame.class_index(slot)
    used = frame.stage.training_rows if fit.batch is None else fit.batch
    point, role = frame.point_of(selected), "Selected"
    if point is None:
        point = int(used[np.abs(errors(frame, fit)[frame.row_of(index), used]).argmax()])
        role = "Next point" if len(used) == 1 else "Largest error"
    working = work_through(frame, fit, point, index)

    sheet = Sheet(ROWS, width, height, theme)
    features = ", ".join(_short(x).strip("()") for x in working.inputs[: dataset.feature_count])
    notes = ["scaled"] * frame.scaler.active + ["not in this step"] * (point not in used)
    notes += [f"k is {shortened(dataset.classes[index], 16)}"] * (fit.model.family is not BINARY)
    about = plain(f"{role}:  ") + formula(f"𝐱 = ({features}),  𝑦 = {working.y}")
    sheet.write(
        "point", about + plain("".join(f";  {note}" for note in notes)), 0, colour=theme.accent
    )
    for row, line in enumerate(_chain(working, fit.model.family, frame.settings.loss == MSE), 1):
        sheet.write(f"chain {row}", formula(line), 0.96 * row)
    case = CASES[working.y, (working.log_odds >= 0) == working.y]
    sheet.write("case", plain(case), 5.7, colour=theme.muted)

    sheet.rule(6.7)
    sheet.write("rule", _rule(frame.settings, len(used)), 6.75)
    heads = [(), *map(plain, ("now", "gradient g", "change", "next"))]
    sheet.write_row("head", heads, 7.7, 0.08, theme.muted)
    shown = [*range(min(len(working.now) - 1, 2)), -1]
    for row, column in enumerate(shown):
        now, after = working.now[column], working.after[column]
        values = now, working.gradient[column], after - now, after
        cells = [plain(number(value) if np.isfinite(value) else "too large") for value in values]
        name = "𝑏" if column < 0 else f"𝑤_{{{column + 1}}}"
        sheet.write_row(f"update {row}", [formula(name), *cells], 8.6 + 0.9 * row, 0.08)
    return sheet.scene()
