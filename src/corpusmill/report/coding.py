"""The codebook, and how well the coders agree: with each other, by class, and with the model."""

from collections import Counter
from collections.abc import Iterator

from corpusmill import paths
from corpusmill.analysis.excerpts import opening
from corpusmill.audit.checks.coders import LOWEST_ALPHA
from corpusmill.audit.results import Results
from corpusmill.errors import counted
from corpusmill.evaluation.agreement import Agreement, AgreementRow
from corpusmill.report.parts import Cell, Heading, Paragraph, Part, Row, Table, folded
from corpusmill.report.phrasing import number, span
from corpusmill.targets.coders import as_text
from corpusmill.targets.target import Target
from corpusmill.targets.target_type import Rule

_CODERS_SHOWN, _CODERS_ACROSS, _DIFFERENCES_SHOWN = 20, 10, 15
_NOTES_SHOWN, _DISAGREEMENTS_SHOWN, _MOST_DISAGREEMENTS = 30, 8, 1000
_MODEL = "The model"


def parts(results: Results) -> Iterator[Part]:
    for name, key in paths.file_names(results.config.targets).items():
        section = results.config.targets[name]
        if section.codebook:
            yield Heading(f"The codebook of {name}")
            rows = [[each, section.codebook.get(each)] for each in section.class_names or ()]
            yield Table(
                f"{key}-codebook", "As the config gives it.", ["Class", "Description"], rows
            )
        if agreement := results.agreements.get(name):
            yield Heading(f"The coders of {name}")
            yield Paragraph(
                f"{agreement_headline(agreement)} {_how_to_read(agreement, section.combine)}"
            )
            yield Row([_by_coder(key, agreement), *_by_class(key, agreement)])
            leaning, *differences = _differences(key, agreement)
            yield leaning
            yield from folded("How each coder leans", [*differences, *_shares(key, agreement)])
            yield from folded("Where they disagree", _disagreements(key, agreement.target, results))
    if notes := results.intake.notes:
        texts = results.texts_of([each.id for each in notes])
        yield Heading("The coders' notes")
        yield Table(
            "coder-notes",
            "As written on the coding pages.",
            ["Document", "Coder", "Note", "Opening"],
            [[*each, opening(texts[each.id])] for each in notes],
            most_shown=_NOTES_SHOWN,
        )


def agreement_headline(agreement: Agreement) -> str:
    whole, model = agreement.overall[0], agreement.model[0] if agreement.model else None
    shared = f"on the {counted(whole.documents, 'document')} that several of them coded"
    opening = f"{len(agreement.by_coder):,} coders of {agreement.target.name}"
    if whole.alpha is None:
        return f"The {opening} all gave one label {shared}, so agreement cannot be measured."
    return f"The {opening} agree at Krippendorff's alpha {alpha_text(whole)} {shared}." + (
        f" Between the model and a coder it is {alpha_text(model)}." if model else ""
    )


def alpha_text(row: AgreementRow) -> str:
    if row.alpha is None or row.interval is None:
        return "undefined"
    return f"{row.alpha:z.2f} (95% interval {row.interval[0]:z.2f} to {row.interval[1]:z.2f})"


def _how_to_read(agreement: Agreement, rule: Rule) -> str:
    return (
        f"Alpha is 0 for agreement by chance and 1 for full agreement; {LOWEST_ALPHA} is commonly "
        "asked for tentative conclusions, and 0.8 for firm ones."
        + " The model is taken as one more coder, on documents whose labels it had not seen."
        * bool(agreement.model)
        + " It learned every label that any coder gave, so it gives more than each of them does."
        * (bool(agreement.model) and rule == "any")
    )


def _named(coder: str | None) -> str:
    return coder or "(unnamed)"


def _by_coder(key: str, agreement: Agreement) -> Table:
    coders = sorted((own[0] for own in agreement.by_coder.values()), key=lambda row: row.alpha or 0)
    named = [(_MODEL, row) for row in agreement.model[:1]]
    named += [(_named(row.coder), row) for row in coders]
    return Table(
        f"{key}-agreement-by-coder",
        "Each coder's agreement with the others on the same documents, the lowest first.",
        ["Coder", "Documents", "Alpha", "95% interval"],
        [[name, row.documents, row.alpha, span(row.interval)] for name, row in named],
        marked_row=0 if agreement.model else None,
        most_shown=_CODERS_SHOWN,
    )


def _by_class(key: str, agreement: Agreement) -> Iterator[Table]:
    rows: list[list[Cell]] = [
        [row.class_name, row.alpha, span(row.interval)]
        + [model.alpha for model in agreement.model[place : place + 1]]
        for place, row in enumerate(agreement.overall)
    ]
    if rows[1:]:
        header = ["Class", "Among coders", "95% interval", *[_MODEL] * bool(agreement.model)]
        caption = "Alpha for whether a document has each class."
        yield Table(f"{key}-agreement-by-class", caption, header, rows[1:])


def _differences(key: str, agreement: Agreement) -> Iterator[Part]:
    def shown(value: float | None) -> str:
        return f"{value or 0:.1%}" if agreement.target.classes else number(value or 0)

    if not (differences := agreement.differences):
        yield Paragraph("No coder clearly leans another way than the rest.")
        return
    first = differences[0]
    what = f"{first.class_name} to {shown(first.share)} of documents"
    yield Paragraph(
        f"Coders lean different ways. Most of all, {_named(first.coder)} gives "
        f"{what if first.class_name else f'a mean of {shown(first.share)}'}, where the others give "
        f"{'it to ' * bool(first.class_name)}{shown(first.others_share)} of the same ones."
    )
    yield Table(
        f"{key}-coders-that-differ",
        "Every difference that is notable and beyond chance, the largest first.",
        ["Coder", "Class", "By this coder", "By the others"],
        [
            [_named(row.coder), row.class_name, shown(row.share), shown(row.others_share)]
            for row in differences
        ],
        most_shown=_DIFFERENCES_SHOWN,
    )


def _shares(key: str, agreement: Agreement) -> Iterator[Table]:
    if not agreement.target.classes or len(agreement.by_coder) > _CODERS_ACROSS:
        return
    columns = [(_named(name), own) for name, own in agreement.by_coder.items()]
    columns += [(_MODEL, agreement.model)] * bool(agreement.model)
    shares = [
        [row.share or 0 for row in rows]
        for rows in zip(*(own[1:] for _, own in columns), strict=True)
    ]
    highest = max(map(max, shares)) or 1
    yield Table(
        f"{key}-shares-by-coder",
        "Per cent of the shared documents to which each coder gave each class.",
        ["Class", *(name for name, _ in columns)],
        [
            [name, *(f"{100 * each:.1f}" for each in row)]
            for name, row in zip(agreement.target.classes, shares, strict=True)
        ],
        shades=[[each / highest for each in row] for row in shares],
    )


def _disagreements(key: str, target: Target, results: Results) -> Iterator[Table]:
    codings = results.intake.coded[target.name].codings
    # The share of a document's coders who gave its commonest label.
    accord = {id: max(Counter(own.values()).values()) / len(own) for id, own in codings.items()}
    ids = sorted((id for id in accord if accord[id] < 1), key=accord.__getitem__)
    if shown := ids[:_MOST_DISAGREEMENTS]:
        texts = results.texts_of(shown)
        yield Table(
            f"{key}-disagreements",
            f"The coders disagree on {counted(len(ids), 'document')}; the most divided come first.",
            ["Document", "Labels", "Opening"],
            [[id, as_text(target.type, codings[id]), opening(texts[id])] for id in shown],
            most_shown=_DISAGREEMENTS_SHOWN,
        )
