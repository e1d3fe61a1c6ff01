"""Edits that move, drop or recast a whole line."""

import ast
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from logitlab.course.tutor.edits.trees import Edit, Site, altered, fill, sites
from logitlab.course.tutor.watching import Watch, called, variable

ALL = slice(None)
LOOPS = ast.For, ast.While
Block = list[Any]


def rearrangements(tree: ast.AST) -> Iterator[Edit]:
    for owner in ast.walk(tree):
        for block in [] if owner is tree else _blocks(owner):
            for index, line in enumerate(block):
                if not (_is_docstring(line) or isinstance(line, ast.FunctionDef | ast.ImportFrom)):
                    yield from _moves(block, index)
                    for kind, lines in _recast(line, block[index + 1 :]):
                        new = block[:index] + lines or [fill("pass", line)]
                        yield Edit(kind, [line], [(block, ALL, new)])


def _blocks(node: ast.AST) -> list[Block]:
    parts = (getattr(node, field, None) for field in ("body", "orelse"))
    return [part for part in parts if isinstance(part, list) and part]


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _kind(line: ast.stmt, across: ast.stmt) -> str:
    if isinstance(line, ast.Return) or isinstance(getattr(line, "value", None), ast.Yield):
        return "depth"
    return "loop" if isinstance(across, LOOPS) else "branch"


def _moves(block: Block, index: int) -> Iterator[Edit]:
    """Within its block or into a neighbour's; and out of it, for the lines that it holds."""
    line, rest = block[index], block[:index] + block[index + 1 :]
    for place in range(index + 1, len(block)):
        if isinstance(block[place], ast.Return) and isinstance(line, ast.Assign):
            break
        if _names(line) & _names(block[place]) or not isinstance(line, ast.Assign):
            yield Edit("order", [line], [(block, ALL, [*rest[:place], line, *rest[place:]])])
    for place in range(index - 1):
        if _names(line) & _names(block[place]):
            yield Edit("order", [line], [(block, ALL, [*rest[:place], line, *rest[place:]])])
    for place, other in enumerate(block):
        if isinstance(other, LOOPS) and place != index:
            ends = [[*other.body, line]] + [[line, *other.body]] * (index < place)
            for body in ends:
                yield Edit(
                    _kind(line, other), [line], [(block, ALL, rest), (other.body, ALL, body)]
                )
            # It may be needed in both places, or with the lines after it.
            if index < place and isinstance(line, ast.Assign):
                run = block[index:place]
                yield Edit("stale", [line], [(other.body, ALL, [line, *other.body])])
                if len(run) > 1 and all(isinstance(part, ast.Assign) for part in run):
                    yield Edit("stale", [line], [(other.body, ALL, run + other.body)])
    if isinstance(line, (*LOOPS, ast.If)):
        for body in _blocks(line):
            for place, inner in enumerate(body):
                left = body[:place] + body[place + 1 :] or [fill("pass", line)]
                options = [(left, [inner, line]), (left, [line, inner])]
                if 0 < place < len(body) - 1:
                    options.append((body[:place], [line, *body[place:]]))
                for stays, lines in options:
                    new = block[:index] + lines + block[index + 1 :]
                    yield Edit(_kind(inner, line), [inner], [(body, ALL, stays), (block, ALL, new)])


def renamings(tree: ast.AST, watch: Watch) -> Iterator[Edit]:
    """Slips that are about a variable, and so are spread over several lines."""
    reads = [s for s in sites(tree) if isinstance(s.node, ast.Name) and not variable(s.node)]

    def renamed(kind: str, marked: list[Any], within: list[Site], names: dict[str, str]) -> Edit:
        own = [s for s in within if s.node.id in names]
        changes = [(s.holder, s.key, altered(s.node, id=names[s.node.id])) for s in own]
        return Edit(kind, marked or [s.node for s in own], changes)

    for function in tree.body:  # type: ignore[attr-defined]
        numerical = [v.id for v in watch.variables(function)]
        own = [s for s in reads if watch.scope_of(s.node) is watch.scope_of(function)]
        for a, b in combinations(numerical, 2):
            if np.shape(watch.scope_of(function)[a]) == np.shape(watch.scope_of(function)[b]):
                yield renamed("exchanged", [], own, {a: b, b: a})
        for loop in (node for node in ast.walk(function) if isinstance(node, LOOPS)):
            written = {variable(node) for node in ast.walk(loop)}
            for index, line in enumerate(loop.body):
                if isinstance(line, ast.Assign) and (name := variable(line.targets[0])):
                    later = {node for after in loop.body[index + 1 :] for node in ast.walk(after)}
                    if name in _names(line.value):
                        edit = renamed(
                            "compounded",
                            [line],
                            [s for s in own if s.node in later],
                            {name: "_new_"},
                        )
                        edit.changes.append((line.targets, 0, altered(line.targets[0], id="_new_")))
                        yield edit
            for stale in (
                s.node for s in own if s.node.id in numerical and s.node.id not in written
            ):
                if stale in set(ast.walk(loop)):
                    yield from _renewals(loop, stale, written & set(watch.like(stale)))


