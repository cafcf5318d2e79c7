"""SQLite: makes a world's databases, reads them by their tables, and finds out which tables a query expects."""

import contextlib
import os
import re
import stat
import types
from collections.abc import Callable
from typing import Any

from samewise.worker.world import paths, scene

JOURNALS = ("-journal", "-wal", "-shm")
_MISSING = re.compile(r"no such table: (?P<table>.+)|(?:no such column:|has no column named) (?P<column>.+)")
_COUNT = re.compile(r"table (.+) has (\d+) columns but (\d+) values")
_MOST_STEPS = 40

_connections: list[tuple[str, Any]] = []
_connect: Callable[..., Any] | None = None


def is_one(data: bytes) -> bool:
    return data.startswith(b"SQLite format 3\0")


def create(path: str, script: str) -> None:
    with contextlib.closing(_plain(path)) as connection:
        connection.executescript(f"BEGIN; {script} COMMIT;")


def is_pending(path: str) -> bool:
    return bool(_pending(path))


def read(path: str) -> dict[str, Any]:
    """What is committed, and what the program has changed on a connection that is still open."""
    pending = [_tables(connection) for connection in _pending(path)]
    with contextlib.closing(_plain(path)) as connection:
        committed = _tables(connection)
    return {"sqlite": committed, "uncommitted": pending[0]} if pending else {"sqlite": committed}


def close_all() -> None:
    for _, connection in _connections:
        with contextlib.suppress(Exception):
            connection.close()
    _connections.clear()


def _plain(path: str) -> Any:
    import sqlite3

    return (_connect or sqlite3.connect)(path)


def _pending(path: str) -> list[Any]:
    pending = []
    for its, connection in _connections:
        with contextlib.suppress(Exception):  # It is closed, or belongs to another thread.
            if its == path and connection.in_transaction and connection.total_changes:
                pending.append(connection)
    return pending


def _tables(connection: Any) -> dict[str, Any]:
    """Each as its columns' names and then its rows."""
    cursor = connection.cursor()
    cursor.row_factory = None
    names = cursor.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    tables = {}
    for (name,) in sorted(names):
        rows = cursor.execute(f"SELECT * FROM {_quoted(name)}").fetchall()
        tables[name] = [tuple(column[0] for column in cursor.description), *rows]
    return tables


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def for_sqlite(module: types.ModuleType) -> None:
    global _connect
    connect = _connect = module.connect

    class Cursor(module.Cursor):  # type: ignore[name-defined, misc]
        execute, executemany = _noting(module.Cursor.execute), _noting(module.Cursor.executemany)

    class Connection(module.Connection):  # type: ignore[name-defined, misc]
        execute, executemany = _noting(module.Connection.execute), _noting(module.Connection.executemany)

        def cursor(self, factory: Any = Cursor) -> Any:
            return super().cursor(factory)

    def connect_and_note(database: Any, *given: Any, **named: Any) -> Any:
        database = paths.real_path(database)
        is_file = os.fsdecode(database) not in ("", ":memory:") and not named.get("uri")
        if is_file and paths.kind_of(database) != stat.S_IFREG:
            paths.look_for("connect", database)
        connection = connect(database, *given, **{"factory": Connection, **named})
        if is_file:
            _connections.append((os.path.abspath(database), connection))
        return connection

    vars(module)["connect"] = connect_and_note


def _noting(execute: Callable[..., Any]) -> Callable[..., Any]:
    def execute_and_note(owner: Any, query: str, *values: Any) -> Any:
        try:
            return execute(owner, query, *values)
        except Exception as error:
            connection = getattr(owner, "connection", owner)
            path = next((path for path, its in _connections if its is connection), None)
            if path and "not a database" in str(error):
                paths.look_for("connect", path)
            elif path and (_MISSING.search(str(error)) or _COUNT.search(str(error))):
                known = {name: list(rows[0]) for name, rows in _tables(connection).items()}
                for table, columns in _expected_by(query, known).items():
                    scene.want("table", paths.world_path(path), table, *columns)
            raise

    return execute_and_note


def _expected_by(query: str, tables: dict[str, list[str]]) -> dict[str, list[str]]:
    """Adds tables and columns until SQLite can compile the query, so that SQLite itself is the parser."""
    for _ in range(_MOST_STEPS):
        complaint = _complaint(query, tables)
        if count := _COUNT.search(complaint):
            tables[count[1]] = [*tables.get(count[1], ()), f"value{count[2]}"]
        elif not (missing := _MISSING.search(complaint)):
            break
        elif missing["table"]:
            tables[missing["table"].removeprefix("main.")] = ["id"]
        else:
            column = missing["column"].rpartition(".")[2]
            trials = ({**tables, name: [*its, column]} for name, its in tables.items() if column not in its)
            tables = next((trial for trial in trials if _complaint(query, trial) != complaint), tables)
    return tables


def _complaint(query: str, tables: dict[str, list[str]]) -> str:
    with contextlib.closing(_plain(":memory:")) as connection:
        try:
            for name, columns in tables.items():
                connection.execute(f"CREATE TABLE {_quoted(name)} ({', '.join(map(_quoted, columns))})")
            connection.execute(f"EXPLAIN {query}")
        except Exception as error:
            return str(error)
    return ""
