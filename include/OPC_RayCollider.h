// A ray or a segment against a model.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_RAY_COLLIDER_H)
#define OPCODE_RAY_COLLIDER_H

namespace Opcode {

/// Where a ray meets a triangle. The point is (1 - mU - mV) v0 + mU v1 + mV v2.
class CollisionFace {
public:
    CollisionFace() {}

    udword mFaceID;
    float mDistance;  ///< In units of the ray's direction.
    float mU, mV;
};

/// A growable array of hits.
class CollisionFaces : public Container {
public:
    udword GetNbFaces() const { return GetNbEntries() / 4; }
    const CollisionFace* GetFaces() const { return reinterpret_cast<const CollisionFace*>(GetEntries()); }

    void AddFace(const CollisionFace& face) {
        udword words[4];
        memcpy(words, &face, sizeof words);
        Add(words, 4);
    }
};

typedef void (*HitCallback)(const CollisionFace& hit, void* user_data);

/// Casts rays. Hits go to a destination, to a callback, to both or to neither.
class RayCollider : public Collider {
public:
    RayCollider() : mStabbedFaces(), mHitCallback(), mUserData() { opc_ray_collider_init(&mNative.ray); }

    /// The matrix places the model. With first contact and temporal coherence, the triangle in `cache` is tried first,
    /// and the one that is hit is stored there.
    bool Collide(const Ray& world_ray, const Model& model, const Matrix4x4* world = nullptr, udword* cache = nullptr) {
        Detail::ExceptionCarrier carrier;
        const opc_status status = WithModel(&model, mNative.base.mesh, carrier, [&](const opc_model* native) {
            Delivery delivery = {this, &carrier};
            mNative.ray.hit_callback = mHitCallback ? &Deliver : nullptr;
            mNative.ray.user_data = &delivery;
            Container none;
            Detail::LentList<opc_hit_list> hits(mStabbedFaces ? *mStabbedFaces : none);
            mNative.ray.destination = mStabbedFaces ? hits.Get() : nullptr;
            const opc_status cast = opc_ray_collide(&mNative.ray, Detail::AsC(&world_ray), native, Detail::AsC(world), cache);
            mNative.ray.destination = nullptr;
            mNative.ray.user_data = nullptr;
            return cast;
        });
        carrier.Rethrow();
        return Detail::Succeeded(status);
    }

    /// Whether to report only the nearest hit. First contact overrides it.
    void SetClosestHit(bool flag) { mNative.ray.closest_hit = flag; }

    /// Whether to ignore triangles that look clockwise. On at first.
    void SetCulling(bool flag) { mNative.ray.culling = flag; }

    /// Makes the ray a segment. A hit at exactly this distance is left out.
    void SetMaxDist(float max_dist = MAX_FLOAT) { mNative.ray.max_dist = max_dist; }

    /// The list that each query empties and fills, or null.
    void SetDestination(CollisionFaces* cf) { mStabbedFaces = cf; }

    /// A function that is shown each hit, unsorted, or null.
    void SetHitCallback(HitCallback cb) { mHitCallback = cb; }
    void SetUserData(void* user_data) { mUserData = user_data; }

    udword GetNbRayBVTests() const { return mNative.base.box_tests; }
    udword GetNbRayPrimTests() const { return mNative.base.triangle_tests; }
    udword GetNbIntersections() const { return mNative.base.results; }

    const char* ValidateSettings() override {
        if (mNative.ray.max_dist < 0.0f) return "The maximum distance is negative.";
        if (mNative.ray.closest_hit && FirstContactEnabled()) return "The first contact need not be the closest hit.";
        if (SkipPrimitiveTests()) return "Rays always test their triangles.";
        return ValidateCoherence();
    }

protected:
    CollisionFaces* mStabbedFaces;
    HitCallback mHitCallback;
    void* mUserData;

private:
    struct Delivery {
        const RayCollider* collider;
        Detail::ExceptionCarrier* carrier;
    };

    static bool Deliver(const opc_hit* hit, void* user_data) noexcept {
        const Delivery& to = *static_cast<const Delivery*>(user_data);
        CollisionFace face;
        memcpy(static_cast<void*>(&face), hit, sizeof face);
        return to.carrier->Run([&] {
            if (to.collider->mHitCallback) to.collider->mHitCallback(face, to.collider->mUserData);
        });
    }
};

}  // namespace Opcode

#endif
