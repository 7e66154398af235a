// Vectors, poses and random numbers for the examples and benchmarks, free of any collision library.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace example {

// In radians. OPCODE has taken the name PI.
constexpr float FULL_TURN = 6.28318530718f;

// Laid out as OPCODE's Point is.
struct Vec {
    float x, y, z;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator-(Vec a) { return {-a.x, -a.y, -a.z}; }
inline Vec operator*(Vec a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline float length(Vec a) { return std::sqrt(dot(a, a)); }
inline Vec lowest(Vec a, Vec b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
inline Vec highest(Vec a, Vec b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
inline Vec mix(Vec a, Vec b, float share) { return a + (b - a) * share; }
inline float clamp(float value, float low, float high) { return std::min(std::max(value, low), high); }

// A vector with no length stays as it is.
inline Vec unit(Vec a) {
    const float size = length(a);
    return size > 0 ? a * (1 / size) : a;
}

// A rigid placement: the local point p lands on axis[0] * p.x + axis[1] * p.y + axis[2] * p.z + origin.
struct Pose {
    Vec axis[3];
    Vec origin;

    Vec rotate(Vec p) const { return axis[0] * p.x + axis[1] * p.y + axis[2] * p.z; }
    Vec place(Vec p) const { return rotate(p) + origin; }
};

inline Pose upright_at(Vec origin) { return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, origin}; }

// The pose whose z axis is along `direction`, and whose y axis is as near to `up` as that allows.
inline Pose facing(Vec origin, Vec direction, Vec up) {
    const Vec z = unit(direction);
    Vec side = cross(unit(up), z);
    if (length(side) < 1e-3f) side = cross(std::fabs(z.x) < 0.5f ? Vec{1, 0, 0} : Vec{0, 1, 0}, z);
    const Vec x = unit(side);
    return {{x, cross(z, x), z}, origin};
}

// SplitMix64: the same numbers with every compiler and standard library.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint64_t next() {
        uint64_t z = (state_ += 0x9e3779b97f4a7c15ull);
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ull;
        z = (z ^ (z >> 27)) * 0x94d049bb133111ebull;
        return z ^ (z >> 31);
    }

    float between(float low, float high) { return low + (high - low) * float(next() >> 40) / float(1 << 24); }

    Vec in_ball() {
        for (;;) {
            const Vec v{between(-1, 1), between(-1, 1), between(-1, 1)};
            if (dot(v, v) <= 1 && dot(v, v) > 1e-3f) return v;
        }
    }

    Vec direction() { return unit(in_ball()); }

    Pose pose_at(Vec origin) {
        const Vec forward = direction();
        return facing(origin, forward, direction());
    }

private:
    uint64_t state_;
};

}  // namespace example
