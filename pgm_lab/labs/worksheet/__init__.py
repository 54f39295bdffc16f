"""The worksheet: two variables and ten rows, with every term of every formula on view."""

from pgm_lab.lab import Lab, Part
from pgm_lab.labs.worksheet.view import scene
from pgm_lab.settings.shared import UNIT
from pgm_lab.sidebar import Caption

STORY = Caption("In truth it rains on 40% of days. The street is wet on 75% of rainy days, and on 25% of dry ones.")
NOTATION = Caption(r"$P^*$ is that truth, and $\tilde P$ the model fitted to the ten rows.")

LAB = Lab("Worksheet", "worksheet", rank=11, content=Part(scene, [STORY, NOTATION, UNIT]), section="Learn")
