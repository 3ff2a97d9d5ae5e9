"""The theme, turned into Qt's palette and style sheet."""

from PySide6.QtGui import QColor, QPalette

from lrviz.scenes.drawing.theme import Theme, mix

# The layout is drawn for this size, and grows with the window beyond it.
DESIGN_SIZE = (1440, 900)
# In a smaller window, the scale stays at READABLE for as long as the controls fit.
READABLE = 0.9
TIGHTEST_SIZE = (1120, 780)
# When presenting at this size, the smallest text is 24 pixels high.
PROJECTED_SIZE, PROJECTED_SCALE = (1440, 1080), 1.75


def projected_scale(width: int, height: int) -> float:
    share = min(width / PROJECTED_SIZE[0], height / PROJECTED_SIZE[1])
    return round(20 * PROJECTED_SCALE * share) / 20


def scale_for(width: int, height: int) -> float:
    """Return the scale for a window size, in steps of 5 % since each change restyles it all."""
    roomy, tight = (min(width / w, height / h) for w, h in (DESIGN_SIZE, TIGHTEST_SIZE))
    return max(round(roomy * 20), min(round(READABLE * 20), int(tight * 20))) / 20


def palette(theme: Theme) -> QPalette:
    colours = QPalette(QColor(theme.card), QColor(theme.window))
    role = QPalette.ColorRole
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.card),
        ((role.AlternateBase,), theme.window),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
        ((role.PlaceholderText,), theme.muted),
    ]:
        for each in roles:
            colours.setColor(each, QColor(colour))
    return colours


