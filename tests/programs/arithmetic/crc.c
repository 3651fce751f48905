/* Bitwise CRCs in the styles that people write them, against their published check values. */
#include <stdint.h>

static volatile char first = '1';

static uint8_t smbus(uint8_t crc, uint8_t byte)
{
    uint8_t i;

    crc ^= byte;
    for (i = 0; i < 8; ++i)
        crc = crc & 0x80 ? crc << 1 ^ 0x07 : crc << 1;
    return crc;
}

static uint8_t one_wire(uint8_t crc, uint8_t byte)
{
    uint8_t i;

    for (i = 8; i; --i) {
        uint8_t mix = (crc ^ byte) & 1;

        crc >>= 1;
        if (mix)
            crc ^= 0x8C;
        byte >>= 1;
    }
    return crc;
}

static uint16_t xmodem(uint16_t crc, uint8_t byte)
{
    uint8_t mask;

    for (mask = 0x80; mask != 0; mask >>= 1) {
        if (byte & mask)
            crc ^= 0x8000;
        if ((int16_t)crc < 0)
            crc = crc << 1 ^ 0x1021;
        else
            crc <<= 1;
    }
    return crc;
}

static uint32_t zip(uint32_t crc, uint8_t byte)
{
    int i;

    crc ^= byte;
    for (i = 0; i < 8; ++i)
        crc = crc >> 1 ^ (0xEDB88320 & -(crc & 1));
    return crc;
}

/* The addition carries, so this loop is not linear. */
static uint8_t scramble(uint8_t value)
{
    uint8_t i;

    for (i = 0; i < 8; ++i)
        value = (value ^ value >> 1) + 3;
    return value;
}

int main(void)
{
    uint8_t repeat, i, failures = 0;

    for (repeat = 0; repeat < 100; ++repeat) {
        uint8_t a = 0, b = 0, e = 0;
        uint16_t c = 0;
        uint32_t d = 0xFFFFFFFF;

        for (i = 0; i < 9; ++i) {
            a = smbus(a, first + i);
            b = one_wire(b, first + i);
            c = xmodem(c, first + i);
            d = zip(d, first + i);
            e = scramble(e ^ (first + i));
        }
        failures |= a != 0xF4 || b != 0xA1 || c != 0x31C3 || ~d != 0xCBF43926 || e != 0x7F;
    }
    return failures;
}
