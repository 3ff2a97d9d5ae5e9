"""The slow parts of inference, which are computed only when the user asks for them."""

from dataclasses import replace
from typing import NamedTuple

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.errors import LrvizError
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.inference import Inference, inference_of
from lrviz.training.analysis.likelihood_ratio import Dropped, LrTest, lr_test
from lrviz.training.problem import TrainingProblem

INTERVALS = "wald", "profile"


class Further(NamedTuple):
    """The fields of an Inference with the same names."""

    tests: tuple[LrTest | str, ...] = ()
    profile: Floats | None = None

    def added_to(self, inference: Inference) -> Inference:
        is_empty = not self.tests and self.profile is None
        return inference if is_empty else replace(inference, **self._asdict())


@cache_latest
def tests_of(problem: TrainingProblem, tests: tuple[Dropped, ...]) -> tuple[LrTest | str, ...]:
    def tested(dropped: Dropped) -> LrTest | str:
        try:
            return lr_test(problem, dropped)
        except LrvizError as error:
            return str(error)

    return tuple(map(tested, tests))


@cache_latest
def further_of(inference: Inference, tests: tuple[Dropped, ...], intervals: str) -> Further:
    profile = inference.profile_margins() if intervals == "profile" else None
    return Further(tests_of(inference.fit.problem, tests), profile)


def full_inference(frame: Frame, tests: tuple[Dropped, ...], intervals: str) -> Inference:
    inference = inference_of(frame)
    return further_of(inference, tests, intervals).added_to(inference)
