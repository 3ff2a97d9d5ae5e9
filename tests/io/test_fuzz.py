"""Whatever a file holds, it loads or is refused, soon and in little memory."""

import copy
import io
import json
import shutil
import signal
import tracemalloc
import zipfile
import zlib
from contextlib import contextmanager, suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

import lrviz
from lrviz.io.documents.journal import HEADING, load_journal
from lrviz.lessons.catalogue import open_lesson
from tests.cases import FIXTURES, SIX_CSV

pytestmark = [
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no processor-time alarm"),
    pytest.mark.filterwarnings("ignore::UserWarning"),  # Of skipped rows.
]
# Far above any honest need: these catch runaways, and measure nothing.
MAX_SECONDS, MAX_BYTES = 30, 300_000_000
ARFF = "@relation r\n@attribute a numeric\n@attribute k {x,y}\n@data\n1,x\n2,y\n{0 3,1 y}\n"
ORANGE = "a\tb\tk\nc\tc\td\n\t\tclass\n1\t2\tx\n3\t4\ty\n"
SNIPPETS = [b'"', b",", b";", b"\n", b"\0", b"\xff\xfe", b"1e999", b"-", b"[" * 999, b"9" * 5000]
ODD_NUMBERS = [0, 1, 2, 6, 7, -1, 0.5, 1e-320, 1e100, 1e150, 1e308, 10**7, 2**62, 10**400, np.nan]
ODD_OTHERS = [None, True, "", "newton", "ovr", "\ud800", "[[z]]", [], [[]], {}, [0] * 3, [[1e308]]]
ODD_VALUES = st.sampled_from(ODD_NUMBERS + ODD_OTHERS).map(copy.deepcopy)


@contextmanager
def capped():
    def stop(*_):
        pytest.fail("It ran away.")

    earlier = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < MAX_BYTES
    finally:
        tracemalloc.stop()
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def use_table(path):
    assert np.isfinite(lrviz.train(lrviz.read_table(path), steps=1).model.weights).all()


def use_weights(path):
    model = lrviz.load_model(path)
    model.save(path.with_name("again.json"))
    categories = model._model.feature_map.schema.categories or [None] * len(model.feature_names)
    point = [category.levels[-1] if category else 1 for category in categories]
    assert np.isfinite(model.predict_proba([point])).all()


def use_document(path):
    run = lrviz.load_run(path)
    run.save(path.with_name("again.lrviz"))
    assert np.isfinite(run.loss_at(min(run.steps, 5)))
    json.dumps(run.coefficients, allow_nan=False)
    run.model_at(0).save(path.with_name("weights-again.json"))


READERS = {
    ".json": use_weights,
    ".npz": use_weights,
    ".lrviz": use_document,
    ".lrlesson": open_lesson,
    ".lrautosave": load_journal,
}


def check(folder, name, content):
    path = folder / name
    path.write_bytes(content)
    read = use_weights if name.startswith("weights") else READERS.get(path.suffix, use_table)
    with capped(), suppress(lrviz.LrvizError):
        read(path)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    for name, text in {"t.csv": SIX_CSV, "t.arff": ARFF, "t.tab": ORANGE}.items():
        (folder / name).write_text(text)
    for name in ("t.xlsx", "t.ods"):
        pd.read_csv(folder / "t.csv").to_excel(folder / name, index=False)
    book = xlwt.Workbook()
    sheet = book.add_sheet("marks")
    for place, cell in np.ndenumerate([line.split(",") for line in SIX_CSV.split()]):
        sheet.write(*place, float(cell) if place[0] else str(cell))
    book.save(folder / "t.xls")
    for name in ("weights-v1.csv", "weights-v1.npz", "weights-v2.csv", "weights-v2.npz"):
        lrviz.load_model((FIXTURES / name).with_suffix(".json")).save(folder / name)
    open_lesson(FIXTURES / "lesson-v1.lrlesson")  # So that no import is taken for its work.
    shutil.copytree(FIXTURES, folder, dirs_exist_ok=True)
    return lambda name: (folder / name).read_bytes()


def spliced(data, content):
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        new = data.draw(st.binary(max_size=4) | st.sampled_from(SNIPPETS))
        content = content[:start] + new + content[start + data.draw(st.integers(0, 6)) :]
    return content


ARCHIVES = ["t.xlsx", "t.ods", "weights-v1.npz", "weights-v2.npz"]
JSON_FILES = ["document-v1.lrviz", "lesson-v1.lrlesson", "weights-v1.json"]
JSON_FILES += ["document-v2.lrviz", "weights-v2.json", "weights-v3.json"]
JOURNAL = "autosave-v1.lrautosave"


@pytest.mark.parametrize(
    "name",
    [
        "t.csv",
        "t.arff",
        "t.tab",
        "weights-v1.csv",
        "weights-v2.csv",
        *ARCHIVES,
        *JSON_FILES,
        JOURNAL,
    ],
)
@given(data=st.data())
def test_damaged_bytes(originals, tmp_path, name, data):
    check(tmp_path, name, spliced(data, originals(name)))


@given(st.lists(st.tuples(st.integers(0, 2200), st.integers(0, 255)), min_size=1, max_size=6))
def test_changed_bytes_in_an_old_workbook(originals, tmp_path, changes):
    content = bytearray(originals("t.xls"))
    for place, value in changes:
        content[place] = value
    check(tmp_path, "t.xls", content)


