// What all models share, and how they are described.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_BASE_MODEL_H)
#define OPCODE_BASE_MODEL_H

namespace Opcode {

/// How to build a model.
struct OPCODECREATE {
    OPCODECREATE() : OPCODECREATE(nullptr, BuildSettings(SPLIT_SPLATTER_POINTS | SPLIT_GEOM_CENTER), true, true) {}
    OPCODECREATE(MeshInterface* mesh, const BuildSettings& settings, bool no_leaf, bool quantized)
        : mIMesh(mesh), mSettings(settings), mNoLeaf(no_leaf), mQuantized(quantized), mKeepOriginal(false), mCanRemap(false) {}

    MeshInterface* mIMesh;  ///< The model keeps this pointer.
    BuildSettings mSettings;
    bool mNoLeaf;        ///< The classic tree has no nodes for its leaves.
    bool mQuantized;     ///< Puts memory before speed, and gives the classic tree 16-bit boxes.
    bool mKeepOriginal;  ///< Keeps the source tree.
    bool mCanRemap;      ///< Ignored: the caller's triangles are never reordered.
};

enum ModelFlag { OPC_QUANTIZED = 1, OPC_NO_LEAF = 2, OPC_SINGLE_NODE = 4 };

/// A tree over a mesh's triangles. Queries only read it, so threads can share it.
class BaseModel {
public:
    BaseModel() : mIMesh(), mModelCode(), mNative() {}
    BaseModel(const BaseModel& other) : mIMesh(other.mIMesh), mModelCode(other.mModelCode), mNative() {
        if (other.mNative) Detail::Succeeded(opc_model_clone(other.mNative, &mNative));
    }
    BaseModel(BaseModel&& other) noexcept : BaseModel() { Swap(other); }
    virtual ~BaseModel() { opc_model_destroy(mNative); }

    /// Returns false if the mesh cannot be used, which opc_last_error() explains. The model is then empty.
    virtual bool Build(const OPCODECREATE& create) = 0;
    virtual udword GetUsedBytes() const = 0;

    /// Fits the tree to the mesh's present vertices.
    virtual bool Refit() {
        if (!mIMesh) return false;
        Detail::ExceptionCarrier carrier;
        const Detail::MeshReading reading(*mIMesh, carrier);
        opc_status status = opc_model_set_mesh(mNative, reading.Get());
        if (status == OPC_OK) status = opc_model_refit(mNative);
        carrier.Rethrow();
        return Detail::Succeeded(status);
    }

    BOOL HasLeafNodes() const { return !(mModelCode & OPC_NO_LEAF); }
    BOOL IsQuantized() const { return mModelCode & OPC_QUANTIZED; }
    BOOL HasSingleNode() const { return mModelCode & OPC_SINGLE_NODE; }
    udword GetModelCode() const { return mModelCode; }

    const MeshInterface* GetMeshInterface() const { return mIMesh; }
    void SetMeshInterface(const MeshInterface* imesh) { mIMesh = imesh; }

    /// The model for the C interface, or null. Queries on it must name the mesh themselves.
    const opc_model* Native() const { return mNative; }

protected:
    void Swap(BaseModel& other) noexcept {
        TSwap(mIMesh, other.mIMesh);
        TSwap(mModelCode, other.mModelCode);
        TSwap(mNative, other.mNative);
    }

    void ReleaseBase() {
        opc_model_destroy(mNative);
        mNative = nullptr;
        mModelCode = 0;
    }

    bool BuildNative(const OPCODECREATE& create, const opc_world_options* world = nullptr) {
        ReleaseBase();
        Detail::ExceptionCarrier carrier;
        const MeshInterface none;
        const Detail::MeshReading reading(create.mIMesh ? *create.mIMesh : none, carrier);
        opc_create settings;
        opc_create_init(&settings, reading.Get());
        settings.rules = create.mSettings.mRules;
        settings.no_leaf = create.mNoLeaf;
        settings.quantized = create.mQuantized;
        settings.keep_original = create.mKeepOriginal;
        const opc_status status =
            world ? opc_world_mesh_build(&settings, world, &mNative) : opc_model_build(&settings, &mNative);
        carrier.Rethrow();
        if (!Detail::Succeeded(status)) return false;
        mIMesh = create.mIMesh;
        mModelCode = (create.mNoLeaf ? OPC_NO_LEAF : 0) | (create.mQuantized ? OPC_QUANTIZED : 0);
        if (mIMesh->GetNbTriangles() == 1) mModelCode = OPC_SINGLE_NODE;
        return true;
    }

    const MeshInterface* mIMesh;
    udword mModelCode;

private:
    opc_model* mNative;
};

}  // namespace Opcode

#endif
