// Contact points, normals and depths. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_CONTACT_COLLIDER_H
#define OPCODE_CONTACT_COLLIDER_H

#include "OPC_Shape.h"

namespace Opcode {

/// A place where a shape, or another mesh, presses into a mesh. It is in world space.
struct MeshContact {
    Point mPoint;           ///< On the mesh. The matching point of the other is `mPoint - mNormal * mDepth`.
    Point mNormal;          ///< The way that the other must move to get out.
    float mDepth;           ///< How far it must move.
    udword mTriangle;       ///< The mesh's.
    udword mOtherTriangle;  ///< The other mesh's, or INVALID_ID for a shape.
    ubyte mMaterial;
    ubyte mOtherMaterial;
};

/// Finds contacts with a model. A WorldMesh gives none that belongs to an inner edge or vertex.
///
/// SetMaxResults keeps the deepest. Two meshes are then searched for only 65,536 pairs of triangles, or as many as the
/// cap if that is more. First contact and temporal coherence are ignored.
class ContactCollider : public Collider {
public:
    ContactCollider() : mCulling(false), mReduce(false) {}

    /// Whether a triangle is ignored when the shape's centre is behind it. Meshes always push along their fronts.
    void SetCulling(bool flag) { mCulling = flag; }

    /// Whether to keep only four of the contacts that have about the same normal: the deepest, and the widest apart.
    void SetReduction(bool flag) { mReduce = flag; }

    /// Those of a shape in world space. `world` places the model.
    bool Collide(const Shape& shape, const BaseModel& model, const Matrix4x4* world = nullptr) {
        return Run(nullptr, &model, [&](Call& call) {
            return opc_shape_contacts(&call.collider, &shape, call.model, Detail::AsC(world), call.contacts);
        });
    }

    /// Where `other` presses into `model`.
    bool Collide(const BaseModel& other, const BaseModel& model, const Matrix4x4* worldo = nullptr,
                 const Matrix4x4* worldm = nullptr) {
        return Run(&other, &model, [&](Call& call) {
            Detail::LentList<opc_pair_list> pairs(mPairs);
            return opc_mesh_contacts(&call.collider, call.other, call.model, Detail::AsC(worldo), Detail::AsC(worldm),
                                     pairs.Get(), call.contacts);
        });
    }

    /// The same, from the pairs that `found` holds after a query with this cache and these matrices. Model0 is the
    /// other.
    bool Collide(const AABBTreeCollider& found, const BVTCache& cache, const Matrix4x4* world0 = nullptr,
                 const Matrix4x4* world1 = nullptr) {
        return Run(cache.Model0, cache.Model1, [&](Call& call) {
            return opc_pair_contacts(&call.collider, call.other, call.model, Detail::AsC(world0), Detail::AsC(world1),
                                     Detail::ViewAs<opc_pair>(found.GetPairs()), found.GetNbPairs(), call.contacts);
        });
    }

    /// The last query's, which last until the next.
    udword GetNbContacts() const { return mContacts.GetNbEntries() / (sizeof(MeshContact) / sizeof(udword)); }
    const MeshContact* GetContacts() const { return reinterpret_cast<const MeshContact*>(mContacts.GetEntries()); }

    const char* ValidateSettings() override { return nullptr; }

private:
    static_assert(sizeof(MeshContact) == sizeof(opc_contact) &&
                      offsetof(MeshContact, mOtherMaterial) == offsetof(opc_contact, other_material),
                  "the layouts must match");

    struct Call {
        opc_contact_collider collider;
        const opc_model* other;
        const opc_model* model;
        opc_contact_list* contacts;
    };

    template <class Query> bool Run(const BaseModel* other, const BaseModel* model, Query query) {
        Call call;
        opc_contact_collider_init(&call.collider);
        call.collider.base = mNative.base;
        call.collider.culling = mCulling;
        call.collider.reduce = mReduce;
        Detail::ExceptionCarrier carrier;
        const opc_status status = WithModel(other, call.collider.other_mesh, carrier, [&](const opc_model* first) {
            return WithModel(model, call.collider.base.mesh, carrier, [&](const opc_model* second) {
                Detail::LentList<opc_contact_list> contacts(mContacts);
                call.other = first;
                call.model = second;
                call.contacts = contacts.Get();
                return query(call);
            });
        });
        mNative.base = call.collider.base;
        carrier.Rethrow();
        return Detail::Succeeded(status);
    }

    Container mContacts;
    Container mPairs;
    bool mCulling;
    bool mReduce;
};

}  // namespace Opcode

#endif
