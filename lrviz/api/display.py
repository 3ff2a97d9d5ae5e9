"""What Jupyter shows for a Run, a Model and a Dataset.

An image or plain text goes with the HTML, since a notebook that is converted to PDF has no HTML.
"""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY, OVR
from lrviz.core.model import LinearModel
from lrviz.core.progress import no_progress
from lrviz.exports import ExportOptions, render
from lrviz.figures.coefficient_files import coefficients_text, table_cells, table_title
from lrviz.scenes.drawing.spans import MINUS
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import main_panel
from lrviz.scenes.text.coefficient_rows import all_notes, columns_of, compared_classes, table_rows
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.inference import Inference
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.sampling import steps_shown
from lrviz.training.settings import Settings
from lrviz.web.recording import Recording
from lrviz.web.run_page import run_page

# Few frames keep the cell quick and the notebook small.
FRAMES, FRAMES_IF_LARGE = 40, 8
FIGURE_SIZE = (760, 460)
# The most names, terms of an equation and rows of tables that are shown.
MAX_NAMES, MAX_TERMS, MAX_ROWS = 12, 8, 40
SCALED_BY_LRVIZ = (
    "lrviz standardised the features by itself. Your own loop on the raw features will take other "
    "steps. Pass standardize=False to compare with it."
)
SCALED_MODEL = (
    "The features were standardised or centred for training. "
    "These weights are converted back to your units."
)


def _isolated(name: str) -> str:
    """Keep a right-to-left name from changing the order of the numbers around it."""
    return name if name.isascii() else f"\u2068{name}\u2069"


def _paragraph(words: str) -> str:
    return f"<p>{escape(words)}</p>"


def _block(*parts: str) -> str:
    # These classes keep Jupyter from reading a $ in a name as the start of a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(lines: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in lines[1 : MAX_ROWS + 1])
    left_out = len(lines) - 1 - MAX_ROWS
    more = _paragraph(f"{left_out:,} more rows are not shown.") if left_out > 0 else ""
    return f"<table><thead>{row(lines[0], 'th')}</thead><tbody>{body}</tbody></table>{more}"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMES:,} more" if len(names) > MAX_NAMES else ""
    return ", ".join(map(_isolated, names[:MAX_NAMES])) + more


def _number(value: float) -> str:
    return f"{value:z.5g}".replace("-", MINUS)


def _image(png: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{b64encode(png).decode()}">'


@cache_latest
def run_png(experiment: Experiment, view_state: ViewState, summary: str) -> bytes:
    run = experiment.primary
    panel = main_panel(run.problem.dataset)
    options = ExportOptions(panel, run.last_step, FIGURE_SIZE, view_state=view_state, title=summary)
    return render(experiment, options, ".png")


def run_html(
    experiment: Experiment, view_state: ViewState, summary: str, remarks: Sequence[str]
) -> str:
    run = experiment.primary
    steps = steps_shown(run.last_step, FRAMES_IF_LARGE if run.problem.is_large else FRAMES)
    # A notebook is narrow, and has room for two panels.
    recording = Recording(experiment, steps, (main_panel(run.problem.dataset), "loss"), view_state)
    page = escape(run_page(recording, summary, LIGHT.name, no_progress).decode())
    style = "width:100%;height:560px;border:0"
    attributes = f'class="lrviz-run" title="{escape(summary)}" style="{style}"'
    iframe = f'<iframe {attributes} srcdoc="{page}"></iframe>'
    # Jupyter removes the iframe from an untrusted notebook, and only then does the image show.
    image = _image(run_png(experiment, view_state, summary), "A plot of the fit")
    hide_image = "<style>iframe.lrviz-run + img {display: none}</style>"
    return _block(*map(_paragraph, remarks), iframe, image, hide_image)


def _equations(model: LinearModel) -> list[str]:
    if model.family is BINARY:
        lines, scores = [f"P({_isolated(model.classes[1])}) = σ(z), where"], ["z"]
    else:
        link = "σ(z) against the rest" if model.family is OVR else "softmax(z)"
        lines, scores = (
            [f"P(class) = {link}, where"],
            [f"z({_isolated(name)})" for name in model.row_names],
        )
    for score, (*weights, bias) in zip(scores, model.user_parameters.tolist(), strict=True):
        terms = [
            f" {MINUS if weight < 0 else '+'} {_number(abs(weight))} × {_isolated(name)}"
            for weight, name in zip(weights, model.term_names, strict=True)
        ]
        more = " + …" if len(terms) > MAX_TERMS else ""
        lines.append(f"{score} = {_number(bias)}{''.join(terms[:MAX_TERMS])}{more}")
    return lines


def _weights_table(model: LinearModel) -> str:
    names, parameters = ["intercept", *model.term_names], model.user_parameters
    # The bias is the last column, so its index is −1.
    rows = [[name, *map(_number, parameters[:, index])] for index, name in enumerate(names, -1)]
    return _table([["term", *(["estimate"] if model.family is BINARY else model.row_names)], *rows])


def _coefficient_tables(inference: Inference) -> list[str]:
    parts = []
    for index in inference.class_indices:
        rows = table_rows(inference, index, {})
        names = map(_isolated, compared_classes(inference, index))
        title = table_title(inference, *names)
        parts += [_paragraph(title), _table(table_cells(rows, columns_of(rows)))]
    return [*parts, _paragraph(" ".join(all_notes(inference)))]


def _has_room(inference: Inference) -> bool:
    model = inference.fit.model
    return model.family is BINARY or model.parameters.size <= MAX_ROWS


def model_text(model: LinearModel, inference: Inference | None) -> str:
    """Return the equations, and the coefficient table if `model_html` shows it."""
    table = [coefficients_text(inference)] if inference and _has_room(inference) else []
    return "\n\n".join(["\n".join(_equations(model)), *table])


def model_html(model: LinearModel, inference: Inference | None) -> str:
    """With no `inference`, or too many coefficients for it to be read, show only the weights."""
    parts = ["<p>" + "<br>".join(map(escape, _equations(model))) + "</p>"]
    if inference and _has_room(inference):
        parts += _coefficient_tables(inference)
    else:
        parts.append(_weights_table(model))
    if model.note:
        parts.append(_paragraph(f"Trained with: {model.note}."))
    if model.feature_map.active:
        parts.append(_paragraph(SCALED_MODEL))
    return _block(*parts)


@cache_latest
def dataset_png(dataset: LabelledData) -> bytes:
    options = ExportOptions(
        "data", size=FIGURE_SIZE, view_state=ViewState(model_hidden=True), plain=True
    )
    return render(Experiment.start(dataset, [Settings()]), options, ".png")


def dataset_html(dataset: LabelledData) -> str:
    pairs = zip(dataset.classes, dataset.class_counts.tolist(), strict=True)
    cases = f" for {dataset.case_count:,} cases" if dataset.case_count != len(dataset) else ""
    summary = (
        f"{len(dataset):,} points{cases}. "
        f"Classes: {', '.join(f'{_isolated(name)} ({count:,})' for name, count in pairs)}. "
        f"Features: {_listed(dataset.feature_names)}."
    )
    return _block(_paragraph(summary), _image(dataset_png(dataset), "A plot of the points"))
