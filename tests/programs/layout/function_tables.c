/* Function pointers in tables, fields, arguments and results keep their identity. */
#include <stddef.h>
#include <stdint.h>

struct task;
typedef int (*Step)(struct task *);

struct task {
    Step step;
    int total;
};

static volatile uint8_t four = 4;
static struct task tasks[4];

static int stop(struct task *t)
{
    t->step = NULL;
    return 1;
}

static int twice(struct task *t)
{
    t->total *= 2;
    t->step = stop;
    return 10;
}

static int grow(struct task *t)
{
    t->total += 300;
    t->step = twice;
    return 100;
}

static const Step starts[] = { NULL, stop, twice, grow };

static Step start_for(uint8_t i)
{
    return starts[i];
}

int main(void)
{
    struct task *t;
    uint8_t i, busy;
    int sum = 0;

    for (i = 0; i < four; i++) {
        tasks[i].step = start_for(i);
        tasks[i].total = i;
    }
    if (tasks[four - 1].step != grow || tasks[four - 2].step == tasks[four - 3].step)
        return 1;
    do {
        busy = 0;
        for (t = tasks; t != tasks + 4; t++)
            if (t->step) {
                sum += t->step(t);
                busy = 1;
            }
    } while (busy);
    return sum == 123 && tasks[four - 2].total == 4 && tasks[four - 1].total == 606 ? 0 : 2;
}
