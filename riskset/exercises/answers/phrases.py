"""Every word that an answer may use, apart from the problem's labels. Case does not matter."""

import math

_NULL = r"(?:h ?[0o]|(?:the )?null(?: hypothesis)?(?: h0)?)"
_OTHER = r"(?:h_?[1a]|(?:the )?alternative(?: hypothesis)?)"
_REJECT, _KEEP = "reject(?:s|ed|ing|ion)?", "(?:accept(?:s|ed)?|keeps?|retains?)"
_RULE = "(?:decision )?(?:rule|action|decision|strateg(?:y|ie)|procedure|test|choice|option)s?"
_TYPE = "(?:type[- ]{0}(?: error)?(?: rate| probability)?|p\\(type[- ]{0}(?: error)?\\))"
_ABOVE = "(?:greater|more|larger|bigger|higher) than|above|over|exceeds?"
_BELOW = r"(?:less|fewer|smaller|lower) than|below|under(?= -?[.\d])"
_CASES = "(?:case|outcome|observation|result|signal|state|data|x)s?"
_MIXTURE = "(?:an? |some )?(?:mix(?:ture|ing)?|(?:convex )?combination|randomi[sz]ed rule)"
_UNBEATEN = (
    f"(?:nothing|no (?:other |single )?{_RULE}(?: or mixture)?) "
    "(?:dominates|beats|(?:is|does) better(?: than it)? in (?:every|both|all) states?)"
    f"|not dominated by any(?:thing| (?:other )?(?:{_RULE}|mixture))"
)
_STAR = r"(?:\^?[*×]|\^[({][*×][)}]|')"


def _letter(letters: str) -> str:
    """With any star, as in π*."""
    return rf"[{letters}](?:{_STAR}(?= ?(?:[=≈,()<>≤≥:]|is\b|$))|(?!\w))"


# Words that carry no meaning.
FILLERS = (
    "the|my|our|its|of|from|only|just|simply|both|respectively|exactly|roughly|about|around"
    r"|approx(?:imately|\.)?|i (?:think|get|got|found|would)|i|we|you|should|there (?:is|are)|it's"
    "|it|this|that|(?:choose|take|use|pick|select|play|decide|give)s?|do|go (?:with|for)"
    "|also|again|still|overall|answer|ans|solution|result"
    r"|states?|observ(?:e|ed|ing|ations?)|sees?|says|shows|possible"
    "|of the time|in total|unique|(?:to|an?)(?= [a-z]{3})"
    r"|\(?to \d (?:[ds]\.? ?[pf]\.?|decimal places)\)?|\(\d ?[ds]\.? ?[pf]\.?\)|[\"']"
    r"|randomi[sz](?:e|ing)(?: between)?|randomly|at random|e\.g\.|for example"
)

# A terminal of the grammar, its value, and its spellings. A word may be several terminals.
KEYWORDS = [
    ("BREAK", "\n", "\n"),
    ("BREAK", ";", r";|\.(?![\d.])"),
    (",", None, ",|and|&|so|therefore|thus|hence|because|since|as|but|while|whereas"),
    (",", None, "with|where|which|whose|has|have|having|gives|giving"),
    ("and", None, "and|&"),
    ("or", None, r"or|∪|u(?= ?[(\[{])"),
    ("i.e.", None, r"i\.? ?e\.?|that is|namely|which is|in other words|equivalently"),
    ("by", None, "(?:attained|achieved) (?:by|at|with)|by|using"),
    ("if", None, r"if and only if|iff?|when(?:ever)?|at|on|in|for|under|after|given|\||@"),
    ("in", None, "∈|(?:lies )?in"),
    ("unless", None, "unless|except (?:if|when)"),
    (
        "with probability",
        None,
        r"(?:with (?:an? )?)?(?:probabilit(?:y|ies)|prob\.?|chance|weights?)",
    ),
    ("with probability", None, r"w\.? ?p\.?|w/ ?prob(?:ability)?|with(?= [.\d])"),
    ("each", None, "each"),
    (
        "equally",
        None,
        "equally|(?:an? )?(?:equal|even|50 ?[-/:] ?50)(?= mix)"
        "|with equal (?:probabilit(?:y|ies)|weights?|chances?)",
    ),
    ("mixture", None, _MIXTURE),
    (":", None, "then|:|->|-|=>|[→↦⇒]"),
    ("OTHERWISE", None, r"otherwise|else(?:where)?|o/w|o\.w\.|the rest of the time"),
    ("ALWAYS", ..., rf"always|either way|(?:in|for) (?:both|either|all|any|each|every) {_CASES}"),
    ("ALWAYS", ..., rf"(?:regardless(?: of)?|whatever|no matter(?: what)?)(?: (?:the )?{_CASES})?"),
    ("never", None, "never"),
    ("not", None, "not|do(?:es)? not|don't|fails? to|cannot"),
    ("except", None, "except(?: for)?|apart from|other than|but"),
    ("beats", None, "(?:strictly )?dominates|beats"),
    ("beaten by", None, "(?:strictly )?(?:dominated|beaten) by"),
    ("to", None, r"to(?! [a-z]{3})|to(?= inf)|through|up to|\.{2,3}|, ?\.{2,3} ?,"),
    ("between", None, "between"),
    ("=", None, "==?|[≈~≃≅]|is|are|equal to|equals?|(?:would|will|must) be|:=|given by"),
    ("SIGN", "≥", rf"at least|(?:{_ABOVE}) or equal to|not? (?:{_BELOW})"),
    ("SIGN", "≤", rf"at most|up to|(?:{_BELOW}) or equal to|(?:does )?not? (?:{_ABOVE})"),
    ("SIGN", ">", _ABOVE),
    ("SIGN", "<", _BELOW),
    ("OR_MORE", "≥", "or (?:more|above|higher|greater)(?! than)"),
    ("OR_MORE", "≤", "or (?:less|fewer|below|lower)(?! than)"),
    ("INFINITY", math.inf, r"\+?(?:∞|inf(?:inity)?)"),
    ("INFINITY", -math.inf, "-(?:∞|inf(?:inity)?)"),
    ("count", 1, "all (?:of )?(?:the |its )?(?:mass|weight|probability)|point mass|certainty"),
    ("count", "1/2", "half"),
    ("conclude", None, "concludes?|declares?"),
    ("Z", None, _letter("z")),
    ("GAP", None, r"\?"),
    ("ALL", "all", "all(?: of them)?|any|every(?:thing)?|^always$"),
    ("NONE", None, f"{_UNBEATEN}|none|^no$|never|nothing|empty(?: set)?|∅"),
    ("NONE", None, "no (?:such )?(?:rule|prior|value)s?(?: exists?)?"),
    ("VERDICT", True, f"{_UNBEATEN}|yes|true|^[y1]$|admissible|undominated|not dominated"),
    (
        "VERDICT",
        True,
        "bayes (?:for|under|against) an? (?:full[- ]support prior|prior with full support)",
    ),
    ("VERDICT", False, "no|false|^[n0]$|inadmissible|(?:not|isn't) admissible|dominated"),
    ("VERDICT", False, r"it(?:'s not| is not| isn't)\.?$"),
    ("VERDICT", True, r"it is\.?$"),
    ("d", None, _letter("dδ") + r"|[dδ](?:_\w+|_\{\w+\}|\^π)|[rcw](?= ?= ?[{(\[])"),
    ("φ", None, _letter("φψ")),
    ("θ", None, _letter("θμλp")),
    ("γ", None, _letter("γpw") + r"|pr(?:ob)?(?=\()"),
    ("c", None, _letter("ck") + r"|critical value|threshold|cut-? ?off|z_?(?:α|\{?0?\.\d+\}?)"),
]

