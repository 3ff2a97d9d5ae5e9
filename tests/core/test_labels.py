import pytest

from lrviz.core.data.labels import LEFT_OUT, MISSING, find_classes
from lrviz.core.errors import LrvizError


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["10", "9", "1.0", "−1"], ("-1", "1", "9", "10")),
        ([1.0, 0, True], ("0", "1")),
        (["red", "RED", " red ", "Blue"], ("Blue", "red")),
        (["caf\u00e9", "cafe\u0301", "tea"], ("caf\u00e9", "tea")),
        (["None", "null", "NA", "n/a", "NaN", "?", "", "#DIV/0!"], ("None", "null")),
    ],
)
def test_class_names_and_their_order(labels, names):
    assert find_classes(labels).names == names


def test_wanted_classes_set_the_order_and_leave_others_out():
    classes = find_classes(["a", "b", "c", "?"], ["C", "a"])
    assert classes.names == ("c", "a")
    assert classes.index.tolist() == [1, LEFT_OUT, 0, MISSING]


@pytest.mark.parametrize(
    ("labels", "wanted", "cause"),
    [
        (range(11), None, "limit is 10 classes"),
        ("ab", "az", "No point has the label “z”"),
        ("ab", "aa", "twice"),
    ],
)
def test_errors_name_their_cause(labels, wanted, cause):
    with pytest.raises(LrvizError, match=cause):
        find_classes(list(labels), wanted)
