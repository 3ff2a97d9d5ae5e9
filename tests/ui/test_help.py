import re

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QUrl
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QToolTip,
    QWidget,
)

from lrviz.resources import manual_folder
from lrviz.scenes.drawing.spans import formula, prose
from lrviz.scenes.text.glossary import meanings
from lrviz.ui.dialogs import manual
from lrviz.ui.dialogs.exporting import ExportDialog
from lrviz.ui.dialogs.importing import ImportDialog
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from lrviz.ui.widgets.slider import Slider
from tests.cases import SIX_CSV, ward_table

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    Slider,
)


def without_tooltip(root):
    def is_part_of_another(widget):
        parent = widget.parentWidget()
        return parent is not None and (isinstance(parent, CONTROLS) or is_part_of_another(parent))

    controls = (each for each in root.findChildren(QWidget) if isinstance(each, CONTROLS))
    return sorted(
        each.accessibleName() or getattr(each, "text", lambda each=each: type(each).__name__)()
        for each in controls
        if not (each.toolTip() or is_part_of_another(each) or isinstance(each, QHeaderView))
        and each.objectName() != "qt_menubar_ext_button"
    )


def tooltip_at(widget, position):
    QToolTip.hideText()
    QApplication.sendEvent(
        widget, QHelpEvent(QEvent.Type.ToolTip, position, widget.mapToGlobal(position))
    )
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


@pytest.mark.parametrize("arguments", [(), ("--sample", "digits"), (ward_table(2, 3),)])
def test_every_control_of_the_window_has_a_tooltip(start, arguments):
    user = start(*arguments)
    layout = user.window.panel_layout
    for name in filter(layout.suits, layout.tab_names):
        user.choose(f"tab {name}")
    assert without_tooltip(user.window) == []


def test_every_control_of_the_dialogs_has_a_tooltip(start, tmp_path):
    user = start()
    (tmp_path / "six.csv").write_text(SIX_CSV)
    openers = {
        ExportDialog: lambda: user.choose("export"),
        ImportDialog: lambda: user.window.files.open(tmp_path / "six.csv"),
        LessonEditor: lambda: user.choose("add page"),
    }
    missing = []
    for kind, open_dialog in openers.items():
        open_dialog()
        dialog = user.preview(kind)
        missing += without_tooltip(dialog)
        dialog.reject()
        user.return_to_window()
    assert missing == []


def test_symbols_and_terms_explain_themselves(start):
    user = start()
    loss, plot = user.window.loss_panel, user.window.sigmoid_panel.plot
    assert tooltip_at(loss.headline, QPoint(5, 5)).startswith("J: The objective")
    assert "One pass over" in tooltip_at(user.window.timeline.epoch, QPoint(5, 5))
    under_axis = QPointF(plot.area.center().x(), plot.height() - 8).toPoint()
    assert tooltip_at(plot.viewport(), under_axis).startswith("z: The score")
    user.choose("tab roc")
    plot = user.window.panels["roc"].plot
    name = QPointF(*plot.shown.items["AUC name"].at).toPoint() + QPoint(8, 0)
    assert tooltip_at(plot.viewport(), name).startswith("AUC: The area")


def test_a_formula_is_explained_symbol_by_symbol():
    def names(text):
        return [line.partition(":")[0] for line in meanings(text)]

    assert names(formula("𝑤 ← 𝑤 − 𝛼𝑔")) == ["w", "α", "g"]
    assert names(formula("𝑦\u0302 = 𝜎(𝑧) = exp 𝑧")) == ["ŷ", "σ", "z"]
    assert names(prose("Class A's mass (g)")) == []
    assert names(prose("odds ratio, class weights")) == ["Odds ratio", "Class weights"]


def test_the_manual_opens_follows_links_and_searches(start):
    user = start()
    user.choose("glossary")
    dialog = user.dialog(manual.ManualDialog)
    assert "One pass over all the training points" in dialog.view.toPlainText()
    dialog.view.anchorClicked.emit(QUrl("window.md#accessibility"))
    assert dialog.view.toPlainText().startswith("The window")
    assert dialog.view.verticalScrollBar().value() > 0
    dialog.search.setText("brier score")
    dialog.search.returnPressed.emit()
    assert dialog.view.textCursor().selectedText() == "Brier score"
    assert without_tooltip(dialog) == []


def test_a_link_opens_a_developers_page_that_is_not_listed(start):
    user = start()
    user.choose("manual")
    dialog = user.dialog(manual.ManualDialog)
    dialog.view.anchorClicked.emit(QUrl("development/formats.md#document"))
    assert dialog.view.toPlainText().startswith("File formats")
    assert dialog.view.verticalScrollBar().value() > 0
    assert dialog.pages.selectedItems() == []
    dialog.view.anchorClicked.emit(QUrl("#weights"))
    assert dialog.view.toPlainText().startswith("File formats")
    dialog.view.anchorClicked.emit(QUrl("../window.md"))
    assert dialog.view.toPlainText().startswith("The window")
    assert dialog.pages.currentItem().text() == "The window"
    dialog.view.anchorClicked.emit(QUrl("notebook.ipynb"))
    assert dialog.message.text() == "notebook.ipynb is in the source code of lrviz."


def test_the_manual_has_every_page_and_picture():
    assert sorted(manual.PAGES) == sorted(path.stem for path in manual_folder().glob("*.md"))
    for name in manual.PAGES:
        for picture in re.findall(r"!\[.*?\]\((.*?)\)", manual.page_text(name)):
            assert picture.endswith(".png") and (manual_folder() / picture).is_file()
