// What all colliders share.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_COLLIDER_H)
#define OPCODE_COLLIDER_H

namespace Opcode {

enum CollisionFlag {
    OPC_FIRST_CONTACT = OPC_FLAG_FIRST_CONTACT,
    OPC_TEMPORAL_COHERENCE = OPC_FLAG_TEMPORAL_COHERENCE,
    OPC_CONTACT = OPC_FLAG_CONTACT,
    OPC_TEMPORAL_HIT = OPC_FLAG_TEMPORAL_HIT,
    OPC_NO_PRIMITIVE_TESTS = OPC_FLAG_NO_PRIMITIVE_TESTS,
    OPC_CONTACT_FOUND = OPC_FIRST_CONTACT | OPC_CONTACT,
    OPC_TEMPORAL_CONTACT = OPC_TEMPORAL_HIT | OPC_CONTACT,
    OPC_FORCE_DWORD = 0x7fffffff
};

/// Holds settings, and the results of the last query. Each thread needs its own.
///
/// Collide returns whether the query ran, and opc_last_error() says why not. GetContactStatus tells what it found.
class Collider {
public:
    Collider() : mNative(), mCurrentModel(), mIMesh() { opc_collider_init(&mNative.base); }
    Collider(const Collider&) = default;
    Collider& operator=(const Collider&) = default;
    virtual ~Collider() {}

    BOOL GetContactStatus() const { return Flags(OPC_CONTACT); }
    BOOL FirstContactEnabled() const { return Flags(OPC_FIRST_CONTACT); }
    BOOL TemporalCoherenceEnabled() const { return Flags(OPC_TEMPORAL_COHERENCE); }
    BOOL ContactFound() const { return Flags(OPC_CONTACT_FOUND) == OPC_CONTACT_FOUND; }
    BOOL TemporalHit() const { return Flags(OPC_TEMPORAL_HIT); }
    BOOL SkipPrimitiveTests() const { return Flags(OPC_NO_PRIMITIVE_TESTS); }

    /// Whether to stop at the first contact.
    void SetFirstContact(bool flag) { SetFlag(OPC_FIRST_CONTACT, flag); }

    /// Whether to start from the cache's last answer.
    void SetTemporalCoherence(bool flag) { SetFlag(OPC_TEMPORAL_COHERENCE, flag); }

    /// Turn this off if you test each triangle again yourself. A volume is then padded by a few float steps.
    void SetPrimitiveTests(bool flag) { SetFlag(OPC_NO_PRIMITIVE_TESTS, !flag); }

    /// Not in OPCODE: the most hits, triangles or pairs to return, and whether the last query had more.
    void SetMaxResults(udword max_results) { mNative.base.max_results = max_results; }
    BOOL Truncated() const { return Flags(OPC_FLAG_TRUNCATED); }

    /// Not in OPCODE: the materials that count, or null for all. The collider keeps the pointer.
    void SetMaterialFilter(const opc_material_filter* filter) { mNative.base.material_filter = filter; }

    /// Null, or advice about settings that do not go together. Queries run all the same.
    virtual const char* ValidateSettings() = 0;

protected:
    BOOL Flags(udword mask) const { return static_cast<BOOL>(mNative.base.flags & mask); }
    void SetFlag(udword flag, bool on) {
        mNative.base.flags = on ? mNative.base.flags | flag : mNative.base.flags & ~flag;
    }

    /// The advice of the colliders that have no cache for all contacts.
    const char* ValidateCoherence() const {
        return TemporalCoherenceEnabled() && !FirstContactEnabled() ? "Temporal coherence needs first contact."
                                                                    : nullptr;
    }

    /// Notes the model of a query, and returns whether it has triangles.
    BOOL Setup(const BaseModel* model) {
        mCurrentModel = model;
        if (model) mIMesh = model->GetMeshInterface();
        return model && mIMesh;
    }

    /// Forgets the results of the last query, for a subclass that runs its own.
    virtual void InitQuery() {
        mNative.base.flags &= ~ResultFlags();
        mNative.base.results = mNative.base.box_tests = mNative.base.triangle_tests = 0;
    }

    /// For a subclass that calls the library itself: calls `query(model)` with `mesh` pointing at the model's present
    /// triangles. Without any, the model is null, and the library refuses it.
    template <class Query>
    static opc_status WithModel(const BaseModel* model, const opc_mesh*& mesh, OpcImpl::ExceptionCarrier& carrier,
                                Query query) {
        const OpcImpl::Target target = model ? model->AsTarget() : OpcImpl::Target();
        const OpcImpl::MeshReading reading(target.mesh, carrier);
        mesh = reading.Get();
        const opc_status status = query(target.native);
        mesh = nullptr;
        return status;
    }

    /// The same for a query of one model: returns whether it ran, and throws what a callback threw.
    template <class Query> bool RunOn(const BaseModel& model, Query query) {
        OpcImpl::ExceptionCarrier carrier;
        const opc_status status = WithModel(&model, mNative.base.mesh, carrier, query);
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

    /// The same for `query(model0, model1)`, with `mesh0` and `mesh1` pointing at their triangles.
    template <class Query>
    static bool RunOnPair(const BaseModel* model0, const opc_mesh*& mesh0, const BaseModel* model1,
                          const opc_mesh*& mesh1, Query query) {
        OpcImpl::ExceptionCarrier carrier;
        const opc_status status = WithModel(model0, mesh0, carrier, [&](const opc_model* first) {
            return WithModel(model1, mesh1, carrier, [&](const opc_model* second) { return query(first, second); });
        });
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

    /// Each begins with `base`.
    union NativeCollider {
        opc_collider base;
        opc_ray_collider ray;
        opc_tree_collider tree;
        opc_sweep_collider sweep;
        opc_contact_collider contact;
        opc_distance_collider distance;
        opc_scene_collider scene;
    };

    /// Runs `query(collider, carrier)`, during which the caller's callbacks run. The library gets a collider of
    /// its own with the base's settings, so that they are free to read this one, change it, or run queries on it.
    template <class Query> OPCODE_NOINLINE bool RunWithCallbacks(const Query& query) {
        // A copy of the whole would wait for the stores of the last query's results.
        NativeCollider lent;
        OpcImpl::Zero(lent);
        lent.base.flags = mNative.base.flags & ~ResultFlags();
        lent.base.max_results = mNative.base.max_results;
        lent.base.material_filter = mNative.base.material_filter;
        Collider::InitQuery();
        OpcImpl::ExceptionCarrier carrier;
        const opc_status status = query(lent, carrier);
        mNative.base.flags = (mNative.base.flags & ~ResultFlags()) | (lent.base.flags & ResultFlags());
        mNative.base.results = lent.base.results;
        mNative.base.box_tests = OpcImpl::ReadAlone(lent.base.box_tests);
        mNative.base.triangle_tests = lent.base.triangle_tests;
        carrier.Rethrow();
        return OpcImpl::Succeeded(status);
    }

    union {
        NativeCollider mNative;
        udword mFlags;  ///< CollisionFlag values. They are the first field of mNative.
    };
    const BaseModel* mCurrentModel;
    const MeshInterface* mIMesh;

private:
    static constexpr udword ResultFlags() { return OPC_FLAG_CONTACT | OPC_FLAG_TEMPORAL_HIT | OPC_FLAG_TRUNCATED; }
};

}  // namespace Opcode

#endif
