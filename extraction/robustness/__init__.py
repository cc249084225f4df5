"""How a model copes with damaged text and with hard sentences. `evaluation.evaluate` makes the report."""
