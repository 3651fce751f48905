/* Handlers with no arguments or results recurse through their own table, deeper than the hardware
   stack could hold. */
void even(void), odd(void);

static void (*const handlers[])(void) = {even, odd};
volatile unsigned left = 200, total;

void even(void)
{
    if (--left)
        handlers[left & 1]();
    total += 1;
}

void odd(void)
{
    if (--left)
        handlers[left & 1]();
    total += 2;
}

int main(void)
{
    even();
    return total != 300;
}
