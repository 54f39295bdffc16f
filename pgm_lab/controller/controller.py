"""One visitor's whole state: their settings, their uploads, their progress and the page that they are on."""

from collections import deque
from collections.abc import Mapping

from pgm_lab.controller.course_pages import GlossaryPage, GuidePage, OverviewPage
from pgm_lab.controller.events import Arrive, Event, StorageReport
from pgm_lab.controller.lab_memory import LabMemory
from pgm_lab.controller.lab_page import LabPage
from pgm_lab.controller.lesson_page import LessonPage
from pgm_lab.controller.page import Page
from pgm_lab.controller.screens import Screen, Sidebar
from pgm_lab.controller.storage import Storage
from pgm_lab.course.lesson import lesson_files
from pgm_lab.labs import labs_by_address
from pgm_lab.running.runner import RIGHT_HERE, Scheduler
from pgm_lab.uploads import Uploads


class Controller:
    """An event goes in, and a screen comes out.

    >>> screen = Controller().handle(Arrive("overfitting", {"network": "asia"}))
    >>> screen.link["network"], screen.stage["title"]
    ('asia', 'Overfitting')

    A scheduler may abandon work by raising. Events that are not yet applied then stay in line, so none is lost.
    """

    def __init__(self, uploads: Uploads | None = None) -> None:
        self.uploads = uploads or Uploads()
        self.storage = Storage()
        self.page: Page = GuidePage()
        self._labs = LabMemory(self.uploads)
        self._events: deque[Event] = deque()
        self._screen: Screen | None = None

    def handle(self, event: Event, scheduler: Scheduler = RIGHT_HERE) -> Screen:
        self.send(event)
        return self.screen(scheduler)

    def send(self, event: Event) -> None:
        """Put an event in line, for a caller who has more to send before it wants a screen."""
        self._events.append(event)

    def screen(self, scheduler: Scheduler = RIGHT_HERE) -> Screen:
        self._apply_events(scheduler)
        if self._screen is None:
            self._screen = self.page.screen(scheduler)
        return self._screen

    def sidebar(self, scheduler: Scheduler = RIGHT_HERE) -> Sidebar:
        """The sidebar of the coming screen, without waiting for its experiment."""
        self._apply_events(scheduler)
        return self.page.sidebar(scheduler) if isinstance(self.page, LabPage) else Sidebar([])

    def finish(self, scheduler: Scheduler = RIGHT_HERE) -> bool:
        """Do the work that the screen postponed, and say whether there is a new screen to show."""
        if has_more := self.page.finish(scheduler):
            self._screen = None
        return has_more

    def _apply_events(self, scheduler: Scheduler) -> None:
        while self._events:
            self._screen = None
            match event := self._events[0]:
                case Arrive(address, link):
                    self._open(address, link)
                case StorageReport(entries):
                    self.storage.entries = dict(entries)
                case _:
                    self.page.apply(event, scheduler)
            self._events.popleft()

    def _open(self, address: str, link: Mapping[str, str]) -> None:
        if isinstance(self.page, LabPage):
            self._labs.keep(self.page.lab, self.page.texts)
        if lab := labs_by_address().get(address):
            self.page = LabPage(lab, self._labs.recall(lab, link), link, self.uploads)
        elif address in lesson_files():
            self.page = LessonPage(address, link, self.storage)
        else:
            self.page = {"course": OverviewPage(self.storage), "glossary": GlossaryPage()}.get(address) or GuidePage()
        if not self.page.uses_storage:
            self.storage.entries = None  # another tab may change them meanwhile
