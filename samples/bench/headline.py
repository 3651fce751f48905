"""Turns the recorded figures into the README's chart and table."""
import math
import re
from statistics import geometric_mean

from figures import HERE, PEERS, RATIOS, Figures, Record, means

ROOT = HERE.parents[1]
WIDTH, LEFT, RIGHT, TOP, ROW = 720, 135, 50, 64, 21
OURS, CC65, INK = "#1f6fd0", "#9aa3ad", "#24292f"


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{content}</text>'


def chart(results: dict[str, Figures]) -> str:
    """A bar for each program's speed, as a multiple of Oscar64's, with cc65's laid over it."""
    rows = sorted(((RATIOS["speed/oscar64"](figures, PEERS[name]),
                    PEERS[name]["oscar64_cycles"] / PEERS[name]["cc65_cycles"], name)
                   for name, figures in results.items()), reverse=True)
    most = math.ceil(rows[0][0])
    rows.insert(0, (geometric_mean(row[0] for row in rows), geometric_mean(row[1] for row in rows), "geometric mean"))
    scale = (WIDTH - LEFT - RIGHT) / most
    bottom = TOP + ROW * len(rows)
    parts = [f'<rect width="{WIDTH}" height="{bottom + 26}" fill="white"/>',
             text(12, 22, "Speed at -O3, as a multiple of Oscar64's (longer is faster)", 'font-size="15"')]
    for x, colour, name in ((WIDTH - 170, OURS, "brisk65"), (WIDTH - 85, CC65, "cc65")):
        parts += [f'<rect x="{x}" y="12" width="12" height="12" fill="{colour}"/>', text(x + 17, 22, name)]
    parts += [text(LEFT + tick * scale, bottom + 16, f"{tick}", 'text-anchor="middle"') for tick in range(most + 1)]
    for index, (ours, cc65, name) in enumerate(rows):
        y = TOP + ROW * index
        weight = 'font-weight="bold"' if index == 0 else ""
        parts += [f'<rect x="{LEFT}" y="{y}" width="{speed * scale:.0f}" height="{ROW - 6}" fill="{colour}"/>'
                  for speed, colour in ((ours, OURS), (cc65, CC65))]
        parts += [text(LEFT - 8, y + 12, name, f'text-anchor="end" {weight}'),
                  text(LEFT + ours * scale + 6, y + 12, f"{ours:.2f}", weight)]
    parts += [f'<path d="M{LEFT + scale:.0f} {TOP - 8}V{bottom}" stroke="{INK}" stroke-dasharray="4 3"/>',
              text(LEFT + scale, TOP - 13, "Oscar64", 'text-anchor="middle"')]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
                      f'font-family="sans-serif" font-size="12" fill="{INK}">', *parts, "</svg>\n"])


def table(record: Record) -> str:
    return "".join(f"| `{level}` | " + " | ".join(f"{mean:.2f}" for mean in means(results).values()) + " |\n"
                   for level, results in record.items())


def publish(record: Record) -> None:
    (ROOT / "docs/speed.svg").write_text(chart(record["-O3"]))
    readme = ROOT / "README.md"
    readme.write_text(re.sub(r"(?m)(^\| `-O.` \|.*\n)+", table(record), readme.read_text(), count=1))
