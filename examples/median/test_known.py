import pytest
from solution import median


@pytest.mark.parametrize(("numbers", "middle"), [([3, 1, 2], 2), ([1, 2], 1.5), ([4, 1, 3, 2], 2.5)])
def test_the_middle_value_or_the_mean_of_two(numbers, middle):
    assert median(numbers) == middle
