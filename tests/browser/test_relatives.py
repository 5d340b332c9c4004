"""Attention, the formula that lights its numbers, and two graphs to tell apart."""

import re

from playwright.sync_api import expect


def test_attention_is_drawn_as_it_is_learned_and_a_symbol_lights_its_numbers(visitor):
    page = visitor.open("layers?View=Arithmetic&node=16").choose_model("GAT").page
    expect(visitor.picture("Attention of 16")).to_be_visible()
    expect(visitor.text("Untrained, this head is")).to_be_visible()
    said = visitor.train_to(300).page.locator(".readout")
    expect(said).to_contain_text(re.compile(r"^This head is \d+% away .* against the mean's 79.5%"))
    page.locator(".formula").get_by_text("αᵥᵤ").hover()
    shares = page.locator("td.lit").all_inner_texts()
    assert (len(shares), round(sum(map(float, shares)), 2)) == (3, 1)
    page.get_by_role("cell", name="tanh", exact=True).hover()
    expect(page.locator(".formula .lit")).to_have_text(["tanh", "h′ᵥ"])


def test_an_edit_to_one_of_a_pair_changes_the_verdict_and_reaches_a_second_person(visitor):
    visitor.open("graph?View=Telling graphs apart&Pair=Hexagon and triangles&Edit=First graph")
    expect(visitor.text("no message passing tells them apart")).to_be_visible()
    visitor.press("Draw")
    visitor.page.locator(".surface").click(position={"x": 20, "y": 80})
    expect(visitor.text("their colours differ")).to_be_visible()
    expect(visitor.text("34 nodes, 78 edges")).to_be_visible()
    with visitor.second_person() as other:
        expect(other.picture("First graph")).to_have_accessible_name("First graph: 7 points, by")
    visitor.press("Put both back")
    expect(visitor.text("no message passing tells them apart")).to_be_visible()
