// A model whose classic tree has several triangles in each leaf.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_HYBRID_MODEL_H)
#define OPCODE_HYBRID_MODEL_H

namespace Opcode {

/// A leaf's run of HybridModel::GetIndices().
struct LeafTriangles {
    udword Data;

    udword GetNbTriangles() const { return (Data & 15) + 1; }
    udword GetTriangleIndex() const { return Data >> 4; }
    void SetData(udword nb, udword index) { Data = index << 4 | ((nb - 1) & 15); }
};

/// Collides as a Model does. Its classic tree has up to 16 triangles to a leaf, and names its LeafTriangles.
class HybridModel : public BaseModel {
public:
    HybridModel() {}

    bool Build(const OPCODECREATE& create) override { return BuildFromInterface(create, 16); }
    udword GetUsedBytes() const override { return static_cast<udword>(opc_model_get_used_bytes(Native())); }

    // Each makes the classic tree, as GetTree does, and is null when that is.
    const LeafTriangles* GetLeafTriangles() const {
        return SeeTree() ? OpcImpl::ViewAs<LeafTriangles>(SeeTree()->leaf_triangles) : nullptr;
    }
    const udword* GetIndices() const { return SeeTree() ? SeeTree()->indices : nullptr; }

private:
    bool CanHold(const opc_model_kind& kind) const override { return !kind.is_world_mesh && kind.leaf_limit > 1; }
};

}  // namespace Opcode

#endif
