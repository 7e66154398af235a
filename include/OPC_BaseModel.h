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
        : mIMesh(mesh), mSettings(settings), mNoLeaf(no_leaf), mQuantized(quantized) {}

    MeshInterface* mIMesh;  ///< The model keeps this pointer.
    BuildSettings mSettings;
    bool mNoLeaf;                ///< The classic tree has no nodes for its leaves.
    bool mQuantized;             ///< Puts memory before speed, and gives the classic tree 16-bit boxes.
    bool mKeepOriginal = false;  ///< Keeps the source tree.
    bool mCanRemap = false;      ///< Ignored: the caller's triangles are never reordered.

    // Not in OPCODE.
    bool mPacked = false;  ///< Queries read a copy of the triangles, of about 42 bytes each. Rays gain by it.
    const opc_threads* mThreads = nullptr;  ///< The threads to build on. The model is the same without them.
    /// Is told the share of the build that is done, from 0 to 1, and returns false to cancel it. With threads it may be
    /// called from any of them, but never from two at once.
    bool (*mProgress)(float done, void* user_data) = nullptr;
    void* mProgressUserData = nullptr;

#ifdef OPCODE_API_1_2
    // What OPCODE_Model reads instead of the members of 1.3.
    udword NbTris = 0;
    udword NbVerts = 0;
    const udword* Tris = nullptr;  ///< Three for each triangle.
    const Point* Verts = nullptr;
    udword Rules = SPLIT_COMPLETE | SPLIT_LARGESTAXIS;
    bool NoLeaf = true;
    bool Quantized = true;
    bool KeepOriginal = false;
#endif
};

enum ModelFlag { OPC_QUANTIZED = 1, OPC_NO_LEAF = 2, OPC_SINGLE_NODE = 4 };

/// A tree over a mesh's triangles. Queries only read it, so threads can share it.
class BaseModel {
public:
    BaseModel() : mIMesh(), mModelCode(), mSource(), mTree(), mNative(), mIsPacked() {}
    BaseModel(const BaseModel& other) : BaseModel() { *this = other; }
    BaseModel(BaseModel&& other) noexcept : BaseModel() { Swap(other); }
    virtual ~BaseModel() { ReleaseBase(); }

    /// Returns false if it cannot, which opc_last_error() explains. If the settings or MeshInterface::IsValid are to
    /// blame the model is as it was, and otherwise it is empty.
    virtual bool Build(const OPCODECREATE& create) = 0;

    /// The memory that queries use. The classic and source trees count their own.
    virtual udword GetUsedBytes() const = 0;

