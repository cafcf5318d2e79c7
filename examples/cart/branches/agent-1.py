PRICES = {"pen": 250, "ink": 300}


class Cart:
    def __init__(self):
        self._counts = {}

    def add(self, item, count=1):
        self._counts[item] = self._counts.get(item, 0) + count

    def total(self):
        total = 0
        for item, count in self._counts.items():
            price = PRICES[item] * count
            total += price * 9 // 10 if count >= 10 else price
        return total


def shipping(total):
    if total >= 5000:
        return 0
    return 495
