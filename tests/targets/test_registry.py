import re
from pathlib import Path

import corpusmill

PACKAGE = Path(corpusmill.__file__).parent
ASKING = re.compile(
    r"kind (==|!=|in) \(?\"(class|ordinal|number)\"|(Nominal|Ordinal|Number)Target"
    r"|(if|not|and|or|bool\() ?[\w.]*target\.classes"
)
# These choose a figure or a sentence, or ask the same words about a sheet's column.
EXEMPT = (
    *("targets/", "report/", "analysis/tree_outline.py", "analysis/exploration.py"),
    "corpus/columns.py",
)


def test_no_code_outside_targets_asks_which_kind_a_target_is():
    asking = {
        str(path.relative_to(PACKAGE))
        for path in PACKAGE.rglob("*.py")
        if ASKING.search(path.read_text())
    }
    assert "report/errors.py" in asking
    assert [name for name in asking if not name.startswith(EXEMPT)] == []
