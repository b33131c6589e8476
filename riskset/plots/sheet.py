"""The axes being drawn on, with the labels and legend that wait until the drawing is done."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation

from riskset.errors import RiskSetError
from riskset.numbers.arrays import Array
from riskset.plots import highlights, placing, style
from riskset.plots.cast import Cast
from riskset.plots.highlights import Highlight
from riskset.plots.placing import Label
from riskset.plots.scales import Scale, place
from riskset.plots.subject import Options

_MARGIN = 0.08  # inches


class Sheet:
    """``box`` is the size in inches that our own axes get; the figure grows to fit the rest."""

    def __init__(self, ax: Axes | None, options: Options, solid: bool = False) -> None:
        self.own, self.options = ax is None, options
        self.ax = style.axes(ax, projection="3d" if solid else None)
        if (self.ax.name == "3d") != solid:
            needed = 'made with projection="3d"' if solid else "two-dimensional"
            raise RiskSetError(f"for this kind of plot, ax must be {needed}")
        self._theirs = list(self.ax.texts)
        self.box = (5.4, 4.0)
        self.labels: list[Label] = []
        self.margin_labels: list[Label] = []
        self._keys: list[tuple[Artist, str, str]] = []

    def line(self, points: Array, name: str = "", **look: Any) -> Line2D:
        """A line through points, one to a row. ``name`` lets users find it among the artists."""
        return self.ax.plot(*np.transpose(points), label=name or None, **look)[0]

    def points(self, points: Array, name: str = "", **look: Any) -> Line2D:
        return self.line(points, name, linestyle="none", **look)

    def key(self, artist: Artist, heading: str = "", details: str = "") -> None:
        """Explain an artist in the legend, by default under its own name."""
        self._keys.append((artist, heading or str(artist.get_label()), details))

    def label(self, text: str, at: Array, **traits: Any) -> None:
        """Labels are placed in the order given. Those of one point join, unless optional."""
        if not text:
            return
        for index, other in enumerate(self.labels):
            if np.array_equal(other.at, at):
                if not traits.get("optional") and text not in re.split(r", |\n", other.text):
                    both = [style.fitted(part, 22, 3) for part in (*other.text.splitlines(), text)]
                    self.labels[index] = replace(other, text="\n".join(both))
                return
        self.labels.append(Label(text, at, **traits))

    def rules(self, cast: Cast, scales: list[Scale], details: str = "") -> None:
        """Rules as points: discs if admissible, open squares if not."""
        groups = [
            (cast.admissible, cast.heading, details, highlights.ADMISSIBLE),
            (cast.dominated, "Dominated rule", "", highlights.DOMINATED),
        ]
        for spots, name, note, look in groups:
            if spots:
                shrink = 1 if len(spots) <= 30 else 0.7 if len(spots) <= 100 else 0.45
                sized = look | {"ms": look["ms"] * shrink, "mew": look["mew"] * shrink}
                if shrink < 1 and look is highlights.DOMINATED:
                    sized |= {"zorder": 1, "mec": "#9a9a9a"}
                points = place(scales, np.array([spot.risk for spot in spots]))
                self.key(self.points(points, name, **sized), details=note)
        if both := [spot.risk for spot in cast.admissible if spot.dominated]:
            self.points(place(scales, np.array(both)), **highlights.DOMINATED).set_markersize(10)

    def highlight(self, found: Highlight, points: Array, line: bool = False) -> None:
        """Mark points, and explain them. ``line`` says that their line is drawn too."""
        marked = self.points(points, found.heading, **found.marker)
        look: dict[str, Any] = found.line | found.marker | {"alpha": 1}
        key = Line2D([], [], **look) if line else marked
        self.key(key, found.heading, found.details)

    def finish(self, title: object) -> None:
        ax = self.ax
        ax.set_title("\n".join(style.fitted(line, 50, 3) for line in str(title).splitlines()[:4]))
        for text in ax.findobj(Text):  # the user's axes come with texts made under their settings
            if text not in self._theirs:
                text.set(parse_math=False, usetex=False)
        if self.own:
            ax.figure.figure.set_layout_engine(None)
            self._resize(Bbox.from_bounds(0, 0, *(self.options.size or self.box)))
        elif self.options.legend and self._keys:
            self._legend_below()
        ax.figure.figure.draw_without_rendering()
        if self.options.labels:
            placing.stack(ax, self.margin_labels)
            room = placing.Room(ax)
            for label in self.labels:
                room.put(label)
        if self.own:
            if self.options.legend and self._keys:
                self._legend_beside()
            self._resize(self._extent().padded(_MARGIN))

    def _inches(self, box: Bbox) -> Bbox:
        return Bbox(box.get_points() / self.ax.figure.dpi)

    def _extent(self) -> Bbox:
        box = self.ax.get_tightbbox()
        assert box is not None
        return self._inches(box)

    def _resize(self, page: Bbox) -> None:
        """Make this rectangle the figure. The axes keep their size, or at first fill it."""
        ax = self.ax
        box = self._inches(ax.bbox) if page.x0 or page.y0 else page
        ax.figure.figure.set_size_inches(*page.size)
        ax.set_position(Bbox((box.get_points() - page.p0) / page.size))

    def _legend(
        self, texts: list[str], corner: tuple[float, float], shift: tuple[float, float], **look: Any
    ) -> Bbox:
        """Put the legend some inches from a point of the axes' box."""
        ax = self.ax
        moved = ax.transAxes + ScaledTranslation(*shift, ax.figure.figure.dpi_scale_trans)
        entries = [(key[0], text) for key, text in zip(self._keys, texts, strict=True)]
        style.legend(ax, entries, bbox_to_anchor=corner, bbox_transform=moved, **look)
        legend = ax.get_legend()
        assert legend is not None
        return self._inches(legend.get_window_extent())

    def _legend_beside(self) -> None:
        texts = [f"{heading}\n{details}".strip() for _, heading, details in self._keys]
        gap = self._extent().x1 - self._inches(self.ax.bbox).x1 + 0.1
        columns = 1 + sum(text.count("\n") + 2 for text in texts) // 45
        self._legend(texts, (1, 0.5), (gap, 0), loc="center left", labelspacing=0.8, ncols=columns)

    def _legend_below(self) -> None:
        """On the user's axes: headings only, in the axes' own share of the figure."""
        ax, texts = self.ax, [heading for _, heading, _ in self._keys]
        ax.apply_aspect()
        slot = ax.get_position(original=True)
        room = self._inches(slot.transformed(ax.figure.transSubfigure))
        gap = self._inches(ax.bbox).y0 - self._extent().y0
        for columns in (3, 2, 1):
            look = {"ncols": columns, "fontsize": 9, "columnspacing": 1, "labelspacing": 0.4}
            size = self._legend(texts, (0.5, 0), (0, -gap), loc="upper center", **look)
            if size.width <= 1.2 * room.width:
                break
        if ax.figure.figure.get_layout_engine() is None:
            rise = slot.height * min(0.5, (size.height + 0.1) / room.height)
            ax.set_position((slot.x0, slot.y0 + rise, slot.width, slot.height - rise))
            ax.set_in_layout(True)
