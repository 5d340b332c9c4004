"""A lecturer's own lesson: its faults, its questions, its graph, and a student's sheet."""

import io

import pandas as pd
import pytest

from gcnviz.errors import UserError
from gcnviz.figures.scene import Axis, ByValue, Chart, Drawing, Panel, Scene, Table
from gcnviz.graphs import edits
from gcnviz.graphs.generators import tiny
from gcnviz.sources.source import Source
from gcnviz.ui.lessons import marking
from gcnviz.ui.lessons.course import Course
from gcnviz.ui.lessons.files import read_lessons
from gcnviz.ui.lessons.format import Step, as_number
from gcnviz.ui.lessons.marking import Mark
from gcnviz.ui.lessons.progress import Progress
from gcnviz.ui.server.launch import Launch
from gcnviz.ui.session.controls import ShownControls
from gcnviz.ui.session.documents import Document
from gcnviz.ui.session.presentation import Presentation
from gcnviz.ui.session.tabs import Tab
from gcnviz.ui.session.workspace import Workspace


def write(folder, *steps, name="a"):
    """A step has a link, a question and an explanation, unless it gives its own."""
    text = 'title = "A"\n'
    for step in steps:
        usual = [
            f'{key} = "{value}"'
            for key, value in (("link", "/"), ("ask", "?"), ("notice", "!"))
            if f"{key} =" not in step
        ]
        text += "\n".join(["[[steps]]", *usual, step, ""])
    (folder / f"{name}.toml").write_text(text, "utf-8")
    return folder


def tab_on(folder):
    return Tab(Course(read_lessons(folder), Workspace(Document.of(Source("karate"), None))))


def drawn(tab):
    """The address once the page has taken the controls that are pending."""
    course = tab.course
    return tab.address(course.destination, ShownControls(dict(course.pending.values)))


def step_with(**keys):
    return Step(link="/", ask="?", notice="!", **keys)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ('link = "nowhere"', "no page 'nowhere'"),
        ('answer_link = "/"\nlink = "?graph=kora"', "no graph 'kora'"),
        ('ask = "{{acuracy}}"', "no number 'acuracy'"),
        ('link = "http://[x/"', "link: invalid IPv6 URL"),
        ('link = "graph?View=Edti"\nnumber = 2', "no view 'Edti'"),
        ("hide = ['Speed']", "no panel or control 'Speed'"),
        ("anser = 3", "anser: there is no such key"),
        ('number = "norm"', "no number 'norm'"),
        ("number = 1\ngoal.epoch = { at_most = 3 }", "only one of"),
        ("goal.test_score = { at_least = 90 }", "write a share as 0.9"),
        ("goal.test_score = { at_least = '__import__(1)' }", "at_least: input should be a valid"),
        ("goal.epoch = {}", "give at_least or at_most"),
        ("choices = ['a', 'b']\nright_choice = 3", "right_choice"),
        ("choices.en = [1, 2]\nchoices.ko = [1]\nright_choice = 1", "different numbers"),
        ("hide = ['Los']", r"no panel or control 'Los' \(perhaps 'Loss'\)"),
        ("controls = ['Kernel']", "no control 'Kernel'"),
        ("may_vary = ['lr']", "no setting or control 'lr'"),
        ("graph_file = 'none.csv'", "no file none.csv"),
        ("graph_file = '../secret.csv'", "not in the lesson's folder"),
        ("graph_file = 'empty.csv'", "empty.csv"),
    ],
)
def test_a_fault_stops_the_server_and_names_its_file_and_step(tmp_path, step, cause):
    (folder := tmp_path / "lessons").mkdir()
    (tmp_path / "secret.csv").write_text("source,target\na,b\n")
    (folder / "empty.csv").write_text("")
    with pytest.raises(UserError, match=f"a.toml, step 2.*{cause}"):
        read_lessons(write(folder, "", step))


def test_all_faults_are_reported_at_once_and_a_lesson_that_opened_before_still_does(
    tmp_path, capsys
):
    steps = ('link = "?layer=3&hidden=0"', 'link = "filters?Kernal=heat"\nnotice = "{{epoch}}"')
    assert "a" in read_lessons(write(tmp_path, *steps))
    assert capsys.readouterr().err.splitlines() == [
        "a.toml, step 1: its view has no setting or control 'layer' (perhaps 'layers').",
        "a.toml, step 1: hidden must be a whole number from 1 to 1,024, not '0'.",
        "a.toml, step 2: its view has no setting or control 'Kernal' (perhaps 'Kernel').",
        "a.toml, step 2: its view has no number 'epoch'.",
    ]
    (tmp_path / "b.toml").write_text("title = /")
    with pytest.raises(UserError, match=r"a.toml, step 1.*a.toml, step 2.*b.toml: it is not TOML"):
        read_lessons(tmp_path)


