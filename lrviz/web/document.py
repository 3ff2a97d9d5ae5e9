"""The HTML file: the viewer, its style, a font and the data, with no link to anything else."""

import html
import io
import json
import re
from base64 import b64encode
from string import Template

from lrviz import resources
from lrviz.core.locale import _, current_locale
from lrviz.scenes.drawing.shapes import SHAPES
from lrviz.scenes.drawing.theme import THEMES, Theme
from lrviz.scenes.text.caption import question_colour
from lrviz.web.store import Json, Store

# In the order in which they need each other.
MODULES = (
    *("data", "dom", "draw", "text", "panels", "answers", "timeline"),
    *("history", "stage", "viewer", "main"),
)
_CSS_COLOURS = (
    "window",
    "card",
    "well",
    "border",
    "text",
    "muted",
    "accent",
    "on_accent",
    "error",
    "success",
)


# How each kind of the viewer's files marks a message for the catalogues.
MESSAGES = {
    "js": re.compile(r'(?<=\b_\()\s*"(.+?)"'),
    **dict.fromkeys(("html", "css"), re.compile(r"\{\{(.+?)\}\}")),
}


def _resource(name: str) -> str:
    """Return one of the viewer's files, with its messages translated."""
    kind, source = name.rpartition(".")[2], resources.read_bytes("web", name).decode()
    quoted = json.dumps if kind == "js" else html.escape
    return MESSAGES[kind].sub(lambda found: quoted(_(found[1])), source)


def _script() -> str:
    """Join the modules into one, because a single file cannot import its own parts."""
    source = "\n".join(_resource(f"{name}.js") for name in MODULES)
    return re.sub(r"^import [^;]*;|^export ", "", source, flags=re.MULTILINE)


def _math_font(characters: set[str]) -> bytes:
    """Return the font of formulas with only these characters. Few devices have such a font."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(layout_features=["mark", "kern"], hinting=False)
    options.drop_tables += ["MATH", "GSUB", "FFTM"]
    subsetter, out = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(characters))
    with TTFont(resources.math_font_path(), recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(out)
    return out.getvalue()


def _css_colours(theme: Theme) -> str:
    colours = {name: getattr(theme, name) for name in _CSS_COLOURS}
    colours["question"] = question_colour(theme)
    lines = "".join(f"--{name.replace('_', '-')}:{value};" for name, value in colours.items())
    return f':root[data-theme="{theme.name}"]{{color-scheme:{theme.name};{lines}}}'


def html_document(title: str, pages: list[Json], store: Store, theme_name: str) -> bytes:
    """Return the file. It starts dark if that is asked for, or if the reader prefers it."""
    content = {
        "title": title,
        "pages": pages,
        "startsDark": theme_name == "dark",
        "themes": {name: {"card": t.card, "classes": t.classes} for name, t in THEMES.items()},
        "shapes": [[[round(x, 3), round(y, 3)] for x, y in shape] for shape in SHAPES],
    }
    page = Template(_resource("page.html")).substitute(
        language=current_locale().language,
        title=html.escape(title),
        style="\n".join([*map(_css_colours, THEMES.values()), _resource("page.css")]),
        font=b64encode(_math_font(store.math_characters | {"0"})).decode(),
        data=b64encode(store.compressed(content)).decode(),
        script=_script(),
    )
    return page.encode(errors="replace")
