// Cuts a polygon into triangles, whether it is convex or not.
#pragma once

#include "mesh.h"

namespace example {

using Position = std::array<double, 3>;

// A polygon seen along the axis nearest to its normal, from the side on which it runs counter-clockwise.
class FlatPolygon {
public:
    FlatPolygon(const std::vector<Position>& positions, const uint32_t* corners, size_t count) {
        auto offset = [&](size_t corner, size_t axis) {
            return positions[corners[corner]][axis % 3] - positions[corners[0]][axis % 3];
        };
        double normal[3] = {0, 0, 0};
        for (size_t axis = 0; axis < 3; ++axis)
            for (size_t i = 2; i < count; ++i)
                normal[axis] +=
                    offset(i - 1, axis + 1) * offset(i, axis + 2) - offset(i - 1, axis + 2) * offset(i, axis + 1);
        size_t axis = std::fabs(normal[1]) > std::fabs(normal[0]) ? 1 : 0;
        if (std::fabs(normal[2]) > std::fabs(normal[axis])) axis = 2;
        const double mirror = normal[axis] < 0 ? -1 : 1;
        for (size_t i = 0; i < count; ++i) points_.push_back({{offset(i, axis + 1), mirror * offset(i, axis + 2)}});
    }

    // Positive if the path through the three corners turns left.
    double turn(size_t a, size_t b, size_t c) const {
        const Point &p = points_[a], &q = points_[b], &r = points_[c];
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
    }

    // The triangle's own corners do not count, since the cut that leads to a hole passes them twice.
    bool covers(size_t a, size_t b, size_t c, size_t corner) const {
        const Point& p = points_[corner];
        if (p == points_[a] || p == points_[b] || p == points_[c]) return false;
        return turn(a, b, corner) >= 0 && turn(b, c, corner) >= 0 && turn(c, a, corner) >= 0;
    }

private:
    using Point = std::array<double, 2>;
    std::vector<Point> points_;
};

// Adds count - 2 triangles that keep the polygon's winding, by clipping ears: corners that turn left and cover no
// other. A convex polygon becomes a fan around its first corner.
inline void add_polygon(Mesh& mesh, const std::vector<Position>& positions, const uint32_t* corners, size_t count) {
    if (count == 3) return mesh.add_triangle(corners[0], corners[1], corners[2]);
    const FlatPolygon flat(positions, corners, count);
    std::vector<size_t> before(count), after(count), dents;
    for (size_t i = 0; i < count; ++i) {
        before[i] = (i + count - 1) % count;
        after[i] = (i + 1) % count;
        if (flat.turn(before[i], i, after[i]) <= 0) dents.push_back(i);
    }
    // A triangle that covers any corner covers one that does not turn left, so only those are tried.
    auto is_ear = [&](size_t tip) {
        auto is_covered = [&](size_t dent) { return flat.covers(before[tip], tip, after[tip], dent); };
        return flat.turn(before[tip], tip, after[tip]) > 0 && std::none_of(dents.begin(), dents.end(), is_covered);
    };
    size_t tip = 1, refused = 0;
    for (size_t left = count; left >= 3; tip = after[tip]) {
        // What crosses itself or has no area runs out of ears. Once every corner has been refused, any will do.
        if (left > 3 && refused < left) {
            refused = is_ear(tip) ? 0 : refused + 1;
            if (refused > 0) continue;
        }
        mesh.add_triangle(corners[before[tip]], corners[tip], corners[after[tip]]);
        after[before[tip]] = after[tip];
        before[after[tip]] = before[tip];
        --left;
    }
}

}  // namespace example
