"""The table of predictions has the text that `repr` and the `csv` module would write."""

import csv
import io

import numpy as np
import pytest

from lrviz.core.progress import no_progress
from lrviz.io.tables.prediction import output
from lrviz.io.tables.prediction.digits import probability_texts
from lrviz.io.tables.table import Cells

RNG = np.random.default_rng(0)
EDGES = np.concatenate([2.0 ** -np.arange(1075), [float(f"1e-{n}") for n in range(324)]])
PROBABILITIES = {
    "uniform": RNG.random(50_000),
    "tiny": np.exp(-750 * RNG.random(50_000)),
    "nearly one": 1 - np.exp(-40 * RNG.random(20_000)),
    "few digits": np.concatenate([RNG.random(1000).round(n) for n in range(1, 17)]),
    "few bits": np.concatenate([RNG.integers(2**n, size=500) / 2**n for n in range(1, 54)]),
    "one digit": np.array([float(f"{digit}e-{n}") for digit in range(10) for n in range(1, 300)]),
    "powers": np.concatenate([EDGES, np.nextafter(EDGES, 0), np.nextafter(EDGES, 1)]),
}


@pytest.mark.parametrize("kind", PROBABILITIES)
def test_probabilities_have_the_digits_of_repr(kind):
    values = PROBABILITIES[kind]
    texts = [row.tobytes().replace(b"\0", b"").decode() for row in probability_texts(values, ".")]
    assert texts == list(map(repr, values.tolist()))


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("delimiter", ",;\t%-.")
def test_cells_are_quoted_as_the_csv_module_does(delimiter, mark, monkeypatch):
    monkeypatch.setattr(output, "ROWS_WRITTEN", 4)
    texts = ["a,b;c", 'say "é"', "two\nlines", "100%s", "", "nul\0"]
    numbers = [f"-1{mark}50", "007", "", "NA", "1e-3", "+2"]
    p = [0.1, 1.0, np.nan, 1 / 3, 1.25e-7, 0.0]
    header, expected = ["a, b", "x", "p(%)"], io.StringIO()
    written = ["" if np.isnan(each) else repr(each).replace(".", mark) for each in p]
    rows = zip(texts, numbers, written, strict=True)
    csv.writer(expected, delimiter=delimiter).writerows([header, *rows])

    columns = [Cells.of(texts), np.array(numbers, "S"), np.array(p)]
    content = output.csv_of(header, columns, len(p), delimiter, mark, no_progress)
    assert content == expected.getvalue().encode("utf-8-sig")
