"""Puts the sections together as one self-contained page."""

import base64
from collections.abc import Mapping, Sequence

import jinja2

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results
from corpusmill.cores import in_copies
from corpusmill.paths import RESOURCES
from corpusmill.progress import track
from corpusmill.report import (
    active_learning,
    coding,
    corpus,
    dictionaries,
    errors,
    estimates,
    guesses,
    learned,
    methods,
    network,
    overview,
    passages,
    topics,
)
from corpusmill.report.parts import Figure, Section, unfolded
from corpusmill.report.phrasing import cell_text
from corpusmill.terminal import printable

# Each section after the first, and whether a brief report has it.
_SECTIONS = (
    ("What the corpus holds", estimates.parts, True),
    ("Predicted without labels", guesses.parts, True),
    ("Topics", topics.parts, True),
    ("Dictionaries", dictionaries.parts, True),
    ("What sets the labels apart", learned.parts, False),
    ("Errors", errors.parts, True),
    ("Through a document", passages.parts, True),
    ("Labels to check", active_learning.parts, False),
    ("Codebook and coders", coding.parts, True),
    ("The network", network.parts, False),
    ("The corpus", corpus.parts, False),
    ("Methods", methods.parts, True),
)


def build_sections(results: Results, findings: Sequence[Finding]) -> list[Section]:
    sections = [Section("Summary", list(overview.parts(results, findings)))]
    for title, parts, is_brief in track(_SECTIONS, "section"):
        if is_brief or results.config.report == "full":
            sections.append(Section(title, list(parts(results))))
    return [section for section in sections if section.parts]


def draw_figures(sections: Sequence[Section], workers: int = 1) -> dict[str, str]:
    """Each one's SVG, by its name."""
    parts = unfolded(part for section in sections for part in section.parts)
    figures = [part for part in parts if isinstance(part, Figure)]
    drawn = in_copies(lambda figure: figure.draw(), figures, workers)
    return {each.name: svg for each, svg in zip(track(figures, "figure"), drawn, strict=True)}


def render(results: Results, sections: Sequence[Section], figures: Mapping[str, str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = cell_text
    environment.filters["base64"] = lambda text: base64.b64encode(text.encode()).decode()
    predicted = [each.target for each in results.targets] + [
        each.target for each in results.guessed
    ]
    names = ", ".join(target.name for target in predicted)
    page = environment.get_template("page.html").render(
        title=f"Predicting {names}" if names else "A corpus, described",
        note=results.config.note,
        sections=sections,
        figures=figures,
    )
    return printable(page)
