"""What to run of a lesson notebook, in the student's order, and what each answer depends on."""

import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from bayeslab_course.course.lesson import Role
from bayeslab_course.intake.code import Code, Statement, analyse


@dataclass(frozen=True)
class Cell:
    """A code cell of a rebuilt notebook."""

    id: str
    role: Role
    source: str
    name: str = ""  # its grade id
    position: int | None = None  # in the notebook as it was handed in

    @property
    def code(self) -> Code:
        return analyse(self.source)

    @property
    def subject(self) -> str:
        return f"The cell {self.name}" if self.name else "An added cell"


@dataclass(frozen=True, eq=False)
class Step:
    index: int
    cell: Cell
    statement: Statement
    own: bool  # the student wrote it
    optional: bool  # a demo's, which is run only if an answer needs it


class Program:
    """`setup` is the lesson's opening cells, and `given` the essences of its other statements."""

    def __init__(
        self,
        setup: Sequence[str],
        cells: Sequence[Cell],
        given: Collection[str],
        answers: Collection[str],
    ) -> None:
        self.setup = [statement for source in setup for statement in analyse(source).statements]
        self.cells, self.steps = cells, list[Step]()
        fewest_gaps: dict[str, int] = {}
        for cell in _in_students_order(cells):
            for statement in cell.code.statements:
                defined = statement.defines.intersection(answers)
                if any(statement.gaps > fewest_gaps.get(name, statement.gaps) for name in defined):
                    continue  # a stub never replaces an attempt
                fewest_gaps.update(dict.fromkeys(defined, statement.gaps))
                in_answer = cell.role in (Role.ANSWER, Role.WRITTEN)
                own = in_answer or (cell.role == Role.ADDED_CODE and statement.essence not in given)
                optional = not own and cell.role != Role.SETUP
                self.steps.append(Step(len(self.steps), cell, statement, own, optional))
        statements = [*self.setup, *(step.statement for step in self.steps)]
        self.imported = {
            name: origin for each in statements for name, origin in sorted(each.imports)
        }
        self.bound = {name for each in statements for name in each.binds | each.assigns_into}
        self.students_own = frozenset(n for s in self.steps if s.own for n in s.statement.binds)
        self._makers = defaultdict[str, list[Step]](list)
        for step in self.steps:
            changed = step.statement.calls_method_of - self.imported.keys()
            for name in step.statement.binds | step.statement.assigns_into | changed:
                self._makers[name].append(step)

    def needed_by(self, names: Iterable[str], without: Collection[Step] = ()) -> set[Step]:
        """The steps that make these names, and those that they use in turn.

        A demo's data is included only if it is used while the notebook runs, as in
        `MEAN = X.mean()`. An answer that reads it when it is called goes without.
        """
        found: set[Step] = set()
        # A name, and the step that uses it while the notebook runs, if one does.
        pending: list[tuple[str, Step | None]] = [(name, None) for name in names]
        seen = set()
        while pending:
            name, user = wanted = pending.pop()
            if wanted in seen:
                continue
            seen.add(wanted)
            for step in self._steps_for(name, user):
                if step in without:
                    continue
                if step not in found:
                    pending += [(each, step) for each in step.statement.reads_now]
                    pending += [(each, step) for each in step.statement.assigns_into]
                found.add(step)
                pending += [(each, user) for each in step.statement.reads_later]
        return found

    def _steps_for(self, name: str, user: Step | None) -> list[Step]:
        makers = self._makers.get(name, [])
        always = [s for s in makers if not s.optional or name in s.statement.defines]
        if user is None:
            return always
        above = [step for step in makers if step.index < user.index]
        last = max((s.index for s in above if name in s.statement.binds), default=0)
        return always + [step for step in above if step.index >= last]

    def definitions(self, name: str) -> list[Step]:
        return [step for step in self._makers.get(name, []) if name in step.statement.defines]

    def overwriting(self, name: str) -> set[Step]:
        """Steps that spoil what the answer uses: later reuse of a name, `np = 0` or `sum = 0`."""
        if not (definitions := self.definitions(name)):
            return set()
        last, needed = definitions[-1].index, self.needed_by([name])
        tools = {each for statement in self.setup for each in statement.binds} | set(dir(builtins))
        used = {name}.union(*(step.statement.reads for step in needed))
        earlier = tools.union(*(s.statement.binds for s in needed if s.index <= last))
        found = set()
        for step in needed:
            changed = (step.statement.binds | step.statement.assigns_into) & used
            covered = (changed - step.statement.defines) & tools
            if covered or (step.index > last and changed & earlier):
                found.add(step)
        return found


def _in_students_order(cells: Sequence[Cell]) -> list[Cell]:
    """A restored cell follows the one above it. A cell that holds several answers runs once."""
    placed, position, seen = [], -1, set()
    for cell in cells:
        position = position if cell.position is None else cell.position
        if cell.role != Role.TEST and (position, cell.source) not in seen:
            seen.add((position, cell.source))
            placed.append((position, cell))
    return [cell for _, cell in sorted(placed, key=lambda each: each[0])]
