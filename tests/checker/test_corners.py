from itertools import product
from operator import le

from hypothesis import given
from hypothesis import strategies as st

from algnet.checker.corners import Corners


@given(st.data(), st.lists(st.integers(1, 4), max_size=4))
def test_corners_are_the_maximal_points_left(data, top):
    cuts = data.draw(st.lists(st.tuples(*(st.integers(1, size) for size in top)), max_size=8))
    corners = Corners(tuple(top))
    for point in cuts:
        corners.cut(point)
    box = list(product(*(range(1, size + 1) for size in top)))
    left = [point for point in box if not any(all(map(le, cut, point)) for cut in cuts)]
    maximal = [p for p in left if not any(p != q and all(map(le, p, q)) for q in left)]
    assert sorted(corners) == maximal
    assert [point for point in box if corners.covers(point)] == left
