// Starting the library, which is optional, and what happens when memory runs out.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_ABORT_H)
#define OPCODE_ICE_ABORT_H

namespace Opcode {

/// Runs when memory runs out. It may throw or end the program. If it returns, the operation fails.
typedef void (*OPCODE_AbortHandler)();

/// Sets the abort handler of the whole process, or removes it. Everything works without this call.
inline bool InitOpcode(OPCODE_AbortHandler handler = nullptr) {
    opc_set_abort_handler(handler);
    return true;
}

/// There is nothing to release.
inline bool CloseOpcode() { return true; }

namespace OpcImpl {

OPCODE_COLD inline void CallAbortHandler() {
    if (const OPCODE_AbortHandler handler = opc_get_abort_handler()) handler();
}

/// Fails as `new` does, for an operation that has no way to return false.
[[noreturn]] OPCODE_COLD inline void FailForLackOfMemory() {
    CallAbortHandler();
#if OPCODE_HAS_EXCEPTIONS
    throw std::bad_alloc();
#else
    abort();
#endif
}

}  // namespace OpcImpl
}  // namespace Opcode

/// Calls the abort handler, and ends the program if that returns.
[[noreturn]] inline void IceAbort() {
    Opcode::OpcImpl::CallAbortHandler();
    abort();
}

#endif
