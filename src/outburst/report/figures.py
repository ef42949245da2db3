"""A report's charts on their own, for a notebook or a paper."""

import os
from dataclasses import dataclass, field
from io import BytesIO
from numbers import Real
from pathlib import Path

import vl_convert

from outburst.errors import InputError
from outburst.files import check_ending, replacing
from outburst.language import say
from outburst.report.charts import Spec
from outburst.report.document import Document, Figure
from outburst.report.print_size import POINTS_AN_INCH, Drawing, at_width, drawn

PRINT_DPI = 300
# Journals ask for 300 to 1,200 dots an inch, on a page under 200 mm wide.
DPI_RANGE, WIDTH_RANGE_MM, MOST_PIXELS = (72, 2400), (30, 500), 80_000_000
_PICTURES = {".png": "PNG", ".tif": "TIFF", ".tiff": "TIFF"}


@dataclass(frozen=True)
class Chart:
    """``spec`` is Vega-Lite."""

    caption: str
    spec: Spec = field(repr=False)

    def to_svg(self) -> str:
        return drawn(self.spec).svg

    def save(self, path: str | os.PathLike[str], width_mm: float | None = None, dpi: int = PRINT_DPI) -> None:
        """As SVG, PDF, PNG or TIFF, by the ending of ``path``. ``dpi`` is the resolution of the last two.

        With ``width_mm``, such as a journal's column, the chart is laid out again for that width, so that
        its text stays legible.
        """
        check_ending(Path(path), [".svg", ".pdf", *_PICTURES])
        _check_range("dpi", dpi, DPI_RANGE)
        if width_mm is not None:
            _check_range("width_mm", width_mm, WIDTH_RANGE_MM)
        drawing = drawn(self.spec) if width_mm is None else at_width(self.spec, width_mm)
        ending = Path(path).suffix.lower()
        if ending == ".svg":
            content = drawing.svg.encode() if width_mm is None else drawing.sized(width_mm, "mm").encode()
        elif ending == ".pdf":
            content = vl_convert.svg_to_pdf(drawing.sized(drawing.width_points))
        else:
            content = _picture(drawing, dpi, _PICTURES[ending])
        with replacing(path) as file:
            file.write(content)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def _check_range(name: str, given: object, ends: tuple[int, int]) -> None:
    if not (isinstance(given, Real) and ends[0] <= float(given) <= ends[1]):
        raise InputError(
            say(
                "{name} must be from {least} to {most}, not {given}.",
                name=name,
                least=ends[0],
                most=ends[1],
                given=repr(given),
            )
        )


def _picture(drawing: Drawing, dpi: int, kind: str) -> bytes:
    """In RGB without transparency, and compressed without loss, as journals ask."""
    from PIL import Image

    pixels = round(drawing.width_points / POINTS_AN_INCH * dpi)
    if pixels**2 * drawing.height / drawing.width > MOST_PIXELS:
        raise InputError(say("That picture would be too large. Lower dpi, or save it as PDF."))
    picture, buffer = Image.open(BytesIO(vl_convert.svg_to_png(drawing.sized(pixels)))), BytesIO()
    picture.convert("RGB").save(buffer, kind, dpi=(dpi, dpi), compression="tiff_lzw")
    return buffer.getvalue()


def charts_of(document: Document, more: list[Figure]) -> dict[str, Chart]:
    """A chart that leaves its report takes the mark of simulated data with it."""
    mark = {"title": {"text": str(say("Simulated data")), "anchor": "end"}} if document.simulated else {}
    charts: dict[str, Chart] = {}
    for block in [
        *more,
        *document.conclusion,
        *(block for each in document.sections for block in each.blocks),
    ]:
        if isinstance(block, Figure):
            name = f"{block.name}-{len(charts) + 1}" if block.name in charts else block.name
            charts[name] = Chart(str(block.caption), block.spec() | mark)
    return charts
