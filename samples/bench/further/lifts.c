// Lifts carry people around an office block, as objects that send each other timed events.
// In the style of object-oriented C: a base struct with a table of methods, casts to the derived
// struct, states that are functions, intrusive lists, and small structs copied by assignment.
#include <stddef.h>
#include "../bench.h"

#define FLOOR_COUNT  12
#define LIFT_COUNT   3
#define PERSON_COUNT 30
#define CAPACITY     5
#define MAX_EVENTS   64
#define CLOSING_TIME 1200

typedef unsigned char Byte;
typedef unsigned int Time;

typedef enum { SigEnter, SigTimeout, SigCall, SigBoard, SigAlight } Signal;

typedef struct Actor Actor;

typedef struct {
    Time due;
    Actor *target;
    Byte signal;
    Byte detail;
} Event;

typedef struct {
    void (*dispatch)(Actor *self, const Event *event);
    void (*draw)(const Actor *self, Byte *screen);
    unsigned (*score)(const Actor *self);
} ActorClass;

struct Actor {
    const ActorClass *isa;
    Byte id;
    Byte floor;
};

typedef struct Person {
    Actor base;
    struct Person *next;
    Byte goal;
    enum { Working, Waiting, Riding } activity;
    Time since;
    unsigned waited;
} Person;

typedef struct {
    Person *head;
    Byte size;
} PersonList;

typedef struct Lift Lift;
typedef void (*LiftState)(Lift *self, const Event *event);

struct Lift {
    Actor base;
    LiftState state;
    signed char direction;
    Byte stops[FLOOR_COUNT];
    PersonList riders;
    unsigned travelled;
};

typedef struct {
    Event heap[MAX_EVENTS];
    int size;
    Time now;
} Scheduler;

static Scheduler scheduler;
static Lift lifts[LIFT_COUNT];
static Person people[PERSON_COUNT];
static PersonList lobbies[FLOOR_COUNT];
static Actor *actors[LIFT_COUNT + PERSON_COUNT];
static int actorCount;
static uint16_t randomState;

static Byte Random_next(void) {
    randomState ^= randomState << 7;
    randomState ^= randomState >> 9;
    randomState ^= randomState << 8;
    return (Byte)randomState;
}

static Byte Random_floor(void) {
    Byte floor = Random_next() & 15;
    return floor < FLOOR_COUNT ? floor : 0;
}

// Scheduler

static void Scheduler_post(Scheduler *self, Actor *target, Signal signal, Byte detail, Time delay) {
    Event event;
    int hole = self->size++;

    event.due = self->now + delay;
    event.target = target;
    event.signal = signal;
    event.detail = detail;
    while (hole > 0) {
        int parent = (hole - 1) / 2;
        if (self->heap[parent].due <= event.due) break;
        self->heap[hole] = self->heap[parent];
        hole = parent;
    }
    self->heap[hole] = event;
}

static int Scheduler_take(Scheduler *self, Event *out) {
    const Event *last;
    int hole = 0, child;

    if (self->size == 0) return 0;
    *out = self->heap[0];
    self->now = out->due;
    last = &self->heap[--self->size];
    while ((child = 2 * hole + 1) < self->size) {
        if (child + 1 < self->size && self->heap[child + 1].due < self->heap[child].due) ++child;
        if (last->due <= self->heap[child].due) break;
        self->heap[hole] = self->heap[child];
        hole = child;
    }
    self->heap[hole] = *last;
    return 1;
}

// Actor

static void Actor_init(Actor *self, const ActorClass *isa, Byte id) {
    self->isa = isa;
    self->id = id;
    self->floor = 0;
    actors[actorCount++] = self;
}

static void Actor_send(Actor *self, Signal signal, Byte detail) {
    Event event;

    event.due = scheduler.now;
    event.target = self;
    event.signal = signal;
    event.detail = detail;
    self->isa->dispatch(self, &event);
}

static void Actor_sleep(Actor *self, Time delay) {
    Scheduler_post(&scheduler, self, SigTimeout, 0, delay);
}

// PersonList

static void PersonList_append(PersonList *self, Person *person) {
    Person **link = &self->head;

    while (*link != NULL) link = &(*link)->next;
    *link = person;
    person->next = NULL;
    ++self->size;
}

typedef int (*PersonTest)(const Person *person, const void *context);

static Person *PersonList_extract(PersonList *self, PersonTest test, const void *context) {
    Person **link;

    for (link = &self->head; *link != NULL; link = &(*link)->next) {
        Person *person = *link;
        if (test(person, context)) {
            *link = person->next;
            --self->size;
            return person;
        }
    }
    return NULL;
}

// Lift

static void Lift_idle(Lift *self, const Event *event);
static void Lift_moving(Lift *self, const Event *event);
static void Lift_open(Lift *self, const Event *event);

static void Lift_become(Lift *self, LiftState state) {
    static const Event enter = { 0, NULL, SigEnter, 0 };

    self->state = state;
    state(self, &enter);
}

static int Lift_hasStopTowards(const Lift *self, int direction) {
    int floor;

    for (floor = self->base.floor + direction; floor >= 0 && floor < FLOOR_COUNT; floor += direction)
        if (self->stops[floor]) return 1;
    return 0;
}

static void Lift_carryOn(Lift *self) {
    if (!Lift_hasStopTowards(self, self->direction)) self->direction = -self->direction;
    Lift_become(self, Lift_hasStopTowards(self, self->direction) ? Lift_moving : Lift_idle);
}

static void Lift_idle(Lift *self, const Event *event) {
    if (event->signal != SigCall) return;
    if (event->detail == self->base.floor)
        Lift_become(self, Lift_open);
    else
        Lift_carryOn(self);
}

