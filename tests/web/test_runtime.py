"""Fetching the runtime of live pages, with stand-ins for npm."""

import hashlib
import sys

import pytest

import lrviz
from lrviz.web.runtime import bundle, downloads


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Exports a live page with an empty cache, and returns the error."""
    monkeypatch.setattr(bundle, "user_cache_path", lambda *_, **__: tmp_path / "cache")

    def failure():
        with pytest.raises(lrviz.LrvizError) as caught:
            lrviz.train(lrviz.sample("overlapping")).export(tmp_path / "a.html", live=True)
        assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
        return str(caught.value)

    return failure


def downloading_with(monkeypatch, code):
    monkeypatch.setattr(downloads, "_command", lambda _: [sys.executable, "-c", code])


def test_a_missing_npm_is_named_with_what_to_do(export, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs npm" in (message := export()) and "Install Node.js" in message


def test_a_failed_download_gives_its_cause(export, monkeypatch):
    downloading_with(monkeypatch, "raise SystemExit('npm error code ENOTFOUND')")
    assert "Check the network" in (message := export()) and "ENOTFOUND" in message


def test_a_download_with_another_hash_is_not_kept(export, monkeypatch):
    downloading_with(monkeypatch, "open('pyodide.tgz', 'w').write('other')")
    assert "SHA-256" in export()


def test_the_cache_is_used_unless_it_is_damaged(tmp_path, monkeypatch):
    package = downloads.Package("a", "1", hashlib.sha256(b"right").hexdigest())
    downloading_with(monkeypatch, "open('a.whl', 'w').write('right')")
    downloads.fetched(package, tmp_path, lambda _: None).write_text("damaged")
    assert downloads.fetched(package, tmp_path, lambda _: None).read_text() == "right"
    downloading_with(monkeypatch, "raise SystemExit(1)")
    assert downloads.fetched(package, tmp_path, lambda _: None).read_text() == "right"


def test_a_carried_runtime_needs_no_programs(tmp_path, monkeypatch, carried_runtime):
    monkeypatch.setenv("PATH", "")
    lrviz.train(lrviz.sample("overlapping")).export(tmp_path / "a.html", live=True)
    assert ">carried</script>" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "options", "size", "cause"),
    [
        ("a.png", {}, 60, "Only a web page can be live"),
        ("a.html", {"plain": True}, 60, "cannot be plain"),
        ("a.html", {}, 100_001, "can hold 100,000 rows"),
    ],
)
def test_what_cannot_be_live_is_refused(tmp_path, name, options, size, cause):
    run = lrviz.train(lrviz.sample("overlapping", size=size), steps=1)
    with pytest.raises(lrviz.LrvizError, match=cause):
        run.export(tmp_path / name, live=True, **options)


def test_a_damaged_part_of_the_runtime_is_packed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "_unpack_pyodide", lambda *_: None)
    for _ in range(2):
        assert bundle._cached(tmp_path, "part", 1, lambda *_: b"whole", lambda _: None) == b"whole"
        (path,) = tmp_path.iterdir()
        path.write_bytes(path.read_bytes()[:-1])
