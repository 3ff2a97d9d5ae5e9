"""Telling lrviz's own output from the user's files, which must not be replaced by mistake.

A marker would disturb programs that read the files, and those of earlier releases have none. So a
file is recognised by its layout. When a layout changes, keep recognising the earlier one.
"""

import csv
import io
import math
import re
from contextlib import suppress

from lrviz.core.errors import LrvizError
from lrviz.io.files import PathLike, read_ends, suffix_of

SAMPLE_BYTES = 2**20
_JSON = rb'\{\s*"format": "lrviz-%s"'
# How each kind of file starts. Git can change the ends of lines.
_OPENINGS = {
    ".lrviz": _JSON % b"document",
    ".json": _JSON % b"weights",
    ".npz": rb"PK.{28}format\.npy.{,200}" + re.escape("lrviz-weights".encode("utf-32-le")),
    ".py": rb'"""(A [\w-]+ logistic regression model from|Repeats a training run of) lrviz[.,]',
    ".tex": rb"% Needs \\usepackage\{amsmath\}\.\s+\\(begingroup|begin\{align\*\}\s+(P\(|\\hat))"
    rb"|% The coefficient table, to \\input in a document\. It needs no package\.",
    ".html": rb"<!doctype html>(\s*<(html|head|meta|link)\b[^>]*>)+\s*<title>[^<]*</title>"
    rb"\s*<style>\s*@font-face \{ font-family: lrviz-math;",
    # Matplotlib's files, but at 96 pixels an inch or with no date, unlike those of users' scripts.
    ".png": rb"\x89PNG.{,50}Software\0Matplotlib.{,100}pHYs\0\0\x0e\xc4",
    ".svg": rb'<\?xml [^>]*>\s*<!DOCTYPE .{,600}StillImage"/>\s*<dc:format>.{,200}>Matplotlib ',
    ".pdf": rb"%PDF-1\.\d\n%\xac\xdc \xab\xba\n(?!.*/CreationDate)",
    # It loops, and its first picture lasts 8 or more frames of 0.08 s.
    ".gif": rb"GIF89a.{,800}NETSCAPE2\.0\x03\x01\0\0\0!\xf9\x04.(?![\0-\x3f]\0)[%s]"
    % re.escape(bytes(range(0, 256, 8))),
    ".mp4": rb".{4}ftypisom.{,100}x264 - core .{,1000} keyint_min=25 .{,200} crf=18\.0 ",
}
# How the weights, the coefficient table, the loss history and the ROC curve start.
_RESULTS = (
    r'class,([^"\n]|"[^"]*")+,bias,model,against(,threshold)?(,recipe)?(,note)?\r?\n'
    r".+,(binary|softmax|ovr),",
    r"class,term,estimate,std_error,z,p,ci_low,ci_high,odds_ratio,"
    r"unit,unit_odds_ratio,unit_ci_low,unit_ci_high(,note)?\r?\n",
    r"step,epoch,loss( \(edited data\))?(,held_out_loss)?(,l1)?(,l2)?(,degree)?(,class_weight)?"
    r"\r?\n0,0\.0,",
    r"threshold,log_odds,false_positive_rate,true_positive_rate,class,held_out(,note)?\r?\ninf,inf,",
)
# The last columns of points or predictions, with each name cut after its bracket.
_PREDICTIONS = re.compile(
    r",predicted(,p\(){2,}$"
    r"|,label(,count)?,predicted(,z|(,z\()+)(,p\(){2,}(,sigmoid\()*(,held_out)?(,note)?$"
)
# Predictions have the delimiter of their input.
_DELIMITERS = ",;\t|"


def _has_predictions(text: str, delimiter: str) -> bool:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    kinds = [re.sub(r"\(.*\)$", "(", name, flags=re.DOTALL) for name in next(rows)]
    if not _PREDICTIONS.search(",".join(kinds)):
        return False
    last = len(kinds) - 1 - kinds[::-1].index("predicted")
    columns = [index for index in range(last, len(kinds)) if kinds[index] == "p("]
    # A row with a missing value has no prediction.
    first = next(filter(any, ([row[index] for index in columns] for row in rows)), [])
    return math.isclose(sum(float(cell.replace(",", ".")) for cell in first), 1)


def _is_own_table(head: bytes) -> bool:
    text = head.decode("utf-8-sig", "replace")
    for delimiter in _DELIMITERS:
        with suppress(csv.Error, IndexError, ValueError):
            if "predicted" in text and _has_predictions(text, delimiter):
                return True
    return any(re.match(pattern, text) for pattern in _RESULTS)


def check_replaceable(path: PathLike, force: bool = False) -> None:
    """Raise an error if writing to the path would destroy a file that lrviz did not write."""
    if force:
        return
    (head, tail), suffix = read_ends(path, SAMPLE_BYTES), suffix_of(path)
    if suffix == ".csv":
        is_own = _is_own_table(head)
    else:
        is_own = suffix in _OPENINGS and bool(re.match(_OPENINGS[suffix], head + tail, re.DOTALL))
    if head and not is_own:
        raise LrvizError(
            f"{path} already exists, and it does not look like a file that lrviz wrote. Choose "
            "another name, or give --force (in Python, force=True) to replace it."
        )
