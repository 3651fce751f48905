// Two stations exchange messages over a noisy line, with framing, a sliding window and retries.
// In the style of embedded firmware: fixed-width types, contexts behind pointers, ring buffers,
// a pool of packets, and a receiver that is a state machine fed one byte at a time.
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include "../bench.h"

#define RING_SIZE   64u
#define MAX_PAYLOAD 20u
#define POOL_SIZE   20u
#define WINDOW      4u
#define SEQ_MASK    0x0Fu
#define RETRY_TICKS 40u
#define RUN_TICKS   500u

#define FLAG_BYTE   0x7Eu
#define ESCAPE_BYTE 0x7Du
#define ESCAPE_XOR  0x20u

typedef enum { FRAME_DATA = 1, FRAME_ACK, FRAME_NAK } frame_kind_t;
typedef enum { RX_HUNT, RX_KIND, RX_SEQ, RX_LENGTH, RX_PAYLOAD, RX_SUM_A, RX_SUM_B } rx_state_t;
typedef enum { LINK_OK, LINK_BUSY, LINK_NO_MEMORY } link_status_t;

typedef struct {
    uint8_t data[RING_SIZE];
    uint8_t head;
    uint8_t tail;
} ring_t;

typedef struct packet {
    struct packet *next;
    uint8_t kind;
    uint8_t seq;
    uint8_t length;
    uint8_t payload[MAX_PAYLOAD];
} packet_t;

typedef struct {
    packet_t *first;
    packet_t *last;
    uint8_t count;
} queue_t;

typedef struct {
    uint8_t a;
    uint8_t b;
} fletcher_t;

typedef struct {
    rx_state_t state;
    bool escaped;
    uint8_t index;
    fletcher_t sum;
    packet_t *packet;
} receiver_t;

typedef struct {
    uint16_t sent;
    uint16_t resent;
    uint16_t delivered;
    uint16_t rejected;
    uint32_t bytes;
} stats_t;

typedef struct link link_t;
typedef void (*deliver_fn)(link_t *link, const uint8_t *data, uint8_t length);

struct link {
    ring_t tx;
    receiver_t rx;
    queue_t waiting;
    queue_t unacked;
    packet_t *resend;
    uint8_t next_seq;
    uint8_t expected_seq;
    uint8_t reply;
    uint16_t timer;
    stats_t stats;
    deliver_fn deliver;
};

static packet_t pool[POOL_SIZE];
static packet_t *free_packets;
static link_t host, device;
static uint16_t noise;
static uint16_t digest;
static uint8_t log_column;

static uint8_t next_noise(void)
{
    noise ^= noise << 7;
    noise ^= noise >> 9;
    noise ^= noise << 8;
    return (uint8_t)noise;
}

static uint8_t ring_space(const ring_t *ring)
{
    return (uint8_t)((ring->tail - ring->head - 1u) & (RING_SIZE - 1u));
}

static void ring_put(ring_t *ring, uint8_t byte)
{
    ring->data[ring->head] = byte;
    ring->head = (ring->head + 1u) % RING_SIZE;
}

static bool ring_get(ring_t *ring, uint8_t *byte)
{
    if (ring->head == ring->tail) {
        return false;
    }
    *byte = ring->data[ring->tail];
    ring->tail = (ring->tail + 1u) % RING_SIZE;
    return true;
}

static packet_t *packet_alloc(void)
{
    packet_t *packet = free_packets;

    if (packet != NULL) {
        free_packets = packet->next;
        packet->next = NULL;
    }
    return packet;
}

static void packet_free(packet_t *packet)
{
    packet->next = free_packets;
    free_packets = packet;
}

static void queue_push(queue_t *queue, packet_t *packet)
{
    packet->next = NULL;
    if (queue->last != NULL) {
        queue->last->next = packet;
    } else {
        queue->first = packet;
    }
    queue->last = packet;
    queue->count++;
}

static packet_t *queue_pop(queue_t *queue)
{
    packet_t *packet = queue->first;

    queue->first = packet->next;
    if (queue->first == NULL) {
        queue->last = NULL;
    }
    queue->count--;
    return packet;
}

static void fletcher_reset(fletcher_t *sum)
{
    sum->a = 0x5Au;
    sum->b = 0u;
}

