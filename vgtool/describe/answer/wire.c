#include "answer/wire.h"

#include <stdio.h>

#include "naming/protocol.h"

static const char *unread, *question_end;
static FILE *answer;
static char *answer_bytes;
static size_t answer_size;

static void require(bool condition) {
    if (!condition)
        exit(EXIT_FAILURE);
}

bool wire_receive(void) {
    uint64_t size;
    if (fread(&size, sizeof size, 1, stdin) != 1)
        return false;
    require(size <= PROTOCOL_MAX_MESSAGE_BYTES);
    char *question = scratch(size + 1);
    require(fread(question, 1, size, stdin) == size);
    unread = question;
    question_end = question + size;
    answer = open_memstream(&answer_bytes, &answer_size);
    require(answer != NULL);
    return true;
}

void wire_take(void *item, size_t size) {
    require(size <= (size_t)(question_end - unread));
    memcpy(item, unread, size);
    unread += size;
}

uint64_t wire_take_number(void) {
    uint64_t number;
    wire_take(&number, sizeof number);
    return number;
}

size_t wire_take_count(void) {
    uint64_t count = wire_take_number();
    require(count <= (size_t)(question_end - unread));
    return count;
}

const char *wire_take_string(void) {
    const char *string = unread;
    unread += strlen(string) + 1;
    require(unread <= question_end);
    return *string != '\0' ? string : NULL;
}

void wire_put(const void *item, size_t size) {
    assert(answer != NULL);
    fwrite(item, 1, size, answer);
}

void wire_put_number(uint64_t number) {
    wire_put(&number, sizeof number);
}

void wire_put_string(const char *string) {
    string = string != NULL ? string : "";
    wire_put(string, strlen(string) + 1);
}

void wire_send(void) {
    require(fclose(answer) == 0);
    uint64_t size = answer_size;
    fwrite(&size, sizeof size, 1, stdout);
    fwrite(answer_bytes, 1, size, stdout);
    require(fflush(stdout) == 0);
    free(answer_bytes);
    answer = NULL;
}
