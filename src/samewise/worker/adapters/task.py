"""What the task asks for, so that an adapter can leave out what is the programmer's own choice."""

import re
from typing import NamedTuple


class Task(NamedTuple):
    statement: str = ""
    """Empty where everything counts: in a `diff`, and where there is no statement to go by."""

    def speaks_of(self, pattern: str) -> bool:
        return not self.statement or re.search(pattern, self.statement, re.IGNORECASE) is not None

    def names(self, text: str) -> bool:
        """Whether it gives this very text, or quotes its opening, as "'Sales in {year}'" does for "Sales in 2024"."""
        if not self.statement:
            return True
        opening = " ".join(text.split()[:2]) if len(text.split()) > 2 else "\0"
        return bool(re.search(rf"""(?<!\w){re.escape(text)}(?!\w)|['"]{re.escape(opening)} ?[^'"\w]""", self.statement))
