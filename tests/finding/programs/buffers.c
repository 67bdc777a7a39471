/* Buffers with several causes, which go to write(). */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE = 8 << 20 };

struct pixel {
    char red, green, blue, alpha;
};

static int fd;

static void one_byte_in_a_long_stretch(void) {
    char *image = malloc(LARGE);  // ORIGIN image
    char *version = malloc(1);    // ORIGIN version
    char *checksum = malloc(100); // ORIGIN checksum
    memcpy(image + 3000005, version, 1);
    memcpy(image + LARGE - 2, checksum + 50, 2);
    write(fd, image, LARGE); // USE stretch
}

static void one_byte_in_a_long_copy(void) {
    char *image = malloc(LARGE), *copy = calloc(LARGE, 1);
    char *version = malloc(1);
    memcpy(copy, image, LARGE);
    memcpy(copy + 5000002, version, 1);
    write(fd, copy, LARGE); // USE copy
}

static void one_member_of_one_element(void) {
    enum { COUNT = 100000 };
    struct pixel *pixels = malloc(COUNT * sizeof *pixels);
    for (int i = 0; i < COUNT; i++) {
        pixels[i].red = pixels[i].green = 0;
        if (i != COUNT - 7)
            pixels[i].blue = 0;
    }
    write(fd, pixels, COUNT * sizeof *pixels); // USE pixels
}

static void many_sources(void) {
    char joined[18];
    joined[0] = *(char *)malloc(1);
    joined[1] = *(char *)malloc(1);
    joined[2] = *(char *)malloc(1);
    joined[3] = *(char *)malloc(1);
    joined[4] = *(char *)malloc(1);
    joined[5] = *(char *)malloc(1);
    joined[6] = *(char *)malloc(1);
    joined[7] = *(char *)malloc(1);
    joined[8] = *(char *)malloc(1);
    joined[9] = *(char *)malloc(1);
    joined[10] = *(char *)malloc(1);
    joined[11] = *(char *)malloc(1);
    joined[12] = *(char *)malloc(1);
    joined[13] = *(char *)malloc(1);
    joined[14] = *(char *)malloc(1);
    joined[15] = *(char *)malloc(1);
    joined[16] = *(char *)malloc(1);
    joined[17] = *(char *)malloc(1);
    write(fd, joined, sizeof joined); // USE many
}

int main(void) {
    fd = open("/dev/null", O_WRONLY);
    one_byte_in_a_long_stretch();
    one_byte_in_a_long_copy();
    one_member_of_one_element();
    many_sources();
}
