"""Weights as a Python module that predicts with NumPy alone."""

import re
from importlib.resources import files
from pprint import pformat
from textwrap import indent

from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.errors import MAX_FEATURE
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.core.terms import Power
from lrviz.io.expressions.definitions import input_names, parsed_definitions
from lrviz.io.json_files import labels_field
from lrviz.io.tables.spellings import SHORT_WORDS

# The user's names go only into string literals, never into a comment or a docstring.
_TEMPLATE = '''\
"""A {kind} logistic regression model from lrviz. It needs NumPy alone.

Import it and call predict(X), or run it with one point's values as arguments.
"""

{imports}

import numpy as np

{note}FEATURES = {features}
# The columns that X must have, in order.
COLUMNS = {columns}
# If False, the names above are only defaults, so a data frame may have others.
NEEDS_NAMES = {needs_names}
CLASSES = {classes}
# The levels of each category, by the feature's index.
LEVELS = {levels}
# The values that meant missing in training, and those that were read as others.
MISSING = {missing}
RENAMED = {renamed}
SHORT_WORDS = {short_words}
# Each term is a product of factors. A factor is (feature, power), or (feature, level).
TERMS = {terms}
{scaling}WEIGHTS = np.array({weights})
BIAS = np.array({bias})
{threshold}{computing}

def decision_function(X):
    """The scores z of points (m, {n}), in the units of the training data."""
    return terms(X) @ {product}


def predict_proba(X):
    """(m, {K}), with rows that sum to 1."""
    z = decision_function(X)
    {logits}
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def predict(X):
    z = decision_function(X)
    return np.array(CLASSES{dtype})[{winner}]


def terms(X):
    """The numbers that the weights multiply, (m, terms)."""
    x = [_read(j, cells) for j, cells in enumerate({features_of}(X))]
    products = np.ones((len(x[0]), len(TERMS)))
    for product, factors in zip(products.T, TERMS):
        for j, entry in factors:
            product *= x[j] == entry if j in LEVELS else x[j] ** entry
    return products


def _columns(X):
    """The cells of each of COLUMNS. The columns of a data frame are chosen by name."""
    X = X.to_frame() if hasattr(X, "to_frame") else X
    names = list(getattr(X, "column_names", getattr(X, "columns", [])))
    if any(names) and all(isinstance(name, str) for name in names):
        found = [_match(feature, names) for feature in COLUMNS]
        if None not in found and len(set(found)) == len(found):
            return [np.asarray(X[name]) for name in found]
        if NEEDS_NAMES:
            raise ValueError(f"The model needs the columns {{COLUMNS}}, but X has {{names}}.")
    if np.ma.is_masked(X):
        raise ValueError("X has masked values.")
    X = np.asarray(X, dtype=None if isinstance(X, np.ndarray) else object)
    if X.shape[1:] != (len(COLUMNS),) and not X.ndim == len(COLUMNS) == 1:
        raise ValueError(f"Each row needs one value for each of {{COLUMNS}}.")
    return [X] if X.ndim == 1 else X.T


def _read(j, cells):
    if j in MISSING and any(_match(text, MISSING[j]) for text in set(map(str, cells))):
        raise ValueError(f"{{FEATURES[j]}} has one of {{MISSING[j]}}, which mean a missing value.")
    if j in RENAMED:
        cells = np.array([RENAMED[j].get(_match(str(x), RENAMED[j]), x) for x in cells], object)
    return _levels(j, cells) if j in LEVELS else _numbers(j, cells)


def _numbers(j, cells):
    values = np.array(cells.tolist()) if cells.dtype == object else cells
    try:
        is_real = values.dtype.kind not in "cmM"  # Not complex numbers, times or dates.
        if is_real and (abs(x := values.astype(float)) <= {largest:g}).all():
            return {number}
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{{FEATURES[j]}} needs a finite number, such as 2.5, in every row.")


def _levels(j, cells):
    if any(not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>") for cell in cells):
        raise ValueError(f"{{FEATURES[j]}} needs a level in every row.")
    level_of = {{text: _match(text, LEVELS[j]) for text in {{str(cell).strip() for cell in cells}}}}
    for text, level in level_of.items():
        if level is None or (_is_code(text) and level != text):
            raise ValueError(f"{{FEATURES[j]}} has the level {{text!r}}, not one of {{LEVELS[j]}}.")
    return np.array([level_of[str(cell).strip()] for cell in cells], dtype=object)


def _is_code(text):
    """In a code of two letters, case has a meaning: "Co" is not "CO"."""
    return len(text) == 2 and text.isalpha() and text.casefold() not in SHORT_WORDS


def _match(text, names):
    """The one name that is spelled as `text`, or else the one that is like it, or else None."""
    found = [name for name in names if name == text]
    found = found or [name for name in names if _key(name) == _key(text)]
    return found[0] if len(found) == 1 else None


def _key(text):
    """Letter case, extra spaces and full-width forms do not matter, and 1.0 and True are 1."""
    text = text.translate({{code + 0xFEE0: code for code in range(33, 127)}})
    text = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    text = {{"false": "0", "true": "1"}}.get(text, text)
    try:
        return float(text) if "_" not in text and abs(float(text)) < 2**53 else text
    except ValueError:
        return text


if __name__ == "__main__":
    point = [sys.argv[1:]]
    try:
        print(predict(point)[0], predict_proba(point)[0])
    except ValueError as error:
        sys.exit(str(error))
'''
_COMPUTING = '''\
# Each computed column as a tree of operations, with its statistics from training.
COMPUTED = {computed}
# For each column that they use: its codes for a missing value, and the values read as others.
SOURCES = {sources}

{evaluator}

def _features(X):
    """The cells of each of FEATURES."""
    given, computed = dict(zip(COLUMNS, _columns(X))), {{}}
    size = len(given[COLUMNS[0]])

    def read(name, as_text):
        if name in computed:
            return computed[name]
        missing, renamed, labels = SOURCES[name]
        names, codes = np.unique([str(cell).strip() for cell in given[name]], return_inverse=True)
        if any(_match(text, ["", "None", "nan", "<NA>", *missing]) is not None for text in names):
            raise ValueError(f"{{name}} needs a value in every row.")
        renamed = labels | renamed if as_text else renamed
        names = [renamed.get(_match(text, renamed), text) for text in names.tolist()]
        if not as_text and any(isinstance(_key(text), str) for text in names):
            raise ValueError(f"{{name}} needs a number, such as 2.5, in every row.")
        return Labels(names, codes) if as_text else np.array([*map(_key, names)], float)[codes]

    def is_same(a, b):
        return a == b or (_key(a) == _key(b) and not _is_code(a))

    def cells(name):
        if isinstance(value := computed[name], Labels):
            return np.array([*value.names, None])[np.broadcast_to(value.codes, size)]
        return np.broadcast_to(value, size)

    for name, (tree, statistics) in COMPUTED.items():
        try:
            computed[name] = Evaluator(read, is_same, statistics).value(tree, True)
        except Undefined as error:
            raise ValueError(f"{{error.args[0]}}.") from None
    return [cells(name) if name in computed else given[name] for name in FEATURES]
'''
_SCALING = """\
# The weights act on (x - CENTRE) / SCALE, since raw values would lose precision.
CENTRE = {}
SCALE = {}
"""
_MULTICLASS = {"product": "WEIGHTS.T + BIAS", "winner": "z.argmax(axis=1)"}
_FORMULAS = {
    "binary": {
        "kind": "binary",
        "product": "WEIGHTS[0] + BIAS[0]",
        "logits": "logits = np.column_stack([np.zeros_like(z), z])",
        "winner": "(z >= np.log(THRESHOLD / (1 - THRESHOLD))).astype(int)",
    },
    "ovr": _MULTICLASS
    | {
        "kind": "one-vs-rest",
        "logits": "logits = -np.logaddexp(0, -z)  # The logarithm of each class's own sigmoid.",
    },
    "softmax": _MULTICLASS | {"kind": "softmax", "logits": "logits = z"},
}


