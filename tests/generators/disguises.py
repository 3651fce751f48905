"""Roundabout ways to hand on a pointer or copy an object. An analysis must see through each, or give up."""

HELPERS = """#include <stdarg.h>
#include <stddef.h>
union either { void *pointer; u16 number; u8 bytes[2]; };
static inline void *same(void *p) { return p; }
static inline void *as_extra(int n, ...) { va_list list; va_start(list, n); return va_arg(list, void *); }
static inline void put(void **to, void *p) { *to = p; }
static inline void *by_reference(void *p) { void *q; put(&q, p); return q; }
static inline void *in_union(void *p) { union either a, b; a.pointer = p; b.number = a.number; return b.pointer; }
static inline void *by_halves(void *p) {
  union either a, b; a.pointer = p; b.bytes[0] = a.bytes[0]; b.bytes[1] = a.bytes[1]; return b.pointer; }
static inline void *by_memcpy(void *p) { u8 held[2]; void *q; memcpy(held, &p, 2); memcpy(&q, held, 2); return q; }
static inline int always(const void *a, const void *b) { return 0; }
static inline void copy_bytes(void *to, const void *from, u16 count) {
  u8 *a = to; const u8 *b = from; while (count--) *a++ = *b++; }
static inline void swap_bytes(void *first, void *second, u8 count) {
  u8 *a = first, *b = second; for (u8 i = 0; i < count; ++i) { u8 held = a[i]; a[i] = b[i]; b[i] = held; } }"""

# Each gives the value of `{0}` again, as a `void *`.
POINTERS = ["same({0})", "as_extra(0, {0})", "by_reference({0})", "in_union({0})", "by_halves({0})", "by_memcpy({0})",
            "(stash = {0}, stash)", "(void *)(u16){0}", "(void *)((u16){0} ^ fuel ^ fuel)", "memmove({0}, &sum, 0)",
            "(void *)((char *){0} + depth - depth)", "bsearch(&sum, {0}, 1, 1, always)"]

# Each copies an object of the type `{2}` from the address `{1}` to the address `{0}`, which may be the same.
COPIES = ["memmove({0}, {1}, sizeof({2}));", "copy_bytes({0}, {1}, sizeof({2}));", "swap_bytes({0}, {1}, sizeof({2}));",
          "{{ u8 held[sizeof({2})]; memcpy(held, {1}, sizeof held); memcpy({0}, held, sizeof held); }}",
          "{{ struct raw {{ u8 bytes[sizeof({2})]; }}; *(struct raw *){0} = *(struct raw *){1}; }}"]
