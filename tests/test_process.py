import subprocess
import sys

SCRIPT = """
import sys, numpy, pyarrow
from corpusmill.process import spare_pandas
spare_pandas()
column = pyarrow.array(["a", "b"]).take(numpy.array([1]))
print("pandas" in sys.modules, pyarrow.table({"id": column}).to_pandas()["id"][0])
"""


def test_arrow_works_without_loading_pandas_until_it_is_asked_for():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True) == "False b\n"