def style_sheet(theme: Theme) -> str:
    px, faint = theme.px, mix(theme.window, theme.muted, 0.55)
    hover, radius = mix(theme.card, theme.accent, 0.1), px(6)
    return f"""
    QWidget {{ font-size: {theme.body_size}px; }}
    QLabel {{ color: {theme.text}; }}
    QLabel:disabled {{ color: {faint}; }}
    QLabel#heading {{ font-weight: bold; }}
    QLabel#summary {{
        color: {theme.accent}; font-size: {theme.small_size}px; padding-bottom: {px(6)}px;
        qproperty-indent: 0;
    }}
    QLabel#key {{ color: {theme.accent}; }}
    QLabel#caption, QLabel#guidance {{ color: {theme.muted}; }}
    QLabel#guidance[tone="news"] {{ color: {theme.accent}; }}
    QLabel#guidance[tone="problem"] {{ color: {theme.error}; }}
    QToolTip {{
        color: {theme.text}; background: {theme.card}; border: 1px solid {theme.muted};
        font-size: {theme.small_size}px; padding: {px(4)}px;
    }}

    #card {{
        background: {theme.card}; border: 1px solid {theme.border}; border-radius: {px(8)}px;
    }}
    #card[focused="true"] {{ border-color: {theme.text}; }}
    #floating {{ background: {theme.card}; border-top: 1px solid {theme.border}; }}
    #bar {{ background: {theme.card}; border-bottom: 1px solid {theme.border}; }}

    QPushButton {{
        color: {theme.text}; background: {theme.card}; outline: none;
        border: 1px solid {theme.border}; border-radius: {radius}px;
        padding: 0 {px(11)}px; min-height: {px(32)}px; icon-size: {px(19)}px;
    }}
    QPushButton:hover {{ background: {hover}; }}
    QPushButton:pressed {{ background: {theme.well}; }}
    QPushButton::menu-indicator {{ image: none; width: 0; }}
    QPushButton#primary {{
        color: {theme.on_accent}; background: {theme.accent}; border-color: {theme.accent};
        font-weight: bold; min-width: {px(78)}px;
    }}
    QPushButton#primary:hover {{ background: {mix(theme.accent, theme.text, 0.25)}; }}
    QPushButton#link, QPushButton#segment, QPushButton#switch, QPushButton#fold {{
        background: transparent; border-color: transparent; font-size: {theme.small_size}px;
        padding: 0 {px(5)}px; min-height: {px(26)}px;
    }}
    QPushButton#link {{ color: {theme.accent}; min-width: {px(16)}px; }}
    QPushButton#corner {{ border-color: transparent; padding: 0; min-height: {px(22)}px; }}
    QPushButton#corner:focus {{ border-color: {theme.text}; }}
    QPushButton#touch {{ padding: 0; min-width: {px(32)}px; min-height: {px(26)}px; }}
    QPushButton#touch:checked {{
        background: {mix(theme.card, theme.accent, 0.35)}; border-color: {theme.accent};
    }}
    QPushButton#tab {{
        color: {theme.muted}; background: transparent; border: none; border-radius: 0; padding: 0;
        border-bottom: {px(3)}px solid transparent; min-height: {px(27)}px;
        font-size: {theme.small_size}px;
    }}
    QPushButton#tab:hover, QPushButton#tab:focus {{ border-color: {faint}; }}
    QPushButton#tab:checked {{ color: {theme.accent}; border-color: {theme.accent}; }}
    QPushButton#tab[title="true"] {{
        color: {theme.text}; font-weight: bold; font-size: {theme.body_size}px;
    }}
    QPushButton#offer {{
        color: {theme.accent}; border-color: {theme.accent}; font-size: {theme.small_size}px;
        min-height: {px(26)}px;
    }}
    #questions {{
        background: {theme.card}; border: {px(2)}px solid {theme.accent}; border-radius: {radius}px;
    }}
    QLabel#question {{ font-weight: bold; }}
    QPushButton#warning {{
        color: {theme.error}; border-color: {theme.error}; font-size: {theme.small_size}px;
        min-height: {px(24)}px;
    }}
    QPushButton#choice {{ border-color: {theme.accent}; min-height: {px(24)}px; }}
    QPushButton#choice:checked {{ color: {theme.on_accent}; background: {theme.accent}; }}
    QPushButton#link:hover {{ background: {hover}; }}
    #well {{ background: {theme.well}; border-radius: {radius}px; }}
    QPushButton#segment {{ color: {theme.muted}; }}
    QPushButton#segment:checked {{
        color: {theme.text}; background: {theme.card}; border-color: {theme.accent};
    }}
    QPushButton#switch {{
        color: {theme.muted}; border-color: {theme.border}; min-height: {px(22)}px;
    }}
    QPushButton#switch:checked {{
        color: {theme.on_accent}; background: {theme.accent}; border-color: {theme.accent};
    }}
    QPushButton#fold {{
        font-size: {theme.body_size}px; font-weight: bold; text-align: left; padding: 0;
        border-top-color: {theme.border}; border-radius: 0; min-height: {px(38)}px;
    }}
    QPushButton:disabled, QPushButton#link:disabled, QPushButton#segment:disabled {{
        color: {faint};
    }}
    QPushButton#primary:disabled {{
        color: {faint}; background: {theme.well}; border-color: {theme.well};
    }}
    QPushButton:focus, QPushButton#primary:focus, QPushButton#link:focus, QPushButton#switch:focus,
    QPushButton#segment:focus, QPushButton#fold:focus {{ border-color: {theme.text}; }}

    QLineEdit {{
        color: {theme.text}; background: {theme.card}; border: 1px solid {theme.border};
        border-radius: {radius}px; padding: 0 {px(6)}px; min-height: {px(28)}px;
    }}
    QLineEdit:focus {{ border-color: {theme.accent}; }}
    QLineEdit#number {{ min-width: {px(74)}px; max-width: {px(74)}px; }}

    #large QLabel#heading {{ font-size: {px(19)}px; }}
    #large QLineEdit#number {{
        font-size: {px(23)}px; font-weight: bold; min-height: {px(36)}px;
        min-width: {px(92)}px; max-width: {px(92)}px;
    }}

    QSpinBox, QComboBox {{ min-height: {px(28)}px; }}
    QListWidget, QTableView, QPlainTextEdit {{ border: 1px solid {theme.border}; }}
    QListWidget {{ icon-size: {px(20)}px; }}
    QListWidget::indicator:unchecked, QCheckBox::indicator:unchecked {{
        border: 1px solid {theme.muted};
    }}
    QTableView, QHeaderView, QPlainTextEdit {{ font-size: {theme.small_size}px; }}
    QProgressBar {{
        background: {theme.border}; border: none; border-radius: {px(4)}px;
        max-height: {px(8)}px; min-width: {px(180)}px; max-width: {px(180)}px;
    }}
    QProgressBar::chunk {{ background: {theme.accent}; border-radius: {px(4)}px; }}

    QMenuBar {{ color: {theme.text}; background: {theme.card}; font-size: {theme.small_size}px; }}
    QMenuBar::item {{ padding: {px(3)}px {px(12)}px; background: transparent; }}
    QMenu {{ color: {theme.text}; background: {theme.card}; border: 1px solid {faint}; }}
    QMenu::item {{ padding: {px(5)}px {px(20)}px; }}
    QMenu::item:selected, QMenuBar::item:selected {{
        color: {theme.on_accent}; background: {theme.accent};
    }}
    QMenu::item:disabled {{ color: {faint}; }}
    QMenu::separator {{ height: 1px; background: {theme.border}; margin: {px(4)}px 0; }}

    #sidebar QScrollBar {{ width: {px(8)}px; background: transparent; }}
    #sidebar QScrollBar::handle {{
        background: {faint}; border-radius: {px(8) // 2}px; min-height: {px(30)}px;
    }}
    #sidebar QScrollBar::add-line, #sidebar QScrollBar::sub-line {{ height: 0; }}
    #sidebar QScrollBar::add-page, #sidebar QScrollBar::sub-page {{ background: transparent; }}
    """
