// The model that every collider takes.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_MODEL_H)
#define OPCODE_MODEL_H

namespace Opcode {

/// A tree over a mesh's triangles. A copy is independent of the original, on the same mesh.
class Model : public BaseModel {
public:
    Model() {}

    bool Build(const OPCODECREATE& create) override {
        if (create.mSettings.mLimit != 1) return OpcImpl::Refuse("a Model needs an mLimit of 1");
        return BuildFromInterface(create, 1);
    }
    udword GetUsedBytes() const override { return static_cast<udword>(opc_model_get_used_bytes(Native())); }
};

#ifdef OPCODE_API_1_2
/// The model of 1.2. It keeps no mesh: each collider is told where the triangles are.
class OPCODE_Model : public Model {
public:
    /// The arrays may be freed afterwards, so the classic tree is made at once.
    bool Build(const OPCODECREATE& create) override {
        if (!(create.Rules & SPLIT_COMPLETE)) return OpcImpl::Refuse("an OPCODE_Model needs SPLIT_COMPLETE");
        if (!create.NbTris || !create.Tris || !create.Verts)
            return OpcImpl::Refuse("the mesh has no triangles or no arrays");
        OPCODECREATE settings = create;
        settings.mSettings.mRules = create.Rules;
        settings.mNoLeaf = create.NoLeaf;
        settings.mQuantized = create.Quantized;
        settings.mKeepOriginal = create.KeepOriginal;
        opc_mesh mesh;
        opc_mesh_init(&mesh, create.Tris, create.NbTris, create.Verts,
                      create.NbVerts ? create.NbVerts : OPC_UNKNOWN_COUNT);
        OpcImpl::ExceptionCarrier none;
        mIMesh = nullptr;
        if (!BuildNative(settings, mesh, 1, none)) return false;

        opc_classic_tree tree;
        const opc_status status = opc_model_get_classic_tree(Native(), nullptr, &tree);
        opc_model_forget_mesh(MutableNative());
        if (status != OPC_OK) ReleaseBase();
        return OpcImpl::Succeeded(status);
    }

    bool HasLeafNodes() const { return Model::HasLeafNodes() != 0; }
    bool IsQuantized() const { return Model::IsQuantized() != 0; }
};
#endif

}  // namespace Opcode

#endif
