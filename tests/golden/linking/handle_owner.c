// The other file of opaque_handle.c and conflicts.c.
struct item {
    struct item *next;
    int value;
};

struct queue {
    struct item *first;
};

struct queue only;

struct queue *queue_new(void) { return &only; }
