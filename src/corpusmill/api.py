"""corpusmill from Python. Its libraries are loaded as they are needed, to start fast."""

import json
import os
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.paths import PathLike
from corpusmill.terminal import RUN_FIRST, Answer, check_cores, notices, summary

if TYPE_CHECKING:
    from pandas import DataFrame
    from scipy.sparse import csr_array

    from corpusmill.prediction.model import Model
    from corpusmill.workflow.labelling import Method, Round
    from corpusmill.workflow.last_run import LastRun


@dataclass(frozen=True)
class Run:
    """What a run has to say. Printed, it is what `corpusmill run` prints."""

    was_up_to_date: bool
    # A line for each group of files that was moved to results/kept/.
    notices: str
    summary: str

    def __repr__(self) -> str:
        opening = "Nothing to be done: the results are up to date.\n" * self.was_up_to_date
        return f"{opening}{self.notices}{self.summary}"


class Study:
    """A folder with config/config.yaml. Its tables are those of its latest finished run."""

    def __init__(self, root: PathLike) -> None:
        self.root = Path(root).expanduser().absolute()
        if not self.root.is_dir():
            raise UserError(
                f"There is no folder {root}.\n`corpusmill init {root} ...` makes a study."
            )

    def __repr__(self) -> str:
        return f"Study({str(self.root)!r})"

    def run(self, cores: int | None = None, *, snakemake_options: str | Sequence[str] = ()) -> Run:
        """Bring the results up to date, on all cores by default."""
        from corpusmill.workflow.progress import progress_bar
        from corpusmill.workflow.runner import run_workflow

        if isinstance(snakemake_options, str):
            snakemake_options = shlex.split(snakemake_options)
        with progress_bar(self.root, is_wanted=not snakemake_options) as show:
            had_work = run_workflow(self.root, check_cores(cores), snakemake_options, show)
        return Run(not had_work, notices(self.root), summary(self.root))

    def label(
        self,
        size: int,
        *,
        method: "Method" = "random",
        by: str | None = None,
        coders: int | Sequence[str] = 1,
        overlap: int | None = None,
    ) -> "Round":
        """Draw the next round into rounds/, as `corpusmill label` does."""
        from corpusmill.workflow.labelling import draw_round

        return draw_round(self.root, size, method, by, coders, overlap)

    def predictions(self) -> "DataFrame":
        """For each readable document and target: its label, if any, and its prediction."""
        return self._table(paths.PREDICTIONS)

    def split(self) -> "DataFrame":
        """The part, fold and group of each labelled document."""
        return self._table(paths.SPLIT)

    def findings(self) -> "DataFrame":
        """The flaws that the report lists, the most serious first."""
        import pandas as pd

        found = json.loads(self._result(paths.FINDINGS).read_bytes())
        return pd.DataFrame(found, columns=["code", "severity", "target", "message", "ids"])

    def metrics(self, target: str) -> dict[str, Any]:
        """A target's metrics.json."""
        return self._last_run().metrics(target)

    def estimates(self, target: str) -> "DataFrame":
        """A target's shares or mean, with intervals: in the corpus, and by each `estimate.by`."""
        fix = "Run the study with report: full, or with an estimate section."
        return self._table(paths.estimate_table(self._folder(target)), fix)

    def regression(self, target: str) -> "DataFrame":
        """A target's coefficients, with intervals, for each formula of `estimate.regress`."""
        fix = "Add estimate.regress to the config, and run the study."
        return self._table(paths.regression(self._folder(target)), fix)

    def agreement(self, target: str) -> "DataFrame":
        """Krippendorff's alpha with intervals: among a target's coders, by class and by coder."""
        fix = "Have some documents coded by several coders, and run the study."
        return self._table(paths.agreement_table(self._folder(target)), fix)

    def texts(self) -> "DataFrame":
        """The `id` and `text` of each readable document, as the features saw it."""
        from corpusmill.workflow.contents import read_texts

        return read_texts(self.root).to_pandas()

    def matrix(self, blocks: str | Iterable[str]) -> tuple["csr_array", list[str], list[str]]:
        """Some blocks' raw features, of shape (readable documents, features), with their names.

        Gives the matrix, each row's id and each column's name. Nothing is pruned or weighted.
        """
        from corpusmill.workflow.contents import read_matrix

        return read_matrix(self.root, [blocks] if isinstance(blocks, str) else list(blocks))

    def find(
        self,
        phrase: str | None = None,
        *,
        selector: str | None = None,
        limit: int = 10,
        test: bool = False,
    ) -> Answer:
        """A phrase's or a selector's hits. Its `table` has each document with any."""
        from corpusmill.workflow.finding import find

        return find(self.root, phrase, selector, limit=limit, test=test)

    def explain(self, id: str, *, target: str | None = None, limit: int = 8) -> Answer:
        """One document's prediction. Its `table` has every feature's part in the score."""
        from corpusmill.workflow.explaining import explain

        return explain(self.root, str(id), target, limit)

    def compare(self, other: "Study | PathLike", *, test: bool = False) -> Answer:
        """What differs in the other's config. Its `table` has the differences in score."""
        from corpusmill.workflow.comparing import compare

        return compare(
            self.root, (other if isinstance(other, Study) else Study(other)).root, test=test
        )

    def topics(self) -> "DataFrame":
        """Each document's share of each topic."""
        return self._table(paths.TOPICS, "Add topics to the config, and run the study.")

    def _folder(self, target: str) -> str:
        return self._last_run().key(target)

    def _last_run(self) -> "LastRun":
        from corpusmill.workflow.last_run import LastRun

        return LastRun(self.root)

    def _table(self, result: Path, fix: str = RUN_FIRST) -> "DataFrame":
        import pandas as pd

        return pd.read_parquet(self._result(result, fix))

    def _result(self, result: Path, fix: str = RUN_FIRST) -> Path:
        return self._last_run().result(result, fix)


def load_model(path: PathLike, *, code: PathLike | Iterable[PathLike] = ()) -> "Model":
    """Open a saved model. `code` is the file of its Python features, if it has any."""
    from corpusmill.prediction.model import Model

    files = [code] if isinstance(code, str | os.PathLike) else code
    return Model(Path(path).expanduser(), [Path(file) for file in files])
