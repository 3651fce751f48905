// A handle is opaque in the file that only holds it, and the link refines it to the other file's list.
// run: -O0 -S --print=types
// run: -O0 --print=types handle_owner.c
struct queue;

struct queue *queue_new(void);

/* No shared symbol mentions this one, so the other file's tag does not define it. */
struct item *unrelated;

int main(void) { return queue_new() == 0; }
