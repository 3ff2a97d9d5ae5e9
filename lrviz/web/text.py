"""Captions and derivations as data. The browser wraps the words around the formulas' outlines."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from lrviz.scenes.drawing.primitives import Outline
from lrviz.scenes.text.derivation import DerivationLine, TypesetLine
from lrviz.scenes.text.formulas import Formula, Lookup, typeset
from lrviz.scenes.text.markup import INLINE, Caption, Piece, line_pieces, pieces, without_latex
from lrviz.web.store import Json, Store

# Outlines are stored at this many pixels per em. text.js has the same number.
EM = 40
# `Formula.glyphs` gives these names to the outlines in place of colours.
_FIXED, _LIVE = "fixed", "live"


class TextEncoder:
    """An encoder of text with formulas, which stores each outline once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._outlines: dict[Outline, int] = {}

    def _outline(self, outline: Outline) -> int:
        if outline not in self._outlines:
            points = self._store.add_points(np.vstack(outline.rings) * EM)
            rings = [*map(len, outline.rings)]
            self._outlines[outline] = self._store.add({"points": points, "rings": rings})
        return self._outlines[outline]

    def _formula(self, formula: Formula) -> Json:
        template = formula.template
        glyphs = [
            [self._outline(each.outline), *np.round([*each.at, each.size], 3), each.colour == _LIVE]
            for each in formula.glyphs(0, 0, 1, _FIXED, _LIVE)
        ]
        box = np.round([template.width, template.ascent, template.descent], 3).tolist()
        return {"box": box, "glyphs": glyphs}

    def _pieces(self, parts: Iterable[Piece]) -> list[Any]:
        encoded: list[Any] = []
        for part in parts:
            previous = encoded[-1] if encoded else None
            if isinstance(part, Formula):
                encoded.append(self._formula(part))
            elif isinstance(previous, list) and previous[1::2] == [part.style, part.url]:
                previous[0] += part.text  # Words in one style become one span.
            else:
                encoded.append([part.text, part.style, part.level, part.url])
        return encoded

    def paragraph(self, text: str, lookup: Lookup) -> int:
        spoken = Caption(text).spoken(lookup)
        return self._store.add({"pieces": self._pieces(pieces(text, lookup)), "spoken": spoken})

    def line(self, text: str) -> int:
        """Store a title, a choice or a result."""
        encoded = self._pieces(line_pieces(text))
        spoken = without_latex(text) if INLINE.search(text) else ""
        return self._store.add({"pieces": encoded, "spoken": spoken})

    def _display(self, source: str, lookup: Lookup) -> int:
        spoken = Caption(formulas=(source,)).spoken(lookup)
        formula = self._formula(typeset(source, lookup))
        return self._store.add({"pieces": [formula], "spoken": spoken})

    def caption(self, caption: Caption, lookup: Lookup) -> int:
        paragraph = partial(self.paragraph, lookup=lookup)
        formulas = [self._display(source, lookup) for source in caption.formulas]
        question = paragraph(caption.question) if caption.question else None
        return self._store.add(
            {"text": paragraph(caption.text), "formulas": formulas, "question": question}
        )

    def derivation_line(self, source: str, lookup: Lookup) -> Json:
        line = TypesetLine.of(source, lookup)
        return {
            "left": self._formula(line.left),
            "right": self._formula(line.right),
            "reason": self._pieces(line.reason),
            "spoken": DerivationLine.parse(source).spoken(lookup),
        }
