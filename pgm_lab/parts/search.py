"""The settings of a structure search, which several labs share."""

from pgm_lab.settings.kinds import Choice, Number, Switch

METHOD = Choice(
    "method",
    "Method",
    "Hill climbing takes the best single move, and tabu may go downhill. Order search moves variables within an "
    "order. Exact search tries everything. Chow-Liu finds the best tree. PC tests for independence.",
    default="hill_climb",
    options={
        "hill_climb": "Hill climbing",
        "tabu": "Tabu",
        "order": "Order search",
        "exact": "Exact",
        "chow_liu": "Chow-Liu",
        "pc": "PC",
    },
)
SCORE = Choice(
    "score",
    "Score",
    "What the search maximises. All but the plain likelihood charge for parameters.",
    default="bic",
    options={"bic": "BIC", "aic": "AIC", "bdeu": "BDeu", "log_likelihood": "Likelihood"},
)
SIGNIFICANCE = Number(
    "significance",
    "Significance level",
    "PC keeps an edge only if every test of independence gives a p-value below this.",
    default=0.05,
    stops=[0.001, 0.01, 0.05, 0.1, 0.2],
)
CONFIDENCE = Switch(
    "confidence",
    "Show edge confidence",
    "Learns again from 30 resamples of the same rows, and draws an edge thicker the more often it returns.",
    default=False,
)
