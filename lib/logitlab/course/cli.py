"""The logitlab command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import sys
from pathlib import Path

from logitlab.course import CourseError


def _build(args: argparse.Namespace) -> None:
    from logitlab.course.build import build, find_root

    build(find_root(Path.cwd()), args.chapters, args.check)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="logitlab", description="A runnable textbook on optimisation and logistic regression."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = commands.add_parser(
        "build",
        help="regenerate notebooks/ and exercises/",
        description="Generate notebooks/ from lectures/, and exercises/ from solutions/. "
        "A notebook that someone has worked in is never overwritten.",
    )
    build.add_argument("chapters", nargs="*", metavar="CHAPTER", help="such as 08 (default: all)")
    build.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    build.set_defaults(command=_build)

    return parser


def main(argv: list[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        args.command(args)
    except (CourseError, OSError) as error:
        print(f"logitlab: {error}", file=sys.stderr)
        return 1
    return 0
