"""Fetching the packages of the runtime with npm and pip, and checking them against their hashes."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress, part_of

POLL_SECONDS = 0.1
ALTERNATIVE = "Or use the standalone app or a release wheel, which need nothing more."
PIP_OPTIONS = (
    *("--no-deps", "--only-binary=:all:", "--retries=1", "--disable-pip-version-check"),
    *("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"),
)


class Package(NamedTuple):
    name: str
    version: str
    sha256: str


PYODIDE = Package(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
WHEELS = [
    Package(*line.split())
    for line in (
        "numpy 2.6.0 25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
        "contourpy 1.4.0 fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
        "latex2mathml 3.81.1 c337668441b71c819b6733905a8058ba9a9d767bae11a0c5fdacb3aff31361bd",
        "polib 1.2.0 1c77ee1b81feb31df9bca258cbc58db1bbb32d10214b173882452c73af06d62d",
        "threadpoolctl 3.8.0 f1b49c82704d50f13ffae019c727b0fa4f6791a58f48f06a09c45face1be66da",
        "ziafont 0.11 b62132be3da9667a80d048ab5498f107e49761722b69965788c2c747a38e7373",
        "ziamath 0.13 67a9b9714101fc90c2d6d0328e578f3ac311fb007644f2bbb9314ba2bc1c1459",
    )
]


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    source = "pip" if name == "pip" else "Node.js from https://nodejs.org"
    raise LrvizError(
        f"The first live page needs {name}, to get the Python that runs in a browser. "
        f"Install {source} and try again. {ALTERNATIVE}"
    )


def run_program(command: Sequence[str], folder: Path, failure: str, progress: Progress) -> None:
    """Run a command that `progress` can cancel. `failure` starts the message if it fails."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        try:
            while process.returncode is None:
                try:
                    process.wait(POLL_SECONDS)
                except subprocess.TimeoutExpired:
                    progress(0)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            output.seek(0)
            lines = output.read().decode(errors="replace").splitlines()
            cause = next((line for line in lines if "error" in line.lower()), "")
            raise LrvizError(f"{failure} {ALTERNATIVE} {cause[:200]}".strip())


def _command(package: Package) -> list[str]:
    name, version, _ = package
    if package == PYODIDE:
        return [program("npm"), "pack", "--fetch-retries=0", f"{name}@{version}"]
    # Some installers make environments that have no pip of their own.
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [program("pip")]
    return [*pip, "download", *PIP_OPTIONS, f"{name}=={version}"]


def _is_intact(path: Path, package: Package) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == package.sha256


def fetched(package: Package, cache: Path, progress: Progress) -> Path:
    """Return the package's archive in the cache, after downloading it if necessary."""
    title, path = f"{package.name} {package.version}", cache / f"{package.name}-{package.version}"
    if _is_intact(path, package):
        return path
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        failure = f"Cannot download {title} for the live page. Check the network and try again."
        run_program(_command(package), Path(folder), failure, progress)
        archive = next((each for each in Path(folder).iterdir() if _is_intact(each, package)), None)
        if archive is None:
            raise LrvizError(
                f"The download of {title} does not have the expected SHA-256 hash, so it was not "
                f"used. Check which registry npm and pip use. {ALTERNATIVE}"
            )
        return archive.replace(path)


def fetch_wheels(cache: Path, progress: Progress) -> list[Path]:
    count = len(WHEELS)
    return [
        fetched(wheel, cache, part_of(progress, index / count, (index + 1) / count))
        for index, wheel in enumerate(WHEELS)
    ]
