// Where a mesh's triangles are.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_MESH_INTERFACE_H)
#define OPCODE_MESH_INTERFACE_H

namespace Opcode {

/// The corners of one triangle.
struct VertexPointers {
    const Point* Vertex[3];

    /// Whether the triangle looks counter-clockwise from `source`.
    bool BackfaceCulling(const Point& source) {
        return (((*Vertex[1] - *Vertex[0]) ^ (*Vertex[2] - *Vertex[0])) | (source - *Vertex[0])) >= 0.0f;
    }
};

/// The corners of one triangle, and their indices.
struct VertexPointersEx {
    VertexPointers vp;
    dTriIndex Index[3];
};

/// Room for a triangle's corners, when they have to be converted from doubles.
typedef Point ConversionArea[3];

/// Points `triangle` at the corners of a triangle. They need only last until the next call.
typedef void (*RequestCallback)(udword triangle_index, VertexPointers& triangle, void* user_data);
typedef void (*RequestExCallback)(udword triangle_index, VertexPointersEx& triangle, void* user_data);

namespace Detail {
class MeshReading;
struct MeshAccess;
}

/// Describes the caller's triangles, as arrays or as a callback, whichever was set last. It owns nothing.
class MeshInterface {
public:
    MeshInterface() : mMesh(), mCallback(), mUserData(), mExCallback(), mExUserData(), mUsesCallback(false) {
        mMesh.index_format = sizeof(dTriIndex) == 2 ? OPC_INDEX_U16 : OPC_INDEX_U32;
        SetStrides();
    }

    udword GetNbTriangles() const { return mMesh.triangle_count; }
    udword GetNbVertices() const { return mMesh.vertex_count; }
    void SetNbTriangles(udword nb) { mMesh.triangle_count = nb; }
    void SetNbVertices(udword nb) { mMesh.vertex_count = nb; }

    /// Returns false, and changes nothing, if either is null.
    bool SetPointers(const IndexedTriangle* tris, const Point* verts) {
        if (!tris || !verts) return false;
        mMesh.triangles = tris;
        mMesh.vertices = verts;
        mUsesCallback = false;
        return true;
    }
    const IndexedTriangle* GetTris() const { return static_cast<const IndexedTriangle*>(mMesh.triangles); }
    const Point* GetVerts() const { return static_cast<const Point*>(mMesh.vertices); }

    /// The bytes from one triangle, and one vertex, to the next. Returns false if either is too small.
    bool SetStrides(udword tri_stride = sizeof(IndexedTriangle), udword vertex_stride = sizeof(Point)) {
        if (tri_stride < 3 * sizeof(dTriIndex) || vertex_stride < sizeof(Point)) return false;
        mMesh.triangle_stride = tri_stride;
        mMesh.vertex_stride = vertex_stride;
        return true;
    }
    udword GetTriStride() const { return mMesh.triangle_stride; }
    udword GetVertexStride() const { return mMesh.vertex_stride; }

    /// Whether the vertices are floats, or else doubles.
    void SetSingle(bool value) { mMesh.vertex_format = value ? OPC_VERTEX_FLOAT : OPC_VERTEX_DOUBLE; }

    /// The callback runs only on the thread that builds or queries. Returns false, and changes nothing, if it is null.
    bool SetCallback(RequestCallback callback, void* user_data) {
        if (!callback) return false;
        mCallback = callback;
        mUserData = user_data;
        mUsesCallback = true;
        return true;
    }
    RequestCallback GetCallback() const { return mCallback; }
    void* GetUserData() const { return mUserData; }

    /// A callback for GetExTriangle alone, or null.
    bool SetExCallback(RequestExCallback callback, void* user_data) {
        mExCallback = callback;
        mExUserData = user_data;
        return true;
    }
    RequestExCallback GetExCallback() const { return mExCallback; }
    void* GetExUserData() const { return mExUserData; }

    /// Points `vp` at a triangle's corners. Doubles are converted into `vc`.
    void GetTriangle(VertexPointers& vp, udword index, ConversionArea vc) const {
        if (mUsesCallback) return mCallback(index, vp, mUserData);
        const IndexedTriangle& triangle = TriangleAt(index);
        for (int corner = 0; corner < 3; corner++) vp.Vertex[corner] = VertexAt(triangle.mVRef[corner], vc[corner]);
    }

    /// The same. Converted doubles last until this thread's next call.
    void GetTriangle(VertexPointers& vp, udword index) const {
        static thread_local float converted[9];
        GetTriangle(vp, index, reinterpret_cast<Point*>(converted));
    }

    /// The same, with the indices. Returns false if they are unknown, as they are to a plain callback.
    bool GetExTriangle(VertexPointersEx& vpe, udword index, ConversionArea vc) const {
        if (mUsesCallback && mExCallback) return mExCallback(index, vpe, mExUserData), true;
        GetTriangle(vpe.vp, index, vc);
        if (!mUsesCallback) memcpy(vpe.Index, TriangleAt(index).mVRef, sizeof vpe.Index);
        return !mUsesCallback;
    }

    /// Whether it has triangles, vertices and somewhere to read them from.
    bool IsValid() const { return GetNbTriangles() && GetNbVertices() && (mUsesCallback || (GetTris() && GetVerts())); }

private:
    friend class Detail::MeshReading;
    friend struct Detail::MeshAccess;

    const IndexedTriangle& TriangleAt(udword index) const {
        const char* bytes = static_cast<const char*>(mMesh.triangles) + size_t(index) * mMesh.triangle_stride;
        return *reinterpret_cast<const IndexedTriangle*>(bytes);
    }

    const Point* VertexAt(udword index, Point& converted) const {
        const char* bytes = static_cast<const char*>(mMesh.vertices) + size_t(index) * mMesh.vertex_stride;
        if (mMesh.vertex_format == OPC_VERTEX_FLOAT) return reinterpret_cast<const Point*>(bytes);
        double wide[3];
        memcpy(wide, bytes, sizeof wide);
        return &converted.Set(wide[0], wide[1], wide[2]);
    }

    opc_mesh mMesh;
    RequestCallback mCallback;
    void* mUserData;
    RequestExCallback mExCallback;
    void* mExUserData;
    bool mUsesCallback;
};

namespace Detail {

/// A MeshInterface as the library sees it, for the length of one call. What its callback throws goes to the carrier.
class MeshReading {
public:
    MeshReading(const MeshInterface& source, ExceptionCarrier& carrier) : mSource(source), mCarrier(carrier) {
        if (!source.mUsesCallback) return;
        mWithCallback = source.mMesh;
        mWithCallback.callback = &Fetch;
        mWithCallback.user_data = this;
    }
    MeshReading(const MeshReading&) = delete;
    MeshReading& operator=(const MeshReading&) = delete;

    const opc_mesh* Get() const { return mSource.mUsesCallback ? &mWithCallback : &mSource.mMesh; }

private:
    static bool Fetch(uint32_t index, opc_point* corners, void* self) noexcept {
        const MeshReading& reading = *static_cast<const MeshReading*>(self);
        return reading.mCarrier.Run([&] {
            VertexPointers triangle;
            reading.mSource.mCallback(index, triangle, reading.mSource.mUserData);
            for (int corner = 0; corner < 3; corner++) memcpy(&corners[corner], triangle.Vertex[corner], sizeof(Point));
        });
    }

    const MeshInterface& mSource;
    ExceptionCarrier& mCarrier;
    opc_mesh mWithCallback;
};

}  // namespace Detail

}  // namespace Opcode

#endif
