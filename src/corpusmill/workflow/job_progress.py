"""How a job says how far it is: in its output, and in a file that the run's bar shows."""

from contextlib import AbstractContextManager
from functools import partial

from corpusmill import paths
from corpusmill.io.files import write_text
from corpusmill.progress import say, telling


def telling_progress(title: str) -> AbstractContextManager[None]:
    """In the study's folder."""
    file = paths.PROGRESS.absolute()

    def tell(note: str) -> None:
        say(f"{note}\n")
        write_text(file, note)

    return telling(title, tell, partial(file.unlink, missing_ok=True))
