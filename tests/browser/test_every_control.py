"""Every control of every view is set, and a second person then opens the address."""

import re

import pytest
from playwright.sync_api import expect

from gcnviz.ui.lessons.faults import faults_in
from gcnviz.ui.lessons.format import Lesson
from tests.browser.visitor import VIEWS

# These belong to the open graph, and not to a view. tests/ui/test_links.py has their links.
LEFT_ALONE = {"Graph", "View", "Find nodes"}
# Train sets these, and they are the same controls on each view of Layers.
OF_THE_MODEL = {"Task", "Layers", "Width", "Learning rate", "Without the graph"}
# These decide which other controls there are, so they go last.
SWITCHES = ("Task", "Comparison", "Race on")
STARTS = {"Compare": "&Comparison=Your own", "Layers": "&hidden=12"}
STARTS |= {"Race": "&Poolings=mean&Race on=motifs", "Inside a pooling": "&Poolings=mean"}
CONTROLS = ", ".join(
    [
        *(f"input[type={kind}]" for kind in ("text", "number", "checkbox", "range")),
        *("input[role=combobox]", ".transport select", "[role=radiogroup]"),
    ]
)
READ = """(elements) => elements
    .filter((each) => (each.closest("[data-testid], .transport") ?? each).checkVisibility())
    .map((each) => {
        const chosen = each.closest("[data-testid=stMultiSelect]")?.innerText
            ?? each.querySelector("[aria-checked=true]")?.textContent;
        const value = chosen ?? (each.type === "checkbox" ? each.checked : each.value);
        return [each.ariaLabel, each.role ?? each.type, String(value), each.disabled];
    })"""


def controls(visitor):
    found = visitor.page.locator(CONTROLS).evaluate_all(READ)
    return {label: (kind, value) for label, kind, value, is_off in found if not is_off}


def words(visitor):
    """What the pictures say of themselves, but for timings and what a map has settled to."""
    page = visitor.page
    said = page.locator(".scene, [data-testid=stMain] p, [data-testid=stCode]").all_inner_texts()
    named = page.locator("canvas[aria-label]").evaluate_all(
        "all => all.map((each) => each.ariaLabel)"
    )
    return [re.sub(r"[\d.]+ m?s\b|(?<=map of ).*", "", each) for each in [*said, *named]]


def change(visitor, label, kind, value):
    control = visitor.page.locator(f'[aria-label="{label}"]').and_(visitor.page.locator(CONTROLS))
    if kind == "radiogroup":
        control.get_by_role("radio", checked=False).last.click()
    elif kind == "combobox":
        visitor.open_list(control)
        visitor.page.get_by_role("option", selected=False).filter(
            has_not_text="Select all"
        ).first.click()
        visitor.page.keyboard.press("Escape")
    elif kind == "select-one":
        control.select_option(index=0)
    elif kind in ("checkbox", "switch"):
        control.dispatch_event("click")
    elif kind == "range":
        control.press("ArrowLeft" if value == control.get_attribute("max") else "ArrowRight")
    else:
        if kind == "text":
            typed = value.rsplit(",", 1)[0] if "," in value else f"{value} 1"
        elif control.get_attribute("step") in ("1", None):
            typed = str(int(value or 0) + 1)
        else:
            typed = f"{float(value) / 2 or 0.25:g}"
        control.fill(typed)
        control.press("Enter")
    visitor.settle()


def set_everything(visitor, left_alone):
    """Return the labels of the controls that were set."""
    done = []
    while left := {k: v for k, v in controls(visitor).items() if k not in (*left_alone, *done)}:
        label = min(left, key=lambda each: each in SWITCHES)
        change(visitor, label, *left[label])
        assert controls(visitor).get(label) != left[label], label
        done.append(label)
    return done


def unfold(visitor, folds):
    for fold in visitor.page.locator("summary").filter(has_text=folds).all():
        fold.click()
        visitor.settle()


def assert_a_second_person_sees_the_same(visitor, folds):
    """And a lecturer can paste the address into a lesson."""
    step = {"link": visitor.settle().page.url, "ask": "?", "notice": "!"}
    assert list(faults_in(Lesson(title="A", steps=[step]))) == []
    with visitor.second_person() as other:
        unfold(other, folds)
        expect(other.text("left out")).to_be_hidden()
        assert controls(other.settle()) == controls(visitor)
        assert words(other) == words(visitor)


@pytest.mark.parametrize(
    ("page", "view"), [(page, view) for page, views in VIEWS.items() for view in views or [""]]
)
def test_the_address_holds_every_control(visitor, page, view):
    # With a single graph open, the race has settings of its own, which only one view need try.
    graph = "regions&graphs=20&side=2" if view == "Inside a pooling" else "karate"
    query = f"&View={view}" if view else ""
    query += STARTS.get(page) or STARTS.get(view, "")
    visitor.open(f"{page.lower() * (page != 'Train')}?graph={graph}{query}")
    folds = re.compile("Export" if page == "Layers" else "More settings|Racing beside")
    unfold(visitor, folds)
    left_alone = {*LEFT_ALONE, *(OF_THE_MODEL if page == "Layers" else ())}

    done = set_everything(visitor, {*left_alone, *SWITCHES})
    for button in visitor.page.get_by_role("button", name="Shuffle the").all():
        button.click()
    for button in visitor.settle().button("Map").all():
        button.click()
    for picture in visitor.settle().page.locator("canvas[tabindex]").all()[:1]:
        for key in ("ArrowRight", "ArrowRight", "Enter", "Tab"):
            picture.press(key)
    assert done or page == "Graph"
    assert_a_second_person_sees_the_same(visitor, folds)

    for label in SWITCHES:
        if label not in left_alone and (control := controls(visitor).get(label)):
            change(visitor, label, *control)
            assert_a_second_person_sees_the_same(visitor, folds)
