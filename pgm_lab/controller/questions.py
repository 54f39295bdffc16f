"""A step's question as the student sees it: before the answer, and after."""

from dataclasses import replace

from pgm_lab.controller.events import Reply
from pgm_lab.controller.screens import Action, Asked, Notice
from pgm_lab.course.lesson import Lesson, Question, Step
from pgm_lab.course.marking import is_right, mark
from pgm_lab.course.progress import Answer
from pgm_lab.course.steps import facts_for
from pgm_lab.course.templates import Facts, fill
from pgm_lab.markdown import as_text
from pgm_lab.running.runner import Scheduler


def asked(
    lesson: Lesson,
    step: Step,
    answer: Answer | None,
    facts: Facts,
    seed: int,
    typing_problem: str,
    scheduler: Scheduler,
) -> Asked | None:
    """In an assignment the question stays open, and nothing is given away."""
    if not (question := step.question):
        return None
    shown = Asked(step.id, f"**{fill(question.ask, facts).strip()}**", is_answered=bool(answer))
    if answer and not lesson.assignment:
        own_facts = facts_for(lesson, step, answer.seed, scheduler)
        return replace(shown, feedback=[_feedback(question, answer, own_facts, is_current=answer.seed == seed)])

    notices = [Notice("warning", typing_problem)] if typing_problem else []
    if answer and answer.given:
        notices.append(Notice("success", f"Saved for seed {answer.seed}: {as_text(answer.given)}"))
    if question.options:
        chosen = answer and answer.given
        options = [
            Action(fill(each.text, facts), Reply(step.id, each.text), each.text == chosen) for each in question.options
        ]
        return replace(shown, options=options, feedback=notices)
    label = f"Your answer, to within {question.tolerance:g}" if question.tolerance else "Your answer"
    return replace(shown, box_label=label, box_button="Save" if lesson.assignment else "Check", feedback=notices)


def _feedback(question: Question, answer: Answer, facts: Facts, *, is_current: bool) -> Notice:
    right = next((option for option in question.options if is_right(option, facts)), None)
    solution = (
        f"**{fill(right.text, facts).rstrip('.')}.** {fill(right.why, facts)}" if right else fill(question.why, facts)
    )
    solution += "" if is_current else " *(On the sample that you answered for.)*"
    if answer.given is None:
        return Notice("info", solution)
    if answer.right:
        return Notice("success", f"Right. {solution}", "check_circle")
    why = mark(question, answer.given, facts).feedback if question.options else ""
    said = fill(answer.given, facts) if why else as_text(answer.given)
    return Notice("warning", f"You said: *{said.rstrip('.')}.* {why}\n\n{solution}", "lightbulb")
