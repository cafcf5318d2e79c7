"""A model that is asked about one problem, and what its replies cost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from samewise.core.problem import Sample
from samewise.core.settings import Settings
from samewise.models.loading import ModelLike, load_model
from samewise.models.protocol import Decoding, Model, Reply
from samewise.solving.prompts import FENCE, instruct
from samewise.solving.replies import fault_of, requests_for
from samewise.solving.result import Testimony, count_tokens

Form = Literal["program", "tests", "reasoning"]
"""Tests are of use even if they are cut off. Only reasoning need not start with code."""


@dataclass(frozen=True)
class Witness:
    model: Model
    decoding: Decoding = field(default_factory=Decoding)
    seed: int = 0
    progress: Callable[[str], None] = lambda message: None
    bought: list[Reply] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rivals: list[Sample] = field(default_factory=list)
    _kept: dict[str, str] = field(default_factory=dict)

    def testimony(self) -> Testimony:
        notes = tuple(dict.fromkeys(self.notes))
        return Testimony(
            model=self.model.name, requests=len(self.bought), tokens=count_tokens(self.bought), notes=notes
        )

    def ask(self, what: str, instruction: str, *, once: bool = False, form: Form = "program") -> str:
        """`once`: an earlier reply of this kind will do, though the user has since added an example to the task."""
        if not once or what not in self._kept:
            self._kept[what] = self._reply(what, instruction, form)
        return self._kept[what]

    def _reply(self, what: str, instruction: str, form: Form) -> str:
        self.progress(f"asking {self.model.name} for {what}")
        lead, stop = ("", ()) if form == "reasoning" else (FENCE, ("\n```",))
        prompt = instruct(self.model, instruction, lead, stop)
        if not self.model.fits(prompt, self.decoding):
            self.notes.append(f"It was not asked for {what}: the prompt is too long for it.")
            return ""
        [reply] = self.model.sample(requests_for(prompt, [0], self.decoding, self.seed))
        self.bought.append(reply)
        # Code that follows other text in an unfinished reply may be a draft within reasoning.
        if form == "tests" and reply.finish == "cut_off" and reply.text.lstrip().startswith(FENCE):
            return reply.text.rpartition("\n")[0]  # `== 12` may have been the start of `== 120`.
        if fault := fault_of(reply):
            self.notes.append(f"When asked for {what}, {fault}.")
            return ""
        return reply.text


def load_witness(model: ModelLike, settings: Settings) -> Witness:
    return Witness(load_model(model), seed=settings.seed)
