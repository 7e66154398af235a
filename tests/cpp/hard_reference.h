// The brute force of the hard cases, in long doubles.

#ifndef OPCODE_TESTS_HARD_REFERENCE_H
#define OPCODE_TESTS_HARD_REFERENCE_H

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "Opcode.h"

namespace {

// Whether a triangle, or a pair, has to be reported.
enum Verdict { kMustNot, kEither, kMust };

typedef long double Real;
struct Vec {
    Real x, y, z;
};
typedef std::array<Vec, 3> Tri;

Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec operator*(Vec a, Real s) { return {a.x * s, a.y * s, a.z * s}; }
Real dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
Real norm(Vec a) { return std::sqrt(dot(a, a)); }
Vec unit(Vec a) { return norm(a) > 0 ? a * (1 / norm(a)) : a; }
Vec wide(const Point& p) { return {p.x, p.y, p.z}; }
Point narrow(Vec v) { return Point(float(v.x), float(v.y), float(v.z)); }
Vec normalOf(const Tri& t) { return unit(cross(t[1] - t[0], t[2] - t[0])); }  // Zero if no area.

Real pointToSegment(Vec p, Vec a, Vec b) {
    const Vec d = b - a;
    const Real s = dot(d, d) > 0 ? dot(p - a, d) / dot(d, d) : 0;
    return norm(a + d * std::min<Real>(1, std::max<Real>(0, s)) - p);
}

Real segmentToSegment(Vec p, Vec q, Vec a, Vec b) {
    Real best =
        std::min({pointToSegment(p, a, b), pointToSegment(q, a, b), pointToSegment(a, p, q), pointToSegment(b, p, q)});
    const Vec n = cross(q - p, b - a);
    if (dot(n, n) > 0) {
        const Real s = dot(cross(a - p, b - a), n) / dot(n, n);
        if (s > 0 && s < 1) best = std::min(best, pointToSegment(p + (q - p) * s, a, b));
    }
    return best;
}

Real segmentToEdges(Vec p, Vec q, const Tri& t) {
    return std::min(
        {segmentToSegment(p, q, t[0], t[1]), segmentToSegment(p, q, t[1], t[2]), segmentToSegment(p, q, t[2], t[0])});
}

bool overFace(Vec p, const Tri& t) {
    const Vec n = normalOf(t);
    for (int i = 0; i < 3; i++)
        if (!(dot(cross(t[(i + 1) % 3] - t[i], p - t[i]), n) > 0)) return false;
    return true;
}

// Does pq pass through the face, with both ends and all three edges more than `clear` away?
bool pierces(Vec p, Vec q, const Tri& t, Real clear) {
    const Real hp = dot(p - t[0], normalOf(t)), hq = dot(q - t[0], normalOf(t));
    if (std::min(hp, hq) >= -clear || std::max(hp, hq) <= clear) return false;
    return overFace(p + (q - p) * (hp / (hp - hq)), t) && segmentToEdges(p, q, t) > clear;
}

Real segmentToTriangle(Vec p, Vec q, const Tri& t) {
    if (pierces(p, q, t, 0)) return 0;
    Real best = segmentToEdges(p, q, t);
    for (Vec end : {p, q})
        if (overFace(end, t)) best = std::min(best, std::fabs(dot(end - t[0], normalOf(t))));
    return best;
}

struct HalfSpace {
    Vec n;
    Real d;
};  // Inside is n.p + d <= 0, as in the planes collider.

// Is anything left of the triangle after clipping it to the half-spaces, each moved out by `grow`?
bool survivesClipping(const Tri& t, const std::vector<HalfSpace>& sides, Real grow) {
    std::vector<Vec> polygon(t.begin(), t.end()), kept;
    for (const HalfSpace& s : sides) {
        kept.clear();
        for (size_t i = 0; i < polygon.size(); i++) {
            const Vec a = polygon[i], b = polygon[(i + 1) % polygon.size()];
            const Real ha = dot(s.n, a) + s.d - grow, hb = dot(s.n, b) + s.d - grow;
            if (ha <= 0) kept.push_back(a);
            if ((ha <= 0) != (hb <= 0)) kept.push_back(a + (b - a) * (ha / (ha - hb)));
        }
        polygon.swap(kept);
    }
    return !polygon.empty();
}

}  // namespace

#endif
