"""Structure learning: one file per method, and `learn.learn_structure` to run any of them."""
