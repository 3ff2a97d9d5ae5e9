"""The HTML file: the viewer, its style, a font and the data, with no link to anything else."""

import html
import io
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from string import Template

from lrviz import resources
from lrviz.core.locale import _, current_locale
from lrviz.scenes.drawing.shapes import SHAPES
from lrviz.scenes.drawing.theme import THEMES, Theme
from lrviz.scenes.text.caption import question_colour
from lrviz.web.live_page import MAX_DOCUMENT_BYTES, LiveParts
from lrviz.web.store import Json, Store

# In the order in which they need each other.
MODULES = (
    *("data", "dom", "draw", "text", "panels", "answers", "timeline"),
    *("history", "stage", "viewer"),
)
LIVE_MODULES = "regions", "cards", "keys", "python", "live"
WORKER_MODULES = "data", "worker"
# A live page cannot know which symbols it will need.
LIVE_MATH_BLOCKS = (
    *((0x20, 0x17F), (0x300, 0x3FF), (0x1D40, 0x1D7F), (0x2010, 0x209F), (0x2100, 0x214F)),
    *((0x2190, 0x2195), (0x2200, 0x22C5), (0x1D400, 0x1D49B), (0x1D6A8, 0x1D755)),
)
POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:"
SCRIPT_POLICY, LIVE_SCRIPT_POLICY = "'unsafe-inline'", "'unsafe-inline' 'wasm-unsafe-eval' blob:"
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


def _script(modules: Iterable[str]) -> str:
    """Join the modules into one, because a single file cannot import its own parts."""
    source = "\n".join(_resource(f"{name}.js") for name in modules)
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


def html_document(
    title: str, pages: list[Json], store: Store, theme_name: str, live: LiveParts | None = None
) -> bytes:
    """Return the file. It starts dark if that is asked for, or if the reader prefers it."""
    content = {
        "title": title,
        "pages": pages,
        "startsDark": theme_name == "dark",
        "themes": {name: {"card": t.card, "classes": t.classes} for name, t in THEMES.items()},
        "shapes": [[[round(x, 3), round(y, 3)] for x, y in shape] for shape in SHAPES],
    }
    characters, styles, modules = store.math_characters | {"0"}, ["page.css"], [*MODULES]
    if live:
        content["live"] = {
            "description": live.description,
            "worker": _script(WORKER_MODULES) if live.runtime else None,
            "maxFileBytes": MAX_DOCUMENT_BYTES,
        }
        characters |= {chr(code) for low, high in LIVE_MATH_BLOCKS for code in range(low, high + 1)}
        styles.append("live.css")
        modules += LIVE_MODULES
    page = Template(_resource("page.html")).substitute(
        language=current_locale().language,
        live=' data-live="starting"' if live else "",
        policy=f"{POLICY}; script-src {LIVE_SCRIPT_POLICY if live else SCRIPT_POLICY}",
        title=html.escape(title),
        style="\n".join([*map(_css_colours, THEMES.values()), *map(_resource, styles)]),
        font=b64encode(_math_font(characters)).decode(),
        data=b64encode(store.compressed(content)).decode(),
        script=_script([*modules, "main"]),
        runtime=live.runtime.decode() if live else "",
    )
    return page.encode(errors="replace")
