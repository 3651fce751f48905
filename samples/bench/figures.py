"""The benchmarks' figures: the peers', our recorded ones, and the ratios between them."""
import csv
from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
RECORD = HERE / "recorded.csv"
LEVELS = ("-O3", "-O2", "-Oz")


@dataclass(frozen=True)
class Figures:
    cycles: int
    bytes: int
    ram: int

    @property
    def memory(self) -> int:
        return self.bytes + self.ram

    def is_worse_than(self, other: "Figures") -> bool:
        return self.cycles > other.cycles or self.bytes > other.bytes or self.memory > other.memory


Peer = dict[str, int]
Record = dict[str, dict[str, Figures]]  # By level, then by program.


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def peers_in(folder: Path) -> dict[str, Peer]:
    return {row["program"]: {column: int(row[column]) for column in row if column != "program"}
            for row in rows_of(folder / "peers.csv")}


SUITES = {"programs": HERE, "further": HERE / "further"}  # By their markers in docs/performance.md.

RATIOS: dict[str, Callable[[Figures, Peer], float]] = {
    "speed/oscar64": lambda ours, peer: peer["oscar64_cycles"] / ours.cycles,
    "speed/cc65": lambda ours, peer: peer["cc65_cycles"] / ours.cycles,
    "memory/oscar64": lambda ours, peer: ours.memory / peer["oscar64_bytes"],
    "memory/cc65": lambda ours, peer: ours.memory / peer["cc65_fast_bytes"],
}


def means(results: dict[str, Figures], peers: dict[str, Peer]) -> dict[str, float]:
    return {column: geometric_mean(ratio(results[name], peer) for name, peer in peers.items())
            for column, ratio in RATIOS.items()}


def read_record() -> Record:
    record: Record = {level: {} for level in LEVELS}
    for row in rows_of(RECORD):
        record[row["level"]][row["program"]] = Figures(int(row["cycles"]), int(row["bytes"]), int(row["ram"]))
    return record


def write_record(record: Record) -> None:
    rows = [",".join(map(str, (level, name, *astuple(figures))))
            for level, results in record.items() for name, figures in results.items()]
    RECORD.write_text("\n".join(["level,program,cycles,bytes,ram", *rows, ""]))
