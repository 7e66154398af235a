// What the C++ classes share for calling the C interface. Nothing here is for callers.

#ifndef OPCODE_H
#include "Opcode.h"
#elif !defined(OPCODE_IMPL_H)
#define OPCODE_IMPL_H

namespace Opcode {
namespace OpcImpl {

/// Whether a C call ran. If it ran out of memory the abort handler is called, which may throw.
inline bool Succeeded(opc_status status) {
    if (status == OPC_ERROR_OUT_OF_MEMORY) CallAbortHandler();
    return status == OPC_OK;
}

/// Returns false, and leaves the reason for opc_last_error().
OPCODE_COLD inline bool Refuse(const char* reason) {
    opc_set_last_error(reason);
    return false;
}

/// Carries an exception around the library, which it must not unwind through.
///
/// A callback does its work inside Run, and cancels the C call if that returns false. Rethrow follows the C call.
class ExceptionCarrier {
public:
    /// Calls `work`, and returns false if it threw. While an exception is held, nothing more is called.
    template <class Work> bool Run(Work&& work) noexcept {
#if OPCODE_HAS_EXCEPTIONS
        if (mCaught) return false;
        try {
            work();
        } catch (...) {
            mCaught = std::current_exception();
            return false;
        }
#else
        work();
#endif
        return true;
    }

    /// Throws what Run caught, if anything, and is then ready for another call.
    void Rethrow() {
        if (mCaught) ThrowCaught();
    }

private:
    OPCODE_COLD void ThrowCaught() {
        const std::exception_ptr caught = mCaught;
        mCaught = nullptr;
        std::rethrow_exception(caught);
    }

