"""Doing the lessons as a student does."""

import io
import re
import tomllib

import pandas as pd
import pytest
from playwright.sync_api import expect

from gcnviz.ui.lessons.files import SHIPPED, read_lessons
from gcnviz.ui.lessons.format import query_of
from tests.browser.serving import serving
from tests.browser.visitor import HeldSocket, Visitor

LESSONS = read_lessons()
WORDS = tomllib.loads((SHIPPED.parent / "words.toml").read_text("utf-8"))


def three_rounds(visitor):
    for _ in range(3):
        visitor.press("Next round")
        visitor.settle()


# How to get each question right that is not a choice: a number to type, or something to do.
SOLUTIONS = {
    ("00-message-passing", 1): "10",
    ("00-message-passing", 2): three_rounds,
    ("00-message-passing", 5): lambda visitor: visitor.train_to(300),
    ("01-grid", 2): "2",
    ("03-fourier", 1): lambda visitor: visitor.page.get_by_role("slider").press("End"),
    ("04-chebyshev", 1): lambda visitor: visitor.slide("Order K", 4),
    ("07-depth", 1): "5",
    ("12-attention", 1): "1",
    ("14-neighbours-mislead", 2): lambda visitor: visitor.choose_model("GraphSAGE").train_to(200),
}


def card_of(visitor):
    return visitor.page.locator(".st-key-lesson")


def answer(visitor, name, number, language, *, rightly):
    step, card = LESSONS[name].steps[number - 1], card_of(visitor)
    if step.choices:
        place = step.right_choice - 1 if rightly else step.right_choice % len(step.choices["en"])
        card.get_by_role("radio", name=step.choices[language][place], exact=True).click()
        return
    solution = SOLUTIONS[name, number]
    if isinstance(solution, str):
        card.get_by_role("textbox").fill(solution if rightly else "3")
    elif rightly:
        solution(visitor)
    visitor.settle().press(WORDS["check"][language])


def opening(text):
    """Its longest stretch of plain words."""
    return max(re.split(r"\{\{.+?\}\}|\*\*", text), key=len).strip()


def walk(name, language):
    """The first lesson has every kind of question, and stands for the others in Korean."""
    is_usual = language == "en" or name == "00-message-passing"
    return pytest.param(name, language, marks=() if is_usual else pytest.mark.exhaustive)


@pytest.mark.parametrize(
    ("name", "language"), [walk(name, language) for language in ("en", "ko") for name in LESSONS]
)
def test_a_lesson_with_wrong_answers_gets_hints_and_with_right_ones_its_tick(
    student, name, language
):
    visitor = student.go("Lessons").view("English" if language == "en" else "한국어")
    lesson, card, page = LESSONS[name], card_of(visitor), visitor.page
    if (clearing := page.get_by_role("button", name=WORDS["clear"][language])).count():
        clearing.click()
        visitor.press(WORDS["really_clear"][language])
    entry = page.get_by_role("button", name=lesson.title[language])
    expect(entry).to_contain_text("play_circle")
    entry.click()
    for number, step in enumerate(lesson.steps, 1):
        expect(card).to_contain_text(f"{number} / {len(lesson.steps)}")
        visitor.settle()
        for control in re.findall(r"\*\*(.+?)\*\*", step.ask[language]):
            shown = page.get_by_test_id("stMain").get_by_text(control).filter(visible=True)
            assert shown.count() > 1, control
        if step.is_checked:
            answer(visitor, name, number, language, rightly=False)
            expect(card).to_contain_text(WORDS["wrong"][language])
            expect(card).to_contain_text(opening(step.hint[language]))
            expect(card).not_to_contain_text(opening(step.notice[language]))
            answer(visitor.settle(), name, number, language, rightly=True)
            expect(card).to_contain_text(WORDS["right"][language])
        else:
            card.locator(".st-key-next button").click()
        expect(card).to_contain_text(opening(step.notice[language]))
        expect(visitor.settle().page.get_by_role("alert")).to_have_count(0)
        for sign in ("…", WORDS["elsewhere"][language], WORDS["strayed"][language]):
            expect(card).not_to_contain_text(sign)
        if view := query_of(step.link).get("View"):
            expect(page.get_by_role("radio", name=view)).to_be_checked()
        card.locator(".st-key-next button").click()
    expect(entry).to_contain_text("check")


def test_a_lesson_whose_answer_was_shown_and_never_given_gets_no_tick(visitor):
    name, card = "04-chebyshev", card_of(visitor)
    visitor.open(f"?lesson={name}")
    answer(visitor, name, 1, "en", rightly=False)
    for _ in range(2 * len(LESSONS[name].steps)):
        visitor.settle()
        card.locator(".st-key-next button").click()
    entry = visitor.page.get_by_role("button", name=LESSONS[name].title["en"])
    expect(entry).to_contain_text("play_circle")


