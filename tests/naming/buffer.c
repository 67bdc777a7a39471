#include <fcntl.h>
#include <unistd.h>

struct record { char tag; int length, flags, checksum; };

int main(void) {
    struct record record;
    record.tag = 1, record.length = 2;
    return write(open("/dev/null", O_WRONLY), &record, sizeof record) < 0;
}
