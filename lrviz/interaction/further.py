"""Keeping likelihood-ratio tests and profile intervals up to date in the background."""

from lrviz.interaction.background import Background
from lrviz.interaction.session import Session
from lrviz.training.analysis.further import Further, further_of, tests_of
from lrviz.training.analysis.inference import inference_of


class FurtherInference:
    """`has_intervals` says whether its panel shows intervals, or only the first test."""

    def __init__(self, session: Session, has_intervals: bool) -> None:
        self._workspace, self._has_intervals = session.workspace, has_intervals
        self._background = Background[Further](session, "Testing the fit")
        self._tests: object = None

    @property
    def version(self) -> tuple[object, ...]:
        return self._background.version

    @property
    def result(self) -> Further:
        result = self._background.result or Further()
        if isinstance(result, str):
            return Further((result,))
        # A test may be a moment old, but an interval must belong to the estimate beside it.
        return result if self._background.is_current else Further(result.tests)

    def follow(self, is_visible: bool) -> None:
        workspace = self._workspace
        if self._background.was_cancelled:
            workspace.adjust(lr_tests=(), intervals="wald")
        frame, tests = workspace.frame, workspace.view_state.lr_tests
        wants_profile = self._has_intervals and workspace.view_state.intervals == "profile"
        if not (is_visible and frame and frame.fit and (tests or wants_profile)):
            self._background.stop()
            return
        # An old result would be wrong for other terms.
        if (key := (tests, frame.feature_map.terms, frame.dataset.feature_names)) != self._tests:
            self._tests = key
            self._background.stop()
        problem, inference = frame.problem, inference_of(frame)
        if wants_profile and inference.root is not None:
            inputs = problem, tests, "profile"
            self._background.follow(inputs, lambda _: further_of(inference, tests, "profile"))
        else:
            self._background.follow((problem, tests), lambda _: Further(tests_of(problem, tests)))
