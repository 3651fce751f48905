"""Turns the recorded figures into the README's chart and table, and the tables of docs/performance.md."""
import math
import re
from pathlib import Path
from statistics import geometric_mean

from figures import HERE, RATIOS, SUITES, Figures, Peer, Record, means, peers_in

ROOT = HERE.parents[1]
WIDTH, LEFT, RIGHT, TOP, ROW = 720, 135, 50, 64, 21
OURS, CC65, INK = "#1f6fd0", "#9aa3ad", "#24292f"
COLUMNS = (("-O3", "speed/oscar64"), ("-O2", "speed/oscar64"), ("-Oz", "memory/oscar64"))


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |\n"


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{content}</text>'


def chart(results: dict[str, Figures], peers: dict[str, Peer]) -> str:
    """A bar for each program's speed, as a multiple of Oscar64's, with cc65's laid over it."""
    rows = sorted(((RATIOS["speed/oscar64"](results[name], peer), peer["oscar64_cycles"] / peer["cc65_cycles"], name)
                   for name, peer in peers.items()), reverse=True)
    most = math.ceil(rows[0][0])
    rows.insert(0, (geometric_mean(bar[0] for bar in rows), geometric_mean(bar[1] for bar in rows), "geometric mean"))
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


def level_rows(record: Record, peers: dict[str, Peer]) -> str:
    return "".join(row(f"`{level}`", *(f"{mean:.2f}" for mean in means(results, peers).values()))
                   for level, results in record.items())


def program_table(record: Record, peers: dict[str, Peer]) -> str:
    def ratios(some: dict[str, Peer]) -> list[str]:
        return [f"{means(record[level], some)[ratio]:.2f}" for level, ratio in COLUMNS]

    fastest = record["-O3"]
    heads = ["Program", "`-O3` cycles", "`-O3` memory", *(f"`{level}` {ratio}" for level, ratio in COLUMNS)]
    return "".join([row(*heads), row("---", *["---:"] * (len(heads) - 1)),
                    *(row(f"`{name}`", f"{fastest[name].cycles:,}", f"{fastest[name].memory:,}", *ratios({name: peer}))
                      for name, peer in peers.items()),
                    row("geometric mean", "", "", *ratios(peers))])


def replace_in(page: Path, pattern: str, replacement: str) -> None:
    page.write_text(re.sub(pattern, replacement, page.read_text(), count=1))


def publish(record: Record) -> None:
    peers = peers_in(HERE)
    (ROOT / "docs/speed.svg").write_text(chart(record["-O3"], peers))
    replace_in(ROOT / "README.md", r"(?m)(^\| `-O.` \|.*\n)+", level_rows(record, peers))
    for marker, folder in SUITES.items():
        replace_in(ROOT / "docs/performance.md", rf"(?s)(?<=<!-- {marker} -->\n).*?(?=<!-- end -->)",
                   f"\n{program_table(record, peers_in(folder))}\n")
