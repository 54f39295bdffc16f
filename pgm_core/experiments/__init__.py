"""Experiments: settings in, a frozen record with `to_frame()` out."""
