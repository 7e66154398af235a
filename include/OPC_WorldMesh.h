// A model with surface data. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_WORLD_MESH_H
#define OPCODE_WORLD_MESH_H

#include "Opcode.h"

namespace Opcode {

namespace OpcImpl {
struct MeshAccess {
    static opc_mesh* Description(MeshInterface& mesh) { return &mesh.mMesh; }
};
}  // namespace OpcImpl

/// How to weld a world mesh, and whether to copy it. See opc_world_options for the members.
struct WorldMeshOptions : opc_world_options {
    WorldMeshOptions() { opc_world_options_init(this); }

    /// Scales and places the copy. The matrix must last until the mesh is built.
    void SetTransform(const Point& stretch, const Matrix4x4* placement = nullptr) {
        scale = *OpcImpl::AsC(&stretch);
        world = OpcImpl::AsC(placement);
    }
};

/// A set of the 256 materials, for Collider::SetMaterialFilter.
struct MaterialFilter : opc_material_filter {
    explicit MaterialFilter(bool all) { opc_material_filter_init(this, all); }

    MaterialFilter& Include(ubyte material) { return opc_material_filter_set(this, material, true), *this; }
    MaterialFilter& Exclude(ubyte material) { return opc_material_filter_set(this, material, false), *this; }
};

/// A Model that knows how its triangles join and what they are made of. Every collider takes it.
///
/// By default it owns a copy of the mesh, which GetMeshInterface then describes, and the caller's may be freed.
class WorldMesh : public Model {
public:
    WorldMesh() {}
    WorldMesh(const WorldMesh& other) : Model(other) { FollowCopy(other.OwnsMesh()); }
    WorldMesh(WorldMesh&& other) noexcept { *this = static_cast<WorldMesh&&>(other); }
    WorldMesh& operator=(const WorldMesh& other) { return *this = WorldMesh(other); }
    WorldMesh& operator=(WorldMesh&& other) noexcept {
        const bool owned = OwnsMesh(), other_owned = other.OwnsMesh();
        Swap(other);
        FollowCopy(other_owned);
        other.FollowCopy(owned);
        return *this;
    }

    bool Build(const OPCODECREATE& create) override { return Build(create, WorldMeshOptions()); }

    /// Returns false if the mesh or an option cannot be used, which opc_last_error() explains.
    bool Build(const OPCODECREATE& create, const WorldMeshOptions& options) {
        const bool built = BuildFromInterface(create, 1, &options);
        if (built || !Native()) FollowCopy(options.copy_mesh);
        return built;
    }

    /// Refits the tree and welds again, from the mesh that GetMeshInterface describes.
    using Model::Refit;

    /// The same from another state of the original mesh. A copy is made afresh, scaled and placed as at first.
    bool Refit(const MeshInterface& mesh) {
        struct Follow {
            WorldMesh& self;
            bool owns;
            ~Follow() { self.FollowCopy(owns); }
        } const at_exit = {*this, OwnsMesh()};
        mIMesh = &mesh;
        return Refit();
    }

    /// Normals, active edges, neighbours and flaws, which last until the next change. All zero if it is not built.
    opc_surface GetSurface() const {
        opc_surface surface = opc_surface();
        opc_world_mesh_get_surface(Native(), &surface);
        return surface;
    }

    /// The tight box around the mesh. All zero if it is not built.
    opc_bounds GetBounds() const {
        opc_bounds bounds = opc_bounds();
        opc_model_get_bounds(Native(), &bounds);
        return bounds;
    }

    ubyte GetMaterial(udword triangle) const { return opc_model_get_material(Native(), triangle); }

    /// Copies a material for each triangle. Returns false if `count` is neither their number nor 0.
    bool SetMaterials(const ubyte* materials, size_t count) {
        return OpcImpl::Succeeded(opc_world_mesh_set_materials(Editable(), materials, count));
    }

    /// Makes inactive each boundary edge with both ends in one of the boxes, and no other.
    bool SetWeldedBorders(const opc_bounds* borders, size_t count) {
        OpcImpl::ExceptionCarrier carrier;
        const OpcImpl::MeshReading reading(mIMesh ? *mIMesh : mCopy, carrier);
        opc_status status = opc_model_set_mesh(Editable(), reading.Get());
        if (status == OPC_OK) status = opc_world_mesh_set_welded_borders(Editable(), borders, count);
        if (reading.Get()->callback) opc_model_forget_mesh(Editable());
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

private:
    opc_model* Editable() { return const_cast<opc_model*>(Native()); }
    bool OwnsMesh() const { return mIMesh == &mCopy; }

    bool CanHold(const opc_model_kind& kind) const override { return kind.is_world_mesh && kind.leaf_limit == 1; }

    void FollowCopy(bool owns) noexcept final {
        if (!owns) return;
        mIMesh = Native() ? &mCopy : nullptr;
        if (Native()) opc_model_get_mesh(Native(), OpcImpl::MeshAccess::Description(mCopy));
    }

    MeshInterface mCopy;
};

/// A copy of any model's tree as binary nodes, with at most 4 triangles to a leaf. See opc_flat_node.
class FlatMeshTree {
public:
    FlatMeshTree() : mTree() {}
    ~FlatMeshTree() { opc_flat_tree_free(&mTree); }
    FlatMeshTree(const FlatMeshTree&) = delete;
    FlatMeshTree& operator=(const FlatMeshTree&) = delete;

    /// Call it again after a refit. Returns false if the model is not built.
    bool Build(const BaseModel& model) {
        OpcImpl::ExceptionCarrier carrier;
        const OpcImpl::Target target = model.AsTarget();
        const OpcImpl::MeshReading reading(target.mesh, carrier);
        const opc_status status = opc_model_flatten(target.native, reading.Get(), &mTree);
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

    /// The root is the first.
    const opc_flat_node* GetNodes() const { return mTree.nodes.data; }
    size_t GetNbNodes() const { return mTree.nodes.count; }

    /// Each triangle's number once, in the order of the leaves.
    const udword* GetTriangles() const { return mTree.triangles.data; }

private:
    opc_flat_tree mTree;
};

}  // namespace Opcode

#endif
