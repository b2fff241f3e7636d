import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw

SBP = cw.SBP((("a", "b"), ("c", "d")))
CHOICE = cw.ask.choice("Which?", ["this", "that"], "this")
QUESTIONS = [CHOICE, cw.ask.sign("a", "b"), cw.ask.total("sum", "Use the sum.")]


def exercise(student, **arguments):
    """The seed chooses the effects, so the sign differs between students."""
    return cw.exercise(cw.simulate(student, sbp=SBP, noise=0.1), ask=QUESTIONS, **arguments)


def true_sign(student):
    slopes = cw.simulate(student, sbp=SBP).log_coefficients
    return "Positive" if slopes["a"] > slopes["b"] else "Negative"


def hand_in(file, student, choice="this", sign="Positive", total=None):
    file.parent.mkdir(exist_ok=True)
    app = exercise(student)
    app.answer(2, sign)
    app.answer(1, choice)
    if total:
        app.total = total
        app.answer(3)
    return app.save(file)


CLASS = ["Ada", "Ben", "Cy", "Di", "Eli"]


@pytest.fixture(scope="module")
def handed_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    hand_in(folder / "ada.json", "Ada", total="sum")
    hand_in(folder / "upload 17" / "answers.json", "Ben", choice="that")
    hand_in(folder / "x.json", "Cy", choice="that", total="sum")
    hand_in(folder / "Di.json", "Di", choice="that")
    return folder


@pytest.fixture
def folder(handed_in, tmp_path):
    return shutil.copytree(handed_in, tmp_path / "class")


def test_each_file_is_marked_against_its_own_simulation(folder):
    signs = [true_sign(student) == "Positive" for student in CLASS[:4]]
    assert len(set(signs)) == 2
    marks = cw.mark(folder, exercise("the teacher"))
    assert marks.students[2].tolist() == signs
    assert marks.students.loc["Ben", "file"] == "upload 17/answers.json"
    assert marks.students["score"].tolist() == [
        x + y for x, y in zip([2, 0, 1, 0], signs, strict=True)
    ]
    assert marks.questions["share_right"].is_monotonic_increasing
    assert marks.questions.loc[1].tolist() == ["Which?", 0.25, 1, 3, 0, "“that” (3 students)"]
    assert marks.questions.loc[3, ["right", "wrong", "unanswered"]].tolist() == [2, 0, 2]
    assert marks.problems.empty
    by_function = cw.mark(folder, exercise, CLASS)
    assert by_function.answers.equals(marks.answers)
    assert by_function.missing == ("Eli",)
    assert "No mark for 'Eli'" in repr(by_function)


def edit(source, target, change):
    content = json.loads(source.read_text("utf-8"))
    change(content)
    target.write_text(json.dumps(content))


def test_bad_files_are_named_and_stop_nothing(folder):
    before = cw.mark(folder, exercise("anyone"))
    shutil.copy(folder / "Di.json", folder / "Eli.json")
    (folder / "cut.json").write_text((folder / "ada.json").read_text()[:99])
    (folder / "empty.json").touch()
    (folder / "<b>essay.docx").write_bytes(b"PK\xff")
    shutil.copytree(folder / "upload 17", folder / ".ipynb_checkpoints")
    cw.exercise(cw.simulate("Eli", sbp=SBP), ask=cw.ask.sign()).save(folder / "week 2.json")
    edit(folder / "x.json", folder / "y.json", lambda x: x["exercise"].update(student="Eli"))
    edit(folder / "x.json", folder / "z.json", lambda x: x["answers"].update({"Which?": [[1]]}))
    contents = {file: file.read_bytes() for file in folder.rglob("*.json")}
    marks = cw.mark(folder, exercise("anyone"))
    expected = {
        "<b>essay.docx": "not a saved analysis",
        "Eli.json": "second file of 'Di', for whom 'Di.json' counts",
        "cut.json": "damaged",
        "empty.json": "empty",
        "week 2.json": "another exercise",
        "y.json": "not the simulation of the student that it names",
        "z.json": "do not suit their questions",
    }
    assert list(marks.problems.index) == list(expected)
    assert all(words in marks.problems[file] for file, words in expected.items())
    assert marks.answers.equals(before.answers)
    assert "<b>essay" not in marks._repr_html_()
    assert contents == {file: file.read_bytes() for file in folder.rglob("*.json")}


