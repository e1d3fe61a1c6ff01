"""The ways in which a saved notebook can be run to arrive at an answer.

A file does not say which definition its author meant, or in what state it was called. So each
definition is read at each moment that could matter, and the best reading earns the marks.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from textwrap import dedent
from typing import Literal, TypeVar

from logitlab.course import CourseError
from logitlab.course.marking.key import Task
from logitlab.course.marking.statements import ANY_NAME, Cell, Statement, parse

T = TypeVar("T")
MAX_READINGS = 50
MAX_TEXT_CELL = 20_000  # characters
MAX_STATEMENTS = 5_000  # a solved set has about 30
HANDED_OUT = -1  # the cell of a statement that comes from the key

# Each statement, and after which failures in its cell it is still run. "Ours" are those that the
# student's kernel did not meet: a file or a package that is missing only here.
Despite = Literal["none", "ours", "any"]
Program = list[tuple[Statement, Despite]]


@dataclass
class Reading:
    """One definition of an answer, and what to run before calling it."""

    task: Task
    definition: Statement | None  # None for a live function whose text cannot be had
    program: Program = field(default_factory=list)
    reads: frozenset[str] = frozenset()  # every notebook name that it can reach
    variables: frozenset[str] = frozenset()  # the data among those that it reads itself
    live_helpers: list[Statement] = field(default_factory=list)

    @property
    def helpers(self) -> list[Statement]:
        """The student's own functions that it can reach."""
        own = [s for s, _ in self.program if s.cell != HANDED_OUT] + self.live_helpers
        last = {name: s for s in own for name in s.binds & self.reads - {self.task["name"]}}
        return [s for s in last.values() if s.is_function]


class Submission:
    """The statements in a notebook's code cells."""

    def __init__(self, cells: list[Cell], tasks: list[Task]) -> None:
        self.cells, self.tasks = cells, {task["name"]: task for task in tasks}
        code = [parse(c.source, i) for i, c in enumerate(cells) if c.kind == "code"]
        written = {t["name"] for t in tasks for cell in code for s in cell if _answers(s, t)}
        for index, cell in enumerate(cells):
            # An answer in a text cell counts if there is no other.
            names = set(re.findall(r"(?m)^ *(?:`+\w* *)?def +(\w+) *\(", cell.source)) - written
            is_text = cell.kind != "code" and not cell.source.startswith("## ")
            if is_text and names & self.tasks.keys() and len(cell.source) < MAX_TEXT_CELL:
                code.append(parse(dedent(re.sub(r"(?m)^ *`+\w* *|`+ *$", "", cell.source)), index))
        if sum(map(len, code)) > MAX_STATEMENTS:
            raise CourseError(f"The notebook has over {MAX_STATEMENTS:,} statements in its cells.")
        self._broken = {s.cell for cell in code for s in cell if s.node is None}
        # Whoever marks supplies a `check` that does nothing.
        self.statements = [s for cell in code for s in cell if "Checker" not in s.reads | s.binds]
        self._tries: dict[str, list[Statement]] = {}
        for task in tasks:
            found = [s for s in self.statements if task["name"] in s.binds]
            tries = self._tries[task["name"]] = [s for s in found if _answers(s, task)]
            if tries:  # a blank that was left behind must not displace an answer
                blanks = set(found) - set(tries)
                self.statements = [s for s in self.statements if s not in blanks]

    def tries(self, task: Task) -> list[Statement]:
        """The student's own definitions of an answer, the likeliest first."""
        tries = self._tries[task["name"]][::-1]
        return sorted(tries, key=lambda s: -(self.cells[s.cell].count or 0))

    def readings(self, task: Task) -> list[Reading]:
        """The likeliest comes first. There is none if the exercise has not been attempted."""
        each = [self._readings_of(task, s) for s in self.tries(task)[:MAX_READINGS]]
        return list(islice(_in_turn(each), MAX_READINGS))

    def _readings_of(self, task: Task, definition: Statement) -> Iterator[Reading]:
        name, given = task["name"], list(map(_handed_out, task["given"]))
        rivals = set(self._tries[name]) - {definition} if definition.is_plain else set()
        statements = [s for s in given + self.statements if s not in rivals]
        writers = defaultdict(list)
        for statement in statements:
            for written in statement.binds | statement.alters:
                writers[written].append(statement)
        reads = frozenset(_reach(definition.reads | {ANY_NAME}, writers))
        variables = frozenset(n for n in definition.reads if _is_data(n, writers[n]))
        names = sorted(n for n in reads | {name} if writers[n])
        sure = {n: s for n in names if (s := _sole(n, writers[n]))}
        if len(sure) == len(names):  # nothing else in the notebook can change what the answer does
            # `import scipy` gives scipy.stats too, if any other cell has imported that.
            whole = {s.package for s in sure.values() if isinstance(s.node, ast.Import)}
            kin = [s for s in statements if s.package in whole and not s.binds & sure.keys()]
            program: Program = [(s, "any") for s in dict.fromkeys([*kin, *sure.values()])]
            yield Reading(task, definition, program, reads, variables)
            return

        # To skip the only statement that binds a name could give nothing but a NameError.
        binders = (
            [s for s in writers[n] if n in s.binds] for n in names if n not in vars(builtins)
        )
        vital = {definition, *(found[0] for found in binders if len(found) == 1)}
        linked, seen = _linked(set(names) - set(sure), statements), set()
        orders = self._orders(definition, vital)
        for run in _in_turn([_runs(order, definition, name, linked) for order in orders]):
            if run not in seen:
                seen.add(run)
                used = reads.union(*(s.reads for s in run))
                first = [s for s in given if s.binds & used or not s.is_import]
                program = [(s, "any") for s in [*first, *sure.values()]]
                program += [(s, self._despite(s, vital)) for s in run]
                yield Reading(task, definition, program, reads, variables)

    def _orders(self, definition: Statement, vital: set[Statement]) -> Iterator[list[Statement]]:
        """Down the page; then only what the prompts show to have run, and in the order it did."""
        cells, own = self.cells, definition.cell
        unparsed = self._broken - {own}  # IPython runs no part of such a cell
        page = [s for s in self.statements if s in vital or s.cell not in unparsed]
        yield page
        if any(cell.count for cell in cells):
            ran = [s for s in page if s.cell == own or cells[s.cell].count]
            yield [s for s in ran if s.cell == own or not cells[s.cell].raised]
            yield sorted(ran, key=lambda s: cells[s.cell].count or float("inf"))

    def _despite(self, statement: Statement, vital: set[Statement]) -> Despite:
        cell = self.cells[statement.cell]
        if statement in vital or statement.cell in self._broken:
            return "any"
        return "ours" if cell.count and not cell.raised else "none"