static void fletcher_add(fletcher_t *sum, uint8_t byte)
{
    sum->a += byte;
    sum->b += sum->a;
}

static void put_escaped(ring_t *ring, uint8_t byte)
{
    if (byte == FLAG_BYTE || byte == ESCAPE_BYTE) {
        ring_put(ring, ESCAPE_BYTE);
        ring_put(ring, byte ^ ESCAPE_XOR);
    } else {
        ring_put(ring, byte);
    }
}

static void put_summed(ring_t *ring, fletcher_t *sum, uint8_t byte)
{
    fletcher_add(sum, byte);
    put_escaped(ring, byte);
}

static link_status_t send_frame(link_t *link, frame_kind_t kind, uint8_t seq, const uint8_t *data,
                                uint8_t length)
{
    fletcher_t sum;
    size_t i;

    if (ring_space(&link->tx) < 2u * (length + 5u) + 1u) {
        return LINK_BUSY;
    }
    fletcher_reset(&sum);
    ring_put(&link->tx, FLAG_BYTE);
    put_summed(&link->tx, &sum, (uint8_t)kind);
    put_summed(&link->tx, &sum, seq);
    put_summed(&link->tx, &sum, length);
    for (i = 0; i < length; i++) {
        put_summed(&link->tx, &sum, data[i]);
    }
    put_escaped(&link->tx, sum.a);
    put_escaped(&link->tx, sum.b);
    return LINK_OK;
}

static link_status_t link_write(link_t *link, const void *data, uint8_t length)
{
    packet_t *packet;

    if (link->waiting.count >= WINDOW) {
        return LINK_BUSY;
    }
    packet = packet_alloc();
    if (packet == NULL) {
        return LINK_NO_MEMORY;
    }
    packet->kind = FRAME_DATA;
    packet->length = length;
    memcpy(packet->payload, data, length);
    queue_push(&link->waiting, packet);
    return LINK_OK;
}

// Frees every packet before the one that the other station expects next.
static void acknowledge(link_t *link, uint8_t expected)
{
    while (link->unacked.first != NULL &&
           ((expected - link->unacked.first->seq - 1u) & SEQ_MASK) < WINDOW) {
        packet_t *packet = queue_pop(&link->unacked);

        if (link->resend == packet) {
            link->resend = packet->next;
        }
        packet_free(packet);
        link->timer = RETRY_TICKS;
    }
}

static void handle_frame(link_t *link, const packet_t *packet)
{
    switch (packet->kind) {
    case FRAME_DATA:
        if (packet->seq == link->expected_seq) {
            link->expected_seq = (link->expected_seq + 1u) & SEQ_MASK;
            link->stats.delivered++;
            link->stats.bytes += packet->length;
            link->deliver(link, packet->payload, packet->length);
        }
        link->reply = FRAME_ACK;
        break;
    case FRAME_NAK:
        acknowledge(link, packet->seq);
        link->resend = link->unacked.first;
        break;
    case FRAME_ACK:
        acknowledge(link, packet->seq);
        break;
    default:
        link->stats.rejected++;
        break;
    }
}

static void reject_frame(link_t *link)
{
    link->stats.rejected++;
    link->reply = FRAME_NAK;
    link->rx.state = RX_HUNT;
}

static void link_receive(link_t *link, uint8_t byte)
{
    receiver_t *rx = &link->rx;

    if (byte == FLAG_BYTE) {
        rx->state = RX_KIND;
        rx->escaped = false;
        fletcher_reset(&rx->sum);
        return;
    }
    if (byte == ESCAPE_BYTE) {
        rx->escaped = true;
        return;
    }
    if (rx->escaped) {
        byte ^= ESCAPE_XOR;
        rx->escaped = false;
    }
    if (rx->state < RX_SUM_A) {
        fletcher_add(&rx->sum, byte);
    }

    switch (rx->state) {
    case RX_HUNT:
        break;
    case RX_KIND:
        rx->packet->kind = byte;
        rx->state = RX_SEQ;
        break;
    case RX_SEQ:
        rx->packet->seq = byte;
        rx->state = RX_LENGTH;
        break;
    case RX_LENGTH:
        if (byte > MAX_PAYLOAD) {
            reject_frame(link);
            break;
        }
        rx->packet->length = byte;
        rx->index = 0u;
        rx->state = (byte != 0u) ? RX_PAYLOAD : RX_SUM_A;
        break;
    case RX_PAYLOAD:
        rx->packet->payload[rx->index++] = byte;
        if (rx->index == rx->packet->length) {
            rx->state = RX_SUM_A;
        }
        break;
    case RX_SUM_A:
        if (byte == rx->sum.a) {
            rx->state = RX_SUM_B;
        } else {
            reject_frame(link);
        }
        break;
    case RX_SUM_B:
        if (byte == rx->sum.b) {
            handle_frame(link, rx->packet);
            rx->state = RX_HUNT;
        } else {
            reject_frame(link);
        }
        break;
    }
}

