// What dynamic trees and scenes return. Opcode.h leaves this header out, as its names are not OPCODE's.

#ifndef OPCODE_RESULTS_H
#define OPCODE_RESULTS_H

#include "Opcode.h"

namespace Opcode {

/// An object of a DynamicTree, or an instance of a Scene: opc_object.
struct TreeObject {
    opc_handle mHandle;
    uint64_t mUserData;
};

/// Owns a C list, whose elements are laid out as Element is. Reuse one, and queries stop allocating.
template <class Element, class List, void (*release)(List*)> class ResultList {
public:
    ResultList() noexcept : mList() {}
    ResultList(ResultList&& other) noexcept : mList() { TSwap(mList, other.mList); }
    ResultList& operator=(ResultList&& other) noexcept { return TSwap(mList, other.mList), *this; }
    ~ResultList() { release(&mList); }

    size_t size() const { return mList.count; }
    bool empty() const { return !mList.count; }
    const Element& operator[](size_t index) const { return begin()[index]; }
    const Element* begin() const { return OpcImpl::ViewAs<Element>(mList.data); }
    const Element* end() const { return begin() + size(); }

    /// The same list, as the C interface takes it.
    List* Native() { return &mList; }

private:
    List mList;
};

/// The same for a listing of pairs, which has no collider to tell whether it hit its cap.
template <class Element, class List, void (*release)(List*)>
class PairListing : public ResultList<Element, List, release> {
public:
    /// Whether the call that filled it found more pairs than it was allowed to list.
    bool Truncated() const { return mTruncated; }

private:
    friend class DynamicTree;
    friend class Scene;

    bool mTruncated = false;
};

}  // namespace Opcode

#endif
