"""The logitlab command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import sys
from pathlib import Path

from logitlab.course import CourseError


def _build(args: argparse.Namespace) -> None:
    from logitlab.course.build import build, find_root

    build(find_root(Path.cwd()), args.chapters, args.check)


def _init(args: argparse.Namespace) -> None:
    from logitlab.course.init import init

    init(args.folder)


def _publish(args: argparse.Namespace) -> None:
    from logitlab.course.build import find_root
    from logitlab.course.publishing.publish import publish

    publish(find_root(Path.cwd()), args.out)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="logitlab", description="A runnable textbook on optimisation and logistic regression."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    init = commands.add_parser(
        "init",
        help="copy the chapters and problem sets into a folder to work in",
        description="Copy notebooks/ and exercises/ into DIR. Run it again after an upgrade: "
        "a notebook that someone has worked in is never overwritten.",
    )
    init.add_argument("folder", type=Path, metavar="DIR", help="made if it does not exist")
    init.set_defaults(command=_init)

    build = commands.add_parser(
        "build",
        help="regenerate notebooks/ and exercises/",
        description="Generate notebooks/ from lectures/, and exercises/ from solutions/. "
        "A notebook that someone has worked in is never overwritten.",
    )
    build.add_argument("chapters", nargs="*", metavar="CHAPTER", help="such as 08 (default: all)")
    build.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    build.set_defaults(command=_build)

    publish = commands.add_parser(
        "publish",
        help="make the book's site and slide decks",
        description="Run every chapter in lectures/, and write the book as a site (DIR/index.html) "
        "with a deck for each chapter (DIR/slides/). Both work with no network. Other files in "
        "DIR are left alone. Needs a clone of the repository, and the publish extra.",
    )
    publish.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write to"
    )
    publish.set_defaults(command=_publish)

    return parser


def main(argv: list[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        args.command(args)
    except (CourseError, OSError) as error:
        print(f"logitlab: {error}", file=sys.stderr)
        return 1
    return 0
