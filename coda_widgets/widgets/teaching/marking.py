"""Marks a folder of saved files. They are read as data, and none is changed."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import CodaError
from ...export.files import PathLike
from ...state.saving.document import Document
from ...state.saving.file import StateFile
from ...teaching.class_marks import ClassMarks
from ...teaching.draws import plain_seed
from ...teaching.question import Question
from ...text import shortened
from .answer_key import AnswerKey, checksums_of
from .exercise import ExerciseExplorer

_LONGEST_NAME = 200
_COLUMNS = {"question": str, "right": bool, "tries": int, "feedback": str, "mistake": str}
# What a download adds to the student's name.
_AFTER_NAME = re.compile(r"-answers-\d{4}-.*")


@dataclass(frozen=True)
class _Script:
    """One marked file."""

    file: str
    marks: pd.DataFrame


class _Class:
    """Finds whose a file is, and the key to mark it with."""

    def __init__(self, exercise: Any, students: Iterable[str | int] | None) -> None:
        self.listed = None if students is None else _register(students)
        self._exercise = exercise
        self._keys: dict[str, AnswerKey] = {}
        if isinstance(exercise, ExerciseExplorer):
            self.shares_data = exercise.simulation is None
        elif not callable(exercise):
            raise CodaError("Give the exercise that cw.exercise made, or a function that makes it.")
        elif self.listed is None:
            # A name from a student's file must never reach the teacher's own code.
            raise CodaError("A function needs the names to call it with: pass students=.")
        else:
            keys = [self._key(student) for student in self.listed.values()]
            self.shares_data = len({str(key.blank.checksums) for key in keys}) < len(keys)

    def _key(self, student: str) -> AnswerKey:
        if student not in self._keys:
            if isinstance(self._exercise, ExerciseExplorer):
                self._keys[student] = self._exercise.key_for(student)
            else:
                self._keys[student] = _key_from(self._exercise, student)
        return self._keys[student]

    def owner(self, file: Path, saved: Document) -> tuple[str, AnswerKey]:
        """Simulated data say whose they are, whatever the file is called."""
        if isinstance(self._exercise, ExerciseExplorer):
            self._exercise.key.require_same_questions(saved)
        if self.shares_data:
            student = self._named_by(file)
            return student, self._key(student)
        claimed = [saved.work.sheet.student, *_names_in(file)]
        possible = filter(None, claimed) if self.listed is None else self.listed.values()
        for student in possible:
            if student.strip() and student.isprintable() and len(student) <= _LONGEST_NAME:
                key = self._key(student)
                if key.blank.checksums.items() <= checksums_of(saved).items():
                    return student, key
        whose = "any of the students" if self.listed else "the student that it names"
        name = f" It names '{shortened(claimed[0], 60)}'." if claimed[0] else ""
        raise CodaError(f"Its data are not the simulation of {whose}.{name}")

    def _named_by(self, file: Path) -> str:
        if self.listed is None:
            return _printable(file.with_suffix("").as_posix())
        for name in filter(str.strip, _names_in(file)):
            if student := self.listed.get(plain_seed(name)):
                return student
        raise CodaError("Neither it nor its folder is named after one of the students.")


def _register(students: Iterable[str | int]) -> dict[str, str]:
    """Each name as given, by the form that seeds a simulation."""
    if isinstance(students, str) or not isinstance(students, Iterable):
        raise CodaError("students= takes a list of names or numbers.")
    register: dict[str, str] = {}
    for student in students:
        if (seed := plain_seed(student)) in register:
            raise CodaError(f"students= has '{student}' twice. Give each a name of their own.")
        register[seed] = str(student)
    return register


def _key_from(make: Callable[[str], Any], student: str) -> AnswerKey:
    app = make(student)
    if not isinstance(app, ExerciseExplorer):
        raise CodaError("The function must return the exercise that cw.exercise makes.")
    app.close()
    return app.key


def _names_in(file: Path) -> list[str]:
    """Whose a file may be, by its own name and those of its folders."""
    downloaded = _AFTER_NAME.sub("", file.stem)
    return list(
        dict.fromkeys([file.stem, downloaded, downloaded.replace("-", " "), *file.parts[:-1]])
    )


def _files_in(folder: Path) -> Iterator[Path]:
    """From the folder on, without hidden ones such as Jupyter's checkpoints."""
    for file in sorted(folder.rglob("*")):
        inner = file.relative_to(folder)
        if file.is_file() and not any(part.startswith(".") for part in inner.parts):
            yield inner


