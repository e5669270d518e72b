"""What a run's main process tells the `Study` that started it, as lines of JSON through a pipe."""

import json
import os
from typing import Any

# The number of the pipe's end. Without it, Snakemake was started by the user.
PIPE = "CORPUSMILL_EVENTS"


def is_heard() -> bool:
    return PIPE in os.environ


def send(**event: Any) -> None:
    if is_heard():
        os.write(int(os.environ[PIPE]), f"{json.dumps(event)}\n".encode())