def _renewals(loop: Any, stale: ast.Name, fresh: set[str]) -> Iterator[Edit]:
    """Give a variable that the loop only reads the value of one that it sets."""
    for owner in [loop, *(line for line in loop.body if isinstance(line, ast.If))]:
        for name in sorted(fresh):
            line = fill(
                "T = A", stale, T=altered(stale, ctx=ast.Store()), A=altered(stale, id=name)
            )
            for place in {len(owner.body), len(owner.body) - 1}:
                new = [*owner.body[:place], line, *owner.body[place:]]
                yield Edit("forgotten", [stale], [(owner.body, ALL, new)])


def _recast(line: Any, after: Block) -> Iterator[tuple[str, Block]]:
    """What might stand in place of this line and those after it."""

    def instead(template: str, **parts: ast.AST) -> Block:
        return [fill(template, line, **parts), *after]

    yield "line", after
    match line:
        case ast.AugAssign(target, op, value):
            formula = altered(fill("A + B", line, A=_loaded(target), B=value), op=op)
            yield "alias", instead("T = A", T=target, A=formula)
            yield "accumulate", instead("T = A", T=target, A=value)
            opposites = [(ast.Add, ast.Sub, "sign"), (ast.Mult, ast.Div, "quotient")]
            for *both, kind in opposites:
                if type(op) in both:
                    other = both[1 - both.index(type(op))]
                    yield kind, [altered(line, op=other()), *after]
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield "accumulate", instead("T = A + B", T=target, A=_loaded(target), B=value)
            yield "accumulate", instead("T = A - B", T=target, A=_loaded(target), B=value)
            if not after:
                yield "return", [line, fill("return A", line, A=_loaded(target))]
            elif isinstance(after[0], ast.Assign):
                parts = dict(S=target, T=after[0].targets[0], A=value, B=after[0].value)
                yield "together", [fill("S, T = A, B", line, **parts), *after[1:]]
                yield (
                    "swapped",
                    [
                        altered(line, value=after[0].value),
                        altered(after[0], value=value),
                        *after[1:],
                    ],
                )
        case ast.Break():
            yield "break", [ast.copy_location(ast.Continue(), line)]
        case ast.Return(ast.expr() as value):
            yield "yield", [ast.copy_location(ast.Expr(fill("(yield A)", line, A=value)), line)]
        case ast.Expr(ast.Call(ast.Name("print"), [*_, value])):
            yield "return", instead("return A", A=value)
        case ast.Expr(value) if not isinstance(value, ast.Yield):
            yield "return", instead("return A", A=value)
            pair: list[Any] = [value, *(getattr(other, "value", None) for other in after[:1])]
            if list(map(called, pair)) == ["append", "append"]:
                calls = altered(value, func=pair[1].func), altered(pair[1], func=pair[0].func)
                yield "swapped", [*(altered(line, value=call) for call in calls), *after[1:]]
            for name in sorted(_names(value) - {"np"}):
                target = altered(fill("name", line), id=name, ctx=ast.Store())
                yield "discarded", instead("T = A", T=target, A=value)
        case ast.If(test, body, []):
            yield "branch", body + after
            yield "repeat", [altered(fill("while A: pass", line, A=test), body=body), *after]
        case ast.For(body=body):
            yield "repeat", [altered(fill("while True: pass", line), body=body), *after]


def _loaded(target: Any) -> Any:
    return altered(target, ctx=ast.Load())


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
