/* Makes one call, and compares what arrived with what was sent. A young compiler may have to
   build this, so it keeps to the plainest C. */
#include <stdio.h>
#include <string.h>

union db_slot db_value[DB_SLOTS], db_sent[DB_SLOTS], db_received[DB_SLOTS];
db_function db_entry;

/* A call is made in two rounds, and the second inverts every bit of every value.
   No leftover in a register or on the stack can be right in both. */
static union db_slot db_sent_first[DB_SLOTS], db_received_first[DB_SLOTS];

#define DB_MOST_LINES 8

/* Where a value's byte of the given significance is stored. */
static int db_place(int byte, int size) {
    int one = 1;
    return *(char *)&one ? byte : size - 1 - byte;
}

static int db_is_x87(void) {
    static union db_slot one;
    one.as_long_double = 1;
    return one.bytes[7] == 0x80 && one.bytes[9] == 0x3f;
}

/* A field's name starts with a letter for its type. */
static int db_size(const char *field) {
    switch (field[0]) {
    case 'l': return sizeof(long);
    case 'q': return sizeof(long long);
    case 'p': return sizeof(void *);
    case 'f': return sizeof(float);
    case 'd': return sizeof(double);
    case 'L': return db_is_x87() ? 10 : sizeof(long double);
    default: return sizeof(int);
    }
}

static void db_choose_value(const char *field, int slot, int round) {
    unsigned char *bytes = db_value[slot].bytes;
    unsigned state = slot + 1;
    int size = db_size(field), byte;
    for (byte = 0; byte < size; byte++) {
        state = (state ^ (state >> 13)) * 2654435761u + 1;
        bytes[byte] = state >> 24;
    }
    /* Neither this exponent nor its inverse makes a NaN. */
    if (strchr("fdL", field[0])) bytes[db_place(size - 1, size)] = 0x3f;
    for (byte = 0; round && byte < size; byte++) bytes[byte] = ~bytes[byte];
    if (size == 10) bytes[7] |= 0x80;
}

static void db_clear_stack(void) {
    char below[4096];
    char *volatile start = below;
    memset(start, 0x5a, sizeof below);
}

static void db_make_call(const char **fields, db_function caller) {
    int round, slot;
    for (round = 0; round < 2; round++) {
        for (slot = 0; fields[slot]; slot++) db_choose_value(fields[slot], slot, round);
        memcpy(db_sent, db_value, slot * sizeof(union db_slot));
        memset(db_received, 0xee, slot * sizeof(union db_slot));
        db_clear_stack();
        caller();
        if (round == 1) break;
        memcpy(db_sent_first, db_sent, slot * sizeof(union db_slot));
        memcpy(db_received_first, db_received, slot * sizeof(union db_slot));
    }
}

/* Whether what arrived in one field is what was sent in another, or in the same. */
static int db_matches(const char **fields, int received, int sent) {
    int size = db_size(fields[received]);
    return size == db_size(fields[sent])
        && memcmp(&db_sent_first[sent], &db_sent[sent], size) != 0
        && memcmp(&db_received_first[received], &db_sent_first[sent], size) == 0
        && memcmp(&db_received[received], &db_sent[sent], size) == 0;
}

/* Bits that came from no sent value may be part of an address, so they are never printed. */
static void db_print_field(const char **fields, int slot) {
    int size = db_size(fields[slot]), digit, other;
    printf("  %s: sent 0x", fields[slot] + 2);
    for (digit = size - 1; digit >= 0; digit--)
        printf("%02x", db_sent_first[slot].bytes[db_place(digit, size)]);
    printf(", received 0x");
    for (digit = 2 * size - 1; digit >= 0; digit--) {
        int place = db_place(digit / 2, size), shift = digit % 2 * 4;
        int first = db_received_first[slot].bytes[place];
        int second = db_received[slot].bytes[place];
        int wrong = (first ^ db_sent_first[slot].bytes[place])
            | (second ^ db_sent[slot].bytes[place]);
        int known = ((first ^ second) | ~wrong) >> shift & 15;
        if (known == 15) printf("%x", first >> shift & 15);
        else printf("?");
    }
    for (other = 0; fields[other]; other++) {
        if (size > 4 && db_matches(fields, slot, other)) {
            printf(", which was sent as %s", fields[other] + 2);
            break;
        }
    }
    printf("\n");
}

static int db_wrong_fields(const char **fields, int prints) {
    int wrong = 0, slot;
    for (slot = 0; fields[slot]; slot++) {
        if (db_matches(fields, slot, slot)) continue;
        if (prints && wrong < DB_MOST_LINES) db_print_field(fields, slot);
        wrong++;
    }
    if (prints && wrong > DB_MOST_LINES) printf("  and %d more fields\n", wrong - DB_MOST_LINES);
    return wrong;
}
