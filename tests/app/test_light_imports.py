"""The experiments and views must also run in a browser, where there is little besides numpy and networkx."""

import subprocess
import sys

from pgm_lab.paths import SITE

SCRIPT = """
import sys

class OnlyThese:
    def find_spec(self, name, path=None, target=None):
        top = name.partition(".")[0]
        if top not in {*sys.stdlib_module_names, "numpy", "networkx", "pgm_core", "pgm_lab"}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyThese())

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.lab import Part
from pgm_lab.labs import labs_by_address
from pgm_lab.lesson_views import LESSON_VIEWS
from pgm_lab.settings.values import Settings

parts = list(LESSON_VIEWS.values())
for lab in labs_by_address().values():
    parts += [lab.content] if isinstance(lab.content, Part) else lab.content.parts.values()
for texts in {}, {"network": "asia", "method": "pc", "score": "bdeu", "candidates": "refits", "loss": "hamming_loss"}:
    for part in parts:
        if part.is_offered(bench := Bench(Settings(texts))):
            list(part.items(bench))
            print(part.draw(bench)[0].payload(bench.settings)["verdicts"][0])
for name in pgm.CATALOG:
    print(pgm.learn_structure(pgm.load_network(name).sample(300, rng=0)).dag)
"""


def test_every_view_says_the_same_with_numpy_and_networkx_alone():
    def run(script):
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-c", script], cwd=SITE, capture_output=True, encoding="utf-8"
        )
        assert not done.returncode, done.stderr
        return done.stdout.splitlines()

    alone = run(SCRIPT)
    assert len(alone) > 60
    assert alone == run(SCRIPT.replace("sys.meta_path.insert(0, OnlyThese())", ""))
