"""Turning the text of an expression into nodes, with every part checked."""

import ast
import keyword
import math
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple, NoReturn

from lrviz.core.errors import LrvizError
from lrviz.io.expressions.evaluator import FUNCTIONS, STATISTICS, Node

MAX_LENGTH, MAX_DEPTH = 1000, 50
QUOTED_LENGTH = 80
_QUOTED = re.compile(r"""`[^`]*`|'[^']*'|"[^"]*\"""")
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")
_ARITHMETIC = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"},
    **{ast.FloorDiv: "//", ast.Mod: "%"},
}
_COMPARISONS = {
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
}
BACKTICKS = "Put a name that has spaces, dots or other signs in backticks, as in `Sepal.Length`."
# What a user of R, Stata or a spreadsheet may write, and what to write instead.
_ADVICE = {
    r"\bis\.na\(|na\.rm": "Missing values need no test, because their rows are skipped.",
    r"\bif_?else\(": "Write a if condition else b.",
    r"factor\(|\bC\(": "To read numbers as codes, make the column categorical (--categorical).",
    r"\bpoly\(": "For powers of every feature, raise the degree (--degree).",
    r"\bas\.\w+\(|\bI\(": "Leave this function out.",
    r"\bc\(|\d:\d": "List the values, as in x in (1, 2) or cut(x, 0, 40, 60).",
    r"%%": "For a remainder, write %.",
    r"\w\$\w": "Give the column's name alone.",
    r"\w:\w": "For a product, write *.",
    r"(?<![=!<>])=(?!=)": "To compare, write ==.",
    r"&|\|": "Write “and” and “or” in words.",
    r"!(?!=)|~": "Write “not” as a word.",
    r"\^": "For a power, write **.",
    r"%in%": "Write x in (1, 2).",
    r"[“”‘’]": "Use straight quotation marks.",
}


class ValueKind(Enum):
    NUMBER = auto()
    TRUTH = auto()
    TEXT = auto()


class Parsed(NamedTuple):
    """A column of the table `is_flexible`: it is read as numbers or as text, as its use needs."""

    node: Node
    kind: ValueKind
    is_flexible: bool = False


# Given a name as it was typed, it returns the column's own name, its kind, and `is_flexible`.
Lookup = Callable[[str], tuple[str, ValueKind, bool]]


def quote(text: str) -> str:
    return f"“{text if len(text) <= QUOTED_LENGTH else text[: QUOTED_LENGTH - 1] + '…'}”"


def walk(node: Node, skips_statistics: bool = False) -> Iterator[Node]:
    yield node
    if node[0] not in ("number", "text", "numbers", "texts") and not (
        skips_statistics and node[0] in STATISTICS
    ):
        for operand in node[3 if node[0] == "compare" else 2 :]:
            yield from walk(operand, skips_statistics)


def columns_in(node: Node, skips_statistics: bool = False) -> list[str]:
    parts = walk(node, skips_statistics)
    return list(dict.fromkeys(each[2] for each in parts if each[0] in ("numbers", "texts")))


def _fail(text: str, problem: str) -> NoReturn:
    raise LrvizError(f"{quote(text)} {problem}")


def _advice(text: str, default: str = BACKTICKS) -> str:
    code = _QUOTED.sub("x", text)
    found = (advice for pattern, advice in _ADVICE.items() if re.search(pattern, code))
    reserved = set(re.findall(r"\w+", code)) - {"and", "or", "not", "in", "if", "else"}
    names = (f"Put the name {each} in backticks." for each in reserved if keyword.iskeyword(each))
    return next(found, None) or next(names, default)


def as_kind(value: Parsed, kind: ValueKind) -> Node:
    """Return the node of a value that is used as this kind, or raise an error if it cannot be."""
    node, is_text = value.node, kind is ValueKind.TEXT
    if value.is_flexible:
        node = "texts" if is_text else "numbers", *node[1:]
    elif (value.kind is ValueKind.TEXT) != is_text:
        _fail(node[1], "is not text." if is_text else "is text, and a number is needed.")
    is_checked = kind is ValueKind.TRUTH and value.kind is not kind
    return ("truth", node[1], node) if is_checked else node


def _common_kind(values: Sequence[Parsed]) -> ValueKind:
    kinds = {each.kind for each in values if not each.is_flexible} or {x.kind for x in values}
    if ValueKind.TEXT in kinds:
        return ValueKind.TEXT
    is_truth = all(each.kind is ValueKind.TRUTH for each in values)
    return ValueKind.TRUTH if is_truth else ValueKind.NUMBER


