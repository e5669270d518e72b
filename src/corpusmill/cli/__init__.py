"""The `corpusmill` command. Each subcommand is imported only when it runs, so --help is quick."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from corpusmill import __version__
from corpusmill.errors import RunError, UserError
from corpusmill.terminal import RESUMABLE, printable


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="corpusmill",
        description="From saved web pages or texts and a sheet of labels to models and a report.",
    )
    parser.add_argument("--version", action="version", version=f"corpusmill {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, allow_abbrev=False, epilog=epilog
        )

    init = command("init", "Look at your data and write a study's config.")
    init.add_argument("study", type=Path, metavar="STUDY", help="the folder for the new study")
    data = init.add_mutually_exclusive_group(required=True)
    data.add_argument(
        "--documents",
        type=Path,
        metavar="PATH",
        help="a folder or an archive of documents, or a table of texts",
    )
    data.add_argument("--example", choices=["profiles"], help="write the built-in example")
    init.add_argument("--labels", type=Path, metavar="FILE", help="the sheet of labels")
    init.add_argument("--worksheet", metavar="NAME", help="which of a workbook's is meant")
    init.add_argument(
        "--target",
        dest="targets",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column to predict, or a name for labels to come; may be repeated",
    )

    run = command(
        "run",
        "Run a study. Only what has changed is done again.",
        epilog="Any other option goes to Snakemake, such as --dry-run. Give STUDY before them.",
    )
    run.add_argument(
        "study",
        type=Path,
        nargs="?",
        default=Path(),
        metavar="STUDY",
        help="the study's folder; this one by default",
    )
    run.add_argument("--cores", "-c", metavar="N", help="all by default")

    label = command(
        "label", "Draw the next round of documents to label, with a page to code it in."
    )
    label.add_argument(
        "study",
        type=Path,
        nargs="?",
        default=Path(),
        metavar="STUDY",
        help="the study's folder; this one by default",
    )
    label.add_argument("--size", type=int, required=True, metavar="N", help="how many documents")
    label.add_argument(
        "--method",
        choices=["random", "uncertain", "review"],
        default="random",
        help="random, the default, is for scores and estimates; uncertain improves the model; "
        "review lists the labels that it doubts",
    )
    label.add_argument(
        "--by",
        metavar="COLUMN",
        help="take equally many of each of its values; for a target, of each predicted class",
    )
    label.add_argument(
        "--coders",
        default="1",
        metavar="N",
        help="deal the round out to so many coders, or to those named, as in ana,ben",
    )
    label.add_argument(
        "--overlap",
        type=int,
        metavar="N",
        help="how many documents every coder gets, to measure agreement; by default a fifth, and "
        "at least 30",
    )

    find = command("find", "Show a phrase's or a selector's hits, in context and by label.")
    find.add_argument("study", type=Path, metavar="STUDY", help="the study's folder")
    find.add_argument("phrase", nargs="?", metavar="PHRASE", help="whole words; * ends a stem")
    find.add_argument("--selector", metavar="CSS", help="count elements, in place of a phrase")
    find.add_argument("--limit", type=int, default=10, metavar="N", help="how many hits to show")
    find.add_argument("--test", action="store_true", help="show and count test documents too")

    explain = command("explain", "Show the terms and features behind one document's prediction.")
    explain.add_argument("study", type=Path, metavar="STUDY", help="the study's folder")
    explain.add_argument("id", metavar="ID", help="the document's id")
    explain.add_argument("--target", metavar="NAME", help="all by default")
    explain.add_argument("--limit", type=int, default=8, metavar="N", help="features of each block")

    compare = command("compare", "Show what differs in two studies' configs and scores.")
    compare.add_argument("first", type=Path, metavar="STUDY_A")
    compare.add_argument("second", type=Path, metavar="STUDY_B")
    compare.add_argument("--test", action="store_true", help="compare the test scores too")

    preview = command("preview", "Show one document as the pipeline sees it.")
    preview.add_argument(
        "file", metavar="FILE", help="a file, or the id of one of the study's documents"
    )
    preview.add_argument(
        "--study",
        type=Path,
        metavar="STUDY",
        help="the study whose features to show; this folder by default",
    )

    predict = command("predict", "Apply a saved model to new documents, and write CSV.")
    predict.add_argument(
        "model", type=Path, metavar="MODEL", help="as in results/targets/TARGET/model"
    )
    predict.add_argument(
        "sources",
        type=Path,
        nargs="+",
        metavar="PATH",
        help="files, folders, archives or tables of texts",
    )
    predict.add_argument(
        "--output", type=Path, metavar="FILE", help="CSV, or .parquet; standard output by default"
    )
    predict.add_argument("--cores", "-c", metavar="N", help="all by default")
    for key in ("id", "text"):
        predict.add_argument(
            f"--{key}-column",
            metavar="COLUMN",
            help=f"a table's {key}s; as in the study by default",
        )
    predict.add_argument(
        "--code",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the file of the model's Python features",
    )
    predict.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="the new documents' cells of any sheet columns that the model uses",
    )
    predict.add_argument(
        "--edges",
        type=Path,
        metavar="FILE",
        help="a table of the new documents' links, or the word links to read them from the pages",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, like every result file
    parser = build_parser()
    if given[:1] == ["run"]:
        # Without this, the value of one of Snakemake's options would be taken for the study.
        first = 3 if given[1:2] in (["--cores"], ["-c"]) else 1
        if not given[first:] or (given[first].startswith("-") and "=" not in given[first]):
            given.insert(1, ".")
        known, rest = parser.parse_known_args(given)
        options = vars(known) | {"snakemake_options": rest}
    else:
        options = vars(parser.parse_args(given))
    name = options.pop("command")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    try:
        return importlib.import_module(f"corpusmill.cli.{name}").main(**options) or 0
    except UserError as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    except RunError as error:
        print(error, file=sys.stderr)
        return 1
    except BrokenPipeError:  # as when the output goes to `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"{error.filename or 'corpusmill'}: {error.strerror}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(RESUMABLE if name == "run" else "Stopped.", file=sys.stderr)
        return 1
