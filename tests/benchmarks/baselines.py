"""The same work done by scikit-learn, or by NumPy as a textbook writes it. All give seconds."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn._loss import HalfMultinomialLoss
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.linear_model._linear_loss import LinearModelLoss

from tests.benchmarks.measuring import seconds_for


def boundary_display(X, labels, pixels, by_class):
    """To draw it again with a scatter of the points, off screen and with no training."""
    model = LogisticRegression().fit(X[:2000], labels[:2000])
    figure = Figure(np.divide(pixels, 100), dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.subplots()

    def redraw():
        axes.clear()
        DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict", ax=axes)
        if by_class:
            for label in model.classes_:
                axes.scatter(*X[labels == label].T, s=4, linewidths=0)
        else:
            axes.scatter(*X.T, c=labels, s=4, linewidths=0)
        canvas.draw()

    return seconds_for(redraw, 3 if by_class or len(X) < 100_000 else 1)


def textbook_step(X, labels):
    """Of softmax regression, with its loss."""
    Y = np.eye(labels.max() + 1)[labels]
    W, b = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1])

    def step():
        Z = X @ W + b
        P = np.exp(Z - Z.max(axis=1, keepdims=True))
        P /= P.sum(axis=1, keepdims=True)
        error = P - Y
        W[:] -= 0.1 * X.T @ error / len(X)
        b[:] -= 0.1 * error.mean(axis=0)
        return -np.log(P[np.arange(len(X)), labels]).mean()

    return seconds_for(step)


def loss_and_gradient(X, labels):
    classes = int(labels.max()) + 1
    loss, y = LinearModelLoss(HalfMultinomialLoss(n_classes=classes), True), labels.astype(float)
    weights = np.random.default_rng(0).normal(0, 0.1, (classes, X.shape[1] + 1))
    return seconds_for(lambda: loss.loss_gradient(weights, X, y))


def one_row_fit(X, labels):
    model = SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=0.1)
    model.partial_fit(X, labels, classes=np.unique(labels))

    def epoch():
        for row in range(200):
            model.partial_fit(X[row : row + 1], labels[row : row + 1])

    return seconds_for(epoch) / 200
