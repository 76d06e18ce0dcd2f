"""matplotlib's SVG in fewer elements, since a phone is blocked while it reads them."""

import re

import numpy as np

# Twenty or more copies of one symbol in one style, as matplotlib writes a scatter plot.
_SCATTER = re.compile(
    r'<use (xlink:href="[^"]+") x="[^"]+" y="[^"]+" (style="[^"]*")/>'
    r'(?:<use \1 x="[^"]+" y="[^"]+" \2/>){19,}'
)
_GLYPH = re.compile(r'<path id="([^"]+)" (?:d="([^"]*)" )?transform="scale\(0\.015625\)"/>')
_GLYPH_SCALE = 0.015625
_LETTER = re.compile(
    r'<use xlink:href="#([^"]+)"'
    r'(?: transform="(?:translate\((\S+) (\S+)\))? ?(?:scale\(([\d.]+)\))?")?/>'
)
_TEXT = re.compile(f"(?:{_LETTER.pattern})+")
_STEPS = 4  # in each of matplotlib's units, which are a hundredth of a letter's size


def lighten(svg: str) -> str:
    svg = re.sub(r"<!--.*?-->", "", re.sub(r"\s*\n\s*", " ", svg))
    svg = _without_bare_groups(_with_whole_texts(re.sub(r"> +<", "><", svg)))
    # A hundredth of a point is finer than any screen, and a third shorter than six decimals.
    places = r' [dxy]="[^"]*"|translate\([^)]*\)'
    svg = re.sub(places, lambda place: re.sub(r"(\.\d\d)\d+", r"\1", place[0]), svg)
    svg = re.sub(r'(?<= d=")[^"]*', lambda path: re.sub(r" ?([A-Za-z]) ?", r"\1", path[0]), svg)
    return _SCATTER.sub(_as_one_line, svg)


def _with_whole_texts(svg: str) -> str:
    """Each text as one path, in place of a reference for each letter."""
    glyphs = dict(_GLYPH.findall(svg))

    def outline(name: str, x: str, y: str, scale: str) -> str:
        def placed(coordinates: re.Match[str]) -> str:
            points = np.array(coordinates[0].split(), dtype=float).reshape(-1, 2)
            points = points * _GLYPH_SCALE * float(scale or 1) + (float(x or 0), float(y or 0))
            return " ".join(str(round(_STEPS * value)) for value in points.flat)

        return re.sub(r"[^A-Za-z]+", placed, glyphs[name])

    def as_one_path(text: re.Match[str]) -> str:
        path = "".join(outline(*letter) for letter in _LETTER.findall(text[0]))
        return f'<path d="{path}" transform="scale({1 / _STEPS})"/>'

    svg = _TEXT.sub(as_one_path, svg)
    svg = _GLYPH.sub(lambda glyph: glyph[0] if f'"#{glyph[1]}"' in svg else "", svg)
    return svg.replace("<defs></defs>", "")


def _without_bare_groups(svg: str) -> str:
    """Leaves out each group that has at most a name."""
    open_groups: list[bool] = []

    def unless_bare(tag: re.Match[str]) -> str:
        if tag[0] == "</g>":
            return "" if open_groups.pop() else tag[0]
        is_bare = bool(re.fullmatch(r'<g( id="[^"]*")?/?>', tag[0]))
        if not tag[0].endswith("/>"):
            open_groups.append(is_bare)
        return "" if is_bare else tag[0]

    return re.sub(r"</?g\b[^>]*>", unless_bare, svg)


def _as_one_line(scatter: re.Match[str]) -> str:
    """The symbols as markers on an unseen line."""
    name = f"scatter{scatter.start()}"
    points = " ".join(map(",".join, re.findall(r' x="([^"]+)" y="([^"]+)"', scatter[0])))
    markers = " ".join(f'marker-{place}="url(#{name})"' for place in ("start", "mid", "end"))
    return (
        f'<marker id="{name}" markerUnits="userSpaceOnUse" overflow="visible">'
        f"<use {scatter[1]} {scatter[2]}/></marker>"
        f'<polyline points="{points}" fill="none" {markers}/>'
    )
