import numpy as np
import pytest

from lrviz.core.data import encoding
from lrviz.core.data.labels import MISSING
from lrviz.core.data.schema import Category
from lrviz.core.errors import LrvizError


def test_levels_are_grouped_and_ordered_as_labels_are():
    cells = ["b", "10", "B ", 2.0, "NA", "a", "2", float("nan")]
    category, index = encoding.encode_category("grade", cells, reference="A")
    assert category == Category(("2", "10", "a", "b"), 2)
    assert index.tolist() == [3, 1, 3, 0, MISSING, 2, 0, MISSING]
    assert encoding.level_indices("grade", cells, category).tolist() == index.tolist()


def test_counts_decide_which_levels_exist_and_allow_a_row_for_each():
    category, _ = encoding.encode_category("arm", ["a", "b", "c"], counts=np.array([9, 0, 4]))
    assert category.levels == ("a", "c")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["a", "A", ""], "only one level"),
        (["", "NA"], "no values"),
        (["a", "b", "c", "NA"], "every row"),
        (list(range(20_000)), "every row"),
        (2 * list(range(258)), "too many levels: 258"),
    ],
)
def test_a_category_that_cannot_be_fitted_is_refused_by_name(cells, cause):
    with pytest.raises(LrvizError, match=f"“ward” has.*{cause}"):
        encoding.encode_category("ward", cells)


@pytest.mark.parametrize(
    ("labels", "positive", "names"),
    [
        ([0, 1, 2, 3], [2, 3.0], ("0 or 1", "2 or 3")),
        (["no", "yes"], ["NO"], ("yes", "no")),
        (range(30), [7], ("not 7", "7")),
        (range(30), range(15, 30), ("all others", "15 or 14 more")),
    ],
)
def test_merged_classes_are_named_by_their_parts(labels, positive, names):
    classes = encoding.find_binary_classes([*labels, None], list(positive))
    assert classes.names == names
    wanted = {str(label).lower().removesuffix(".0") for label in positive}
    assert classes.index.tolist() == [*(str(label) in wanted for label in labels), MISSING]


def test_an_interaction_is_kept_once():
    assert encoding.distinct_pairs([(1, 0), (0, 1)]) == ((1, 0),)
