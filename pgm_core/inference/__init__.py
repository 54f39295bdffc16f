"""Exact inference on any list of factors. Only `queries` knows of networks and data sets."""
