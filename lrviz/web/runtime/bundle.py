"""Packing the runtime, and keeping it in the user's cache.

It is three lines of base64: Pyodide's script, its files with the wheels, and lrviz's modules. They
are bytecode, which starts three times sooner than source and which only Pyodide can compile.
"""

import gzip
import hashlib
import io
import shutil
import tarfile
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from lrviz import resources
from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress, no_progress, part_of
from lrviz.io.files import stamp_of, write_file
from lrviz.web.runtime.downloads import PYODIDE, fetch_wheels, fetched, program, run_program
from lrviz.web.runtime.licences import runtime_licences
from lrviz.web.store import Store

Files = dict[str, bytes]
# Several versions of lrviz may share one cache.
VERSIONS_KEPT = 3
SOURCE = Path(resources.__file__).parents[1]
# The standalone app and a release wheel have the runtime here.
CARRIED = SOURCE / "resources" / "runtime.txt"
# What a page needs of lrviz. The rest needs Qt or matplotlib.
OWN_PATTERNS = (
    *(f"{name}/**/*.py" for name in ("core", "training", "scenes", "io", "workspace")),
    *(f"{name}/**/*.py" for name in ("lessons", "interaction", "live")),
    *("web/*.py", "resources/*.py"),
    *(f"resources/{name}/*" for name in ("samples", "lessons", "languages")),
)
# Whole packages that a page can have no use for. Listing the modules that it needs instead would be
# fragile, because many are imported late.
UNUSED_IN_WHEELS = (
    *("tests", "testing", "f2py", "distutils", "fft", "polynomial", "include", "_examples"),
    *("*.pyi", "*.pxd", "*.a", "*_tests.*", "licenses", "RECORD", "DejaVuSans.ttf"),
)
UNUSED_IN_STDLIB = (
    *("multiprocessing", "unittest", "xmlrpc", "wsgiref", "sqlite3", "_pyrepl", "dbm"),
    *("pdb.py", "pydoc*", "doctest.py", "mailbox.py", "*maplib.py", "smtplib.py", "ftplib.py"),
    *("_pyio.py", "_pydatetime.py", "_pydecimal.py", "pickletools.py", "optparse.py", "tarfile.py"),
)
PYODIDE_FILES = (
    *("pyodide.js", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("pyodide-lock.json", "python_stdlib.zip"),
)
# Without docstrings and column numbers, the bytecode is a third smaller.
COMPILE = """const env = { PYTHONNODEBUGRANGES: "1" };
require("./pyodide.js").loadPyodide({ env }).then((python) => {
  python.mountNodeFS("/source", "source");
  python.runPython(`import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
assert compileall.compile_dir("/source", quiet=1, legacy=True, optimize=2, invalidation_mode=mode)
`);
});"""


def _files_in(folder: Path) -> Files:
    paths = (each for each in sorted(folder.rglob("*")) if each.is_file() and each.suffix != ".py")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _packed(files: Files) -> bytes:
    store = Store()
    return b64encode(store.compressed({name: store.add_raw(each) for name, each in files.items()}))


def _compile(work: Path, progress: Progress) -> None:
    failure = "Node.js could not prepare the live page. It must be version 20 or later."
    run_program([program("node"), "-e", COMPILE], work, failure, progress)


def _unpack_pyodide(cache: Path, work: Path, progress: Progress) -> None:
    with tarfile.open(fetched(PYODIDE, cache, progress)) as archive:
        for name in PYODIDE_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member
            (work / name).write_bytes(member.read())


def _plain_script(work: Path) -> bytes:
    """Browsers differ in which module workers they allow from a disk, but all run a plain one."""
    module = (work / "pyodide.asm.mjs").read_bytes().replace(b"import.meta.url", b"location.href")
    module = module.replace(b"export default _createPyodideModule;", b"")
    loader = (work / "pyodide.js").read_bytes().partition(b"//# sourceMappingURL")[0]
    return b"\n".join([module, loader])


def _pack_libraries(cache: Path, work: Path, progress: Progress) -> bytes:
    unpacked, source = work / "wheels", work / "source"
    for wheel in fetch_wheels(cache, part_of(progress, 0, 0.4)):
        shutil.unpack_archive(wheel, unpacked, "zip")
    shutil.unpack_archive(work / "python_stdlib.zip", work / "stdlib")
    for name, unused in (("wheels", UNUSED_IN_WHEELS), ("stdlib", UNUSED_IN_STDLIB)):
        shutil.copytree(work / name, source / name, ignore=shutil.ignore_patterns(*unused))
    _compile(work, part_of(progress, 0.4, 0.9))
    stdlib = io.BytesIO()
    with zipfile.ZipFile(stdlib, "w") as archive:
        for name, content in _files_in(source / "stdlib").items():
            archive.writestr(zipfile.ZipInfo(name), content)
    files = _files_in(source / "wheels") | {
        "python_stdlib.zip": stdlib.getvalue(),
        "pyodide.asm.wasm": (work / "pyodide.asm.wasm").read_bytes(),
        "pyodide-lock.json": (work / "pyodide-lock.json").read_bytes(),
        "lrviz/resources/licences.txt": runtime_licences(unpacked).encode(),
    }
    progress(0.9)
    return b64encode(gzip.compress(_plain_script(work), mtime=0)) + b"\n" + _packed(files)


def _own_files() -> Files:
    paths = sorted(path for pattern in OWN_PATTERNS for path in SOURCE.glob(pattern))
    files = {f"lrviz/{path.relative_to(SOURCE).as_posix()}": path.read_bytes() for path in paths}
    return files | {"lrviz/__init__.py": b""}  # It would import the Python interface.


def _pack_own(files: Files, work: Path, progress: Progress) -> bytes:
    for name, content in files.items():
        path = work / "source" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    _compile(work, progress)
    return _packed(_files_in(work / "source"))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _cached(
    cache: Path, name: str, key: object, pack: Callable[[Path, Progress], bytes], progress: Progress
) -> bytes:
    """Return one part of the runtime. `pack` makes it in a folder that holds Pyodide."""
    path = cache / f"{name}-{_digest(repr(key).encode()).decode()[:16]}.txt"
    with suppress(FileNotFoundError):
        digest, _, content = path.read_bytes().partition(b" ")
        if digest == _digest(content):
            return content
    with tempfile.TemporaryDirectory() as work:
        _unpack_pyodide(cache, Path(work), part_of(progress, 0, 0.1))
        content = pack(Path(work), part_of(progress, 0.1, 1))
    write_file(path, _digest(content) + b" " + content)
    by_age = sorted(cache.glob(f"{name}-*.txt"), key=lambda each: (stamp_of(each) or (0,))[0])
    for outdated in by_age[:-VERSIONS_KEPT]:
        outdated.unlink(missing_ok=True)
    return content


def runtime_text(progress: Progress = no_progress) -> bytes:
    if CARRIED.exists():
        return CARRIED.read_bytes()
    cache, own = user_cache_path("lrviz", appauthor=False) / "runtime", _own_files()
    recipe = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    try:
        cache.mkdir(parents=True, exist_ok=True)
        libraries = _cached(
            cache, "libraries", recipe, partial(_pack_libraries, cache), part_of(progress, 0, 0.8)
        )
        modules = _cached(
            cache, "lrviz", (recipe, own), partial(_pack_own, own), part_of(progress, 0.8, 1)
        )
    except OSError as error:
        raise LrvizError(f"Cannot prepare the live page in {cache}: {error}.") from error
    return libraries + b"\n" + modules
