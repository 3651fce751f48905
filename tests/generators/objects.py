"""Programs aimed at what the optimiser concludes about memory.

Random types hold unions, bit-fields, floats, strings, function pointers and pointers to one another. Their objects are
global, local, static or on the heap, and are reached by paths, copied, passed around and read as bytes. Each program
has only some of these features, since one use of an object's bytes stops most of what could be done to it.

A pointer inside an object always leads to an object that lasts, so every path can be followed at any time.
"""
from dataclasses import dataclass, replace

from . import disguises
from .generator import FLOATS, Generator
from .shapes import ACTION, FLOAT, INTEGERS, Array, BitField, Integer, Pointer, Record, Shape, Text, Wanted, array_of

FEATURES = ["unions", "bits", "floats", "wide", "texts", "actions", "pointers", "heap", "bytes", "copies", "opaque",
            "jumps", "gotos", "constants", "containers", "sorting"]
HELPERS = """typedef u16 (*action)(u16);
static inline float tame(float x) { return x == x ? x : 1.5f; }
static inline int sign(int x) { return (x > 0) - (x < 0); }"""
CONSTANTS = [0, 0, 1, 1, 2, 3, 5, 17, 100, 127, 128, 255, 256, 1000, 40000, -1, -7, 100000]
WORDS = ["", "a", "ab", "ba", "abc"]  # Each fits every text.
LARGEST_RECORD = 60


@dataclass
class Place:
    text: str
    shape: Shape
    lasts: bool = False
    is_constant: bool = False

    @property
    def count(self) -> int:
        assert isinstance(self.shape, Array)
        return self.shape.count


@dataclass
class Function:
    name: str
    result: Shape
    parameters: list[Shape]
    is_light: bool = False  # It is short and takes no fuel, so it may turn out to have few effects or none.


def is_integer(shape: Shape) -> bool:
    return isinstance(shape, Integer)


