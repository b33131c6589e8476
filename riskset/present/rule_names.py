"""How a sentence refers to a rule, in reports, worked solutions and feedback."""

from riskset.decision.rule import Rule


def named(rule: Rule) -> str:
    """A rule's name. One that has none is quoted, to show where its description ends."""
    return rule.label if rule.has_name else f'"{rule.label}"'


def with_behaviour(rule: Rule) -> str:
    """A rule's label, with what it does if the label does not say."""
    return rule.label if str(rule) == rule.label else f"{rule.label} ({rule.behaviour})"


def described(rule: Rule) -> str:
    """`with_behaviour`, for the middle of a sentence."""
    return with_behaviour(rule) if rule.has_name else named(rule)
