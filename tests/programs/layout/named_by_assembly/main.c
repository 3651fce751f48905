/* An array that assembly names keeps its layout, and so does what it points to. */
#include <stdint.h>

struct sprite {
    uint8_t tile;
    uint16_t position;
    struct sprite *partner;
};

static volatile uint8_t four = 4;
static struct sprite partners[4];
struct sprite sprites[4];

uint8_t __fastcall__ sprite_byte(uint8_t offset);
uint8_t __fastcall__ partner_byte(uint8_t offset);

int main(void)
{
    uint8_t i;

    for (i = 0; i < four; i++) {
        sprites[i].tile = 10 + i;
        sprites[i].position = 0x2030 + i;
        sprites[i].partner = &partners[3 - i];
        partners[i].position = 0x4050 + i;
    }
    if (sprite_byte(10) != 12 || sprite_byte(11) != 0x32 || sprite_byte(17) != 0x20)
        return 1;
    return partner_byte(1) == 0x53 && partner_byte(2) == 0x40 ? 0 : 2;
}
