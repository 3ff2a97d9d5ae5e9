"""Weights as a Python module that predicts with NumPy alone."""

from pprint import pformat
from textwrap import indent

from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap
from lrviz.io.json_files import labels_field
from lrviz.io.weights.description import is_plain

# The user's names go only into string literals, never into a comment or a docstring.
_TEMPLATE = '''\
"""A {kind} logistic regression model from lrviz. It needs NumPy alone.

Import it and call predict(X), or run it with one point's features as arguments.
"""

{imports}

import numpy as np

{note}FEATURES = {features}
CLASSES = {classes!r}
{constants}WEIGHTS = np.array({weights})
BIAS = np.array({bias!r})
{functions}

def decision_function(X):
    """The scores z of points (m, {n}), in the units of the training data."""
{inputs}    return X @ {product}


def predict_proba(X):
    """(m, {K}), with rows that sum to 1."""
    z = decision_function(X)
    {logits}
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def predict(X):
    z = decision_function(X)
    return np.array(CLASSES{dtype})[{winner}]


if __name__ == "__main__":
{point}    print(predict(point)[0], predict_proba(point)[0])
'''
_PLAIN_INPUTS = """\
    if set(FEATURES) <= set(map(str, getattr(X, "columns", ()))):
        X = X[FEATURES]  # The columns of a data frame are chosen by name.
    X = np.asarray(X, dtype=float).reshape(-1, len(FEATURES))
"""
_PLAIN_POINT = """\
    try:
        point = np.array(sys.argv[1:], dtype=float).reshape(len(FEATURES))
    except ValueError:
        sys.exit(f"Give a number, such as 2.5, for each of {FEATURES}.")
"""
_POLYNOMIAL = """\
# The weights act on powers of (x - CENTRE) / SCALE, since raw powers would lose precision.
CENTRE = np.array({!r})
SCALE = np.array({!r})
EXPONENTS = np.array({!r})
"""
_EXPANSION = "    X = (((X - CENTRE) / SCALE)[:, None] ** EXPONENTS).prod(axis=2)\n"
_TERMS = """\
# The levels of each category, by the feature's index.
LEVELS = {}
# Each term is a product of factors. A factor is (feature, power), or (feature, level).
TERMS = {}
"""
_SCALING = """\
# The weights act on (x - CENTRE) / SCALE, since raw values would lose precision.
CENTRE = np.array({})
SCALE = np.array({})
"""
_FUNCTIONS = '''

def _key(cell):
    """Letter case and spaces do not matter in a level, and 1.0 is the same as 1."""
    text = " ".join(unicodedata.normalize("NFKC", str(cell)).split()).casefold()
    try:
        return float(text)
    except ValueError:
        return text


def _read(index, cells):
    """One feature's cells, as numbers or as the names of levels."""
    if index not in LEVELS:
        return {number}
    known = {{_key(level): level for level in LEVELS[index]}}
    level_of = {{}}
    for cell in dict.fromkeys(cells):
        level_of[cell] = str(cell) if str(cell) in LEVELS[index] else known.get(_key(cell))
        if level_of[cell] is None:
            raise ValueError(
                f"{{FEATURES[index]}} has the level {{cell!r}}, which was not seen in training. "
                f"The model knows {{LEVELS[index]}}."
            )
    return np.array([level_of[cell] for cell in cells], dtype=object)


def terms(X):
    """The numbers that the weights multiply, (m, terms)."""
    if set(FEATURES) <= set(map(str, getattr(X, "columns", ()))):
        X = X[FEATURES]  # The columns of a data frame are chosen by name.
    X = np.asarray(X, dtype=object)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if len(FEATURES) == 1 else (1, -1))
    if X.shape[1:] != (len(FEATURES),):
        raise ValueError(f"Give a value for each of {{FEATURES}}.")
    columns = [_read(index, cells) for index, cells in enumerate(X.T)]
    products = np.ones((len(X), len(TERMS)))
    for product, factors in zip(products.T, TERMS):
        for index, entry in factors:
            product *= columns[index] == entry if index in LEVELS else columns[index] ** entry
    return products
'''
_POINT = """\
    point = sys.argv[1:]
    try:
        terms([point])
    except ValueError as error:
        sys.exit(str(error))
"""
_MULTICLASS = {"product": "WEIGHTS.T + BIAS", "winner": "z.argmax(axis=1)"}
_FORMULAS = {
    "binary": {
        "kind": "binary",
        "product": "WEIGHTS[0] + BIAS[0]",
        "logits": "logits = np.column_stack([np.zeros_like(z), z])",
        "winner": "(z >= 0).astype(int)",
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


def _plain_parts(model: LinearModel, is_scaled: bool) -> dict[str, str]:
    feature_map = model.feature_map
    constants = feature_map.centre.tolist(), feature_map.scale.tolist(), feature_map.terms
    return {
        "imports": "import sys",
        "constants": _POLYNOMIAL.format(*constants) if is_scaled else "",
        "functions": "",
        "inputs": _PLAIN_INPUTS + (_EXPANSION if is_scaled else ""),
        "point": _PLAIN_POINT,
    }


def _general_parts(feature_map: FeatureMap, is_scaled: bool) -> dict[str, str]:
    categories = enumerate(feature_map.schema.categories)
    levels = {index: list(category.levels) for index, category in categories if category}
    terms = [
        [(index, levels[index][entry - 1] if index in levels else entry) for index, entry in term]
        for term in feature_map.factors
    ]
    constants, number = _TERMS.format(_wrapped(levels), _wrapped(terms)), "cells.astype(float)"
    if is_scaled:
        scaling = feature_map.centre.tolist(), feature_map.scale.tolist()
        constants += _SCALING.format(*map(_wrapped, scaling))
        number = f"({number} - CENTRE[index]) / SCALE[index]"
    return {
        "imports": "import sys\nimport unicodedata",
        "constants": constants,
        "functions": _FUNCTIONS.format(number=number),
        "inputs": "    X = terms(X)\n",
        "point": _POINT,
    }


def to_script(model: LinearModel) -> bytes:
    given = labels_field(model.given_labels).get("labels", {})
    classes = [given.get(name, name) for name in model.classes]
    feature_map = model.feature_map
    is_scaled = feature_map.degree > 1 or not model.agrees_with(model.in_user_units())
    parameters = model.parameters if is_scaled else model.user_parameters
    is_short = is_plain(feature_map)
    source = repr if is_short else _wrapped
    return _TEMPLATE.format(
        note=f"# Trained with: {model.note}.\n" if model.note else "",
        features=source(list(model.feature_names)),
        classes=classes,
        dtype=", dtype=object" if len(set(map(type, classes))) > 1 else "",
        weights=source(parameters[:, :-1].tolist()),
        bias=parameters[:, -1].tolist(),
        n=len(model.feature_names),
        K=len(classes),
        **(_plain_parts(model, is_scaled) if is_short else _general_parts(feature_map, is_scaled)),
        **_FORMULAS[model.family.name],
    ).encode()