    /// Fits the model, and its classic and source trees, to the mesh's present vertices.
    virtual bool Refit() {
        if (!mNative && mTree) return mTree->Refit(mIMesh);
        OpcImpl::ExceptionCarrier carrier;
        const opc_status status = OpcImpl::RefitModel(mNative, mIMesh, carrier);
        if (mTree) mTree->Refresh();
        if (mSource) mSource->Show(mSource->Native());
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

    /// The classic tree, of the class that HasLeafNodes and IsQuantized imply. Null with HasSingleNode, or on failure.
    ///
    /// The first call makes it from the mesh as it is then, and may come from any thread.
    const AABBOptimizedTree* GetTree() const { return mTree && (!mTree->mNative || mTree->See()) ? mTree : nullptr; }
    AABBOptimizedTree* GetTree() { return static_cast<const BaseModel*>(this)->GetTree() ? mTree : nullptr; }

    /// The number of nodes that the classic tree has, or would have.
    udword GetNbNodes() const { return mTree ? mTree->GetNbNodes() : 0; }

    /// Null, unless it was built with mKeepOriginal.
    const AABBTree* GetSourceTree() const { return mSource; }

    BOOL HasLeafNodes() const { return !(mModelCode & OPC_NO_LEAF); }
    BOOL IsQuantized() const { return mModelCode & OPC_QUANTIZED; }
    BOOL HasSingleNode() const { return mModelCode & OPC_SINGLE_NODE; }
    udword GetModelCode() const { return mModelCode; }

    const MeshInterface* GetMeshInterface() const { return mIMesh; }
    void SetMeshInterface(const MeshInterface* imesh) { mIMesh = imesh; }

    /// Saves the tree and the settings, and all that a WorldMesh adds. `bytes` is a std::vector of bytes, or the like.
    template <class Bytes> bool Save(Bytes& bytes) const;
    /// The same to a file, which is never left half written.
    bool SaveFile(const char* path) const;

    /// Stands in for Build, from what a model of the same class saved. If that is refused, the model is as it was.
    ///
    /// The mesh must have the corners that it had then. It may be null for a WorldMesh that owns a copy.
    bool Load(const void* bytes, size_t size, const MeshInterface* imesh = nullptr);
    bool LoadFile(const char* path, const MeshInterface* imesh = nullptr);

    /// The model for the C interface, or null. It knows the arrays of the last Build or Refit, but never a callback.
    const opc_model* Native() const { return mNative || !mTree ? mNative : mTree->mNative; }

    /// What a query on this model reads.
    OpcImpl::Target AsTarget() const { return OpcImpl::Target{Native(), nullptr, mIsPacked}.Reading(mIMesh); }

protected:
    BaseModel& operator=(const BaseModel& other) {
        if (this == &other) return *this;
        ReleaseBase();
        mIMesh = other.mIMesh;
        if (other.Native() && OpcImpl::Succeeded(opc_model_clone(other.Native(), &mNative)))
            ShowTrees(other.mModelCode, other.mTree && other.mTree->mIsHybrid, other.mIsPacked);
        return *this;
    }
    BaseModel& operator=(BaseModel&& other) noexcept { return Swap(other), *this; }

    void Swap(BaseModel& other) noexcept {
        TSwap(mIMesh, other.mIMesh);
        TSwap(mModelCode, other.mModelCode);
        TSwap(mSource, other.mSource);
        TSwap(mTree, other.mTree);
        TSwap(mNative, other.mNative);
        TSwap(mIsPacked, other.mIsPacked);
        if (mTree) mTree->mOwnerMesh = &mIMesh;
        if (other.mTree) other.mTree->mOwnerMesh = &other.mIMesh;
    }

    void ReleaseBase() {
        DELETESINGLE(mSource);
        DELETESINGLE(mTree);
        opc_model_destroy(mNative);
        mNative = nullptr;
        mModelCode = 0;
        mIsPacked = false;
    }

    /// Makes mTree an empty tree of this layout. A subclass that builds it from an AABBTree has a model that collides.
    bool CreateTree(bool no_leaf, bool quantized) {
        DELETESINGLE(mTree);
        mModelCode = (mModelCode & OPC_SINGLE_NODE) | LayoutCode(no_leaf, quantized);
        if (no_leaf) mTree = quantized ? NewTree<AABBQuantizedNoLeafTree>() : NewTree<AABBNoLeafTree>();
        if (!no_leaf) mTree = quantized ? NewTree<AABBQuantizedTree>() : NewTree<AABBCollisionTree>();
        if (mTree) mTree->mOwnerMesh = &mIMesh;
        return mTree != nullptr;
    }

    /// Builds from create.mIMesh, with that many triangles in a leaf of the classic tree.
    bool BuildFromInterface(const OPCODECREATE& create, udword leaf_limit, const opc_world_options* world = nullptr) {
        const MeshInterface* mesh = create.mIMesh;
        if (!mesh) return OpcImpl::Refuse("the mesh interface is null");
        if (!mesh->IsValid()) return OpcImpl::Refuse("the mesh has no triangles, no vertex count or no arrays");
        OpcImpl::ExceptionCarrier carrier;
        const OpcImpl::MeshReading reading(mesh, carrier);
        mIMesh = mesh;
        return BuildNative(create, *reading.Get(), leaf_limit, carrier, world);
    }

    /// Rethrows what the carrier caught from the mesh's callback.
    bool BuildNative(const OPCODECREATE& create, const opc_mesh& mesh, udword leaf_limit,
                     OpcImpl::ExceptionCarrier& carrier, const opc_world_options* world = nullptr) {
        ReleaseBase();
        opc_create settings;
        opc_create_init(&settings, &mesh);
        settings.rules = OpcImpl::NativeRules(create.mSettings.mRules);
        settings.no_leaf = create.mNoLeaf;
        settings.quantized = create.mQuantized;
        settings.keep_original = create.mKeepOriginal;
        settings.packed = create.mPacked;
        settings.threads = create.mThreads;
        settings.leaf_limit = leaf_limit;
        settings.short_lists = sizeof(dTriIndex) == 2;
        Progress progress = {create, {}};
        settings.progress = create.mProgress ? &Progress::Tell : nullptr;
        settings.progress_user_data = &progress;

        const opc_status status =
            world ? opc_world_mesh_build(&settings, world, &mNative) : opc_model_build(&settings, &mNative);
        if (mesh.callback) opc_model_forget_mesh(mNative);
        carrier.Rethrow();
        progress.carrier.Rethrow();
        const bool is_single = mesh.triangle_count <= leaf_limit;
        const udword code = is_single ? udword(OPC_SINGLE_NODE) : LayoutCode(create.mNoLeaf, create.mQuantized);
        return OpcImpl::Succeeded(status) && ShowTrees(code, leaf_limit > 1, create.mPacked);
    }

    /// The classic tree as the C interface describes it, or null.
    const opc_classic_tree* SeeTree() const { return mTree && mTree->See() ? &mTree->mView : nullptr; }

    opc_model* MutableNative() { return mNative; }

    /// Whether this class can stand for a model that has been loaded.
    virtual bool CanHold(const opc_model_kind& kind) const { return !kind.is_world_mesh && kind.leaf_limit == 1; }
    /// Points the model at the library's copy of the mesh, if it owns one.
    virtual void FollowCopy(bool) noexcept {}

    const MeshInterface* mIMesh;
    udword mModelCode;
    AABBTree* mSource;
    AABBOptimizedTree* mTree;  ///< Its nodes, and its coefficients, appear when GetTree or GetNodes is first called.

private:
    struct Progress {
        const OPCODECREATE& create;
        OpcImpl::ExceptionCarrier carrier;

        static bool Tell(float done, void* self) noexcept {
            Progress& progress = *static_cast<Progress*>(self);
            bool goes_on = false;
            progress.carrier.Run([&] { goes_on = progress.create.mProgress(done, progress.create.mProgressUserData); });
            return goes_on;
        }
    };

    template <class Saver> bool SaveWith(Saver save) const;
    template <class Loader> bool LoadWith(const MeshInterface* imesh, Loader load);

    static udword LayoutCode(bool no_leaf, bool quantized) {
        return (no_leaf ? OPC_NO_LEAF : 0) | (quantized ? OPC_QUANTIZED : 0);
    }

    template <class Tree> static AABBOptimizedTree* NewTree() { return new (std::nothrow) Tree; }

    /// Makes the objects that stand for mNative's trees. If it cannot, the model is empty.
    bool ShowTrees(udword code, bool is_hybrid, bool is_packed) {
        const opc_source_tree* source = opc_model_get_source_tree(mNative);
        mModelCode = code;
        mIsPacked = is_packed;
        if (source) mSource = new (std::nothrow) AABBTree;
        if ((source && !mSource) || (!HasSingleNode() && !CreateTree(!HasLeafNodes(), IsQuantized() != 0))) {
            ReleaseBase();
            opc_set_last_error("out of memory");
            return OpcImpl::Succeeded(OPC_ERROR_OUT_OF_MEMORY);
        }
        if (mSource) mSource->Show(source);
        if (mTree) {
            mTree->mNative = mNative;
            mTree->mIsHybrid = is_hybrid;
            mTree->mIsPacked = is_packed;
            mTree->mNbNodes = opc_model_get_triangle_count(mNative) * (HasLeafNodes() ? 2 : 1) - 1;
        }
        return true;
    }

    opc_model* mNative;
    bool mIsPacked;
};

}  // namespace Opcode

#endif
