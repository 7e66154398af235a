// Common uses of the hit callback.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_PICKING_H)
#define OPCODE_PICKING_H

namespace Opcode {

/// Which triangles to ignore. As in OPCODE, whose axes are left-handed, CULLMODE_CW drops those that look
/// counter-clockwise in right-handed ones.
enum CullMode { CULLMODE_NONE = 0, CULLMODE_CW = 1, CULLMODE_CCW = 2 };

typedef CullMode (*CullModeCallback)(udword triangle_index, void* user_data);

namespace OpcImpl {

inline bool SetupRay(RayCollider& collider, bool first_contact, HitCallback callback, void* user_data) {
    collider.SetFirstContact(first_contact);
    collider.SetHitCallback(callback);
    if (callback) collider.SetUserData(user_data);
    return true;
}

/// Keeps the nearest hit that is neither too near nor culled.
struct Picker {
    CollisionFace& picked;
    Target target;
    float min_dist;
    Point view_point;  ///< In the model's frame.
    CullModeCallback callback;
    void* user_data;

    bool IsCulled(udword index) const {
        const CullMode mode = callback ? callback(index, user_data) : CULLMODE_NONE;
        if (mode == CULLMODE_NONE) return false;
        VertexPointers corners;
        ConversionArea converted;
        target.GetTriangle(corners, index, converted);
        return mode == (corners.BackfaceCulling(view_point) ? CULLMODE_CW : CULLMODE_CCW);
    }

    static void Consider(const CollisionFace& hit, void* self) {
        const Picker& picker = *static_cast<const Picker*>(self);
        if (hit.mDistance > picker.min_dist && hit.mDistance < picker.picked.mDistance && !picker.IsCulled(hit.mFaceID))
            picker.picked = hit;
    }
};

}  // namespace OpcImpl

/// Makes each query append its hits to `contacts`. Nothing empties the list.
inline bool SetupAllHits(RayCollider& collider, CollisionFaces& contacts) {
    const HitCallback append = [](const CollisionFace& hit, void* list) {
        static_cast<CollisionFaces*>(list)->AddFace(hit);
    };
    return OpcImpl::SetupRay(collider, false, append, &contacts);
}

/// Keeps in `closest_contact` the nearest hit of all queries from now on. Its mDistance starts as MAX_FLOAT.
inline bool SetupClosestHit(RayCollider& collider, CollisionFace& closest_contact) {
    const HitCallback improve = [](const CollisionFace& hit, void* kept) {
        CollisionFace& closest = *static_cast<CollisionFace*>(kept);
        if (hit.mDistance < closest.mDistance) closest = hit;
    };
    closest_contact.mDistance = MAX_FLOAT;
    return OpcImpl::SetupRay(collider, false, improve, &closest_contact);
}

/// Makes queries stop at the first hit, for GetContactStatus.
inline bool SetupShadowFeeler(RayCollider& collider) { return OpcImpl::SetupRay(collider, true, nullptr, nullptr); }

/// Makes queries count every hit, for GetNbIntersections. Culling is left as it is.
inline bool SetupInOutTest(RayCollider& collider) { return OpcImpl::SetupRay(collider, false, nullptr, nullptr); }

/// Finds the nearest hit with min_dist < t < max_dist that is not culled as seen from `view_point`, in world space.
/// The callback may be null. On a miss it returns false, and mFaceID is INVALID_ID.
inline bool Picking(CollisionFace& picked_face, const Ray& world_ray, const Model& model, const Matrix4x4* world,
                    float min_dist, float max_dist, const Point& view_point, CullModeCallback callback,
                    void* user_data) {
    picked_face.mFaceID = INVALID_ID;
    picked_face.mDistance = MAX_FLOAT;
    picked_face.mU = picked_face.mV = 0.0f;
    OpcImpl::Picker picker = {picked_face, model.AsTarget(), min_dist, view_point, callback, user_data};
    if (world) {
        Matrix4x4 to_model;
        InvertPRMatrix(to_model, *world);
        picker.view_point = view_point * to_model;
    }
    RayCollider collider;
    collider.SetCulling(false);
    collider.SetMaxDist(max_dist);
    OpcImpl::SetupRay(collider, false, &OpcImpl::Picker::Consider, &picker);
    return collider.Collide(world_ray, model, world) && picked_face.mFaceID != INVALID_ID;
}

}  // namespace Opcode

#endif
