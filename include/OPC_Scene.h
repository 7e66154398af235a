// Placed, scaled instances of models. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_SCENE_H
#define OPCODE_SCENE_H

#include "OPC_Results.h"

namespace Opcode {

/// Two instances that touch. The first has the lower index: the low 32 bits of its handle.
struct InstanceTouch {
    TreeObject mFirst;
    TreeObject mSecond;
    Pair mTriangles;  ///< A triangle of each. The two touch.
};

/// Instances of shared models, each with a pose, a scale, user data and category bits. A SceneCollider queries it.
///
/// An instance holds the model's tree, and never the Model or its MeshInterface, which may be moved or destroyed. It
/// follows Refit by itself. After the model is destroyed or built again it keeps the tree that it had.
///
/// It reads the arrays that the last Build or Refit read, which must outlive it unless the model has a copy, as with
/// mPacked or a WorldMesh that copies. A scene never calls a mesh's callback, so a model with one needs such a copy.
///
/// A member that returns a bool says whether it ran. If it did not, nothing has changed, and opc_last_error() says why.
class Scene {
public:
    /// Names an instance, and is never 0. Once the instance is removed the handle is stale for good, and is refused.
    typedef opc_handle Handle;
    typedef PairListing<InstanceTouch, opc_touch_list, opc_touch_list_free> Touches;

    Scene() { Init(); }

    /// Starts afresh with no instances. Handles from before must not be used again.
    bool Init() { return mScene.Replace(opc_scene_create); }

    /// Adds an instance, and returns its handle, or 0 if it cannot.
    ///
    /// `scale` stretches the model along its own axes, and may mirror it. `world` then places it.
    Handle Insert(const BaseModel& model, const Matrix4x4* world = nullptr, const Point& scale = Point(1, 1, 1),
                  uint64_t user_data = 0, uint64_t categories = OPC_ALL_CATEGORIES) {
        opc_mesh mesh;
        if (opc_model_get_mesh(model.Native(), &mesh) != OPC_OK) return 0;
        if (!mesh.vertices) return OpcImpl::Refuse("the model has a callback or no mesh: build it with mPacked");
        opc_instance instance;
        opc_instance_init(&instance, model.Native());
        if (world) instance.world = *OpcImpl::AsC(world);
        instance.scale = *OpcImpl::AsC(&scale);
        instance.user_data = user_data;
        instance.categories = categories;
        Handle handle = 0;
        OpcImpl::Succeeded(opc_scene_insert(Native(), &instance, &handle));
        return handle;
    }

    bool Remove(Handle handle) { return OpcImpl::Succeeded(opc_scene_remove(Native(), handle)); }

    bool SetPose(Handle handle, const Matrix4x4& world) {
        return OpcImpl::Succeeded(opc_scene_set_pose(Native(), handle, OpcImpl::AsC(&world)));
    }
    bool SetScale(Handle handle, const Point& scale) {
        return OpcImpl::Succeeded(opc_scene_set_scale(Native(), handle, OpcImpl::AsC(&scale)));
    }
    bool SetUserData(Handle handle, uint64_t user_data) {
        return OpcImpl::Succeeded(opc_scene_set_user_data(Native(), handle, user_data));
    }
    bool SetCategories(Handle handle, uint64_t categories) {
        return OpcImpl::Succeeded(opc_scene_set_categories(Native(), handle, categories));
    }

    /// Arranges the tree of instances afresh, which may speed up queries.
    bool Rebuild() { return OpcImpl::Succeeded(opc_scene_rebuild(Native())); }

    size_t GetNbInstances() const { return opc_scene_count(Native()); }

    /// Reads an instance, and a box around it in world space.
    bool GetInstance(Handle handle, opc_instance& instance, opc_bounds* bounds = nullptr) const {
        return OpcImpl::Succeeded(opc_scene_get_instance(Native(), handle, &instance, bounds));
    }

    /// Checks every invariant.
    bool Validate() const { return OpcImpl::Succeeded(opc_scene_validate(Native())); }

    /// Replaces the contents of `touches` with the pairs of instances whose triangles touch, of which one matches each
    /// mask. A couple is not tested again until one of the two changes.
    bool FindTouchingPairs(Touches& touches, uint64_t mask0 = OPC_ALL_CATEGORIES, uint64_t mask1 = OPC_ALL_CATEGORIES,
                           size_t max_pairs = ~size_t(0)) {
        touches.mTruncated = false;
        return OpcImpl::Succeeded(
            opc_scene_touching_pairs(Native(), mask0, mask1, max_pairs, touches.Native(), &touches.mTruncated));
    }

    /// The same scene, as the C interface takes it. Null if it could not be made, or was moved from.
    opc_scene* Native() { return mScene.Get(); }
    const opc_scene* Native() const { return mScene.Get(); }

private:
    OpcImpl::Owned<opc_scene, opc_scene_destroy> mScene;
};

}  // namespace Opcode

#endif
