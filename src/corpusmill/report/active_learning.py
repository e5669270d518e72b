"""What to do next: the labels to review, and the documents to label."""

from collections.abc import Iterator, Sequence

from corpusmill.audit.results import Depth, Results, TargetResults
from corpusmill.errors import counted
from corpusmill.report.parts import Cell, Paragraph, Part, Table, folded

_ROWS_SHOWN = 5


def parts(results: Results) -> Iterator[Part]:
    for each in results.targets:
        if each.depth:
            yield from folded(f"For {each.target.name}", _sheets(each, each.depth))


def _sheets(target: TargetResults, depth: Depth) -> Iterator[Part]:
    folder = f"targets/{target.key}"
    review, label_next = depth.suggestions.review, depth.suggestions.label_next
    if review:
        yield Paragraph(
            f"Check the {counted(len(review), 'label')} in {folder}/review.csv, the most "
            "doubtful first. Change one only if the document itself shows it to be wrong: "
            "following the model would inflate its score."
        )
        rows: Sequence[Sequence[Cell]] = review[:_ROWS_SHOWN]
        yield Table(
            f"{target.key}-review",
            "The first labels to review.",
            ["Document", "Label", "Predicted", "Opening"],
            rows,
        )
    else:
        yield Paragraph("The model disagrees with none of the labels.")
    if label_next:
        yield Paragraph(
            "For narrower intervals, draw a random round: corpusmill label STUDY --size 300. For a "
            "better model, add --method uncertain, which takes the documents that it is least sure "
            f"of. The {counted(len(label_next), 'document')} in {folder}/label_next.csv are such a "
            "round: save a copy in the study's rounds/ folder, and fill it in."
        )
        rows = label_next[:_ROWS_SHOWN]
        yield Table(
            f"{target.key}-label-next",
            "The first documents to label.",
            ["Document", "Opening"],
            rows,
        )
