// C's incomplete and recursive structs become opaque types that their definitions refine.
// run: -O0 -S --emit=ir
struct node;
struct never_defined;

struct node *head;
struct never_defined *handle;

struct node {
    int value;
    struct node *next;
};

/* The same shape under another tag is the same type. */
struct twin {
    int number;
    struct twin *rest;
} *other;

int second(void) { return head->next->value; }
