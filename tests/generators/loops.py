"""Programs aimed at the loop and layout passes.

They hold struct arrays, pointer walks, linked pools, wrapping counters, arrays around a page in size
and recursion. Each subscript is in range by construction, and each loop ends.
"""
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from .generator import Generator

MOST_TRIPS = 1200  # Of any one statement, so that a program runs in a moment.
LARGEST = {"u8": 255, "s8": 127, "u16": 65535, "s16": 32767, "u32": 2**32 - 1, "s32": 2**31 - 1}
SCALARS = ["u8"] * 5 + ["s8", "u16", "u16", "s16", "s16", "u32", "s32"]
LENGTHS = [2, 3, 4, 5, 8, 8, 10, 16, 16, 25, 32, 40, 64, 100, 127, 128, 129, 255, 256, 256, 257, 300, 512, 700]
EDGES = [0, 0, 1, 1, 2, 3, 4, 7, 8, 10, 15, 16, 40, 127, 128, 255, 256, 257, 1000, 32767, 0x8000, 0xFF00, -1, -128]


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[tuple[str, "Type"], ...]
    is_linked: bool


Type = str | Array | Struct


@dataclass(frozen=True)
class Object:
    text: str
    type: Type
    is_writable: bool = True


@dataclass(frozen=True)
class Index:
    """An expression that stays within low..high."""
    text: str
    low: int
    high: int
    is_cursor: bool = False  # Any statement may move it.


@dataclass
class Function:
    """Takes an array, a count no greater than its length, and a number."""
    name: str
    array: Array
    cost: int = 0


@dataclass
class Scope:
    objects: list[Object] = field(default_factory=list)
    indices: list[Index] = field(default_factory=list)
    trips: int = 1
    depth: int = 0
    in_loop: bool = False
    may_call: bool = True


def declare(kind: Type, name: str) -> str:
    if isinstance(kind, Array):
        return declare(kind.element, f"({name})[{kind.length}]")
    return f"struct {kind.name} {name}" if isinstance(kind, Struct) else f"{kind} {name}"


def holds_links(kind: Type) -> bool:
    return holds_links(kind.element) if isinstance(kind, Array) else isinstance(kind, Struct) and kind.is_linked


