// Where a mesh's triangles are.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_MESH_INTERFACE_H)
#define OPCODE_MESH_INTERFACE_H

namespace Opcode {

/// The corners of one triangle.
struct VertexPointers {
    const Point* Vertex[3];
#ifdef OPCODE_TRIANGLE_MATERIAL
    udword MatIdx;  ///< The triangle's mMatIdx, or 0 if its stride leaves no room for one.
#endif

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

/// How triangles are listed. There is only one way.
enum MeshInterfaceType { MESH_TRIANGLE };

namespace OpcImpl {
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
        if (HasWiderIndices()) mMesh.index_format = OPC_INDEX_U16, mMesh.triangle_stride = sizeof(IndexedTriangle);
        mMesh.triangles = tris;
        mMesh.vertices = verts;
        mUsesCallback = false;
        return true;
    }
    /// Null for a WorldMesh's own copy where dTriIndex has 16 bits, since the copy's indices have 32.
    const IndexedTriangle* GetTris() const {
        return HasWiderIndices() ? nullptr : static_cast<const IndexedTriangle*>(mMesh.triangles);
    }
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

    void SetInterfaceType(MeshInterfaceType) {}
    MeshInterfaceType GetInterfaceType() const { return MESH_TRIANGLE; }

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

    /// Points `vp` at a triangle's corners. Doubles are converted into `vc`. A vertex past the count is NaN.
    void GetTriangle(VertexPointers& vp, udword index, ConversionArea vc) const {
        if (mUsesCallback) return mCallback(index, vp, mUserData);
        for (int corner = 0; corner < 3; corner++) vp.Vertex[corner] = VertexAt(IndexAt(index, corner), vc[corner]);
#ifdef OPCODE_TRIANGLE_MATERIAL
        vp.MatIdx = GetTris() && mMesh.triangle_stride >= sizeof(IndexedTriangle) ? TriangleAt(index).mMatIdx : 0;
#endif
    }

    /// The same. Converted doubles last until this thread's next call.
    void GetTriangle(VertexPointers& vp, udword index) const {
        static thread_local float converted[9];
        GetTriangle(vp, index, reinterpret_cast<Point*>(converted));
    }

    /// The same, with the indices. Returns false if they are unknown, as to a plain callback, or do not fit.
    bool GetExTriangle(VertexPointersEx& vpe, udword index, ConversionArea vc) const {
        if (mUsesCallback && mExCallback) return mExCallback(index, vpe, mExUserData), true;
        GetTriangle(vpe.vp, index, vc);
        if (mUsesCallback) return false;
        for (int corner = 0; corner < 3; corner++) {
            vpe.Index[corner] = static_cast<dTriIndex>(IndexAt(index, corner));
            if (vpe.Index[corner] != IndexAt(index, corner)) return false;
        }
        return true;
    }

    /// Whether it has triangles, vertices and somewhere to read them from.
    bool IsValid() const {
        return GetNbTriangles() && GetNbVertices() && (mUsesCallback || (mMesh.triangles && mMesh.vertices));
    }

    /// Counts the triangles that name one vertex twice, or whose callback gives one address twice.
    udword CheckTopology() const {
        udword degenerate = 0;
        for (udword index = 0; index < GetNbTriangles() && (mUsesCallback || mMesh.triangles); index++)
            degenerate += mUsesCallback ? RepeatsAnAddress(index) : RepeatsAnIndex(index);
        return degenerate;
    }

    /// Reorders the caller's array, so that triangle i is what triangle permutation[i] was. Returns false, and changes
    /// nothing, with a callback or a list that does not fit the mesh.
    bool RemapClient(udword nb_indices, const dTriIndex* permutation) const {
        if (mUsesCallback || !GetTris() || !permutation || !nb_indices || nb_indices != GetNbTriangles()) return false;
        for (udword index = 0; index < nb_indices; index++)
            if (permutation[index] >= nb_indices) return false;
        const size_t bytes = TMin<size_t>(sizeof(IndexedTriangle), mMesh.triangle_stride);
        char* moved = new (std::nothrow) char[nb_indices * bytes];
        if (!moved) return OpcImpl::Succeeded(OPC_ERROR_OUT_OF_MEMORY);
        for (udword index = 0; index < nb_indices; index++)
            memcpy(moved + index * bytes, BytesAt(permutation[index]), bytes);
        for (udword index = 0; index < nb_indices; index++)
            memcpy(const_cast<char*>(BytesAt(index)), moved + index * bytes, bytes);
        delete[] moved;
        return true;
    }

private:
    friend class OpcImpl::MeshReading;
    friend struct OpcImpl::MeshAccess;

    const char* BytesAt(udword index) const {
        return static_cast<const char*>(mMesh.triangles) + size_t(index) * mMesh.triangle_stride;
    }
    const IndexedTriangle& TriangleAt(udword index) const {
        return *reinterpret_cast<const IndexedTriangle*>(BytesAt(index));
    }

