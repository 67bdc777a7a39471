/* Run with --pool-fn=pool_take:0. */
#include "expect.h"
#include <fcntl.h>
#include <undefgrind.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

namespace net { struct Packet { char kind; int length; long checksum; }; }
typedef struct { short left, right; } frame_t;
net::Packet a_packet;
frame_t a_frame;

static char pool[4096] __attribute__((aligned(16)));
static size_t used;
extern "C" APART void *pool_take(size_t size) { return pool + (used += size) - size; }
INLINED void *annotated_take(size_t size) {
    void *chunk = pool + (used += size) - size;
    VALGRIND_MALLOCLIKE_BLOCK(chunk, size, 0, 0);
    return chunk;
}
APART void *annotated_apart(size_t size) { return annotated_take(size); }

APART void labels() {
    char *one = static_cast<char *>(malloc(16));
    undefgrind_label(one, 16, "request", "net::Packet");
    USE(one[4]); // variable=request type=net::Packet field=net::Packet::length
    char *many = static_cast<char *>(malloc(40));
    undefgrind_label(many, 40, "audio", "frame_t");
    USE(many[14]); // variable=audio type=frame_t[10] field=frame_t::right index=3
    char *numbers = static_cast<char *>(malloc(40));
    undefgrind_label(numbers, 40, "gains", "double");
    USE(numbers[16]); // variable=gains type=double[5] index=2
    char *short_name = static_cast<char *>(malloc(16));
    undefgrind_label(short_name, 16, "reply", "struct Packet");
    USE(short_name[8]); // field=net::Packet::checksum
    char *unknown = static_cast<char *>(malloc(16));
    undefgrind_label(unknown, 16, "mystery", "NoSuchType");
    USE(unknown[8]); // variable=mystery field= offset=8
}

APART void pools() {
    frame_t *frames = static_cast<frame_t *>(pool_take(opaque(8) * sizeof(frame_t))); // ORIGIN
    escape(frames);
    USE(frames[5].left); // variable=frames field=frame_t::left index=5
    net::Packet *packet = static_cast<net::Packet *>(annotated_apart(sizeof *packet)); // ORIGIN
    escape(packet);
    USE(packet->length); // variable=packet field=net::Packet::length
}

int main() {
    labels();
    pools();
}
