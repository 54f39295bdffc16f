"""Names that lesson files of format 1 may hold, each with what has taken its place."""

# In `hide`
LABELS = {
    "Imaginary": ["Pseudo-count"],
    "SHD": ["Wrong"],
    "Truth": ["True risk", "Under the truth"],
    "Truth (estimate)": ["True risk", "Under the truth"],
    "Truth's own": ["Best possible"],
}

# In `code`. A function that has only moved needs no entry.
FUNCTIONS = {
    "Choice": "ChosenParents",
    "GraphFit": "TableFit",
    "SmallTables": "fit",
    "Step": "HistoryEntry",
    "cached_marginal": "marginal",
    "estimate_rows": "estimate_table",
    "family_marginals": "factor_marginals",
    "outcome_table": "OutcomeTerms",
    "stacked_log_loss": "family_log_loss",
    "step_marginals": "walk_back",
    "ticket_runs": "CumulativeTable",
    "_checked_case": "checked_case",
    "_classes": "checks_types",
    "_curve_frame": "_curve_table",
    "_edges_by_pair": "EdgeJudge",
    "_estimate_tables": "fit",
    "_families": "DAG",
    "_first_best": "_best_state",
    "_gains": "gain_per_parameter",
    "_harmless_zeros": "_never_meets_zeros",
    "_held_out_losses": "cross_validate",
    "_impossible": "check_possible",
    "_losses_by_row": "RowPool",
    "_own_index": "query",
    "_plan_each_family": "elimination_order",
    "_recode": "recoded",
    "_resampled_class": "bootstrap_class",
    "_state_index": "query",
    "_status": "EdgeJudge",
    "_three_variable_dags": "all_dags",
    "_trial_frame": "_trial_table",
    "_whole_order": "whole_order",
    "_winning_states": "CumulativeTable",
}
