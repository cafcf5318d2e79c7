"""The model whose replies the released version cached in `files/cache`."""

import samewise
from samewise.models.cache import CachedModel
from samewise.models.protocol import Reply

PROGRAMS = ["def twice(n):\n    return 2 * n", "def twice(n):\n    return n + n", "def twice(n):\n    return n << 1"]


class Scripted:
    name = identity = "scripted"
    chat = surely_random = True

    def __init__(self):
        self.asked = 0

    def fits(self, prompt, decoding):
        return True

    def sample(self, requests):
        self.asked += len(requests)
        return [Reply(model=self.name, text=PROGRAMS[request.seed % 3]) for request in requests]


def solve(model, folder):
    prompt = "Write twice(n), which doubles an integer.\ntwice(4) == 8"
    return samewise.solve(prompt, CachedModel(model, folder), n=3, early_stopping=False, propose_inputs=False)