def test_the_shipped_lessons_have_no_fault_and_each_has_a_question_with_a_hint(capsys):
    for lesson in read_lessons().values():
        checked = [step for step in lesson.steps if step.is_checked]
        assert checked
        assert all(set(step.hint) == {"en", "ko"} for step in checked)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *((" 7 ", 7), ("−0.5", -0.5), ("0,5", 0.5), ("0,250", 0.25), ("1,250", 1250), (".5", 0.5)),
        *(("7/2", 3.5), ("90 %", 0.9), ("1e-3", 0.001), ("2e+03", 2000)),
        *(
            (text, None)
            for text in ("", "–", "seven", "2 1/2", "1/0", "1.2.3", "nan", "inf", "1e999999999")
        ),
    ],
)
def test_a_number_is_read_as_people_write_it(typed, number):
    assert as_number(typed) == number


@pytest.mark.parametrize(
    ("keys", "typed", "is_right"),
    [
        ({"number": 0.3, "tolerance": 0.1}, "0.4", True),
        ({"number": 0.3, "tolerance": 0.1}, "0.41", False),
        ({"number": 7}, "7.0", True),
        ({"number": 7}, "7.01", False),
        ({"number": "test_score"}, "93.3", True),
        ({"number": "0.5%"}, "0.5", True),
        ({"number": "90%"}, "9", False),
        ({"number": "reach"}, "1250", True),
        ({"number": "test_score", "tolerance": "1%"}, "93", True),
        ({"number": "test_score", "tolerance": "1%"}, "0.93", True),
        ({"number": "test_score", "tolerance": "1%"}, "92%", False),
    ],
)
def test_a_number_is_right_within_its_tolerance(keys, typed, is_right):
    facts = {"reach": "1,250", "test_score": "93.3%"}
    assert marking.of_number(step_with(**keys), typed, facts) == Mark(typed, is_right)


def test_reach_90_percent_is_not_met_at_20_nor_by_a_view_without_a_score():
    step = step_with(goal={"test_score": {"at_least": "90%"}, "epoch": {"at_most": 1000}})
    marks = [
        marking.of_goal(step, {"test_score": score, "epoch": epoch})
        for score, epoch in (("20.0%", "0"), ("90.0%", "1,000"), ("95.0%", "1,001"), ("–", "0"))
    ]
    assert [mark.is_right for mark in marks] == [False, True, False, False]
    assert marking.of_goal(step, {"epoch": "3"}) is None


def test_a_tick_takes_every_question_and_the_sheet_tells_how_it_went(tmp_path):
    course = tab_on(write(tmp_path, "number = 7", "ask = '=1+1'\nnumber = 2", "")).course
    course.go("a", 1)
    for mark in (Mark("6", False), Mark("=A1", False), Mark("7", True)):
        assert not course.is_revealed
        course.answer(mark)
    for number in (2, 3):
        course.go("a", number)
        course.reveal()
    assert (course.progress.tally("a"), course.progress.is_done("a")) == ((1, 2), False)
    course.go("a", 2)
    course.answer(Mark("2", True))

    restarted = Progress(course.lessons)
    restarted.note_reveal("a", 1)  # The address of an answer is opened before the browser reports.
    restarted.merge(course.progress.stored | {"junk": "{"})
    assert restarted.is_done("a")
    sheet = pd.read_csv(io.BytesIO(restarted.sheet("@me", "en")), dtype=str, keep_default_na=False)
    assert sheet.to_numpy().tolist() == [
        ["'@me", "a", "1", "?", "7", "yes", "3", "6 | =A1", "no"],
        ["'@me", "a", "2", "'=1+1", "2", "yes", "1", "", "yes"],
    ]
    rewritten = Progress(read_lessons(write(tmp_path, "ask = 'Another'\nnumber = 7")))
    rewritten.merge(course.progress.stored)
    assert rewritten.tally("a") == (0, 1)
    restarted.clear()
    restarted.merge(course.progress.stored)
    assert not restarted.has_begun


def test_an_answer_puts_back_what_may_not_vary_and_goes_when_that_changes_again(tmp_path):
    tab = tab_on(write(tmp_path, "link = 'filters?graph=ring&Order K=1'\nmay_vary = ['Order K']"))
    course = tab.course
    course.go("a")
    drawn(tab)
    tab.address("filters", ShownControls({"Order K": "4", "Kernel": "low-pass"}))
    course.reveal()
    assert course.pending.values == {"Order K": "4"}
    assert drawn(tab)["answer"] == "yes"
    assert "answer" in tab.address("filters", ShownControls({"Order K": "9"}))
    assert "answer" not in tab.address("filters", ShownControls({"Kernel": "low-pass"}))


