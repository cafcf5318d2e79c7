from .errors import require


def _euros(cents):
    return f"EUR {cents // 100}.{cents % 100:02}"


def line_price(cents: int, quantity: int) -> str:
    """The price of several of one item."""
    require(cents >= 0, "negative price")
    return _euros(cents * quantity)


def with_shipping(cents: int, shipping: int) -> str:
    """The price plus the shipping."""
    require(cents >= 0, "negative price")
    return _euros(cents + shipping)


def after_coupon(cents: int, coupon: int) -> str:
    """The price less a coupon, but never below nothing."""
    require(cents >= 0, "negative price")
    return _euros(max(0, cents - coupon))


def half_price(cents: int) -> str:
    """Half of the price, rounded down."""
    require(cents >= 0, "negative price")
    return _euros(cents // 2)
