"""Small changes to a function, each of which would undo a slip that people make."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator

from logitlab.course.tutor.edits.expressions import Rewrites, common, far_fetched, omissions
from logitlab.course.tutor.edits.statements import rearrangements, renamings
from logitlab.course.tutor.edits.trees import Edit, Site, sites
from logitlab.course.tutor.watching import Watch

Rewrite = Callable[[Site, Watch], Rewrites]
HABITS = {"epsilon", "tolerance", "labels"}  # whoever does one of these once may do it everywhere


def rounds(tree: ast.AST, watch: Watch) -> Iterator[list[Edit]]:
    """Every edit to code that ran, in rounds. A later round tells a less likely story."""
    places = [site for site in sites(tree) if site.node in watch.latest]
    yield [*_with_repeats(places, common, watch), *rearrangements(tree)]
    yield [*renamings(tree, watch), *_with_repeats(places, omissions, watch)]
    yield _with_repeats(places, far_fetched, watch)


def _with_repeats(places: list[Site], rewrite: Rewrite, watch: Watch) -> list[Edit]:
    """A slip is often copied, so an edit is also made in all the places that read alike."""
    edits, alike = [], defaultdict[object, list[Edit]](list)
    for site in places:
        text = ast.unparse(site.node)
        for number, (kind, new) in enumerate(rewrite(site, watch)):
            edits.append(site.edit(kind, new))
            if not isinstance(site.node, ast.Name | ast.Constant) or kind == "name":
                alike[text, kind, ast.unparse(new) if kind == "name" else number].append(edits[-1])
            if kind in HABITS and not isinstance(site.node, ast.Constant):
                alike[kind].append(edits[-1])
    return edits + [Edit.joined(same) for same in alike.values() if len(same) > 1]
