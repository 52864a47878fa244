"""The parts of a KML 2.2 document, with their children in the order that the schema demands."""

import math
from typing import Any

import shapely
from lxml.builder import ElementMaker

from toposcope.export.text import balloon_text, label_text

NAMESPACE = "http://www.opengis.net/kml/2.2"
K = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})

Element = Any


def colour(rgb: str, opacity: float) -> Element:
    """`#rrggbb` as KML writes it: opacity first, and then blue, green and red."""
    return K.color(f"{round(255 * opacity):02x}{rgb[5:7]}{rgb[3:5]}{rgb[1:3]}")


def style(name: str, rgb: str, opacity: float, label: float = 0.8, pin: bool = False) -> Element:
    # A style without an icon has the viewer's own pin, and one with an empty icon has none.
    icon = K.IconStyle(colour(rgb, 1), K.scale("0.7")) if pin else K.IconStyle(K.Icon())
    return K.Style(
        icon,
        K.LabelStyle(K.scale(f"{label:g}")),
        K.LineStyle(colour(rgb, min(1, 2 * opacity + 0.3)), K.width("2")),
        K.PolyStyle(colour(rgb, opacity)),
        K.BalloonStyle(K.text("$[description]")),
        id=name,
    )


def folder(name: str, description: str, placemarks: list[Element]) -> Element:
    return K.Folder(K.name(label_text(name)), K.description(balloon_text(description)), *placemarks)


def placemark(
    name: str, balloon: str, style_name: str, shapes: list[Element], detail: Element | None = None
) -> Element:
    """A feature. `balloon` is HTML, and `detail` is its level-of-detail region."""
    return K.Placemark(
        K.name(label_text(name)),
        K.snippet(),
        K.description(f"<h3>{balloon_text(name)}</h3>{balloon}"),
        K.styleUrl(f"#{style_name}"),
        *([] if detail is None else [detail]),
        shapes[0] if len(shapes) == 1 else K.MultiGeometry(*shapes),
    )


def shown_within(lat: float, lon: float, degrees: float, pixels: int = 256) -> Element:
    """A region that hides its feature until a square of so many degrees fills so many pixels."""
    half = degrees / 2
    across = min(half / max(math.cos(math.radians(lat)), 0.01), 90)
    north, south = min(max(lat, half - 90) + half, 90), max(min(lat, 90 - half) - half, -90)
    middle = min(max(lon, across - 180), 180 - across)
    sides = {"north": north, "south": south, "east": middle + across, "west": middle - across}
    return K.Region(
        K.LatLonAltBox(*(K(side, f"{value:.4f}") for side, value in sides.items())),
        K.Lod(K.minLodPixels(str(pixels)), K.maxLodPixels("-1")),
    )


def point(lat: float, lon: float) -> Element:
    return K.Point(K.coordinates(f"{lon:.5f},{lat:.5f}"))


def geometries(shape: Any, metres: float = 0) -> list[Element]:
    """A shape's lines and polygons, on the ground or as columns of some height."""
    raised = [("extrude", "1"), ("altitudeMode", "relativeToGround")]
    found = []
    for part in shapely.get_parts(shape):
        lie = [K(*pair) for pair in (raised if metres else [("tessellate", "1")])]
        if part.geom_type == "LineString":
            found.append(K.LineString(*lie, _coordinates(part, metres)))
        elif part.geom_type == "Polygon":
            outer, *holes = (K.LinearRing(_coordinates(r, metres)) for r in shapely.get_rings(part))
            found.append(K.Polygon(*lie, K.outerBoundaryIs(outer), *map(K.innerBoundaryIs, holes)))
    return found


def _coordinates(line: Any, metres: float) -> Element:
    # Viewers join points by the shortest way, which for a long edge is not the way of the map.
    points = shapely.get_coordinates(shapely.segmentize(line, 10)).round(4).tolist()
    height = f",{metres:.0f}" if metres else ""
    return K.coordinates(" ".join(f"{lon},{lat}{height}" for lon, lat in points))
