"""Reads a layout that is told in words: "The first line contains n. Each of the next n lines contains u and v"."""

import re

from samewise.statements.notation import AMOUNT, INDEX, NAME, NUMBER_WORDS, TERM, sentences, word_set
from samewise.statements.stdin.diagram import find_forms
from samewise.statements.stdin.sketch import Block, Field, Sketch, count_from

_MOST_SENTENCES = 300
_NOUN = r"(?:integers?|numbers?|strings?|characters?|letters?|words?|values?|digits?|elements?|tokens?)"
_ADJECTIVES = (
    r"(?:(?:(?:single )?space[- ]?separated|(?:non-?)?(?:negative|empty|zero)|positive|distinct|different|pairwise"
    r"|integer|real|binary|lowercase|uppercase|Latin|English|natural|input|single|even|odd|more),? ){0,4}"
)
_REPEAT = rf"(?<![\w\]])({AMOUNT}) (?:(?:following|next|subsequent|more) )?(?:lines|rows)\b"
_HOLDS = r"\b(?:contains?|containing|consists? of|consisting of|there (?:is|are)|has|holds?|with|given|follows?|read)\b"
_ABOUT_LINE = (
    r"(?i)\b(?:lines?|rows?)\b|^each (?:test|query)"
    r"|^(?:the )?(?:first string|input (?:contains|consists|begins|starts)|only)"
)
_CASES = r"(?i)number of (?:the )?(?:test|input data|sets|cases|data ?sets|scenarios|games)|test ?cases"
_PROMISE = (
    r"(?i)guarantee|^(?:all|no|any|every|there (?:is|are) (?:no|at)|the sum|the total|additional|it is)\b(?! lines)"
    r"|\bdistinct\b|\bexceed|at least one|exactly one"
)
_ASIDE = " ?" + r"\((?>(?:[^()]|" * 5 + "(?!)" + r")*)\)" * 5
"""Brackets, with others inside to a depth of five."""
_WORDS = word_set("""
    an and are as at be by for has if in is it its no not of on one or the to two who all can any you per
    sum row set way end
""")


def read_prose(section: str, story: str, has_cases: bool) -> Sketch | None:
    """`has_cases` is whether a first number may be taken to count test cases."""
    reader = _Reader(section, story, has_cases)
    for sentence in sentences(section)[:_MOST_SENTENCES]:
        reader.read(sentence)
    reader.close()
    return reader.sketch if reader.sketch.blocks else None


