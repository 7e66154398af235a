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
static_assert(sizeof(MeshContact) == sizeof(opc_contact) &&
                  offsetof(MeshContact, mOtherMaterial) == offsetof(opc_contact, other_material),
              "the layouts must match");

/// Finds contacts with a model. A WorldMesh gives none that belongs to an inner edge or vertex.
///
/// SetMaxResults keeps the deepest. Two meshes are then searched for only 65,536 pairs of triangles, or as many as the
/// cap if that is more. First contact and temporal coherence are ignored.
class ContactCollider : public Collider {
public:
    ContactCollider() { opc_contact_collider_init(&mNative.contact); }

    /// Whether a triangle is ignored when the shape's centre is behind it. Meshes always push along their fronts.
    void SetCulling(bool flag) { mNative.contact.culling = flag; }

    /// Whether to keep only four of the contacts that have about the same normal: the deepest, and the widest apart.
    void SetReduction(bool flag) { mNative.contact.reduce = flag; }

    /// Those of a shape in world space. `world` places the model.
    bool Collide(const Shape& shape, const BaseModel& model, const Matrix4x4* world = nullptr) {
        return RunOn(model, [&](const opc_model* native) {
            return opc_shape_contacts(&mNative.contact, &shape, native, OpcImpl::AsC(world),
                                      LentContacts(mContacts).Get());
        });
    }

    /// Where `other` presses into `model`.
    bool Collide(const BaseModel& other, const BaseModel& model, const Matrix4x4* worldo = nullptr,
                 const Matrix4x4* worldm = nullptr) {
        return RunOnMeshes(&other, &model, [&](const opc_model* first, const opc_model* second) {
            return opc_mesh_contacts(&mNative.contact, first, second, OpcImpl::AsC(worldo), OpcImpl::AsC(worldm),
                                     OpcImpl::LentList<opc_pair_list>(mPairs).Get(), LentContacts(mContacts).Get());
        });
    }

    /// The same, from the pairs that `found` holds after a query with this cache and these matrices. Model0 is the
    /// other.
    bool Collide(const AABBTreeCollider& found, const BVTCache& cache, const Matrix4x4* world0 = nullptr,
                 const Matrix4x4* world1 = nullptr) {
        return RunOnMeshes(cache.Model0, cache.Model1, [&](const opc_model* first, const opc_model* second) {
            return opc_pair_contacts(&mNative.contact, first, second, OpcImpl::AsC(world0), OpcImpl::AsC(world1),
                                     OpcImpl::ViewAs<opc_pair>(found.GetPairs()), found.GetNbPairs(),
                                     LentContacts(mContacts).Get());
        });
    }

    /// The last query's, which last until the next.
    udword GetNbContacts() const { return mContacts.GetNbEntries() / (sizeof(MeshContact) / sizeof(udword)); }
    const MeshContact* GetContacts() const { return reinterpret_cast<const MeshContact*>(mContacts.GetEntries()); }

    const char* ValidateSettings() override { return nullptr; }

private:
    typedef OpcImpl::LentList<opc_contact_list> LentContacts;

    template <class Query> bool RunOnMeshes(const BaseModel* other, const BaseModel* model, Query query) {
        return RunOnPair(other, mNative.contact.other_mesh, model, mNative.base.mesh, query);
    }

    Container mContacts;
    Container mPairs;
};

}  // namespace Opcode

#endif
