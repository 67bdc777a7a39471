#include "trace/python_lines.h"

typedef struct {
    const UChar *next, *end;
} Cursor;

/* Gives 0 past the end. */
static UInt read_byte(Cursor *cursor) {
    return cursor->next < cursor->end ? *cursor->next++ : 0;
}

/* Six bits to a byte, the lowest first. */
static UInt read_unsigned(Cursor *cursor) {
    UInt value = 0, byte = 0x40;
    for (UInt shift = 0; (byte & 0x40) != 0 && shift < 32; shift += 6) {
        byte = read_byte(cursor);
        value |= (byte & 0x3F) << shift;
    }
    return value;
}

static Long read_signed(Cursor *cursor) {
    UInt value = read_unsigned(cursor);
    return value & 1 ? -(Long)(value >> 1) : value >> 1;
}

/* Pairs of a length in bytes of code and a step in lines. */
static void locate_line(Cursor cursor, Long line, Long offset, PythonFrame *frame) {
    enum { NO_LINE = -128 };
    while (cursor.next < cursor.end) {
        offset -= read_byte(&cursor);
        Int step = (Int)(read_byte(&cursor) ^ 0x80) - 0x80;
        line += step == NO_LINE ? 0 : step;
        if (offset < 0) {
            frame->line = step == NO_LINE || line < 0 ? 0 : (UInt)line;
            return;
        }
    }
}

/* An entry's first byte has its form in bits 3 to 6, and in bits 0 to 2 its number of 2-byte code units less 1. */
enum { FORM_ONE_LINE = 10, FORM_NO_COLUMNS = 13, FORM_LONG = 14, FORM_NOWHERE = 15 };

static void locate_span(Cursor cursor, Long line, Long offset, PythonFrame *frame) {
    while (cursor.next < cursor.end) {
        UInt first = read_byte(&cursor), form = first >> 3 & 15;
        Long more_lines = 0, column = -1, end_column = -1;
        if (form < FORM_ONE_LINE) {
            UInt second = read_byte(&cursor);
            column = 8 * form + (second >> 4 & 7);
            end_column = column + (second & 15);
        } else if (form < FORM_NO_COLUMNS) {
            line += form - FORM_ONE_LINE;
            column = read_byte(&cursor);
            end_column = read_byte(&cursor);
        } else if (form != FORM_NOWHERE) {
            line += read_signed(&cursor);
        }
        if (form == FORM_LONG) {
            more_lines = read_unsigned(&cursor);
            column = (Long)read_unsigned(&cursor) - 1;
            end_column = (Long)read_unsigned(&cursor) - 1;
        }
        offset -= 2 * ((first & 7) + 1);
        if (offset >= 0)
            continue;
        frame->line = form == FORM_NOWHERE || line < 0 ? 0 : (UInt)line;
        if (frame->line > 0 && column >= 0 && end_column >= 0) {
            frame->column = (UInt)column;
            frame->end_line = (UInt)(line + more_lines);
            frame->end_column = (UInt)end_column;
        }
        return;
    }
}

void python_lines_locate(const LineTable *table, Int offset, PythonFrame *frame) {
    Cursor cursor = {table->bytes, table->bytes + table->size};
    if (offset < 0)
        frame->line = (UInt)table->first_line; /* the frame has not started */
    else if (table->has_columns)
        locate_span(cursor, table->first_line, offset, frame);
    else
        locate_line(cursor, table->first_line, offset, frame);
}
