// Queries across a Scene. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_SCENE_COLLIDER_H
#define OPCODE_SCENE_COLLIDER_H

#include "OPC_ContactCollider.h"
#include "OPC_DistanceCollider.h"
#include "OPC_Scene.h"
#include "OPC_SweepCollider.h"

namespace Opcode {

/// Where a ray meets a triangle of an instance, in world space: opc_ray_impact, with Points.
struct RayImpact {
    udword mTriangle;
    float mDistance;  ///< How far along the ray, in units of its direction.
    float mU, mV;     ///< The weights of the second and third corners.
    Point mPoint;
    Point mNormal;  ///< Out of the triangle's front, whichever side was hit, and of length 1.
    ubyte mMaterial;
};
static_assert(offsetof(RayImpact, mMaterial) == offsetof(opc_ray_impact, material), "the layouts must match");

/// What a query found, and the instance that it is on.
template <class Hit> struct OnInstance {
    TreeObject mInstance;
    Hit mHit;
};

/// Queries a scene, and only reads it. Shapes and results are in world space, and each query replaces its list.
///
/// SetFirstContact stops any query but that for contacts at whatever it finds first. Temporal coherence is ignored.
class SceneCollider : public Collider {
public:
    typedef ResultList<OnInstance<RayImpact>, opc_scene_ray_hit_list, opc_scene_ray_hit_list_free> RayHits;
    typedef ResultList<OnInstance<udword>, opc_scene_triangle_list, opc_scene_triangle_list_free> Triangles;
    typedef ResultList<OnInstance<SweepHit>, opc_scene_sweep_hit_list, opc_scene_sweep_hit_list_free> SweepHits;
    typedef ResultList<OnInstance<MeshContact>, opc_scene_contact_list, opc_scene_contact_list_free> Contacts;
    typedef ResultList<Pair, opc_pair_list, opc_pair_list_free> TrianglePairs;
    typedef ResultList<MeshContact, opc_contact_list, opc_contact_list_free> PairContacts;

    SceneCollider() { opc_scene_collider_init(Settings()); }

    /// An instance must have one of these category bits.
    void SetMask(uint64_t mask) { Settings()->mask = mask; }

    /// An instance to leave out, such as the one that is asking, or 0.
    void SetIgnored(Scene::Handle instance) { Settings()->ignored = instance; }

    /// The reach of rays and distance queries. At first it has no end. They refuse a negative one.
    void SetMaxDist(float max_distance) { Settings()->max_distance = max_distance; }

    /// Whether rays and sweeps return every hit in order. At first they return the closest.
    void SetAllHits(bool flag) { Settings()->all_hits = flag; }

    /// Whether rays ignore the backs of triangles, as they do at first.
    void SetRayCulling(bool flag) { Settings()->ray_culling = flag; }

    /// Whether triangles are one-sided for sweeps and contacts. At first they are not.
    void SetShapeCulling(bool flag) { Settings()->shape_culling = flag; }

    /// Whether to keep only four of an instance's contacts that have about the same normal.
    void SetReduction(bool flag) { Settings()->reduce = flag; }

    bool CastRay(const Ray& ray, const Scene& scene, RayHits& hits) {
        return OpcImpl::Succeeded(opc_scene_cast_ray(Settings(), OpcImpl::AsC(&ray), scene.Native(), hits.Native()));
    }

    /// The triangles that a shape touches. Each instance's come together.
    bool Overlap(const Shape& shape, const Scene& scene, Triangles& triangles) {
        return OpcImpl::Succeeded(opc_scene_overlap(Settings(), &shape, scene.Native(), triangles.Native()));
    }
    bool Overlap(const AABB& box, const Scene& scene, Triangles& triangles) {
        const opc_bounds corners = OpcImpl::Corners(box);
        return OpcImpl::Succeeded(opc_scene_overlap_box(Settings(), &corners, scene.Native(), triangles.Native()));
    }

    /// A frustum: every triangle but those that are wholly outside one of the planes.
    bool Overlap(const Plane* planes, size_t count, const Scene& scene, Triangles& triangles) {
        return OpcImpl::Succeeded(
            opc_scene_overlap_planes(Settings(), OpcImpl::AsC(planes), count, scene.Native(), triangles.Native()));
    }

    /// Moves a shape by `motion`, as a SweepCollider does.
    bool Sweep(const Shape& shape, const Point& motion, const Scene& scene, SweepHits& hits) {
        return OpcImpl::Succeeded(
            opc_scene_sweep(Settings(), &shape, OpcImpl::AsC(&motion), scene.Native(), hits.Native()));
    }

    /// A shape's contacts. SetMaxResults keeps the deepest.
    bool FindContacts(const Shape& shape, const Scene& scene, Contacts& contacts) {
        return OpcImpl::Succeeded(opc_scene_contacts(Settings(), &shape, scene.Native(), contacts.Native()));
    }

    /// Where one instance presses into another, and all their triangles that touch. Each id0 is a triangle of `other`.
    bool FindContacts(Scene::Handle other, Scene::Handle instance, const Scene& scene, TrianglePairs& pairs,
                      PairContacts& contacts) {
        return OpcImpl::Succeeded(
            opc_scene_pair_contacts(Settings(), other, instance, scene.Native(), pairs.Native(), contacts.Native()));
    }

    /// The instance that is nearest to a shape. `nearest` is written only if the contact status is true.
    bool FindNearest(const Shape& shape, const Scene& scene, OnInstance<NearestPoints>& nearest) {
        opc_scene_nearest* const place = OpcImpl::ViewAs<opc_scene_nearest>(&nearest);
        return OpcImpl::Succeeded(opc_scene_find_nearest(Settings(), &shape, scene.Native(), place));
    }

    /// The same for the nearest points of two instances.
    bool FindNearest(Scene::Handle first, Scene::Handle second, const Scene& scene, NearestPoints& nearest) {
        opc_nearest* const place = OpcImpl::ViewAs<opc_nearest>(&nearest);
        return OpcImpl::Succeeded(opc_scene_pair_distance(Settings(), first, second, scene.Native(), place));
    }

    const char* ValidateSettings() override { return nullptr; }

private:
    opc_scene_collider* Settings() { return &mNative.scene; }
};

}  // namespace Opcode

#endif
