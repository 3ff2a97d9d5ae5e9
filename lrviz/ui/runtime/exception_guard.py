"""Keeps Python exceptions out of Qt.

When an exception leaves a method that Qt called, PySide may crash, above all during a paint.
"""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import getattr_static, isfunction
from typing import Any, TypeVar

from PySide6.QtCore import QRectF, QSize

Class = TypeVar("Class", bound=type)
# Qt's virtual methods other than the event handlers, and what each returns after an exception.
FALLBACKS: dict[str, object] = {
    **dict.fromkeys(["paint", "initStyleOption", "data", "headerData", "sort", "itemChange"]),
    **dict.fromkeys(["nextCheckState", "showPopup", "loadResource", "drawBackground"]),
    **dict.fromkeys(["event", "eventFilter", "viewportEvent"], False),
    **dict.fromkeys(["rowCount", "columnCount"], 0),
    **dict.fromkeys(["sizeHint", "minimumSizeHint"], QSize()),
    "boundingRect": QRectF(),
}


def report(error: Exception) -> None:
    """Pass the error to `sys.excepthook`, so that the window logs it and shows one line."""
    sys.excepthook(type(error), error, error.__traceback__)


def _guard(method: Callable[..., Any], fallback: object) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception as error:
            report(error)
            return fallback

    call.is_guarded = True  # type: ignore[attr-defined]
    return call


def guarded(cls: Class) -> Class:
    """Make a class's Qt virtual methods report exceptions instead of raising them.

    Use it on every class that overrides a Qt method, or inherits an override from pyqtgraph.
    """
    for name in dir(cls):
        if name.endswith("Event") or name in FALLBACKS:
            method = getattr_static(cls, name)
            if isfunction(method) and not hasattr(method, "is_guarded"):
                setattr(cls, name, _guard(method, FALLBACKS.get(name)))
    return cls
