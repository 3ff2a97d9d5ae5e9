"""Both LaTeX exports compile, whatever the names."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import lrviz
from lrviz.io.latex_text import escape_latex, with_stand_ins
from lrviz.io.replacing import check_replaceable


def typeset(folder, body, preamble=""):
    """Return the text of the PDF that pdfLaTeX makes, without spaces."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    source = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "paper.log").read_text("utf-8", "replace")
    assert re.findall("(?m)^! .*|Missing character.*", log) == []
    return "".join("".join(p.extract_text() for p in PdfReader(folder / "paper.pdf").pages).split())


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("≥65", r"$\geq$65"),
        ("μg", r"$\mu$g"),
        ("ΔΔCt", r"$\Delta\Delta$Ct"),
        ("CO₂", r"CO\textsubscript{2}"),
        ("s⁻¹", r"s\textsuperscript{$-$}\textsuperscript{1}"),
        ("x\u0304", r"$\bar{\mbox{x}}$"),
        ("β\u0302", r"$\hat{\mbox{$\beta$}}$"),
        ("5\u00a0mg\x07", "5 mg"),
        ("＄﹪", "＄﹪"),
        *((word, word) for word in ("Größe", "Płeć", "ağrı", "Tuổi", "Ηλικία", "Возраст", "年龄")),
    ],
)
def test_symbols_become_commands_and_words_stay_as_typed(name, source):
    assert escape_latex(name) == source


@pytest.mark.parametrize(
    ("panel", "preamble"), [(None, r"\usepackage{amsmath}"), ("coefficients", "")]
)
def test_both_exports_compile_in_a_plain_article(tmp_path, panel, preamble):
    levels = ["<65", "≥65", "Возраст", "đỏ «ę»"]
    frame = pd.DataFrame({"CO₂ (μg/m³)": np.sin(np.arange(48)), "年龄": levels * 12})
    run = lrviz.train(lrviz.Dataset(frame, ["mężczyzna", "β+", "β+"] * 16), optimizer="newton")
    run.export(tmp_path / "part.tex", panel)
    check_replaceable(tmp_path / "part.tex")
    text = typeset(tmp_path, r"\input{part}\input{part}", preamble)
    assert all(part in text for part in ("≥65", "CO2", "β+", "Vozrast", "NianLing"))


def test_every_character_compiles(tmp_path):
    codes = [*range(0x3100), *range(0xFB00, 0x10000), *range(0x1D400, 0x1D800), 0x1F600]
    lines = (escape_latex(f"a{chr(code)}b {chr(code)}") + "\\par\n" for code in codes)
    body = with_stand_ins(r"\setbox0\vbox{" + "".join(lines) + "}")
    assert typeset(tmp_path, f"{body}end").startswith("end")


def test_a_document_keeps_the_characters_that_it_has(tmp_path):
    body = with_stand_ins(escape_latex("жя"))
    assert typeset(tmp_path, body, r"\DeclareUnicodeCharacter{0436}{own}").startswith("ownya")
