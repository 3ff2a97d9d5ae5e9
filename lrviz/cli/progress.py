"""A progress bar for the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from lrviz.core.progress import Progress

QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """Show a bar on stderr if that is a terminal and the work is slow. Clear it at the end."""
    from tqdm import tqdm  # Slow to load, and a window on a sample never needs it.

    with tqdm(
        desc=title,
        total=1,
        bar_format="{desc} {percentage:3.0f} % |{bar}| {elapsed}, {remaining} left",
        delay=QUIET_SECONDS,
        miniters=0,
        leave=False,
        disable=None,
    ) as bar:

        def show(fraction: float) -> None:
            bar.update(fraction - bar.n)

        yield show
