"""Gradient descent on the concept tokens alone, and the scoring that follows it. Either can stop and resume."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch

from samewise.core.errors import ModelError
from samewise.demonstrations.concepts.network import ConceptNetwork, Pair
from samewise.demonstrations.recipe import Recipe

_MOST_BATCH_TOKENS = 2048
_MOST_PADDING = 1.25
_CONTRAST_WEIGHT = 0.05
_MARGIN_NATS = 4
"""The contrast fades once a task's tokens lead by a few times this, and leaves the rest to the loss on code."""


class Training:
    def __init__(self, network: ConceptNetwork, pairs: Sequence[Pair], members: Sequence[int], recipe: Recipe) -> None:
        self._network, self._pairs, self._members, self._recipe = network, pairs, members, recipe
        tasks = max(members) + 1
        self.rows = network.random_rows(tasks, recipe.tokens, recipe.seed).requires_grad_()
        self.losses: list[float] = []
        self.logprobs = torch.full((len(pairs), tasks), torch.nan)
        """NaN for a candidate that has not been scored with the present rows."""
        self._optimizer = torch.optim.AdamW([self.rows], lr=recipe.learning_rate)
        self._order = _epochs(len(pairs), recipe.seed)

    def step(self) -> None:
        batch = [next(self._order) for _ in range(self._recipe.batch_size)]
        self._optimizer.zero_grad()
        loss = self._descend_on_code(batch)
        if self._recipe.objective == "both":
            self._descend_on_contrast(batch)
        _require_finite(self.rows.grad)
        self._optimizer.step()
        self.losses.append(loss)
        self.logprobs.fill_(torch.nan)

    def _descend_on_code(self, batch: Sequence[int]) -> float:
        """The published loss: that of the code, after the task's tokens and the statement."""
        total, tokens = 0.0, sum(len(self._pairs[i].code) for i in batch)
        for group in self._by_length(batch):
            pairs, tasks = [self._pairs[i] for i in group], [self._members[i] for i in group]
            loss = -self._network.code_logprobs(self.rows, pairs, tasks).sum() / tokens
            loss.backward()
            total += loss.item()
        return total

    def _descend_on_contrast(self, batch: Sequence[int]) -> None:
        """A task's tokens should be likelier after its own pair than after another task's.

        Selecting relies on that, and the published loss never asks for it. Only the difference counts, because making
        the tokens likely outright pulls them so far that the loss on code rises.
        """
        for first, second in self._rivals(batch):
            pairs = [self._pairs[first], self._pairs[second]]
            scores = self._network.concept_logprobs(self.rows, pairs, [[self._members[i]] * 2 for i in (first, second)])
            margins = (scores.diagonal() - scores.flip(0).diagonal()) / _MARGIN_NATS
            (-_CONTRAST_WEIGHT * torch.nn.functional.logsigmoid(margins).sum() / len(batch)).backward()

    def _rivals(self, batch: Sequence[int]) -> Iterator[tuple[int, int]]:
        """The batch in twos, of different tasks."""
        ordered = sorted(batch, key=self._members.__getitem__)
        twos = zip(ordered, ordered[(len(ordered) + 1) // 2 :], strict=False)
        return ((first, second) for first, second in twos if self._members[first] != self._members[second])

    def score(self) -> Iterator[int]:
        """Fills `logprobs` batch by batch, giving the number of candidates scored so far."""
        waiting = self.logprobs[:, 0].isnan().nonzero().flatten().tolist()
        done = len(self._pairs) - len(waiting)
        for group in self._by_length(waiting):
            choices = [[task] * len(group) for task in range(len(self.rows))]
            with torch.no_grad():
                scores = self._network.concept_logprobs(self.rows, [self._pairs[i] for i in group], choices)
            _require_finite(scores)
            self.logprobs[group] = scores.cpu()
            done += len(group)
            yield done

    def state(self) -> dict[str, Any]:
        tensors = {
            "rows": self.rows,
            "logprobs": self.logprobs,
            "losses": torch.tensor(self.losses, dtype=torch.double),
        }
        return {name: tensor.detach().cpu() for name, tensor in (tensors | self._optimizer.state[self.rows]).items()}

    def restore(self, state: dict[str, Any]) -> None:
        moments = dict(state)
        self.rows.data.copy_(moments.pop("rows"))
        self.logprobs.copy_(moments.pop("logprobs"))
        self.losses = moments.pop("losses").tolist()
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": {0: moments}})
        for _ in range(len(self.losses) * self._recipe.batch_size):
            next(self._order)

    def _by_length(self, positions: Iterable[int]) -> Iterator[list[int]]:
        """Pairs of like length go together, which bounds both the padding and the memory."""
        group: list[int] = []
        for i in sorted(positions, key=lambda i: len(self._pairs[i])):
            length = len(self._pairs[i]) + self._recipe.tokens
            if group and (
                length * (len(group) + 1) > _MOST_BATCH_TOKENS
                or length > _MOST_PADDING * (len(self._pairs[group[0]]) + self._recipe.tokens)
            ):
                yield group
                group = []
            group.append(i)
        if group:
            yield group


def _epochs(size: int, seed: int) -> Iterator[int]:
    chance = random.Random(seed)
    while True:
        yield from chance.sample(range(size), size)


def _require_finite(tensor: Any) -> None:
    if not tensor.isfinite().all():
        raise ModelError("learning diverged: the model's output is no longer finite; give a lower --learning-rate")