static link_status_t send_packet(link_t *link, const packet_t *packet)
{
    return send_frame(link, FRAME_DATA, packet->seq, packet->payload, packet->length);
}

static void link_poll(link_t *link)
{
    if (link->reply != 0u &&
        send_frame(link, (frame_kind_t)link->reply, link->expected_seq, NULL, 0u) == LINK_OK) {
        link->reply = 0u;
    }
    if (link->unacked.count > 0u && --link->timer == 0u) {
        link->resend = link->unacked.first;
        link->timer = RETRY_TICKS;
    }

    if (link->resend != NULL) {
        if (send_packet(link, link->resend) == LINK_OK) {
            link->resend = link->resend->next;
            link->stats.resent++;
        }
    } else if (link->waiting.count > 0u && link->unacked.count < WINDOW) {
        link->waiting.first->seq = link->next_seq;
        if (send_packet(link, link->waiting.first) == LINK_OK) {
            link->next_seq = (link->next_seq + 1u) & SEQ_MASK;
            queue_push(&link->unacked, queue_pop(&link->waiting));
            link->timer = RETRY_TICKS;
            link->stats.sent++;
        }
    }
}

static void link_init(link_t *link, deliver_fn deliver)
{
    memset(link, 0, sizeof(*link));
    link->rx.packet = packet_alloc();
    link->deliver = deliver;
}

// Moves a few bytes down the line, and now and then damages one.
static void carry(link_t *from, link_t *to)
{
    uint8_t budget = 8u;
    uint8_t damage = next_noise();
    uint8_t byte;

    while (budget-- > 0u && ring_get(&from->tx, &byte)) {
        if (damage == budget) {
            byte ^= 0x10u;
        }
        link_receive(to, byte);
    }
}

// The device answers each request with its bytes reversed.
static void device_deliver(link_t *link, const uint8_t *data, uint8_t length)
{
    uint8_t answer[MAX_PAYLOAD];
    uint8_t i;

    for (i = 0u; i < length; i++) {
        answer[i] = data[length - 1u - i];
    }
    (void)link_write(link, answer, length);
}

static void host_deliver(link_t *link, const uint8_t *data, uint8_t length)
{
    BENCH_SCREEN[log_column++] = link->expected_seq;
    while (length-- > 0u) {
        digest = (uint16_t)(digest << 1) + *data++ + (digest >> 15);
    }
}

static void host_request(void)
{
    uint8_t message[MAX_PAYLOAD];
    uint8_t length = 4u + (next_noise() & 15u);
    uint8_t value = next_noise();
    uint8_t i;

    for (i = 0u; i < length; i++) {
        message[i] = value;
        value += 37u;
    }
    (void)link_write(&host, message, length);
}

static uint16_t summarise(const stats_t *stats)
{
    return stats->sent + (stats->resent << 4) + (stats->delivered << 8) + stats->rejected +
           (uint16_t)stats->bytes;
}

int main(void)
{
    uint16_t tick;
    packet_t *packet;

    noise = bench_seed + 0x232u;
    for (packet = pool; packet != pool + POOL_SIZE; packet++) {
        packet_free(packet);
    }
    link_init(&host, host_deliver);
    link_init(&device, device_deliver);

    for (tick = 0u; tick < RUN_TICKS; tick++) {
        if (host.waiting.count == 0u) {
            host_request();
        }
        link_poll(&host);
        carry(&host, &device);
        link_poll(&device);
        carry(&device, &host);
    }
    digest += summarise(&host.stats) ^ summarise(&device.stats);
    return BENCH_VERDICT(digest, 0xF4C5, 0xE631);
}
