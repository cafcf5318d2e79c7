from samewise.core.observation import FAILED, UNKNOWN
from samewise.engine.reruns import measure_startup, settle_timeouts

SLOW = "sum(1 for _ in range(900_000)) + sum(1 for _ in range(900_000))\n"


def test_a_timeout_counts_only_once_the_hang_is_confirmed(table_of):
    table = table_of(["return n", "while n == 2: pass\nreturn n"], [1, 2])
    assert table.cases[1].labels == (0, UNKNOWN)
    settle_timeouts(table, table.candidates)
    assert table.candidates[1].hangs and table.cases[1].labels == (0, FAILED)


def test_a_program_that_is_only_slow_is_not_held_to_hang(table_of):
    table = table_of(["return n", f"if n == 2: {SLOW}return n"], [1, 2])
    assert table.candidates[1].traces[1].kind == "timeout"
    settle_timeouts(table, table.candidates)
    assert not table.candidates[1].hangs and table.cases[1].labels == (0, UNKNOWN)


def test_a_program_is_spared_inputs_no_simpler_than_those_that_it_hung_on(table_of):
    table = table_of(["while n > 4: pass\nreturn n"], [5, 6, 7, 8, 1])
    assert [trace.kind for trace in table.candidates[0].traces] == ["timeout", "timeout", "skipped", "skipped", "value"]


def test_a_program_that_is_slow_on_every_call_gets_longer(table_of):
    table = table_of([f"{SLOW}return n"], [1, 2])
    measure_startup(table)
    [place] = table.add(table.cases_of([(3,)]))
    assert table.candidates[0].traces[place].text == "3"
