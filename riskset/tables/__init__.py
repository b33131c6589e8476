"""Labelled tables as users hand them over: their labels, their layout and their numbers."""
