"""Rebuilds a submission from the instructor's notebook, carrying over the student's own work."""

import re
from collections import defaultdict
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from nbformat import NotebookNode, from_dict

from bayeslab_course.course.lesson import Role, exercise_of, grade_id, model_answer, role_of
from bayeslab_course.intake.code import analyse, without_shell
from bayeslab_course.intake.matching import SubmittedCell, assign_slots, belongs, pieces_of
from bayeslab_course.intake.notes import Note, add_notes, flag, refusal, repair

if TYPE_CHECKING:
    from bayeslab_course.intake.template import Template

MOST_CELLS = 1000
MOST_CODE = 500_000  # characters
LONGEST_TEXT = 100_000
TAG_BREAKER = "\N{ZERO WIDTH SPACE}"


def rebuild(submitted: Any, template: "Template") -> NotebookNode:
    """`submitted` is None when there is nothing to read. The notes are in the result's metadata."""
    pieces = pieces_of(submitted) if submitted is not None else []
    builder = _Builder(template)
    if len(pieces) > MOST_CELLS or sum(len(p.text) for p in pieces if p.is_code) > MOST_CODE:
        limit = f"{MOST_CELLS:,} cells or {MOST_CODE:,} characters of code"
        builder.notes.append(refusal(f"The notebook has more than {limit}."))
    elif belongs(pieces, template.release):
        builder.take(pieces)
    elif submitted is not None:
        heading = next((p.text.split("\n")[0][:60] for p in pieces if p.text.strip()), None)
        cause = f"is not {template.release.name}: it begins {heading!r}" if heading else "is empty"
        builder.notes.append(refusal(f"The notebook {cause}."))
    return builder.notebook()


