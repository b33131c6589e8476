"""Finding room for labels. Lengths are in points, on the page."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.text import Annotation

from riskset.numbers.arrays import Array
from riskset.plots import style

_ANGLES = np.arange(24) * np.pi / 12
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_GAPS = np.array([2, 6, 14, 24, 38, 56, 80])
_LEADER_GAP = 10  # a label further than this from its marker is tied to it by a line
_CROSSING, _LEADER, _INWARD = 45, 8, 1.5  # costs, on the scale of the gap
_LINE_HEIGHT = 1.25 * style.SMALL


@dataclass(frozen=True, eq=False)
class Label:
    """An ``optional`` label is left out unless it has a good place. A ``region`` may hold it."""

    text: str
    at: Array
    colour: str = style.INK
    optional: bool = False
    region: Array | None = None


class Room:
    """What is drawn on the axes, and so what a label must keep clear of."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.frame = shapely.box(*(ax.bbox.extents * self._per_pixel))
        centres, radii, strokes = [np.empty((0, 2))], [np.empty(0)], []
        for line in ax.lines:
            points = self.on_page(np.asarray(line.get_xydata()))
            if line.get_marker() != "None":
                centres.append(points)
                radii.append(np.full(len(points), line.get_markersize() * 0.55))
            if line.get_linestyle() != "None" and len(points) > 1 and line.get_zorder() > 1:
                strokes.append(shapely.LineString(points))
        self.centres, self.radii = np.vstack(centres), np.concatenate(radii)
        self.markers = shapely.STRtree(shapely.buffer(shapely.points(self.centres), self.radii, 3))
        self.strokes = strokes
        self.taken: list[shapely.Geometry] = [
            shapely.box(*(text.get_window_extent().extents * self._per_pixel)) for text in ax.texts
        ]

    @property
    def _per_pixel(self) -> float:
        return 72 / self.ax.figure.dpi

    def on_page(self, points: Array) -> Array:
        return self.ax.transData.transform(points) * self._per_pixel

    def put(self, label: Label) -> None:
        """Write a label in the best free place, if there is one."""
        note = _note(self.ax, label.text, label.at, color=label.colour, ha="center")
        half = note.get_window_extent().size * self._per_pixel / 2 + 1
        anchor = self.on_page(label.at)
        if label.region is not None and self._holds(label.region, _boxes(anchor, half)):
            self.taken.append(_boxes(anchor, half)[()])
            return
        here = np.hypot(*(self.centres - anchor).T) < 1
        radius = self.radii[here].max(initial=0)
        gaps = np.repeat(_GAPS, len(_DIRECTIONS))
        directions = np.tile(_DIRECTIONS, (len(_GAPS), 1))
        tips = anchor + directions * (radius + gaps)[:, None]
        middles = tips + half * np.clip(2.5 * directions, -1, 1)
        boxes = _boxes(middles, half)
        leaders = shapely.linestrings(np.stack([anchor + directions * radius, tips], axis=1))

        rivals = shapely.multipoints(self.centres[~here])
        mistakable = shapely.distance(boxes, rivals) < radius + gaps + 2
        tied = (gaps > _LEADER_GAP) | mistakable | (label.region is not None)
        crossings = _hits(boxes, self.strokes)
        outward = anchor - (self.centres.mean(axis=0) if len(self.centres) else anchor)
        costs = gaps + _CROSSING * crossings + _LEADER * tied
        costs = costs - _INWARD * directions @ outward / (np.hypot(*outward) or 1)
        costs += tied * 4 * _hits(leaders, self.strokes)
        blocked = ~shapely.contains(self.frame, boxes) | (tied & (gaps < _LEADER_GAP))
        blocked |= (_hits(boxes, self.taken) > 0) | (tied & (_hits(leaders, self.taken) > 0))
        blocked[self.markers.query(boxes, "intersects")[0]] = True
        best = np.where(blocked, np.inf, costs).argmin()
        if blocked[best] or (label.optional and costs[best] > _CROSSING):
            note.remove()
            return
        note.xyann = tuple(middles[best] - anchor)
        if crossings[best]:
            note.set_bbox({"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 0.5})
        self.taken.append(boxes[best])
        if tied[best]:
            _leader(self.ax, label.at, tips[best] - anchor, radius)
            self.taken.append(leaders[best])

    def _holds(self, region: Array, box: Array) -> bool:
        inside = shapely.contains(shapely.Polygon(self.on_page(region)), box)
        clear = not shapely.intersects(box, [*self.taken, *self.markers.geometries]).any()
        return bool(inside and clear)


def _boxes(middles: Array, half: Array) -> Array:
    return np.asarray(shapely.box(*(middles - half).T, *(middles + half).T))


def _hits(shapes: Array, obstacles: list[shapely.Geometry]) -> Array:
    met = shapely.STRtree(obstacles).query(shapes, "intersects")[0]
    return np.bincount(met, minlength=len(shapes))


def _note(ax: Axes, text: str, at: Array, offset: Any = (0, 0), **look: Any) -> Annotation:
    look |= {"va": "center", "fontsize": style.SMALL, "zorder": 12, "annotation_clip": False}
    return ax.annotate(text, tuple(at), tuple(offset), textcoords="offset points", **look)


def _leader(ax: Axes, at: Array, offset: Array, radius: float) -> None:
    arrow = {"arrowstyle": "-", "color": style.GREY, "lw": 0.7, "shrinkA": 0, "shrinkB": radius}
    _note(ax, "", at, offset, arrowprops=arrow)


def stack(ax: Axes, labels: list[Label]) -> None:
    """Write labels in the right margin, each as near its own height as the others allow."""
    per_pixel = 72 / ax.figure.dpi
    bottom, top = ax.bbox.intervaly * per_pixel
    fitting = labels[: int((top - bottom) // _LINE_HEIGHT)]
    if not fitting:
        return
    ordered = sorted(fitting, key=lambda label: label.at[1])
    anchors = ax.transData.transform([label.at for label in ordered]) * per_pixel
    # With the steps taken out, any rising heights are far enough apart.
    steps = _LINE_HEIGHT * np.arange(len(ordered))
    wanted = anchors[:, 1] - steps
    rising = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    heights = rising.clip(bottom + _LINE_HEIGHT / 2, top - _LINE_HEIGHT / 2 - steps[-1]) + steps
    left = max(ax.bbox.x1 * per_pixel + 4, anchors[:, 0].max() + 20)
    for label, anchor, height in zip(ordered, anchors, heights, strict=True):
        offset = np.array([left, height]) - anchor
        _note(ax, label.text, label.at, offset, color=label.colour, ha="left")
        _leader(ax, label.at, offset - (2, 0), 6)
