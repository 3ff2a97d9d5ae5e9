"""Standard output and standard error, made safe for any console and any pipe."""

import errno
import io
import os
import sys

ASCII_PUNCTUATION = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "–": "-", "−": "-", "×": "x", "±": "+/-"}
)


class _WindowsPipe(io.TextIOWrapper):
    """A stream that writes lrviz's punctuation as ASCII, as the reader's code page is unknown."""

    def write(self, text: str) -> int:
        super().write(text.translate(ASCII_PUNCTUATION))
        return len(text)


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, io.TextIOWrapper):
            continue
        stream.reconfigure(errors="backslashreplace")  # Not every console has every letter.
        is_piped = stream is getattr(sys, f"__{name}__") and not stream.isatty()
        if sys.platform == "win32" and is_piped and "PYTHONIOENCODING" not in os.environ:
            file = io.FileIO(stream.fileno(), "w", closefd=False)
            setattr(sys, name, _WindowsPipe(file, "utf-8", "backslashreplace", line_buffering=True))


def is_closed_pipe(error: OSError) -> bool:
    is_windows_einval = sys.platform == "win32" and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_windows_einval and error.filename is None)


def discard_output() -> None:
    """Send standard output to the null device, so that the flush at exit does not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
