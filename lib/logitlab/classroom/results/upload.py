"""feedback.zip, named as Canvas and Moodle want it for a bulk upload."""

from logitlab.classroom.platforms import Export, canvas, moodle
from logitlab.classroom.results.feedback import as_markdown, in_the_form_of
from logitlab.classroom.results.gradebook import match
from logitlab.classroom.results.students import Student
from logitlab.course.marking.key import Key


def uploads(
    students: list[Student], key: Key, export: Export | None, pages: dict[str, bytes]
) -> tuple[dict[str, bytes], list[str]]:
    """The zip's files, and what the instructor should know about them."""
    files, sent, notes = {}, set(), []
    if isinstance(export, moodle.Worksheet):  # which gives every member of a group
        for number, row, names in match(export, [student.handin for student in students]):
            if len(names) == 1:
                files[moodle.feedback_name(row[export.identity[0]], number)] = pages[names[0]]
                sent.add(names[0])
    for student in students:
        handin, page = student.handin, pages[student.name]
        if handin.platform == moodle.NAME and not isinstance(export, moodle.Worksheet):
            files[moodle.feedback_name(*student.name.rsplit("_", 1))] = page
            sent.add(student.name)
            notes = [moodle.NO_WORKSHEET]
        elif handin.platform == canvas.NAME:
            name = canvas.feedback_name(handin, student.result.file)
            if content := in_the_form_of(name, as_markdown(student, key), page):
                files[name] = content
                sent.add(student.name)
    if files and (left_out := [name for name in pages if name not in sent]):
        notes.append(f"Not in feedback.zip, so send their pages yourself: {'; '.join(left_out)}.")
    return files, notes
