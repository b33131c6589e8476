"""Read answers as people type them. Text is matched against patterns, and never evaluated.

A reader that cannot make sense of an answer raises ``RiskSetError``.
"""
