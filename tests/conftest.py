from importlib.util import find_spec

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

collect_ignore = [] if find_spec("playwright") else ["browser"]  # requirements.txt alone runs all other tests


def pytest_addoption(parser):
    parser.addoption(
        "--exhaustive", action="store_true", help="also run the long tests: sweeps, slow lines and restarts"
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--exhaustive"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("exhaustive")])
        items[:] = [item for item in items if not item.get_closest_marker("exhaustive")]