class _Parser:
    def __init__(self, text: str, lookup: Lookup) -> None:
        self._source, self._lookup = text.encode(), lookup

    def _text(self, tree: ast.expr) -> str:
        return self._source[tree.col_offset : tree.end_col_offset].decode()

    def parse(self, tree: ast.expr, depth: int = 0) -> Parsed:
        text = self._text(tree)
        if depth > MAX_DEPTH:
            _fail(self._source.decode(), f"has more than {MAX_DEPTH} levels of nesting.")

        def parts(*trees: ast.expr) -> list[Parsed]:
            return [self.parse(each, depth + 1) for each in trees]

        def made(operation: str, kind: ValueKind, *trees: ast.expr) -> Parsed:
            return Parsed((operation, text, *(as_kind(x, kind) for x in parts(*trees))), kind)

        match tree:
            case ast.Constant(value=str(value)):
                return Parsed(("text", text, value.strip()), ValueKind.TEXT)
            case ast.Constant(value=int(value) | float(value)) if abs(value) < 1e300:
                kind = ValueKind.TRUTH if isinstance(value, bool) else ValueKind.NUMBER
                return Parsed(("number", text, float(value)), kind)
            case ast.Name(id="TRUE" | "FALSE"):
                return Parsed(("number", text, float(text == "TRUE")), ValueKind.TRUTH)
            case ast.Name():
                name, kind, is_flexible = self._lookup(text.removeprefix("`").removesuffix("`"))
                operation = "texts" if kind is ValueKind.TEXT else "numbers"
                return Parsed((operation, text, name), kind, is_flexible)
            case ast.UnaryOp(op=ast.Not()):
                return made("not", ValueKind.TRUTH, tree.operand)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                sign = "-" if isinstance(tree.op, ast.USub) else "+"
                operand = as_kind(parts(tree.operand)[0], ValueKind.NUMBER)
                return Parsed((sign, text, ("number", "0", 0.0), operand), ValueKind.NUMBER)
            case ast.BinOp() if type(tree.op) in _ARITHMETIC:
                operands = [tree.left, tree.right]
                # A long sum is not nested.
                while isinstance(left := operands[0], ast.BinOp) and type(left.op) is type(tree.op):
                    operands[:1] = left.left, left.right
                return made(_ARITHMETIC[type(tree.op)], ValueKind.NUMBER, *operands)
            case ast.BoolOp():
                operation = "and" if isinstance(tree.op, ast.And) else "or"
                return made(operation, ValueKind.TRUTH, *tree.values)
            case ast.IfExp():
                test, *branches = parts(tree.test, tree.body, tree.orelse)
                kind = _common_kind(branches)
                chosen = (as_kind(each, kind) for each in branches)
                return Parsed(("if", text, as_kind(test, ValueKind.TRUTH), *chosen), kind)
            case ast.Compare(ops=[ast.In() | ast.NotIn() as how], comparators=[items]):
                listed = items.elts if isinstance(items, ast.Tuple | ast.List | ast.Set) else []
                if not (listed or isinstance(items, ast.Constant | ast.UnaryOp)):
                    _fail(text, "needs a list of values, as in x in (1, 2).")
                node = "in", text, *_comparable(parts(tree.left, *listed or [items]), text, False)
                return Parsed(
                    node if isinstance(how, ast.In) else ("not", text, node), ValueKind.TRUTH
                )
            case ast.Compare() if all(type(each) in _COMPARISONS for each in tree.ops):
                signs = tuple(_COMPARISONS[type(each)] for each in tree.ops)
                is_ordering = not {"==", "!="}.issuperset(signs)
                compared = _comparable(parts(tree.left, *tree.comparators), text, is_ordering)
                return Parsed(("compare", text, signs, *compared), ValueKind.TRUTH)
            case ast.Call(func=ast.Name(id="cut"), args=[x, *edges], keywords=[]) if edges[1:]:
                ends = (self._edge(each, depth + 1) for each in edges)
                x_node = as_kind(parts(x)[0], ValueKind.NUMBER)
                return Parsed(("cut", text, x_node, *ends), ValueKind.TEXT)
            case ast.Call(func=ast.Name(id=name), args=[x], keywords=[]) if name in (
                FUNCTIONS | STATISTICS
            ):
                return made(name, ValueKind.NUMBER, x)
            case ast.Call():
                names = ", ".join(f"{name}(x)" for name in (*FUNCTIONS, *STATISTICS))
                listing = f"The functions are {names} and cut(x, edge, edge, …)."
                _fail(text, f"is not allowed. {_advice(text, listing)}")
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
                text = self._source.decode()  # Python binds these signs to the nearest values.
        _fail(text, f"is not allowed in an expression. {_advice(text)}")

    def _edge(self, tree: ast.expr, depth: int) -> Node:
        if (text := self._text(tree)).lower() in ("inf", "-inf"):
            return "number", text, math.copysign(math.inf, -(text[0] == "-"))
        node = as_kind(self.parse(tree, depth), ValueKind.NUMBER)
        if columns_in(node, skips_statistics=True):
            _fail(text, "cannot be an edge, because it differs from row to row.")
        return node


def _comparable(values: Sequence[Parsed], text: str, is_ordering: bool) -> list[Node]:
    kind = ValueKind.TEXT if _common_kind(values) is ValueKind.TEXT else ValueKind.NUMBER
    nodes = [as_kind(each, kind) for each in values]
    literals = [each[2] for each in nodes if each[0] == "text"]
    if literals and all(map(_DATE.fullmatch, literals)):
        return [("date", each[1], each) for each in nodes]
    if kind is ValueKind.TEXT and is_ordering:
        _fail(text, "orders text. Use == or in, or write a date as '2024-01-31'.")
    return nodes


def parse(text: str, lookup: Lookup) -> Parsed:
    if len(text) > MAX_LENGTH:
        _fail(text, f"has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
    text = re.sub(r"[\x00-\x1f]", " ", text.encode(errors="replace").decode()).strip()
    outside_quotes = _QUOTED.sub("x", text)
    depths = accumulate((each in "([{") - (each in ")]}") for each in outside_quotes)
    if max(depths, default=0) > MAX_DEPTH:
        _fail(text, f"has more than {MAX_DEPTH} levels of nesting.")
    # A name in backticks becomes one that Python can parse, with the same length.
    code = _QUOTED.sub(lambda x: "_" * len(x[0].encode()) if x[0][0] == "`" else x[0], text)
    try:
        if "#" in outside_quotes:  # Python would ignore the rest.
            raise SyntaxError
        tree = ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        _fail(text, f"is not a complete expression. {_advice(text)}")
    return _Parser(text, lookup).parse(tree)
