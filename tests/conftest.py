import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The tests run in parallel, so more threads in each process would only compete.
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each subprocess would compile lrviz again.
os.environ["QT_QPA_PLATFORM"] = os.environ.get("TEST_PLATFORM", "offscreen")
if os.name == "nt":  # Off screen, Qt finds no fonts there unless it is told where they are.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"]) / "Fonts"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", "60")),
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def carried_runtime(tmp_path_factory, monkeypatch):
    """Stands in for the runtime, so that exporting a live page downloads nothing."""
    path = tmp_path_factory.mktemp("runtime") / "runtime.txt"
    path.write_text("carried")
    monkeypatch.setattr("lrviz.web.runtime.bundle.CARRIED", path)