@pytest.mark.parametrize("name", ARCHIVES)
@given(data=st.data())
def test_damage_inside_an_archive(originals, tmp_path, name, data):
    out, archive = io.BytesIO(), zipfile.ZipFile(io.BytesIO(originals(name)))
    victim = data.draw(st.sampled_from(archive.namelist()))
    with zipfile.ZipFile(out, "w") as damaged:
        for part in archive.namelist():
            content = archive.read(part)
            damaged.writestr(part, spliced(data, content) if part == victim else content)
    check(tmp_path, name, out.getvalue())


@given(data=st.data())
def test_damage_behind_a_right_checksum(originals, tmp_path, data):
    header, rest = originals(JOURNAL).split(b"\n", 1)
    (text_size, numbers_size, _), rest = HEADING.unpack_from(rest), rest[HEADING.size :]
    text, numbers = spliced(data, rest[:text_size]), rest[text_size:][:numbers_size]
    heading = HEADING.pack(len(text), len(numbers), zlib.crc32(text + numbers))
    check(tmp_path, JOURNAL, header + b"\n" + heading + text + numbers)


def paths_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value))[:4]:
            yield (key,)
            yield from ((key, *rest) for rest in paths_in(value[key]))


@cache
def paths_of(content):
    return list(paths_in(json.loads(content)))


@pytest.mark.parametrize("name", JSON_FILES)
@given(data=st.data())
def test_odd_values(originals, tmp_path, name, data):
    whole = json.loads(originals(name))
    for _ in range(data.draw(st.integers(1, 2))):
        *way, last = data.draw(st.sampled_from(paths_of(originals(name))))
        with suppress(LookupError, TypeError):  # The first change may have taken it away.
            holder = whole
            for key in way:
                holder = holder[key]
            holder[last] = data.draw(ODD_VALUES)
    check(tmp_path, name, json.dumps(whole).encode())


def lesson_doing(*commands):
    return {"format": "lrviz-lesson", "version": 1, "pages": [{"do": list(commands)}]}


HEAVY = {"sample": {"name": "many-blobs", "size": 10_000}}


@pytest.mark.parametrize(
    "lesson",
    [
        lesson_doing({"sample": "xor"}, {"train_to": 10**7}),
        lesson_doing(HEAVY, {"set": {"degree": 6}}, {"train_to": 10_000}),
        lesson_doing(HEAVY, {"set": {"degree": 6, "optimizer": "newton"}}, {"train_to": 500}),
        lesson_doing({"sample": "xor"}, {"set": {"degree": 10**6}}),
        lesson_doing({"sample": {"name": "xor", "size": 10**9}}),
    ],
)
def test_a_small_lesson_cannot_ask_for_long_work(tmp_path, lesson):
    (tmp_path / "a.lrlesson").write_text(json.dumps(lesson))
    with capped(), pytest.raises(lrviz.LrvizError):
        open_lesson(tmp_path / "a.lrlesson")


def test_opening_a_document_replays_nothing(originals, tmp_path, monkeypatch):
    whole = json.loads(originals("document-v1.lrviz"))
    whole["cursor"] = whole["runs"][0]["last_step"] = 4000
    (tmp_path / "a.lrviz").write_text(json.dumps(whole))
    monkeypatch.delattr("lrviz.training.history.run.step")
    assert lrviz.load_run(tmp_path / "a.lrviz").steps == 4000


@pytest.mark.parametrize("odd", ["NaN", "1e999", "[" * 900 + "]" * 900])
def test_a_view_that_could_not_be_saved_again_is_dropped(originals, tmp_path, odd):
    text = originals("document-v1.lrviz").decode().replace('"view": {', f'"view": {{"odd": {odd}, ')
    (tmp_path / "a.lrviz").write_text(text)
    lrviz.load_run(tmp_path / "a.lrviz").save(tmp_path / "b.lrviz")
    assert json.loads((tmp_path / "b.lrviz").read_text())["view"] == {}


@pytest.mark.parametrize(("rows", "count", "field"), [(240_000, 1, "added"), (2, 10**15, "counts")])
def test_an_edit_cannot_add_more_than_the_limits(tmp_path, rows, count, field):
    data = lrviz.Dataset(np.arange(514) // 2, np.arange(514) % 2, categorical=1, counts=[2] * 514)
    lrviz.train(data, steps=0, l2=1).save(tmp_path / "a.lrviz")
    whole = json.loads((tmp_path / "a.lrviz").read_text())
    zeros, ids = [0] * rows, list(range(2000, 2000 + rows))
    added = {"ids": ids, "features": [zeros], "slots": zeros, "counts": [count] * rows}
    whole["runs"][0]["segments"][0]["added"] = added
    (tmp_path / "a.lrviz").write_text(json.dumps(whole))
    with pytest.raises(lrviz.LrvizError, match=f'"{field}"'):
        lrviz.load_run(tmp_path / "a.lrviz")


def test_an_empty_array_cannot_stand_for_a_billion_lists(tmp_path):
    np.savez(tmp_path / "a.npz", weights=np.empty((10**9, 0)))
    with capped(), pytest.raises(lrviz.LrvizError, match="far too large"):
        lrviz.load_model(tmp_path / "a.npz")


@pytest.mark.parametrize("repeated", ["rows", "columns"])
def test_a_sheet_cannot_repeat_a_cell_without_end(originals, tmp_path, repeated):
    out, archive = io.BytesIO(), zipfile.ZipFile(io.BytesIO(originals("t.ods")))
    tag = b"<table:table-row" if repeated == "rows" else b"<table:table-cell"
    with zipfile.ZipFile(out, "w") as bomb:
        for part in archive.namelist():
            many = tag + f' table:number-{repeated}-repeated="2000000000"'.encode()
            bomb.writestr(part, archive.read(part).replace(tag, many))
    check(tmp_path, "t.ods", out.getvalue())
