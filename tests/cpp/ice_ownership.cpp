// Ice under strain: copies and moves, lent memory, no memory, exceptions, aliasing, and sorts against std::stable_sort.

#include <algorithm>
#include <numeric>
#include <type_traits>
#include <vector>

#include "../../capi-tests/check.h"
#include "Opcode.h"

using Opcode::OpcImpl::ExceptionCarrier;
using Opcode::OpcImpl::LentList;
using Opcode::OpcImpl::Succeeded;
using Words = std::vector<udword>;

static_assert(std::is_standard_layout<Container>::value && std::is_nothrow_move_constructible<Container>::value, "");
static_assert(std::is_trivially_copyable<Point>::value && std::is_trivially_copyable<OBB>::value, "");
static_assert(std::is_standard_layout<Matrix4x4>::value && sizeof(Matrix3x3) == 36 && sizeof(HPoint) == 16, "");

static int live_blocks, handler_calls;
static bool refuse_memory;

static void* Allocate(size_t size, void*) { return refuse_memory ? nullptr : (live_blocks++, malloc(size)); }
static void Release(void* block, void*) { live_blocks--, free(block); }

static Words Contents(const Container& list) {
    return Words(list.GetEntries(), list.GetEntries() + list.GetNbEntries());
}

template <class Exception, class Work> static bool Throws(Work work) {
    try {
        work();
    } catch (const Exception&) {
        return true;
    }
    return false;
}

static void CopiesAndMoves() {
    Container list;
    CHECK(live_blocks == 0 && static_cast<void*>(&list.Native()) == &list);
    list.Add(1u).Add(2u);
    Container copy = list;
    copy[0] = 9;
    CHECK(Contents(list) == Words{1, 2} && Contents(copy) == Words{9, 2});
    const Container& same = copy;
    CHECK(Contents(copy = same) == Words{9, 2} && Contents(copy = list) == Words{1, 2});
    Container moved = std::move(copy);
    CHECK(Contents(moved) == Words{1, 2} && live_blocks == 2);
    moved = std::move(list);
    CHECK(Contents(moved) == Words{1, 2} && live_blocks == 1);

    // Appending its own entries, which growing moves.
    CHECK(moved.Refit() && Contents(moved.Add(moved.GetEntries() + 1, 1)) == Words{1, 2, 2});

    alignas(Container) char old_place[sizeof(Container)], new_place[sizeof(Container)];
    (new (old_place) Container)->Add(7u);
    memcpy(new_place, old_place, sizeof old_place);
    memset(old_place, 0xab, sizeof old_place);
    Container* relocated = reinterpret_cast<Container*>(new_place);
    for (udword i = 0; i < 100; i++) relocated->Add(i);
    CHECK(relocated->GetFirst() == 7 && relocated->GetNbEntries() == 101);
    relocated->~Container();

    for (float factor : {0.0f, 1.0f, -3.0f, NAN}) {
        Container slow(1, factor);
        int growths = 0;
        for (udword i = 0; i < 10000; i++) growths += slow.IsFull(), slow.Add(i);
        CHECK(slow.GetLast() == 9999 && growths < 200);
    }
}

static void Lending() {
    Pairs pairs;
    pairs.AddPair(1, 2), pairs.AddPair(3, 4);
    const void* memory = pairs.GetPairs();
    {
        LentList<opc_pair_list> lent(pairs.Words());
        CHECK(lent.Get()->data == memory && lent.Get()->count == 2 && lent.Get()->data[1].id1 == 4);
        lent.Get()->count = 1;
        CHECK(!pairs.HasPairs());
        pairs.AddPair(5, 6);  // What a callback adds meanwhile is dropped, and not leaked.
    }
    CHECK(pairs.GetPairs() == memory && pairs.GetNbPairs() == 1 && live_blocks == 1);
    opc_pair_list_free(LentList<opc_pair_list>(pairs.Words()).Get());
    CHECK(!pairs.GetPairs() && live_blocks == 0);

    Container one_word(1, 2);  // Too small for one element.
    CHECK(LentList<opc_pair_list>(one_word).Get()->capacity == 0);
    CHECK(Contents(one_word.Add(8u)) == Words{8} && live_blocks == 1);
}

