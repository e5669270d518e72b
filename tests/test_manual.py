"""Runs the commands that the manual shows, and follows its links."""

import argparse
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import yaml
from studies import (
    Outcome,
    check,
    command,
    configure,
    invent_rows,
    make_study,
    run_steps,
    write_pages,
    write_sheet,
)

from corpusmill import cli, paths
from corpusmill.features.dictionary_files import read_dictionary

PAGES = [paths.HOME / "README.md", *sorted((paths.HOME / "docs").glob("*.md"))]
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
INLINE = re.compile(r"`((?:\w+=\S+ )*(?:corpusmill|snakemake|make|pip|conda|python3?|pytest) .+?)`")
# What each placeholder stands for. The commands are run in the folder that `inputs` makes.
PLACEHOLDERS = {
    r"^(STUDY_A|STUDY|\.\./my-study|my-study|manifestos)(?=/|$)": "study",
    r"^(STUDY_B|other-study)$": "other",
    r"^MODEL$": "study/results/targets/label/model",
    r"^(PATH|path/to/pages)$": "pages",
    r"^(new-pages/|\$\{pieces.*)$": "new-pages",
    r"^FOLDER$": "folders",
    r"^(ID|profile-001\.html)$": "001.html",
    r"^(PHRASE|new album\*)$": "kitt*",
    r"^promotion$": "label",
    r"^CSS$": "img",
    r"^N$": "2",
    r"^RULE$": "write_report",
    r"\$SLURM_ARRAY_TASK_ID": "0",
}
FILE_AFTER = {"--labels": "labels.csv", "--edges": "edges.csv", "preview": "pages/001.html"}


def commands_of(page):
    text = page.read_text(encoding="utf-8")
    blocks = (body for language, body in FENCE.findall(text) if language in ("sh", "bash"))
    lines = [line for body in blocks for line in body.replace("\\\n", " ").splitlines()]
    lines += INLINE.findall(FENCE.sub("", text))
    parts = (shlex.split(part, comments=True) for line in lines for part in line.split("&&"))
    return [" ".join(map(shlex.quote, words)) for words in parts if words]


def filled_in(line):
    words = shlex.split(line)
    for pattern, value in PLACEHOLDERS.items():
        words = [re.sub(pattern, value, word) for word in words]
    pairs = zip(["", *words], words, strict=False)
    return shlex.join(FILE_AFTER[before] if word == "FILE" else word for before, word in pairs)


def read(name):
    return (paths.HOME / name).read_text(encoding="utf-8")


def is_make_target(words):
    return all(re.search(rf"(?m)^{target}:", read("Makefile")) for target in words[1:])


def has_the_extras(words):
    extras = tomllib.loads(read("pyproject.toml"))["project"]["optional-dependencies"]
    return set(re.findall(r"[\w-]+", words[2])) <= extras.keys()


def names_the_environment(words):
    if words[1] == "activate":
        return yaml.safe_load(read("environment.yml"))["name"] == words[2]
    return (paths.HOME / words[-1]).is_file()


def is_benchmark(words):
    source = read(f"{words[2].replace('.', '/')}.py")
    options = [word for word in words if word.startswith("--")]
    return '"__main__"' in source and all(
        f'"{option}"' in source + read("benchmarks/bench.py") for option in options
    )


def has_the_profile(words):
    known, rest = cli.build_parser().parse_known_args(words[1:])
    profile = paths.HOME / "profiles" / rest[rest.index("--profile") + 1]
    return known.study == Path("study") and any(profile.glob("*.yaml"))


def reads_its_variables(words):
    variables = [word.partition("=")[0] for word in words[: words.index("pytest")]]
    return all(f'"{name}"' in read(words[-1]) for name in variables)


