"""The question above an exercise's explorer, with its feedback."""

from functools import partial
from typing import Any

from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import App, Context

_MOST_INLINE_CHARACTERS = 60


def question_card(ui: Context) -> Blocks:
    app = ui.app
    numbers = range(1, len(app.exercise.questions) + 1)
    waiting = [each for each in numbers if not app.is_closed(each)]
    # Remembered at once, or a right answer would turn the page before its feedback is read.
    number = ui.options.setdefault("number", min(waiting, default=1))
    question = app.exercise.questions[number - 1]
    picked = _picked(ui, number)
    tabs = {each: f"{each} {_mark(app, each)}".strip() for each in numbers}
    title = [
        blocks.heading("Question"),
        blocks.radios("Question", ui.option("number", number), tabs) if len(tabs) > 1 else None,
        blocks.text(question.shown(ui.names), "strong"),
    ]
    button = None
    if number in waiting:
        hand_in = partial(app.answer, number, None if question.control else picked.value)
        label = "Make this prediction" if question.predict else "Check my answer"
        button = blocks.button(label, hand_in if picked.value else None, primary=True)
    elif waiting:
        following = next((each for each in waiting if each > number), waiting[0])
        button = blocks.button("Next question", partial(ui.options.update, number=following))

    note = _note(app, number, picked.value)
    if question.control:
        return [blocks.row(*title, button), note]
    if sum(map(len, question.options)) <= _MOST_INLINE_CHARACTERS:
        options = blocks.radios("Answer", picked, question.options)
        return [blocks.row(*title), blocks.row(options, button), note]
    options = blocks.radios("Answer", picked, question.options, "list")
    return [blocks.row(*title), options, button and blocks.row(button), note]


def _picked(ui: Context, number: int) -> Bound:
    """The answer that the page shows now."""
    app = ui.app
    question = app.exercise.questions[number - 1]
    last = (app.answers.get(question.text) or [None])[-1]
    if app.is_closed(number):
        return Bound(last, None)
    if question.control:
        return Bound(question.read(app.spec, app.exercise.start), None)
    return ui.option(f"picked {number}", last)


def _mark(app: App, number: int) -> str:
    question = app.exercise.questions[number - 1]
    if not app.is_closed(number):
        return ""
    if question.predict and app.hidden:
        return "…"
    return "✓" if app.exercise.feedback(question, app.answers).right else "✗"


def _note(app: App, number: int, picked: Any) -> Block | None:
    question = app.exercise.questions[number - 1]
    feedback = app.exercise.feedback(question, app.answers)
    if feedback is None:
        return None
    if question.predict and app.hidden:
        return blocks.note(feedback.text)
    if question.control and feedback.right:
        start = app.exercise.start
        feedback = question.check(question.read(app.spec, start), start)
        if not feedback.right:
            return blocks.note(
                f"You solved this earlier, and it still counts. The {question.control} on screen "
                "has changed since, and is no longer the answer."
            )
    if not app.is_closed(number) and picked != app.answers[question.text][-1]:
        return blocks.note(f"About your last try: {feedback.text}")
    return blocks.note(feedback.text, tone="good" if feedback.right else "caution")
