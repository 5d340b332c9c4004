"""The manual as the app serves it, and its glossary."""

import re
from urllib.parse import urlsplit

import pytest

from gcnviz.settings import SETTINGS
from gcnviz.ui.lessons.files import read_lessons
from gcnviz.ui.lessons.offers import EVERYWHERE, OFFERS
from gcnviz.ui.manual import DOCS
from gcnviz.ui.manual.glossary import SYMBOLS, TERMS, explained, terms_in
from gcnviz.ui.manual.pages import CONTENTS, page
from gcnviz.ui.navigation import PAGES

LINK = "(_gcnviz/manual/glossary.md)"


def test_every_page_is_listed_and_its_links_and_pictures_lead_somewhere():
    assert {path.stem for path in DOCS.glob("*.md")} == set(CONTENTS)
    for name in CONTENTS:
        body = page(name).partition("<main>")[2]
        for target in map(urlsplit, re.findall(r'(?:href|src)="([^"]+)"', body)):
            file = target.path or f"{name}.md"
            assert (DOCS / file).is_file(), (name, file)
            assert not file.startswith(".."), (name, file)
            if target.fragment:
                assert f'id="{target.fragment}"' in page(file.removesuffix(".md")), (name, target)
    assert all(f"pictures/{name}.png" in page("pages") for name in PAGES)


def test_a_meaning_uses_only_the_terms_above_it_and_no_word_has_two():
    for place, term in enumerate(TERMS):
        assert [each.name for each in terms_in(term.meaning) if each in TERMS[place + 1 :]] == [], (
            term.name
        )
    for entries in (TERMS, SYMBOLS):
        spellings = [spelling for entry in entries for spelling in entry.spellings]
        assert len(spellings) == len(set(spellings)) > 40


def test_a_settings_help_uses_no_harder_terms_than_its_name():
    named = [each for each in SETTINGS.values() if each.help and terms_in(each.label)]
    assert len(named) > 15
    for option in named:
        hardest = max(map(TERMS.index, terms_in(option.label)))
        # A choice has to name its options.
        prose = re.sub("|".join(option.choices), "", option.help)
        assert [term.name for term in terms_in(prose) if term in TERMS[hardest + 1 :]] == [], (
            option.label
        )


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("Epochs, and one more epoch", f"[Epochs]{LINK}, and one more epoch"),
        ("a learning rate", f"a [learning rate]{LINK}"),
        ("epoch마다", f"[epoch]{LINK}마다"),
        *(
            (text, text)
            for text in (
                "a lossless tester",
                "$$\n\\mathrm{ReLU}\n$$",
                "```\nloss\n```",
                "[it][gcn]",
                "www.example.org/graph",
                "its “test score”",
            )
        ),
        (
            r"$\text{loss}$ `seed` **Layers** {{epoch}}",
            r"$\text{loss}$ `seed` **Layers** {{epoch}}",
        ),
        (
            "[a map](http://x/graph) :material/map: Go!test",
            "[a map](http://x/graph) :material/map: Go!test",
        ),
    ],
)
def test_only_the_first_mention_in_prose_is_linked(text, linked):
    assert explained(text) == linked


def test_the_manual_lists_each_views_numbers_and_its_example_lesson_has_no_fault(tmp_path, capsys):
    text = (DOCS / "teaching.md").read_text("utf-8")
    rows = re.findall(
        r"^\| (.+?) \| (.+) \|$", text.partition("### The views' numbers")[2], re.MULTILINE
    )
    listed = {
        view: set(re.findall(r"`(\w+)`", names))
        for views, names in rows
        for view in views.split(", ")
    }
    assert listed["any"] == set(EVERYWHERE.numbers)
    for name, views in OFFERS.items():
        for view, offer in views.items():
            if view != "Race":
                assert listed.get(view or name.capitalize(), set()) == set(offer.numbers), view
    (tmp_path / "example.toml").write_text(
        re.search(r"```toml\n(.+?)```", text, re.DOTALL)[1], "utf-8"
    )
    assert [step.is_checked for step in read_lessons(tmp_path)["example"].steps] == [True, True]
    assert capsys.readouterr().err == ""