class ObjectGenerator(Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.has = {feature for feature in FEATURES if self.one_in(2)} - {"bytes" * self.one_in(2)}
        self.integers = [INTEGERS[name] for name in ["u8", "u8", "s8", "u16", "s16"]
                         + ["u32", "s32", "long long"] * ("wide" in self.has)]
        self.pointer_disguises = self.random.sample(disguises.POINTERS, self.pick([0, 1, 1, 2]))
        self.copy_disguises = self.random.sample(disguises.COPIES, self.pick([0, 1]))
        self.structs: list[Record] = []
        self.pools: dict[Shape, Place] = {}  # An array of each shape that a pointer may lead to.
        self.places: list[Place] = []
        self.counters: list[tuple[str, int]] = []  # Each with a bound on its value.
        self.functions: list[Function] = []
        self.actions = [self.name("act") for _ in range(self.between(1, 3))]

    # Types and initial values.

    def number(self) -> Shape:
        return FLOAT if "floats" in self.has and self.one_in(4) else self.pick(self.integers)

    def bit_field(self) -> BitField:
        width = self.pick([1, 1, 2, 3, 4, 7, 8, 9, 13, 16] + [20, 31] * ("wide" in self.has))
        return BitField(self.pick(["unsigned", "signed"]) + " long" * (width > 16), 2, width)

    def union(self) -> Record:
        """It holds no struct that is ever copied, since two such might overlap."""
        fields = [self.bit_field() if "bits" in self.has and self.one_in(2) else self.number()
                  for _ in range(self.between(1, 3))]
        inner = Record(f"struct {self.name('in')}", 6, fields)
        members = [self.number(), inner, array_of(self.pick(self.integers), self.between(2, 4)), self.number()]
        union = Record(f"union {self.name('un')}", 8, self.random.sample(members, self.between(2, 4)))
        self.header += [inner.definition(), union.definition()]
        return union

    def member(self, smaller: list[Record]) -> Shape:
        match self.pick(FEATURES + ["pointers", "bits", "array", "nested", *["number"] * 2]):
            case "array": return array_of(self.number(), self.pick([2, 3, 4]))
            case "nested" if smaller: return self.pick([inner := self.pick(smaller), array_of(inner, 2)])
            case feature if feature not in self.has: return self.number()
            case "unions": return self.union()
            case "bits": return self.bit_field()
            case "texts": return Text("", self.pick([4, 6, 12]))
            case "actions": return ACTION
            case "pointers": return Pointer("", 2, self.pick([*self.structs * 3, *self.integers[:4]]))
        return self.number()

    def add_types(self) -> None:
        self.structs = [Record(f"struct {self.name('st')}", 0) for _ in range(self.between(1, 4))]
        self.header += [HELPERS, disguises.HELPERS, *(record.name + ";" for record in self.structs)]
        for index, record in enumerate(self.structs):
            record.members = [self.pick(self.integers)]
            for _ in range(self.between(1, 7)):
                if record.size + (member := self.member(self.structs[:index])).size < LARGEST_RECORD:
                    record.members.insert(self.between(0, len(record.members)), member)
                    record.size += member.size
            self.header.append(record.definition())

    def initial(self, shape: Shape) -> str:
        match shape:
            case Array():
                listed = min(shape.count, 9) if shape.is_plain() else shape.count
                return f"{{{', '.join(self.initial(shape.element) for _ in range(listed))}}}"
            case Record() if shape.name.startswith("union"):
                chosen = self.random.randrange(len(shape.members))
                return f"{{.m{chosen} = {self.initial(shape.members[chosen])}}}"
            case Record(): return f"{{{', '.join(map(self.initial, shape.members))}}}"
            case Text(): return f'"{self.pick(WORDS)}"'
            case Pointer():
                pool = self.pools[shape.target]
                return f"{pool.text} + {self.random.randrange(pool.count)}"
        if is_integer(shape):
            return str(self.pick(CONSTANTS))
        return self.pick(self.actions if shape is ACTION else FLOATS)

    def add_globals(self) -> list[str]:
        """Returns the steps that fill the heap."""
        for shape in dict.fromkeys([*self.structs, *self.integers, FLOAT]):
            self.pools[shape] = Place(self.name("pool"), array_of(shape, self.pick([1, 2, 4, 5, 8, 24])), lasts=True)
        self.places = [*self.pools.values(), *(Place(self.name("g"), self.pick(self.structs), True) for _ in range(2))]
        self.places[:0] = [Place(self.name("g"), shape, True) for shape in self.integers[:4]]
        if "constants" in self.has:
            self.places.append(Place(self.name("fixed"), array_of(self.pick(self.structs), 4), is_constant=True))
        for place in self.places:
            is_zero = place.shape.is_plain() and not place.is_constant and self.one_in(3)
            self.define("const " * place.is_constant + place.shape.declare(place.text),
                        "" if is_zero else self.initial(place.shape))
        steps = []
        for record in self.structs * ("heap" in self.has):
            self.define(record.declare("*" + (name := self.name("heap"))))
            size = f"3 * sizeof *{name}"
            self.define(f"u8 {(arena := self.name('arena'))}[{size} + 1]")
            block = self.pick([f"malloc({size})", f"calloc({size}, 1)", f"realloc(malloc(1), {size})",
                               f"(void *)({arena} + 1)"])
            steps.append(f"{name} = {block}; "
                         f"for (u8 i = 0; i < 3; ++i) {name}[i] = {self.pools[record].text}[0];")
            self.places.append(Place(f"{name}[{self.between(0, 2)}]", record, lasts=True))
        return steps

    # Expressions.

    def index(self, count: int, depth: int) -> str:
        fitting = [name for name, bound in self.counters if bound <= count]
        if fitting and not self.one_in(4):
            return self.pick(fitting)
        if depth > 0 and self.one_in(2):
            return f"(u8){self.integer(depth - 1)} % {count}"
        return str(self.random.randrange(count))

    def inside(self, place: Place, wanted: Wanted, depth: int) -> Place | None:
        """One step along a path that can end at a wanted shape."""
        def leads(shape: Shape) -> bool:
            return shape.holds(lambda part: wanted(part) or isinstance(part, Pointer) and part.target.holds(wanted))

        shape = place.shape
        match shape:
            case Array():
                return replace(place, text=f"{place.text}[{self.index(shape.count, depth)}]", shape=shape.element)
            case Pointer():
                return Place(f"(*{place.text})", shape.target, lasts=True)
            case Record() if choices := [at for at, part in enumerate(shape.members) if leads(part)]:
                return replace(place, text=f"{place.text}.m{(at := self.pick(choices))}", shape=shape.members[at])
        return None

    def place(self, wanted: Wanted, depth: int = 1, writes: bool = False, lasts: bool = False) -> Place | None:
        for _ in range(12):
            place: Place | None = self.pick(self.places[-4:] if self.one_in(2) else self.places)
            for _ in range(8):
                if place and wanted(place.shape) and not (writes and place.is_constant) and place.lasts >= lasts:
                    return place
                place = place and self.inside(place, wanted, depth)
        return None

    def of_shape(self, shape: Shape, depth: int, writes: bool = False, lasts: bool = False) -> str:
        place = self.place(lambda other: other is shape, depth, writes, lasts)
        return place.text if place else self.pools[shape].text + "[0]"

    def call(self, wanted: Wanted, depth: int) -> str | None:
        fitting = [function for function in self.functions if wanted(function.result)]
        if depth <= 0 or not fitting:
            return None
        function = self.pick(fitting)
        return f"{function.name}({', '.join(self.value(shape, depth - 1, False) for shape in function.parameters)})"

    def integer(self, depth: int) -> str:
        match self.random.randrange(12) if depth > 0 else None:
            case 0 | 1 | 2 | 3:
                return f"({self.integer(depth - 1)} {self.pick('++-^&|*<')} {self.integer(depth - 1)})"
            case 4: return f"({self.integer(depth - 1)} {self.pick(['>> 1', '>> 3', '<< 2', '/ 3', '% 10', '& 15'])})"
            case 5 if call := self.call(is_integer, depth): return call
            case 6 if "floats" in self.has: return f"whole({self.real(depth - 1)})"
            case 7 if "floats" in self.has:
                return f"({self.real(depth - 1)} {self.pick(['<', '>', '<=', '>=', '==', '!='])} {self.real(0)})"
            case 8 if action := self.place(lambda shape: shape is ACTION, 0):
                return f"{action.text}({self.integer(depth - 1)})"
            case 9 if pointer := self.place(lambda shape: isinstance(shape, Pointer), 0):
                return f"({pointer.text} {self.pick(['==', '!='])} {self.value(pointer.shape, 0, False)})"
            case 10 if text := self.place(lambda shape: isinstance(shape, Text), 0):
                return self.pick([f"strlen({text.text})", f'sign(strcmp({text.text}, "{self.pick(WORDS)}"))',
                                  f"(strchr({text.text}, 'b') != 0)", f"{text.text}[{self.index(text.shape.size, 1)}]"])
        if self.counters and self.one_in(6):
            return self.pick(self.counters)[0]
        place = None if self.one_in(6) else self.place(is_integer, depth)
        return place.text if place else f"({self.pick(CONSTANTS)})"

    def real(self, depth: int) -> str:
        match self.random.randrange(6):
            case 0: return f"({self.pick(FLOATS)})"
            case 1: return f"(float){self.integer(depth - 1)}"
            case 2 | 3 if depth > 0: return f"({self.real(depth - 1)} {self.pick('+-*/')} {self.real(depth - 1)})"
            case 4 if depth > 0: return f"(-{self.real(depth - 1)})"
        return self.of_shape(FLOAT, depth)

    def address(self, shape: Shape, depth: int, lasts: bool) -> str:
        text = self.of_shape(shape, depth, writes=True, lasts=lasts)
        address = f"(&{text})"
        members = [at for at, part in enumerate(shape.parts()) if not isinstance(part, BitField)]
        if "containers" in self.has and members and self.one_in(3):
            member = f"m{self.pick(members)}"
            address = f"({shape.name} *)((char *)&{text}.{member} - offsetof({shape.name}, {member}))"
        if self.pointer_disguises and self.one_in(3):
            address = f"({shape.name} *){self.pick(self.pointer_disguises).format(address)}"
        return address

    def value(self, shape: Shape, depth: int, lasts: bool = True) -> str:
        if is_integer(shape):
            return self.integer(depth)
        if shape is FLOAT:
            return f"tame({self.real(depth)})"  # The bits of a NaN that arithmetic makes are not fixed.
        if shape is ACTION:
            return self.pick(self.actions)
        if depth > 0 and self.one_in(5):
            first, second = (self.value(shape, depth - 1, lasts) for _ in range(2))
            return f"({self.integer(0)} & 1 ? {first} : {second})"
        if isinstance(shape, Pointer):
            return self.address(shape.target, depth, lasts)
        if self.one_in(6):
            return f"({shape.name}){self.initial(shape)}"
        return self.one_in(3) and self.call(lambda result: result is shape, depth) or self.of_shape(shape, depth)

    # Statements.

    def block(self, depth: int, place: Place | None = None, counter: tuple[str, int] | None = None) -> str:
        """It may use one more place or counter."""
        outer = self.places, self.counters
        self.places = self.places + ([place] * 3 if place else [])
        self.counters = self.counters + ([counter] if counter else [])
        text = "{\n" + "\n".join(self.statement(depth - 1) for _ in range(self.between(1, 2 + max(depth, 1)))) + "\n}"
        self.places, self.counters = outer
        return text

    def loop(self, depth: int) -> str:
        name, array = self.name("i"), self.place(lambda shape: isinstance(shape, Array), 0, writes=True)
        count = array.count if array else 3
        if array and not isinstance(element := array.shape.parts()[0], Array) and self.one_in(2):
            body = self.block(depth, replace(array, text=f"(*{name})", shape=element))
            return (f"for ({element.declare('*' + name)} = {array.text}, *end = {name} + {count}; "
                    f"{name} {self.pick(['<', '!='])} end; ++{name}) {body}")
        body = self.block(depth, counter=(name, count))
        if "gotos" in self.has and self.one_in(2):
            jump = self.pick([f"goto top_{name}", f"goto *&&top_{name}"])
            return (f"{{ u8 {name} = 0; if ({self.integer(0)} & 1) goto next_{name};\n"
                    f"top_{name}: {body} next_{name}: if (++{name} < {count}) {jump}; }}")
        return f"for ({self.pick(['u8', 's16'])} {name} = 0; {name} < {count}; ++{name}) {body}"

    def local(self, depth: int) -> str:
        name = self.name("v")
        shape: Shape = self.pick(self.structs)
        match self.random.randrange(6):
            case 0:
                start = f"static {shape.declare(name)} = {self.initial(shape)};"
                return f"{{ {start} {self.block(depth + 1, Place(name, shape, lasts=True))} }}"
            case 1:
                shape = array_of(self.number(), self.pick([2, 4, 10]))
                start = self.initial(shape)
            case 2 | 3:
                pointer = Pointer("", 2, shape)
                start = self.value(pointer, 1, lasts=False)
                if "opaque" in self.has and self.one_in(2):
                    target = Place(f"(*({shape.name} *){name})", shape)
                    return f"{{ void *{name} = {start}; {self.block(depth, target)} }}"
                return f"{{ {pointer.declare(name)} = {start}; {self.block(depth, Place(f'(*{name})', shape))} }}"
            case _: start = self.value(shape, 1)
        return f"{{ {shape.declare(name)} = {start}; {self.block(depth, Place(name, shape))} }}"

    def on_bytes(self) -> str:
        target, source = (self.place(lambda shape: shape.is_plain() and not isinstance(shape, BitField), 0, writes=True)
                          for _ in range(2))
        if not target or not source:
            return ";"
        to, size = "&" + target.text, f"sizeof {target.text}"
        least = f"({size} < sizeof {source.text} ? {size} : sizeof {source.text})"
        return self.pick([f"memset({to}, {self.pick(['0', self.integer(0)])}, {size});",
                          f"memmove({to}, &{source.text}, {least});",
                          f"NOTE(sign(memcmp({to}, &{source.text}, {least})));",
                          f"((u8 *){to})[(u8){self.integer(0)} % {size}] ^= {self.integer(0)};",
                          f"for (u16 at = 0; at < {size}; ++at) NOTE(((u8 *){to})[at]);"])

    def on_text(self, text: Place) -> str:
        room = text.shape.size - 1
        return self.pick([f'strcpy({text.text}, "{self.pick(WORDS)}");', f'strncpy({text.text}, "ab", {room});',
                          f"{text.text}[{self.index(room, 1)}] = 'a' + ({self.integer(0)} & 3);",
                          f'sprintf({text.text}, "{self.pick(["%u", "%02x", "%3d"])}", (u8){self.integer(0)});',
                          f'printf("%s %{self.pick(["", "-8", "09"])}l{self.pick("dux")}\\n", {text.text}, '
                          f"(s32){self.integer(0)} | 1);"])

    @staticmethod
    def key(record: Record, text: str) -> str:
        return f"{text}.m{next(at for at, part in enumerate(record.members) if is_integer(part))}"

    def sort(self) -> str:
        """Of two elements that differ, since libraries leave equal ones in different orders."""
        pool = self.pools[record := self.pick(self.structs)]
        if pool.count < 2:
            return ";"
        order, first, second = self.name("order"), *(self.key(record, f"(*({record.name} *){name})") for name in "ab")
        self.header.append(f"int {order}(const void *, const void *);")
        self.pick(self.files).append(f"int {order}(const void *a, const void *b) {{ "
                                     f"return ({first} > {second}) - ({first} < {second}); }}")
        return f"if ({order}({pool.text}, {pool.text} + 1)) qsort({pool.text}, 2, sizeof *{pool.text}, {order});"

    def statement(self, depth: int) -> str:
        match self.random.randrange(19):
            case 0 | 1 if depth > 0: return f"if ({self.integer(1)} & 1) {self.block(depth)} else {self.block(depth)}"
            case 2 | 3 | 4 if depth > 0 and len(self.counters) < 2: return self.loop(depth)
            case 5 | 6 if depth > 0: return self.local(depth)
            case 7 if "bytes" in self.has: return self.on_bytes()
            case 8 if text := self.place(lambda shape: isinstance(shape, Text), writes=True): return self.on_text(text)
            case 9 if "jumps" in self.has and self.one_in(2):
                return f"if (({self.integer(0)} & 7) == 1) longjmp(*handler, {self.between(0, 2)});"
            case 10 if call := self.call(lambda _: True, 2): return call + ";"
            case 11: return f"NOTE({self.integer(2)});"
            case 16 if self.copy_disguises:
                shape = self.pick(self.structs)
                to, source = (self.address(shape, 1, lasts=False) for _ in range(2))
                return self.pick(self.copy_disguises).format(to, source, shape.name)
            case 17 if "sorting" in self.has and self.one_in(3): return self.sort()
            case 12 | 13 if "copies" in self.has:
                shape = self.pick(self.structs)
                return f"{self.of_shape(shape, 1, writes=True)} = {self.value(shape, 1)};"
            case 14 | 15 if place := self.place(lambda shape: shape in (FLOAT, ACTION) or isinstance(shape, Pointer),
                                                writes=True):
                return f"{place.text} = {self.value(place.shape, 2)};"
        place = self.place(is_integer, writes=True)
        target = place.text if place else "sum"
        if self.one_in(5):
            return f"{self.pick(['++', '--'])}{target};"
        return f"{target} {self.pick(['', '', '+', '-', '^', '|'])}= {self.integer(self.between(0, 2))};"

    # Functions.

    def catching(self, body: str) -> str:
        """`longjmp` keeps only volatile locals, so it ends the function that it returns to."""
        return ("{ jmp_buf here, *outer = handler; u8 level = depth; volatile u16 stage = 1; handler = &here;\n"
                f"if (setjmp(here)) {{ NOTE(stage); handler = outer; depth = level - 1; return 9; }}\n"
                f"stage = sum; {body} handler = outer; }}")

    def add_function(self, function: Function, calls: str = "") -> None:
        """One that is given calls to make is called by `main`, so no `longjmp` may pass over it."""
        outer, names = self.places, [self.name("p") for _ in function.parameters]
        self.places = outer + [Place(f"(*{name})", shape.target) if isinstance(shape, Pointer) else Place(name, shape)
                               for name, shape in zip(names, function.parameters)]
        parameters = ", ".join(shape.declare(name) for name, shape in zip(names, function.parameters))
        head = function.result.declare(f"{function.name}({parameters or 'void'})")
        if function.is_light:
            body = self.pick(["", self.statement(0), self.block(1)]) + f"return {self.value(function.result, 2)};"
        else:
            body = self.block(2 if calls else 3) + calls
            if "jumps" in self.has and (calls or is_integer(function.result) and self.one_in(3)):
                body = self.catching(body)
            body = (f"if (!fuel || depth > 3) return {self.pools[function.result].text}[0]; --fuel; ++depth;\n"
                    f"{body}\n--depth; return {self.value(function.result, 0)};")
        self.header.append(head + ";")
        self.pick(self.files).append(f"{head} {{\n{body}\n}}")
        self.places = outer

    def report(self, text: str, shape: Shape) -> str:
        """Notes most of what an object holds, leaving some members unread."""
        match shape:
            case Array():
                name = self.name("r")
                body = self.report(f"{text}[{name}]", shape.element)
                return f"for (u8 {name} = 0; {name} < {shape.count}; ++{name}) {{ {body} }}"
            case Record():
                return " ".join(self.report(f"{text}.m{at}", part) for at, part in enumerate(shape.members)
                                if not self.one_in(4))
            case Text(): return f"note(strlen({text}) + *{text});"
            case Integer(): return f"note({text});"
        return f"note(whole({text} * 64));" if shape is FLOAT else ""

    def program(self) -> dict[str, str]:
        self.header += ["#include <setjmp.h>"]
        self.add_types()
        self.header += [f"u16 {name}(u16);" for name in self.actions]
        for declaration in ("volatile u8 fuel", "u8 depth", "jmp_buf *handler", "void *stash"):
            self.define(declaration)
        steps = self.add_globals()
        word = INTEGERS["u16"]
        passed = [*(Pointer("", 2, shape) for shape in [*self.structs * 2, word]), *self.integers[:3],
                  *self.structs * ("copies" in self.has)]
        light_count = self.between(0, 2)
        for number in range(light_count + self.between(1, 3)):
            result = self.pick(self.structs) if "copies" in self.has and self.one_in(3) else self.pick(self.integers)
            function = Function(self.name("f"), result, [self.pick(passed) for _ in range(self.between(1, 3))],
                                number < light_count)
            self.functions += [function] * (recurses := not function.is_light and self.one_in(4))
            self.add_function(function)
            self.functions += [function] * (not recurses)
        for name in self.actions:
            calls = "".join(f"{self.call(lambda _: True, 1)};" for _ in range(2))
            self.add_function(Function(name, word, [word]), calls)
            steps.append(f"for (u8 round = 0; round < 3; ++round) {{ fuel = 6; note({name}(sum)); }} show();")
        steps += [self.report(place.text, place.shape) + " show();" for place in self.places]
        return self.sources(steps)
