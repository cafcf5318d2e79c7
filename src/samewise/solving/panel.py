"""The models of one vote, and the replies that count in it. A reply that was bound to repeat another does not."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from samewise.core.errors import ModelError
from samewise.core.problem import Problem
from samewise.demonstrations.protocol import Demonstration
from samewise.models.concurrency import side_by_side
from samewise.models.protocol import Decoding, Model, Prompt, Reply
from samewise.solving.prompts import FENCE, build_prompt, instruct
from samewise.solving.replies import requests_for

_PROBE = "Make up one short, odd sentence about anything at all, and put it in double quotes."

_log = logging.getLogger(__name__)


class Panel:
    """For one problem. The models take turns."""

    def __init__(
        self, models: Sequence[Model], decoding: Decoding, seed: int, demonstrations: Sequence[Demonstration] = ()
    ) -> None:
        self._models = models
        self._decoding, self._seed, self._demonstrations = decoding, seed, demonstrations
        self._drawn: list[tuple[int, Reply]] = []
        """Each reply to the problem, with its model's place in `_models`."""
        self._varies = {
            place: not decoding.greedy for place, model in enumerate(models) if decoding.greedy or model.surely_random
        }
        """For the models of which it is known, whether two replies to one prompt can differ."""
        self._asked: set[tuple[int, Prompt]] = set()
        self.bought: list[Reply] = []
        """Every reply, to the problem or to anything else."""

    @property
    def drawn(self) -> int:
        return len(self._drawn)

    @property
    def replies(self) -> tuple[Reply, ...]:
        """Those that count."""
        return tuple(reply for _, reply in self._votes())

    @property
    def unvarying(self) -> list[str]:
        """The models that give one reply to one prompt."""
        return [self._models[place].name for place, varies in self._varies.items() if not varies]

    def draw(self, problem: Problem, count: int) -> bool:
        """Up to `count` more replies. False if no model has anything new to say."""
        prompts = [build_prompt(problem, model, self._decoding, self._demonstrations) for model in self._models]
        turns = self._take_turns(prompts, count)

        def draw_from(place: int) -> list[tuple[int, int, Reply]]:
            replies = self._sample(place, prompts[place], turns[place], self._seed + place)
            return [(turn, place, reply) for turn, reply in zip(turns[place], replies, strict=True)]

        fresh = [each for part in side_by_side(draw_from, list(turns), len(turns)) for each in part]
        self._drawn += [(place, reply) for _, place, reply in sorted(fresh)]
        for place in turns:
            texts = [reply.text for author, reply in self._drawn if author == place and reply.text]
            if place not in self._varies and len(set(texts)) < len(texts):
                self._varies[place] = self._probe(place, texts[0])
        return bool(fresh)

    def draw_second_round(self, problem: Problem) -> list[Reply]:
        """For each reply that counts, what its model answers after being shown it."""
        votes = self._votes()
        seconds = {}
        for place, model in enumerate(self._models):
            requests = []
            for number, reply in enumerate(reply for author, reply in votes if author == place):
                code = reply.text.split(FENCE, 1)[-1].split("\n```", 1)[0]
                prompt = build_prompt(problem, model, self._decoding, self._demonstrations, earlier=code)
                requests += requests_for(prompt, [number], self._decoding, self._seed + place)
            replies = model.sample(requests)
            self.bought += replies
            seconds[place] = iter(replies)
        return [next(seconds[place]) for place, _ in votes]

    def consult(self, instruction: str, lead: str, stop: tuple[str, ...]) -> str:
        """The first model's answer to something that the verdict can do without, so a failure is only reported."""
        try:
            return self._sample(0, instruct(self._models[0], instruction, lead, stop), [0], self._seed)[0].text
        except ModelError as error:
            # Quoted, since it holds the server's words, and a terminal may obey them.
            _log.warning("going on without the model's own inputs: %r", str(error))
            return ""

    def _take_turns(self, prompts: Sequence[Prompt], count: int) -> dict[int, list[int]]:
        """For each model, the numbers of the samples that it is to write."""
        turns = defaultdict(list)
        hopeful = [(place, prompt) for place, prompt in enumerate(prompts) if not self._only_thinks(place)]
        for turn in range(self.drawn, self.drawn + count):
            able = [p for p, prompt in hopeful if self._varies.get(p, True) or (p, prompt) not in self._asked]
            if not able:
                break
            place = min(able, key=lambda p: (p - turn) % len(prompts))
            self._asked.add((place, prompts[place]))
            turns[place].append(turn)
        return turns

    def _only_thinks(self, place: int) -> bool:
        """Whether each of its replies ran out of tokens before the answer. More would cost as much, for nothing."""
        replies = [reply for author, reply in self._drawn if author == place]
        return bool(replies) and all(reply.spent_on_thinking for reply in replies)

    def _sample(self, place: int, prompt: Prompt, numbers: Sequence[int], seed: int) -> list[Reply]:
        model = self._models[place]
        replies = model.sample(requests_for(prompt, numbers, self._decoding, seed))
        self.bought += replies
        return replies

    def _probe(self, place: int, occasion: str) -> bool:
        """A sure model repeats itself, and so does a fixed seed. Only the fixed seed does so on an open question."""
        prompt = instruct(self._models[place], _PROBE, lead='"', stop=('"', "\n"))
        # Seeded by the reply that raised the doubt, so that the cache cannot vouch for a server that has changed.
        seed = requests_for(replace(prompt, text=occasion), [place], self._decoding, self._seed)[0].seed
        for numbers in ([0, 1], [2, 3]):
            answers = {reply.text for reply in self._sample(place, prompt, numbers, seed) if reply.text}
            if len(answers) > 1:
                return True
        return False

    def _votes(self) -> list[tuple[int, Reply]]:
        """An unvarying model has one vote, its latest, and none if it repeats another: it may be the same model."""
        latest = {place: number for number, (place, _) in enumerate(self._drawn)}
        seen = {reply.text for place, reply in self._drawn if self._varies.get(place, True)}
        votes = []
        for number, (place, reply) in enumerate(self._drawn):
            if self._varies.get(place, True) or (number == latest[place] and reply.text not in seen):
                votes.append((place, reply))
                seen.add(reply.text)
        return votes
