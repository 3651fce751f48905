"""Programs aimed at arithmetic, calls and instruction selection.

Small functions mix operands of every width with truth values, carries and floats, go through pointer variables,
switch, recurse and pass structs. Each is called on a table of edge cases that the optimiser cannot see.
"""
from dataclasses import dataclass

from .generator import FLOATS, Generator

BITS = {"_Bool": 1, "u8": 8, "s8": 8, "u16": 16, "s16": 16, "u32": 32, "s32": 32, "u64": 64, "s64": 64}
PALETTES = [["u8"], ["u8", "u8", "s8", "_Bool"], ["u8", "u16"], ["u8", "s8", "u16", "s16"], ["s16"],
            ["u8", "u16", "s16", "u32", "s32"], list(BITS)]
BYTES = [0, 0, 0, 1, 2, 0x7F, 0x80, 0xFE, 0xFF, 0xFF]
CONSTANTS = [0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 15, 16, 31, 40, 63, 64, 100, 127, 128, 129, 240, 254, 255, 256, 257,
             511, 1000, 0x7FFF, 0x8000, 0xFF00, 0xFFFF, 0x10000, -1, -1, -2, -128, -129, -256]
COMPARISONS = ["<", "<", ">", "<=", ">=", "==", "!="]
ROUNDS = 24  # Calls of each function from main.
MOST_COST = 150  # Statements that one call may run.
BIAS = 20000  # Taken from an address, it leads below zero.
DEEP = 150  # More levels than the hardware stack has return addresses for.


@dataclass
class Function:
    name: str
    parameters: list[str]
    result: str
    cost: int