def _read(file: Path) -> Document:
    if not (content := StateFile(file).content()):
        raise CodaError("It is empty.")
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        raise CodaError("It is not a saved analysis.")
    return Document.parse(content, "explore")


def _printable(text: str) -> str:
    """A file's name or content may hold what is no Unicode, and so cannot be shown."""
    return text.encode(errors="backslashreplace").decode()


def _marked(key: AnswerKey, saved: Document) -> pd.DataFrame:
    marks, tries = key.marks(saved), saved.work.sheet.tries

    def mistake(question: Question, right: bool, feedback: str) -> str:
        if right or not (given := tries.get(question.text)):
            return ""
        chosen = given[0] if question.predict else given[-1]
        return f"“{chosen}”" if chosen in question.options else feedback

    found = map(mistake, key.exercise.questions, marks["right"], marks["feedback"])
    return marks.assign(mistake=list(found))


def mark(
    folder: PathLike, exercise: Any, students: Iterable[str | int] | None = None
) -> ClassMarks:
    """Mark every file in a folder and its subfolders, and show which questions went wrong.

    `exercise` is what `cw.exercise` gave. If it is on a simulation, with any seed, each file is
    marked against its own student's. Where the questions differ by student, it is a function from
    a name to their exercise. `students` lists the class, so that strangers and absentees show.

    A file that cannot be marked is listed among the `problems`, and stops nothing.

    >>> marks = cw.mark("handed-in", cw.exercise(cw.simulate("anyone"), ask=questions))
    >>> marks.questions
    """
    if not isinstance(folder, str | os.PathLike) or not Path(folder).expanduser().is_dir():
        raise CodaError(f"There is no folder {str(folder)!r:.80}. Give the one with the files.")
    root, group = Path(folder).expanduser(), _Class(exercise, students)
    handed_in: defaultdict[str, list[_Script]] = defaultdict(list)
    spelling: dict[str, str] = {}
    problems: dict[str, str] = {}
    for file in _files_in(root):
        name = _printable(file.as_posix())
        try:
            saved = _read(root / file)
            student, key = group.owner(file, saved)
            script = _Script(name, _marked(key, saved))
        except CodaError as error:
            problems[name] = _printable(f"Not marked. {error}")
        else:
            handed_in[spelling.setdefault(plain_seed(student), student)].append(script)

    counted = {student: _latest(student, handed_in[student]) for student in sorted(handed_in)}
    for student, script in counted.items():
        for other in handed_in[student]:
            if other is not script:
                problems[other.file] = (
                    f"Not marked. It is a second file of '{student}', for whom "
                    f"'{script.file}' counts."
                )
    missing = tuple(name for name in (group.listed or {}).values() if name not in counted)
    files = {student: script.file for student, script in counted.items()}
    return ClassMarks(
        _stacked(counted),
        pd.Series(files, name="file", dtype=object).rename_axis("student"),
        pd.Series(problems, name="problem", dtype=object).rename_axis("file").sort_index(),
        missing,
    )


def _latest(student: str, scripts: list[_Script]) -> _Script:
    """Tries are only ever added, so the latest has the most. Then one with the student's name."""

    def rank(script: _Script) -> tuple[int, bool]:
        names = [plain_seed(name) for name in _names_in(Path(script.file)) if name.strip()]
        return int(script.marks["tries"].sum()), plain_seed(student) in names

    return max(scripts, key=rank)


def _stacked(counted: dict[str, _Script]) -> pd.DataFrame:
    names = ["student", "number"]
    if not counted:
        nobody = pd.MultiIndex.from_arrays([[], []], names=names)
        return pd.DataFrame(index=nobody, columns=list(_COLUMNS)).astype(_COLUMNS)
    return pd.concat({student: script.marks for student, script in counted.items()}, names=names)