def test_a_report_that_crosses_a_step_does_not_bring_back_the_controls_of_the_last(visitor):
    socket, onward = HeldSocket(visitor.page), card_of(visitor).locator(".st-key-next button")
    visitor.open("?lesson=10-diffpool&step=3&answer=yes")
    socket.hold()
    onward.click()
    visitor.page.get_by_role("combobox", name="Speed").select_option("Full speed")
    socket.pass_all(visitor.page, at_least=2)
    expect(card_of(visitor)).to_contain_text("4 / 7")
    visitor.settle().settle()
    onward.click()
    expect(card_of(visitor)).to_contain_text(opening(LESSONS["10-diffpool"].steps[3].notice["en"]))


def test_a_lessons_numbers_follow_the_slider_and_a_link_has_both_and_the_answer(visitor):
    visitor.open("?lesson=04-chebyshev&lang=ko").press("정답 보기")
    visitor.settle().slide("Order K", -2)
    expect(visitor.text("K = 3에서는 node 34개 중 18개에")).to_be_visible()
    with visitor.second_person() as other:
        expect(other.text("K = 3 reaches 18 of 34 nodes from node 16")).to_be_visible()
        expect(other.text("K = 3에서는 node 34개 중 18개에")).to_be_visible()
    expect(visitor.reload().text("K = 3에서는 node 34개 중 18개에")).to_be_visible()


def test_an_answer_never_stands_above_a_picture_that_it_is_not_true_of(visitor):
    visitor.open("?lesson=09-global-pooling").choose("Example", "Mean loses the count")
    expect(visitor.text("Told apart")).to_be_hidden()
    visitor.press("Show the answer")
    claim = visitor.settle().text("both sums are 0")
    expect(claim).to_be_visible()
    expect(visitor.page.get_by_text("Collision: both give 0")).to_have_count(2)
    visitor.choose("Example", "Max loses all but one")
    expect(claim).to_be_hidden()
    visitor.go("Spectrum")
    expect(visitor.text("not on the screen")).to_be_visible()


def test_a_number_that_the_student_edits_changes_the_right_answer(visitor):
    visitor.open("?lesson=00-message-passing")
    expect(visitor.button("Next round")).to_be_hidden()
    visitor.page.keyboard.press(" ")
    visitor.type_in("Number of D", -20)
    for typed, said in (("ten", "Type a number"), ("10", "Not yet"), ("−12", "C holds −12")):
        card_of(visitor).get_by_role("textbox").fill(typed)
        visitor.page.keyboard.press("Enter")
        expect(visitor.text(said)).to_be_visible()
    expect(visitor.settle().text("4 + 3 + 1 + (−20)")).to_be_visible()


def test_answers_outlive_the_tab_and_go_on_a_sheet_until_they_are_cleared(visitor):
    visitor.open("?lesson=09-global-pooling")
    for rightly in (False, True):
        answer(visitor.settle(), "09-global-pooling", 1, "en", rightly=rightly)
    expect(visitor.text("Right.")).to_be_visible()
    visitor.settle().page.evaluate("sessionStorage.clear()")
    expect(visitor.open("lessons").text("1 / 1 right")).to_be_visible()
    visitor.page.get_by_role("textbox").fill("Student 17")
    visitor.page.keyboard.press("Enter")
    (row,) = pd.read_csv(io.BytesIO(visitor.settle().download("Download my answers"))).to_dict(
        "records"
    )
    assert (row["student"], row["answer"], row["right"], row["tries"]) == (
        "Student 17",
        "Mean and sum",
        "yes",
        2,
    )
    visitor.page.get_by_role("button", name="Clear my answers").click()
    visitor.press("Yes, clear them all")
    visitor.settle().page.evaluate("sessionStorage.clear()")
    expect(visitor.open("lessons").text("1 / 1 right")).to_be_hidden()


def test_a_lecturers_step_has_its_own_graph_and_its_controls_in_the_card(browser, tmp_path):
    (tmp_path / "ring.csv").write_text("source;target\nash;elm\nelm;oak\noak;yew\nyew;ash\n")
    (tmp_path / "kinds.csv").write_text("id,class\nash,x\nelm,x\noak,y\nyew,y\n")
    (tmp_path / "week.toml").write_text(
        "title = 'Week 1'\n[[steps]]\nlink = '/'\ngraph_file = 'ring.csv'\n"
        "node_file = 'kinds.csv'\n"
        "ask = 'Set **Layers**. It has {{nodes}} nodes.'\nnotice = '!'\ncontrols = ['dropout']\n"
        "hide = ['Loss', 'Learning rate']\nhide_until_answer = ['Play']\n"
    )
    with serving("--lessons", tmp_path, "--public-url", "http://127.0.0.1") as address:
        visitor = Visitor(browser, address).open("?lesson=week")
        card = card_of(visitor)
        expect(card).to_contain_text("It has 4 nodes")
        expect(card.get_by_role("spinbutton")).to_have_count(2)
        for hidden in (
            visitor.button("Play"),
            visitor.text("Learning rate"),
            visitor.picture("Loss"),
        ):
            expect(hidden).to_be_hidden()
        visitor.type_in("Layers", 4).press("What to notice")
        expect(visitor.button("Play")).to_be_visible()
        assert not re.search("ring|csv|ash", visitor.settle().page.url)
        with visitor.second_person() as other:
            expect(other.picture("Layer 4")).to_have_accessible_name(re.compile("4 points"))
        visitor.context.close()
        assert visitor.errors == []
