"""Text that looks real: URLs, dates, versions, JSON and so on. Random letters never get past a parser.

Each format has a maker and a recogniser. Mutating and shrinking are the same for all: they edit whole words and
numbers, and keep what the recogniser takes. Import this only where a domain has a format.
"""

from samewise.inputs.formats.catalogue import KINDS, is_well_formed, sample
from samewise.inputs.formats.editing import near_miss, simpler_texts, varied

__all__ = ["KINDS", "is_well_formed", "near_miss", "sample", "simpler_texts", "varied"]
