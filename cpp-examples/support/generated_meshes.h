// Meshes made from formulas, so that the examples and benchmarks need no files. Y is up.
// Where a function takes a number of triangles, its mesh has about that many.
#pragma once

#include "mesh.h"

namespace example {

// How a surface's last column and row join its first.
enum class Wrap { None, Columns, Both };

// Adds the columns by rows quads between the points `at(column, row)`. They face along (next column) x (next row).
template <class Surface>
void add_surface(Mesh& mesh, uint32_t columns, uint32_t rows, Wrap wrap, Surface at) {
    const uint32_t first = uint32_t(mesh.vertices.size());
    const uint32_t across = columns + (wrap == Wrap::None), along = rows + (wrap != Wrap::Both);
    for (uint32_t row = 0; row < along; ++row)
        for (uint32_t column = 0; column < across; ++column) mesh.vertices.push_back(at(column, row));
    auto index = [&](uint32_t column, uint32_t row) { return first + row % along * across + column % across; };
    for (uint32_t row = 0; row < rows; ++row)
        for (uint32_t column = 0; column < columns; ++column) {
            mesh.add_triangle(index(column, row), index(column + 1, row), index(column + 1, row + 1));
            mesh.add_triangle(index(column, row), index(column + 1, row + 1), index(column, row + 1));
        }
}

// Adds the cube from -1 to 1, with cells by cells quads a side, and each of its points p moved to `shape(p)`.
// Neighbouring sides have vertices of their own, at exactly the same places.
template <class Shape>
void add_shaped_cube(Mesh& mesh, uint32_t cells, Shape shape) {
    auto coordinate = [&](uint32_t step) { return (2 * float(step) - float(cells)) / float(cells); };
    for (int axis = 0; axis < 3; ++axis)
        for (bool positive : {false, true})
            add_surface(mesh, cells, cells, Wrap::None, [&](uint32_t column, uint32_t row) {
                float p[3];
                p[axis] = positive ? 1.0f : -1.0f;
                p[(axis + 1) % 3] = coordinate(positive ? column : row);
                p[(axis + 2) % 3] = coordinate(positive ? row : column);
                return shape(Vec{p[0], p[1], p[2]});
            });
}

inline void add_box(Mesh& mesh, const Pose& pose, Vec half_size) {
    add_shaped_cube(mesh, 1, [&](Vec p) { return pose.place(p * half_size); });
}

// The n for which triangles_per_cell * n * n is nearest to `triangles`, and at least `fewest`.
inline uint32_t cells_for(size_t triangles, double triangles_per_cell, uint32_t fewest = 1) {
    return std::max(fewest, uint32_t(std::lround(std::sqrt(double(triangles) / triangles_per_cell))));
}

// 12 triangles around the origin.
inline Mesh box(Vec half_size) {
    Mesh mesh;
    add_box(mesh, upright_at({0, 0, 0}), half_size);
    return mesh;
}

// Unit squares that cover 0 <= x, z <= cells at the heights `height(x, z)`, facing up.
// The square with its low corner at (x, z) is the triangles 2 * (x * cells + z) and the next.
template <class Height>
Mesh height_field(uint32_t cells, Height height) {
    Mesh mesh;
    add_surface(mesh, cells, cells, Wrap::None, [&](uint32_t z, uint32_t x) {
        return Vec{float(x), height(float(x), float(z)), float(z)};
    });
    return mesh;
}

inline Mesh flat_ground(uint32_t cells) {
    return height_field(cells, [](float, float) { return 0.0f; });
}

// Rolling ground.
inline Mesh terrain(size_t triangles) {
    return height_field(cells_for(triangles, 2), [](float x, float z) {
        return 12 * std::sin(x * 0.021f) * std::cos(z * 0.017f) + 1.5f * std::sin(x * 0.23f + z * 0.19f);
    });
}

// A ring around the y axis.
inline Mesh torus(size_t triangles, float radius, float tube_radius) {
    const uint32_t sides = cells_for(triangles, 4, 3), steps = 2 * sides;
    Mesh mesh;
    add_surface(mesh, steps, sides, Wrap::Both, [&](uint32_t step, uint32_t side) {
        const float along = FULL_TURN * float(step) / float(steps);
        const float around = FULL_TURN * float(side) / float(sides);
        const float reach = radius + tube_radius * std::cos(around);
        return Vec{reach * std::sin(along), tube_radius * std::sin(around), reach * std::cos(along)};
    });
    return mesh;
}

// A trefoil knot of twisted rope, facing along z, with a radius of about 1.
inline Mesh knot(size_t triangles) {
    auto spine = [](float t) {
        return Vec{std::sin(t) + 2 * std::sin(2 * t), 2 * std::cos(2 * t) - std::cos(t), -1.1f * std::sin(3 * t)};
    };
    const uint32_t sides = cells_for(triangles, 14, 3), steps = 7 * sides;
    Mesh mesh;
    add_surface(mesh, sides, steps, Wrap::Both, [&](uint32_t side, uint32_t step) {
        const float along = FULL_TURN * float(step) / float(steps);
        const float around = FULL_TURN * float(side) / float(sides);
        const Pose ring = facing(spine(along), spine(along + 0.01f) - spine(along - 0.01f), {0, 0, 1});
        const float thickness = 0.6f + 0.045f * std::cos(5 * around + 21 * along);
        return ring.place(Vec{std::cos(around), std::sin(around), 0} * thickness) * 0.28f;
    });
    return mesh;
}

// Like a scan: a closed, lumpy shape of even triangles, with a radius of about 1.
inline Mesh blob(size_t triangles) {
    Random random(7);
    std::vector<Vec> waves;
    for (int i = 0; i < 16; ++i) waves.push_back(random.direction() * (2.5f * std::pow(1.17f, float(i))));
    Mesh mesh;
    add_shaped_cube(mesh, cells_for(triangles, 12), [&](Vec p) {
        const Vec angles = p * (FULL_TURN / 8);
        const Vec outward = unit({std::tan(angles.x), std::tan(angles.y), std::tan(angles.z)});
        float swell = 0;
        for (Vec wave : waves) swell += 0.42f * std::sin(dot(wave, outward) + wave.x) / length(wave);
        return outward * std::exp(swell) * Vec{1, 0.85f, 0.7f};
    });
    return mesh;
}

// Like a CAD part: a gear wheel with a hub and a bore, all flat faces and sharp edges, with a radius of 1.
inline Mesh gear(size_t triangles) {
    // The cross-section, as radius and height. The teeth stand on whatever lies beyond the radius 0.75.
    const Vec outline[] = {{0.2f, -0.3f, 0},  {0.38f, -0.3f, 0}, {0.38f, -0.06f, 0}, {0.7f, -0.06f, 0},
                           {0.75f, -0.2f, 0}, {0.88f, -0.2f, 0}, {0.88f, 0.2f, 0},   {0.75f, 0.2f, 0},
                           {0.7f, 0.06f, 0},  {0.38f, 0.06f, 0}, {0.38f, 0.45f, 0},  {0.2f, 0.45f, 0}};
    const uint32_t edges = 12, teeth = 16, cuts = cells_for(triangles, 2 * edges * 3 * teeth), steps = 3 * teeth * cuts;
    Mesh mesh;
    add_surface(mesh, steps, edges * cuts, Wrap::Both, [&](uint32_t step, uint32_t row) {
        const Vec at = mix(outline[row / cuts], outline[(row / cuts + 1) % edges], float(row % cuts) / float(cuts));
        const float angle = FULL_TURN * float(step) / float(steps);
        const float phase = float(step % (3 * cuts)) / float(3 * cuts);
        const float tooth = clamp(6 * std::fabs(phase - 0.5f) - 1, 0, 1);
        const float reach = at.x + 0.92f * tooth * std::max(0.0f, at.x - 0.75f);
        return Vec{reach * std::sin(angle), at.y, reach * std::cos(angle)};
    });
    return mesh;
}

// Like a game level: floors, walls, pillars and slanting beams, whose long triangles overlap and share few vertices.
inline Mesh level(size_t triangles) {
    const size_t boxes = std::max<size_t>(1, triangles / 12);
    const float reach = 3 * std::sqrt(float(boxes));
    Random random(11);
    Mesh mesh;
    add_box(mesh, upright_at({0, -0.5f, 0}), {reach + 12, 0.5f, reach + 12});
    for (size_t i = 1; i < boxes; ++i) {
        const Vec at{random.between(-reach, reach), random.between(2, 14), random.between(-reach, reach)};
        const float span = random.between(4, 20), heading = random.between(0, FULL_TURN);
        const Vec slant{std::sin(heading), random.between(-0.4f, 0.4f), std::cos(heading)};
        const Pose standing = upright_at({at.x, at.y / 2, at.z});
        switch (i % 6) {
            case 0: add_box(mesh, standing, {span, at.y / 2, 0.3f}); break;
            case 1: add_box(mesh, standing, {0.3f, at.y / 2, span}); break;
            case 2: add_box(mesh, standing, {0.7f, at.y / 2, 0.7f}); break;
            case 3: add_box(mesh, upright_at(at), {span / 2, 0.3f, 12 - span / 2}); break;
            default: add_box(mesh, facing(at, slant, {0, 1, 0}), {0.5f, 0.4f, span});
        }
    }
    return mesh;
}

}  // namespace example