def test_a_mark_written_into_a_file_counts_for_nothing(folder):
    before = cw.mark(folder, exercise("anyone")).answers
    file = folder / "Di.json"
    edit(file, file, lambda x: x.update(right=True, score=3, marks={"Which?": True}))
    assert cw.mark(folder, exercise("anyone")).answers.equals(before)


def test_a_register_finds_strangers_and_files_that_name_nobody(folder):
    edit(folder / "x.json", folder / "x.json", lambda x: x["exercise"].pop("student"))
    edit(folder / "ada.json", folder / "ada.json", lambda x: x["exercise"].pop("student"))
    assert list(cw.mark(folder, exercise("anyone")).files.index) == ["Ben", "Di", "ada"]
    marks = cw.mark(folder, exercise("anyone"), ["ADA", "Cy", "Di"])
    assert list(marks.files.index) == ["ADA", "Cy", "Di"]
    assert "It names 'Ben'" in marks.problems["upload 17/answers.json"]


def test_on_shared_data_a_file_is_known_by_its_name(tmp_path):
    data = cw.simulate(1, sbp=SBP).data
    app = cw.exercise(data, SBP.parts, "response", ask=CHOICE)
    assert "0 students" in repr(nobody := cw.mark(tmp_path, app))
    assert nobody.questions.empty
    assert nobody.students.empty
    app.answer(1, "this")
    for name in ("ada", "ben", "zed"):
        app.save(tmp_path / f"{name}.json")
    assert cw.mark(tmp_path, app).students["score"].to_dict() == {"ada": 1, "ben": 1, "zed": 1}
    marks = cw.mark(tmp_path, app, ["Ada", "Ben"])
    assert (list(marks.files.index), list(marks.problems.index)) == (["Ada", "Ben"], ["zed.json"])


def test_the_teachers_mistakes_are_refused(folder):
    with pytest.raises(cw.CodaError, match="pass students="):
        cw.mark(folder, exercise)
    with pytest.raises(cw.CodaError, match="twice"):
        cw.mark(folder, exercise, ["Ada", " ada"])
    with pytest.raises(cw.CodaError, match="no folder"):
        cw.mark(folder / "ada.json", exercise, CLASS)


def _places(value, path=()):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    return [path, *(place for key, each in inner for place in _places(each, (*path, key)))]


_JUNK = [None, True, -1, 1e400, "", " ", "zz", "\ud800", [], [[]], [None], ["zz"], {}, {"a": {}}]


def test_no_spoiled_entry_stops_the_marking(handed_in, tmp_path):
    text = (handed_in / "ada.json").read_text("utf-8")
    teacher, places = exercise("anyone"), _places(json.loads(text))[1:]

    @settings(derandomize=True, deadline=None, max_examples=60)
    @given(st.sampled_from(places), st.sampled_from(_JUNK))
    def spoil(place, junk):
        entry = content = json.loads(text)
        for key in place[:-1]:
            entry = entry[key]
        entry[place[-1]] = junk
        (tmp_path / "ada.json").write_text(json.dumps(content))
        marks = cw.mark(tmp_path, teacher)
        assert len(marks.files) + len(marks.problems) == 1
        assert repr(marks).encode()

    spoil()


def test_marks_call_the_parts_what_the_students_saw(tmp_path):
    data, parts = cw.datasets.load("concrete"), ["binder", "water", "fine_aggregate"]
    setting = {
        "ask": cw.ask.balance("binder", "fine_aggregate"),
        "labels": {"fine_aggregate": "Sand"},
    }
    cw.exercise(data, parts, "strength", state=tmp_path / "Ada.json", **setting).answer(1)
    (row,) = cw.mark(
        tmp_path, cw.exercise(data, parts, "strength", **setting)
    ).questions.itertuples()
    assert "binder with Sand" in row.question
    assert "'Sand'" in row.commonest_mistake