class ScalarGenerator(Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.palette = list(BITS)
        self.functions: list[Function] = []
        self.globals: list[str] = []
        self.locals: list[str] = []
        self.counters: list[str] = []  # Only their loops write them.
        self.recent: list[str] = []  # Expressions to use again, so that one value has several users.
        self.trips = 1
        self.cost = 0
        self.has_floats = self.one_in(3)

    # Expressions.

    def constant(self) -> str:
        value = self.pick(CONSTANTS) if not self.one_in(8) else self.between(0, self.pick([255, 65535, 2**32 - 1]))
        return f"({value})" if value < 0 else self.pick([str(value), hex(value)])

    def variable(self) -> str:
        return self.pick(self.globals if self.one_in(5) else self.locals)

    def place(self) -> str:
        if not self.one_in(4):
            return self.variable()
        index, pointer = self.pick([*self.locals, *self.counters * 2]), self.pick(["reader", "writer"])
        return self.pick([f"bytes[(u8){index}]", f"bytes[(u8){index} + {self.between(1, 300)}]",
                          f"bytes[(u8)({index} + {self.pick([1, -1, 2])})]", f"bytes[{index} & 511]",
                          f"bytes[bias + (u8){index} - {BIAS}]",
                          f"words[{index} & 15]", f"*{pointer}", f"{pointer}[(u8){index}]",
                          f"{pointer}[{self.between(1, 3)}]", f"*{pointer}++", f"*--{pointer}", f"*(u16 *){pointer}"])

    def operand(self) -> str:
        if self.counters and self.one_in(4):
            return self.pick(self.counters)
        if self.recent and self.one_in(6):
            return self.pick(self.recent[-3:])
        return f"({self.place()})"

    def condition(self, depth: int) -> str:
        a = self.expression(depth)
        match self.random.randrange(10):
            case 0: return f"({a} & {1 << self.pick([0, 0, 1, 6, 7, 7, 8, 15])}U)"
            case 1: return self.pick([f"!{a}", f"({a} != 0)", f"(({self.pick(['s8', 's16'])}){a} < 0)"])
            case 2: return f"({self.condition(depth - 1)} {self.pick(['&&', '||'])} {self.condition(depth - 1)})"
            case 3:
                low = self.pick(CONSTANTS)
                return f"({a} >= {low} && {a} < {low + self.pick(CONSTANTS)})"
        return f"({a} {self.pick(COMPARISONS)} {self.constant() if self.one_in(2) else self.expression(depth - 1)})"

    def idiom(self, a: str, b: str) -> str:
        kind = self.pick([name for name in self.palette if name[0] == "u"] or ["u16"])
        count = self.pick([1, 1, 4, BITS[kind] - 1])
        return self.pick([
            f"({kind})(({kind}){a} << {count} | ({kind}){a} >> {BITS[kind] - count})",
            f"({a} {self.pick(COMPARISONS)} {b} ? {a} : {b})", f"({a} < 0 ? -{a} : {a})", f"abs({a} - {b})",
            f"((u8){a} | (u8){b} << 8)", f"(({kind})({a} + {b}) < ({kind}){a})", f"(({a} > {b}) - ({a} < {b}))",
            f"({a} << 1 | {self.condition(0)})", f"(({a} + {b}) >> {self.pick([1, 8])})",
            f"((s32){a} * {b} >> {self.pick([4, 8, 16])})", f"({a} >> ({b} & 7) & 1)"])

    def real(self, depth: int) -> str:
        if depth <= 0:
            return f"({self.pick(FLOATS)})" if self.one_in(3) else f"(float){self.operand()}"
        a, b = self.real(depth - 1), self.real(self.between(0, depth - 1))
        return self.pick([*(f"({a} {sign} {b})" for sign in "+-**/"), f"(-{a})", f"fabs({a})", f"floor({a})"])

    def through_floats(self) -> str:
        a, b = self.real(self.between(0, 2)), self.real(self.between(0, 1))
        return self.pick([f"whole({a})", f"whole({a} * 256)", f"({a} {self.pick(COMPARISONS)} {b})", f"(!{a})",
                          f"(s16)((s8){self.operand()} * {self.pick(['0.5f', '-3.75f', '100.0f'])})"])

    def call(self) -> str:
        affordable = [callee for callee in self.functions if self.cost + callee.cost * self.trips < MOST_COST]
        if not affordable:
            return self.operand()
        callee = self.pick(affordable)
        self.cost += callee.cost * self.trips
        return self.call_of(callee, [self.constant() if self.one_in(5) else self.expression(self.one_in(3))
                                     for _ in callee.parameters])

    def call_of(self, callee: Function, values: list[str]) -> str:
        arguments = (f"(struct pair){{{value}, record.low}}" if kind == "struct pair" else value
                     for kind, value in zip(callee.parameters, values))
        member = self.pick([".low", ".high"]) if callee.result == "struct pair" else ""
        return f"{callee.name}({', '.join(arguments)}){member}"

    def compound(self, depth: int) -> str:
        a, b = self.expression(depth - 1), self.expression(self.between(0, depth - 1))
        match self.random.randrange(20):
            case 0 | 1: return f"({a} {self.pick(['<<', '>>'])} {self.pick([1, 1, 8, self.between(1, 15)])})"
            case 2: return f"({a} {self.pick(['<<', '>>'])} ({b} & {self.pick([1, 3, 7, 15])}))"
            case 3: return f"({a} {self.pick('/%')} {self.pick([*filter(None, CONSTANTS), *[f'({b} | 1)'] * 9])})"
            case 4: return f"({a} * {self.pick([2, 3, 3, self.constant(), self.constant(), a, b])})"
            case 5: return f"({self.condition(depth - 1)} ? {a} : {self.pick([b, self.constant()])})"
            case 6 | 7: return f"({self.pick(self.palette)}){a}"
            case 8 | 9: return self.condition(depth - 1)
            case 10: return f"({self.pick('-~')}{a})"
            case 11: return self.idiom(self.operand(), b)
            case 12: return self.call()
            case 13: return self.pick(["({}++)", "({}--)", "(++{})", "(--{})"]).format(self.variable())
            case 14: return f"({self.constant()} - {a})"
            case 15 | 16: b = self.constant()
            case 17 | 18 if self.has_floats: return self.through_floats()
        return f"({a} {self.pick('+++--^&&|')} {b})"

    def expression(self, depth: int) -> str:
        if depth <= 0:
            return self.operand()
        cost, text = self.cost, self.compound(depth)
        if cost == self.cost and len(text) < 40:
            self.recent.append(text)
        return text

    # Statements.

    def body(self, depth: int) -> str:
        known = len(self.recent)
        text = "{\n" + "".join(self.statement(depth - 1) + "\n" for _ in range(self.pick([1, 1, 2, 3]))) + "}"
        del self.recent[known:]
        return text

    def loop(self, depth: int) -> str:
        i, kind, trips = self.name("i"), self.pick(["u8", "u8", "s8", "s16", "u16"]), self.pick([2, 4, 8])
        limit = self.pick([str(trips), f"({self.pick(self.locals)} & {trips - 1})"])
        self.counters.append(i)
        self.trips *= trips
        body = self.body(depth)
        if self.one_in(4):
            body = f"{{ if ({self.condition(0)}) {self.pick(['break', 'continue'])}; {body} }}"
        self.trips //= trips
        self.counters.pop()
        self.recent.clear()
        return self.pick([f"for ({kind} {i} = 0; {i} < {limit}; ++{i}) {body}",
                          f"for ({kind} {i} = {limit}; {i}; --{i}) {body}",
                          f"{{ {kind} {i} = {limit}; do {body} while ({i}--); }}"])

    def switch(self) -> str:
        low, span = self.pick([0, 0, 1, 120, 250, -3]), self.pick([4, 8, 16, 16, 1024])
        cases = self.random.sample(range(low, low + span), min(span, self.between(2, 14)))
        value = f"({self.expression(1)} & {self.pick([span, span * 2]) - 1}) + {low}"
        labels = [f"case {case}" for case in cases] + ["default"] * self.one_in(2)
        target, is_table, arms = self.variable(), self.one_in(2), ""
        for label in labels:
            arm = f"{target} = {self.constant()};" if is_table else self.statement(0)
            arms += f"{label}: {arm} {'break;' * (not self.one_in(5))}\n"
        return f"switch ({value}) {{\n{arms}}}"

    def statement(self, depth: int) -> str:
        self.cost += self.trips
        match self.random.randrange(14):
            case 0 | 1 if depth > 0: return f"if ({self.condition(self.one_in(2))}) {self.body(depth)}"
            case 2 if depth > 0: return f"if ({self.condition(1)}) {self.body(depth)} else {self.body(depth)}"
            case 3 | 4 if depth > 0 and self.trips <= 8: return self.loop(depth)
            case 5 if depth > 0 and self.one_in(2): return self.switch()
            case 6: return f"{self.pick(['++', '--'])}{self.place()};"
            case 7: return f"{self.place()} {self.pick(['<<', '>>'])}= {self.pick([1, 1, 2, 4, 7])};"
            case 8 if self.one_in(2):
                a, b = self.variable(), self.place()
                return f"{{ {self.pick(self.palette)} held = {a}; {a} = {b}; {b} = held; }}"
            case 9 if self.one_in(3):
                return f"{self.pick(['reader', 'writer'])} = bytes + 1024 + (s8){self.expression(0)};"
        return f"{self.place()} {self.pick(['', '', '', '+', '+', '-', '^', '|', '&'])}= " \
               f"{self.expression(self.pick([0, 1, 1, 2, 2, 3]))};"

    # Declarations.

    def add_function(self) -> None:
        self.palette, self.cost, self.recent = self.pick(PALETTES), 1, []
        result, *parameters = (self.pick(self.palette) if not self.one_in(12) else "struct pair"
                               for _ in range(self.pick([2, 3, 3, 4, 4, 7])))
        function = Function(self.name("f"), parameters, result, 0)
        self.locals = [f"p{number}{member}" for number, kind in enumerate(parameters)
                       for member in ([".low", ".high"] if kind == "struct pair" else [""])]
        self.trips = levels = self.pick([1] * 12 + [4, 4, DEEP])
        lines = []
        for _ in range(self.between(0, 2)):
            lines.append(f"{self.pick(self.palette)} {(name := self.name('v'))} = {self.expression(1)};")
            self.locals.append(name)
        statements = [self.statement(0 if levels == DEEP else 2) for _ in range(self.between(0, 4))]
        if levels > 1:
            self.define(f"u8 {(level := self.name('level'))}")
            again = self.call_of(function, [self.pick(self.locals) for _ in parameters])
            statements.insert(self.between(0, len(statements)),
                              f"if ({level} < {levels}) {{ ++{level}; {self.variable()} += {again}; --{level}; }}")
        value = " ^ ".join([self.expression(self.between(1, 3)), *filter(lambda _: self.one_in(2), self.locals)])
        if result == "struct pair":
            value = f"(struct pair){{{value}, {self.expression(1)}}}"
        head = f"{result} {'__cdecl__ ' * self.one_in(8)}{function.name}" \
               f"({', '.join(f'{kind} p{number}' for number, kind in enumerate(parameters))})"
        self.header.append(head + ";")
        self.pick(self.files).append("\n".join([head + " {", *lines, *statements, f"return {value};", "}"]))
        if self.one_in(3):  # A call through a volatile pointer keeps the function whole.
            pointer = f"to_{function.name}"
            self.define(head.replace(function.name, f"(*volatile {pointer})"), function.name)
            function.name = pointer
        function.cost = self.cost
        self.functions.append(function)

    def exercise(self, function: Function) -> str:
        inputs = [f"*(volatile {kind if BITS.get(kind, 1) > 1 else 'u16'} *)(inputs + round * {self.between(1, 7)} + "
                  f"{self.between(0, 80)})" for kind in function.parameters]
        rounds = ROUNDS if function.cost < MOST_COST else 3
        return (f"for (u8 round = 0; round < {rounds}; ++round) {{ reader = bytes + 1010 + round; "
                f"writer = bytes + 1030 - round; note({self.call_of(function, inputs)}); }}\n"
                + "".join(f"note({name}); " for name in self.globals if self.one_in(4)) + "show();")

    def program(self) -> dict[str, str]:
        self.header += ["#include <math.h>", "typedef unsigned long long u64; typedef long long s64;",
                        f"struct pair {{ {self.pick(PALETTES[3])} low; {self.pick(PALETTES[5])} high; }};",
                        f"struct record {{ u8 low; unsigned narrow : {self.between(1, 7)}; "
                        f"signed wide : {self.between(2, 12)}; }};"]
        inputs = (self.between(0, 255) if self.one_in(3) else self.pick(BYTES) for _ in range(256))
        self.define("volatile u8 inputs[256]", f"{{{','.join(map(str, inputs))}}}")
        for declaration in ("u8 bytes[2304]", "u16 words[16]", "u8 *reader", "u8 *writer", "struct record record"):
            self.define(declaration)
        self.define("volatile u16 bias", str(BIAS))
        self.globals = ["record.low", "record.narrow", "record.wide"]
        for kind in ("u8", "u8", "s8", "u16", "s16", self.pick(list(BITS))):
            self.globals.append(self.name("g"))
            self.define(f"{'volatile ' * self.one_in(8)}{kind} {self.globals[-1]}", self.constant())
        for _ in range(self.between(3, 8)):
            self.add_function()
        return self.sources(["for (u16 at = 0; at < 1400; ++at) bytes[at] = inputs[(u8)at];",
                             *map(self.exercise, self.functions),
                             "for (u16 at = 0; at < 1400; ++at) NOTE(bytes[at]);", "note(words[sum & 15]); show();"])
