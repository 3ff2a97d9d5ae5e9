"""The symbols for the weights, the bias, the learning rate, the prediction and the number of cases.

lrviz's formulas and sentences are written with those of STANDARD, so that they can be read in the
source. A Notation puts its own in their place. Never pass it a user's text.
"""

import re
import unicodedata
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", "_{}")
# Adam's 𝑚 has a hat, and is not the number of cases.
_MATH = re.compile(r"(?P<symbol>[^\x00-\x7f]\u0302?)(?:_\{(?P<index>[^}]*)\})?")
# Chinese has no spaces, so only these join a letter to a word. & marks a menu's key.
_JOINING = r"[A-Za-zÀ-ɏ\u0302’'&_]"
# W may be a key, and n may be an m that has been rewritten already. Write $W$ and $n$.
_WORD = re.compile(rf"(?<!{_JOINING})[wbαŷm](?!{_JOINING})")
_LATEX = re.compile(
    r"\\text\{(?P<text>[^}]*)\}"
    # Live values and names are matched whole, so that their letters stay.
    r"|\[\[.*?\]\]|\\(?:begin|end|mathrm|operatorname|text[a-z]+|color|hspace)\{[^}]*\}"
    r"|(?P<symbol>\\(?:mathbf|hat)(?:\{\w\}| \w)|\\[A-Za-z]+|[A-Za-z])(?:_(?P<index>\w|\{\w+\}))?"
)


def upright(math: str) -> str:
    """Return ordinary letters, unless the hat would be a separate mark, which DejaVu Sans loses."""
    letters = unicodedata.normalize("NFKC", math)
    return math if "\u0302" in letters else letters


class Symbol(NamedTuple):
    """`math` is in Unicode's mathematical letters. It always has the `subscript`."""

    math: str
    latex: str
    subscript: str = ""

    @property
    def upright(self) -> str:
        return upright(self.math) + self.subscript.translate(_SUBSCRIPTS)

    def indexed(self, letter: str, index: str | None) -> str:
        """Join the subscripts, so that the bias of class k is θ_{k0}, beside its weights θ_{kj}."""
        index = (index or "") + self.subscript
        return f"{letter}_{{{index}}}" if index else letter


class Notation(NamedTuple):
    weight: Symbol = Symbol("𝑤", "w")
    weight_vector: Symbol = Symbol("𝐰", r"\mathbf{w}")
    weight_matrix: Symbol = Symbol("𝑊", "W")
    bias: Symbol = Symbol("𝑏", "b")
    bias_vector: Symbol = Symbol("𝐛", r"\mathbf{b}")
    learning_rate: Symbol = Symbol("𝛼", r"\alpha")
    prediction: Symbol = Symbol("𝑦\u0302", r"\hat{y}")
    case_count: Symbol = Symbol("𝑚", "m")
    feature_count: Symbol = Symbol("𝑛", "n")

    @property
    def title(self) -> str:
        symbols = self.weight, self.bias, self.learning_rate, self.prediction, self.case_count
        return ", ".join(symbol.upright for symbol in symbols)

    @cache  # noqa: B019 (notations are constants)
    def changes(self, script: str) -> dict[str, Symbol]:
        """Map the symbols of STANDARD that differ, by that attribute, to those of this notation."""
        pairs = zip(STANDARD, self, strict=True)
        return {getattr(old, script): new for old, new in pairs if old != new}

    def in_math(self, source: str) -> str:
        if self is STANDARD:
            return source
        changes = self.changes("math")

        def rewritten(found: re.Match[str]) -> str:
            new = changes.get(found["symbol"])
            return new.indexed(new.math, found["index"]) if new else found[0]

        return _MATH.sub(rewritten, source)

    def in_words(self, sentence: str) -> str:
        """Rewrite the symbols that stand as words of their own, as in "b fixed at 0" or "w₁"."""
        if self is STANDARD:
            return sentence
        changes = self.changes("upright")
        return _WORD.sub(lambda x: changes[x[0]].upright if x[0] in changes else x[0], sentence)

    def in_latex(self, source: str) -> str:
        changes = self.changes("latex")

        def rewritten(found: re.Match[str]) -> str:
            if found["text"]:
                return rf"\text{{{self.in_words(found['text'])}}}"
            new = changes.get(re.sub(r" (\w)", r"{\1}", found["symbol"] or ""))
            index = self.in_latex(found["index"] or "")
            if new is None:
                return f"{found['symbol']}_{index}" if index else found[0]
            # Braces keep it whole after ^ or a command. With a subscript, a power goes above that.
            if index or source.startswith("^", found.end()):
                return new.indexed(f"{{{new.latex}}}", index.removeprefix("{").removesuffix("}"))
            return f"{{{new.indexed(new.latex, None)}}}"

        return _LATEX.sub(rewritten, source)

    def in_code(self, line: str) -> str:
        """Rename w, b, dw and db in a line of NumPy."""
        names = {"w": self.weight, "b": self.bias}
        return re.sub(
            r"(?:\b|(?<=\bd))[wb]\b",
            lambda x: names[x[0]].latex.lstrip("\\") + names[x[0]].subscript,
            line,
        )


STANDARD = Notation()
NOTATIONS = {
    "w": STANDARD,
    "theta": Notation(
        weight=Symbol("𝜃", r"\theta"),
        weight_vector=Symbol("𝜽", r"\boldsymbol{\theta}"),
        weight_matrix=Symbol("𝛩", r"\Theta"),
        bias=Symbol("𝜃", r"\theta", "0"),
        bias_vector=Symbol("𝜽", r"\boldsymbol{\theta}", "0"),
        prediction=Symbol("ℎ", "h"),
    ),
    "beta": Notation(
        weight=Symbol("𝛽", r"\beta"),
        weight_vector=Symbol("𝜷", r"\boldsymbol{\beta}"),
        weight_matrix=Symbol("𝐵", "B"),
        bias=Symbol("𝛽", r"\beta", "0"),
        bias_vector=Symbol("𝜷", r"\boldsymbol{\beta}", "0"),
        learning_rate=Symbol("𝜂", r"\eta"),
        prediction=Symbol("𝑝\u0302", r"\hat{p}"),
        case_count=Symbol("𝑛", "n"),
        feature_count=Symbol("𝑑", "d"),
    ),
}
# Set through `core.locale`, together with the language.
notation_name = ContextVar("notation", default="w")


def current_notation() -> Notation:
    return NOTATIONS[notation_name.get()]


def in_words(sentence: str) -> str:
    return current_notation().in_words(sentence)


def in_latex(source: str) -> str:
    return current_notation().in_latex(source)
