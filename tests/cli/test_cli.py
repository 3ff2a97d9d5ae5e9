import json
import os
import subprocess
import sys

import pytest
from sklearn.linear_model import LogisticRegression

import lrviz
from lrviz.cli.main import main
from lrviz.cli.window import load_request_from
from lrviz.io.samples import SAMPLES
from tests.cases import SIX_CSV, SIX_FIT, SIX_LOSS, SIX_X, SIX_Y


@pytest.fixture
def table(tmp_path):
    (tmp_path / "six.csv").write_text(SIX_CSV)
    return str(tmp_path / "six.csv")


def test_json_result_and_weights_file(table, tmp_path, capsys):
    out = tmp_path / "w.json"
    assert main(["train", table, "--learning-rate", "1", "--json", "--weights", str(out)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["model"] == json.loads(out.read_text())
    assert result["model"]["weights"][0] + result["model"]["bias"] == pytest.approx(
        SIX_FIT, abs=1e-6
    )
    assert result["loss"] == result["log_loss"] == pytest.approx(SIX_LOSS, abs=1e-6)
    assert result["accuracy"] == pytest.approx(4 / 6)
    assert (result["rows_used"], result["rows_skipped"]) == (6, 0)
    assert (result["status"], result["standardized"], result["warnings"]) == (
        "converged",
        False,
        [],
    )


def test_plain_output_announces_columns_and_standardising(table, capsys):
    assert main(["train", table, "--standardize", "--x1", "X1", "--label", "3"]) == 0
    out = capsys.readouterr().out
    assert "Predicting “label” from “x1”." in out
    assert "standardised" in out
    assert "1.38629" in out


def test_options_mean_the_same_as_in_python(table, capsys):
    flags = "--optimizer minibatch --batch-size 4 --epochs 3 --seed 7 --l2 0.1 --init=-2,0.3,1"
    main(["train", table, "--json", *flags.split()])
    options = {"batch_size": 4, "epochs": 3, "seed": 7, "l2": 0.1, "init": [-2, 0.3, 1]}
    run = lrviz.train(lrviz.read_table(table), optimizer="minibatch", **options)
    assert json.loads(capsys.readouterr().out)["model"]["weights"] == run.model.weights.tolist()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--learning-rate 0.3 --l2 10 --steps 5000", "Lower the learning rate"),
        ("--x1 height", "no column “height”"),
        ("--learning-rate -1", "above 0"),
        ("--weights w.doc", "w.doc"),
    ],
)
def test_bad_input_is_one_line_and_status_1(table, capsys, flags, cause):
    assert main(["train", table, *flags.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize("argv", ["train", "--speed 0", "--x1 a", "a.csv --sample xor", "--what"])
def test_wrong_usage_is_status_2(argv):
    with pytest.raises(SystemExit) as stop:
        main(argv.split())
    assert stop.value.code == 2


def test_samples_are_listed_name_first(capsys):
    assert main(["samples"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(SAMPLES)


def test_window_options(table):
    request = load_request_from(
        [table, "--play", "--speed", "max", "--optimizer", "sgd", "--epochs=2"]
    )
    assert (len(request.dataset), request.play, request.pause_at) == (6, True, 12)
    assert request.speed == float("inf")


def test_train_loads_no_qt(table):
    command = [sys.executable, "-X", "importtime", "-m", "lrviz", "train", table, "--steps", "1"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports
    assert "PySide6" not in imports


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_is_named():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [sys.executable, "-m", "lrviz"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith("lrviz: There is no display")


def test_files_are_saved_even_if_nobody_reads_the_report(tmp_path):
    (tmp_path / "t.csv").write_text(SIX_CSV)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-u", "-m", "lrviz", "train", "t.csv", "--save", "a.lrviz"]
    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.stderr, (tmp_path / "a.lrviz").exists()) == (b"", True)


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "lrviz", "lessons"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_piped_output_is_utf_8(tmp_path):
    (tmp_path / "a.csv").write_text("długość,wynik\n1,a\n2,b\n3,a\n", "utf-8")
    command = [sys.executable, "-m", "lrviz", "train", tmp_path / "a.csv", "--steps", "1"]
    assert "długość" in subprocess.check_output(command).decode()


def test_training_on_a_sample(capsys):
    assert main(["train", "--sample", "overlapping", "--optimizer", "newton", "--json"]) == 0
    result, sample = json.loads(capsys.readouterr().out), SAMPLES["overlapping"].load()
    expected = LogisticRegression(C=float("inf"), tol=1e-10).fit(sample.X, sample.labels)
    assert result["model"]["weights"][0] == pytest.approx(expected.coef_[0], abs=1e-5)
    assert (result["rows_used"], result["rows_skipped"]) == (len(sample), 0)


@pytest.mark.parametrize(
    "arguments", [[], ["a.csv", "--sample", "moons"], ["--sample", "moons", "--x1", "2"]]
)
def test_training_needs_either_a_table_or_a_sample(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["train", *arguments])


def test_the_loss_history_has_a_column_for_each_setting_that_changes_the_loss(table, tmp_path):
    document, out = str(tmp_path / "a.lrviz"), tmp_path / "loss.csv"
    main(["train", table, "--l2", "0.5", "--degree", "2", "--steps", "1", "--save", document])
    main(["export", document, "-o", str(out), "--panel", "loss"])
    header, *rows = out.read_text("utf-8-sig").splitlines()
    assert header == "step,epoch,loss,l2,degree"
    assert [row.split(",")[3:] for row in rows] == 2 * [["0.5", "2"]]


def test_the_coefficient_table_is_the_same_in_text_json_and_python(table, capsys):
    main(["train", table, "--optimizer", "newton", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (
        result["coefficients"]
        == lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), optimizer="newton").coefficients
    )
    assert (result["points"], result["aic"]) == (6, pytest.approx(result["deviance"] + 6))
    main(["train", table, "--optimizer", "newton"])
    assert f"Deviance {result['deviance']:.2f}, null deviance 8.32" in capsys.readouterr().out


def test_rows_used_counts_the_rows_of_a_table_of_counts(tmp_path, capsys):
    path = tmp_path / "doses.csv"
    path.write_text("dose,dead,total\n1,1,5\n2,0,0\n3,2,5\n4,4,5\n")
    main(["train", str(path), "--json", "--features=dose", "--successes=dead", "--trials=total"])
    result = json.loads(capsys.readouterr().out)
    assert (result["rows_used"], result["points"], result["grouped"]["df_residual"]) == (4, 15, 1)


def test_what_was_left_out_is_named_above_the_numbers_and_in_json(tmp_path, capsys):
    rows = [f"{i + 7},{line},{i * i}.5" for i, line in enumerate(SIX_CSV.split()[1:])]
    (path := tmp_path / "t.csv").write_text("\n".join(["id,x1,x2,label,x3", *rows, "20,1,1,,2"]))
    main(["train", str(path)])
    out = capsys.readouterr().out
    assert out.index("Left out: “id” (ID)") < out.index("Skipped 1 row") < out.index("Loss")
    main(["train", str(path), "--json"])
    left_out = json.loads(capsys.readouterr().out)["columns_left_out"]
    assert [each["column"] for each in left_out] == ["id", "x3"]


@pytest.mark.parametrize(("flag", "name"), [("--weights", "marks.csv"), ("--save", "notes.lrviz")])
def test_another_file_is_replaced_only_by_force(table, tmp_path, flag, name):
    (path := tmp_path / name).write_text(SIX_CSV)
    assert (main(["train", table, flag, str(path)]), path.read_text()) == (1, SIX_CSV)
    assert main(["train", table, flag, str(path), "--force"]) == 0
    assert main(["train", table, flag, str(path)]) == 0
    assert main(["train", table, "--weights", table, "--force"]) == 1


def test_python_replaces_another_file_only_by_force(tmp_path):
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y))
    for write, name in [(run.save, "a.lrviz"), (run.export, "a.csv"), (run.model.save, "a.py")]:
        (path := tmp_path / name).write_text(SIX_CSV)
        with pytest.raises(lrviz.LrvizError, match="force=True"):
            write(path)
        assert path.read_text() == SIX_CSV
        write(path, force=True)
        assert path.read_text() != SIX_CSV
