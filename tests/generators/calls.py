"""Programs aimed at calling conventions, frames and recursion.

Functions call one another by name, through tables and from `qsort`, with structs, extra arguments and the
addresses of locals, and some leave by `longjmp`. Each call spends fuel, so every recursion ends.
"""
from dataclasses import dataclass

from .generator import Generator

NUMBERS = ["u8", "u8", "s8", "u16", "u16", "s16", "u32", "long long"]
MEMBERS = {"struct small": [".low", ".high"], "struct large": [".items[0]", ".items[3]", ".tag"],
           "u16 *": ["[0]", "[1]", "[3]"]}  # A pointer leads to at least four elements.
LARGE_ARRAY = 140  # Elements, which make a frame longer than an index register reaches.
EXTRAS = ["s16", "u32", "u16 *"]  # What a variadic function takes after its parameters.


@dataclass
class Signature:
    result: str
    parameters: list[str]
    convention: str
    extras: list[str]

    def declare(self, name: str, is_pointer: bool = False) -> str:
        parameters = [f"{kind} p{number}" for number, kind in enumerate(self.parameters)] + ["..."] * bool(self.extras)
        declarator = f"({self.convention}*{name})" if is_pointer else self.convention + name
        return f"{self.result} {declarator}({', '.join(parameters) or 'void'})"


