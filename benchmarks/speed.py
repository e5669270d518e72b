"""Speed beside the usual hand-written script, and how time and memory grow, on two cores."""

from itertools import chain

from benchmarks import beside_script, growth
from benchmarks.bench import Bench, print_table
from benchmarks.goals import HEADER

if __name__ == "__main__":
    bench = Bench(__doc__)
    print_table(HEADER, chain(beside_script.rows(bench), growth.pages(bench), growth.tables(bench)))
