/* Plays a falling-blocks game by trying every drop, and keeps a table of high scores.
** Written as old cc65 programs are: global counters, int indices and no parameters.
*/
#include "../bench.h"

#define WIDTH   10
#define HEIGHT  20
#define GAMES   2
#define PIECES  5
#define SCORES  40
#define STARS   300

static const unsigned char shapes[7][4][4] = {
    { {0,1,2,3}, {0,4,8,12}, {0,1,2,3}, {0,4,8,12} },
    { {0,1,4,5}, {0,1,4,5},  {0,1,4,5}, {0,1,4,5}  },
    { {0,1,2,5}, {1,4,5,9},  {1,4,5,6}, {0,4,5,8}  },
    { {1,2,4,5}, {0,4,5,9},  {1,2,4,5}, {0,4,5,9}  },
    { {0,1,5,6}, {1,4,5,8},  {0,1,5,6}, {1,4,5,8}  },
    { {0,4,5,6}, {0,1,4,8},  {0,1,2,6}, {1,5,8,9}  },
    { {2,4,5,6}, {0,4,8,9},  {0,1,2,4}, {0,1,5,9}  }
};
static const unsigned char turns[7] = { 2, 1, 4, 2, 2, 4, 4 };

unsigned char well[HEIGHT][WIDTH];
unsigned char trial[HEIGHT][WIDTH];
int heights[WIDTH];
unsigned int scores[SCORES];
char initials[SCORES][3];
unsigned char sky[STARS];

int i, j, k, x, y;
int piece, turn, column, row;
int best, best_turn, best_column, rating;
int full, holes, lines;
unsigned int score, seed, sum;
unsigned char c;

void next_random (void)
{
    seed = (seed * 25173u + 13849u) & 0xFFFFu;
}

void clear_well (void)
{
    for (y = 0; y < HEIGHT; y++)
        for (x = 0; x < WIDTH; x++)
            well[y][x] = 0;

    /* Start with some rubbish at the bottom */
    for (y = HEIGHT - 4; y < HEIGHT; y++) {
        for (x = 0; x < WIDTH; x++) {
            next_random ();
            if ((seed >> 8) > 60)
                well[y][x] = 8;
        }
    }
}

unsigned char fits (void)
{
    for (k = 0; k < 4; k++) {
        c = shapes[piece][turn][k];
        x = column + (c & 3);
        y = row + (c >> 2);
        if (x >= WIDTH || y >= HEIGHT)
            return 0;
        if (well[y][x] != 0)
            return 0;
    }
    return 1;
}

void drop_on_trial (void)
{
    while (fits ())
        row++;
    row--;

    for (y = 0; y < HEIGHT; y++)
        for (x = 0; x < WIDTH; x++)
            trial[y][x] = well[y][x];
    for (k = 0; k < 4; k++) {
        c = shapes[piece][turn][k];
        trial[row + (c >> 2)][column + (c & 3)] = piece + 1;
    }
}

void remove_lines (void)
{
    lines = 0;
    for (y = 0; y < HEIGHT; y++) {
        full = 1;
        for (x = 0; x < WIDTH; x++) {
            if (trial[y][x] == 0) {
                full = 0;
                break;
            }
        }
        if (full) {
            for (k = y; k > 0; k--)
                for (x = 0; x < WIDTH; x++)
                    trial[k][x] = trial[k - 1][x];
            for (x = 0; x < WIDTH; x++)
                trial[0][x] = 0;
            lines++;
        }
    }
}

void rate_trial (void)
{
    holes = 0;
    for (x = 0; x < WIDTH; x++) {
        y = 0;
        while (y < HEIGHT && trial[y][x] == 0)
            y++;
        heights[x] = HEIGHT - y;
        for (; y < HEIGHT; y++)
            if (trial[y][x] == 0)
                holes++;
    }
    rating = lines * 8 - holes * 4;
    for (x = 0; x < WIDTH; x++)
        rating -= heights[x] * 5;
    for (x = 1; x < WIDTH; x++) {
        k = heights[x] - heights[x - 1];
        if (k < 0)
            k = -k;
        rating -= k * 2;
    }
}

void play_piece (void)
{
    best = -30000;
    for (turn = 0; turn < turns[piece]; turn++) {
        for (column = 0; column < WIDTH; column++) {
            row = 0;
            if (!fits ())
                continue;
            drop_on_trial ();
            remove_lines ();
            rate_trial ();
            if (rating > best) {
                best = rating;
                best_turn = turn;
                best_column = column;
            }
        }
    }
    if (best == -30000)
        return;

    turn = best_turn;
    column = best_column;
    row = 0;
    drop_on_trial ();
    remove_lines ();
    score += 10 + lines * lines * 100 + row;
    for (y = 0; y < HEIGHT; y++)
        for (x = 0; x < WIDTH; x++)
            well[y][x] = trial[y][x];
}

void draw (void)
{
    for (k = 0; k < STARS - 1; k++)
        sky[k] = sky[k + 1];
    next_random ();
    sky[STARS - 1] = (seed & 0x700) ? ' ' : '.';

    for (y = 0; y < HEIGHT; y++) {
        for (x = 0; x < 15; x++)
            BENCH_SCREEN[y * 40 + x] = sky[y * 15 + x];
        for (x = 0; x < WIDTH; x++)
            BENCH_SCREEN[y * 40 + x + 15] = well[y][x] ? 160 + well[y][x] : ' ';
    }
}

void sort_scores (void)
{
    for (x = 0; x < SCORES - 1; x++) {
        for (y = 0; y < SCORES - 1 - x; y++) {
            if (scores[y] < scores[y + 1]) {
                score = scores[y];
                scores[y] = scores[y + 1];
                scores[y + 1] = score;
                for (k = 0; k < 3; k++) {
                    c = initials[y][k];
                    initials[y][k] = initials[y + 1][k];
                    initials[y + 1][k] = c;
                }
            }
        }
    }
}

int main (void)
{
    seed = bench_seed;
    for (i = 0; i < SCORES; i++) {
        next_random ();
        scores[i] = seed >> 6;
        for (j = 0; j < 3; j++)
            initials[i][j] = 'A' + ((seed >> (j * 4)) & 15);
    }

    for (i = 0; i < GAMES; i++) {
        clear_well ();
        score = 0;
        for (j = 0; j < PIECES; j++) {
            next_random ();
            piece = (seed >> 8) % 7;
            play_piece ();
            draw ();
        }
        scores[SCORES - 1] = score;
        sort_scores ();

        for (y = 0; y < HEIGHT; y++)
            for (x = 0; x < 25; x++)
                sum = sum + sum + (sum >> 15 & 1) + BENCH_SCREEN[y * 40 + x];
    }

    for (i = 0; i < SCORES; i++)
        sum += scores[i] ^ (initials[i][0] + initials[i][2] * i);
    return BENCH_VERDICT (sum, 0xF923, 0xA534);
}
