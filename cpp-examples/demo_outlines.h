// The shapes of the demo's queries, as lines to draw over the picture.
#pragma once

#include "demo_stage.h"

namespace demo {

struct Line {
    Vec from, to;
};
using Outline = std::vector<Line>;

// The twelve edges between eight corners, whose numbers differ in one bit along an edge.
inline Outline edges_between(const std::array<Vec, 8>& corners) {
    Outline outline;
    for (size_t i = 0; i < 8; ++i)
        for (size_t bit = 1; bit < 8; bit *= 2)
            if (!(i & bit)) outline.push_back({corners[i], corners[i | bit]});
    return outline;
}

// The corners of a box whose +z end is `taper` times as wide as its -z end.
inline std::array<Vec, 8> corners_of(const Pose& pose, Vec half_size, float taper = 1) {
    std::array<Vec, 8> corners;
    for (size_t i = 0; i < 8; ++i) {
        const float width = i & 4 ? taper : 1;
        corners[i] = pose.place(half_size * Vec{i & 1 ? width : -width, i & 2 ? width : -width, i & 4 ? 1.0f : -1.0f});
    }
    return corners;
}

// From centre + x towards centre + y, for this share of a full turn.
inline void add_arc(Outline& outline, Vec centre, Vec x, Vec y, float share) {
    constexpr int STEPS = 32;
    auto at = [&](int step) {
        const float angle = FULL_TURN * share * float(step) / STEPS;
        return centre + x * std::cos(angle) + y * std::sin(angle);
    };
    for (int step = 0; step < STEPS; ++step) outline.push_back({at(step), at(step + 1)});
}

// A circle that faces the camera, lifted towards it so that a surface through `centre` does not hide it.
inline Outline ring_around(Vec centre, float radius, const Camera& camera) {
    Outline outline;
    add_arc(outline, centre + unit(camera.eye() - centre) * radius, camera.pose.axis[0] * radius,
            camera.pose.axis[1] * radius, 1);
    return outline;
}

// A capsule's silhouette, and a ring around each end. With both ends at one place it is a sphere's.
inline Outline capsule_outline(Vec a, Vec b, float radius, const Camera& camera) {
    const Vec along = length(b - a) > 0 ? b - a : camera.pose.rotate({0, 1, 0.4f});
    const Pose view = facing(a, camera.eye() - a, along);
    const Vec side = view.axis[0] * radius, tip = view.axis[1] * radius, depth = unit(cross(side, along)) * radius;
    Outline outline{{a + side, b + side}, {a - side, b - side}};
    add_arc(outline, a, side, -tip, 0.5f);
    add_arc(outline, b, side, tip, 0.5f);
    for (Vec end : {a, b}) add_arc(outline, end, side, depth, 1);
    return outline;
}

}  // namespace demo