    bool HasWiderIndices() const { return sizeof(dTriIndex) == 2 && mMesh.index_format == OPC_INDEX_U32; }
    udword IndexAt(udword index, int corner) const {
        if (!HasWiderIndices()) return TriangleAt(index).mVRef[corner];
        return reinterpret_cast<const udword*>(BytesAt(index))[corner];
    }

    bool RepeatsAnIndex(udword index) const {
        const udword a = IndexAt(index, 0), b = IndexAt(index, 1), c = IndexAt(index, 2);
        return a == b || b == c || c == a;
    }
    bool RepeatsAnAddress(udword index) const {
        VertexPointers vp;
        mCallback(index, vp, mUserData);
        return vp.Vertex[0] == vp.Vertex[1] || vp.Vertex[1] == vp.Vertex[2] || vp.Vertex[2] == vp.Vertex[0];
    }

    const Point* VertexAt(udword index, Point& converted) const {
        if (mMesh.vertex_count && index >= mMesh.vertex_count) return &converted.Set(NAN, NAN, NAN);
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

namespace OpcImpl {

/// A MeshInterface, or null, as the library sees it for the length of one call. What its callback throws goes to the
/// carrier.
class MeshReading {
public:
    MeshReading(const MeshInterface* source, ExceptionCarrier& carrier) : mMesh(Arrays(source)), mCarrier(carrier) {
        if (!HasCallback(source)) return;
        mCallback = source->mCallback;
        mUserData = source->mUserData;
        mWithCallback = source->mMesh;
        mWithCallback.callback = &Fetch;
        mWithCallback.user_data = this;
        mMesh = &mWithCallback;
    }
    MeshReading(const MeshInterface& source, ExceptionCarrier& carrier) : MeshReading(&source, carrier) {}
    MeshReading(const MeshReading&) = delete;
    MeshReading& operator=(const MeshReading&) = delete;

    const opc_mesh* Get() const { return mMesh; }

    // Without a callback there is nothing to carry, and the library reads the interface's own description.
    static bool HasCallback(const MeshInterface* source) { return source && source->mUsesCallback; }
    static const opc_mesh* Arrays(const MeshInterface* source) { return source ? &source->mMesh : nullptr; }

private:
    static bool Fetch(const uint32_t* indices, size_t count, opc_point* corners, void* self) noexcept {
        const MeshReading& reading = *static_cast<const MeshReading*>(self);
        return reading.mCarrier.Run([&] {
            for (const uint32_t* end = indices + count; indices != end; indices++, corners += 3) {
                VertexPointers triangle;
                reading.mCallback(*indices, triangle, reading.mUserData);
                memcpy(&corners[0], triangle.Vertex[0], sizeof(Point));
                memcpy(&corners[1], triangle.Vertex[1], sizeof(Point));
                memcpy(&corners[2], triangle.Vertex[2], sizeof(Point));
            }
        });
    }

    const opc_mesh* mMesh;
    ExceptionCarrier& mCarrier;
    RequestCallback mCallback;
    void* mUserData;
    opc_mesh mWithCallback;
};

/// What a query searches, and the triangles that it reads. Only a packed model goes without those.
struct Target {
    const opc_model* native;
    const MeshInterface* mesh;
    bool is_packed;

    /// The same tree with the given triangles, unless it has its own. If there are none, the library refuses the query.
    Target Reading(const MeshInterface* triangles) const {
        return is_packed ? *this : Target{triangles ? native : nullptr, triangles, false};
    }

    /// Points `vp` at the corners that queries read. The target must be one that a query has run on.
    void GetTriangle(VertexPointers& vp, udword index, ConversionArea vc) const {
        if (mesh) return mesh->GetTriangle(vp, index, vc);
        opc_mesh copy;
        opc_model_get_mesh(native, &copy);
        opc_mesh_get_triangle(&copy, index, reinterpret_cast<opc_point*>(vc));
        for (int corner = 0; corner < 3; corner++) vp.Vertex[corner] = &vc[corner];
    }

    bool HasCallback() const { return MeshReading::HasCallback(mesh); }

    /// Follows a query that failed, and returns false.
    bool Explain() const { return !native && Refuse("the model was not built, or the query has no triangles for it"); }
};

/// Refits a model to a mesh. A callback lasts only for this call, so the model does not keep it.
inline opc_status RefitModel(opc_model* model, const MeshInterface* mesh, ExceptionCarrier& carrier) {
    const MeshReading reading(mesh, carrier);
    opc_status status = opc_model_set_mesh(model, reading.Get());
    if (status == OPC_OK) status = opc_model_refit(model);
    if (MeshReading::HasCallback(mesh)) opc_model_forget_mesh(model);
    return status;
}

}  // namespace OpcImpl

}  // namespace Opcode

#endif
