"""Weights as a Python module that predicts with NumPy alone."""

from lrviz.core.model import LinearModel
from lrviz.io.json_files import labels_field

# The user's names go only into string literals, never into a comment or a docstring.
_TEMPLATE = '''\
"""A {kind} logistic regression model from lrviz. It needs NumPy alone.

Import it and call predict(X), or run it with one point's features as arguments.
"""

import sys

import numpy as np

{note}FEATURES = {features!r}
CLASSES = {classes!r}
{constants}WEIGHTS = np.array({weights!r})
BIAS = np.array({bias!r})


def decision_function(X):
    """The scores z of points (m, {n}), in the units of the training data."""
    if set(FEATURES) <= set(map(str, getattr(X, "columns", ()))):
        X = X[FEATURES]  # The columns of a data frame are chosen by name.
    X = np.asarray(X, dtype=float).reshape(-1, len(FEATURES))
{expansion}    return X @ {product}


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
    try:
        point = np.array(sys.argv[1:], dtype=float).reshape(len(FEATURES))
    except ValueError:
        sys.exit(f"Give a number, such as 2.5, for each of {{FEATURES}}.")
    print(predict(point)[0], predict_proba(point)[0])
'''
_POLYNOMIAL = """\
# The weights act on powers of (x - CENTRE) / SCALE, since raw powers would lose precision.
CENTRE = np.array({!r})
SCALE = np.array({!r})
EXPONENTS = np.array({!r})
"""
_EXPANSION = "    X = (((X - CENTRE) / SCALE)[:, None] ** EXPONENTS).prod(axis=2)\n"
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


def to_script(model: LinearModel) -> bytes:
    given = labels_field(model.given_labels).get("labels", {})
    classes = [given.get(name, name) for name in model.classes]
    feature_map, parameters = model.feature_map, model.user_parameters
    constants = expansion = ""
    if feature_map.degree > 1 or not model.agrees_with(model.in_user_units()):
        parameters, expansion = model.parameters, _EXPANSION
        constants = _POLYNOMIAL.format(
            feature_map.centre.tolist(), feature_map.scale.tolist(), feature_map.terms
        )
    return _TEMPLATE.format(
        note=f"# Trained with: {model.note}.\n" if model.note else "",
        constants=constants,
        expansion=expansion,
        features=list(model.feature_names),
        classes=classes,
        dtype=", dtype=object" if len(set(map(type, classes))) > 1 else "",
        weights=parameters[:, :-1].tolist(),
        bias=parameters[:, -1].tolist(),
        n=len(model.feature_names),
        K=len(classes),
        **_FORMULAS[model.family.name],
    ).encode()
