/* In a file compiled apart, this division has too many values for the scratch bytes. It then takes
   its operands on the C stack, and its two results fill most of those bytes. */
#include <stdint.h>

volatile int64_t dividend = -0x123456789ABCDEF, divisor = 0x12345679;

int main(void)
{
    int64_t s = dividend, t = divisor;

    return s / t != -268435455 || s % t != -199238760 ||
           (s - s % t) / t != s / t || (s - s % t) % t != 0;
}
