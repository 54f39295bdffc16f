"""The built-in truths."""
