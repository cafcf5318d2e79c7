"""The data on a pair of matplotlib axes: lines, bars, points, wedges and grids, however they were drawn."""

import itertools
import math
from importlib import import_module
from typing import Any

from samewise.worker.adapters.task import Task

numpy = import_module("numpy")
collections, colors, container, patches = (
    import_module(f"matplotlib.{name}") for name in ("collections", "colors", "container", "patches")
)

_NAMES_ITS_TICKS = ("StrCategoryFormatter", "FixedFormatter", "FuncFormatter")
_SMOOTH = 50
_PART_OF_A_BOX = "_nolegend_"


def marks_of(axes: Any, task: Task) -> dict[str, Any]:
    groups = [each for each in axes.containers if isinstance(each, container.BarContainer) and len(each)]
    histograms = [each for each in groups if _is_histogram(axes, each)]
    lines = [each for each in axes.lines if len(each.get_xydata())]
    boxes = [each for each in lines if each.get_label() == _PART_OF_A_BOX and task.statement]
    is_ordered = task.speaks_of(r"\bsort|\border|[ad]e?scending")
    arrange = list if is_ordered else sorted
    wedges = [(float(each.theta2 - each.theta1) / 360) for each in axes.patches if isinstance(each, patches.Wedge)]
    points = [each for each in axes.collections if isinstance(each, collections.PathCollection)]
    grids = [*axes.images, *(each for each in axes.collections if isinstance(each, collections.QuadMesh))]
    others = [each for each in axes.collections if each not in points and each not in grids]
    drawn = {bar for group in groups for bar in group}
    shapes = [each for each in axes.patches if each not in drawn and not isinstance(each, patches.Wedge)]
    return {
        "lines": [_line(each, task, bool(histograms)) for each in lines if each not in boxes],
        "boxes": sorted({_round(value) for each in boxes for value in _along_the_box(boxes, each)}),
        "histograms": [_histogram(each, task) for each in histograms],
        "bars": arrange(bar for each in groups if not any(each is h for h in histograms) for bar in _bars(axes, each)),
        "wedges": arrange(round(share, 6) for share in wedges),
        "points": sorted(point for each in points for point in _points(each)),
        "grids": [each.get_array().tolist() for each in grids],
        "areas": [_area(each, task) for each in others],
        "shapes": [] if task.statement else [each.get_path().vertices.tolist() for each in shapes],
        "colours": _colours(lines, groups, points) if task.speaks_of(r"\bcolou?r\b") else [],
    }


def _round(value: float) -> float:
    """So that sorting does not turn on the last digits."""
    return float(f"{value:.10g}")


def _line(line: Any, task: Task, is_over_histogram: bool) -> Any:
    xs, ys = line.get_xydata().T.tolist()
    if not task.statement:
        return {"x": xs, "y": ys, "style": line.get_linestyle(), "marker": str(line.get_marker())}
    if is_over_histogram:  # A fitted density, drawn at whichever points.
        return {"curve up to": _roughly(max(ys))} if task.speaks_of(r"\bpdf\b|probability density") else "curve"
    if _is_sampled(xs) and not task.names(str(len(xs))):
        return {
            "curve over": _roughly(xs[0], xs[-1]),
            "between": _roughly(min(ys), max(ys)),
            "from": _roughly(ys[0], max(ys)),
        }
    # pandas and matplotlib number dates differently.
    is_numeric = numpy.asarray(line.get_xdata()).dtype.kind in "iuf" and not hasattr(line.axes, "freq")
    return {"x": xs, "y": ys} if is_numeric and xs != list(range(len(xs))) else {"y": ys}


def _is_sampled(xs: list[float]) -> bool:
    """Whether it is a function's graph, drawn at as many points as the programmer liked."""
    steps = numpy.diff(xs)
    return len(xs) >= _SMOOTH and bool(numpy.allclose(steps, steps[0])) and not float(steps[0]).is_integer()


def _roughly(*values: float) -> list[float]:
    """To a tenth or so of the largest."""
    scale = max(map(abs, values))
    return [round(value, 1 - round(math.log10(scale))) + 0.0 if 0 < scale < math.inf else value for value in values]


def _along_the_box(boxes: list[Any], line: Any) -> list[float]:
    """A box plot's lines run from one quantile to another, and whiskers are the first that run straight along it."""
    whisker = next((each.get_xydata() for each in boxes if len(each.get_xydata()) == 2), None)
    is_upright = whisker is None or whisker[0, 0] == whisker[1, 0]
    return list(line.get_xydata()[:, int(is_upright)])


def _extents(group: Any) -> list[tuple[float, float, float]]:
    """Each bar's start, breadth and value."""
    if group.orientation == "horizontal":
        return [(float(bar.get_y()), float(bar.get_height()), float(bar.get_width())) for bar in group]
    return [(float(bar.get_x()), float(bar.get_width()), float(bar.get_height())) for bar in group]


def _axis(axes: Any, group: Any) -> Any:
    return axes.yaxis if group.orientation == "horizontal" else axes.xaxis


def _is_histogram(axes: Any, group: Any) -> bool:
    """Its bars touch. A lone bar is one of a bar chart if it has the usual breadth."""
    bars = _extents(group)
    if len(bars) == 1:
        return round(bars[0][1], 6) not in (0.5, 0.8) and not _tick_names(_axis(axes, group))
    return all(math.isclose(one[0] + one[1], other[0], abs_tol=1e-9) for one, other in itertools.pairwise(bars))


def _histogram(group: Any, task: Task) -> Any:
    bars = _extents(group)
    if not task.speaks_of(r"\bbins?\b"):
        return "histogram"
    total = sum(value for _, _, value in bars) if not task.speaks_of("densit") else 1
    heights = [value / (total or 1) for _, _, value in bars]
    return heights if task.statement else {"range": [bars[0][0], bars[-1][0] + bars[-1][1]], "heights": heights}


def _tick_names(axis: Any) -> dict[float, str]:
    formatter = axis.get_major_formatter()
    if type(formatter).__name__ not in _NAMES_ITS_TICKS:
        return {}
    places = axis.get_majorticklocs()
    return dict(zip(places, map(str, formatter.format_ticks(places)), strict=False))


def _bars(axes: Any, group: Any) -> list[tuple[str, float]]:
    """Each with the name of the tick that it stands at, or else its place."""
    names = _tick_names(_axis(axes, group))

    def name(middle: float) -> str:
        return names[min(names, key=lambda place: abs(place - middle))] if names else f"{round(middle, 6):g}"

    return [(name(start + breadth / 2), _round(value)) for start, breadth, value in _extents(group)]


def _points(collection: Any) -> list[tuple[float, ...]]:
    columns = getattr(collection, "_offsets3d", None) or numpy.ma.filled(collection.get_offsets(), math.nan).T
    return [tuple(map(_round, point)) for point in zip(*columns, strict=True) if not any(map(math.isnan, point))]


def _area(collection: Any, task: Task) -> Any:
    """Bands and violins are drawn at whichever points."""
    return type(collection).__name__ if task.statement else [path.vertices.tolist() for path in collection.get_paths()]


def _colours(lines: list[Any], groups: list[Any], points: list[Any]) -> list[str]:
    colours = [
        *(each.get_color() for each in lines),
        *(bar.get_facecolor() for group in groups for bar in group),
        *(colour for each in points for colour in each.get_facecolor()),
    ]
    return list(dict.fromkeys(map(colors.to_hex, colours)))
