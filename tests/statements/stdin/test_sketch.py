from samewise.statements.stdin.sketch import Block, Field, Sketch


def test_a_layout_cannot_need_a_count_before_it_is_read():
    count, items = Block((Field("n"),)), Block((Field("a", "n"),))
    assert Sketch([count, items]).fits([])
    assert not Sketch([items, count]).fits([])
