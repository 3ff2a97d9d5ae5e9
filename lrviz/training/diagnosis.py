"""A message about a run, and the change that it suggests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """A suggested action: change settings, reset the weights, or both. With neither, pause."""

    title: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    resets: bool = False


PAUSE = Remedy("Pause")


@dataclass(frozen=True)
class Diagnosis:
    """A message for the user. `code` identifies it in the JSON output and in Python."""

    code: str
    message: str
    remedy: Remedy | None = None

    @property
    def is_error(self) -> bool:
        return self.code in ("diverged", "step-limit", "learning-rate-high", "weights-huge")

    def as_warning(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}
