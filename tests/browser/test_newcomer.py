"""What a first visitor is told, and what each view offers a lesson."""

import re

from playwright.sync_api import expect

from gcnviz.ui.lessons.offers import OFFERS, offer_of
from gcnviz.ui.manual.glossary import PATTERN, SYMBOLS, terms_in
from tests.browser.serving import serving
from tests.browser.visitor import VIEWS, Visitor

# The field's words. The list is kept apart from the glossary, which has to cover those in use.
JARGON = re.compile(
    r"\b(activ|adam|adjacen|auc|batch|bias|chebysh|coarse|convolut|cosine|cross-entropy|decay|degree"
    r"|diffpool|dirichlet|dropout|eigen|embed|entropy|epoch|fiedler|fourier|frequenc|gain|gradient"
    r"|hierarch|homophil|hop|hyperpar|impulse|k-means|kernel|laplac|layer|logit|loss|majority|mlp"
    r"|nmi|norm|overfit|pca|polynom|pool|receptive|regress|regulari|relu|renorm|residual|softmax"
    r"|sparse|spectr|stencil|t-test|tanh|tensor|unit|validat|varian[cs])[\w-]*",
    re.IGNORECASE,
)
SCHOOL_SIGNS = set("{}∪:=+−±/(),;[]|×→←≈≤∈⋆⋯′^~ˆ\u2061\u200b \xa0")
SYMBOLS_ON_THE_PAGE = """async () => {
    const { symbolsOf } = await import(new URL("_gcnviz/static/terms.js", location.href));
    return [...document.querySelectorAll(".katex")].flatMap(symbolsOf);
}"""
# These are there only with a second run, a validation part, that pooling, features or attention.
SOMETIMES = {"mlp_score", "validation_score", "spectral_score", "spectral", "Input"}
SOMETIMES |= {"Attention", "unevenness", "own_class", "own_class_of_mean"}
# These are there only on a set of graphs, or with a pooling that does not race at first.
SOMETIMES |= {"planted_auc", "random_auc", "Without", "Graphs", "Weights", "Kept", "MinCut"}
SOMETIMES |= {
    "cut_loss",
    *(name + end for name in ("attention", "top-k", "mincut") for end in ("", "_score")),
}
IN_OTHER_CASES = {
    "": {"Precision–recall"},
    "Embeddings": {"Level", "Vector"},
    "Inside a pooling": {"Accuracy"},
}


def assert_the_pictures_fit(page, view):
    main = page.get_by_test_id("stMain")
    pictures = main.locator("figure .area, .js-plotly-plot, .surface, .scene table").all()
    if view in ("Race", "On my graph"):  # The second chart is scrolled to, past the table.
        *pictures, scores, _, table = pictures
        assert scores.bounding_box()["height"] > 200
        pictures.append(table)
    for picture in pictures if view != "Why this answer?" else pictures[:3]:
        box = picture.bounding_box()
        assert box["height"] > 85, view
        assert box["y"] + box["height"] <= 720, view


def test_every_view_fits_a_projector_and_says_what_it_shows_in_terms_that_are_defined(visitor):
    """The sidebar is then out of sight, but its words are read too."""
    defined = {spelling for symbol in SYMBOLS for spelling in symbol.spellings} | SCHOOL_SIGNS
    page, text, symbols = visitor.page, "", set()
    page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open().press("Projector")
    for name, view in visitor.tour():
        assert_the_pictures_fit(visitor.settle().page, view)
        sentence = page.locator(".st-key-lead").inner_text()
        assert 8 < len(sentence.split()) < 40, (name, view)
        assert page.locator(".st-key-lead a").count(), (name, view)
        texts = page.locator("p:not(:has(.katex)), figcaption, .words, th").all_inner_texts()
        text += " ".join(["", *texts])
        symbols |= set(page.evaluate(SYMBOLS_ON_THE_PAGE))
    assert "Learning rate" in text
    assert min(len(set(JARGON.findall(text))), len(symbols)) > 40
    undefined = re.sub(PATTERN, "", text, flags=re.IGNORECASE)
    assert [undefined[each.start() :][:60] for each in JARGON.finditer(undefined)] == []
    assert {symbol for symbol in symbols - defined if not terms_in(symbol)} == set()


def test_the_first_screen_explains_itself_where_it_stands_and_links_to_the_manual(visitor):
    page = visitor.open().page
    expect(visitor.text("34 club members, 4 with a known group.")).to_contain_text(
        "A graph convolutional network guesses the other 30 from who is friends with whom"
    )
    note = page.locator(".explanation")
    for term, meaning in (
        ("Epoch", "One round of training"),
        ("majority", "commonest"),
        ("PCA", "shadow"),
    ):
        page.get_by_role("link", name=term, exact=True).first.click()
        expect(note).to_contain_text(meaning)
    page.locator(".katex").hover()
    expect(note).to_contain_text("ŶThe predictions")
    page.mouse.move(0, 0)
    expect(note).to_be_hidden()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Manual").click()
    expect(opened.value.get_by_role("heading", name="Your first ten minutes")).to_be_visible()
    opened.value.wait_for_function("document.images[0].naturalWidth > 1000")


def test_a_round_sends_a_message_each_way_on_every_edge_and_grows_the_tree(visitor):
    page = visitor.open("graph?View=Message passing").page
    visitor.type_in("Number of B", 7).view("mean").press("Next round")
    expect(page.locator(".message")).to_have_count(14)
    expect(visitor.settle().text("(3 + 7 + 4) / 3")).to_be_visible()
    page.locator("[data-node='3']").first.click()
    visitor.settle().page.keyboard.press(" ")
    expect(visitor.text("D has heard from 6 of 6 nodes")).to_be_visible()
    with visitor.second_person() as other:
        expect(other.text("D has heard from 6 of 6 nodes")).to_be_visible()
        expect(other.text("(4.67 + 4.67 + 4) / 3")).to_have_count(1)


def test_each_view_has_the_numbers_the_panels_and_the_buttons_that_it_offers(browser, tmp_path):
    views = [(page, view) for page in OFFERS if page != "lessons" for view in OFFERS[page]]
    assert set(views) == {(page.lower(), view) for page in VIEWS for view in VIEWS[page] or [""]}
    text = "title = 'All'\n"
    for page, view in views:
        quoted = " ".join(f"{{{{{name}}}}}" for name in {*offer_of(page, view).numbers} - SOMETIMES)
        link = f"{page}?graph=karate" + (f"&View={view}" if view else "")
        text += f"[[steps]]\nlink = '{link}'\nask = 'Has {quoted}'\nnotice = 'Answered'\n"
    (tmp_path / "all.toml").write_text(text, "utf-8")
    with serving("--lessons", tmp_path) as address:
        visitor = Visitor(browser, address).open("?lesson=all")
        onward = visitor.page.locator(".st-key-next button")
        for number, (page, view) in enumerate(views, 1):
            expect(visitor.text(f"{number} / {len(views)}")).to_be_visible()
            expect(visitor.settle().text("Has ")).not_to_contain_text("…")
            titles = visitor.page.locator(
                "figcaption b, .gtitle, [class*=pooled] strong"
            ).all_text_contents()
            for panel in {*OFFERS[page][view].panels} - SOMETIMES - IN_OTHER_CASES.get(view, set()):
                assert any(title.startswith(panel) for title in titles), (view, panel)
            for button in {*OFFERS[page][view].buttons} - {"Another set"}:
                expect(visitor.text(button)).to_be_attached()
            onward.click()
            expect(visitor.text("Answered")).to_be_visible()
            onward.click()
        visitor.context.close()
