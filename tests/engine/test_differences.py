from hypothesis import given
from hypothesis import strategies as st

from irsight.insight.differences import by_lines
from irsight.ir.text import TextEdit, apply_edits, narrowed

TEXTS = st.lists(st.sampled_from(["a", "b1", "b2", "\n", "\n", "\r\n", "\r"]), max_size=30).map(
    "".join
)


@given(TEXTS, TEXTS)
def test_small_edits_do_what_the_large_one_does_and_never_split_a_line_end(old, new):
    edits = by_lines(old, narrowed(old, new))
    assert apply_edits(old, edits) == new
    assert all(old[at - 1 : at + 1] != "\r\n" for edit in edits for at in edit[:2] if at)


def test_lines_that_stay_are_not_touched():
    old, new = "%1 = a\n%2 = b\nstays\n%3 = c %2\n", "%1 = b\nstays\n%2 = c %1\n"
    assert by_lines(old, narrowed(old, new)) == [
        TextEdit(0, 7, ""),
        TextEdit(8, 9, "1"),
        TextEdit(21, 29, "2 = c %1"),
    ]
