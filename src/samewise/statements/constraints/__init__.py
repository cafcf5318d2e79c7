"""Reading what a statement promises about its inputs."""

from samewise.statements.constraints.preconditions import narrow
from samewise.statements.constraints.reading import refine
from samewise.statements.constraints.sections import time_limit

__all__ = ["narrow", "refine", "time_limit"]
