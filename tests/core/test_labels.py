import pytest
from hypothesis import given
from hypothesis import strategies as st

from lrviz.core.data.labels import in_order

ORDERS = [
    ["-1", "1", "9", "10", "apple", "Blue", "éclair", "red"],
    ["<20", "20-39", "40-59", "60", "≥60"],
    ["0-4", "5-9", "10-14", "65+", "unknown"],
    ["under 18", "18 to 64", "over 64"],
    ["<=50K", ">50K"],
    ["<$10,000", "$10,000-$99,999", "$100,000+"],
    ["(-inf, 0]", "(0, 5]", "(5, 10]", "(10, inf]"],
    ["<10k", "10-50k", "50k-1M", ">1M"],
    ["1st", "2nd", "10th", "Crew"],
    ["week 2", "week 9", "week 10"],
]


@pytest.mark.parametrize("names", ORDERS, ids=lambda names: names[0])
@given(data=st.data())
def test_names_are_sorted_by_their_numbers(names, data):
    assert in_order(data.draw(st.permutations(names))) == names
