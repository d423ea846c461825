/* The subject calls itself. */
void db_clear_registers(void) {}

/* If the subject gets this wrong, the fault lies in no call. */
static const char *db_copied_fields[] = {"i first", "i second", 0};
static void db_copy_without_a_call(void) {
    db_sent[0].as_int = db_value[0].as_int;
    db_received[0].as_int = db_value[0].as_int;
    db_received[1].as_int = db_value[0].as_int;
}

/* Where the stack starts is chance, and must not decide whether an over-aligned value arrives.
   So each call is made from two places, 16 bytes apart. */
static int db_call_from_high(int call) {
    volatile char room[16];
    db_make_call(db_fields[call], db_subject[2 * call]);
    room[0] = db_wrong_fields(db_fields[call], 0) > 0;
    return room[0];
}
static int db_call_from_low(int call) {
    volatile char room[32];
    db_make_call(db_fields[call], db_subject[2 * call]);
    room[0] = db_wrong_fields(db_fields[call], 0) > 0;
    return room[0];
}

int main(void) {
    int call, status = 0;
    db_make_call(db_copied_fields, db_copy_without_a_call);
    if (db_matches(db_copied_fields, 0, 0) && db_wrong_fields(db_copied_fields, 0) == 1)
        printf("the driver works\n");
    else
        printf("the subject has miscompiled the driver\n");
    fflush(stdout);
    for (call = 0; call < db_calls; call++) {
        int (*volatile make)(int) = db_call_from_high;
        int is_wrong;
        db_entry = db_subject[2 * call + 1];
        is_wrong = make(call);
        if (!is_wrong) {
            make = db_call_from_low;
            is_wrong = make(call);
        }
        /* Again, so that both rounds find the same leftovers. */
        if (is_wrong) make(call);
        printf("call %d: the subject calls itself: %s\n", call, is_wrong ? "wrong" : "ok");
        db_wrong_fields(db_fields[call], 1);
        fflush(stdout);
        status |= is_wrong;
    }
    printf("end\n");
    return status;
}
