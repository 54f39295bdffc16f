"""The Your-network page: upload or edit a network, and use it as the truth."""

from pgm_core.formats.kinds import NETWORK_SUFFIXES
from pgm_lab.lab import Lab, Part
from pgm_lab.labs.your_network.view import editor, scene
from pgm_lab.parts.truth import TRUTHS
from pgm_lab.sidebar import Uploader

UPLOADER = Uploader("network", f"A file that ends in {', '.join(NETWORK_SUFFIXES)}.")

LAB = Lab(
    "Your network",
    "your-network",
    rank=10,
    content=Part(scene, [UPLOADER, TRUTHS.items]),
    takes_uploads=True,
    editor=editor,
)
