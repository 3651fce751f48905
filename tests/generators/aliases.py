"""Programs aimed at pointers that may or may not meet.

A few fixed arrays and structs are reached by many routes: parameters, global cursors, links, and pointers to members.
Statements come from templates. Each program has only some features and some routes, since the optimiser does most,
and so risks most, where few pointers lead to an object.

Every pointer to bytes has eight behind it, and every pointer that is kept leads to an object that lasts.
"""
import re

from .generator import Generator

DECLARATIONS = """#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
struct node { u8 small; int wide; u8 *bytes; struct node *next; u8 tail[4]; };
struct point { int x, y; };
struct actor { u8 kind; struct point at; unsigned low : 3; int high : 5; int *word; struct actor *other; u8 data[8]; };
struct world { u8 count; struct actor actors[2]; struct point centre; int words[4]; u8 rows[2][8]; struct actor *now; };
union overlay { long whole; int words[2]; u8 bytes[4]; };
static inline struct point moved(struct point from, int step) { from.x += step; from.y ^= from.x; return from; }"""
VARIABLES = {
    "u8 first[16]": "{1, 2, 3, 4, 5, 6, 7, 8, 9}", "u8 second[16]": "", "u8 grid[3][8]": "{{9, 8, 7}, {6, 5}}",
    "int words[8]": "{3, -1, 400}", "char text[12]": '"hello"', "union overlay overlay": "",
    "struct node head": "{1, 2, first, &head, {1, 2}}", "struct node spare": "{7, -300, second + 2, &head}",
    "struct node pool[3]": "{{0, 0, first + 4, pool + 1}, {1, 1, second, pool + 2}, {2, 900, grid[1], &spare}}",
    "struct actor cast[5]": "",
    "struct world world": "{1, {{1, {2, 3}, 1, -2, words, cast + 1}, {4, {5, 6}, 2, 3, words + 1, cast}}, "
                          "{7, 8}, {1, 2}, {{3}}, cast + 2}",
    "u8 *reader": "first", "u8 *writer": "second", "struct node *cursor": "&head", "struct actor *hero": "cast + 1",
    "int *counter": "words + 2", "struct point *goal": "&world.centre",
    "jmp_buf escape": "", "u8 armed": "", "u8 fuel": "40", "volatile u8 unknown": "3"}
HELPERS = {
    "int compare(const void *a, const void *b)": "return (*(u8 *)a ^ (u8)g2) - (*(u8 *)b ^ (u8)g2);",
    "void deliver(u8 **to, u8 *bytes)": "if (unknown) *to = bytes;",
    "int add_to(int step, ...)": "va_list list; va_start(list, step); *va_arg(list, int *) += step; "
                                 "step = va_arg(list, int); va_end(list); return step;"}
SETTING_UP = ("for (u8 i = 0; i < 5; ++i) { cast[i].word = words + i; "
              "cast[i].other = cast + (i + 2) % 5; cast[i].kind = i; cast[i].at.x = i * 100; }")
RESULTS = ["g0", "g1", "g2", "g3", "first[0]", "first[4]", "second[1]", "grid[1][1]", "head.wide", "spare.small",
           "pool[1].wide", "reader[1]", "overlay.whole", "words[1]", "world.centre.y", "cast[1].at.x", "cast[2].kind",
           "world.actors[1].at.x", "world.words[2]", "hero->at.y", "world.rows[1][2]"]

