"""All the formats, by name."""

from random import Random

from samewise.core.domain import Format
from samewise.inputs.formats import codes, documents, network, times

KINDS = network.KINDS | times.KINDS | documents.KINDS | codes.KINDS
_LONGEST = 2000
"""A longer text is taken for ill-formed, unread, so that no example can keep a recogniser busy."""


def sample(format: Format, rng: Random) -> str:
    return KINDS[format.name].make(rng, format.details)


def is_well_formed(format: Format, text: str) -> bool:
    return len(text) <= _LONGEST and KINDS[format.name].recognise(text, format.details)
