from pathlib import Path

import pytest

from corpusmill.config.sections import LabelSheets
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.records import Records, match_sheet
from corpusmill.errors import UserError
from corpusmill.io.sheets import Sheet, as_columns
from corpusmill.targets.origins import read_origins
from corpusmill.targets.section import TargetSection
from corpusmill.targets.target import read_target

ROUND = "id,y,sampling,probability"


def sheet(header, ids, rest, role="labels"):
    rows = [[str(id), *rest.split(",")] for id in ids]
    titles = header.split(",")
    table = Sheet(
        Path(f"{role}.csv"), titles, as_columns(rows, len(titles)), range(2, len(rows) + 2), True
    )
    return match_sheet(table, "id", Matcher(list(map(str, range(1000))), are_files=False), role)


def origins(*sheets, size=100, **settings):
    records = Records(sheets, LabelSheets(**settings))
    labels = read_target("y", TargetSection(classes=["a", "b"]), records).values
    return read_origins("y", {"y": labels}, records, size)


@pytest.mark.parametrize("sampling", ["unknown", "random"])
@pytest.mark.parametrize("header", ["id,y,excerpt", "ID,Y,Excerpt"])
def test_a_label_next_sheet_of_the_first_release_is_chosen(sampling, header):
    sheets = sheet("id,y", range(10), "a"), sheet(header, range(10, 15), "b,Once")
    assert origins(*sheets, sampling=sampling).by_document() == dict.fromkeys(
        "0123456789", sampling
    )


def test_the_users_own_columns_excerpt_and_sampling_mean_nothing():
    assert len(origins(sheet("id,y,excerpt", range(10), "a,Once")).unknown) == 10
    assert len(origins(sheet("id,y,sampling", range(10), "a,by phone")).unknown) == 10


def test_a_label_typed_elsewhere_keeps_the_origin_of_its_round():
    rounds = sheet(ROUND, range(5), ",random,0.05", "round"), sheet(ROUND, [5], ",chosen,", "round")
    found = origins(sheet("id,y", range(7), "a"), *rounds).by_document()
    assert found == dict.fromkeys("01234", "random") | {"6": "unknown"}


def test_a_later_draw_knows_which_labels_it_could_not_reach():
    first, second = origins(
        sheet(ROUND, range(10), "a,random,0.1", "round"),
        sheet(ROUND, range(10, 20), "a,chosen,", "round"),
        sheet(ROUND, range(20, 40), "a,random,0.25", "round"),
        sheet(ROUND, range(40, 50), "a,chosen,", "round"),
    ).draws
    assert (first.earlier, set(first.weights.values()), first.is_sure) == ([], {10}, True)
    assert (sorted(map(int, second.earlier)), second.is_sure) == (list(range(20)), True)


def test_a_round_in_two_parts_or_saved_twice_is_one_draw():
    parts = [
        sheet(ROUND, ids, "a,random,0.1", "round") for ids in (range(5), range(5, 10), range(5))
    ]
    [draw] = origins(*parts).draws
    assert (sum(draw.weights.values()), draw.is_sure) == (100, True)


def test_a_draw_is_in_doubt_once_the_corpus_has_grown_or_rows_are_blank():
    filled = sheet(ROUND, range(10), "a,random,0.1", "round")
    assert not origins(filled, size=150).draws[0].is_sure
    found = origins(sheet(ROUND, range(10), ",random,0.1", "round"), sheet("id,y", range(5), "a"))
    assert (set(found.draws[0].weights.values()), found.draws[0].is_sure) == ({20}, False)
    assert found.blank == {"round.csv": list("56789")}


@pytest.mark.parametrize(
    ("cells", "message"),
    [("a,randon,0.1", "Write random or chosen"), ("a,Random,12", "above 0 and up to 1")],
)
def test_a_slip_in_a_rounds_own_columns_is_refused(cells, message):
    with pytest.raises(UserError, match=f"round.csv, row 2: .*\n.*{message}"):
        origins(sheet(ROUND, range(10), cells, "round"))
