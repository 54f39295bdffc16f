"""How a lab is declared. Its place in the navigation, its sidebar, its link and its use in lessons follow from that."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.editor import NetworkEditor
from pgm_lab.parts.truth import TruthMenu
from pgm_lab.scene import Picker, Scene, View
from pgm_lab.settings.kinds import Choice
from pgm_lab.sidebar import Entry, Item

SceneAndBench = tuple[Scene, Bench]  # with the bench as the view had it


@dataclass(frozen=True)
class Part:
    """One view, with its sidebar. If it has a menu of truths, that comes first, and the view finds `bench.truth`."""

    view: View
    sidebar: Sequence[Entry] = ()
    truth: TruthMenu | None = None
    title: str = ""  # on its tab
    is_offered: Callable[[Bench], bool] = lambda bench: True

    def items(self, bench: Bench) -> Iterator[Item]:
        """The sidebar under the present settings."""
        for entry in [self.truth.items, *self.sidebar] if self.truth else self.sidebar:
            with suppress(pgm.InputError):  # the view meets it too, and says so
                yield from entry(bench) if callable(entry) else [entry]

    def draw(self, bench: Bench) -> SceneAndBench:
        return self.truth.draw(self.view, bench) if self.truth else (self.view(bench), bench)


@dataclass(frozen=True)
class Tabs:
    """A lab's parts, by the value that names each in a link."""

    setting: str
    help: str
    default: str
    parts: Mapping[str, Part]

    def choice(self, bench: Bench) -> Choice:
        titles = {name: part.title for name, part in self.parts.items() if part.is_offered(bench)}
        return Choice(self.setting, "Part", self.help, self.default, titles, in_view=True, only_shows=True)


@dataclass(frozen=True)
class Lab:
    title: str
    address: str
    rank: int  # in the navigation; the lowest is the home page
    content: Part | Tabs
    section: str = "Explore"
    takes_uploads: bool = False  # and so has no place in a lesson
    editor: Callable[[Bench], NetworkEditor] | None = None  # takes the place of presenting, sharing and downloads

    def part(self, bench: Bench) -> Part:
        return self.content if isinstance(self.content, Part) else self.content.parts[bench[self.content.choice(bench)]]

    def tabs(self, bench: Bench) -> Picker | None:
        return None if isinstance(self.content, Part) else Picker(self.content.choice(bench))

    def draw(self, bench: Bench) -> SceneAndBench:
        scene, bench = self.part(bench).draw(bench)
        return replace(scene, title=self.title, tabs=self.tabs(bench) or scene.tabs), bench
