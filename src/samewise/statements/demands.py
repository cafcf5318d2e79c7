"""Reads what a statement asks of a program besides its answer.

Each demand makes a difference count, or lets a program be faulted, so one is read only from words that leave no doubt.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from samewise.statements.prose import prose_sentences

_MAPPING = r"(?:dict(?:ionary|ionaries|s)?|mapping|counter|ordereddict)"
_ARGUMENT = (
    r"(?:inputs?|arg(?:ument)?s?|param(?:eter)?s?|originals?|caller's|"
    r"(?:given|passed|provided|source) \w+|lists?|arrays?|dict\w*|data ?frames?|matrix)"
)
_CHANGE = r"(?:modif(?:y|ies|ying)|mutat(?:e|es|ing)|chang(?:e|es|ing)|alter(?:s|ing)?|touch(?:es|ing)?)"
_NOT = r"(?:\bnot|n't|\bnever|\bwithout|\bavoids?|\bno)"

_KEY_ORDER = (
    rf"\b(?:sort(?:s|ed|ing)?|ordered|reorders?) (?:(?:an?|the|given|input|this|new) )*{_MAPPING}\b(?! (?:of|in|from) )"
    rf"|\b{_MAPPING}\b(?:(?!\blists?\b|\btuples?\b).){{0,80}}\b(?:(?:sorted|ordered) (?:by|in|alphabetically|from)"
    r"|in (?:the )?(?:(?:a|de)scending|(?:in|de)creasing|alphabetical|sorted|same|original) order|in (?:the )?order of)"
    r"|\bordereddict\b|\b(?:key|insertion)[- ]order|\border of (?:the |its )?keys"
    r"|\bkeys (?:are|must be|should be) (?:sorted|ordered|in (?:\w+ ){0,2}order)"
)
_EXACT_TYPES = (
    r"\b(?:as|returns?|be|is) an? (?:collections\.)?(?:defaultdict|ordereddict|deque|named ?tuple|frozenset"
    r"|(?:plain|regular|ordinary|built-in) (?:python )?(?:dict|list|int|float|tuple))"
    r"|\b(?:an?|as) (?:int|integer|float|bool|boolean),? (?:and )?(?:not|never|rather than) (?:as )?an? "
    r"|\b(?:same|exact) d?type\b(?= as| that)|\b(?:preserv|keep)\w* (?:the |its |their )?(?:\w+'s )?d?types?\b"
    r"|\b(?:of|with) dtype\b|\balways returns? an? (?:float|int|bool)"
)
_FRESH = (
    r"\breturn(?:s|ing)? an? (?:(?:new|fresh)\b(?! string| sentence)|(?:(?:deep|shallow|sorted|modified) )?copy\b)"
    r"|\bdeep[- ]cop(?:y|ies)\b|\bindependent (?:rows|lists|cop(?:y|ies)|objects)\b"
    r"|\b(?:rows|lists|copies) (?:are|must be|should be) (?:independent|separate|distinct objects)\b"
    rf"|{_NOT} (?:be )?(?:shar(?:e|ed|ing) (?:\w+ ){{0,2}}(?:objects?|references?|state|lists?|rows?)\b|alias)"
)
_KEEPS_ARGUMENTS = (
    rf"{_NOT} {_CHANGE} (?:(?:the|its|any|of|your) )*{_ARGUMENT}\b(?! order)"
    rf"|{_NOT} (?:modif(?:y|ying)|mutat(?:e|es|ing)) \w+(?:$|[,;)]| (?:or|and|itself|in.place)\b)"
    rf"|\b{_ARGUMENT} (?:\w+ )?(?:(?:must|should|may|shall) ?(?:not|never|n't) be|(?:is|are) (?:not|never)) "
    r"(?:modified|mutated|altered|changed)"
    rf"|\b(?:leav(?:e|es|ing)|keep(?:s|ing)?) (?:(?:the|its) )?{_ARGUMENT} (?:\w+ )?"
    r"(?:un(?:changed|modified|touched)|intact)"
    rf"|\b{_ARGUMENT} (?:\w+ )?(?:(?:must|should) )?(?:stays?|remains?|(?:is|are|be) left) "
    r"(?:un(?:changed|modified|touched)|intact)"
    r"|\bnon-?(?:mutating|destructive)|\bpure function|\b(?:no|without) side.effects"
)
_IN_PLACE = (
    r"\bin-place\b|\bin place\b(?! of)|\binplace\b(?!=)"
    r"|\b(?:modif(?:y|ies)|mutates?) (?:the|its) (?:input|argument|given|original)"
)
_PRINTS = (
    r"(?:^|[,;:] |\b(?:and|then|to|should|must|will|that|which|it|also|function|program) )"
    r"(?:prints?|logs? (?:an?|each|every|it)|warns?|(?:emits?|issues?) an? \w* ?warning)\b(?![(:=])"
    r"|\b(?:is|are|be) printed\b|\b(?:to|on) (?:the )?(?:stdout|stderr|standard output|console)\b"
)
_KEEPS_STATE = (
    r"\b(?:across|between|successive|consecutive|subsequent|previous|earlier|later) (?:function )?(?:calls|invocations)"
    r"|\b(?:times|often) (?:it|the function) (?:is|has been|was) called|\b(?:previous|last|next) call\b"
    r"|\b(?:each|every) (?:call|time (?:it is|it's) called),? (?:it )?(?:\w+ ){0,3}(?:next|increments?|one more)\b"
    r"|\b(?:next|incremented) (?:\w+ ){1,3}(?:(?:each|every) (?:call|time (?:it is|it's) called))"
    r"|\b(?:seen|passed|given|added|called|received) so far\b.*\bcalls?\b|\bglobal (?:counter|state|registry)"
    r"|\bstateful\b"
)
_DENIED = rf"{_NOT}(?: [\w']+){{0,5}} ?$|\bindependent (?:of )?$|\b(?:rather than|instead of)(?: \w+){{0,4}} $"

_CONDITION = (
    r"(?i)\b(?:if|when|whenever|unless|otherwise|else|in case|on (?:failure|error)|for (?:an? )?(?:empty|invalid))\b"
)
_EMPTY = {"list": "[]", "array": "[]", "string": "''", "tuple": "()", "dict": "{}", "dictionary": "{}", "set": "set()"}
_LITERAL = (
    rf"(?:an |the )?empty (?P<empty>{'|'.join(_EMPTY)})\b|(?P<word>none|true|false)\b(?! of)"
    r"|(?P<source>-?\d{1,9}(?:\.\d{1,9})?(?![\w.%-])|\[\]|\{\}|\[-1(?:, ?-1)*\]|'[\w ]{0,30}'|\"[\w ]{0,30}\")"
)
_WHOLE = (
    r"(?= ?(?:$|[;)]|,(?! ?(?:[-\d'\"]|none\b|\w+$))|(?:if|when|whenever|unless|otherwise|instead|for|on|in|as)\b))"
)
"""What follows a value that is the whole outcome, and not the start of `-1 * x` or `None, page`."""
_RETURNED = (
    r"(?i)(?:\b(?:return(?:s|ing)?|giv(?:es?|ing)|prints?|outputs?):? |"
    r"(?:[,;]|\bor|\band|\belse) (?=\S+(?: \w+){0,2} (?:if|when|otherwise|for (?:an? )?(?:empty|invalid))\b))"
    rf"(?:{_LITERAL})(?: \[\]| \"\")?{_WHOLE}"
)
_EXCEPTION = r"(?:[A-Z]\w*(?:Error|Exception)|StopIteration)"
_RAISED = (
    rf"\b(?i:rais(?:e|es|ing)|throws?)\b[^A-Z]{{0,30}}({_EXCEPTION})"
    rf"|(?:^|[.:] )({_EXCEPTION})(?:: | - | (?i:if|when|is raised)\b)"
)
_ILLUSTRATION = r"(?i)\b(?:we|explanation|example|e\.g)\b|\w\([^()]*\) (?:should |will )?returns?"


@dataclass(frozen=True, slots=True)
class Demands:
    key_order: bool = False
    """The order of a returned mapping's keys is part of the answer."""
    exact_types: bool = False
    fresh_objects: bool = False
    """The answer must share no mutable object with an argument, or between its own parts."""
    keeps_arguments: bool = False
    in_place: bool = False
    """The job is to change an argument."""
    prints: bool = False
    """The job includes printing, logging or warning."""
    keeps_state: bool = False
    """A call is meant to depend on earlier calls."""
    outcomes: tuple[str, ...] = ()
    """What is to be given under some condition: a literal's source such as `-1`, or `raises ValueError`.

    For a script it is what is printed, so `'NO'` stands for the word without its quotes.
    """


