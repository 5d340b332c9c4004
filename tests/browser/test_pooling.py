import re

from playwright.sync_api import expect

from gcnviz.figures.palette import class_colours
from gcnviz.figures.pooling.clusters import cluster_colours

SMALL = "pooling?graph=regions&graphs=40&side=3&epochs=15"


def test_the_race_runs_and_a_point_opens_its_graphs_hierarchy(visitor):
    visitor.open(SMALL).press("Play")
    visitor.wait_for_epoch(15)
    for name in ("mean", "max", "sum", "diffpool", "random"):
        expect(visitor.page.get_by_role("row", name=name)).to_contain_text("%")
    expect(visitor.text("on this split's test graphs")).to_be_visible()

    visitor.page.mouse.move(
        *visitor.settle().spots(visitor.picture("sum"), class_colours(2)[1])[-1]
    )
    name = visitor.page.get_by_role("tooltip").locator("b").inner_text()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    assert name != "graph 0"
    expect(visitor.picture(name.capitalize())).to_be_visible()

    visitor.view("Inside a pooling").wait_for_epoch(15)
    for title in (name.capitalize(), "Level 1", "Vector h", "C", "A′"):
        expect(visitor.picture(title).first).to_be_in_viewport(ratio=1)


def test_hovering_a_cluster_of_my_graph_lights_its_members_alone(visitor):
    visitor.open("pooling?graph=barbell").view("On my graph").slide("Clusters", -2).press("Play")
    visitor.wait_for_epoch(60)
    visitor.press("Pause")
    picture, (one, other) = visitor.settle().picture("Spectral"), cluster_colours(2)
    members, strangers = visitor.spots(picture, one), visitor.spots(picture, other)
    assert len(members) == len(strangers) == 9
    # The tooltip opens upwards, so from the highest node it hides no other.
    visitor.page.mouse.move(*min(members, key=lambda spot: spot[1]))
    assert visitor.settle().spots(picture, other) == []
    assert len(visitor.spots(picture, one)) >= 8


def test_one_click_repeats_the_race_over_seeds(visitor):
    visitor.open("pooling?graph=regions&graphs=20&side=2&epochs=2").press("Repeat over seeds")
    expect(visitor.text("25 of 25 runs")).to_be_visible()
    expect(visitor.text(re.compile(r"(Ahead|No clear difference).* over 5 seeds"))).to_be_visible()


def test_the_worked_example_answers_to_a_new_grouping(visitor):
    visitor.open(SMALL).view("By hand")
    expect(visitor.page.get_by_text("Collision: both give 0")).to_have_count(2)
    expect(visitor.text("Told apart: 5 and 50")).to_be_visible()
    visitor.press("Regroup")
    visitor.settle().press("Regroup")
    expect(visitor.text("Told apart: 2 and 20")).to_be_visible()


def test_close_numbers_are_written_until_they_differ(visitor):
    visitor.open("pooling?View=By hand&Set 1=1.00001&Set 2=1.00002")
    expect(visitor.page.get_by_text("Told apart: 1.00001 and 1.00002")).to_have_count(4)


def test_the_sidebar_names_the_racing_set_and_offers_one_on_which_hierarchy_does_not_pay(visitor):
    sidebar = visitor.open("pooling?Poolings=sum").page.get_by_test_id("stSidebar")
    expect(sidebar.get_by_text("Chains of four noisy grids")).to_be_visible()
    expect(sidebar.get_by_text("karate").filter(visible=True)).to_have_count(0)
    visitor.press("A set where hierarchy does not pay")
    expect(visitor.text("have a house")).to_be_visible()
    visitor.settle().view("Inside a pooling").choose("Look inside", "top-k")
    expect(visitor.text(re.compile(r"13 of 25, in \d+ piece"))).to_be_visible()
    visitor.view("By hand")
    expect(sidebar.get_by_text("Zachary's karate club")).to_be_visible()


def test_a_click_on_a_graphs_point_opens_it_for_every_view_and_for_a_second_person(visitor):
    visitor.open("layers?graph=motifs&graphs=20&epochs=5").train_to(5)
    visitor.page.mouse.move(*visitor.spots(visitor.picture("Graphs"), class_colours(2)[0])[0])
    name = visitor.page.get_by_role("tooltip").locator("b").inner_text()
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    for title in (name.capitalize(), "Layer 3", "Weights in sum", "Vector h"):
        expect(visitor.picture(title)).to_be_in_viewport(ratio=1)
    visitor.settle().view("Why this answer?")
    expect(visitor.text("A random ranking has")).to_be_visible()
    with visitor.second_person() as other:
        expect(other.picture(f"Influence in {name}")).to_be_visible()
    expect(visitor.type_in("Graph of the set", 0).picture("Influence in graph 0")).to_be_visible()
