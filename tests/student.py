"""A visitor without a browser: they read the controller's screens, and do what each offers."""

import itertools
import json
from urllib.parse import parse_qsl

import pgm_core as pgm
from pgm_lab.controller.controller import Controller
from pgm_lab.controller.events import Arrive, Change, Dismiss, OnStage, Press, SendFile, StorageReport
from pgm_lab.controller.screens import Redirect, StageScreen
from pgm_lab.export.encoding import encode
from pgm_lab.lab import Part
from pgm_lab.labs import labs_by_address
from pgm_lab.settings.values import query_of

AWKWARD = ["<b>x</b>", "$a$", "[a](b)", "=1+1", 'it\'s, "so"']


def awkward_network():
    chain = {name: (AWKWARD[:2], [before], [[0.8, 0.2], [0.3, 0.7]]) for before, name in itertools.pairwise(AWKWARD)}
    return pgm.Network.from_tables({AWKWARD[0]: (AWKWARD[:2], [], [0.5, 0.5]), **chain})


def every_part():
    """The address of each part of each lab, from the labs' declarations."""
    for lab in labs_by_address().values():
        if isinstance(lab.content, Part):
            yield lab.address
        else:
            yield from (f"{lab.address}?{lab.content.setting}={name}" for name in lab.content.parts)


class Student:
    def __init__(self, address="overfitting", uploads=None, stored=()):
        self.controller, self.stored = Controller(uploads), dict(stored)  # what their browser keeps
        self.open(address)

    def do(self, event):
        screen, storage = self.controller.handle(event), self.controller.storage
        if isinstance(screen, Redirect):
            return self.open(screen.address)
        if self.controller.page.uses_storage and storage.entries is None:
            return self.do(StorageReport(self.stored))
        self.screen, self.stored = screen, self.stored if storage.entries is None else storage.entries
        self.stage = json.loads(encode(screen.stage)) if isinstance(screen, StageScreen) else None
        return self

    def open(self, address):
        self.page, _, query = address.partition("?")
        return self.do(Arrive(self.page, dict(parse_qsl(query, keep_blank_values=True))))

    def set(self, **texts):
        return self.do(Change(texts))

    def press(self, label):
        action = next(action for name, action in self.buttons() if name == label)
        return self.do(self.aimed(action))

    def aimed(self, action):
        """The action as the browser sends it. It may arrive when the screen has changed."""
        return OnStage(action, **self.stage["aim"])

    def draw(self, *pairs):
        for pair in pairs:
            self.do(self.aimed(Press(pair, "graph")))
        return self

    def upload(self, kind, file_name, content):
        return self.do(SendFile(kind, file_name, content))

    def buttons(self):
        """Everything on the stage that can be clicked: its label, and the action."""
        cursor = self.stage["scrubber"]["value"] if self.stage["scrubber"] else ""
        for button in (*self.stage["tools"], *self.stage["controls"], *self.stage["remedies"]):
            if button["kind"] == "button" and not button["disabled"]:
                yield button["label"], Press(button["name"], cursor=cursor)
        if tabs := self.stage["tabs"]:
            for name, title in zip(tabs["values"], tabs["captions"], strict=True):
                yield title, Change({tabs["name"]: name})
        for name, panel in {} if self.stage["locked"] else self.panels.items():
            cells = [cell for row in self.sheet(name)["rows"] for cell in row] if "sheets" in panel else []
            nodes = [node for row in panel["rows"] for node in row] if panel["kind"] == "graph" else []
            for thing in (*cells, *nodes):
                if isinstance(thing, dict) and thing.get("changes"):
                    yield thing.get("text") or thing["name"], Press(thing.get("key") or thing["name"], name)

    def download(self, label):
        groups = self.set(dialog="download").screen.dialog.groups
        self.do(Dismiss())
        return next(offer for offers in groups.values() for offer in offers if offer.label == label).make()

    @property
    def address(self):
        return f"{self.page}?{query_of(self.screen.link)}" if self.stage else self.page

    @property
    def step(self):
        scrubber = self.stage["scrubber"]
        return scrubber["values"].index(scrubber["value"]) if scrubber else 0

    @property
    def verdict(self):
        return self._at_step(self.stage["verdicts"])

    @property
    def notes(self):
        return " ".join(self.stage["notes"])

    @property
    def panels(self):
        return {panel["id"]: panel for column in self.stage["columns"] for panel in column["panels"]}

    @property
    def fields(self):
        """The sidebar's, by label."""
        return {field.setting.label: field for field in self.screen.sidebar.fields}

    def sheet(self, name):
        panel = self.panels[name]
        return panel["sheets"][panel["sheet_at"][self.step]] if panel["sheet_at"] else self._at_step(panel["sheets"])

    def row(self, panel, first):
        """The texts in the table's row that begins so."""
        rows = ([cell if isinstance(cell, str) else cell["text"] for cell in row] for row in self.sheet(panel)["rows"])
        return next(row for row in rows if row[0] == first)

    def number(self, name):
        readouts = [line["readout"] for panel in self.panels.values() for line in panel.get("lines", [])]
        [texts] = [readout["texts"] for readout in readouts if readout and readout["id"] == name]
        return as_number(self._at_step(texts))

    def _at_step(self, values):
        return values[min(self.step, len(values) - 1)]


def as_number(text):
    digits = text.removeprefix("≈ ").split()[0]
    return float(digits.replace("−", "-").replace("∞", "inf").replace(",", "").removesuffix("%"))