def read_demands(prompt: str) -> Demands:
    sentences = prose_sentences(prompt)
    text = "\n".join(sentences).lower()

    def says(pattern: str, *cues: str) -> bool:
        """Most statements have none of the cues, and are spared compiling the pattern."""
        return any(cue in text for cue in cues) and _is_asserted(pattern, text)

    keeps_arguments = says(_KEEPS_ARGUMENTS, "modif", "mutat", "chang", "alter", "touch", "intact", "pure", "effect")
    return Demands(
        key_order=any(word in text for word in ("dict", "key", "mapping", "counter"))
        and says(_KEY_ORDER, "sort", "order"),
        exact_types=says(
            _EXACT_TYPES, "type", "dict", "deque", "tuple", "frozenset", "plain", "float", "not a", "built-in"
        ),
        fresh_objects=says(_FRESH, "new", "fresh", "cop", "independent", "separate", "shar", "alias", "objects"),
        keeps_arguments=keeps_arguments,
        in_place=not keeps_arguments and says(_IN_PLACE, "place", "modif", "mutat"),
        prints=says(_PRINTS, "print", "log", "warn", "std", "standard output", "console"),
        keeps_state=says(_KEEPS_STATE, "call", "invocation", "global", "stateful"),
        outcomes=tuple(dict.fromkeys(_outcomes(sentences))),
    )


