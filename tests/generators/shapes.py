"""C types as the `objects` generator sees them. Each is told from the others by identity."""
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(eq=False)
class Shape:
    """A number, a float or a function pointer, or the base of another shape."""
    name: str
    size: int

    def declare(self, name: str) -> str:
        return f"{self.name} {name}"

    def parts(self) -> list["Shape"]:
        return []

    def is_plain(self) -> bool:
        """Whether any bytes at all make a value of it."""
        return self is not ACTION and all(part.is_plain() for part in self.parts())

    def holds(self, wanted: "Wanted") -> bool:
        """Whether the predicate is true of it, or of a part that needs no pointer to reach."""
        return wanted(self) or any(part.holds(wanted) for part in self.parts())


Wanted = Callable[[Shape], bool]


class Integer(Shape):
    pass


@dataclass(eq=False)
class BitField(Integer):
    width: int

    def declare(self, name: str) -> str:
        return f"{self.name} {name} : {self.width}"


@dataclass(eq=False)
class Array(Shape):
    element: Shape
    count: int

    def declare(self, name: str) -> str:
        return self.element.declare(f"{name}[{self.count}]")

    def parts(self) -> list[Shape]:
        return [self.element]


class Text(Shape):
    """An array of characters whose last is always zero."""

    def declare(self, name: str) -> str:
        return f"char {name}[{self.size}]"

    def is_plain(self) -> bool:
        return False


@dataclass(eq=False)
class Pointer(Shape):
    target: Shape

    def declare(self, name: str) -> str:
        return self.target.declare("*" + name)

    def is_plain(self) -> bool:
        return False


@dataclass(eq=False)
class Record(Shape):
    members: list[Shape] = field(default_factory=list)

    def parts(self) -> list[Shape]:
        return self.members

    def definition(self) -> str:
        members = " ".join(part.declare(f"m{at}") + ";" for at, part in enumerate(self.members))
        return f"{self.name} {{ {members} }};"


def array_of(element: Shape, count: int) -> Array:
    return Array("", element.size * count, element, count)


INTEGERS = {name: Integer(name, size) for name, size in
            (("u8", 1), ("s8", 1), ("u16", 2), ("s16", 2), ("u32", 4), ("s32", 4), ("long long", 8))}
FLOAT = Shape("float", 4)
ACTION = Shape("action", 2)
