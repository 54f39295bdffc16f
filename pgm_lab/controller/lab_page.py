"""A lab, from its declaration and a visitor's settings."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pgm_core import InputError
from pgm_lab.bench import Bench
from pgm_lab.controller.dialogs import Downloads, Sharing, downloads
from pgm_lab.controller.events import Adopt, Change, Dismiss, EditEvent, Event, FileEvent, OnStage, Press
from pgm_lab.controller.own_files import adopt, apply_to_uploads
from pgm_lab.controller.page import DOWNLOAD, SHARE, StagePage
from pgm_lab.controller.room import PRESENT, for_the_room, is_shown, with_chosen_controls, with_presenter_button
from pgm_lab.controller.screens import Field, FoldedFields, LabScreen, Redirect, Sidebar
from pgm_lab.lab import Lab, SceneAndBench
from pgm_lab.markdown import as_text
from pgm_lab.parts.truth import NETWORK, OWN
from pgm_lab.running.logbook import Logbook
from pgm_lab.running.runner import Scheduler
from pgm_lab.scene import Button, Scene, control_for
from pgm_lab.settings.kinds import Setting
from pgm_lab.settings.values import Settings, changed
from pgm_lab.sidebar import Adoption, Caption, Folded, Idle, Uploader
from pgm_lab.uploads import Uploads


class LabPage(StagePage):
    def __init__(self, lab: Lab, texts: Mapping[str, str], link: Mapping[str, str], uploads: Uploads) -> None:
        super().__init__(texts, link)
        self.lab = lab
        self.uploads = uploads
        self._as_linked = dict(link)
        self._file_problem = self._edit_problem = ""
        self._redirect: str | None = None

    @property
    def place(self) -> str:
        return self.lab.address

    def apply(self, event: Event, scheduler: Scheduler) -> None:
        if isinstance(event, Change | Press | OnStage):
            self._edit_problem = ""
        super().apply(event, scheduler)
        if isinstance(event, Dismiss):
            self._file_problem = ""
        elif isinstance(event, FileEvent) and self.lab.takes_uploads:
            self._take(event, scheduler)
        elif isinstance(event, Adopt):
            self._adopt(scheduler)

    def scene(self, scheduler: Scheduler) -> Scene:
        bench = self._bench(scheduler)
        return self._drawn(bench, self._sidebar(bench))[0]

    def sidebar(self, scheduler: Scheduler) -> Sidebar:
        """The screen's sidebar, which is ready long before a heavy experiment is."""
        return self._sidebar(self._bench(scheduler))

    def screen(self, scheduler: Scheduler) -> LabScreen | Redirect:
        if self._redirect:
            return Redirect(self._redirect)
        bench = self._bench(scheduler)
        sidebar, settings = self._sidebar(bench), bench.settings
        scene, bench = self._drawn(bench, sidebar)
        stage, refusal = self.payload(scene, settings), scene.notes[0] if scene.remedies else ""
        # After a refusal the view has not read all its settings, so the unread ones are no mistakes.
        link = {name: text for name, text in self.texts.items() if refusal and name not in settings.used}
        notices = self.check_link([*link, *settings.used], settings.rejected)
        self._forget_linked_defaults(settings)
        self.postponed = bench.logbook.postponed
        link = settings.for_link() | link
        return LabScreen(
            stage={**stage, "notes": [*notices, *scene.notes]},
            link=link,
            dialog=None if refusal else self._dialog(scene, bench, sidebar, link),
            sidebar=sidebar,
            refusal=refusal,
            is_unfinished=bool(self.postponed),
            editor=self.lab.editor(bench) if self.lab.editor and not refusal else None,
            edit_problem=self._edit_problem,
        )

    def _bench(self, scheduler: Scheduler) -> Bench:
        return Bench(Settings(self.texts), Logbook(scheduler), self.uploads)

    def _sidebar(self, bench: Bench) -> Sidebar:
        names: list[str] = []

        def fields(settings: Sequence[Setting[Any]]) -> list[Field]:
            names.extend(setting.name for setting in settings)
            every = [Field(setting, bench[setting]) for setting in settings]  # a hidden one still belongs in the link
            return [field for field in every if is_shown(bench, field.setting.name)]

        items: list[Field | FoldedFields | Caption | Uploader | Adoption] = []
        for item in self.lab.part(bench).items(replace(bench, logbook=bench.logbook.blank())):
            if isinstance(item, Setting):
                items += fields([item])
            elif isinstance(item, Idle):
                fields(item.settings)
            elif not isinstance(item, Folded):
                items.append(item)
            elif folded := fields(item.settings):
                items.append(FoldedFields(folded, item.label, item.is_open))
        self.note(bench.settings)
        return Sidebar(items, self._file_problem, names)

    def _drawn(self, bench: Bench, sidebar: Sidebar) -> SceneAndBench:
        try:
            if self.lab.editor:
                return self.lab.draw(bench)
            scene, bench = for_the_room(self.lab, bench, [field.setting for field in sidebar.fields])
        except InputError as refusal:
            return self._refused(bench, sidebar.names, str(refusal)), bench
        return replace(scene, tools=[*scene.tools, SHARE, *([] if scene.presenting else [DOWNLOAD])]), bench

    def _refused(self, bench: Bench, in_sidebar: Collection[str], refusal: str) -> Scene:
        """The cause is among the settings that the view has read, so each of those keeps a control."""
        tabs = self.lab.tabs(bench)
        read = [each for name, each in bench.settings.read.items() if name not in (*in_sidebar, tabs and tabs.name)]
        controls = [control for setting in read if (control := control_for(setting, bench.settings))]
        everything = dict.fromkeys(sorted({*self.texts, *bench.settings.used} - {PRESENT.name}))
        reset = Button("reset", "Back to the defaults", "Undo every setting.", everything)
        scene = Scene([], [], None, controls, title=self.lab.title, tabs=tabs, notes=[refusal])
        scene = with_chosen_controls(replace(scene, remedies=[reset]), bench)
        return scene if self.lab.editor else with_presenter_button(scene, bench)

    def _dialog(
        self, scene: Scene, bench: Bench, sidebar: Sidebar, link: Mapping[str, str]
    ) -> Sharing | Downloads | None:
        if self.dialog != "share":
            return downloads(scene, bench) if self.dialog == "download" else None
        on_stage = {control.name: control.label for control in [*filter(None, [scene.tabs]), *scene.controls]}
        return Sharing(
            {name: text for name, text in link.items() if name not in scene.not_shared},
            scene.presenting,
            can_conceal=True,
            controls={field.setting.name: field.setting.label for field in sidebar.fields} | on_stage,
            on_stage=list(on_stage),
            uses_upload=OWN in (link.get(NETWORK.name), link.get("table")),
        )

    def _forget_linked_defaults(self, settings: Settings) -> None:
        """A link writes out defaults too. Nobody chose those, so they follow the experiment, and do not travel."""
        linked = [name for name, text in self._as_linked.items() if self.texts.get(name) == text]
        self.texts = changed(
            self.texts, {name: None for name in linked if name in settings.used and settings.is_default(name)}
        )
        self._as_linked = {}

    def _take(self, event: FileEvent, scheduler: Scheduler) -> None:
        problem = ""
        try:
            self.change(apply_to_uploads(event, self.uploads, scheduler))
        except InputError as error:
            problem = as_text(str(error))
        is_edit = isinstance(event, EditEvent)
        self._file_problem, self._edit_problem = ("", problem) if is_edit else (problem, "")

    def _adopt(self, scheduler: Scheduler) -> None:
        with suppress(InputError):
            scene, bench = self.lab.draw(self._bench(scheduler))
            offered = [*self._sidebar(bench).items, self.lab.editor and self.lab.editor(bench).copy]
            for button in offered:
                if isinstance(button, Adoption) and scene.model:
                    self.change(adopt(scene.model(), button.network_name, self.uploads))
                    self._redirect = button.then_go_to