def _is_asserted(pattern: str, text: str) -> bool:
    return any(not _is_denied(match) for match in re.finditer(pattern, text, re.MULTILINE))


def _is_denied(match: re.Match[str]) -> bool:
    """Whether the words before a match say "do not" of it."""
    before = match.string[max(match.start() - 60, 0) : match.start()]
    return bool(re.search(_DENIED, re.split(r"\n|\b(?:and|but)\b", before.lower())[-1]))


def _outcomes(sentences: Sequence[str]) -> Iterator[str]:
    for sentence in sentences:
        if not re.search(_CONDITION, sentence) or re.search(_ILLUSTRATION, sentence.split("(e.g")[0]):
            continue
        if "Error" in sentence or "Exception" in sentence or "StopIteration" in sentence:
            yield from (f"raises {m[1] or m[2]}" for m in re.finditer(_RAISED, sentence) if not _is_denied_here(m))
        if re.search(r"(?i)\b(?:return|giv|print|output)|; ", sentence):
            yield from (_source(m) for m in re.finditer(_RETURNED, sentence) if not _is_denied_here(m))


def _is_denied_here(match: re.Match[str]) -> bool:
    """Only the word before counts, since the "not" of "if it is not found return -1" belongs to the condition."""
    return bool(re.search(r"(?i)(?:\bnot|n't|never|without|instead of|rather than) $", match.string[: match.start()]))


def _source(match: re.Match[str]) -> str:
    if match["empty"]:
        return _EMPTY[match["empty"].lower()]
    if match["word"]:
        return match["word"].capitalize()
    return match["source"].replace('"', "'")