def _wrapped(values: object) -> str:
    """Return a list or a dict as Python source, in lines of a readable length."""
    text = pformat(values, width=84, compact=True, sort_dicts=False)
    return f"{text[0]}\n{indent(' ' + text[1:-1], '   ')},\n{text[-1]}" if "\n" in text else text


def _computing(model: LinearModel) -> dict[str, str]:
    """Return the parts of the script that depend on whether it computes columns."""
    recipe, inputs = model.feature_map.schema.recipe, input_names(model)
    imports = "import sys\nimport unicodedata"
    if inputs == list(model.feature_names):
        return {
            "imports": imports,
            "columns": "FEATURES",
            "computing": "",
            "features_of": "_columns",
        }
    source = files("lrviz.io.expressions").joinpath("evaluator.py").read_text("utf-8")
    head, _, evaluator = source.partition("\n\nimport numpy as np\n\n")
    parsed = parsed_definitions(recipe)
    computed = {
        each.name: (parsed[each.name].node, dict(each.statistics))
        for each in recipe.computed
        if set(inputs).issuperset(each.inputs)
    }
    sources = {
        each.name: (each.recipe.missing, dict(each.recipe.renamed), dict(each.labels))
        for each in recipe.sources
    }
    parts = {"computed": _wrapped(computed), "sources": _wrapped(sources), "evaluator": evaluator}
    return {
        "imports": "\n".join([imports, *re.findall(r"(?m)^from .*", head), "from math import inf"]),
        "columns": _wrapped(inputs),
        "computing": _COMPUTING.format(**parts),
        "features_of": "_features",
    }