class _Builder:
    def __init__(self, template: "Template") -> None:
        self.template = template
        self.cells = template.release.notebook.cells
        self.notes: list[Note] = []
        self.answers: dict[int, str] = {}
        self.own: list[SubmittedCell] = []  # kept as added cells, each after the slot `after`
        self.replaced: set[int] = set()  # demos that the student changed

    def take(self, pieces: list[SubmittedCell]) -> None:
        assign_slots(pieces, self.template.release)
        self.own = [p for p in pieces if p.slot is None and p.text.strip()]
        if not any(piece.grade_id for piece in pieces):
            self.notes.append(repair("Cell metadata was missing; cells were matched by content."))
        in_slot = defaultdict(list)
        for piece in pieces:
            in_slot[piece.slot].append(piece)
        answer_slots = [
            slot for slot, cell in enumerate(self.cells) if role_of(cell) == Role.ANSWER
        ]
        for slot, cell in enumerate(self.cells):
            role, found = role_of(cell), in_slot[slot]
            if grade_id(cell) and len(found) > 1:
                self.notes.append(repair(f"The cell {grade_id(cell)} was there more than once."))
            if role == Role.WRITTEN:
                self._take_written(slot, found, in_slot[slot - 1])
            elif role in (Role.SETUP, Role.TEST):
                self._take_locked(slot, found)
            else:
                self._take_editable(slot, found)
        candidates = [piece for piece in self.own if piece.is_code]
        for slot in answer_slots:
            self._take_answer(slot, candidates, pieces)

    def _take_editable(self, slot: int, found: list[SubmittedCell]) -> None:
        cell = self.cells[slot]
        for piece in found:
            if cell.cell_type != "code":
                # The lesson's prose is restored, but this may be code typed over a copy of it.
                changed = piece.is_code and bool(piece.code.binds)
            else:
                changed = piece.code.essence != analyse(cell.source).essence
                if role_of(cell) == Role.ANSWER and not piece.is_code:
                    self.notes.append(repair(f"The cell {grade_id(cell)} was made code again."))
                    piece.is_code = True
            if changed and piece.text.strip():
                self.own.append(piece)
                if role_of(cell) == Role.DEMO and len(found) == 1:
                    self.replaced.add(slot)

    def _take_locked(self, slot: int, found: list[SubmittedCell]) -> None:
        cell, original = self.cells[slot], analyse(self.cells[slot].source)
        if not found:
            self.notes.append(repair(f"The cell {grade_id(cell)} was missing, and was restored."))
        for piece in found:
            if piece.code.essence == original.essence:
                continue
            known = set(map(original.text, original.statements))
            added = [
                text for text in map(piece.code.text, piece.code.definitions()) if text not in known
            ]
            kept = " What was added to it was kept." if added else ""
            self.notes.append(repair(f"The locked cell {grade_id(cell)} was restored.{kept}"))
            if added:
                # A test is one of the last things to run for its exercise; this must come first.
                after = (
                    slot if role_of(cell) == Role.SETUP else self._first_test(exercise_of(cell)) - 1
                )
                self.own.append(
                    SubmittedCell(piece.position, True, "\n".join(added), "", "", None, after)
                )

    def _take_written(
        self, slot: int, found: list[SubmittedCell], questions: list[SubmittedCell]
    ) -> None:
        cell = self.cells[slot]

        def attempts(texts: list[str]) -> list[str]:
            return [text for text in dict.fromkeys(texts) if text.strip() not in ("", cell.source)]

        texts = attempts([piece.text for piece in found])
        if not texts:
            beside = [p for p in self.own if p.slot is None and p.after in (slot - 1, slot)]
            # Prose typed into a new code cell holds no statement.
            beside = [p for p in beside if not p.is_code or not p.code.statements]
            question = self.cells[slot - 1].source
            typed_on = [
                p.text.removeprefix(question) for p in questions if p.text.startswith(question)
            ]
            texts = attempts(typed_on + [piece.text for piece in beside])
            self.own = [piece for piece in self.own if piece not in beside]
            if texts and found:
                self.notes.append(repair(f"{grade_id(cell)} was answered in a neighbouring cell."))
        if texts:
            self.answers[slot] = "\n\n".join(texts)

    def _take_answer(
        self, slot: int, candidates: list[SubmittedCell], pieces: list[SubmittedCell]
    ) -> None:
        name, stub = grade_id(self.cells[slot]), analyse(self.cells[slot].source)
        first_test = self._first_test(name)
        rivals = [p for p in candidates if p.slot == slot or name in p.code.defines]
        self.own = [p for p in self.own if p not in rivals or p.code.essence != stub.essence]
        rivals = [piece for piece in rivals if piece.code.essence != stub.essence]
        if not rivals:
            if not any(piece.slot == slot for piece in pieces):
                self.notes.append(flag(f"The cell {name} was missing, and no answer was found."))
            return

        def completeness(piece: SubmittedCell) -> tuple[bool, int]:
            return name in piece.code.binds, -piece.code.gaps

        # As when the notebook is run from the top, the last version above the tests counts.
        chosen = max(rivals, key=lambda p: (completeness(p), p.after < first_test, p.position))
        self.answers[slot] = chosen.text
        if chosen.slot != slot:
            self.notes.append(repair(f"{name} was answered in another cell."))
        if len({p.code.essence for p in rivals if completeness(p) == completeness(chosen)}) > 1:
            self.notes.append(
                flag(
                    f"{name} is defined more than once; the last version above its tests was graded."
                )
            )
        self.own = [piece for piece in self.own if piece is not chosen]
        for piece in self.own:
            elsewhere = piece.slot != slot and piece.slot is not None and piece not in rivals
            if not elsewhere and piece.after >= slot and piece.position < chosen.position:
                piece.after = slot - 1
            elif piece in rivals and slot <= piece.after < first_test:
                piece.after = slot - 1  # a lesser version must not replace the chosen one
            elif (
                piece.after < slot and piece.position > chosen.position and name in piece.code.needs
            ):
                piece.after = slot  # it goes on from the answer, wherever that was
        self._raise_helpers(chosen, slot, first_test)

    def _raise_helpers(self, answer: SubmittedCell, slot: int, first_test: int) -> None:
        """Move up what the answer needs and the student defined further down."""
        code = [piece for piece in self.own if piece.is_code and piece.slot is None]
        known = {name for piece in code if piece.after < first_test for name in piece.code.binds}
        known |= {
            name
            for cell in self.cells[:slot]
            for name in analyse(cell.source).binds
            if grade_id(cell)
        }
        wanted = answer.code.needs - known
        while helper := next(
            (p for p in code if p.after >= first_test and p.code.binds & wanted), None
        ):
            helper.after, known = slot - 1, known | helper.code.binds
            wanted = (wanted | helper.code.needs) - known
            self.notes.append(
                repair(f"A cell that {grade_id(self.cells[slot])} needs was moved above it.")
            )

    def _first_test(self, exercise: str) -> int:
        tests = self.template.release.tests(exercise)
        return next(
            (slot for slot, cell in enumerate(self.cells) if tests and cell is tests[0]),
            len(self.cells),
        )

    def notebook(self) -> NotebookNode:
        notebook = deepcopy(self.template.graded.notebook)
        guides = {
            grade_id(cell): model_answer(cell) for cell in self.template.source.cells(Role.WRITTEN)
        }
        self.own.sort(key=lambda piece: piece.position)
        cells = self._own_cells(-1)
        for slot, cell in enumerate(notebook.cells):
            if slot in self.answers:
                text = self.answers[slot]
                cell.source = self._runnable(text) if cell.cell_type == "code" else _inert(text)
            if slot not in self.replaced:
                cells.append(cell)
            if role_of(cell) == Role.WRITTEN:
                guide = "**Model answer, for the marker only**\n\n" + guides[grade_id(cell)]
                cells.append(new_cell(f"guide-{slot}", guide, Role.GUIDE))
            cells += self._own_cells(slot)
        notebook.cells = cells
        add_notes(notebook, self.notes)
        return notebook

    def _own_cells(self, after: int) -> list[NotebookNode]:
        return [
            new_cell(
                f"own-{piece.position}", self._runnable(piece.text), Role.ADDED_CODE, is_code=True
            )
            if piece.is_code
            else new_cell(f"own-{piece.position}", _inert(piece.text), Role.ADDED_TEXT)
            for piece in self.own
            if piece.after == after
        ]

    def _runnable(self, text: str) -> str:
        if (runnable := without_shell(text)) != text:
            self.notes.append(repair("Shell commands and installers, such as !pip, were not run."))
        return runnable


def _inert(markdown: str) -> str:
    """The Formgrader would run a student's HTML. Escaping it would spoil maths such as $a<b$."""
    return re.sub(r"<(?=[A-Za-z/!?])", "<" + TAG_BREAKER, markdown[:LONGEST_TEXT])


def new_cell(cell_id: str, source: str, role: Role, is_code: bool = False) -> NotebookNode:
    kind: dict[str, Any] = (
        {"cell_type": "code", "outputs": [], "execution_count": None}
        if is_code
        else {"cell_type": "markdown"}
    )
    return from_dict({"id": cell_id, "source": source, "metadata": {"tags": [role.value]}, **kind})
