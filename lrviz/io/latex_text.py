"""The user's names as LaTeX that compiles with any engine and no package.

Symbols become commands. Words stay as they are typed, so that a document that is set up for their
script shows them. For any other document, pdfLaTeX is given a stand-in for each letter it lacks.
"""

import re
import unicodedata
from functools import cache
from importlib.resources import files

_ESCAPES = (
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"′": "$'$", "″": "$''$", "∆": r"$\Delta$", "√": r"$\surd$"}
    # These would otherwise join their neighbours into dashes and other marks.
    | {"-": "-{}", "`": "{}`", "'": "'{}"}
)
# LaTeX knows these, but its default font encoding lacks them, as it lacks the ogonek of ę.
_ONLY_IN_T1 = (
    {"Ð": "DH", "ð": "dh", "Þ": "TH", "þ": "th", "Đ": "DJ", "đ": "dj", "Ŋ": "NG", "ŋ": "ng"}
    | {"«": "guillemetleft", "»": "guillemetright", "‹": "guilsinglleft", "›": "guilsinglright"}
    | {"„": "quotedblbase", "‚": "quotesinglbase"}
)
_OGONEK, _DOT_BELOW = "\u0328", "\u0323"
# A letter with combining accents, a run of Greek letters, or any other character.
_PIECE = re.compile(r"[^\W\d_][\u0300-\u036f]+|[\u0386-\u03ce]+|.")
# pdfLaTeX keeps the meaning of a character in the command "u8:…". Other engines ignore that.
# The CJK package would prefer a stand-in to its own characters.
_STAND_IN = r"""% Stand-ins for the characters that the document's fonts may lack.
\def\standin#1#2{\ifdefined\CJK\else\ifcsname u8:\detokenize{#1}\endcsname\else
  \expandafter\def\csname u8:\detokenize{#1}\endcsname{#2}\fi\fi}"""


@cache
def _commands(*categories: str) -> dict[str, str]:
    """Return the command of each mathematical character in these categories that LaTeX has."""
    table = (files("latex2mathml") / "unimathsymbols.txt").read_text("utf-8")
    rows = (line.split("^") for line in table.splitlines() if not line.startswith("#"))
    return {
        chr(int(code, 16)): command
        for code, _, command, _, _, category, packages, *_ in rows
        # A minus marks a package that changes the command, and not one that it needs.
        if command and category in categories and all(each[0] == "-" for each in packages.split())
    }


def _with_accents(letter: str) -> str:
    """Accents from math mode can be stacked, and go on any letter. Unknown ones are left out."""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    source = escape_latex(base)
    for mark in marks:
        if mark == _DOT_BELOW:
            source = rf"\d{{{source}}}"
        elif command := _commands("mathaccent").get(mark):
            source = rf"${command}{{\mbox{{{source}}}}}$"
    return source


def _escape_piece(piece: str) -> str:
    if piece.isascii() or piece in _ESCAPES:
        return _ESCAPES.get(piece, piece)
    if len(piece) > 1 and piece[0].isascii():
        return _with_accents(piece)
    if level := re.match("<(sub|super)>", unicodedata.decomposition(piece[0])):
        return rf"\text{level[1]}script{{{escape_latex(unicodedata.normalize('NFKC', piece))}}}"
    symbols = _commands("mathalpha", "mathord", "mathbin", "mathrel", "mathop")
    if piece[0] in symbols and unicodedata.combining(piece[-1]):
        return _with_accents(piece)
    # Turkish has ı as a letter. Greek words are left too, because math mode lacks some letters.
    if piece != "ı" and all(each in symbols for each in piece):
        return f"${''.join(symbols[each] for each in piece)}$"
    return piece


def escape_latex(text: str) -> str:
    """Return text for LaTeX's text mode. Pass the whole source through `with_stand_ins`."""
    printable = "".join(filter(str.isprintable, re.sub(r"\s", " ", text)))
    pieces = _PIECE.findall(unicodedata.normalize("NFC", printable))
    return "".join(map(_escape_piece, pieces))


def _stand_in(character: str) -> str:
    from anyascii import anyascii  # Few files need it.

    if character.isalpha() and unicodedata.normalize("NFD", character)[0].isascii():
        return _with_accents(character)
    is_mark = unicodedata.category(character).startswith("M")
    return escape_latex(anyascii(character) or ("" if is_mark else "?"))


def with_stand_ins(source: str) -> str:
    """Return the source, in a group with the definitions that pdfLaTeX needs for its characters."""
    characters = sorted(set(source))
    lines = [
        rf"\ProvideTextCommandDefault{{\{name}}}{{\UseTextSymbol{{T1}}{{\{name}}}}}"
        for name in filter(None, map(_ONLY_IN_T1.get, characters))
    ]
    if _OGONEK in unicodedata.normalize("NFKD", source):
        lines.append(r"\ProvideTextCommandDefault{\k}{\UseTextAccent{T1}{\k}}")
    if doubtful := [each for each in characters if each > "ÿ"]:
        lines += [_STAND_IN, *(rf"\standin{{{each}}}{{{_stand_in(each)}}}" for each in doubtful)]
    return "\n".join([r"\begingroup", *lines, source + "\\endgroup\n"]) if lines else source
