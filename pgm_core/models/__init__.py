"""Graphs, networks and data sets, with sampling and counting."""
