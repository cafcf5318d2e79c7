"""The libraries that a server imports once for all its children, and how each is made ready for the sandbox.

A server imports outside the confinement, so it takes only the modules that are listed here, not a program's words.
"""

import contextlib
import importlib
import io
import sys
from collections.abc import Callable, Iterable
from typing import Any

_PACKAGES = {
    "numpy": "",
    "pandas": "",
    "scipy": "fft fftpack integrate interpolate linalg ndimage optimize signal sparse spatial special stats",
    "matplotlib": "pyplot",
    "seaborn": "",
    "sklearn": "cluster compose datasets decomposition ensemble feature_extraction feature_selection impute "
    "linear_model manifold metrics model_selection naive_bayes neighbors pipeline preprocessing svm tree",
    "statsmodels": "api",
    "dateutil": "parser relativedelta rrule tz",
    "PIL": "Image",
    **dict.fromkeys(("bs4", "httpx", "joblib", "networkx", "pydantic", "pytest", "pytz", "requests", "sympy"), ""),
    "yaml": "",
    # The slowest of Python's own.
    "asyncio": "",
    "urllib.request": "",
}
LIBRARIES = tuple(
    name for package, parts in _PACKAGES.items() for name in (package, *(f"{package}.{part}" for part in parts.split()))
)

ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # Whatever `n_jobs` says, the work is done in the one process.
    "LOKY_MAX_CPU_COUNT": "1",
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
}


def among(imports: Iterable[str]) -> list[str]:
    """The listed libraries that importing these modules would load."""
    loaded = {".".join(name.split(".")[:depth]) for name in imports for depth in (1, 2)}
    return [name for name in LIBRARIES if name in loaded]


_FOR_STAND_INS = ("csv", "gzip", "shlex", "sqlite3", "tarfile", "zipfile")
_rehearsed: set[str] = set()


def load(name: str) -> None:
    """Imports a library, then uses once each that has come in, so that children inherit lazy imports and caches."""
    with contextlib.suppress(Exception):  # The program that needs it will say what is wrong.
        importlib.import_module(name)
        for module in _FOR_STAND_INS:
            importlib.import_module(module)
    for needed, rehearse in _REHEARSALS.items():
        if needed not in _rehearsed and all(module in sys.modules for module in needed.split()):
            _rehearsed.add(needed)
            with contextlib.suppress(Exception):
                rehearse(*(sys.modules[module] for module in needed.split()))
    with contextlib.suppress(Exception):  # Not every library has an adapter.
        importlib.import_module(f"samewise.worker.adapters.{name.partition('.')[0]}")


def _use_numpy(numpy: Any) -> None:
    repr(numpy.unique(numpy.random.default_rng(0).normal(size=3)))


def _use_pandas(pandas: Any) -> None:
    frame = pandas.read_csv(io.StringIO("a,b,c\nx,1,2020-01-01\ny,2.5,2020-01-02"), parse_dates=["c"])
    repr(frame.groupby("a").b.mean())
    repr(frame.describe())
    frame.merge(frame).to_csv()


def _use_pyplot(pyplot: Any) -> None:
    figure, axes = pyplot.subplots()
    axes.hist([1, 2], label="a")
    axes.legend()
    figure.tight_layout()
    figure.savefig(io.BytesIO())
    pyplot.close("all")


def _plot_a_frame(pandas: Any, pyplot: Any) -> None:
    pandas.DataFrame({"a": [1, 2]}).plot(kind="bar")
    pyplot.close("all")


def _use_seaborn(seaborn: Any, pyplot: Any) -> None:
    seaborn.boxplot([1, 2])
    seaborn.histplot([1, 2], kde=True)
    seaborn.heatmap([[1, 2]], annot=True)
    pyplot.close("all")


def _scale_a_frame(pandas: Any, preprocessing: Any) -> None:
    preprocessing.StandardScaler().fit_transform(pandas.DataFrame({"a": [1, 2]}))


def _use_sklearn(_: Any) -> None:
    """It counts cores and finds its thread pools by reading /proc, and remembers the answers."""
    importlib.import_module("sklearn.utils._openmp_helpers")._openmp_effective_n_threads()
    importlib.import_module("sklearn.utils.parallel")._get_threadpool_controller()


# By the modules that each needs.
_REHEARSALS: dict[str, Callable[..., object]] = {
    "numpy": _use_numpy,
    "pandas": _use_pandas,
    "matplotlib.pyplot": _use_pyplot,
    "joblib": lambda joblib: joblib.cpu_count(only_physical_cores=True),
    "pandas matplotlib.pyplot": _plot_a_frame,
    "seaborn matplotlib.pyplot": _use_seaborn,
    "pandas sklearn.preprocessing": _scale_a_frame,
    "sklearn": _use_sklearn,
    "pytz": lambda pytz: (pytz.timezone("Asia/Tokyo"), len(pytz.all_timezones_set), len(pytz.common_timezones_set)),
    "pydantic": lambda pydantic: pydantic.create_model("Model", field=(int, pydantic.Field(ge=0)))(field=1),
}
