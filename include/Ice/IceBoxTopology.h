// How the corners, edges and faces of a box are numbered, for AABB and OBB.

#ifndef OPCODE_H
#include "../Opcode.h"
#elif !defined(OPCODE_ICE_BOX_TOPOLOGY_H)
#define OPCODE_ICE_BOX_TOPOLOGY_H

namespace Opcode {
namespace OpcImpl {

/// Corners 0 to 3 go round the face of least z, from the least corner along x first. Corners 4 to 7 are above them.
class BoxTopology {
public:
    typedef IceMaths::Point Point;

    /// Built on first use.
    static const BoxTopology& Get() {
        static const BoxTopology topology;
        return topology;
    }

    /// A corner of the box from -1 to 1.
    static Point Corner(udword index) {
        return Point((index + 1) & 2 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1);
    }

    /// A closed path of corners. The first is repeated after the last.
    struct Outline {
        sbyte corners[7];
        sbyte count;
    };

    const udword edges[24] = {0, 1, 1, 2, 2, 3, 3, 0, 7, 6, 6, 5, 5, 4, 4, 7, 1, 5, 6, 2, 3, 7, 4, 0};
    Point corner_normals[8];
    Point edge_normals[12];
    Outline outlines[64];  ///< By the set of faces in view: bits 0 to 5 are -x, +x, -y, +y, -z and +z.

private:
    BoxTopology() {
        for (udword i = 0; i < 8; i++) corner_normals[i] = Corner(i) * INVSQRT3;
        for (int i = 0; i < 12; i++)
            edge_normals[i] = (Corner(edges[2 * i]) + Corner(edges[2 * i + 1])) * (INVSQRT2 / 2);
        for (int faces = 0; faces < 64; faces++) outlines[faces] = Trace(faces);
    }

    /// Follows the border of a set of faces counter-clockwise, from its lowest corner.
    static Outline Trace(int faces_in_view) {
        Outline outline = {{-1, -1, -1, -1, -1, -1, -1}, 0};
        const bool has_opposite_faces = (faces_in_view & faces_in_view >> 1 & 0x15) != 0;
        if (faces_in_view == 0 || has_opposite_faces) return outline;

        const int faces[6][4] = {{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 3, 2, 1}, {4, 5, 6, 7}};
        bool leads[8][8] = {};
        for (int face = 0; face < 6; face++)
            for (int i = 0; i < 4; i++)
                leads[faces[face][i]][faces[face][(i + 1) % 4]] = (faces_in_view >> face & 1) != 0;

        // An edge between two faces in view is walked both ways. The others are the border.
        sbyte next[8] = {}, first = 0;
        for (sbyte from = 7; from >= 0; from--)
            for (sbyte to = 0; to < 8; to++)
                if (leads[from][to] && !leads[to][from]) next[first = from] = to;

        outline.corners[0] = first;
        for (int i = 1; i < 7 && outline.count == 0; i++) {
            outline.corners[i] = next[outline.corners[i - 1]];
            if (outline.corners[i] == first) outline.count = static_cast<sbyte>(i);
        }
        return outline;
    }
};

/// Writes the six outward planes of a box, in the order +x, -x, +y, -y, +z, -z of its axes.
inline bool ComputeBoxPlanes(const IceMaths::Point& center, const IceMaths::Point& extents,
                             const IceMaths::Matrix3x3& axes, IceMaths::Plane* planes) {
    if (!planes) return false;
    for (int face = 0; face < 6; face++) {
        const IceMaths::Point normal = face % 2 ? -axes[face / 2] : axes[face / 2];
        planes[face].Set(center + normal * extents[face / 2], normal);
    }
    return true;
}

/// The half sizes of the least box along the axes that holds a box turned by `rotation`.
inline IceMaths::Point RotatedExtents(const IceMaths::Point& extents, IceMaths::Matrix3x3 rotation) {
    for (auto& row : rotation.m)
        for (float& element : row) element = fabsf(element);
    return extents * rotation;
}

}  // namespace OpcImpl
}  // namespace Opcode

#endif
