"""A few curves as an SVG file that stands alone, for the docs."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import chain

from rtefw.experiment.report.axis import Axis

_STROKES = ['stroke="#1f5fbf"', 'stroke="#b45309" stroke-dasharray="6 4"']


def line_plot(xs: Sequence[float], curves: Mapping[str, Sequence[float]], x_label: str, y_label: str) -> str:
    x, y = Axis(xs, 70, 540), Axis(chain.from_iterable(curves.values()), 290, 20)
    x_label, y_label = escape(x_label), escape(y_label)
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="560" height="345" viewBox="0 0 560 345" role="img" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        f"<title>{y_label} against {x_label}</title>",
        '<rect width="560" height="345" fill="#fff"/>',
        f'<text x="305" y="333" text-anchor="middle">{x_label}</text>',
        f'<text transform="translate(20 155) rotate(-90)" text-anchor="middle">{y_label}</text>',
    ]
    for tick in x.ticks:
        parts.append(f'<path d="M{x(tick)} {y.start}V{y.end}" stroke="#ddd"/>')
        parts.append(f'<text x="{x(tick)}" y="308" text-anchor="middle">{tick:g}</text>')
    for tick in y.ticks:
        parts.append(f'<path d="M{x.start} {y(tick)}H{x.end}" stroke="#ddd"/>')
        parts.append(f'<text x="62" y="{y(tick) + 4:.1f}" text-anchor="end">{tick:.2f}</text>')
    for index, (name, values) in enumerate(curves.items()):
        points = " ".join(f"{x(a)},{y(b)}" for a, b in zip(xs, values, strict=True))
        line, height = f'fill="none" stroke-width="2.5" {_STROKES[index]}', 250 + 20 * index
        parts.append(f'<polyline points="{points}" {line}/><path d="M380 {height}h30" {line}/>')
        parts.append(f'<text x="418" y="{height + 4}">{escape(name)}</text>')
    return "\n".join([*parts, "</svg>\n"])