static void Lift_moving(Lift *self, const Event *event) {
    switch (event->signal) {
    case SigEnter:
        Actor_sleep(&self->base, 4);
        break;
    case SigTimeout:
        self->base.floor += self->direction;
        ++self->travelled;
        Lift_become(self, self->stops[self->base.floor] ? Lift_open : Lift_moving);
        break;
    }
}

static int Person_hasArrived(const Person *person, const void *context) {
    return person->goal == ((const Actor *)context)->floor;
}

static int Person_fitsIn(const Person *person, const void *context) {
    const Lift *lift = (const Lift *)context;

    if (lift->riders.size == 0) return 1;
    return lift->riders.size < CAPACITY && (person->goal > lift->base.floor) == (lift->direction > 0);
}

static void Lift_open(Lift *self, const Event *event) {
    PersonList *lobby = &lobbies[self->base.floor];
    Person *person;

    switch (event->signal) {
    case SigEnter:
        while ((person = PersonList_extract(&self->riders, Person_hasArrived, self)) != NULL)
            Actor_send(&person->base, SigAlight, self->base.floor);
        Actor_sleep(&self->base, 6);
        break;
    case SigTimeout:
        while ((person = PersonList_extract(lobby, Person_fitsIn, self)) != NULL) {
            PersonList_append(&self->riders, person);
            self->stops[person->goal] = 1;
            Actor_send(&person->base, SigBoard, self->base.id);
        }
        self->stops[self->base.floor] = 0;
        Lift_carryOn(self);
        break;
    }
}

static void Lift_dispatch(Actor *actor, const Event *event) {
    Lift *self = (Lift *)actor;

    if (event->signal == SigCall) self->stops[event->detail] = 1;
    self->state(self, event);
}

static void Lift_draw(const Actor *actor, Byte *screen) {
    const Lift *self = (const Lift *)actor;
    Byte *cell = screen + actor->id;
    Byte floor;

    for (floor = 0; floor < FLOOR_COUNT; ++floor, cell += 40)
        *cell = floor == actor->floor ? '0' + self->riders.size : self->stops[floor] ? '+' : '|';
}

static unsigned Lift_score(const Actor *actor) {
    return ((const Lift *)actor)->travelled;
}

static int Lift_costOf(const Lift *self, Byte floor) {
    LiftState idle = Lift_idle;
    int distance = (int)floor - (int)self->base.floor;
    int cost = distance < 0 ? -distance : distance;

    if (self->state != idle && (distance > 0) != (self->direction > 0)) cost += FLOOR_COUNT;
    return cost + 2 * self->riders.size;
}

static const ActorClass LiftClass = { Lift_dispatch, Lift_draw, Lift_score };

static void Lift_init(Lift *self, Byte id) {
    Actor_init(&self->base, &LiftClass, id);
    self->direction = 1;
    self->state = Lift_idle;
}

// Person

static void Person_callLift(Person *self) {
    Lift *best = NULL;
    int bestCost = 0, i;

    for (i = 0; i < LIFT_COUNT; ++i) {
        int cost = Lift_costOf(&lifts[i], self->base.floor);
        if (best == NULL || cost < bestCost) {
            best = &lifts[i];
            bestCost = cost;
        }
    }
    Scheduler_post(&scheduler, &best->base, SigCall, self->base.floor, 1);
}

// A person always has one timeout due, and uses it to press the button again.
static void Person_dispatch(Actor *actor, const Event *event) {
    Person *self = (Person *)actor;

    switch (event->signal) {
    case SigTimeout:
        if (self->activity == Working && (self->goal = Random_floor()) != actor->floor) {
            self->activity = Waiting;
            self->since = event->due;
            PersonList_append(&lobbies[actor->floor], self);
        }
        if (self->activity == Waiting) Person_callLift(self);
        Actor_sleep(actor, 60 + (Random_next() & 127));
        break;
    case SigBoard:
        self->activity = Riding;
        self->waited += event->due - self->since;
        break;
    case SigAlight:
        self->activity = Working;
        actor->floor = event->detail;
        break;
    }
}

static void Person_draw(const Actor *actor, Byte *screen) {
    static const char glyphs[] = "w?^";

    screen[actor->floor * 40 + LIFT_COUNT + actor->id] = glyphs[((const Person *)actor)->activity];
}

static unsigned Person_score(const Actor *actor) {
    return ((const Person *)actor)->waited;
}

static const ActorClass PersonClass = { Person_dispatch, Person_draw, Person_score };

static void Person_init(Person *self, Byte id) {
    Actor_init(&self->base, &PersonClass, id);
    self->activity = Working;
    Actor_sleep(&self->base, Random_next());
}

int main(void) {
    Event event;
    Time nextFrame = 0;
    uint16_t sum = 0;
    int i;

    randomState = bench_seed + 0x1F7;
    for (i = 0; i < LIFT_COUNT; ++i) Lift_init(&lifts[i], i);
    for (i = 0; i < PERSON_COUNT; ++i) Person_init(&people[i], i);

    while (Scheduler_take(&scheduler, &event) && event.due < CLOSING_TIME) {
        event.target->isa->dispatch(event.target, &event);
        if (event.due >= nextFrame) {
            nextFrame += 50;
            for (i = 0; i < actorCount; ++i) actors[i]->isa->draw(actors[i], BENCH_SCREEN);
            sum += BENCH_SCREEN[0] + BENCH_SCREEN[41];
        }
    }
    for (i = 0; i < actorCount; ++i) sum = sum * 5 + actors[i]->isa->score(actors[i]);
    return BENCH_VERDICT(sum, 0x947A, 0x5DBF);
}
