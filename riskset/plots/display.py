"""A finished figure, and its ways out: files, bytes and notebooks."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from riskset.errors import RiskSetError, quote

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Without dates and versions, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
FORMATS = tuple(_METADATA)
_NOTEBOOK_DPI = 100


@dataclass(frozen=True, eq=False)
class Display:
    """What ``plot`` drew. Change it through ``ax`` and ``figure``, which are matplotlib's."""

    ax: "Axes"

    @property
    def figure(self) -> "Figure":
        return self.ax.figure.figure

    def render(self, format: str = "png", dpi: float = 200) -> bytes:
        """The bytes of a PNG, SVG or PDF file."""
        from riskset.plots.style import fix_layout, styled

        name = str(format).lower().removeprefix(".")
        if name not in FORMATS:
            raise RiskSetError(f"a figure is saved as .png, .svg or .pdf, not {quote(format)}")
        buffer = io.BytesIO()
        with styled():
            fix_layout(self.ax)
            self.figure.savefig(
                buffer, format=name, dpi=dpi, metadata=_METADATA[name], bbox_inches="tight"
            )
        return buffer.getvalue()

    def save(self, path: str | os.PathLike[str], dpi: float = 200) -> None:
        """Write the format that the name ends in. A failure leaves an existing file as it was."""
        from riskset.output import write_all

        file = Path(path)
        write_all({file: self.render(file.suffix or file.name, dpi)})

    def _repr_png_(self) -> bytes:
        return self.render("png", _NOTEBOOK_DPI)

    def __repr__(self) -> str:
        title = " ".join(self.ax.get_title().split())
        return f"<Display: {title}>" if title else "<Display>"
