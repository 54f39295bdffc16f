"""Settings between visits to the labs. Each belongs to its lab: only the truth, the seed and the unit travel."""

from collections.abc import Hashable, Mapping

from pgm_lab.bench import Bench
from pgm_lab.controller.room import TEACHING
from pgm_lab.lab import Lab
from pgm_lab.parts.truth import BOUND_TO_TRUTH, NAMING_THE_TRUTH
from pgm_lab.settings.shared import SEED, UNIT
from pgm_lab.settings.values import Settings, changed
from pgm_lab.uploads import Uploads

TRAVELLING = (*NAMING_THE_TRUTH, SEED.name, UNIT.name)


class LabMemory:
    def __init__(self, uploads: Uploads) -> None:
        self._uploads = uploads
        self._travelling: dict[str, str] = {}
        self._own: dict[str, tuple[dict[str, str], Hashable]] = {}  # by address, each with the truth that it was about

    def keep(self, lab: Lab, texts: Mapping[str, str]) -> None:
        """On leaving a lab. What a lecturer did with the page ends there."""
        self._travelling = {name: text for name, text in texts.items() if name in TRAVELLING}
        own = {name: text for name, text in texts.items() if name not in (*TRAVELLING, *TEACHING)}
        self._own[lab.address] = own, self._truth(lab, texts)

    def recall(self, lab: Lab, link: Mapping[str, str]) -> dict[str, str]:
        """On arriving. A link says all that there is to say about its lab."""
        own, truth = ({}, None) if link else self._own.get(lab.address, ({}, None))
        texts = self._travelling | own
        return texts if truth == self._truth(lab, texts) else changed(texts, dict.fromkeys(BOUND_TO_TRUTH))

    def _truth(self, lab: Lab, texts: Mapping[str, str]) -> Hashable:
        bench = Bench(Settings(texts), uploads=self._uploads)
        menu = lab.part(bench).truth
        return menu and menu.identity(bench)
