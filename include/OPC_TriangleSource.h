// Queries on bare trees, and the way of 1.2, in which each collider is told where the triangles are.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_TRIANGLE_SOURCE_H)
#define OPCODE_TRIANGLE_SOURCE_H

namespace Opcode {

namespace OpcImpl {

/// A pointer to a model of 1.2 or to any of the four classic trees. It may be null.
struct ModelOrTree {
    ModelOrTree(const AABBOptimizedTree* tree) : model(), target(tree ? tree->AsTarget() : Target()) {}
#ifdef OPCODE_API_1_2
    ModelOrTree(const OPCODE_Model* of)
        : model(of), target{of ? of->Native() : nullptr, nullptr, of && of->AsTarget().is_packed} {}
#endif

    const BaseModel* model;
    Target target;
};

}  // namespace OpcImpl

#ifdef OPCODE_API_1_2

/// Points `triangle` at the corners of a triangle. They need only last until the next call.
typedef void (*OPC_CALLBACK)(udword triangle_index, VertexPointers& triangle, udword user_data);

/// The same, with user data that is wide enough for an address.
typedef void (*OPC_ADDRESS_CALLBACK)(udword triangle_index, VertexPointers& triangle, uintptr_t user_data);

namespace OpcImpl {

/// A collider's triangles: arrays or a callback, whichever was set last. Null removes them.
class TriangleSource {
public:
    TriangleSource() {
        mMesh.SetNbTriangles(OPC_UNKNOWN_COUNT);
        mMesh.SetNbVertices(OPC_UNKNOWN_COUNT);
    }

    void SetPointers(const IndexedTriangle* faces, const Point* verts) {
        SetCallback(nullptr, nullptr, 0);
        mHasArrays = mMesh.SetPointers(faces, verts);
    }

    void SetCallback(OPC_CALLBACK narrow, OPC_ADDRESS_CALLBACK wide, uintptr_t user_data) {
        mNarrow = narrow;
        mWide = wide;
        mUserData = user_data;
        mHasArrays = false;
    }

    /// These triangles, or `otherwise` if there are none.
    const MeshInterface* Or(const MeshInterface* otherwise) {
        if (mHasArrays) return &mMesh;
        if (!mNarrow && !mWide) return otherwise;
        mMesh.SetCallback(&Relay, this);  // Here and not before, since the collider may have been copied.
        return &mMesh;
    }

private:
    static void Relay(udword index, VertexPointers& triangle, void* self) {
        const TriangleSource& source = *static_cast<const TriangleSource*>(self);
        if (source.mWide) return source.mWide(index, triangle, source.mUserData);
        if (source.mNarrow) return source.mNarrow(index, triangle, static_cast<udword>(source.mUserData));
        // The callback has removed itself in mid query, so the remaining triangles are nowhere.
        static const Point nowhere(NAN, NAN, NAN);
        triangle.Vertex[0] = triangle.Vertex[1] = triangle.Vertex[2] = &nowhere;
    }

    MeshInterface mMesh;
    OPC_CALLBACK mNarrow = nullptr;
    OPC_ADDRESS_CALLBACK mWide = nullptr;
    uintptr_t mUserData = 0;
    bool mHasArrays = false;
};

}  // namespace OpcImpl

// Declares a collider's SetPointers and SetCallback, with a suffix to their names. The last is a template so that it
// gives way to the one before where the two types are the same.
#define OPCODE_TRIANGLE_SETTERS(suffix, source)                                                                      \
    void SetPointers##suffix(const IndexedTriangle* faces, const Point* verts) { source.SetPointers(faces, verts); } \
    void SetCallback##suffix(OPC_CALLBACK callback, udword data) { source.SetCallback(callback, nullptr, data); }    \
    template <class = void> void SetCallback##suffix(OPC_ADDRESS_CALLBACK callback, uintptr_t data) {                \
        source.SetCallback(nullptr, callback, data);                                                                 \
    }

#endif

}  // namespace Opcode

#endif
