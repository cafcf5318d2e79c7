from collections import Counter


def sold_out(stock: dict[str, int]) -> tuple[str, ...]:
    """The items of which none is left."""
    return tuple(sorted(item for item, count in stock.items() if count == 0))


def ordered_twice(orders: list[str]) -> tuple[str, ...]:
    """The items that stand in more than one order."""
    return tuple(sorted(item for item, count in Counter(orders).items() if count > 1))