def is_starter(statement: Statement, task: Task) -> bool:
    return statement.form == _handed_out(task["starter"]).form


def _answers(statement: Statement, task: Task) -> bool:
    return task["name"] in statement.binds and not is_starter(statement, task)


def _handed_out(source: str) -> Statement:
    return parse(source, HANDED_OUT)[0]


def _reach(names: Iterable[str], writers: dict[str, list[Statement]]) -> set[str]:
    """These names, those that are read to make them, and so on."""
    found, waiting = set(names), list(names)
    while waiting:
        for statement in writers[waiting.pop()]:
            waiting += statement.reads - found
            found |= statement.reads
    return found


def _sole(name: str, writers: list[Statement]) -> Statement | None:
    """The import, definition or literal that alone gives the name its value, if there is one."""
    plain = all(s.is_plain and name not in s.alters for s in writers)
    once = len(writers) == 1 or len({s.form for s in writers}) == 1
    return writers[-1] if plain and once and name not in vars(builtins) else None


def _is_data(name: str, writers: list[Statement]) -> bool:
    """Is it a variable of the student's, as opposed to a function or a module?"""
    nodes = [s.node for s in writers if name in s.binds]
    return any(
        isinstance(node, ast.Assign | ast.For)
        and not isinstance(getattr(node, "value", None), ast.Lambda)
        for node in nodes
    )


def _linked(names: set[str], statements: list[Statement]) -> set[str]:
    """The names through which these ones might be changed: aliases, and functions that use them."""
    data = {name for s in statements if not s.is_plain for name in s.binds}
    users = defaultdict(list)
    for statement in statements:
        for name in statement.reads | statement.binds | statement.alters:
            users[name].append(statement)
    found, waiting, seen = set(names), list(names), set[Statement]()
    while waiting:
        for statement in set(users[waiting.pop()]) - seen:
            seen.add(statement)
            new = (statement.binds | statement.alters | (statement.reads & data)) - found
            waiting += new
            found |= new
    return found


def _runs(
    order: list[Statement], definition: Statement, name: str, linked: set[str]
) -> Iterator[tuple[Statement, ...]]:
    """What to run: as far as the answer's check, or to any other moment that could matter."""
    place = order.index(definition) + 1
    order = order[:place] + [s for s in order[place:] if name not in s.binds]
    later = list(enumerate(order, start=1))[place:]
    moments = [place, *(n for n, s in later if linked & (s.reads | s.binds | s.alters))]
    check = next((n for n, s in later if "check" in s.reads and name in s.source), len(order))
    for moment in max(n for n in moments if n <= check), *moments:
        yield tuple(order[:moment])


def _in_turn(streams: list[Iterator[T]]) -> Iterator[T]:
    """The first of each, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*streams)))
