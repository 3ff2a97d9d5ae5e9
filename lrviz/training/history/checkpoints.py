"""Saved training states, from which any step can be replayed quickly."""

from bisect import bisect_right
from operator import attrgetter

from lrviz.core.errors import MAX_STEPS
from lrviz.training.step import TrainingState

CAPACITY = 4096
# Large states are kept further apart, so that together they hold about this many numbers.
MAX_NUMBERS = 400_000


def stride_at(step: int, capacity: int) -> int:
    """Return the smallest power of two that splits `step` steps into under `capacity` parts."""
    return 1 << (step // capacity).bit_length()


LONGEST_REPLAY = stride_at(MAX_STEPS, CAPACITY)


class Checkpoints:
    """A bounded list of saved states, whose spacing doubles as the run grows.

    The spacing stops at LONGEST_REPLAY, which is the most that a document may have.
    """

    def __init__(self, states: list[TrainingState] | None = None) -> None:
        self.states = states or []

    def copy(self) -> "Checkpoints":
        return Checkpoints(self.states.copy())

    @staticmethod
    def stride(step: int, state: TrainingState) -> int:
        """Return the spacing at that step, for states of the size of this one."""
        size = state.parameters.size
        if state.optimizer_state:
            size += state.optimizer_state.averages.size
        if size * CAPACITY <= MAX_NUMBERS:
            return stride_at(step, CAPACITY)
        return min(stride_at(step, MAX_NUMBERS // size), LONGEST_REPLAY)

    def offer(self, state: TrainingState) -> None:
        stride = self.stride(state.step, state)
        if state.step % stride == 0:
            if len(self.states) > state.step // stride:
                self.states = [kept for kept in self.states if kept.step % stride == 0]
            self.states.append(state)

    def drop_after(self, step: int) -> None:
        del self.states[bisect_right(self.states, step, key=attrgetter("step")) :]

    def latest(self, step: int) -> TrainingState | None:
        """Return the last state saved at or before that step, or None."""
        count = bisect_right(self.states, step, key=attrgetter("step"))
        return self.states[count - 1] if count else None
