/* A list's head is a bare link, and its nodes are found from theirs by `offsetof`. So a pointer may
   lie before the head and still reach it. */
#include <stddef.h>
#include "../check.h"

struct link { struct link *previous, *next; };
struct task { unsigned char id, kind; int weight; struct link all; unsigned char marks[4]; };
#define TASK(l) ((struct task*)((char*)(l) - offsetof(struct task, all)))

static struct task tasks[20];
static struct link head = {&head, &head};
static volatile unsigned char three = 3;

/* The link is the start of this one, so the other members are reached through it. */
static struct owner { struct link first; int count; unsigned char spare[4]; } owner;
static struct link* kept;

static void append(struct link* link)
{
    link->previous = head.previous;
    link->next = &head;
    head.previous->next = link;
    head.previous = link;
}

int main(void)
{
    int i, sum = 0;
    struct task* task;
    for (i = 0; i < 20; ++i) {
        tasks[i].weight = i * three;
        tasks[i].marks[i & 3] = three;
        append(&tasks[i].all);
    }
    for (i = 0; i < 8; ++i)
        for (task = TASK(head.next); &task->all != &head; task = TASK(task->all.next))
            sum += task->weight++ + task->marks[i & 3];
    CHECK(sum == 8 * 570 + 20 * 28 + 8 * 15);
    CHECK(task->all.next == &tasks[0].all && task->all.previous == &tasks[19].all);
    task->all.next = &tasks[three].all;
    CHECK(TASK(head.next)->weight == 17);

    for (i = 0; i < three; ++i) {
        if (kept != NULL)
            ((struct owner*)kept)->count += three;
        kept = &owner.first;
        owner.spare[i] = i;
    }
    CHECK(owner.count == 6 && owner.spare[2] == 2);
    return 0;
}
