// Hands a Mesh to OPCODE, and converts between the examples' maths types and OPCODE's.
#pragma once

#include <stdexcept>
#include <utility>

#include "Opcode.h"
#include "mesh.h"

namespace example {

inline IceMaths::Point point(Vec v) { return IceMaths::Point(v.x, v.y, v.z); }

// OPCODE multiplies row vectors, so each axis is a row and the translation is the last.
inline IceMaths::Matrix4x4 matrix(const Pose& pose) {
    const Vec x = pose.axis[0], y = pose.axis[1], z = pose.axis[2], at = pose.origin;
    return IceMaths::Matrix4x4(x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, at.x, at.y, at.z, 1);
}

// The mesh is not copied, so it must outlive the interface.
inline void point_at(Opcode::MeshInterface& mesh_interface, const Mesh& mesh) {
    mesh_interface.SetNbTriangles(udword(mesh.triangles.size()));
    mesh_interface.SetNbVertices(udword(mesh.vertices.size()));
    mesh_interface.SetPointers(reinterpret_cast<const IceMaths::IndexedTriangle*>(mesh.triangles.data()),
                               reinterpret_cast<const IceMaths::Point*>(mesh.vertices.data()));
}

// A mesh with its model. The model points to the interface and that to the mesh, so a Body stays where it is.
struct Body {
    Mesh mesh;
    Opcode::MeshInterface mesh_interface;
    Opcode::Model model;

    explicit Body(Mesh source, bool quantized = false) : mesh(std::move(source)) {
        point_at(mesh_interface, mesh);
        Opcode::OPCODECREATE create;
        create.mIMesh = &mesh_interface;
        create.mQuantized = quantized;
        if (!model.Build(create)) throw std::runtime_error("the model could not be built");
    }
    Body(const Body&) = delete;
    Body& operator=(const Body&) = delete;
};

}  // namespace example
