"""Saving and loading weights. The suffix of the file chooses the format."""

from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike, known_suffix, read_file, suffix_of, write_file
from lrviz.io.weights import archive, description, latex, predictor_script, table

WRITERS = {
    ".json": description.to_json,
    ".csv": table.to_csv,
    ".npz": archive.to_npz,
    ".py": predictor_script.to_script,
    ".tex": latex.to_latex,
}
READERS = {".json": description.from_json, ".csv": table.from_csv, ".npz": archive.from_npz}
MAX_BYTES = 4_000_000


def save_weights(model: LinearModel, path: PathLike) -> None:
    write_file(path, WRITERS[known_suffix(path, WRITERS)](model))


def load_weights(path: PathLike) -> LinearModel:
    read = READERS.get(suffix_of(path), description.from_json)
    return read(read_file(path, MAX_BYTES), path)
