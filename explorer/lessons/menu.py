"""The lists from which a lesson is begun."""

from liftlab.core.files import Source
from liftlab.explorer.catalogue import Lab
from liftlab.explorer.lessons import course
from liftlab.explorer.lessons.checks import check_file
from liftlab.explorer.lessons.lesson import built_in
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.controls import upload


def show(lab: Lab, place: str) -> None:
    """A lab's lessons in order, each with its summary."""
    lessons = [
        {"name": name, "title": lesson.title, "summary": lesson.summary, "steps": len(lesson.steps)}
        for name, lesson in built_in().items()
        if lesson.home is lab
    ]
    mount("lessons", f"lessons-{place}-{lab.name}", {"lessons": lessons}, {"begin": course.begin})


def uploader() -> None:
    def begin(source: Source) -> None:
        check_file(source)
        course.begin(source)

    upload("Open a lesson of your own (.toml)", "own-lesson", begin)
