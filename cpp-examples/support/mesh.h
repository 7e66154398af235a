// A triangle mesh in the two arrays that a MeshInterface points to.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "vec.h"

namespace example {

// Laid out as OPCODE's IndexedTriangle is. The corners run counter-clockwise when seen from outside.
using Face = std::array<uint32_t, 3>;

struct Bounds {
    Vec low, high;

    Vec centre() const { return (low + high) * 0.5f; }
    Vec half_size() const { return (high - low) * 0.5f; }
    float radius() const { return length(half_size()); }
};

struct Mesh {
    std::vector<Vec> vertices;
    std::vector<Face> triangles;

    void add_triangle(uint32_t a, uint32_t b, uint32_t c) { triangles.push_back(Face{{a, b, c}}); }

    Vec corner(size_t triangle, size_t which) const { return vertices[triangles[triangle][which]]; }

    // The point that a ray hit's face, u and v stand for.
    Vec point_on(size_t triangle, float u, float v) const {
        return corner(triangle, 0) * (1 - u - v) + corner(triangle, 1) * u + corner(triangle, 2) * v;
    }

    // Along the triangle's normal, and as long as its area is large.
    Vec area_vector(size_t triangle) const {
        const Vec first = corner(triangle, 0);
        return cross(corner(triangle, 1) - first, corner(triangle, 2) - first) * 0.5f;
    }

    // Every triangle is as likely as any other.
    Vec surface_point(Random& random) const {
        const size_t triangle = size_t(random.next() % triangles.size());
        const float u = random.between(0, 1), v = random.between(0, 1);
        return u + v > 1 ? point_on(triangle, 1 - u, 1 - v) : point_on(triangle, u, v);
    }

    Bounds bounds() const {
        Bounds box{vertices.at(0), vertices.at(0)};
        for (Vec vertex : vertices) box = {lowest(box.low, vertex), highest(box.high, vertex)};
        return box;
    }

    // Scales the mesh about `centre`, and moves that point to the origin.
    void rescale(Vec centre, float scale) {
        for (Vec& vertex : vertices) vertex = (vertex - centre) * scale;
    }
};

}  // namespace example
