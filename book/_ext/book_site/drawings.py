"""Draws a matplotlib figure wide and narrow, light and dark."""

import io
import re
from typing import Any

import matplotlib as mpl
from matplotlib.cm import ScalarMappable
from matplotlib.collections import Collection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from book_site.layouts import make_narrow
from book_site.lighter_svg import lighten
from gpcore.plots.palette import DARK, LIGHT
from gpcore.plots.style import colour_maps

MARKER = "<!--drawings-->"
_DARK_TWIN = {LIGHT[role]: DARK[role] for role in LIGHT}


def draw(figure: Figure) -> dict[str, str]:
    """The figure as four SVG documents: wide, wide-dark, narrow and narrow-dark."""
    wide, wide_dark = _light_and_dark(figure)
    make_narrow(figure)
    narrow, narrow_dark = _light_and_dark(figure)
    return {"wide": wide, "wide-dark": wide_dark, "narrow": narrow, "narrow-dark": narrow_dark}


def _light_and_dark(figure: Figure) -> tuple[str, str]:
    light = dark = _svg(figure)
    # A colour map's shades are not in the palette, so they have to be drawn again.
    dark_maps = colour_maps(DARK)
    mappables: list[Any] = figure.findobj(lambda artist: hasattr(artist, "get_cmap"))
    mapped: dict[ScalarMappable, Any] = {
        each: each.get_cmap()
        for each in mappables
        if each.get_array() is not None and each.get_cmap().name.removesuffix("_r") in dark_maps
    }
    # So do rasterised marks, whose colours are in pixels and not in the text.
    rasterised = {
        each: (each.get_facecolor(), each.get_edgecolor())
        for each in figure.findobj(Collection)
        if each.get_rasterized() and each.get_array() is None
    }
    if mapped or rasterised:
        dark_maps |= {f"{name}_r": each.reversed() for name, each in dark_maps.items()}
        for each, colour_map in mapped.items():
            each.set_cmap(dark_maps[colour_map.name])
        for marks, (faces, edges) in rasterised.items():
            marks.set(facecolor=_all_on_dark(faces), edgecolor=_all_on_dark(edges))
        dark = _svg(figure)
        for each, colour_map in mapped.items():
            each.set_cmap(colour_map)
        for marks, (faces, edges) in rasterised.items():
            marks.set(facecolor=faces, edgecolor=edges)
    dark = re.sub(r"#[0-9a-f]{6}\b", lambda match: _on_dark(match[0]), dark)
    return light, dark.replace("<svg ", f'<svg fill="{DARK["data"]}" ', 1)


def _all_on_dark(colours: Any) -> list[tuple[str, float]]:
    return [(_on_dark(to_hex(colour)), colour[3]) for colour in colours]


def _on_dark(colour: str) -> str:
    if colour in _DARK_TWIN:
        return _DARK_TWIN[colour]
    # matplotlib and seaborn choose black or a grey for error bars, boxes and annotations.
    if colour[1:3] == colour[3:5] == colour[5:7]:
        return f"#{0xFFFFFF - int(colour[1:], 16):06x}"
    return colour


def _svg(figure: Figure) -> str:
    text = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": "book"}):  # the same figure gives the same file
        figure.savefig(
            text,
            format="svg",
            dpi=160,
            bbox_inches="tight",
            pad_inches=0.03,
            facecolor="none",
            metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]),
        )
    return lighten(text.getvalue())
