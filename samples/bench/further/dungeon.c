/*
 * A hero explores a dungeon by himself, while monsters sleep, wander, chase and flee.
 * In the style of an old Unix game: int for everything, coordinates passed by pointer, flag
 * words, doubly linked lists of one kind of thing, and a map of small structs.
 */
#include "../bench.h"

#define NLINES    22
#define NCOLS     40
#define MAXROOMS  6
#define MAXTHINGS 40
#define NLEVELS   2
#define NTURNS    70

#define ROCK    ' '
#define FLOOR   '.'
#define PASSAGE '#'
#define GOLD    '*'
#define POTION  '!'
#define WEAPON  ')'

#define ISMEAN  0x0001
#define ISSLOW  0x0002
#define ISHASTE 0x0004
#define ISREGEN 0x0100
#define ISGREED 0x0200

#define on(tp, flag) (((tp)->t_flags & (flag)) != 0)
#define ce(a, b)     ((a).x == (b).x && (a).y == (b).y)
#define place(y, x)  (&places[y][x])

enum mood { ASLEEP, WANDERING, CHASING, FLEEING };

typedef struct {
    int x, y;
} coord;

struct stats {
    int s_hpt, s_maxhp;
    int s_lvl, s_arm, s_dmg;
    int s_exp;
};

struct room {
    coord r_pos, r_max;
    int r_visits;
};

typedef struct thing {
    struct thing *l_next, *l_prev;
    coord t_pos;
    coord *t_dest;
    char t_type;
    enum mood t_mood;
    int t_flags;
    int t_turn;
    struct stats t_stats;
    struct room *t_room;
} THING;

typedef struct {
    char p_ch;
    THING *p_monst;
} PLACE;

struct monster {
    char m_letter;
    int m_flags;
    struct stats m_stats;
};

static const struct monster monsters[] = {
    { 'B', ISHASTE, { 4, 4, 1, 3, 2, 1 } },
    { 'H', ISMEAN, { 9, 9, 1, 5, 4, 3 } },
    { 'O', ISGREED, { 8, 8, 1, 6, 4, 5 } },
    { 'S', ISMEAN, { 6, 6, 1, 5, 2, 2 } },
    { 'T', ISMEAN | ISREGEN, { 24, 24, 4, 4, 8, 40 } },
    { 'Z', ISMEAN | ISSLOW, { 14, 14, 2, 8, 4, 6 } },
    { 'C', 0, { 16, 16, 3, 4, 4, 15 } },
    { 'K', ISMEAN | ISHASTE, { 3, 3, 1, 7, 2, 1 } },
};
static const int e_levels[] = { 10, 20, 40, 80, 160, 320, 640, 0 };

static PLACE places[NLINES][NCOLS];
static struct room rooms[MAXROOMS];
static THING things[MAXTHINGS], player;
static THING *freelist, *mlist, *lvl_obj;
static int purse, kills, deaths;
static uint16_t seed;

/* A number below range, which is at most 256. */
static int rnd(int range)
{
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return ((seed & 0xff) * range) >> 8;
}

static void attach(THING **list, THING *item)
{
    item->l_next = *list;
    item->l_prev = 0;
    if (*list)
        (*list)->l_prev = item;
    *list = item;
}

static void detach(THING **list, THING *item)
{
    if (*list == item)
        *list = item->l_next;
    if (item->l_prev)
        item->l_prev->l_next = item->l_next;
    if (item->l_next)
        item->l_next->l_prev = item->l_prev;
}

static THING *new_item(THING **list)
{
    THING *item = freelist;

    freelist = item->l_next;
    attach(list, item);
    return item;
}

static void discard(THING **list, THING *item)
{
    detach(list, item);
    attach(&freelist, item);
}

static int iabs(int n)
{
    return n < 0 ? -n : n;
}

static int dist(coord *a, coord *b)
{
    int dx = iabs(a->x - b->x), dy = iabs(a->y - b->y);

    return dx > dy ? 2 * dx + dy : 2 * dy + dx;
}

static struct room *roomin(coord *cp)
{
    struct room *rp;

    for (rp = rooms; rp < &rooms[MAXROOMS]; rp++)
        if (cp->x >= rp->r_pos.x && cp->x < rp->r_pos.x + rp->r_max.x &&
            cp->y >= rp->r_pos.y && cp->y < rp->r_pos.y + rp->r_max.y)
            return rp;
    return 0;
}

static void mvaddch(int y, int x, int ch)
{
    BENCH_SCREEN[y * NCOLS + x] = ch;
}

static void find_floor(struct room *rp, coord *cp)
{
    do {
        cp->x = rp->r_pos.x + rnd(rp->r_max.x);
        cp->y = rp->r_pos.y + rnd(rp->r_max.y);
    } while (place(cp->y, cp->x)->p_monst || place(cp->y, cp->x)->p_ch != FLOOR);
}

static void dig(struct room *from, struct room *to)
{
    coord cur, end;

    find_floor(from, &cur);
    find_floor(to, &end);
    while (!ce(cur, end)) {
        if (cur.x != end.x)
            cur.x += cur.x < end.x ? 1 : -1;
        else
            cur.y += cur.y < end.y ? 1 : -1;
        if (place(cur.y, cur.x)->p_ch == ROCK)
            place(cur.y, cur.x)->p_ch = PASSAGE;
    }
}