class CallGenerator(Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.callees: list[tuple[str, Signature]] = []  # With '@' for a subscript.
        self.variables: list[tuple[str, str]] = []  # Each with its type.
        self.jumps = self.one_in(3)

    def kind(self) -> str:
        return self.pick([*MEMBERS, "u16 *"]) if self.one_in(3) else self.pick(NUMBERS)

    def signature(self) -> Signature:
        parameters = [self.kind() for _ in range(self.pick([0, 1, 1, 2, 2, 3, 5]))]
        result = "void" if self.one_in(6) else self.kind()
        if self.one_in(6):
            return Signature(result, [*parameters, "u16"], "", [self.pick(EXTRAS) for _ in range(self.between(1, 3))])
        return Signature(result, parameters, "__cdecl__ " * self.one_in(5), [])

    def place(self) -> str:
        name, kind = self.pick(self.variables[-6:] if self.one_in(2) else self.variables)
        return name + self.pick(MEMBERS.get(kind, [""]))

    def call(self, depth: int, results: list[str]) -> str | None:
        fitting = [callee for callee in self.callees if callee[1].result in results]
        if not fitting:
            return None
        name, signature = self.pick(fitting)
        arguments = [self.value(kind, depth - 1) for kind in signature.parameters]
        arguments += [f"({kind}){self.value(kind, depth - 1)}" for kind in signature.extras]
        return f"{name.replace('@', self.place() + ' & 1')}({', '.join(arguments)})"

    def value(self, kind: str, depth: int) -> str:
        if depth > 0 and self.one_in(3) and (call := self.call(depth, NUMBERS if kind in NUMBERS else [kind])):
            return call
        if kind in MEMBERS:
            choices = [name for name, other in self.variables if other == kind]
            if kind == "u16 *":
                choices += [name + ".items" for name, other in self.variables if other == "struct large"]
            return self.pick(choices)
        if depth > 0:
            return f"({self.value(kind, depth - 1)} {self.pick('++-^^*')} {self.value(kind, self.between(0, depth))})"
        return str(self.pick([0, 1, 255, 1000])) if self.one_in(5) else self.place()

    def statement(self) -> str:
        call = self.call(2, [*NUMBERS, *MEMBERS, "void"]) or "(void)0"
        match self.random.randrange(12):
            case 0 | 1: return f"{call};"
            case 2: return f"if ({self.place()} & 1) {self.statement()} else {self.statement()}"
            case 3: return f"for (u8 i = {self.place()} & 3; i; --i) {self.place()} += i ^ {self.value('u16', 1)};"
            case 4: return f"NOTE({self.value('u16', 2)});"
            case 5 if self.one_in(3): return f"qsort({self.value('u16 *', 0)}, 4, sizeof(u16), compare);"
            case 6: return f"memmove({self.value('u16 *', 0)}, {self.value('u16 *', 1)}, {self.pick([2, 8])});"
            case 7 if self.jumps: return f"if (handler && {self.place()} & 2) longjmp(*handler, 1);"
            case 8:
                name, kind = self.pick([item for item in self.variables if item[1].startswith("struct")])
                return f"{name} = {self.value(kind, 2)};"
        return f"{self.place()} {self.pick(['', '+', '^'])}= {self.value('u16', self.between(1, 2))};"

    def local(self) -> str:
        name, kind = self.name("v"), self.kind()
        line = f"{kind} {name} = {self.value(kind, 1)};"
        if kind == "u16 *":
            line = f"u16 {name}[{self.pick([4, 4, 4, 6, LARGE_ARRAY])}] = {{{self.value('u16', 1)}, {self.place()}}};"
        self.variables.append((name, kind))
        return line

    def result(self, kind: str) -> str:
        """A pointer that is returned must outlive the function."""
        if kind == "u16 *":
            lasting = [name for name, other in self.variables if other == kind and name[0] != "v"]
            return f"({self.value('u8', 1)} & 1 ? {self.pick(lasting)} : words)"
        return self.call(2, [kind]) or "(void)0" if kind == "void" else self.value(kind, self.between(0, 2))

    def add_function(self, name: str, signature: Signature) -> None:
        outer = self.variables
        self.variables = outer + [(f"p{number}", kind) for number, kind in enumerate(signature.parameters)]
        lines = []
        if signature.extras:
            lines.append(f"va_list list; va_start(list, p{len(signature.parameters) - 1});")
            for kind in signature.extras:
                self.variables.append((self.name("x"), kind))
                lines.append(f"{kind} {self.variables[-1][0]} = va_arg(list, {kind});")
        empty = "" if signature.result == "void" else self.value(signature.result, 0)
        declarations = [self.local() for _ in range(self.pick([0, 1, 1, 2]))]
        # A large frame takes more fuel, so that the deepest recursion fits in memory.
        price = 1 + 2 * sum(f"[{LARGE_ARRAY}] =" in line for line in declarations)
        lines += [f"if (fuel < {price} || depth > limit) return {empty}; fuel -= {price};", *declarations]
        lines += ["++depth;", *(self.statement() for _ in range(self.between(1, 3))), "--depth;"]
        lines.append(f"return {self.result(signature.result)};")
        self.pick(self.files).append("\n".join([signature.declare(name) + " {", *lines, "}"]))
        self.variables = outer

    def add_catcher(self) -> None:
        """It changes none of its own variables once it has called `setjmp`."""
        self.header.append("u16 attempt(u16 p0);")
        self.pick(self.files).append(
            "u16 attempt(u16 p0) { jmp_buf here, *outer = handler; u8 level = depth; if (!fuel) return p0; --fuel;\n"
            f"handler = &here; if (!setjmp(here)) {{ {self.statement()} {self.statement()} }} else NOTE(level);\n"
            "handler = outer; depth = level; return p0 ^ sum; }")
        self.callees += [("attempt", Signature("u16", ["u16"], "", []))] * 2

    def callees_for(self, names: list[str], signature: Signature) -> list[tuple[str, Signature]]:
        self.header += [signature.declare(name) + ";" for name in names]
        if len(names) == 1 and not self.one_in(4):
            return [(names[0], signature)]
        table = self.name("table")
        qualifier = self.pick(["const ", "", "volatile "])
        self.define(signature.declare(f"{qualifier}{table}[2]", is_pointer=True), f"{{{names[0]}, {names[-1]}}}")
        return [(table + "[@]", signature)] * 2 + [(name, signature) for name in names if self.one_in(2)]

    def program(self) -> dict[str, str]:
        self.header += ["#include <setjmp.h>", "#include <stdarg.h>", "int compare(const void *a, const void *b);",
                        f"struct small {{ u8 low; {self.pick(['u8', 's16'])} high; }};",
                        "struct large { u16 items[4]; s8 tag; };"]
        self.pick(self.files).append("int compare(const void *a, const void *b) { return memcmp(a, b, 2); }")
        for declaration in ("volatile u8 fuel", "u8 depth", "u8 limit", "jmp_buf *handler"):
            self.define(declaration)
        self.define("u16 words[4]", "{1, 300, 7, 40000}")
        self.variables = [("words", "u16 *")]
        for kind, initialiser in (("struct small", "{3, 4}"), ("struct large", "{{5, 6, 7, 8}, -9}"), ("u16", "99")):
            self.variables.append((self.name("g"), kind))
            self.define(f"{kind} {self.variables[-1][0]}", initialiser)

        groups = [([self.name("f") for _ in range(self.pick([1, 1, 1, 2]))], self.signature())
                  for _ in range(self.between(2, 5))]
        for names, signature in groups:
            known = self.callees_for(names, signature)
            # A variadic function does not check the depth of its recursion.
            recurses = self.one_in(2) and not signature.extras
            self.callees += known * recurses
            for name in names:
                self.add_function(name, signature)
            self.callees += known * (not recurses)
            if self.jumps and names is groups[len(groups) // 2][0]:
                self.add_catcher()
        self.callees = self.callees[len(self.callees) // 2:]
        steps = [f"fuel = {self.pick([10, 60, 200])}; limit = {self.pick([2, 5, 150])}; "
                 f"{self.call(1, [*NUMBERS, *MEMBERS, 'void'])}; note({self.value('u32', 1)}); note(fuel); show();"
                 for _ in range(4)]
        return self.sources([*steps, *(f"note({self.place()});" for _ in range(8)), "show();"])
