PRICES = {"pen": 250, "ink": 300}


class Cart:
    def __init__(self):
        self._counts = {}

    def add(self, item, count=1):
        self._counts[item] = self._counts.get(item, 0) + count

    def total(self):
        return sum(PRICES[item] * count for item, count in self._counts.items())


def shipping(total):
    if total >= 5000:
        return 0
    return 495
