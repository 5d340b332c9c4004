"""What the Upload dialog is given to show."""

from dataclasses import replace

import pytest

from gcnviz.project.file import reading_of
from gcnviz.sources.files.question import Question
from gcnviz.sources.preview import after_choosing, preview
from tests.examples import named_edges
from tests.sources.samples import (
    CLEAN,
    EDGE_ROWS,
    GRAPHML,
    NODE_ROWS,
    NODES,
    TRIANGLE,
    lines,
    read,
    source_of,
    workbook,
)


def shown(*arguments, **choices):
    return preview(reading_of(source_of(*arguments, **choices)))


def taken(seen):
    return {role: each.taken for role, each in seen.choices.items() if each.taken is not None}


def after(source, *steps):
    for role, value in steps:
        source = replace(source, choices=after_choosing(reading_of(source), role, value))
    return source


def test_a_preview_shows_the_rows_and_the_roles():
    seen = shown("Calls\nweight;to;from\n1,5;Bob;Ann\n2;Cy;Bob\n", nodes=NODES)
    assert seen.edges.to_numpy().tolist() == [["1,5", "Bob", "Ann"], ["2", "Cy", "Bob"]]
    assert seen.nodes.loc["Dee"].tolist() == ["", "60", "y"]
    assert taken(seen) == {
        "from": "from",
        "to": "to",
        "weight": "weight",
        "header": True,
        "bipartite": False,
        "format": "edges",
        "id": "id",
        "label": "class",
        "features": "age,team",
        "split": "none",
        "name": "none",
        "missing": "none",
    }


@pytest.mark.parametrize(
    ("content", "nodes"),
    [
        (CLEAN, NODES.replace("age", '"age, in years"')),
        (CLEAN, NODES.replace("Dee,,", "Dee,unknown,")),
        (CLEAN.partition("\n")[2], None),
        (GRAPHML, None),
        (workbook(Links=EDGE_ROWS, People=NODE_ROWS), None),
    ],
    ids=["tables", "a marker", "no header", "GraphML", "workbook"],
)
def test_passing_a_preview_s_choices_back_changes_nothing(content, nodes):
    chosen = read(content, nodes=nodes, **taken(shown(content, nodes=nodes)))
    assert named_edges(chosen) == TRIANGLE
    assert chosen.content_key == read(content, nodes=nodes).content_key


def test_a_file_that_fails_still_shows_its_rows_so_that_the_roles_can_be_mended():
    content = CLEAN.replace("1.5", "close")
    seen = shown(content, nodes=NODES)
    assert "line 2, has the weight 'close'" in str(seen.outcome)
    assert (len(seen.edges), taken(seen)["label"], taken(seen)["weight"]) == (3, "class", "weight")
    assert after(source_of(content, nodes=NODES), ("weight", "none")).load().edge_count == 3


def test_a_role_that_cannot_be_followed_is_shown_as_the_guess():
    seen = shown(CLEAN, nodes=NODES, to="nowhere")
    assert "no column 'nowhere'" in str(seen.outcome)
    assert (taken(seen)["to"], taken(seen)["label"]) == ("target", "class")


def test_a_role_in_question_has_no_value_and_hides_nothing_else():
    seen = shown(workbook(May=EDGE_ROWS, June=EDGE_ROWS))
    assert isinstance(seen.outcome, Question)
    assert (seen.choices["sheet"].options, seen.choices["sheet"].taken) == (("May", "June"), None)
    assert len(seen.edges) == 3


def test_a_column_of_numbers_to_predict_is_shown_as_the_class_column():
    assert taken(shown(CLEAN, nodes=NODES.replace("30", "30.5"), label="age"))["label"] == "age"


def test_the_classes_are_counted_so_that_a_stray_one_is_seen():
    seen = shown(CLEAN, nodes=lines("id,class / Ann,design / Bob,design. / Cy,design / Dee,?"))
    assert (seen.classes, taken(seen)["missing"]) == ({"design": 2, "design.": 1}, "?")


def test_some_names_are_shown_in_the_encoding_that_is_taken():
    content = lines("from,to / Muñoz,Søren / Søren,Ann").encode("cp1252")
    assert shown(content, encoding="cp1252").odd_words == ["Muñoz", "Søren"]
    assert shown(content, encoding="cp1250").odd_words == ["Muńoz", "Sřren"]
    assert "choose another encoding" in str(shown(content, encoding="hex").outcome)
    assert "encoding" not in shown(content.decode("cp1252")).choices


def test_the_ends_stay_in_their_columns_when_the_header_is_switched():
    source = source_of(lines("x,a,b / y,b,c / x,c,d"))
    steps = [("from", "column 2"), ("to", "column 3"), ("header", True)]
    assert set(named_edges(after(source, *steps).load())) == {("b", "c"), ("c", "d")}
    assert after(source, *steps, ("header", False)).load().names == ["a", "b", "c", "d"]


def test_another_sheet_forgets_the_columns_of_the_last():
    book = workbook(May=EDGE_ROWS, June=[["a", "b", "weight"], ["x", "y", 2]])
    source = after(source_of(book), ("sheet", "May"), ("from", "target"), ("sheet", "June"))
    assert named_edges(source.load()) == {("x", "y"): 2}
