/* Compresses a picture with libjpeg-turbo, plainly and progressively, and reads it back. */
#include <stdio.h>
#include <stdlib.h>

#include "jpeglib.h"

enum { SIDE = 24 };

static unsigned long compress(unsigned char **file, boolean is_progressive) {
    struct jpeg_compress_struct writer;
    struct jpeg_error_mgr errors;
    unsigned long size = 0;
    writer.err = jpeg_std_error(&errors);
    jpeg_create_compress(&writer);
    jpeg_mem_dest(&writer, file, &size);
    writer.image_width = writer.image_height = SIDE;
    writer.input_components = 3;
    writer.in_color_space = JCS_RGB;
    jpeg_set_defaults(&writer);
    if (is_progressive)
        jpeg_simple_progression(&writer);
    jpeg_start_compress(&writer, TRUE);
    for (int y = 0; y < SIDE; y++) {
        JSAMPLE row[3 * SIDE];
        for (int x = 0; x < 3 * SIDE; x++)
            row[x] = (JSAMPLE)(x * y);
        jpeg_write_scanlines(&writer, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    return size;
}

static void decompress(const unsigned char *file, unsigned long size) {
    struct jpeg_decompress_struct reader;
    struct jpeg_error_mgr errors;
    reader.err = jpeg_std_error(&errors);
    jpeg_create_decompress(&reader);
    jpeg_mem_src(&reader, file, size);
    jpeg_read_header(&reader, TRUE);
    jpeg_start_decompress(&reader);
    for (int y = 0; y < SIDE; y++) {
        JSAMPLE row[3 * SIDE];
        jpeg_read_scanlines(&reader, (JSAMPROW[]){row}, 1);
        printf("%d\n", row[y]);
    }
    jpeg_finish_decompress(&reader);
    jpeg_destroy_decompress(&reader);
}

int main(void) {
    for (boolean is_progressive = FALSE; is_progressive <= TRUE; is_progressive++) {
        unsigned char *file = NULL;
        unsigned long size = compress(&file, is_progressive);
        decompress(file, size);
        free(file);
    }
    return 0;
}