# In a template, `$name` stands for any of that name's choices. `_name` is a variable of the statement's own.
CHOICES = {
    "type": ["u8", "s8", "s16", "u16", "s32"],
    "global": ["g0", "g1", "g2", "g3"],
    "local": ["x", "y"],
    "constant": ["0", "1", "2", "5", "127", "128", "255", "256", "-1", "300"],
    "leaf": ["$place", "$place", "$place", "$constant", "$constant", "unknown"],
    "operator": ["+", "+", "-", "&", "^", "|", "<", ">", "=="],
    "short": ["$leaf", "($leaf $operator $leaf)", "($leaf $operator $leaf)", "($type)$leaf", "($bytes == $bytes)"],
    "value": ["$leaf", "$short", "($short $operator $short)", "($short $operator $short)", "($short $shift)"],
    "shift": ["<< 1", "<< 4", "<< 8", ">> 1", ">> 7", ">> 8"],
    "subscript": ["0", "1", "2", "x & 7", "y & 3", "$global & 7"],
    "length": ["2", "4", "7", "x & 7"],
    "trips": ["2", "3", "(x & 3)"],
    "assign": ["=", "=", "=", "+=", "^="],
    "byte_cursor": ["p", "q", "reader", "writer", "$node->bytes"],
    "place": ["$global", "$global", "$global", "$local", "$any_bytes[$subscript]", "$any_bytes[$subscript]",
              "$any_bytes[$subscript]", "$any_node->$node_member", "$any_node->$node_member", "words[$subscript]",
              "$actor->$actor_member", "$actor->$actor_member", "$point->x", "$point->y", "world.count",
              "world.words[x & 3]"],
    "node_member": ["small", "wide", "wide", "tail[1]", "tail[x & 3]"],
    "actor_member": ["kind", "at.x", "at.y", "data[x & 7]"],
    "any_bytes": ["$bytes", "$bytes"],
    "any_node": ["$node", "$node"],
    "statement": [*["$place $assign $value;"] * 5, *["observe($value);"] * 2,
                  "$byte_cursor = $bytes;", "$node->next = $node;", "cursor = $node;", "s = $node;"],
    "interruption": ["", "", "q[0]++;", "y += q[1];", "y += reader[0];", "if (p[0] == 7) break;", "$statement"],
}
# The routes that every program has, and those that it may have.
ROUTES = {
    "bytes": (["p", "q", "first"],
              ["p", "reader", "writer", "second", "(first + 3)", "s->bytes", "cursor->bytes", "grid[1]",
               "grid[unknown & 1]", "hero->data", "world.rows[1]", "world.rows[unknown & 1]", "world.actors[0].data",
               "world.now->data"]),
    "node": (["s"], ["cursor", "s->next", "(&head)", "(&spare)", "(pool + 1)", "(pool + (x & 1))"]),
    "actor": (["hero", "(cast + (x & 3))"],
              ["cast", "hero->other", "world.now", "(cast + 4)", "world.actors", "(world.actors + (y & 1))",
               "hero->other->other"]),
    "word": (["words"], ["(words + (x & 7))", "&$actor->at.x", "&$actor->at.y", "&world.centre.y",
                         "(world.words + (y & 3))", "$actor->word", "&s->wide", "&goal->x", "counter"]),
    "point": (["(&$actor->at)"], ["(&world.centre)", "goal"]),
}
# What each feature adds to the choices.
FEATURES: dict[str, dict[str, list[str]]] = {
    "jumps": {"statement": ["if (armed && $short) longjmp(escape, 1);"]},
    "exits": {"statement": ["if ($value == 77) exit(0);"]},
    "recursion": {},
    "function pointers": {},
    "local bytes": {"any_bytes": ["own_bytes"]},
    "local nodes": {"any_node": ["(&own_node)"], "statement": ["own_node = *$node;", "*$node = own_node;"]},
    "sorting": {"statement": ["qsort($any_bytes, 4, 1, compare);"]},
    "copies": {"statement": ["*$node = *$node;", "memmove($any_bytes, $any_bytes, $length);",
                             "memset($any_bytes, $leaf, $length);", "memmove(&reader, &$node->bytes, 2);"]},
    "swaps": {"statement": ["{ u8 *_old = p; p = q; q = _old; }",
                            "{ u8 *_old = reader; reader = writer; writer = _old; }"]},
    "heap": {"statement": ["{ u8 *_new = malloc(8); if (_new) { memset(_new, $leaf, 8); $byte_cursor = _new; } }"]},
    "results through pointers": {"statement": ["deliver(&$byte_cursor, $bytes);"]},
    "puns": {"place": ["overlay.whole", "overlay.words[1]", "overlay.bytes[x & 3]", "(*(int *)$bytes)",
                       "((u8 *)words)[y & 7]", "((u8 *)&s->wide)[1]"]},
    "texts": {"statement": ["text[$subscript] = $leaf;", "observe(strlen(text));",
                            "observe(memcmp($any_bytes, $any_bytes, 3) == 0);",
                            "{ u8 *_found = memchr($bytes, $leaf, 4); if (_found) ++*_found; }"]},
    "hot loops": {"statement": ["for (u8 _i = 0; _i < 30; ++_i) { "
                                "p[0] += p[1] ^ _i; p[1] += p[0]; p[2] ^= p[1]; $interruption }"]},
    "lists": {"statement": ["for (u8 _i = 0; _i < 3; ++_i, s = s->next) s->wide += $short;",
                            "for (u8 _i = 0; _i < 3; ++_i, hero = hero->other) hero->at.x += $short;"]},
    "nested structs": {"statement": ["hero = $actor;", "world.now = $actor;", "$actor->other = $actor;",
                                     "goal = $point;", "*$actor = *$actor;", "*$point = *$point;"]},
    "containers": {"statement": ["{ char *_at = (char *)&$actor->at - offsetof(struct actor, at); "
                                 "((struct actor *)_at)->kind += $short; }"]},
    "bit-fields": {"actor_member": ["low", "high"]},
    "structs by value": {"statement": ["*$point = moved(*$point, $short);"]},
    "extra arguments": {"statement": ["observe(add_to(2, $word, (int)$short));"]},
    "comparisons": {"statement": ["observe(cast[x & 3].other == $actor);", "observe($word == $word);",
                                  "{ struct actor *_at = cast + (y & 3); if (_at < cast + 2) ++_at; "
                                  "observe(_at - cast); _at->kind++; }"]},
    "tables": {"statement": ["{ static int *const _table[] = {words + 1, $member_address, $member_address, words}; "
                             "*_table[$local & 3] += $short; }"],
               "member_address": ["&world.centre.x", "&cast[1].at.y", "&head.wide", "&world.words[2]",
                                  "&world.actors[1].at.x"]},
    "pointers to members": {"place": ["(*$word)"] * 2, "statement": ["counter = $word;", "$actor->word = $word;"]},
    "walks": {"statement": ["for (struct actor *_at = cast; _at != cast + 5; ++_at) _at->$actor_member += $short;",
                            "for (struct actor *_at = world.actors + 2; _at > world.actors;) (--_at)->at.y ^= $short;",
                            "{ u8 *_at = (u8 *)$point; for (u8 _i = 0; _i < 4; ++_i) observe(_at[_i]); }",
                            "memset(world.rows, $leaf, 16);", "{ int *_at = &$point->x; _at[1] += *_at; }"]},
}
PARAMETERS = "u8 *p, u8 *q, struct node *s"
ARGUMENTS = "($bytes, $bytes, $node, $short)"


