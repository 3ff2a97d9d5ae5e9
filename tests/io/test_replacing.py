"""lrviz replaces its own files freely, and any other file only with --force."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import lrviz
from lrviz.cli.main import main
from lrviz.exports import SUFFIXES
from lrviz.io.replacing import SAMPLE_BYTES, check_replaceable
from tests.cases import AWKWARD_NAMES, FIXTURES, SIX_CSV, blobs

DOCUMENT = str(FIXTURES / "document-v1.lrviz")
TEXT_EXPORTS = [
    *((suffix, None) for suffix in (".csv", ".json", ".npz", ".py", ".tex")),
    *((".csv", panel) for panel in ("data", "loss", "roc", "coefficients")),
    (".tex", "coefficients"),
    (".py", "code"),
]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def is_protected(path):
    try:
        check_replaceable(path)
    except lrviz.LrvizError as error:
        return "--force" in str(error)
    return False


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_export_needs_force_once_and_can_then_be_repeated(tmp_path, capsys, suffix):
    path = tmp_path / f"exam{suffix.upper()}"
    path.write_text(SIX_CSV)
    command = ["export", DOCUMENT, "-o", path.name, "--frames", "2"]
    command += [] if suffix == ".html" else ["--size", "200x120"]
    assert main(command) == 1
    assert "--force" in capsys.readouterr().err
    assert path.read_text() == SIX_CSV
    assert main([*command, "--force"]) == 0
    assert path.read_bytes() != SIX_CSV.encode()
    assert main(command) == 0


@pytest.mark.parametrize("name", ["slides.pdf", "index.html"])
def test_a_lesson_needs_force_too(tmp_path, name):
    (tmp_path / "short.lrlesson").write_text(
        '{"format": "lrviz-lesson", "version": 1, "title": "<Short>", "summary": "",'
        ' "pages": [{"title": "One", "text": "Words.", "do": []}]}'
    )
    (tmp_path / name).write_text("mine")
    command = ["export", "short.lrlesson", "-o", name]
    assert (main(command), (tmp_path / name).read_text()) == (1, "mine")
    assert (main([*command, "--force"]), main(command)) == (0, 0)


@pytest.mark.parametrize("panel", ["data", "classes", "code"])
def test_an_animation_whose_pictures_repeat_is_recognised(panel):
    run = lrviz.train(lrviz.Dataset(*blobs(2)), steps=3, learning_rate=1e-9, init="random")
    run.export("still.gif", panel, size=(200, 120), plain=True)
    assert not is_protected("still.gif")


def test_the_check_comes_before_the_document_is_read(tmp_path, capsys):
    (tmp_path / "exam.csv").write_text(SIX_CSV)
    assert main(["export", "absent.lrviz", "-o", "exam.csv"]) == 1
    assert "already exists" in capsys.readouterr().err


@pytest.mark.parametrize(("model", "class_count"), [("binary", 2), ("ovr", 3), ("softmax", 6)])
@pytest.mark.parametrize(
    "options", [{}, {"l1": 0.1, "l2": 0.1, "degree": 2, "holdout": 0.2, "class_weight": "balanced"}]
)
def test_every_table_script_and_equation_is_recognised(model, class_count, options):
    X, y = blobs(class_count)
    labels, names = [AWKWARD_NAMES[k] for k in y], ["predicted", 'p(a), "b"\n;c']
    counts = np.arange(90) % 3 + 1 if options else None
    data = lrviz.Dataset(X, labels, feature_names=names, counts=counts)
    run = lrviz.train(data, model=model, steps=2, **options)
    for number, (suffix, panel) in enumerate(TEXT_EXPORTS):
        run.export(f"{number}{suffix}", panel)
        assert not is_protected(f"{number}{suffix}"), (suffix, panel)
    run.save("run.lrviz")
    assert not is_protected("run.lrviz")


def test_the_files_of_version_0_1_are_recognised(tmp_path):
    with zipfile.ZipFile(FIXTURES / "exports-0.1.zip") as archive:
        archive.extractall(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == set(SUFFIXES)
    assert list(filter(is_protected, [DOCUMENT, *tmp_path.iterdir()])) == []


def test_the_output_of_predict_is_recognised(tmp_path):
    (tmp_path / "new.csv").write_text("x1,x2,predicted\n,1,a\n0,1,b\n2,3,c\n")
    lrviz.train(lrviz.Dataset(*blobs(3)), steps=2).model.save("w.json")
    assert main(["predict", "w.json", "new.csv", "-o", "out.csv"]) == 0
    assert (is_protected("new.csv"), is_protected("out.csv")) == (True, False)


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (",", ","), (";", ","), ("\t", ".")])
def test_predictions_are_recognised_in_any_dialect(tmp_path, delimiter, mark):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow(["表, 能; x", "predicted", "p(いいえ)", "p(a (b), c)"])
    writer.writerows([["?", "", "", ""], [1, "いいえ", f"0{mark}75", f"0{mark}25"]])
    (tmp_path / "out.csv").write_bytes(out.getvalue().encode("utf-8-sig"))
    assert not is_protected("out.csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.csv", "step,epoch,loss,accuracy\n0,0.0,0.69,0.5\n"),
        ("log.csv", "step,epoch,loss\n0,0,0.69\n"),
        ("log.csv", "step,epoch,loss\n100,0.5,0.69\n"),
        ("t.csv", "age,label,predicted\n30,1,1\n"),
        ("t.csv", "age,label,predicted,z\n30,1,1,0.3\n"),
        ("t.csv", "age,predicted,p(yes)\n30,yes,1\n"),
        ("t.csv", "age,predicted,p(A),p(B)\n30,yes,0.2,0.3\n"),
        ("t.csv", "age,predicted,p(no),p(yes)\n30,,,\n"),
        ("t.csv", "age,predicted,p(no),p(yes),my remark\n30,yes,0.25,0.75,call her\n"),
        ("t.csv", "age,predicted,p(no),p(yes)\n30\n"),
        ("t.csv", "class,price,bias,model,against\n1,2,3,Ford,4\n"),
        ("t.csv", "class,term,estimate\nA,autumn,30\n"),
        ("t.csv", "x" * 200_000 + ",predicted\n"),
        ("t.csv", "\n" * SAMPLE_BYTES + SIX_CSV),
        ("model.py", '"""A script that uses lrviz."""\nimport lrviz\n'),
        ("paper.tex", "% Needs \\usepackage{amsmath}.\n\\section{Results}\n"),
        ("data.json", '{"format": "lrviz-lesson", "notes": "lrviz-weights"}'),
        ("notes.lrviz", "notes"),
        ("slides.pdf", "%PDF-1.5\n"),
    ],
    ids=lambda text: repr(text[:50]),
)
def test_the_users_files_are_protected_however_similar(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert is_protected(name)
    check_replaceable(name, force=True)


def test_the_users_arrays_and_pictures_are_protected(tmp_path):
    np.savez("data.npz", format="mine", weights=[1, 2])
    pd.DataFrame({"a": [1]}).to_csv("data.csv", encoding="utf-16")
    pictures = [Image.new("RGB", (9, 9), colour) for colour in ("red", "blue")]
    pictures[0].save("film.gif", save_all=True, append_images=pictures, duration=80, loop=0)
    pictures[0].save("photo.png")
    for suffix in (".png", ".svg", ".pdf"):
        Figure().savefig(f"plot{suffix}")
    assert [path.name for path in tmp_path.iterdir() if not is_protected(path)] == []


def test_a_page_that_only_contains_an_export_is_protected(tmp_path):
    main(["export", DOCUMENT, "-o", "run.html", "--frames", "2"])
    inner = (tmp_path / "run.html").read_text("utf-8")
    (tmp_path / "course.html").write_text(f"<!doctype html>\n<html>\n<body>{inner}", "utf-8")
    assert is_protected("course.html")


def test_a_missing_or_empty_file_has_nothing_to_lose(tmp_path):
    (tmp_path / "empty.csv").touch()
    assert not is_protected("empty.csv")
    assert not is_protected("absent.csv")