# The commands that are not run here: each one's pattern, the reason, and what is checked instead.
NOT_RUN = [
    (r"make ", "installs, or runs these tests", is_make_target),
    (r"pip install '?\.", "installs", has_the_extras),
    (r"conda ", "installs", names_the_environment),
    (r"python3 -m venv |source ", "sets up a shell", lambda words: words[-1].startswith(".venv")),
    (r"python -m spacy download ", "downloads", lambda words: words[-1] in read(".ci/run")),
    (r"python -m benchmarks\.", "needs the real corpora", is_benchmark),
    (r"(\w+=\S+ )*pytest ", "is a test itself", reads_its_variables),
    (r"corpusmill run .*--profile slurm", "needs SLURM: see tests/cluster", has_the_profile),
    (r"'pieces=", "sets a shell's variable", lambda words: len(words) == 1),
    (
        r"snakemake --lint$",
        "exits with 1 by design, and another test runs it",
        lambda _: '"--lint"' in read("tests/workflow/test_snakemake.py"),
    ),
]
COMMANDS = sorted({filled_in(line) for page in PAGES for line in commands_of(page)})
CHECKS = {x: holds for x in COMMANDS for pattern, _, holds in NOT_RUN if re.match(pattern, x)}
# A subcommand alone, as in "`corpusmill label` draws a round", only names it.
NAMES = [line for line in COMMANDS if re.fullmatch(r"corpusmill \w+", line)]
RUN = [line for line in COMMANDS if line not in CHECKS and line not in NAMES]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Three finished studies, and the files that the manual's commands name."""
    folder, rows = tmp_path_factory.mktemp("manual"), invent_rows(60)
    write_pages(folder / "pages", rows)
    write_pages(folder / "new-pages", invent_rows(5, start=500))
    for row in rows:
        write_pages(folder / "folders" / row["label"], [row])
    write_sheet(folder / "labels.csv", [{"id": x["id"], "label": x["label"]} for x in rows])
    edges = [{"source": a["id"], "target": b["id"]} for a, b in zip(rows, rows[3:], strict=False)]
    write_sheet(folder / "edges.csv", edges)

    # Enough for the walkthrough's largest round.
    sentences = [
        {"id": x["id"], "text": f"<p>{x['text']}<img src=x>", "party": "AB"[n % 2], "year": n % 9}
        for n, x in enumerate(invent_rows(1300))
    ]
    write_sheet(folder / "sentences.csv", sentences)
    sections = {"documents": {"path": "sentences.csv"}}
    configure(folder / "study", **sections)
    for name in ("sentences.csv", "labels.csv"):
        shutil.copy(folder / name, folder / "study")
    # One wrong label, so that there is something to review.
    rows[1]["label"] = rows[0]["label"]
    write_sheet(folder / "study/labels.csv", [{"id": x["id"], "label": x["label"]} for x in rows])
    run_steps(folder / "study")
    other = shutil.copytree(folder / "study", folder / "other")
    configure(other, models=["svm"], scaling="max", **sections)
    run_steps(other)
    make_study(folder / "linked", network={"edges": "edges.csv"}, models=["wvrn"])
    shutil.copy(folder / "edges.csv", folder / "linked")
    run_steps(folder / "linked")
    return folder


def wrote_a_config_that_starts(options, _):
    """With no labels yet, the first step is to draw a round."""
    config = options.study / paths.CONFIG
    # The encoder that it proposes would have to be downloaded.
    config.write_text(config.read_text().replace("effort: pretrained", "effort: counts"))
    assert set(options.targets) <= set(yaml.safe_load(config.read_text())["targets"])
    if options.targets and not options.labels:
        assert cli.main(["label", str(options.study), "--size", "10"]) == 0
        assert set(options.targets) <= set(pd.read_csv(options.study / "rounds/01.csv"))
    else:
        check(options.study)


def drew_a_round(options, _):
    drawn = pd.read_csv("study/rounds/01.csv")["id"].nunique()
    assert drawn == options.size or (options.method == "review" and 0 < drawn < options.size)
    assert len(list(Path("study/rounds").glob("01*.html"))) >= len(options.coders.split(","))


def predicted_every_page(options, printed):
    pages = sorted(page.name for page in options.sources[0].iterdir())
    if options.output:
        reader = pd.read_parquet if options.output.suffix == ".parquet" else pd.read_csv
        assert sorted(reader(options.output).dropna()["id"]) == pages
    else:
        assert sorted(line.split(",")[0].strip('"') for line in printed.splitlines()[1:]) == pages