# Names of what is asked for or claimed, word by word: "minimax risk" is two terms.
TERMS = {
    "rule": _RULE,
    "best": "optimal|best|optimum",
    "Bayes": "bayes(?:ian|'s|')?",
    "minimax": "minimax|maximin|minmax",
    "Hurwicz": "hurwicz(?: criterion)?",
    "powerful": "(?:uniformly )?most powerful|u?mp|neyman[- ]pearson|np",
    "randomised": f"randomi[sz](?:ed|ation)|mixed|{_MIXTURE}",
    "non-random": "non-? ?random(?:i[sz]ed)?|pure|deterministic",
    "risk": f"risks?(?: (?:vector|function|point)s?)?|expected|emv|{_letter('rle')}|r_",
    "loss": "loss(?:es)?|costs?",
    "payoff": "pay-?offs?|profits?|gains?|utility",
    "regret": "regrets?|opportunity loss",
    "value": f"scores?|worth|values?(?: of the game)?|game value|{_letter('v')}",
    "largest": r"maximi[sz]es|max(?:imum|imal)?(?!\()|largest|highest",
    "smallest": r"minimi[sz]es|min(?:imum|imal)?(?!\()|smallest|lowest",
    "worst": "worst(?:[- ]case)?",
    "probability": rf"probabilit(?:y|ies)|pr(?:ob)?|chances?|distribution|mass|weights?"
    f"|{_letter('pπτ')}|[pπ]_",
    "prior": "priors?",
    "unfavourable": "least[- ]favou?rable|lfp",
    "posterior": "posteriors?",
    "size": _TYPE.format("(?:i|1)") + "|size",
    "level": f"(?:at )?(?:significance )?level|{_letter('α')}",
    "power": rf"power|1 ?- ?(?:β|{_TYPE.format('(?:ii|2)')})",
    "β": _TYPE.format("(?:ii|2)") + "|β",
    "EVPI": "evpi|(?:expected )?value of perfect information",
    "EVSI": "evsi|(?:expected )?value of (?:sample|the) information",
    "number": f"number|sample size|total|{_letter('n')}",
    "admissible": "admissible(?: set)?|undominated|not dominated",
    "inadmissible": "inadmissible|not admissible|dominated",
    "others": "(?:all )?(?:others|rest) are (?:dominated|inadmissible)",
    "vertices": "vertices|vertex|corners?|(?:extreme )?points?|risk set",
    "boundary": "(?:lower|upper) boundary|boundary",
    "range": "range|interval",
    "table": "table|matrix",
}

# With two actions, the first keeps the null and the second rejects it.
VERBS = (
    rf"{_KEEP}(?: {_NULL})?|{_REJECT} {_OTHER}|acceptance region|{_NULL} is {_KEEP}",
    "(?:rejection|critical) region|rr|"
    rf"{_REJECT}(?: {_NULL}(?: in favou?r of {_OTHER})?)?|{_KEEP} {_OTHER}|{_NULL} is {_REJECT}",
)
HYPOTHESES = (_NULL, _OTHER)
STATISTICS = {
    "x": _letter("x"),
    "sample mean": "(?:sample )?(?:mean|average)|x[-_ ]?bar",
    "sum": r"(?:sample )?sum(?: of (?:the )?(?:x_?i?|observations)|\(x_?i?\)| x_?i)?|[σ∑] ?x_?i?",
    "likelihood ratio": r"likelihood[- ]ratio|lr|λ(?:\(x\))?"
    r"|([fpl])1(?:\(x\))? ?/ ?\1[0](?:\(x\))?",
    "log likelihood ratio": "log[- ]likelihood[- ]ratio|llr|log lr",
}
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
