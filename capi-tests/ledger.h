/* An allocator that counts its blocks, and refuses when it is told to. It is for one thread at a time. */
#ifndef OPCODE_TESTS_LEDGER_H
#define OPCODE_TESTS_LEDGER_H

#include <stdlib.h>

#include "opcode_c.h"

typedef struct ledger {
    long requests, live_blocks;
    /* The number of the request to refuse, from 1, and whether to refuse all that follow it too. 0 refuses none. */
    long refused_request;
    bool stays_empty;
} ledger;

/* Blocks are at odd addresses, since an allocator may return any. */
static inline void* ledger_allocate(size_t size, void* user_data) {
    ledger* books = (ledger*)user_data;
    const long past = ++books->requests - books->refused_request;
    const bool refused = books->refused_request && (past == 0 || (past > 0 && books->stays_empty));
    char* block = refused ? NULL : (char*)malloc(size + 1);
    books->live_blocks += block != NULL;
    return block ? block + 1 : NULL;
}

static inline void ledger_release(void* block, void* user_data) {
    ((ledger*)user_data)->live_blocks--;
    free((char*)block - 1);
}

static inline void refuse_request(ledger* books, long number, bool stays_empty) {
    books->requests = 0;
    books->refused_request = number;
    books->stays_empty = stays_empty;
}

#endif
