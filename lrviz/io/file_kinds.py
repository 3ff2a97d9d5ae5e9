"""The kind of a file, judged by its suffix. The window and the command line share this."""

from enum import Enum

from lrviz.io.files import PathLike, suffix_of


class FileKind(Enum):
    """A kind of file that lrviz opens. Its value is its suffixes."""

    DOCUMENT = (".lrviz",)
    AUTOSAVE = (".lrautosave",)
    LESSON = (".lrlesson",)
    WEIGHTS = (".json", ".npz")
    # Any other file. The table reader recognises the format from the content.
    TABLE = ()

    @property
    def suffix(self) -> str:
        return "".join(self.value[:1])

    @staticmethod
    def of(path: PathLike) -> "FileKind":
        return next((kind for kind in FileKind if suffix_of(path) in kind.value), FileKind.TABLE)
