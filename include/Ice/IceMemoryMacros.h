// Filling, copying and freeing memory. All global.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_MEMORY_MACROS_H)
#define OPCODE_ICE_MEMORY_MACROS_H

// windows.h has these four as macros of the same meaning.
#ifndef ZeroMemory
inline void ZeroMemory(void* dest, size_t size) { memset(dest, 0, size); }
#endif
#ifndef FillMemory
inline void FillMemory(void* dest, size_t size, ubyte value) { memset(dest, value, size); }
#endif
#ifndef CopyMemory
inline void CopyMemory(void* dest, const void* source, size_t size) { memcpy(dest, source, size); }
#endif
#ifndef MoveMemory
inline void MoveMemory(void* dest, const void* source, size_t size) { memmove(dest, source, size); }
#endif

inline void StoreDwords(udword* dest, udword count, udword value) {
    for (udword i = 0; i < count; i++) dest[i] = value;
}

#define SIZEOFOBJECT sizeof(*this)

// Each frees what a pointer holds, and makes it null. They are blocks, as some callers write no semicolon after them.
#define DELETESINGLE(pointer) { delete (pointer); (pointer) = nullptr; }
#define DELETEARRAY(pointer) { delete[] (pointer); (pointer) = nullptr; }
#ifndef SAFE_RELEASE
#define SAFE_RELEASE(pointer) { if (pointer) (pointer)->Release(); (pointer) = nullptr; }
#endif
#define SAFE_DESTRUCT(pointer) { if (pointer) (pointer)->SelfDestruct(); (pointer) = nullptr; }

#define CHECKALLOC(pointer) { if (!(pointer)) return false; }

#endif
