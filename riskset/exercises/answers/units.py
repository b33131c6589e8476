"""Amounts such as $9,000 or 5 minutes, in the units of an exercise's table."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from riskset.errors import RiskSetError, quote
from riskset.numbers.syntax import Node, Numeral, Style, scan, stop

_SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "bn": 9, "billion": 9}
_CURRENCIES = {
    "$": "dollars?|usd",
    "£": "pounds?|gbp",
    "€": "euros?|eur",
    "¥": "yen",
    "₹": "rupees?",
}
_SIGN = f"[{''.join(_CURRENCIES)}]"
_SCALE = re.compile(
    rf"(?i)(?<![a-z])({'|'.join(_SCALES)})s?\b|(?<![\d,.])1((?:[,. ]?000)+)s?(?!\d)"
)
_MONEY = re.compile(rf"(?:US|[AC])?({_SIGN}) ?(-?)")
_PERCENT_OR_DOTS = re.compile(r"(?i)( ?per ?cent\b)| ?\.{2,3}(?! ?[-\d.,])")


@dataclass(frozen=True)
class Units:
    """One unit of the table is 10 to the ``power`` of the ``currency``, or of what is named."""

    text: str = ""
    power: int = 0
    currency: str = ""
    name: str = ""
    hinted: str = ""  # a scale that only the description mentions

    @classmethod
    def read(cls, text: object) -> "Units":
        """
        >>> Units.read("thousands of dollars").power, Units.read("£1,000,000").currency
        (3, '£')
        """
        if not isinstance(text, str) or not text.strip():
            raise RiskSetError(f'give text such as "$1000" or "minutes", not {quote(text)}')
        rest, power, currency = text, 0, ""
        if (found := _SCALE.search(text)) and text.strip() != "m":
            power = _SCALES[found[1].lower()] if found[1] else found[2].count("0")
            rest = text.replace(found[0], " ", 1)
        for sign, words in _CURRENCIES.items():
            rest, count = re.subn(rf"(?i){re.escape(sign)}|\b(?:{words})\b", " ", rest)
            currency = sign if count else currency
        name = " ".join(word for word in rest.split() if word not in ("of", "in"))
        if re.search(r"\d", name):
            raise RiskSetError(
                f"the scale may be thousands, millions or billions, not {quote(text)}"
            )
        return cls(text.strip(), power, currency, name)

    def beside(self, description: str) -> "Units":
        found = None if self.text else re.search("thousand|million|billion", description)
        return Units(power=_SCALES[found[0]], hinted=found[0]) if found else self

    @cached_property
    def _suffix(self) -> re.Pattern[str]:
        """What may follow a number: a scale, then a currency or the unit's name."""
        names = [_SIGN, *_CURRENCIES.values()]
        names += [re.escape(self.name.removesuffix("s")) + "s?"] * bool(self.name)
        scales = "|".join(scale for scale in _SCALES if scale != self.name)
        return re.compile(rf"(?i)(?: ?({scales})s?\b)?(?: ?({'|'.join(names)})(?!\w))?")

    def scan(self, text: str, at: int, style: Style, is_amount: bool) -> Node | None:
        """As `syntax.scan`, with what surrounds a number; with its units only if ``is_amount``."""
        money = _MONEY.match(text, at) if is_amount else None
        node = scan(text, money.end() if money else at, style)
        if node is None or node.kind != "NUMBER":
            return None if money else node
        numeral, suffix = node.value, self._suffix.match(text, node.end)
        if suffix and is_amount and (money or suffix[0]):
            scale, name = suffix[1] or "", suffix[2] or ""
            if not self.text and _SCALES.get(scale.lower()) != _SCALES.get(self.hinted):
                raise stop(text, at, "the exercise states no units, so write it as its table would")
            digits = (
                Decimal(f"{money[2] if money else ''}{numeral.text}")
                if numeral.text.replace(".", "").isdigit()
                else None
            )
            if digits is None:
                raise stop(text, at, "an amount with units must be a decimal")
            self._require_own(money[1] if money else name)
            negative, figures, exponent = digits.as_tuple()
            shift = _SCALES.get(scale.lower(), 0) - self.power
            numeral = Numeral.of(str(Decimal((negative, figures, int(exponent) + shift))).lower())
            return Node("NUMBER", numeral, text, at, suffix.end())
        if after := _PERCENT_OR_DOTS.match(text, node.end):
            return node._replace(
                value=Numeral.of(numeral.text + "%" * bool(after[1])), end=after.end()
            )
        return node

    def _require_own(self, name: str) -> None:
        for sign, words in _CURRENCIES.items():
            is_named = name == sign or re.fullmatch(words, name.lower())
            if is_named and sign != self.currency and (self.currency or self.name):
                raise RiskSetError(f"the table is in {self.text}, and not in {sign}")
