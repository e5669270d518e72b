"""From saved web pages or texts and a sheet of labels to features, models and a report."""

from importlib.metadata import version

__version__ = version("corpusmill")
