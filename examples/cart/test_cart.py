from cart import Cart, shipping


def test_total():
    cart = Cart()
    cart.add("pen", 2)
    assert cart.total() == 500


def test_shipping():
    assert shipping(2000) == 495
    assert shipping(8000) == 0
