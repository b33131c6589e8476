"""The largest value of a function on the unit cube: found by `peaks`, proved by `subdivision`."""
