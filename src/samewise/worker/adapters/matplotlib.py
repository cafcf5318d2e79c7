"""Figures and axes, by what they show.

Two right charts differ in colours, in captions that nobody asked for, and in the width of a histogram's bins. So those
count only where the task speaks of them.
"""

from importlib import import_module
from typing import Any

from samewise.core.values import Record
from samewise.worker.adapters.chart_marks import marks_of
from samewise.worker.adapters.task import Task

artist, axes, figure, lines, patches, text = (
    import_module(f"matplotlib.{name}") for name in ("artist", "axes", "figure", "lines", "patches", "text")
)


def describe(value: Any, task: Task) -> Record | None:
    if isinstance(value, figure.FigureBase):
        charts = [each for each in value.axes if not task.statement or each.get_label() != "<colorbar>"]
        fields = {"title": _caption(value.get_suptitle(), "title", task), "axes": charts}
        if isinstance(value, figure.Figure) and task.speaks_of(r"fig(?:ure)? ?size"):
            fields["size"] = value.get_size_inches().tolist()
        return Record("Figure", _shown(fields))
    if isinstance(value, axes.Axes):
        return Record("Axes", _shown({**_captions(value, task), **marks_of(value, task), **_frame(value, task)}))
    if isinstance(value, text.Text):
        return Record("Text", {"text": value.get_text()})
    if isinstance(value, lines.Line2D):
        return Record("Line2D", {"points": value.get_xydata()})
    if isinstance(value, patches.Rectangle):
        return Record("Rectangle", {"bounds": value.get_bbox().bounds})
    if isinstance(value, artist.Artist) and value.axes:
        return Record(type(value).__name__, {"on": value.axes})
    return None


def _shown(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: field for name, field in fields.items() if field}


def _caption(text: str, kind: str, task: Task) -> str:
    return text if text and task.speaks_of(kind) and task.names(text) else ""


def _captions(axes: Any, task: Task) -> dict[str, Any]:
    titles = [axes.get_title(place) for place in ("left", "center", "right")]
    legend = axes.get_legend()
    entries = [each.get_text() for each in legend.get_texts()] if legend else []
    return {
        "title": _caption(" ".join(filter(None, titles)), "title", task),
        "xlabel": _caption(axes.get_xlabel(), "label|x.axis", task),
        "ylabel": _caption(axes.get_ylabel(), "label|y.axis", task),
        "legend": [each if task.names(each) else "" for each in entries] if task.speaks_of("legend") else [],
        "texts": [each.get_text() for each in axes.texts] if not task.statement else [],
    }


def _frame(axes: Any, task: Task) -> dict[str, Any]:
    fields = {
        "projection": axes.name.replace("rectilinear", ""),
        "xscale": axes.get_xscale().replace("linear", ""),
        "yscale": axes.get_yscale().replace("linear", ""),
    }
    if task.speaks_of(r"[xy]lim|axis limits"):
        fields["xlim"] = None if axes.get_autoscalex_on() else axes.get_xlim()
        fields["ylim"] = None if axes.get_autoscaley_on() else axes.get_ylim()
    return fields
