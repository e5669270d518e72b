"""Passes Snakemake's progress on to the `corpusmill.Study` that started it."""

import logging
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from corpusmill.workflow import events


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def emit(self, record: logging.LogRecord) -> None:
        details: dict[str, Any] = vars(record)
        match details.get("event"):
            case LogEvent.RUN_INFO:
                events.send(done=0, total=details["stats"]["total"])
            case LogEvent.PROGRESS:
                events.send(done=details["done"], total=details["total"])
            case LogEvent.JOB_INFO:
                events.send(rule=details["rule_name"])
