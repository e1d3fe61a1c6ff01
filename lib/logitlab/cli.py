"""The logitlab command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import sys
from pathlib import Path

from logitlab.course import BOOK, CourseError


def _build(args: argparse.Namespace) -> None:
    from logitlab.course.authoring.build import build, find_root

    build(find_root(Path.cwd()), args.chapters, args.check)


def _sweep(args: argparse.Namespace) -> None:
    from logitlab.classroom.preparation import find_set
    from logitlab.course.authoring.sweep import sweep

    sweep(find_set(args.set), args.all)


def _init(args: argparse.Namespace) -> None:
    from logitlab.course.authoring.copies import init

    init(args.folder)


def _update(args: argparse.Namespace) -> None:
    from logitlab.course.authoring.copies import update

    update(BOOK)


def _mark(args: argparse.Namespace) -> None:
    from logitlab.course.report import report

    if not report(args.notebooks):
        sys.exit(1)


def _publish(args: argparse.Namespace) -> None:
    from logitlab.course.authoring.build import find_root
    from logitlab.publishing.publish import publish

    publish(find_root(Path.cwd()), args.out)


def _release(args: argparse.Namespace) -> None:
    from logitlab.classroom.release import release

    release(args.set, args.out)


def _grade(args: argparse.Namespace) -> None:
    from logitlab.classroom.grade import grade

    grade(
        args.set,
        args.submissions,
        args.out,
        args.gradebook,
        args.column,
        args.unconfined,
        args.search,
    )


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="logitlab", description="A runnable textbook on optimisation and logistic regression."
    )
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    init = commands.add_parser(
        "init",
        help="copy the chapters and problem sets into a folder to work in",
        description="Copy notebooks/ and exercises/ into DIR. Run it again after an upgrade: "
        "a notebook that someone has worked in is never overwritten.",
    )
    init.add_argument("folder", type=Path, metavar="DIR", help="made if it does not exist")
    init.set_defaults(command=_init)

    mark = commands.add_parser(
        "mark",
        help="mark your saved problem sets",
        description="Mark saved notebooks, as pytest and your instructor would. It works from any "
        "folder of the book, and fails unless every exercise passes.",
    )
    mark.add_argument(
        "notebooks", nargs="*", metavar="SET", help="such as 08, or a file's path (default: all)"
    )
    mark.set_defaults(command=_mark)

    update = commands.add_parser(
        "update",
        help="get the newest edition, keeping your work",
        description="Run `git pull` in the clone. A notebook that you have worked in stays as it "
        "is, and the rest are brought up to date.",
    )
    update.set_defaults(command=_update)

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
    publish.set_defaults(command=_publish)

    release = commands.add_parser(
        "release",
        help="package a problem set for a class",
        description="Check a problem set against its solution, then write student.zip (to hand "
        "out), gradescope.zip (an autograder) and solution.ipynb.",
    )
    release.set_defaults(command=_release)
    grade = commands.add_parser(
        "grade",
        help="grade a class's submissions",
        description="Grade a class on visible and hidden inputs. Start with DIR/report.html. "
        "Mark the written answers in DIR/marking.html or DIR/written.csv, and then grade again.",
    )
    grade.set_defaults(command=_grade)
    sweep = commands.add_parser(
        "sweep",
        help="look for wrong answers that a set's inputs let through",
        description="Make small edits to each solution and alternative. List those that still "
        "earn full marks, and yet fail on other inputs. Give the set an input that shows each.",
    )
    sweep.add_argument("--all", action="store_true", help="list every edit that earns full marks")
    sweep.set_defaults(command=_sweep)
    for command in release, grade, sweep:
        command.add_argument("set", metavar="SET", help="such as 08, or the path of your own set")
    for command in publish, release, grade:
        command.add_argument(
            "-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write to"
        )
    grade.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder, or the zip from Canvas, Moodle or Blackboard",
    )
    grade.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="your Canvas or Moodle export; a filled copy goes to DIR/gradebook.csv",
    )
    grade.add_argument(
        "--column", metavar="TITLE", help="the gradebook's column, if its title does not show it"
    )
    grade.add_argument(
        "--unconfined",
        action="store_true",
        help="go ahead without asking on a system that cannot confine the students' code",
    )
    grade.add_argument(
        "--no-search",
        dest="search",
        action="store_false",
        help="give the same marks sooner, with feedback that does not point to the line",
    )

    return top


def main(argv: list[str] | None = None) -> int:
    args = parser().parse_args(argv)
    try:
        args.command(args)
    except (CourseError, OSError) as error:
        print(f"logitlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("logitlab: interrupted.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
