"""A loss joined to an experiment, and the rules that choose an action from what is observed."""