static void do_rooms(void)
{
    struct room *rp;
    int i, x, y;

    for (i = 0, rp = rooms; i < MAXROOMS; i++, rp++) {
        rp->r_max.x = 8 + rnd(4);
        rp->r_max.y = 6 + rnd(3);
        rp->r_pos.x = 1 + i % 3 * 13 + rnd(13 - rp->r_max.x);
        rp->r_pos.y = 1 + i / 3 * 10 + rnd(10 - rp->r_max.y);
        rp->r_visits = 0;
        for (y = 0; y < rp->r_max.y; y++)
            for (x = 0; x < rp->r_max.x; x++)
                place(rp->r_pos.y + y, rp->r_pos.x + x)->p_ch = FLOOR;
    }
    for (i = 0; i < MAXROOMS; i++) {
        if (i % 3 != 2)
            dig(&rooms[i], &rooms[i + 1]);
        if (i < 3)
            dig(&rooms[i], &rooms[i + 3]);
    }
}

static void new_monster(struct room *rp)
{
    THING *tp = new_item(&mlist);
    const struct monster *mp = &monsters[rnd(8)];

    find_floor(rp, &tp->t_pos);
    tp->t_type = mp->m_letter;
    tp->t_flags = mp->m_flags;
    tp->t_stats = mp->m_stats;
    tp->t_mood = rnd(3) ? WANDERING : ASLEEP;
    tp->t_dest = &player.t_pos;
    tp->t_turn = 0;
    tp->t_room = rp;
    place(tp->t_pos.y, tp->t_pos.x)->p_monst = tp;
}

static void new_object(struct room *rp)
{
    THING *op = new_item(&lvl_obj);

    find_floor(rp, &op->t_pos);
    op->t_type = "**!)"[rnd(4)];
    op->t_room = rp;
    place(op->t_pos.y, op->t_pos.x)->p_ch = op->t_type;
}

static void new_level(void)
{
    PLACE *pp;
    int i, x, y;

    while (mlist)
        discard(&mlist, mlist);
    while (lvl_obj)
        discard(&lvl_obj, lvl_obj);
    for (y = 0; y < NLINES; y++)
        for (x = 0; x < NCOLS; x++) {
            pp = place(y, x);
            pp->p_ch = ROCK;
            pp->p_monst = 0;
        }
    do_rooms();
    for (i = 0; i < MAXROOMS; i++) {
        new_monster(&rooms[i]);
        new_monster(&rooms[i]);
        new_object(&rooms[i]);
        new_object(&rooms[i]);
    }
    player.t_room = &rooms[rnd(MAXROOMS)];
    find_floor(player.t_room, &player.t_pos);
    place(player.t_pos.y, player.t_pos.x)->p_monst = &player;
    for (y = 0; y < NLINES; y++)
        for (x = 0; x < NCOLS; x++)
            mvaddch(y, x, place(y, x)->p_ch);
}

static int roll_em(struct stats *att, struct stats *def)
{
    if (rnd(20) < 14 - att->s_lvl - def->s_arm)
        return 0;
    def->s_hpt -= 1 + rnd(att->s_dmg);
    return 1;
}

static void check_level(struct stats *sp)
{
    int i;

    for (i = 0; e_levels[i] != 0; i++)
        if (e_levels[i] > sp->s_exp)
            break;
    if (++i > sp->s_lvl) {
        sp->s_maxhp += 4;
        sp->s_lvl = i;
    }
}

static void fight(THING *att, THING *def)
{
    if (!roll_em(&att->t_stats, &def->t_stats))
        return;
    if (def == &player) {
        if (def->t_stats.s_hpt <= 0) {
            def->t_stats.s_hpt = def->t_stats.s_maxhp;
            deaths++;
        }
    } else if (def->t_stats.s_hpt <= 0) {
        att->t_stats.s_exp += def->t_stats.s_exp;
        check_level(&att->t_stats);
        place(def->t_pos.y, def->t_pos.x)->p_monst = 0;
        discard(&mlist, def);
        kills++;
    } else {
        def->t_dest = &player.t_pos;
        def->t_mood = def->t_stats.s_hpt < def->t_stats.s_maxhp / 4 ? FLEEING : CHASING;
    }
}

static void move_to(THING *tp, coord *cp)
{
    PLACE *to = place(cp->y, cp->x), *from = place(tp->t_pos.y, tp->t_pos.x);

    if (to->p_ch == ROCK)
        return;
    if (to->p_monst) {
        if (to->p_monst != tp && (tp == &player || to->p_monst == &player))
            fight(tp, to->p_monst);
        return;
    }
    from->p_monst = 0;
    mvaddch(tp->t_pos.y, tp->t_pos.x, from->p_ch);
    if (to->p_ch == PASSAGE || from->p_ch == PASSAGE)
        tp->t_room = roomin(cp);
    tp->t_pos = *cp;
    to->p_monst = tp;
    mvaddch(cp->y, cp->x, tp->t_type);
}

