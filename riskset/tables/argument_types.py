"""The types of the numbers, vectors and tables that public functions take."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias


class SupportsArray(Protocol):
    """A NumPy array, a pandas Series or DataFrame, or the table from `binomial`."""

    def __array__(self) -> Any: ...


class Distribution(Protocol):
    """A frozen SciPy distribution."""

    def cdf(self, x: Any, /) -> Any: ...


NumberLike: TypeAlias = SupportsFloat | str  # text such as "1/3" is read exactly
VectorLike: TypeAlias = Iterable[NumberLike] | Mapping[Any, NumberLike] | SupportsArray
TableLike: TypeAlias = Iterable[VectorLike] | Mapping[Any, VectorLike] | SupportsArray
DistributionsLike: TypeAlias = Iterable[Distribution] | Mapping[Any, Distribution]
PriorLike: TypeAlias = VectorLike | Literal["uniform"]
Rows: TypeAlias = Literal["states", "actions"]