class AliasGenerator(Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.has = [feature for feature in FEATURES if self.one_in(4)]
        self.choices = {name: list(choices) for name, choices in CHOICES.items()}
        for name, (always, sometimes) in ROUTES.items():
            self.choices[name] = always + [route for route in sometimes if self.one_in(3)]
        for feature in self.has:
            for name, choices in FEATURES[feature].items():
                self.choices.setdefault(name, []).extend(choices)
        self.functions = [self.name("f") for _ in range(self.between(2, 5))]

    def fill(self, template: str) -> str:
        own = self.name("v")
        template = re.sub(r"\b_(?=[a-z])", own + "_", template)
        return re.sub(r"\$([a-z_]+)", lambda found: self.fill(self.pick(self.choices[found[1]])), template)

    def call(self, callees: list[str]) -> str:
        """Each call spends fuel, so every recursion ends."""
        callee = "chosen" if "function pointers" in self.has and self.one_in(3) else self.pick(callees)
        use = self.pick(["@;", "y = @;", "$global = @;", "observe(@);", "return @;", "return @ + x;"])
        return f"if (fuel) {{ --fuel; {use.replace('@', callee + ARGUMENTS)} }}"

    def statement(self, depth: int, callees: list[str]) -> str:
        match self.random.randrange(9):
            case 0 | 1 if callees: return self.fill(self.call(callees))
            case 2 | 3 if depth:
                arms = [self.block(depth - 1, callees) for _ in range(self.between(1, 2))]
                return self.fill("if ($value) ") + " else ".join(arms)
            case 4 if depth and self.one_in(2):
                loop = self.fill("for (u8 _i = 0; _i < $trips; ++_i) { @ $any_bytes[_i] ^= $short; }")
                return loop.replace("@", self.block(depth - 1, callees))
        return self.fill("$statement")

    def block(self, depth: int, callees: list[str]) -> str:
        return "\n".join(["{", *(self.statement(depth, callees) for _ in range(self.between(1, 2 + 2 * depth))), "}"])

    def add_function(self, declaration: str, body: str) -> None:
        self.header.append(declaration + ";")
        self.pick(self.files).append(f"{declaration} {{\n{body}\n}}")

    def body(self, steps: str) -> str:
        own = "u8 own_bytes[8] = {1, 2, 3};\n" * ("local bytes" in self.has)
        own += "struct node own_node = spare;\n" * ("local nodes" in self.has)
        return self.fill(f"$type y = {self.pick(['0', '1', 'x'])};\n") + own + steps + self.fill("\nreturn $value;")

    def add_functions(self) -> None:
        """Those that one pointer may hold have one type."""
        for number, name in enumerate(self.functions):
            if number == 0 or "function pointers" not in self.has:
                signature = self.fill(f"$type @({PARAMETERS}, $type x)")
            callees = self.functions if "recursion" in self.has else self.functions[:number]
            self.add_function(signature.replace("@", name), self.body(self.block(2, callees)))
        if "function pointers" in self.has:
            self.define(signature.replace("@", "(*chosen)"), self.functions[0])
        steps = (self.fill(f"y ^= {self.pick(self.functions)}{ARGUMENTS};") + self.block(1, []) for _ in range(3))
        self.add_function(f"int top({PARAMETERS}, int x)", self.body("\n".join(steps)))

    def program(self) -> dict[str, str]:
        self.header.append(DECLARATIONS)
        for declaration, initialiser in VARIABLES.items():
            self.define(declaration, initialiser)
        for name in CHOICES["global"]:
            self.define(self.fill(f"$type {name}"), self.pick(["", "1", "77", "-2"]))
        for declaration, body in HELPERS.items():
            self.add_function(declaration, body)
        self.add_function("void observe(u32 value)", "NOTE(value ^ value >> 16);")
        if "function pointers" in self.has:
            self.choices["statement"] += [f"chosen = {name};" for name in self.functions[-2:]]
        self.add_functions()
        steps = [SETTING_UP, *["atexit(show);"] * ("exits" in self.has)]
        if "jumps" in self.has:
            steps.append("if (!setjmp(escape)) { armed = 1; top(first, second, &head, unknown); } armed = 0;")
        steps.append("top(second, grid[2], pool, 2);")
        return self.sources([*steps, *(f"note({result});" for result in RESULTS if self.one_in(2)), "show();"])