def to_script(model: LinearModel) -> bytes:
    given = labels_field(model.given_labels).get("labels", {})
    classes = [given.get(name, name) for name in model.classes]
    feature_map, names = model.feature_map, model.feature_names
    categories = enumerate(feature_map.schema.categories)
    levels = {index: list(category.levels) for index, category in categories if category}
    terms = [
        [(f.feature, f.exponent if isinstance(f, Power) else f.level) for f in term.factors]
        for term in feature_map.terms
    ]
    recipes = list(enumerate(feature_map.schema.recipe.features))
    is_scaled = feature_map.degree > 1 or not model.agrees_with(model.in_user_units())
    is_scaled &= feature_map.active
    scaling = _wrapped(feature_map.centre.tolist()), _wrapped(feature_map.scale.tolist())
    parameters = model.parameters if is_scaled else model.user_parameters
    return _TEMPLATE.format(
        note=f"# Trained with: {model.note}.\n" if model.note else "",
        features=_wrapped(list(names)),
        needs_names=names != DEFAULT_FEATURE_NAMES[: len(names)],
        classes=_wrapped(classes),
        levels=_wrapped(levels),
        missing=_wrapped({j: list(each.missing) for j, each in recipes if each.missing}),
        renamed=_wrapped({j: dict(each.renamed) for j, each in recipes if each.renamed}),
        terms=_wrapped(terms),
        scaling=_SCALING.format(*scaling) if is_scaled else "",
        weights=_wrapped(parameters[:, :-1].tolist()),
        bias=_wrapped(parameters[:, -1].tolist()),
        threshold=f"THRESHOLD = {model.threshold!r}\n" if model.family is BINARY else "",
        n=len(input_names(model)),
        K=len(classes),
        dtype=", dtype=object" if len(set(map(type, classes))) > 1 else "",
        short_words=_wrapped(list(SHORT_WORDS)),
        largest=MAX_FEATURE,
        number="(x - CENTRE[j]) / SCALE[j]" if is_scaled else "x",
        **_computing(model),
        **_FORMULAS[model.family.name],
    ).encode()
