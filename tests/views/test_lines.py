import pytest
from rich.text import Text

from tracker.views import lines


@pytest.mark.parametrize(
    ("cells", "shown"),
    [(0, ""), (4, "龍王"), (8, "龍王 13…"), (10, "龍王 13/30"), (12, "龍王 13/30 …")],
)
def test_clipping_never_hides_the_end_of_a_span_that_fits(cells, shown):
    line = Text.assemble("龍王", (" 13/30", "bold"), " prone")
    assert lines.clip(line, cells).plain == shown
