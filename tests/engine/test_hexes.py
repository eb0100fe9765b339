import pytest

from engine.hexes import distance, distances, grid, neighbours


@pytest.mark.parametrize(
    ("to", "far"), [((4, 1), 3), ((4, 2), 3), ((3, 3), 3), ((4, 3), 4), ((2, 4), 4), ((10, 10), 14)]
)
def test_distances_from_the_corner(to, far):
    assert distance((1, 1), to) == far


def test_the_formula_agrees_with_walking():
    walked = distances((4, 5), neighbours, 12)
    assert all(walked[at] == distance((4, 5), at) for at in grid(10, 10))
    assert len(distances((4, 5), neighbours, 3)) == 37