def test_the_same_holds_for_someone_who_arrives_by_a_link_with_another_picture(tmp_path):
    tab = tab_on(write(tmp_path, "link = '?graph=ring&nodes=9&dropout=0.10'\nmay_vary = ['seed']"))
    own = {"lesson": "a", "answer": "yes", "graph": "ring", "nodes": "9", "dropout": "0.1"}
    for change in ({"seed": "3"}, {"nodes": "30"}, {"layers": "7"}, {"contrast": "yes"}):
        tab.go_to("train", own | change)
        assert ("answer" in drawn(tab)) == ("seed" in change), change
    tab.course.reveal()
    assert drawn(tab) == own | {"step": "1"}


def test_a_link_that_is_copied_after_an_answer_shows_that_answer(tmp_path):
    write(
        tmp_path, "link = '?graph=ring'\nanswer_link = '?graph=ring&layers=5'\nanswer_plays = true"
    )
    one = tab_on(tmp_path)
    one.course.go("a")
    one.course.reveal()
    for link in (drawn(one), {"lesson": "a", "answer": "yes"}):
        other = tab_on(tmp_path)
        other.go_to("train", link)
        course = other.course
        assert (course.is_revealed, course.pending.starts_playing) == (True, True)
        assert (course.workspace.settings.layers, drawn(other)) == (5, drawn(one))


def test_a_lesson_brings_its_own_graph_and_no_link_names_that(tmp_path):
    (tmp_path / "calls.csv").write_text("source,target\nash,elm\nelm,oak\noak,yew\n")
    (tmp_path / "kinds.csv").write_text("id,class\nash,x\nelm,x\noak,y\nyew,y\n")
    write(
        tmp_path, "graph_file = 'calls.csv'\nnode_file = 'kinds.csv'\nlink = '?layers=4&node=oak'"
    )
    one, other = tab_on(tmp_path), tab_on(tmp_path)
    one.course.go("a")
    one.course.workspace.configure({"hidden": 5})
    link = drawn(one)
    assert link == {"lesson": "a", "step": "1", "layers": "4", "hidden": "5"}
    other.go_to("train", link)
    workspace = other.course.workspace
    assert (workspace.graph.names, workspace.viewpoint.selected) == (
        ["ash", "elm", "oak", "yew"],
        "oak",
    )
    assert workspace.settings == one.course.workspace.settings
    assert Launch.of(Source("karate"), None, tmp_path).shows_a_file


def test_two_graph_files_of_one_name_are_told_apart_and_an_edit_strays(tmp_path):
    for folder, edges in (("one", "a,b\nb,c"), ("two", "a,b\nb,c\nc,d")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "e.csv").write_text(f"source,target\n{edges}\n")
    steps = (f"graph_file = '{name}/e.csv'\nmay_vary = []" for name in ("one", "two"))
    tab = tab_on(write(tmp_path, *steps))
    course = tab.course
    for number in (1, 2):
        course.go("a", number)
        drawn(tab)
        assert (course.is_on_its_view, course.has_strayed) == (True, False)
    course.workspace.edit(edits.connect(course.workspace.graph, "a", "d"))
    assert (course.is_on_its_view, course.has_strayed) == (True, True)


def test_a_goal_does_not_count_on_an_easier_graph(tmp_path):
    tab = tab_on(write(tmp_path, "link = '?graph=ring'\ngoal.test_score = { at_least = 0.9 }"))
    tab.course.go("a")
    drawn(tab)
    assert tab.course.is_on_its_view
    tab.course.workspace.open(Source("barbell"))
    drawn(tab)
    assert not tab.course.is_on_its_view


def test_a_step_hides_panels_by_their_first_words():
    drawing, paint = Drawing.of(tiny()), ByValue.of("", tiny().degrees)
    panels = tuple(
        Panel(title, drawing, paint, "a note") for title in ("Graph", "Layer 1", "Layer 12")
    )
    charts = tuple(Chart(title, Axis(""), Axis(""), ()) for title in ("Loss", "Accuracy"))
    scene = Scene(panels, 2, True, charts, tables=(Table((), ()),), readout="7")

    def left(*hidden):
        found = Presentation(False, hidden=hidden).trimmed(scene)
        return [each.title for each in (*found.panels, *found.charts)], found

    assert left("layer 1", "Loss")[0] == ["Graph", "Layer 12", "Accuracy"]
    titles, bare = left("Layer", "charts", "table", "caption")
    assert (titles, bare.hero, bare.columns) == (["Graph"], False, 1)
    assert (bare.tables, bare.readout, bare.panels[0].note) == ((), "", "")
