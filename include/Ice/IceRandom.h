// Simple random numbers.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_RANDOM_H)
#define OPCODE_ICE_RANDOM_H

namespace IceCore {

// The C library's generator, from 0 to RAND_MAX.
inline void SRand(udword seed) { srand(seed); }
inline udword Rand() { return static_cast<udword>(rand()); }

/// From 0 to 1, both included.
inline float UnitRandomFloat() { return static_cast<float>(Rand()) * ONE_OVER_RAND_MAX; }

/// A linear congruential generator, which gives the same numbers on every platform.
class BasicRandom {
public:
    BasicRandom(udword seed = 0) : mState(seed) {}

    void SetSeed(udword seed) { mState = seed; }
    udword GetCurrentValue() const { return mState; }

    /// Steps to the next value, and returns it.
    udword Randomize() { return mState = mState * 2147001325u + 715136305u; }

private:
    udword mState;
};

/// A number below `count`, or 0 if that is 0. The generator is shared, so this is for one thread at a time.
inline udword GetRandomIndex(udword count) {
    static BasicRandom generator(42);
    return count ? generator.Randomize() % count : 0;
}

}  // namespace IceCore

#endif
