"""Whether a crash is the program's fault, or that of an input of ours that makes no sense."""

from samewise.core.domain import Text
from samewise.core.observation import UNKNOWN
from samewise.core.trace import IN_THE_SCENARIO, ON_IMPORT, Trace
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.inputs.shapes import parts

_ON_ANY_INPUT = ("NameError", "ModuleNotFoundError", "ImportError", "SyntaxError", "NotImplementedError")
_OVERSIGHTS = ("ZeroDivisionError", "StatisticsError", "UnboundLocalError", "StopIteration")
"""No program turns an input down with these."""


def is_to_blame(investigation: Investigation, each: Candidate, place: int) -> bool:
    """For a failure on an input that fits the domain. Whether that input is also usual is for its `chance` to say."""
    case, trace = investigation.table.cases[place], each.traces[place]
    if trace.text in _ON_ANY_INPUT or trace.detail.startswith(ON_IMPORT):
        return True
    if _share_answering(investigation, each, place) > 0.5:
        return True
    if trace.detail.startswith(IN_THE_SCENARIO) or trace.text == "FileNotFoundError":
        return False
    if case.scenario.origin != "made" or not (investigation.spec.interface.parameters or case.args):
        return True
    if investigation.spec.is_guessed:
        return _is_oversight(investigation, trace) and _mostly_answers(each)
    return _is_oversight(investigation, trace) or (max(case.labels) >= 0 and _is_fully_known(investigation))


def _share_answering(investigation: Investigation, each: Candidate, place: int) -> float:
    """Of the other samples. One that answers whatever it is given, as by catching every error, does not count."""
    others = [other for other in investigation.table.candidates if other is not each]
    answering = [other for other in others if other.traces[place].kind == "value" and other.has_several_answers]
    labels = investigation.table.cases[place].labels
    if not others or set(labels) == {UNKNOWN}:
        return 0.0
    # Its own copies crash too, and have their say.
    return sum(len(other.samples) for other in answering) / sum(len(e.samples) for e in (each, *others))


def _is_oversight(investigation: Investigation, trace: Trace) -> bool:
    """Rather than a refusal of what it cannot parse, or of an index or a key that we made up."""
    if trace.text == "IndexError":
        return len(investigation.table.domain.variables) == 1 and _is_fully_known(investigation)
    return trace.text in _OVERSIGHTS or (trace.text == "ValueError" and "empty" in trace.detail)


def _is_fully_known(investigation: Investigation) -> bool:
    """Free text may be meant to have a form, such as a date's, and a promise that was not read may say anything."""
    domain = investigation.table.domain
    texts = [part for variable in domain.variables for part in parts(variable.shape) if isinstance(part, Text)]
    return not domain.unread and all(text.alphabet or text.template for text in texts)


def _mostly_answers(each: Candidate) -> bool:
    kinds = [trace.kind for trace in each.traces]
    return kinds.count("value") > kinds.count("crash")