class _Reader:
    def __init__(self, section: str, story: str, has_cases: bool) -> None:
        self.has_cases = has_cases
        self.sketch = Sketch([])
        self.section = section
        self.forms = find_forms(section) or find_forms(story)
        self.pending: str | None = None
        """The count of lines that have been announced but not yet described."""
        self.unnamed: Field | None = None
        """What those lines hold, if that has been told without names, which a later sentence may give."""
        self.topic: tuple[str, ...] = ()
        self.known: set[str] = set()

    def read(self, sentence: str) -> None:
        plain = re.split(
            r" ?— ?| - (?=[a-z]{3})|, (?:where|denoting|which|the (?!i-th))| denoting| describing| represent",
            _bare(sentence),
        )
        head = re.sub(r"(?<=gers|bers|eger) ?(?:[—:]|- ) ?(?=\w{1,2}\b(?! [a-z]{4}))", " ", _bare(sentence))
        head = head if len(plain[0]) < len(head) and re.search(rf"{_NOUN}$", plain[0]) else plain[0]
        if re.search(_ABOUT_LINE, head) or (self.pending and re.search(_HOLDS, head)):
            self._describe(head, sentence)
        is_format = bool(re.search(_ABOUT_LINE, head)) and "guarantee" not in sentence
        form = f"type {kind[1]}; " if (kind := re.match(r"['\"]?(\d) [a-z]\b", sentence)) else ""
        formulas = [aside.strip()[1:-1] for aside in re.findall(_ASIDE, sentence) if re.search("[<>]|!=", aside)]
        is_promise = bool(re.search(_PROMISE, sentence)) and not is_format
        # After a dash a sentence tells what the values mean, in words that may look like promises.
        keeps_all = is_promise or re.search(r"[<>]|consist|letters|distinct|permutation|tree|order", _bare(sentence))
        notes = [
            *((form + formula, True) for formula in formulas),
            (_bare(sentence) if keeps_all else head, is_promise),
        ]
        self.sketch.notes += [
            (text, is_promise, self.topic, max(0, len(self.sketch.blocks) - 1)) for text, is_promise in notes
        ]

    def _describe(self, head: str, sentence: str) -> None:
        repeat = next((match for match in re.finditer(_REPEAT, head) if self._count(match[1])), None)
        if repeat and (self._count(repeat[1]) or "").isdecimal() and re.search(_HOLDS, head[: repeat.start()]):
            return  # "Each test case consists of two lines", which are then described in turn.
        if repeat:
            self.close()
            self.pending = self._count(repeat[1])
        holds = re.search(_HOLDS, head[repeat.end() if repeat else 0 :])
        holds = holds or (re.search(r"\bdescribes?\b", head) if self.pending and not repeat else None)
        if not holds or (self.pending and self.forms and self._speaks_of_forms(sentence)):
            return
        fields = self._fields(head[(repeat.end() if repeat else 0) + holds.end() :], sentence)
        if (cases := self.sketch.cases) and any(field.count and field.name == cases for field in fields):
            # A list takes over the name of the number of cases, so what was said of that no longer applies.
            self.known.discard(cases)
            self.sketch.cases = "cases"
            self.sketch.notes = [note for note in self.sketch.notes if note[2] != (cases,)]
        if not fields or (all(field.name in self.known for field in fields) and not self.pending):
            return
        if self.pending and len(fields) == 1 and (fields[0].count or "").isdecimal() and not self.unnamed:
            self.unnamed = fields[0]
            return
        if self.pending and not repeat and re.match(r"(?i)(?:the |then )*(?:next|last|second|third) line ", head):
            self.close()
        self._add(fields, sentence)

    def _speaks_of_forms(self, sentence: str) -> bool:
        return bool(re.search(r"(?i)quer|operation|event|command|format|forms|types", sentence))

    def _add(self, fields: list[Field], sentence: str) -> None:
        count, self.pending, self.unnamed = self.pending, None, None
        sketch = self.sketch
        is_first = (
            self.has_cases and not sketch.blocks and not sketch.cases and len(fields) == 1 and not fields[0].count
        )
        if is_first and (
            re.search(_CASES, sentence) or re.search(r"(?i)line of (?:each|the|a) (?:test|query)", self.section)
        ):
            sketch.cases = fields[0].name
        elif count and count == sketch.cases and not sketch.blocks:
            sketch.blocks.append(Block(tuple(fields)))
        else:
            sketch.blocks.append(Block(tuple(fields), count))
        self.known.update(field.name for field in fields)
        self.topic = tuple(field.name + "[i]" * bool(count and count != sketch.cases) for field in fields)

    def close(self) -> None:
        """Lines that were announced and never described are queries, or else strings."""
        if self.unnamed:
            self._add([self.unnamed], "")
        elif self.pending and self.pending != self.sketch.cases:
            fields = () if self.forms else (Field(self._fresh("s")),)
            self.sketch.blocks.append(Block(fields, self.pending, tuple(self.forms)))
            self.topic = tuple(f"{field.name}[i]" for field in fields)
        self.pending = None

    def _fresh(self, name: str) -> str:
        return self._fresh(name + "s") if name in self.known else name

    def _count(self, written: str) -> str | None:
        count = str(NUMBER_WORDS.get(written, count_from(written)))
        count = count[1:-1] if re.fullmatch(r"\([^()]*\)", count) else count
        return count if set(re.findall(NAME, count)) <= self.known else None

    def _fields(self, text: str, sentence: str) -> list[Field]:
        """The fields in what follows "contains"."""
        run = re.search(
            rf"\b({NAME})(?:{INDEX})*\[(\d)\],? ?(?:{TERM},? ?){{0,3}}…,? ?\1(?:{INDEX})*?({INDEX})(?!\[)", text
        )
        counted = re.search(rf"(?<![\w\]])({AMOUNT}) {_ADJECTIVES}({_NOUN})", text)
        count = self._count("one" if counted[1] in ("a", "an", "single") else counted[1]) if counted else None
        names = _names_in(text[counted.end() :] if counted and count else text)
        if run:
            before = [
                Field(name) for name in _names_in(text[: run.start()]) if name not in self.known and name != run[1]
            ]
            last = count_from(run[3][1:-1])
            length = (
                count
                if count and not count.isdecimal()
                else last + ("", " + 1", " - 1")[{"0": 1, "2": 2}.get(run[2], 0)]
            )
            is_glued = bool(re.search(r"string|characters", text)) and "separated" not in text
            if length == self.pending and not count and "[i]" not in run[0]:
                return [Field(run[1])]
            return [*before, Field(run[1], length, is_glued, int(run[2]))]
        if counted and count and (not count.isdecimal() or (int(count) > max(len(names), 1) and not names)):
            name = next(iter(self._unknown(names) or self._unknown(_compared(sentence))), self._fresh("a"))
            if count.isdecimal() and len(compared := self._unknown(_compared(sentence))) == int(count):
                return [Field(name) for name in compared]
            is_glued = bool(re.match("char|letter|digit", counted[2])) and "separated" not in text
            return [Field(name, count, is_glued)]
        if re.search(r"\b(?:string|word)\b", text) and not re.search(r"integer|number\b", text):
            named = re.search(rf"(?:string|word),? ({NAME})", text)
            return [Field(named[1] if named and named[1] in self._unknown(names) else self._fresh("s"))]
        names = names if self.pending else self._unknown(names)
        names = names or self._unknown(_compared(sentence))
        if counted and count and count.isdecimal() and len(re.findall("integer|character|string|letter", text)) == 1:
            names = names[: int(count)]
        return [Field(name) for name in names]

    def _unknown(self, names: list[str]) -> list[str]:
        return [name for name in names if name not in self.known]


def _bare(sentence: str) -> str:
    """Without the brackets that hold constraints or remarks."""
    return re.sub(_ASIDE, lambda match: "" if re.search(r"[<>=]|[a-z]{4}", match[0]) else match[0], sentence)


def _names_in(text: str) -> list[str]:
    names = []
    for match in re.finditer(rf"(?<![\w'\"])(?<!\w-)({NAME})((?:{INDEX})*)(?![\w'-])", text):
        name, after = match[1], text[match.end() :]
        is_article = name == "a" and not match[2] and re.match(r" (?!and\b|of\b|consist)\w", after)
        if (len(name) <= 3 or match[2]) and name not in _WORDS and not is_article:
            digits = re.fullmatch(r"\[(\d)\]", match[2])
            names.append(f"{name}_{digits[1]}" if digits else name)
    return list(dict.fromkeys(names))


def _compared(sentence: str) -> list[str]:
    """The names that a sentence's constraints bound."""
    return _names_in(" ".join(re.findall(r"(?<=[<=] )[^<=;]{1,40}?(?= ?<)", sentence)).replace("len(", "("))
