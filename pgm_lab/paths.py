"""Where the app's own files are."""

from importlib.resources import files
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries app.py, pages/ and assets/ inside the package. In a checkout they lie beside it.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"
OWN_LESSONS = "PGM_LAB_LESSONS"  # an environment variable that names a folder of a lecturer's own lessons


def plotly_js() -> Path:
    return Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