/* Steps to the neighbouring place that is nearest to the goal, or with sign -1 farthest. */
static void chase(THING *tp, coord *goal, int sign)
{
    coord tryp, best;
    int curdist = 1000, thisdist;
    PLACE *pp;

    best = tp->t_pos;
    for (tryp.y = tp->t_pos.y - 1; tryp.y <= tp->t_pos.y + 1; tryp.y++)
        for (tryp.x = tp->t_pos.x - 1; tryp.x <= tp->t_pos.x + 1; tryp.x++) {
            pp = place(tryp.y, tryp.x);
            if (pp->p_ch == ROCK || pp->p_monst == tp)
                continue;
            if (pp->p_monst && tp != &player && pp->p_monst != &player)
                continue;
            thisdist = dist(&tryp, goal);
            if (sign < 0)
                thisdist = -thisdist;
            if (thisdist < curdist) {
                best = tryp;
                curdist = thisdist;
            }
        }
    move_to(tp, &best);
}

static THING *nearest(THING *list, THING *to)
{
    THING *best = 0;
    int d, least = 1000;

    for (; list; list = list->l_next) {
        d = dist(&list->t_pos, &to->t_pos);
        if (list->t_room != to->t_room)
            d += 20;
        if (d < least) {
            least = d;
            best = list;
        }
    }
    return best;
}

static void do_monster(THING *tp)
{
    coord step;
    THING *op;
    int nearby = tp->t_room == player.t_room || dist(&tp->t_pos, &player.t_pos) < 8;

    switch (tp->t_mood) {
    case ASLEEP:
        if (nearby && on(tp, ISMEAN) && rnd(3) == 0)
            tp->t_mood = CHASING;
        break;
    case WANDERING:
        if (nearby) {
            if (on(tp, ISGREED) && (op = nearest(lvl_obj, tp)) != 0)
                tp->t_dest = &op->t_pos;
            tp->t_mood = CHASING;
            break;
        }
        step.x = tp->t_pos.x + rnd(3) - 1;
        step.y = tp->t_pos.y + rnd(3) - 1;
        move_to(tp, &step);
        break;
    case CHASING:
        chase(tp, tp->t_dest, 1);
        if (ce(tp->t_pos, *tp->t_dest))
            tp->t_dest = &player.t_pos;
        else if (!nearby && rnd(8) == 0)
            tp->t_mood = WANDERING;
        break;
    case FLEEING:
        chase(tp, &player.t_pos, -1);
        if (!nearby)
            tp->t_mood = ASLEEP;
        break;
    }
}

static void runners(void)
{
    THING *tp;

    for (tp = mlist; tp; tp = tp->l_next) {
        tp->t_turn ^= 1;
        if (!on(tp, ISSLOW) || tp->t_turn)
            do_monster(tp);
        if (on(tp, ISHASTE) && tp->t_turn)
            do_monster(tp);
        if (on(tp, ISREGEN) && tp->t_stats.s_hpt < tp->t_stats.s_maxhp)
            tp->t_stats.s_hpt++;
    }
}

static void pick_up(THING *op)
{
    switch (op->t_type) {
    case GOLD:
        purse += 2 + rnd(50);
        break;
    case POTION:
        player.t_stats.s_hpt = ++player.t_stats.s_maxhp;
        break;
    case WEAPON:
        if (player.t_stats.s_dmg < 12)
            player.t_stats.s_dmg++;
        break;
    }
    place(op->t_pos.y, op->t_pos.x)->p_ch = FLOOR;
    discard(&lvl_obj, op);
}

static void command(void)
{
    THING *foe = nearest(mlist, &player), *op = nearest(lvl_obj, &player);

    if (foe && (!op || dist(&foe->t_pos, &player.t_pos) < 6))
        chase(&player, &foe->t_pos, 1);
    else if (op && ce(op->t_pos, player.t_pos))
        pick_up(op);
    else if (op)
        chase(&player, &op->t_pos, 1);
    if (player.t_room)
        player.t_room->r_visits++;
}

int main(void)
{
    static const struct stats fresh = { 20, 20, 1, 4, 5, 0 };
    uint16_t sum = 0;
    THING *tp;
    int level, turn, i;

    seed = bench_seed + 0x1980;
    for (tp = things; tp < &things[MAXTHINGS]; tp++)
        attach(&freelist, tp);
    player.t_type = '@';
    player.t_stats = fresh;

    for (level = 0; level < NLEVELS; level++) {
        new_level();
        for (turn = 0; turn < NTURNS; turn++) {
            command();
            runners();
        }
        for (tp = mlist; tp; tp = tp->l_next)
            sum = sum * 3 + BENCH_SCREEN[tp->t_pos.y * NCOLS + tp->t_pos.x];
        for (i = 0; i < MAXROOMS; i++)
            sum = sum * 3 + rooms[i].r_visits;
    }
    sum += purse + (kills << 8) + (deaths << 12) + player.t_stats.s_exp;
    return BENCH_VERDICT(sum, 0xABA9, 0xE9C3);
}
