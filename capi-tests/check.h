/* The checks that every C and C++ test program uses. End main with `return report();`. */
#ifndef OPCODE_TESTS_CHECK_H
#define OPCODE_TESTS_CHECK_H

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "opcode_c.h"

static int checks_passed, checks_failed;

static inline bool record(bool holds, const char* text, const char* file, int line) {
    if (!holds) printf("%s:%d: failed: %s\n", file, line, text);
    ++*(holds ? &checks_passed : &checks_failed);
    return holds;
}

#define CHECK(...) record((__VA_ARGS__) ? true : false, #__VA_ARGS__, __FILE__, __LINE__)

/* The call fails with this status, and with a message that contains these words. */
#define CHECK_REFUSED(call, status, words) CHECK((call) == (status) && strstr(opc_last_error(), words))

static inline bool close_to(double a, double b) { return fabs(a - b) <= 1e-4; }

static inline int report(void) {
    printf("%d passed, %d failed\n", checks_passed, checks_failed);
    return checks_failed != 0 || checks_passed == 0;
}

#endif