def ran_the_study(options, printed):
    if options.snakemake_options:
        assert "scripts/write_report.py" in printed
    else:
        assert "Documents: 1,300 read" in printed
        assert Outcome("study").report


def printed_all(*patterns):
    def assertion(_, printed):
        assert all(re.search(pattern, printed) for pattern in patterns), printed

    return assertion


OUTCOMES = {
    "init": wrote_a_config_that_starts,
    "label": drew_a_round,
    "run": ran_the_study,
    "predict": predicted_every_page,
    "find": printed_all(r"hits in [1-9][\d,]* of 1,300", "By label, in the training documents"),
    "explain": printed_all("001.html: label is predicted to be", r"words +[+-]\d"),
    "compare": printed_all(r"scaling +auto +max", r"B less A is \S+ \(95% interval"),
    "preview": printed_all("word_count: ", invent_rows(2)[1]["text"][:30]),
}


@pytest.mark.parametrize("line", RUN)
def test_a_command_does_what_the_manual_says(line, inputs, tmp_path, monkeypatch, capfd):
    program, *arguments = shlex.split(line)
    assert program in ("corpusmill", "snakemake"), "Run it here, or give the reason in NOT_RUN."
    assert not any(re.fullmatch("[A-Z_]+", x) for x in arguments), "Add it to PLACEHOLDERS."
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "own"))
    if arguments[0] == "init" or "--edges" in arguments:
        shutil.rmtree("study")
    if "--edges" in arguments:
        Path("linked").rename("study")
    if program == "snakemake" or (arguments[0] == "run" and "--dry-run" not in arguments):
        Path("study/results/report.html").unlink()
    if program == "snakemake":
        whole = [Path(x).absolute() if x == "study" else x for x in arguments]
        done = command(program, *whole, cwd=paths.HOME)
        assert done.returncode == 0, done.stderr
        assert Outcome("study").report
        return
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)  # keeps pytest's own handlers
    assert cli.main(arguments) == 0, capfd.readouterr().err
    options, rest = cli.build_parser().parse_known_args(arguments)
    options, printed = (
        argparse.Namespace(**vars(options), snakemake_options=rest),
        capfd.readouterr(),
    )
    OUTCOMES[options.command](options, printed.out + printed.err * bool(rest))


@pytest.mark.parametrize("line", CHECKS)
def test_a_command_that_cannot_be_run_names_what_exists(line):
    assert CHECKS[line](shlex.split(line))


def test_every_subcommand_is_run_and_no_other_is_named():
    subcommands = {path.stem for path in Path(cli.__file__).parent.glob("[a-z]*.py")}
    subcommands &= set(cli.build_parser().format_help().split())
    assert {line.split()[1] for line in RUN if line.startswith("corpusmill")} == subcommands
    assert {line.split()[1] for line in NAMES} <= subcommands


def test_no_exception_outlives_its_command():
    for pattern, reason, _ in NOT_RUN:
        assert any(re.match(pattern, line) for line in COMMANDS), reason


def test_the_dictionaries_shown_are_read_as_described(tmp_path):
    bodies = [body for kind, body in FENCE.findall(read("docs/dictionaries.md")) if kind == "text"]
    files = [tmp_path / name for name in ("money.txt", "tone.csv", "emotions.dic")]
    for file, body in zip(files, bodies, strict=True):
        file.write_text(body)
    [plain], [table], [liwc] = map(read_dictionary, files)
    assert plain == {term: {"money": 1} for term in ("tax", "pay*", "cost of living")}
    assert table == {"good": {"tone": 1}, "dread*": {"tone": -2}}
    assert (liwc["happ*"], liwc["thrill*"]) == ({"joy": 1}, {"joy": 1, "fear": 1})


@pytest.mark.parametrize("page", [*PAGES, paths.HOME / "CHANGELOG.md"], ids=lambda x: x.name)
def test_links_lead_to_a_file_and_a_heading(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / name if name else page
        assert file.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", read(file)).lower())
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings], name


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", read("README.md").partition("## Manual")[2])
    assert sorted(listed) == sorted(page.name for page in PAGES[1:])
