// The members of BaseModel that save and load it.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_SAVED_MODEL_H)
#define OPCODE_SAVED_MODEL_H

namespace Opcode {

template <class Bytes> bool BaseModel::Save(Bytes& bytes) const {
    struct Saved {
        opc_byte_list list;
        ~Saved() { opc_byte_list_free(&list); }
    } saved = {opc_byte_list()};
    if (!SaveWith([&](const opc_mesh* mesh) { return opc_model_save(Native(), mesh, &saved.list); })) return false;
    bytes.assign(saved.list.data, saved.list.data + saved.list.count);
    return true;
}

inline bool BaseModel::SaveFile(const char* path) const {
    return SaveWith([&](const opc_mesh* mesh) { return opc_model_save_file(Native(), mesh, path); });
}

inline bool BaseModel::Load(const void* bytes, size_t size, const MeshInterface* imesh) {
    return LoadWith(imesh, [&](const opc_mesh* mesh, const opc_load_options* options, opc_model** loaded) {
        return opc_model_load(bytes, size, mesh, options, loaded);
    });
}

inline bool BaseModel::LoadFile(const char* path, const MeshInterface* imesh) {
    return LoadWith(imesh, [&](const opc_mesh* mesh, const opc_load_options* options, opc_model** loaded) {
        return opc_model_load_file(path, mesh, options, loaded);
    });
}

template <class Saver> bool BaseModel::SaveWith(Saver save) const {
    OpcImpl::ExceptionCarrier carrier;
    const OpcImpl::MeshReading reading(mIMesh, carrier);
    const opc_status status = save(reading.Get());
    carrier.Rethrow();
    return OpcImpl::Succeeded(status);
}

template <class Loader> bool BaseModel::LoadWith(const MeshInterface* imesh, Loader load) {
    OpcImpl::ExceptionCarrier carrier;
    const OpcImpl::MeshReading reading(imesh, carrier);
    opc_load_options options;
    opc_load_options_init(&options);
    options.short_lists = sizeof(dTriIndex) == 2;
    opc_model* loaded = nullptr;
    const opc_status status = load(reading.Get(), &options, &loaded);
    carrier.Rethrow();
    if (!OpcImpl::Succeeded(status)) return false;

    opc_model_kind kind;
    opc_model_get_kind(loaded, &kind);
    if (!CanHold(kind)) {
        opc_model_destroy(loaded);
        if (kind.is_world_mesh) return OpcImpl::Refuse("the saved model is a WorldMesh");
        return OpcImpl::Refuse(kind.leaf_limit > 1 ? "the saved model is a HybridModel" : "the saved model is a Model");
    }
    if (OpcImpl::MeshReading::HasCallback(imesh)) opc_model_forget_mesh(loaded);
    ReleaseBase();
    mNative = loaded;
    mIMesh = imesh;
    const bool is_single = opc_model_get_triangle_count(loaded) <= kind.leaf_limit;
    const udword code = is_single ? udword(OPC_SINGLE_NODE) : LayoutCode(kind.no_leaf, kind.quantized);
    const bool shown = ShowTrees(code, kind.leaf_limit > 1, kind.packed);
    FollowCopy(kind.copy_mesh);
    return shown;
}

}  // namespace Opcode

#endif
