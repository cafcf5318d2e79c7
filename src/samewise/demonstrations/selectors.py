"""From a pool or a learned folder, and a selector's name, to the demonstrations for a statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.demonstrations.copies import Gist
from samewise.demonstrations.folder import Learned, is_learned, read_learned
from samewise.demonstrations.pool import Solved, read_pool
from samewise.demonstrations.protocol import DEFAULT_SHOTS, SELECTORS, Demonstration
from samewise.demonstrations.rankings import Ranking, by_bm25, by_chance, by_concept, by_meaning
from samewise.demonstrations.wanted import names_being_written


@dataclass(frozen=True)
class PoolSelector:
    """Takes the top of a ranking. Every selector is one of these, so none can forget to pass over near copies."""

    pool: Sequence[Solved]
    ranking: Ranking
    shots: int = DEFAULT_SHOTS

    def __post_init__(self) -> None:
        if self.shots < 0:
            raise InputError(f"the number of demonstrations is {self.shots}; give a whole number from 0 up")

    @cached_property
    def has_project(self) -> bool:
        return any(solved.function for solved in self.pool)

    def choose(self, problem: Problem | str, solution: str = "") -> tuple[Solved, ...]:
        """A study knows the `solution`, which only serves to tell a copy in other words."""
        if isinstance(problem, str):
            problem = Problem(prompt=problem)
        statement, written = problem.prompt or problem.starter_code, frozenset[str]()
        if self.has_project:  # Its statements are signatures too, so the problem's own is worth searching for.
            statement = f"{problem.starter_code}\n{problem.prompt}".strip()
            written = names_being_written(problem)
        gist = Gist(statement, solution)
        ranked = (self.pool[position] for position in self.ranking(statement))
        others = (each for each in ranked if not each.function or each.function.rpartition(".")[2] not in written)
        fair = (solved for solved in others if not gist.is_near(Gist(solved.prompt, solved.code)))
        return tuple(islice(fair, min(self.shots, len(self.pool))))

    def demonstrate(self, problem: Problem) -> tuple[Demonstration, ...]:
        return tuple(solved.shown() for solved in self.choose(problem))

    def select(self, statement: str) -> tuple[tuple[str, str], ...]:
        return tuple((solved.prompt, solved.code) for solved in self.choose(statement))


@dataclass(frozen=True, slots=True)
class Source:
    """What `--demos` names: a pool or a project, with its concepts if they were learned."""

    pool: Sequence[Solved]
    learned: Learned | None = None

    @classmethod
    def read(cls, path: Path | str, project: Path | str | None = None) -> "Source":
        """`project` is the folder from which programs import, where `path` is a part of it."""
        if not is_learned(Path(path)):
            return cls(read_pool(Path(path), project=Path(project) if project else None))
        learned = read_learned(Path(path))
        return cls(learned.pool, learned)

    @property
    def selectors(self) -> tuple[str, ...]:
        """The names of those that it can serve."""
        return tuple(name for name in SELECTORS if self.learned or not name.startswith("latent"))

    def selector(self, name: str | None = None, *, shots: int = DEFAULT_SHOTS, seed: int = 0) -> PoolSelector:
        """The study in docs/measurements/demonstrations.md decided the defaults."""
        default = "latent-normalised" if self.learned else "bm25"
        return PoolSelector(self.pool, self._ranking(name or default, seed), shots)

    def _ranking(self, name: str, seed: int) -> Ranking:
        statements = [solved.prompt for solved in self.pool]
        match name:
            case "none":
                return lambda _: ()
            case "random":
                return by_chance(len(statements), seed)
            case "bm25":
                return by_bm25(statements)
            case "embeddings":
                return by_meaning(statements)
            case "latent":
                return by_concept(self._concepts(name))
            case "latent-normalised":
                return by_concept(self._concepts(name), normalised=True)
        raise InputError(f"there is no selector {name!r}; choose one of {', '.join(SELECTORS)}")

    def _concepts(self, name: str) -> Learned:
        if self.learned is None:
            raise InputError(f"the selector {name} needs learned concepts; give the folder that `demos learn` wrote")
        return self.learned


def load_selector(
    path: Path | str,
    name: str | None = None,
    *,
    shots: int = DEFAULT_SHOTS,
    seed: int = 0,
    project: Path | str | None = None,
) -> PoolSelector:
    return Source.read(path, project).selector(name, shots=shots, seed=seed)
