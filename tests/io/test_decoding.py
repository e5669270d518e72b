import pytest
from office import read_one
from studies import invent_rows, make_study, run_steps

from corpusmill.config.sections import Documents
from corpusmill.io.decoding import decode, mend
from corpusmill.io.sheets import read_sheet

TEXTS = {
    "windows-1252": "Le café près de la rivière était déjà fermé.",
    "iso-8859-2": "Zażółć gęślą jaźń, śliczną łąkę.",
    "windows-1251": "Сегодня хорошая погода, и мы идём гулять в парк.",
    "shift_jis": "今日はいい天気ですね。公園へ散歩に行きましょう。",
    "gb2312": "今天天气很好，我们和朋友一起去公园散步。",
}


@pytest.mark.parametrize("text", [*TEXTS.values(), "café"])
def test_a_stray_byte_or_a_cut_character_loses_only_itself(text):
    assert decode(text.encode() + b" \xd4 end") == (f"{text} \ufffd end", "utf-8", False)
    assert decode(f"{text}€".encode()[:-1]).text == f"{text}\ufffd"


def test_a_stray_byte_in_a_sheet_leaves_its_labels(tmp_path):
    (tmp_path / "a.csv").write_bytes("id,label,note\na,négatif,".encode() + b"\xd4\n")
    assert read_sheet(tmp_path / "a.csv").column("label") == ["négatif"]


@pytest.mark.parametrize(("encoding", "text"), TEXTS.items())
@pytest.mark.parametrize(
    "before", ["", f"<!--{'x' * 9000}-->", '<!--<meta charset="koi8-r">-->'], ids=len
)
def test_a_declaration_counts_where_a_browser_would_take_it(encoding, text, before):
    found = decode(f'{before}<meta charset="{encoding}"><p>{text}'.encode(encoding))
    assert found.text.endswith(text) and not found.is_guess


@pytest.mark.parametrize(("encoding", "text"), TEXTS.items())
def test_a_page_that_was_saved_in_another_encoding_than_it_declares_is_right(encoding, text):
    assert decode(f'<meta charset="{encoding}"><p>{text}'.encode()).text.endswith(text)
    assert decode(f'<meta charset="utf-8"><p>{text}'.encode(encoding)).text.endswith(text)


def test_a_containers_charset_outranks_a_declaration_unless_it_is_unknown():
    page = '<meta charset="windows-1252">Да, мир'.encode("cp1251")
    assert decode(page, "windows-1251").text.endswith("Да, мир")
    assert decode(page, "no such").encoding == "windows-1252"
    assert decode("こんにちは".encode("iso-2022-jp"), "ISO-2022-JP").text == "こんにちは"


def test_a_short_old_text_is_a_guess_until_the_config_settles_it(tmp_path):
    guessed = read_one(tmp_path, "a.txt", "Très bien".encode("cp1252"))
    assert (guessed.text, guessed.encoding) == ("Très bien", "windows-1252")
    assert "guessed" in guessed.detail
    for encoding in ("mac_roman", "utf-8", "utf-16"):
        settled = read_one(tmp_path, "a.txt", "Très bien".encode(encoding), encoding="mac-roman")
        assert (settled.text, settled.detail) == ("Très bien", None)
    with pytest.raises(ValueError, match="no known encoding"):
        Documents(path="a", encoding="base64")


def test_a_class_name_is_never_guessed_at_in_silence(tmp_path):
    rows = [row | {"label": row["label"].replace("cats", "félins")} for row in invent_rows(30)]
    sheet = make_study(tmp_path, rows) / "labels.csv"
    sheet.write_bytes(sheet.read_text(encoding="utf-8").encode("mac_roman"))
    [finding] = run_steps(tmp_path).findings("guessed_encoding")
    assert finding["severity"] == "warning" and "labels.encoding" in finding["message"]
    make_study(tmp_path, rows, labels={"path": "labels.csv", "encoding": "mac-roman"})
    sheet.write_bytes(sheet.read_text(encoding="utf-8").encode("mac_roman"))
    outcome = run_steps(tmp_path)
    assert "félins" in set(outcome.table("predictions")["label"])
    assert not outcome.findings("guessed_encoding")


@pytest.mark.parametrize("text", list(TEXTS.values())[:3])
def test_text_that_was_garbled_before_it_was_saved_is_mended(tmp_path, text):
    garbled = text.encode().decode("whatwg-windows-1252")
    assert read_one(tmp_path, "a.html", f"<p>{garbled}</p><p>SÃO ½</p>").text == f"{text}\n\nSÃO ½"


@pytest.mark.parametrize("gap", range(490, 505))
def test_garbled_text_is_found_however_far_it_is_from_a_sound_accent(gap):
    page = f"<p>é{'x' * gap}</p><p>cafÃ©</p>\né\ncafÃ©"
    assert mend(page) == page.replace("Ã©", "é")


@pytest.mark.parametrize("gap", [999, 1000, 1001, 1999, 2000, 2001, 50_000])
def test_every_garbled_word_of_a_very_long_line_is_mended(gap):
    line = ("x" * gap).join(["", " cafÃ© ", " donâ€™t ", " Ã©tÃ© ", ""])
    assert mend(line) == line.encode("cp1252").decode()
