/* A stack of numbers. Only stack.c knows how it is laid out. */
#ifndef STACK_H
#define STACK_H

struct stack;

struct stack* stack_new(void);
void stack_push(struct stack* stack, long value);
/* An empty stack gives 0. */
long stack_pop(struct stack* stack);

#endif
