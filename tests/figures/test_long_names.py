"""A figure's legend and axis titles keep the part of a name that differs."""

from dataclasses import replace

from lrviz.exports import ExportOptions, figure_of
from tests.cases import long_named, trained_frame


def test_the_legend_and_the_axis_titles_tell_long_names_apart():
    start = 6 * "Blood pressure at the clinic, "
    dataset = replace(long_named(), feature_names=(f"{start}systolic", f"{start}diastolic"))
    (axes,) = figure_of(trained_frame(dataset, 3), ExportOptions(size=(600, 600))).axes
    assert axes.get_xlabel().endswith("…systolic") and axes.get_ylabel().endswith("…diastolic")
    names = [text.get_text() for text in axes.get_legend().get_texts()]
    assert "stage 1" in names[0] and "2 (untreated)" in names[1] and "2 (treated)" in names[2]
