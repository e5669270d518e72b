import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from studies import configure, run_steps, write_sheet

from corpusmill import load_model
from corpusmill.cli import main
from corpusmill.corpus.language import identify
from corpusmill.corpus.language_model import likeliest_languages

GERMAN = "Der Hafen öffnet an Markttagen sehr früh, und die {} warten schon seit {} Stunden."
ENGLISH = "The harbour opens very early on market days, and the boats are waiting there."


def test_a_language_is_told_by_the_running_text_and_not_guessed_from_a_word():
    texts = [["Home", "Privacy policy", GERMAN], ENGLISH, "ok", "12 34", ""]
    assert identify(texts) == ["de", "en", None, None, None]


def test_many_texts_at_once_get_what_the_library_gives_each():
    library = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    whole = [GERMAN, ENGLISH, "Лука се отвара рано у пијачне дане", "港口在赶集日很早就开放"]
    texts = [text.lower()[:length] for text in whole for length in (9, 20, 200)]
    assert list(likeliest_languages(texts)) == [
        (name, pytest.approx(chance, abs=1e-4)) for name, chance in map(library.classify, texts)
    ]


def test_another_language_has_no_english_statistics_and_predict_tells_of_a_third(tmp_path, capsys):
    rows = [
        {
            "id": n,
            "text": GERMAN.format(word + " mine" * (n % 2), f"{n} {n + 1} {n + 2}"),
            "label": word,
        }
        for n, word in enumerate(["Boote", "Segelschiffe"] * 15)
    ]
    write_sheet(tmp_path / "a.csv", rows)
    configure(
        tmp_path, documents={"path": "a.csv"}, labels=None, report="full", models=["logistic"]
    )
    outcome = run_steps(tmp_path)
    assert outcome.table("documents")[["encoding", "language"]].value_counts().to_dict() == {
        ("utf-8", "de"): 30
    }
    assert "characters_per_word" in outcome.report
    assert not any(name in outcome.report for name in ("flesch", "syllable", "person_rate"))
    model = outcome.folder / "targets/label/model"
    with pytest.warns(UserWarning, match="learned from German.* in English: 1, of 2"):
        load_model(model).predict([GERMAN, ENGLISH])
    write_sheet(tmp_path / "b.csv", [{"key": "a", "body": GERMAN}])
    arguments = ["--id-column", "key", "--text-column", "body"]
    assert main(["predict", str(model), str(tmp_path / "b.csv"), *arguments]) == 0
    said = capsys.readouterr()
    assert "\na,ok," in said.out and not said.err