static void NoMemory() {
    Container list(1, 2), longer;
    list.Add(5u), longer.Add(1u).Add(2u);
    refuse_memory = true;
    CHECK(Throws<std::bad_alloc>([&] { list.Add(6u); }) && Throws<std::bad_alloc>([&] { list = longer; }));
    CHECK(!Succeeded(OPC_ERROR_OUT_OF_MEMORY) && !Container().SetSize(4));

    Opcode::InitOpcode([] { handler_calls++; });
    CHECK(Succeeded(OPC_OK) && !Succeeded(OPC_ERROR_INVALID) && handler_calls == 0);
    CHECK(!Succeeded(OPC_ERROR_OUT_OF_MEMORY) && !Container().SetSize(4) && handler_calls == 2);

    Opcode::InitOpcode([] { throw 42; });
    CHECK(Throws<int>([&] { list.Add(6u); }) && Throws<int>(IceAbort));
    CHECK(opc_id_list_set_capacity(&list.Native(), 9) == OPC_ERROR_OUT_OF_MEMORY);  // C never calls the handler.
    refuse_memory = false;
    CHECK(Opcode::InitOpcode() && !opc_get_abort_handler() && Contents(list.Add(6u)) == Words{5, 6});
}

static void CarriedExceptions() {
    ExceptionCarrier carrier;
    int calls = 0;
    CHECK(carrier.Run([&] { calls++; }) && !Throws<int>([&] { carrier.Rethrow(); }));
    CHECK(!carrier.Run([] { throw 1; }) && !carrier.Run([&] { calls++; }) && calls == 1);
    CHECK(Throws<int>([&] { carrier.Rethrow(); }) && carrier.Run([&] { calls++; }) && calls == 2);
}

// Called through volatile pointers, so the optimiser cannot see that both arguments are the same memory.
static float WriteBits(float& value, float& same) { return same = 1, IR(value) ^= SIGN_BITMASK, same; }
static float WriteRow(Matrix4x4& matrix, Point& row) { return matrix.m[3][1] = 1, row.y = 2, matrix.m[3][1]; }

static void Aliasing() {
    decltype(WriteBits)* volatile write_bits = WriteBits;
    decltype(WriteRow)* volatile write_row = WriteRow;
    float value = 0;
    Matrix4x4 matrix;
    CHECK(write_bits(value, value) == -1 && write_row(matrix, matrix[3]) == 2);

    Point p(1, 0, 0);
    CHECK(p.Cross(p, Point(0, 1, 0)) == Point(0, 0, 1));
    const LSS capsule(Segment(Point(1, 2, 3), Point(4, 5, 6)), 7);
    CHECK(Opcode::OpcImpl::AsC(&capsule)->radius == 7 && Opcode::OpcImpl::AsC(&capsule)->end.x == 4);
    CHECK(!Opcode::OpcImpl::AsC(static_cast<const Matrix4x4*>(nullptr)));
}

template <class Key> static bool Ranks(const RadixSort& sorter, const std::vector<Key>& keys, Words& order) {
    std::stable_sort(order.begin(), order.end(), [&](udword i, udword j) { return keys[i] < keys[j]; });
    return std::equal(order.begin(), order.end(), sorter.GetRanks());
}

static void Sorts() {
    BasicRandom random(3);
    RadixSort sorter;
    for (udword count : {1, 1000, 2, 257}) {
        Words words(count), order(count);
        std::iota(order.begin(), order.end(), 0);
        for (udword& word : words) word = random.Randomize() & 0xc1810301;  // Many ties, in every byte.
        const std::vector<sdword> signed_words(words.begin(), words.end());
        std::vector<float> floats(count);
        for (float& key : floats) key = FR(random.Randomize() & 0xc0400100);
        CHECK(Ranks(sorter.Sort(words.data(), count, RADIX_UNSIGNED), words, order));
        CHECK(Ranks(sorter.Sort(floats.data(), count), floats, order));
        CHECK(Ranks(sorter.Sort(words.data(), count), signed_words, order));
    }
}

static void RandomShapes() {
    for (udword count = 1; count < 50; count++) {
        std::vector<Point> points(count);
        for (Point& p : points) p.UnitRandomVector().Mult(UnitRandomFloat() * 100).Add(500, 0, 0);
        Sphere loose(Point(0, 0, 0), 0);
        const Sphere tight(count, points.data());
        CHECK(loose.FastCompute(count, points.data()) && tight.mRadius <= loose.mRadius);
        const auto in_both = [&](const Point& p) { return tight.Contains(p) && loose.Contains(p); };
        CHECK(std::all_of(points.begin(), points.end(), in_both));

        // Directions that are nearly opposite, down to the last bit.
        const Point from = Point().UnitRandomVector(), nudge = Point().UnitRandomVector() * ldexpf(1, -int(count));
        const Point to = (nudge - from).Normalize();
        CHECK(close_to((from * Matrix3x3().FromTo(from, to)).Distance(to), 0));
    }
}

int main() {
    opc_set_allocator(Allocate, Release, nullptr);
    CopiesAndMoves(), Lending(), NoMemory(), CarriedExceptions(), Aliasing(), Sorts(), RandomShapes();
    CHECK(live_blocks == 0);
    return report();
}