    std::exception_ptr mCaught;
};

/// Clears an object in two parts. Of one long memset, GCC makes an instruction that is slow to start.
template <class Object> void Zero(Object& object) {
    static_assert(sizeof object > 64 && sizeof object <= 128, "each part is at most 64 bytes");
    memset(&object, 0, 64);
    memset(reinterpret_cast<char*>(&object) + 64, 0, sizeof object - 64);
}

/// Reads a number that has only just been stored. A load that took in its neighbour too would wait for both stores.
template <class Number> Number ReadAlone(const Number& number) { return *static_cast<const volatile Number*>(&number); }

/// Views a class as the C structure of the same layout, or the other way round.
template <class Twin, class Class> const Twin* ViewAs(const Class* object) {
    static_assert(sizeof(Twin) == sizeof(Class) && alignof(Twin) == alignof(Class), "the layouts must match");
    return reinterpret_cast<const Twin*>(object);
}
template <class Twin, class Class> Twin* ViewAs(Class* object) {
    return const_cast<Twin*>(ViewAs<Twin>(static_cast<const Class*>(object)));
}

template <class List> constexpr size_t WordsPerElement() {
    static_assert(sizeof(*List().data) % sizeof(udword) == 0, "an element must be a whole number of words");
    return sizeof(*List().data) / sizeof(udword);
}

/// Lends a Container's memory, with no copy, as a C list of wider elements such as opc_pair_list.
///
/// The Container is empty until the loan ends, so a callback that looks at it cannot see freed memory.
template <class List> class LentList {
public:
    explicit LentList(IceCore::Container& owner, bool emptied = false) : mOwner(owner.Native()) {
        mList.data = reinterpret_cast<decltype(mList.data)>(mOwner.data);
        mList.count = emptied ? 0 : ReadAlone(mOwner.count) / WordsPerElement<List>();
        mList.capacity = mOwner.capacity / WordsPerElement<List>();
        mOwner = opc_id_list();
    }
    ~LentList() {
        if (mOwner.data) opc_id_list_free(&mOwner);
        mOwner.data = reinterpret_cast<uint32_t*>(mList.data);
        mOwner.count = ReadAlone(mList.count) * WordsPerElement<List>();
        mOwner.capacity = mList.capacity * WordsPerElement<List>();
    }
    LentList(const LentList&) = delete;
    LentList& operator=(const LentList&) = delete;

    List* Get() { return &mList; }
    const udword* Words() const { return reinterpret_cast<const udword*>(mList.data); }

private:
    opc_id_list& mOwner;
    List mList;
};

/// A quicker loan, of an emptied Container, for a call that runs no callback. Only the units of the counts change.
template <class List> class RecountedList {
public:
    explicit RecountedList(IceCore::Container& owner) : mList(owner.Native()) {
        mList.count = 0;
        mList.capacity /= WordsPerElement<List>();
    }
    ~RecountedList() {
        mList.count *= WordsPerElement<List>();
        mList.capacity *= WordsPerElement<List>();
    }
    RecountedList(const RecountedList&) = delete;
    RecountedList& operator=(const RecountedList&) = delete;

    /// Only the library may look through it.
    List* Get() { return ViewAs<List>(&mList); }
    const udword* Words() const { return mList.data; }

private:
    opc_id_list& mList;
};

/// Owns one object of the C interface, or none. It can be moved, but not copied.
template <class Object, void (*destroy)(Object*)> class Owned {
public:
    Owned() noexcept : mObject(nullptr) {}
    Owned(Owned&& other) noexcept : mObject(other.mObject) { other.mObject = nullptr; }
    Owned& operator=(Owned&& other) noexcept {
        TSwap(mObject, other.mObject);
        return *this;
    }
    ~Owned() { destroy(mObject); }

    Object* Get() const { return mObject; }

    /// Holds what `create`, which takes an Object** and returns a status, makes. If it fails, nothing changes.
    template <class Creator> bool Replace(Creator create) {
        Owned made;
        if (!Succeeded(create(&made.mObject))) return false;
        TSwap(mObject, made.mObject);
        return true;
    }

private:
    Object* mObject;
};

// The C twin of an object or of an array. Null stays null, which for a matrix is the identity.
inline const opc_point* AsC(const IceMaths::Point* point) { return ViewAs<opc_point>(point); }
inline const opc_matrix* AsC(const IceMaths::Matrix4x4* matrix) { return ViewAs<opc_matrix>(matrix); }
inline const opc_ray* AsC(const IceMaths::Ray* ray) { return ViewAs<opc_ray>(ray); }
inline const opc_sphere* AsC(const IceMaths::Sphere* sphere) { return ViewAs<opc_sphere>(sphere); }
inline const opc_capsule* AsC(const IceMaths::LSS* capsule) { return ViewAs<opc_capsule>(capsule); }
inline const opc_aabb* AsC(const IceMaths::AABB* box) { return ViewAs<opc_aabb>(box); }
inline const opc_obb* AsC(const IceMaths::OBB* box) { return ViewAs<opc_obb>(box); }
inline const opc_plane* AsC(const IceMaths::Plane* plane) { return ViewAs<opc_plane>(plane); }

inline opc_bounds Corners(const IceMaths::AABB& box) {
    return opc_bounds{{box.GetMin(0), box.GetMin(1), box.GetMin(2)}, {box.GetMax(0), box.GetMax(1), box.GetMax(2)}};
}

static_assert(offsetof(IceMaths::Ray, mDir) == offsetof(opc_ray, direction) &&
                  offsetof(IceMaths::Sphere, mRadius) == offsetof(opc_sphere, radius) &&
                  offsetof(IceMaths::Segment, mP1) == offsetof(opc_capsule, end) &&
                  offsetof(IceMaths::OBB, mExtents) == offsetof(opc_obb, extents) &&
                  offsetof(IceMaths::OBB, mRot) == offsetof(opc_obb, axes) &&
                  offsetof(IceMaths::Plane, d) == offsetof(opc_plane, offset),
              "the members must be in the same order");

}  // namespace OpcImpl
}  // namespace Opcode

#endif
