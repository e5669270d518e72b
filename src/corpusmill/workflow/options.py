"""Those of Snakemake's options that name a file, which corpusmill must see first."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from corpusmill.errors import UserError

# Set by `corpusmill run`: the config files, one on each line, which Snakemake need not then read.
CONFIG_FILES = "CORPUSMILL_CONFIG_FILES"


def take_config_files(options: Sequence[str]) -> tuple[list[Path], list[str]]:
    """The files of --configfile, and the other options."""
    parser = _parser()
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    known, rest = parser.parse_known_args(options)
    parser.add_argument("--config", "-C", nargs="*", default=[])
    for entry in parser.parse_known_args(rest)[0].config:
        if "=" not in entry:
            raise UserError(f'--config has "{entry}", with no value.\nWrite it as in seed=1.')
    return [path.absolute() for path in known.configfile], rest


def named_outputs(options: Sequence[str]) -> list[Path]:
    """The files that Snakemake is told to write, and would write over."""
    parser = _parser()
    parser.add_argument("--report", nargs="?", const="report.html", type=Path)
    parser.add_argument("--runtime-profile", nargs="?", type=Path)
    return list(filter(None, vars(parser.parse_known_args(options)[0]).values()))


def _parser() -> argparse.ArgumentParser:
    return argparse.ArgumentParser(add_help=False, allow_abbrev=False)
