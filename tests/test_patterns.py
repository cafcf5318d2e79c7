import re
from pathlib import Path

import samewise


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 ships, matches `(?:a|b)*+` wrongly. Write `(?>(?:a|b)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert possessive.search("(?:a|b)*+")
    files = Path(samewise.__file__).parent.rglob("*.py")
    assert [file.name for file in files if possessive.search(file.read_text())] == []
