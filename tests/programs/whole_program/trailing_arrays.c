/* A struct's last array holds its subscripts only where its object ends with it. */
#include <stdint.h>
#include <stdlib.h>

struct text {
    int length;
    uint8_t bytes[4];
};

static volatile uint8_t one = 1;
static struct text left, right, rows[2];
static union { struct text text; uint8_t room[300]; } roomy;

#define FILL(name) \
    static void name(struct text *text, int count) \
    { \
        int i; \
        text->length = count; \
        for (i = 0; i < text->length; i++) \
            text->bytes[i] = i + one; \
    }
FILL(fill_whole)
FILL(fill_row)
FILL(fill_union)
FILL(fill_block)

static int whole_variables(void)
{
    fill_whole(&left, 3 + one);
    fill_whole(&right, 1 + one);
    return left.length == 4 && left.bytes[3] == 4 && right.bytes[1] == 2 && right.bytes[2] == 0;
}

static int runs_into_the_next_element(void)
{
    rows[1].length = 0;
    fill_row(rows, 5 + one);
    return rows[1].length == 0x605;
}

static int runs_on_in_a_larger_object(void)
{
    struct text *block = malloc(300);

    fill_union(&roomy.text, 280 + one);
    fill_block(block, 280 + one);
    return roomy.room[2 + 260] == 5 && roomy.text.bytes[one - 1] == 1 && block->bytes[259 + one] == 5;
}

static int reaches_back_to_the_length(void)
{
    static volatile struct text text;
    int back = -1 - one;

    text.length = 7;
    text.bytes[back] = 9;
    return text.length == 9;
}

int main(void)
{
    if (!whole_variables())
        return 1;
    if (!runs_into_the_next_element())
        return 2;
    if (!runs_on_in_a_larger_object())
        return 3;
    return reaches_back_to_the_length() ? 0 : 4;
}
