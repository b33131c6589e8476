"""Telling frames, Series and their default index, without importing their libraries."""

from typing import Any


def is_frame(value: object) -> bool:
    return hasattr(type(value), "columns")


def is_pandas(value: object) -> bool:
    return hasattr(value, "iloc")


def index_labels(index: Any) -> list[Any] | None:
    """The labels of a pandas index; None if it only counts from 0, as a default one does."""
    counts = type(index).__name__ == "RangeIndex" and range(len(index)) == range(
        index.start, index.stop, index.step
    )
    return None if counts else index.tolist()