class LoopGenerator(Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.scope = Scope()
        self.functions: list[Function] = []
        self.helpers: list[str] = []  # Each takes two numbers.
        self.pointer_tables: list[tuple[str, Array]] = []  # Each has three entries.
        self.start_up: list[str] = []
        self.cost = 0

    @contextmanager
    def nested(self, *known: Object | Index, trips: int = 0) -> Iterator[None]:
        outer = self.scope
        self.scope = replace(outer, objects=outer.objects + [item for item in known if isinstance(item, Object)],
                             indices=outer.indices + [item for item in known if isinstance(item, Index)],
                             trips=outer.trips * max(trips, 1), depth=outer.depth + 1,
                             in_loop=outer.in_loop or trips > 0)
        yield
        self.scope = outer

    # Expressions.

    def index(self, length: int) -> str:
        """A subscript below the length, most often an affine function of the loops' counters."""
        if self.scope.indices and not self.one_in(6):
            text, low, high = "", 0, 0
            for term in [self.scope.indices[-1]] * (not self.one_in(4)) + [self.pick(self.scope.indices)]:
                scale = self.pick([1, 1, 1, 1, 1, -1, 2, 3, 8, high - low + 1])
                ends = sorted([term.low * scale, term.high * scale])
                if high - low + ends[1] - ends[0] < length and (not text or self.one_in(2)):
                    text += f"{term.text} * {scale} + "
                    low, high = low + ends[0], high + ends[1]
            if text:
                return text + str(self.pick([0, 0, length - 1 - high + low, self.between(0, length - 1 - high + low)])
                                  - low)
        if self.one_in(3):
            return str(self.pick([0, length - 1, self.between(0, length - 1)]))
        value = self.place(of=lambda item: isinstance(item.type, str)).text
        if self.scope.indices and self.one_in(2):
            value = f"({self.scope.indices[-1].text} {self.pick(['+', '^', '>> 1 ^'])} {value})"
        return f"(u16){value} % {length}" if self.one_in(3) else f"{value} & {(1 << length.bit_length() - 1) - 1}"

    def part(self, whole: Object) -> Object:
        if isinstance(whole.type, Array):
            return replace(whole, text=f"{whole.text}[{self.index(whole.type.length)}]", type=whole.type.element)
        assert isinstance(whole.type, Struct)
        name, kind = self.pick(whole.type.fields)
        return replace(whole, text=f"{whole.text}.{name}", type=kind)

    def object(self, of: Callable[[Object], bool]) -> Object:
        fitting = list(filter(of, self.scope.objects))
        return self.pick(fitting[-2:] if self.one_in(3) else fitting)

    def place(self, of: Callable[[Object], bool] = lambda item: True) -> Object:
        found = self.object(of)
        while not isinstance(found.type, str):
            found = self.part(found)
        return found

    def target(self) -> str:
        return self.place(lambda item: item.is_writable).text

    def array(self, to_write: bool = False) -> tuple[Object, Array]:
        found = self.object(lambda item: isinstance(item.type, Array) and (item.is_writable or not to_write))
        if isinstance((inner := self.part(found)).type, Array) and self.one_in(2):
            found = inner
        assert isinstance(found.type, Array)
        return found, found.type

    def window(self, kind: Array) -> str | None:
        """A pointer to so many writable elements."""
        fitting = [(item.text, item.type.length) for item in self.scope.objects if item.is_writable and
                   isinstance(item.type, Array) and item.type.element == kind.element and
                   item.type.length >= kind.length]
        if not fitting:
            return None
        text, length = self.pick(fitting)
        return text if self.one_in(2) else f"({text} + ({self.index(length - kind.length + 1)}))"

    def count(self, most: int) -> str:
        return str(most) if self.one_in(2) else f"({self.index(most + 1)})"

    def call(self) -> str | None:
        affordable = [callee for callee in self.functions if callee.cost * self.scope.trips < 4 * MOST_TRIPS]
        if not affordable or not self.scope.may_call:
            return None
        callee = self.pick(affordable)
        self.cost += callee.cost * self.scope.trips
        window = self.window(callee.array)
        return window and f"{callee.name}({window}, {self.count(callee.array.length)}, {self.expression(0)})"

    def expression(self, depth: int) -> str:
        if depth <= 0:
            if self.scope.indices and self.one_in(4):
                return self.pick(self.scope.indices).text
            return f"({self.pick(EDGES)})" if self.one_in(5) else self.place().text
        a, b = self.expression(depth - 1), self.expression(self.between(0, depth - 1))
        match self.random.randrange(16):
            case 0: return f"({a} {self.pick(['<<', '>>'])} {self.pick([1, 2, 3, 4, 7, 8, 9, 15, f'({b} & 7)'])})"
            case 1: return f"({a} {self.pick('/%')} {self.pick([2, 3, 7, 8, 10, 40, 256, 1000, f'((u8){b} + 1)'])})"
            case 2: return f"({a} * {self.pick([2, 3, 5, 10, 40, 320, -3, b])})"
            case 3: return f"({self.condition()} ? {a} : {b})"
            case 4: return f"({self.pick(SCALARS)}){a}"
            case 5: return f"({self.condition()})"
            case 6: return self.call() or "input"
            case 7 if self.helpers: return f"{self.pick(self.helpers).replace('@', self.index(2))}({a}, {b})"
            case 8 if self.one_in(8): return self.pick([f"(s32)((long long){a} * {b} >> 20)", f"(s16)((s8){a} * 1.5f)"])
        return f"({a} {self.pick('+++--^&|')} {b})"

    def condition(self) -> str:
        a, b = self.expression(self.one_in(4)), self.expression(0)
        if self.one_in(6):
            return f"{a} & {self.pick([1, 2, 128, 256])} {self.pick(['&&', '||'])} {self.condition()}"
        return f"{a} {self.pick(['<', '<', '>', '<=', '>=', '==', '!='])} {b}"

    # Statements.

    def body(self, *known: Object | Index, trips: int = 0) -> str:
        with self.nested(*known, trips=trips):
            return "{\n" + "".join(self.statement() + "\n" for _ in range(self.pick([1, 1, 1, 2, 2, 3]))) + "}"

    def affordable(self, trips: int) -> int:
        return max(1, min(trips, MOST_TRIPS // self.scope.trips))

    def counting_loop(self) -> str:
        length = self.array()[1].length
        trips = self.affordable(self.pick([length, length, length - 1, self.between(1, length)]))
        low = self.pick([0, 0, 0, 0, 1, length - trips, 256 - trips, 128 - trips, -3])
        end, step = low + trips, self.pick([1, 1, 1, 1, 2, 3])
        kind = self.pick([name for name in SCALARS if LARGEST[name] >= end + step - 1 and
                          (low >= 0 or name[0] == "s") and (low >= -125 or name != "s8")])
        limit = f"{low} + (s16){self.count(trips)}"
        i, n = self.name("i"), self.name("n")
        start, may_call = f"{kind} {i};", self.scope.may_call
        if self.one_in(4) and kind in ("u8", "s16") and self.scope.depth < 4:  # A global, as cc65's users write.
            i, start, self.scope.may_call = f"{kind}_counter{self.scope.depth}", "", False
        forms = [f"for ({i} = {low}; {i} < {n}; {i} += {step}) @"] * 3 + [
            f"for ({i} = {low} + (s16)({self.index(trips)}); {i} < {n}; ++{i}) @",
            f"for ({i} = {low}; {i} < {n} && ({self.condition()}); ++{i}) @",
            f"for ({i} = {low}; {i} <= {end - 1}; {i} += {step}) @", f"for ({i} = {low}; {i} != {n}; ++{i}) @",
            f"for ({i} = {n}; {i}-- > {low};) @", f"{i} = {low}; do @ while (++{i} < {n});"]
        if kind[0] == "s" or low >= step:
            forms.append(f"for ({i} = {n} - 1; {i} >= {low}; {i} -= {step}) @")
        loop = self.pick(forms).replace("@", self.body(Index(i, low, end - 1), trips=trips))
        self.scope.may_call = may_call
        return f"{{ {start} {kind} {n} = {limit}; {loop} {f'NOTE({i});' * self.one_in(4)} }}"

    def wrapping_loop(self) -> str:
        trips, step, i = self.affordable(self.pick([3, 20, 255, 256])), self.pick([1, 1, -1, 3, -5]), self.name("i")
        start = self.pick(["0", "250", "128", self.expression(0)])
        return (f"{{ u8 {i} = {start}, {i}_end = {i} + {trips * step}; "
                f"do {self.body(Index(i, 0, 255), trips=trips)} while (({i} += {step}) != {i}_end); }}")

    def pointer_walk(self) -> str:
        array, kind = self.array()
        trips, p, q = self.affordable(self.pick([kind.length, self.between(1, kind.length)])), self.name("p"), ""
        known = [replace(array, text=f"(*{p})", type=kind.element)]
        const = "const " * (not array.is_writable)
        start = f"{const}{declare(kind.element, '*' + p)} = {array.text} + ({self.index(kind.length - trips + 1)});"
        if other := self.one_in(2) and self.window(Array(kind.element, trips)):
            start += f" {declare(kind.element, f'*{p}_other')} = {other};"
            known.append(Object(f"(*{p}_other)", kind.element))
            q = f", ++{p}_other"
        count = self.count(trips)
        end = f"{const}{declare(kind.element, f'*{p}_end')} = {p} + {count};"
        loop = self.pick([
            f"{end} for (; {p} {self.pick(['<', '!='])} {p}_end; ++{p}{q})",
            f"{'u8' if trips < 256 else 'u16'} {p}_left = {count}; for (; {p}_left--; ++{p}{q})",
            f"{const}{declare(kind.element, f'*{p}_first')} = {p}; {p} += {count}; "
            f"for (; {p} > {p}_first && (--{p}, 1); (void)0{q})"])
        difference = f"NOTE({p} - {array.text});" * (array.text.isidentifier() and self.one_in(3))
        return f"{{ {start} {loop} {self.body(*known, trips=trips)} {difference} }}"

    def linked_pool(self) -> str:
        pool, kind = self.array(to_write=True)
        if not isinstance(kind.element, Struct) or not kind.element.is_linked:
            return self.pointer_walk()
        head, p, trips = f"head_{kind.element.name}", self.name("p"), self.affordable(12)
        node = f"{declare(kind.element, '*' + p)} = &{self.part(pool).text};"
        return "{ " + self.pick([
            f"{node} {p}->next = {head}; {head} = {p};", f"{node} {p}->next = &{self.part(pool).text};",
            f"if ({head}) {head} = {head}->next;", f"{node} NOTE({p}->next == {head}); NOTE(!{p}->next);",
            f"u8 {p}_left = {trips}; {node} for ({self.pick(['', f'{p} = {head}'])}; {p} && {p}_left--; "
            f"{p} = {p}->next) {self.body(Object(f'(*{p})', kind.element), trips=trips)}"]) + " }"

    def block_operation(self) -> str:
        array, kind = self.array(to_write=True)
        trips = self.affordable(self.between(1, kind.length))
        start = f"{array.text} + ({self.index(kind.length - trips + 1)})"
        size = f"{self.count(trips)} * sizeof *{array.text}"
        source = self.window(Array(kind.element, trips))
        self.cost += trips * self.scope.trips // 4
        if isinstance(kind.element, Struct) and not self.one_in(4):
            a, b = self.part(array).text, self.part(array).text
            return self.pick([f"{a} = {b};", f"{{ {declare(kind.element, 'held')} = {a}; {a} = {b}; {b} = held; }}"])
        if source and self.one_in(2):
            return f"memmove({start}, {source}, {size});"
        if holds_links(kind):
            return f"memset({start}, 0, {size});"
        if self.one_in(3):
            return f"NOTE(((u8 *){array.text})[{self.index(kind.length)}]);"
        if kind.element == "u8" and array.text.isidentifier() and self.one_in(2):
            return f"{array.text}[{kind.length - 1}] = 0; NOTE(strlen((char *){start}));"
        return f"memset({start}, {self.expression(0)}, {size});"

    def local(self) -> str:
        name = self.name("v")
        if self.one_in(2):
            kind = self.pick(SCALARS)
            return f"{{ {kind} {name} = {self.expression(1)}; {self.body(Object(name, kind))} NOTE({name}); }}"
        item = self.part(self.array(to_write=True)[0])
        return (f"{{ {declare(item.type, '*' + name)} = &{item.text}; "
                f"{self.body(replace(item, text=f'(*{name})'))} }}")

    def local_array(self) -> str:
        kind, name = Array(self.array()[1].element, self.between(1, 6)), self.name("a")
        if isinstance(kind.element, Array) or holds_links(kind):
            kind = replace(kind, element=self.pick(SCALARS))
        values = self.pick(["{0}", self.initialiser(kind, 255)])
        return f"{{ {declare(kind, name)} = {values}; {self.body(Object(name, kind))} }}"

    def chosen_pointer(self) -> str:
        table, kind = self.pick(self.pointer_tables)
        entry, other, name = f"{table}[{self.index(3)}]", f"{table}[{self.between(0, 2)}]", self.name("p")
        value = self.pick([entry, f"{self.condition()} ? {table}[0] : {entry}"])
        exchange = f"{entry} = {other}; {other} = {name};" * self.one_in(4)
        return f"{{ {declare(kind.element, '*' + name)} = {value}; {exchange} {self.body(Object(name, kind))} }}"

    def guarded_index(self) -> str:
        name, last = self.name("k"), self.array()[1].length - 1
        if self.one_in(2):
            return (f"{{ {'u8' if last < 255 else self.pick(['u16', 's16'])} {name} = {self.index(last + 1)}; "
                    f"{self.body(Index(name, 0, last, is_cursor=True))} NOTE({name}); }}")
        return (f"{{ {self.pick(SCALARS)} {name} = {self.expression(1)}; "
                f"if ({name} >= 0 && {name} <= {last}) {self.body(Index(name, 0, last))} }}")

    def cursor_step(self) -> str:
        cursor = self.pick([index for index in self.scope.indices if index.is_cursor][-2:])
        at, last = cursor.text, cursor.high
        return self.pick([f"if ({at} < {last}) ++{at};", f"if ({at}) --{at};", f"if (++{at} > {last}) {at} = 0;",
                          f"{at} = ({at} + {self.between(1, 3)}) % {last + 1};", f"{at} = {self.index(last + 1)};"])

    def tangle(self) -> str:
        """A loop with two entries."""
        name, trips = self.name("t"), self.affordable(3)
        with self.nested(trips=trips):
            first, second = self.assignment(), self.assignment()
        return (f"{{ u8 {name} = {trips}; if ({self.condition()}) goto {name}_middle; "
                f"{name}_top: {first} {name}_middle: {second} if (--{name}) goto {name}_top; }}")

    def choice(self) -> str:
        if self.scope.in_loop and self.one_in(3):
            return f"if ({self.condition()}) {self.pick(['break', 'break', 'continue', 'return 7'])};"
        if self.one_in(4):
            cases = self.random.sample([0, 1, 2, 3, 4, 5, 7, 255, -1], self.between(2, 6))
            arms = "".join(f"case {case}: {self.assignment()} {'break;' * (not self.one_in(4))}\n" for case in cases)
            return f"switch ({self.expression(0)}{self.pick(['', ' & 7'])}) {{\n{arms}}}"
        return f"if ({self.condition()}) {self.body()}" + (f" else {self.body()}" if self.one_in(3) else "")

    def assignment(self) -> str:
        value = self.expression(self.pick([0, 0, 1, 1, 2]))
        match self.random.randrange(8):
            case 0: return f"NOTE({value});"
            case 1: return f"{self.pick(['++', '--'])}{self.target()};"
            case 2 if any(index.is_cursor for index in self.scope.indices): return self.cursor_step()
        return f"{self.target()} {self.pick(['', '', '', '+', '+', '-', '^', '|'])}= {value};"

    def statement(self) -> str:
        self.cost += self.scope.trips
        if self.between(0, 4) < self.scope.depth:
            return self.assignment()
        return self.pick([self.counting_loop] * 5 + [
            self.wrapping_loop, self.pointer_walk, self.pointer_walk, self.linked_pool, self.linked_pool, self.local,
            self.local_array, self.chosen_pointer, self.guarded_index, self.guarded_index, self.tangle,
            self.block_operation, self.choice, self.choice, lambda: f"NOTE({self.call() or 1});"])()

    # Declarations.

    def initialiser(self, kind: Type, largest: int) -> str:
        if isinstance(kind, str):
            return str(self.between(0, min(largest, LARGEST[kind])))
        parts = [kind.element] * kind.length if isinstance(kind, Array) else [part for _, part in kind.fields]
        return "{" + ",".join(self.initialiser(part, largest) for part in parts) + "}"

    def add_struct(self) -> Struct:
        kinds: list[Type] = [Array(self.pick(SCALARS), self.between(2, 4)) if self.one_in(6) else self.pick(SCALARS)
                             for _ in range(self.between(1, 5))]
        fields = tuple((f"f{number}", kind) for number, kind in enumerate(kinds))
        struct = Struct(self.name("S"), fields, self.one_in(2))
        members = "".join(f"{declare(kind, name)}{f' : {self.between(1, 7)}' * (kind == 'u16' and self.one_in(4))}; "
                          for name, kind in fields)
        self.header.append(f"struct {struct.name} {{ {members}{declare(struct, '*next;') * struct.is_linked} }};")
        self.define(declare(struct, f"*head_{struct.name}"))
        return struct

    def add_global(self, kind: Type, is_writable: bool = True) -> None:
        name = self.name("g")
        values = self.initialiser(kind, self.pick([3, 100, 255, 2**31 - 1]))
        if isinstance(kind, Array) and is_writable and self.one_in(8):
            self.define(declare(kind.element, "*" + name))
            self.start_up.append(f"{name} = calloc({kind.length}, sizeof *{name});")
        else:
            self.define("const " * (not is_writable) + declare(kind, name), "" if self.one_in(4) else values)
        self.scope.objects.append(Object(name, kind, is_writable))

    def add_screen(self) -> None:
        address = f"((u8 *){self.pick([0xC000, 0xC0F0])}u)"
        self.start_up.append(f"memset({address}, 0, 400);")
        self.scope.objects.append(Object(address, Array("u8", 400)))

    def add_pointer_table(self) -> None:
        kind, name = self.array(to_write=True)[1], self.name("table")
        kind = replace(kind, length=self.between(1, kind.length))
        if not self.window(kind):  # No global has such elements.
            return self.add_pointer_table()
        self.define(declare(kind.element, f"*{name}[3]"))
        self.start_up += [f"{name}[{entry}] = {self.window(kind)};" for entry in range(3)]
        self.pointer_tables.append((name, kind))

    def add_helpers(self) -> None:
        """Two pure functions of one type, which are called by name or through a table."""
        a, b, result = (self.pick(SCALARS) for _ in range(3))
        names, outer = [self.name("h"), self.name("h")], self.scope
        for name in names:
            self.scope = Scope([Object("a", a), Object("b", b)], may_call=False)
            head = f"{result} {name}({a} a, {b} b)"
            rounds = f"for (u8 round = {self.between(1, 4)}; round; --round) {self.target()} += {self.expression(1)};"
            self.header.append(head + ";")
            self.pick(self.files).append(f"{head} {{ {rounds * self.one_in(2)} return {self.expression(2)}; }}")
        self.scope = outer
        self.define(f"{result} (*const {names[0]}_table[2])({a}, {b})", f"{{{names[0]}, {names[1]}}}")
        self.helpers += [*names, f"{names[0]}_table[@]"]

    def add_function(self) -> None:
        kind = self.array(to_write=True)[1]
        length = self.pick([kind.length, self.between(1, kind.length)])
        function = Function(self.name("f"), Array(kind.element, length))
        number, result, self.cost = self.pick(SCALARS), self.pick(SCALARS), 1
        levels = self.pick([1, 1, 1, 4])
        count = "u8" if kind.length < 256 and self.one_in(2) else "u16"
        parameters = f"({declare(kind.element, '*items')}, {count} count, {number} x)"
        head = f"{result} {function.name}{parameters}"
        with self.nested(Index("count", 0, function.array.length), Object("x", number),
                         Object("items", function.array)):
            self.scope.depth, self.scope.trips = 0, levels
            statements = [self.statement() for _ in range(self.between(1, 3))]
            if levels > 1:
                again = f"{function.name}(items, count / 8, {self.expression(1)})"
                statements.insert(self.between(0, len(statements)),
                                  f"if (count) {self.pick(['return', 'x +=', 'return x +'])} {again};")
            lines = "\n".join([*statements, f"return {self.expression(1)};"])
        self.header.append(head + ";")
        self.pick(self.files).append(f"{head} {{\n{lines}\n}}")
        if self.one_in(4):
            self.define(f"{result} (*to_{function.name}){parameters}", function.name)
            function.name = f"to_{function.name}"
        self.functions.append(replace(function, cost=self.cost))

    def note_all(self, item: Object) -> str:
        if isinstance(item.type, Array):
            i = self.name("i")
            inner = self.note_all(Object(f"{item.text}[{i}]", item.type.element))
            return f"for (u16 {i} = 0; {i} < {item.type.length}; ++{i}) {{ {inner} }}"
        if isinstance(item.type, Struct):
            return " ".join(self.note_all(Object(f"{item.text}.{name}", kind)) for name, kind in item.type.fields)
        return f"note({item.text});"

    def program(self) -> dict[str, str]:
        self.define("volatile u8 input", str(self.between(0, 255)))
        for depth in range(4):
            self.define(f"u8 u8_counter{depth}")
            self.define(f"s16 s16_counter{depth}")
        for _ in range(3):
            self.add_global(self.pick(SCALARS))
        elements = [self.pick(SCALARS), "u8"]
        for number in range(self.between(2, 4)):
            self.add_global(Array(self.pick(elements), self.pick(LENGTHS)), number == 0 or not self.one_in(4))
        if self.one_in(2):
            self.add_global(Array(Array(self.pick(elements), self.pick(LENGTHS[:12])), self.pick(LENGTHS[:10])))
        for struct in [self.add_struct() for _ in range(self.between(0, 2))]:
            for _ in range(self.pick([1, 1, 2])):
                self.add_global(Array(struct, self.pick(LENGTHS[:-3])))
        if self.one_in(4):
            self.add_screen()
        self.add_pointer_table()
        self.add_helpers()
        if self.one_in(2):
            last = self.array()[1].length - 1
            self.define(f"{'u8' if last < 255 else 'u16'} cursor")
            self.scope.indices.append(Index("cursor", 0, last, is_cursor=True))
        for _ in range(self.between(2, 4)):
            self.add_function()
        steps = self.start_up + [f"{item.text} += input;" for item in self.scope.objects[:3] if self.one_in(2)]
        for function in self.functions * self.between(1, 2):
            if window := self.window(function.array):
                steps.append(f"note({function.name}({window}, {self.count(function.array.length)}, input)); show();")
        steps += [self.note_all(item) + " show();" for item in self.scope.objects
                  if item.is_writable and not self.one_in(5)]
        return self.sources(steps)
