"""Experiments: settings in, a frozen `Record` out."""
