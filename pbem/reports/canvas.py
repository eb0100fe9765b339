"""Shapes and smooth lettering on a palette image, which draws and compresses several times faster than RGB."""

import io
import math
import unicodedata
from copy import copy
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import TypeAlias

from PIL import Image, ImageColor, ImageDraw, ImageFont

Point: TypeAlias = tuple[float, float]

INK, WHITE, MUTED, NEUTRAL, BLAST = "#0d1220", "#f4f6fb", "#93a0b8", "#b4bac6", "#ff4d3d"
# Chosen to stay apart for colour-blind readers; shapes carry the same meaning.
OWNER_COLOURS = ("#f5a623", "#56b4e9", "#3ecf9a", "#ee86c3", "#f0e442", "#ff7a59", "#b79cff", "#e8e2d0")
_SHADES = 4
_CLEAR = 255  # in the palette: where an overlay is not painted
_LETTERINGS = [(WHITE, INK), (MUTED, INK), *((INK, colour) for colour in (*OWNER_COLOURS, NEUTRAL))]


def blend(base: str, tint: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(base), ImageColor.getrgb(tint), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


_RAMPS = [blend(paper, pen, n / (_SHADES - 1)) for pen, paper in _LETTERINGS for n in range(_SHADES)]


def regular(corners: int, turned: float = 0, radii: tuple[float, ...] = (1,)) -> tuple[Point, ...]:
    """A polygon or star about the origin, with its first corner at the top."""
    angles = (math.radians(turned + 360 * n / corners) for n in range(corners))
    return tuple(
        (radii[n % len(radii)] * math.sin(a), -radii[n % len(radii)] * math.cos(a)) for n, a in enumerate(angles)
    )


@lru_cache(maxsize=16)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # Pillow's own font has ASCII only; this one has Latin, Greek and Cyrillic.
    file = io.BytesIO(files(__package__).joinpath("fonts/DejaVuSansCondensed.ttf").read_bytes())
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=2048)
def _lettering(text: str, size: int, pen: str, paper: str) -> tuple[Image.Image, Image.Image]:
    """The text in shades of its ramp, and a mask that gives it a halo of `paper`."""
    text = unicodedata.normalize("NFC", text)
    font, halo = _font(size), 2 if paper == INK else 0
    box = (round(font.getlength(text)) + 2 * halo + 4, round(size * 1.3) + 2 * halo)
    glyphs, outline = Image.new("L", box), Image.new("L", box)
    centre = (box[0] / 2, box[1] / 2)
    weight = 0.3 if halo else 0.6
    ImageDraw.Draw(glyphs).text(centre, text, 255, font, "mm", stroke_width=weight)
    ImageDraw.Draw(outline).text(centre, text, 255, font, "mm", stroke_width=halo or weight)
    first = _LETTERINGS.index((pen, paper)) * _SHADES
    shades = glyphs.point([first + round(level * (_SHADES - 1) / 255) for level in range(256)])
    return Image.frombytes("P", box, shades.tobytes()), outline.point([0] * 32 + [255] * 224, "1")


@lru_cache(maxsize=256)
def _pill(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("1", (width + 1, height + 1))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, width, height), radius, 1)
    return mask


def text_width(text: str, size: int) -> int:
    return _lettering(text, size, WHITE, INK)[0].width


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._colours = list(_RAMPS)
        self._indexes = {colour: n for n, colour in enumerate(self._colours)}
        self.image = Image.new("P", (width, height), self._index(INK))
        self._draw = ImageDraw.Draw(self.image)

    def _index(self, colour: str) -> int:
        if colour not in self._indexes:
            if len(self._colours) == _CLEAR:
                return self._indexes[NEUTRAL]
            self._indexes[colour] = len(self._colours)
            self._colours.append(colour)
        return self._indexes[colour]

    def shape(self, outline: tuple[Point, ...], at: Point, size: float, colour: str, rim: float = 0) -> None:
        if rim:
            self.shape(outline, at, size + rim, INK)
        self._draw.polygon([(at[0] + x * size, at[1] + y * size) for x, y in outline], self._index(colour))

    def line(self, points: list[Point], colour: str, width: int) -> None:
        self._draw.line(points, self._index(colour), width)

    def pill(self, box: tuple[int, int, int, int], colour: str, radius: int) -> None:
        left, top, right, bottom = box
        self._draw.bitmap((left, top), _pill(right - left, bottom - top, radius), self._index(colour))

    def text(self, text: str, at: Point, size: int, pen: str = WHITE, paper: str = INK, align: float = 0.5) -> None:
        """`align` is 0 for text that starts at `at`, and 1 for text that ends there."""
        shades, mask = _lettering(text, size, pen, paper)
        left = min(max(0, round(at[0] - shades.width * align)), self.image.width - shades.width)
        self.image.paste(shades, (left, round(at[1] - shades.height / 2)), mask)

    def _on(self, image: Image.Image) -> "Canvas":
        """It shares this one's palette."""
        other = copy(self)
        other.image, other._draw = image, ImageDraw.Draw(image)
        return other

    def copy(self) -> "Canvas":
        return self._on(self.image.copy())

    def overlay(self) -> "Canvas":
        """A clear sheet of the same size."""
        return self._on(Image.new("P", self.image.size, _CLEAR))

    @cached_property
    def _painted(self) -> Image.Image:
        return self.image.point([255] * _CLEAR + [0], "1").convert("L")

    def png(self, overlay: "Canvas") -> bytes:
        self.image.paste(overlay.image, mask=overlay._painted)
        self.image.putpalette(bytes.fromhex("".join(colour[1:] for colour in self._colours)))
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=2)  # the usual level saves a quarter, and takes four times as long
        return file.getvalue()
