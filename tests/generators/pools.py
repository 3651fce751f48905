"""Pools of linked structs, which the layout passes split up and reach by index."""
from .generator import Generator

SCALARS = ["unsigned char", "signed char", "int", "unsigned", "long"]
PRELUDE = """#include <stdio.h>
#include <string.h>
static volatile unsigned seed = 1;
static unsigned state, sum;
static unsigned pick(unsigned n) { state = state * 5 + 13849; return (state >> 6) % n; }
static void mix(unsigned long value) { sum = sum * 3 + (unsigned)value + (unsigned)(value >> 16); }
"""


class PoolGenerator(Generator):
    """Nodes in a pool and a sentinel, which may be members of one struct, and code that uses them."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.size = self.pick([3, 8, 24, 60, 127, 140, 200, 253, 254, 255, 256, 270])
        self.holder = self.pick(["", "", "all.", "all."])
        self.pool, self.spare, self.buckets, self.top, self.count, self.bytes = (
            self.holder + name for name in ("pool", "spare", "buckets", "top", "count", "bytes"))
        self.numbers = [f"n{i}" for i in range(self.between(1, 3))]
        self.members = [f"{self.pick(SCALARS)} {name};" for name in self.numbers]
        self.members.append("struct node *next;")
        self.extras = [extra for extra in ("name", "kids", "bits", "inner") if self.random.random() < 0.45]
        self.members += [{"name": f"char name[{self.pick([4, 5, 8])}];", "kids": "struct node *kids[2];",
                          "bits": "struct { unsigned low : 3, high : 7; } bits;",
                          "inner": "struct { int x; char y; } inner;"}[extra] for extra in self.extras]
        self.numbers += ["bits.low", "bits.high"] * ("bits" in self.extras)
        self.numbers += ["inner.x", "inner.y"] * ("inner" in self.extras)
        self.random.shuffle(self.members)
        self.uses_spare = self.random.random() < 0.5

    def node(self) -> str:
        forms = [f"&{self.pool}[pick({self.size})]", f"{self.pool} + pick({self.size})", "p", "q",
                 f"&{self.pool}[{self.pick([0, self.size - 1])}]", "follow(p)"]
        return self.pick(forms + [f"&{self.spare}"] * self.uses_spare)

    def number(self) -> str:
        return f"({self.node()})->{self.pick(self.numbers)}"

    def statement(self) -> str:
        pool, size, field = self.pool, self.size, self.pick(self.numbers)
        bucket = f"{self.buckets}[pick(6)]"
        common = [
            f"p = {self.node()};", f"q = {self.node()};", f"v = {self.number()}; q->{field} += v + 77;",
            f"mix({self.number()});", f"r = {self.node()}; p->next = r;", "p->next = NULL;", "mix(p == q);",
            f"{self.top} = q;", f"if ({self.top}) p = {self.top};", f"{bucket} = p;",
            f"r = {bucket}; if (r) q = r;", f"v = pick(999); p->{field} = v;"]
        rare = [
            f"for (r = {pool}; r < {pool} + {size}; r++) r->{field} += 3;",
            f"for (r = {pool}; r != {pool} + {size}; ++r) mix(r->{field});",
            f"for (r = {pool} + {size}; r-- > {pool};) mix(r->next != NULL);",
            f"for (i = {size - 1}; i >= 0; i--) {pool}[i].{field} ^= i;",
            f"r = &{pool}[pick({size})]; mix(r - {pool}); mix(r < &{pool}[{size // 2}]);",
            f"r = {self.node()}; *r = *p;", "{ struct node t = *p; *p = *q; *q = t; }",
            "memset(q, 0, sizeof *q);", f"if (!pick(9)) memset({pool}, 0, sizeof {pool});",
            f"if (!pick(5)) memset({self.buckets}, 0, sizeof {self.buckets});",
            f"link = &{bucket}; for (i = 0; *link && i < 3; i++) link = &(*link)->next; *link = q;",
            f"link = pick(2) ? &{self.top} : &p->next; if (*link) q = *link;",
            f"if ({self.count} < 20) {self.bytes}[{self.count}++] = sum; else {self.count} = 0;",
            f"mix({self.bytes}[pick(20)]);", f"mix(total({self.bytes}, 20));"]
        if "name" in self.extras:
            rare += ['strcpy(p->name, pick(2) ? "ab" : "xyz");', "mix(!strcmp(p->name, q->name));",
                     "mix(strlen(q->name));", "v = pick(3); p->name[v] = 'k';"]
        if "kids" in self.extras:
            rare += ["v = pick(2); p->kids[v] = q;", "r = q->kids[pick(2)]; if (r) p = r;",
                     "link = pick(2) ? &p->kids[0] : &p->kids[1]; mix(*link == q); *link = p;"]
        if "inner" in self.extras:
            rare += ["p->inner = q->inner;", "bump(&q->inner.x);"]
        return self.pick(rare if self.random.random() < 0.45 else common)

    def program(self) -> dict[str, str]:
        objects = [f"struct node pool[{self.size}];", "struct node spare;", "struct node *buckets[6];",
                   "struct node *top;", "int count;", "unsigned char bytes[20];"]
        self.random.shuffle(objects)
        data = (f"static struct {{ {' '.join(objects)} }} all;" if self.holder
                else "\n".join("static " + each for each in objects))
        body = "\n        ".join(self.statement() for _ in range(self.between(8, 22)))
        return {"main.c": f"""{PRELUDE}struct node {{ {' '.join(self.members)} }};
{data}
static struct node *follow(struct node *n) {{ return n->next ? n->next : n; }}
static void bump(int *n) {{ *n += 257; }}
static unsigned total(const unsigned char *b, int n) {{ unsigned t = 0; while (n--) t += *b++; return t; }}
int main(void) {{
    struct node *p = {self.pool}, *q = {self.pool} + 1, *r, **link;
    int i, round;
    unsigned v;
    state = seed;
    for (round = 0; round < 25; round++) {{
        {body}
    }}
    for (i = 0; i < {self.size}; i++) {{ {' '.join(f'mix({self.pool}[i].{n});' for n in self.numbers)} }}
    printf("%u\\n", sum);
    return 0;
}}
"""}
