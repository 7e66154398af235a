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
    Model(const Model&) = default;
    Model(Model&&) = default;
    Model& operator=(Model other) noexcept { return Swap(other), *this; }

    bool Build(const OPCODECREATE& create) override { return BuildNative(create); }
    udword GetUsedBytes() const override { return static_cast<udword>(opc_model_get_used_bytes(Native())); }
};

}  // namespace Opcode

#endif
