"""Figures on a user's dark axes: what we draw has its lightness turned over, and keeps its hues."""

import colorsys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.contour import ContourSet
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

_COLOURS: dict[type[Artist], tuple[str, ...]] = {
    Line2D: ("color", "markerfacecolor", "markeredgecolor"),
    Patch: ("facecolor", "edgecolor"),
    Text: ("color",),
    LineCollection: ("edgecolor",),
    ContourSet: ("edgecolor",),
}


@contextmanager
def suited_to(ax: object) -> Iterator[None]:
    """Recolour whatever the block draws on these axes, if they are dark."""
    if not isinstance(ax, Axes) or not _is_dark(ax):
        yield
        return
    users = set(_drawn(ax))
    yield
    for artist in set(_drawn(ax)) - users:
        for kind, names in _COLOURS.items():
            if isinstance(artist, kind):
                colours = {name: getattr(artist, f"get_{name}")() for name in names}
                artist.set(**{name: _turned_over(colour) for name, colour in colours.items()})


def _is_dark(ax: Axes) -> bool:
    """A clear ground shows the one behind it, and at the last a white page."""
    grounds = map(to_rgba, (ax.get_facecolor(), ax.figure.figure.get_facecolor(), "white"))
    seen = next(ground[:3] for ground in grounds if ground[3])
    return colorsys.rgb_to_hls(*seen)[1] < 0.5


def _drawn(ax: Axes) -> Iterator[Artist]:
    """The titles, ticks and spines are left out, since they have the user's colours."""
    for child in (*ax.lines, *ax.patches, *ax.collections, *ax.texts, ax.get_legend()):
        for artist in child.findobj() if child else ():
            yield artist
            if isinstance(artist, Text):
                parts = getattr(artist, "arrow_patch", None), artist.get_bbox_patch()
                yield from filter(None, parts)


def _turned_over(colours: Any) -> Any:
    if np.ndim(colours) == 2:
        return [_turned_over(colour) for colour in colours]
    *colour, opacity = to_rgba(colours)
    if not opacity:
        return "none"
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    return *colorsys.hls_to_rgb(hue, 1 - lightness, saturation), opacity
