// Names every public class, member and function of Ice, and checks each against a value worked out by hand.

#include "../../capi-tests/check.h"
#include "Opcode.h"

static bool Is(const Point& p, float x, float y, float z) {
    return close_to(p.x, x) && close_to(p.y, y) && close_to(p.z, z);
}
static bool Is(const HPoint& p, float x, float y, float z, float w) { return Is(p, x, y, z) && close_to(p.w, w); }
static bool Is(const Plane& p, float x, float y, float z, float d) { return Is(p.n, x, y, z) && close_to(p.d, d); }
template <class Matrix> static bool Same(const Matrix& a, const Matrix& b) {
    const size_t size = ARRAYSIZE(a.m);
    for (size_t i = 0; i < size * size; i++)
        if (!close_to(a.m[i / size][i % size], b.m[i / size][i % size])) return false;
    return true;
}

// A quarter turn about z, and the same followed by a move of 10 along x.
static const Matrix3x3 turn(0, 1, 0, -1, 0, 0, 0, 0, 1);
static const Matrix4x4 placed(0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1);
static const Matrix3x3 identity3(1, 0, 0, 0, 1, 0, 0, 0, 1);
static const Matrix4x4 identity4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
static const Point origin(0, 0, 0), a(3, 0, 4), b(1, 2, -2);

static void TypesAndConstants() {
    ICE_COMPILE_TIME_ASSERT(sizeof(sbyte) + sizeof(ubyte) + sizeof(sword) + sizeof(uword) == 6);
    CHECK(sizeof(sdword) == 4 && sizeof(udword) == 4 && sizeof(sqword) == 8 && sizeof(uqword) == 8);
    CHECK(sizeof(float32) == 4 && sizeof(float64) == 8 && sizeof(scell().d) == 4 && sizeof(ucell().f) == 4);
    CHECK(sizeof(DynID) == 4 && sizeof(KID) == 4 && sizeof(RTYPE) == 4 && sizeof(BOOL) == sizeof(int));
    DECLARE_ICE_HANDLE(Handle);
    CHECK(Handle() == null && VTABLE() == null && ENUMERATION() == null && TRUE == 1 && FALSE == 0);
    CHECK(INVALID_ID == ~0u && INVALID_KID == ~0u && INVALID_NUMBER == 3735928559u && MIN_FLOAT == -MAX_FLOAT);
    CHECK(MAX_SBYTE + 1 == MIN_SBYTE && MAX_SWORD + 1 == MIN_SWORD && MAX_SDWORD + 1u == MIN_SDWORD);
    CHECK(MAX_UBYTE - MIN_UBYTE == 255 && MAX_UWORD - MIN_UWORD == 65535 && MAX_UDWORD - MIN_UDWORD == ~0u);
    CHECK(FR(IEEE_1_0) == 1 && FR(IEEE_255_0) == 255 && FR(IEEE_UNDERFLOW_LIMIT) == ldexpf(1, -75));
    CHECK(FR(IEEE_MAX_FLOAT) == MAX_FLOAT && FR(IEEE_MIN_FLOAT) == MIN_FLOAT);
    const double pi = acos(-1.0);
    CHECK(PI == float(pi) && HALFPI == float(pi / 2) && TWOPI == float(2 * pi) && INVPI == float(1 / pi));
    CHECK(RADTODEG == float(180 / pi) && DEGTORAD == float(pi / 180) && INVLOG2 == float(1 / log10(2.0)));
    CHECK(LN2 == float(log(2.0)) && INVLN2 == float(1 / log(2.0)) && SQRT2 == sqrtf(2) && SQRT3 == sqrtf(3));
    CHECK(INVSQRT2 == float(1 / sqrt(2.0)) && INVSQRT3 == float(1 / sqrt(3.0)));
    CHECK(close_to(3 * INV3 * 6 * INV6 * 7 * INV7 * 9 * INV9 * 255 * INV255 * ONE_OVER_RAND_MAX * double(RAND_MAX), 1));
    CHECK(MIN(1, 2) == 1 && MAX(1, 2) == 2 && MAXMAX(1, 3, 2) == 3 && SQR(3) == 9 && QUADRAT(3) == 9 && CUBE(2) == 8);
    CHECK(EPSILON2 == 1e-20f && MATRIX3X3_EPSILON == 1e-7f && MATRIX4X4_EPSILON == 1e-7f && PLANE_EPSILON == 1e-7f);
    CHECK(AABB_RENDER == 0 && AABB_UPDATE == 1 && BS_NONE == 0 && BS_GEMS == 1 && BS_MINIBALL == 2);
    const Axes axes(AXES_ZXY);
    CHECK(axes.mAxis0 == Z && axes.mAxis1 == X && axes.mAxis2 == Y && W == 3);
    CHECK(AXES_XYZ == 36 && AXES_XZY == 24 && AXES_YXZ == 33 && AXES_YZX == 9 && AXES_ZYX == 6);
}

static void Floats() {
    CHECK(IR(-2.0f) == 0xc0000000 && SIR(-2.0f) == -0x40000000 && AIR(-2.0f) == 0x40000000 && FR(0x40400000u) == 3);
    CHECK(IS_NEGATIVE_FLOAT(-0.0f) == SIGN_BITMASK && FastFabs(-2) == 2 && FastSqrt(9) == 3 && fsqrt(16.0f) == 4);
    CHECK(fsat(-1) == 0 && fsat(2) == 2 && fepsilon(3) == 2 * FLT_EPSILON && ComputeFloatEpsilon() == FLT_EPSILON);
    CHECK(fabsf(frsqrt(4) - 0.5f) + fabsf(RSqrt(4) - 0.5f) + fabsf(InvSqrt(4) - 0.5f) < 0.01f);
    CHECK(IsNAN(NAN) && IsNAN(INFINITY) && !IsNAN(MAX_FLOAT) && IsValidFloat(0) && !IsValidFloat(-INFINITY));
    CHECK(IsPlusInf(INFINITY) && IsMinusInf(-INFINITY) && !IsPlusInf(-INFINITY) && IsIndeterminate(FR(0xffc00000)));
    CHECK(IsFloatZero(0.0009f) && !IsFloatZero(0.0011f) && IsFloatZero(1, 2));
    CHECK(FCMax2(1, 2) == 2 && FCMin2(1, 2) == 1 && FCMax3(1, 3, 2) == 3 && FCMin3(2, 3, 1) == 1);
    CHECK(ConvertToSortable(-1) == -0x3f800000 && ConvertToSortable(1) == 0x3f800000 && ConvertToSortable(-0.0f) == 0);
}

static void Utilities() {
    udword u = 6, v = 0xb, w = 0;
    CHECK((ReverseBits(u), u == 0x60000000) && (SpreadBits(v), v == 0x45) && (ZeroLeastSetBit(v), v == 0x44));
    CHECK((SetLeastNBits(v, 2), v == 0x47) && CountBits(v) == 4 && CountBits2(~0u) == 32 && LowestOneBit(12) == 4);
    CHECK(nlpo2(8) == 16 && nlpo2(7) == 8 && msb32(13) == 8 && msb32(~0u) == 1u << 31 && msb32(1) == 1 && !msb32(0));
    CHECK(IsPowerOfTwo(64) && !IsPowerOfTwo(6) && HasNullByte(0x11002233) && !HasNullByte(0x01010101));
    CHECK(Alignment(24) == 8 && IS_ALIGNED_2(6) && !IS_ALIGNED_4(6) && IS_ALIGNED_8(24) && OFFSET_OF(Plane, d) == 12);
    CHECK(abs_(-5) == 5 && min_(3, -4) == -4 && ClampToInt16(40000) == 32767 && ClampToInt16(-40000) == -32768);
    CHECK((Compute2DCoords(u, v, 14, 4), u == 2 && v == 3));
    CHECK((Compute3DCoords(u, v, w, 47, 4, 12), u == 3 && v == 2 && w == 3) && (Swap(u, v), u == 2 && v == 3));
    uword low = 1, high = 2;
    CHECK((Swap(low, high), low == 2) && (TSwap(low, high), low == 1) && (TSort(high, low), high == 1));
    int first = 3, second = 2, third = 1;
    CHECK((TSort(first, second, third), first == 1 && second == 2 && third == 3) && TClamp(9, 0, 5) == 5);
    CHECK(TMin(1, 2) == 1 && TMax(1, 2) == 2 && (TSetMin(third, 0), third == 0) && (TSetMax(first, 7), first == 7));
    float memory = 8;
    CHECK(FeedbackFilter(0, memory, 0.25f) == 6 && memory == 6);

    udword words[4];
    CHECK((StoreDwords(words, 4, 1), words[3] == 1) && LittleEndian() == *reinterpret_cast<char*>(words));
    CHECK((FillMemory(words, 4, 0xab), words[0] == 0xabababab) && (ZeroMemory(words + 1, 4), words[1] == 0));
    CHECK((MoveMemory(words + 1, words, 12), words[2] == 0) && (CopyMemory(words, words + 3, 4), words[0] == 1));
    _prefetch(words);

    struct Counted {
        Counted() {}
        void Release() { calls += 1; }
        void SelfDestruct() { calls += 10; }
        size_t Size() const { return SIZEOFOBJECT; }
        int calls = 0;
    } counted;
    Counted *released = &counted, *destructed = &counted, *one = new Counted, *many = new Counted[2];
    SAFE_RELEASE(released) SAFE_RELEASE(released) SAFE_DESTRUCT(destructed) DELETESINGLE(one) DELETEARRAY(many)
    CHECK(counted.calls == 11 && counted.Size() == sizeof(int) && !released && !destructed && !one && !many);
    const auto allocated = [](void* block) -> bool { CHECKALLOC(block) return true; };
    CHECK(allocated(words) && !allocated(null));
}

static void RandomNumbers() {
    BasicRandom random(1);
    CHECK(random.Randomize() == 2862137630u && random.GetCurrentValue() == 2862137630u);
    CHECK((random.SetSeed(0), random.Randomize() == 715136305) && GetRandomIndex(1000) == 739);
    const udword first = (SRand(7), Rand());
    CHECK((SRand(7), close_to(UnitRandomFloat(), first / double(RAND_MAX))));
    Point p;
    CHECK(close_to(p.UnitRandomVector().Magnitude(), 1) && p.PositiveUnitRandomVector().Min() >= 0);
}

static void Containers() {
    Container list(3, 2);
    const udword more[] = {4, 5};
    const float halves[] = {0.5f, -0.5f};
    udword at = 0;
    CHECK(list.Add(3u).Add(more, 2).IsFull() && list.GetUsedRam() == sizeof(Container) + 12 && list.IsNotEmpty());
    CHECK(list.AddUnique(4).AddUnique(9).GetNbEntries() == 4 && list.Contains(5, &at) && at == 2 && !list.Contains(7));
    CHECK((list.FindNext(at = 5), at == 9) && (list.FindNext(at), at == 9) && (list.FindNext(at, FIND_WRAP), at == 3));
    CHECK((list.FindPrev(at, FIND_CLAMP), at == 3) && (list.FindPrev(at, FIND_WRAP).FindPrev(at), at == 5));
    CHECK(list.Delete(3) && !list.Delete(3) && list.GetFirst() == 9 && list.DeleteKeepingOrder(9) && list[0] == 4);
    CHECK(list.Refit() && list.IsFull() && list.GetLast() == 5 && (list.DeleteIndex(0), list.GetEntry(0) == 5));
    CHECK(list.Add(1.0f).Add(halves, 2).GetEntries()[1] == IEEE_1_0 && list.GetLast() == 0xbf000000);
    CHECK((list.DeleteLastEntry(), list.GetNbEntries() == 3) && (list.ForceSize(1), list.GetLast() == 5));
    CHECK((list.Reset(), !list.IsNotEmpty() && list.GetEntries()) && !list.Empty().GetEntries() && !list.Refit());
    CHECK(list.SetSize(8) && !list.SetSize(0) && (list.SetGrowthFactor(3), list.GetGrowthFactor() == 3));

    Pairs pairs;
    pairs.AddPair(Pair(1, 2)), pairs.AddPair(3, 4), pairs.AddPair(5, 6), pairs.DeleteLastPair();
    CHECK(pairs.GetNbPairs() == 2 && pairs.GetPairs()[0].id1 == 2 && pairs.GetPair(1)->id0 == 3 && pairs.HasPairs());
    CHECK((pairs.ResetPairs(), !pairs.HasPairs()));

    TriList triangles;
    triangles.AddTri(origin, a, b), triangles.AddTri(Triangle(b, a, origin));
    CHECK(triangles.GetNbTriangles() == 2 && triangles.GetTriangles()[1].mVerts[0] == b && triangles[3] == IR(3.0f));
    TriangleList indexed;
    indexed.AddTriangle(1, 2, 3), indexed.AddTriangle(IndexedTriangle(4, 5, 6));
    CHECK(indexed.GetNbTriangles() == 2 && indexed.GetTriangles()[1].mVRef[2] == 6 && indexed.GetNbEntries() == 6);

    RadixSort sorter;
    const udword keys[] = {5, udword(-1), 300};
    CHECK(sorter.Sort(keys, 3, RADIX_UNSIGNED).GetRanks()[2] == 1);
    CHECK(sorter.Sort(keys, 3, RADIX_SIGNED).GetRanks()[0] == 1 && sorter.Sort(keys, 3).GetNbHits() == 1);
    CHECK(sorter.Sort(halves, 2).GetRanks()[0] == 1 && sorter.GetNbTotalCalls() == 4);
    CHECK(sorter.GetRecyclable() != sorter.GetRanks() && sorter.GetUsedRam() >= sizeof sorter + 16);
}

static void Points() {
    const float raw[] = {1, 2, 3};
    Point p(raw), q;
    CHECK(p[2] == 3 && Is(p.Set(b), 1, 2, -2) && Is(p.Set(raw), 1, 2, 3) && Is(p.Set(4.0, 5.0, 6.0), 4, 5, 6));
    CHECK(p.SetPlusInfinity().z == MAX_FLOAT && p.SetMinusInfinity().x == MIN_FLOAT && p.Zero().IsZero());
    CHECK(Is(-b, -1, -2, 2) && Is(a + b, 4, 2, 2) && Is(a - b, 2, -2, 6) && Is(a * b, 3, 0, -8) && Is(a / b, 3, 0, -2));
    CHECK(Is(b * 2.0f, 2, 4, -4) && Is(2.0f * b, 2, 4, -4) && Is(b / 2.0f, 0.5f, 1, -1) && Is(2.0f / b, 2, 1, -1));
    CHECK(Is(p += b, 1, 2, -2) && Is(p *= b, 1, 4, 4) && Is(p -= a, -2, 4, 0) && Is(p /= b, -2, 2, 0));
    CHECK(Is(p += 3.0f, 1, 5, 3) && Is(p *= 4.0f, 4, 20, 12) && Is(p -= 2.0f, 2, 18, 10) && Is(p /= 2.0f, 1, 9, 5));
    CHECK((a | b) == -5 && a.Dot(b) == -5 && Is(a ^ b, -8, 10, 6) && Is(p.Cross(a, b), -8, 10, 6));
    CHECK(CROSS2D(a, b) == 6 && a == Point(3, 0, 4) && a != b && origin != -origin);
    CHECK(Is(p.Add(a, b), 4, 2, 2) && Is(p.Add(b), 5, 4, 0) && Is(p.Add(raw).Add(1, 0, 1), 7, 6, 4));
    CHECK(Is(p.Sub(a, b), 2, -2, 6) && Is(p.Sub(b), 1, -4, 8) && Is(p.Sub(raw).Sub(1, 0, 1), -1, -6, 4));
    CHECK(Is(p.Neg(), 1, 6, -4) && Is(p.Neg(a), -3, 0, -4) && Is(p.Mult(2), -6, 0, -8) && Is(p.Mult(b, 3), 3, 6, -6));
    CHECK(Is(p.Mac(a, b, 2), 5, 4, 0) && Is(p.Mac(b, 2), 7, 8, -4) && Is(p.Mac2(a, b, 2, a, 3), 14, 4, 12));
    CHECK(Is(p.Msc(a, b, 2), 1, -4, 8) && Is(p.Msc(b, 2), -1, -8, 12) && Is(p.Msc2(a, b, 2, a, 3), -8, -4, -4));
    CHECK(Is(b * turn, -2, 1, -2) && Is(b * placed, 8, 1, -2) && Is(p.Set(b) *= turn, -2, 1, -2));
    CHECK(Is(p *= placed, 9, -2, -2) && Is(p.Mult(turn, b), 2, -1, -2) && Is(p.Mac(turn, a), 2, -4, 2));
    CHECK(Is(p.Mult2(turn, b, identity3, a), 5, -1, 2) && Is(p.TransMult(turn, b), -2, 1, -2));
    CHECK(Is(p.Transform(b, turn, a), 5, -1, 2) && Is(q.InvTransform(p, turn, a), 1, 2, -2));
    CHECK(Is(p.Lerp(a, b, 0.25f), 2.5f, 0.5f, 2.5f));
    CHECK(Is(p.Herp(Point(128, 0, 0), Point(0, 128, 0), Point(0, 0, 128), origin, 0.25f), -9, 111, 29));
    CHECK(Is(p.Herp(origin, origin, origin, Point(128, 0, 0), 0.25f), -3, 0, 0));
    CHECK(b.Min() == -2 && b.Max() == 2 && Is(p.Set(a).Min(b), 1, 0, -2) && Is(p.Set(a).Max(b), 3, 2, 4));
    CHECK(Is(p.Set(b).Clamp(-1, 1.5f), 1, 1.5f, -1) && b.Volume() == -4 && b.VectorCode() == 4);
    CHECK(a.LargestAxis() == Z && a.SmallestAxis() == Y && b.ClosestAxis() == Y && origin.LargestAxis() == X);
    CHECK(a.Magnitude() == 5 && b.SquareMagnitude() == 9 && a.SquareDistance(b) == 44 && origin.Distance(b) == 3);
    CHECK(Is(p.Set(a).Normalize(), 0.6f, 0, 0.8f) && Is(p.SetLength(10), 6, 0, 8) && Is(p.ClampLength(5), 3, 0, 4));
    CHECK(Is(p.ClampLength(6).ClampLength(-1), 3, 0, 4) && p.Zero().Normalize().ApproxZero() && !a.ApproxZero());
    CHECK(a.IsValid() && !a.IsNotUsed() && (p.SetNotUsed(), p.IsNotUsed() && !p.IsValid()));
    CHECK(Point(1, 0, 0).GetHashValue() == 0x3f83f8fe && (p.Set(b).Tweak(5, SIGN_BITMASK), Is(p, -1, 2, 2)));
    CHECK((p.Set(5, -5, 1).TweakBigger(), Is(p, 6, -4, 1.5f)) && (p.Set(5, -5, 1).TweakSmaller(), Is(p, 4, -6, 1)));
    CHECK((p.Zero().Refract(a, Point(0, 0, 1), 2, q), Is(q, -3, 0, -2)));
    CHECK(Is(p.Set(a).ProjectToPlane(Plane(0, 0, 1, -1)), 3, 0, 1));
    HPoint pixel;
    CHECK((b.ProjectToScreen(100, 50, Matrix4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 4), pixel),
           Is(pixel, 125, 25, -0.5f, 0.25f)));
}

static void HomogeneousPoints() {
    const float raw[] = {1, 2, 2, 4};
    const HPoint h(raw), k(a, -4);
    HPoint p(1, 2, 3);
    CHECK(Is(p, 1, 2, 3, 0) && Is(p.Set(raw), 1, 2, 2, 4) && p.Set(k) == k && p != h && Is(p.Zero(), 0, 0, 0, 0));
    CHECK(Is(-h, -1, -2, -2, -4) && Is(h + k, 4, 2, 6, 0) && Is(h - k, -2, 2, -2, 8) && Is(h * k, 3, 0, 8, -16));
    CHECK(Is(k / h, 3, 0, 2, -1) && Is(h * 2.0f, 2, 4, 4, 8) && 2.0f * h == h / 0.5f && Is(4.0f / h, 4, 2, 2, 1));
    CHECK(Is(p += h, 1, 2, 2, 4) && Is(p *= h, 1, 4, 4, 16) && Is(p -= k, -2, 4, 0, 20) && Is(p /= h, -2, 2, 0, 5));
    CHECK(Is(((p += 3.0f) *= 4.0f) -= 2.0f, 2, 18, 10, 30) && Is(p /= 2.0f, 1, 9, 5, 15) && (h | k) == -5);
    CHECK(Is(p.Set(1, 1, 1, 1).Add(raw).Add(0, 0, 0, 1).Mul(2).Sub(raw).Sub(1, 0, 0, 1), 2, 4, 4, 7));
    CHECK(k.Min() == -4 && h.Max() == 4 && Is(p.Set(h).Min(k), 1, 0, 2, -4) && Is(p.Set(k).Max(h), 3, 2, 4, 4));
    CHECK(h.SquareMagnitude() == 25 && h.Magnitude() == 5 && Is(p.Set(h).Normalize(), 0.2f, 0.4f, 0.4f, 0.8f));
    CHECK(Is(h * turn, -2, 1, 2) && Is(h * placed, 38, 1, 2, 4) && Is(p.Set(h) *= placed, 38, 1, 2, 4));
}

static void Matrices3x3() {
    const Matrix3x3 n(1, 2, 3, 0, 1, 4, 5, 6, 0), transposed(1, 0, 5, 2, 1, 6, 3, 4, 0);
    const Matrix3x3 twice(2, 4, 6, 0, 2, 8, 10, 12, 0), turned(-2, 1, 3, -1, 0, 4, -6, 5, 0);
    Matrix3x3 m;
    Point p;
    CHECK((m.Identity(), m.IsIdentity() && m.IsValid()) && (m.Zero(), !m.IsIdentity()) && n.Trace() == 2);
    CHECK((m.SetScale(a), m[2][2] == 4) && (m.SetScale(1, 1, 1), m.IsIdentity()) && (m.Copy(n), Same(m, n)));
    CHECK((m.Scale(b), m.Scale(1, 2, 1), Same(m, Matrix3x3(1, 2, 3, 0, 4, 16, -10, -12, 0))));
    CHECK(Is(n.GetRow(1), 0, 1, 4) && (n.GetRow(2, p), Is(p, 5, 6, 0)) && (n.GetCol(2, p), Is(p, 3, 4, 0)));
    CHECK((m.SetRow(0, a), m.SetCol(1, b), m.GetRow(2).z = 7, Same(m, Matrix3x3(3, 1, 4, 0, 2, 16, -10, -2, 7))));
    CHECK(Same(n + n, twice) && Same(twice - n, n) && Same(n * 2.0f, twice) && Same(2.0f * n, twice));
    CHECK(Same(twice / 2.0f, n) && (6.0f / n).m[0][2] == 2 && Same(n * turn, turned) && Is(n * b, -1, -6, 17));
    CHECK(Same((m = n) += n, twice) && Same(m -= n, n) && Same(m *= 2.0f, twice) && Same((m /= 2.0f) *= turn, turned));
    CHECK((m.Neg(n), m.Add(twice), Same(m, n)) && (m.Sub(twice), m.Neg(), Same(m, n)) && (m.Add(n, n), Same(m, twice)));
    CHECK((m.Sub(twice, n), Same(m, n)) && (m.Mac(twice, 0.5f), Same(m, twice)) && (m.Mac(twice, n, -1), Same(m, n)));
    CHECK((m.Mult(n, 2), Same(m, twice)) && (m.Mult(n, turn), Same(m, turned)));
    CHECK((m.MultABt(turned, turn), Same(m, n)));
    CHECK((m.MultAtB(transposed, turn), Same(m, turned)) && (m.Transpose(n), Same(m, transposed)));
    CHECK((m.Transpose(), Same(m, n)) && m.Determinant() == 1);
    CHECK(Same(m.Invert(), Matrix3x3(-24, 18, 5, 20, -15, -4, -5, 4, 1)) && (m.SkewSymmetric(a), Is(m * b, -8, 10, 6)));
    CHECK((m.Set(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0), Same(Matrix4x4(m), identity4)));
}

static void Matrices4x4() {
    const Matrix4x4 back(0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1);
    Matrix4x4 m;
    Point p;
    HPoint h;
    CHECK((m.Identity(), m.IsIdentity() && m.IsValid()) && (m.Zero(), !m.IsIdentity()));
    CHECK(Same(m.Set(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1).Set(0, 1, 0, -1, 0, 0, 0, 0, 1), placed));
    CHECK(placed.Trace() == 2 && placed.Trace3x3() == 1 && placed[3][0] == 10 && Same(Matrix3x3(placed), turn));
    CHECK((placed.GetRow(3, h), Is(h, 10, 0, 0, 1)) && (placed.GetRow(1, p), Is(p, -1, 0, 0)) && m.GetRow(0).y == 1);
    CHECK((placed.GetCol(0, h), Is(h, 0, -1, 0, 10)) && (placed.GetCol(1, p), Is(p, 1, 0, 0)));
    CHECK((m.SetRow(0, h), m.SetRow(1, a), m.SetRow(3, b), Is(m[0], 0, -1, 0, 10) && m[1].w == 0 && m[3].w == 1));
    CHECK((m.SetCol(0, h), m.SetCol(1, a), m.SetCol(3, b), Is(m[3], 10, 0, -2, 1) && Is(m[0], 0, 3, 0, 1)));
    CHECK((m.SetTrans(h), m.SetTrans(a), Is(m.GetTrans(), 3, 0, 4, 10)));
    CHECK((m.SetTrans(1, 2, 3), m.GetTrans(p), Is(p, 1, 2, 3)));
    CHECK((m.Copy(identity4), m.SetScale(b), m.Scale(a), m.Scale(2, 2, 2), Is(Point(1, 1, 1) * m, 6, 0, -16)));
    CHECK((m.SetScale(2, 3, 4), m.Determinant() == 24 && m.CoFactor(1, 1) == 8) && placed.CoFactor(1, 3) == 10);
    CHECK((m.RotX(HALFPI), Is(b * m, 1, 2, 2)) && (m.RotY(HALFPI), Is(b * m, -2, 2, -1)));
    CHECK((m.RotZ(HALFPI), Is(b * m, -2, 1, -2)) && Same((m = placed).Invert(), back) && Same(m * placed, identity4));
    CHECK((InvertPRMatrix(m, placed), Same(m, back)) && Same(m *= placed, identity4));
    CHECK(((m = placed).Transpose(), Is(m * b, 8, 1, -2) && Is(m * HPoint(b, 2), 18, 1, -2, 2)));
    CHECK((placed + back).m[3][3] == 2 && (placed - back).m[3][1] == -10 && (20.0f / placed).m[3][0] == 2);
    CHECK((placed * 2.0f).m[3][0] == 20 && Same(2.0f * placed, placed / 0.5f));
    CHECK(Same(((((m = placed) += back) -= placed) *= 4.0f) /= 2.0f, back + back));
    CHECK((TransformPoint4x3(p, b, placed), Is(p, 8, 1, -2)) && (TransformPoint3x3(p, b, placed), Is(p, -2, 1, -2)));
}

static void PlanesAndLines() {
    const Point up(0, 0, 1), along(1, 0, 0);
    Plane plane(a, up), moved;
    Point p, q;
    CHECK(Is(plane, 0, 0, 1, -4) && plane.Distance(b) == -6 && plane.Belongs(a) && !plane.Belongs(b));
    CHECK(Is(Plane(up, a + up - Point(0, 0, 4), Point(0, 5, 1)), 0, 0, 1, -1) && Is(plane.Zero(), 0, 0, 0, 0));
    CHECK(Is(plane.Set(a, along), 1, 0, 0, -3) && Is(plane.Set(origin, along, up), 0, -1, 0, 0));
    CHECK((plane.Set(0, 2, 0, -6).Normalize(), Is(plane, 0, 1, 0, -3)) && Is(Plane(up, 2), 0, 0, 1, 2));
    CHECK(Is(plane.operator Point(), 0, 1, 0) && Is(plane.operator HPoint(), 0, 1, 0, -3));
    CHECK(Is(plane * placed, -1, 0, 0, 7) && Is((moved = plane) *= placed, -1, 0, 0, 7));
    CHECK((TransformPlane(moved, plane, placed), Is(moved, -1, 0, 0, 7)));
    CHECK((TransformPlane(plane, placed), Is(plane, -1, 0, 0, 7)));

    float t = -1;
    Ray ray(origin, along * 2.0f), local;
    CHECK(ray.SquareDistance(a, &t) == 16 && t == 1.5f && ray.Distance(-a, &t) == 5 && t == 0);
    CHECK((ComputeReflexionVector(p, b, up), Is(p, 1, 2, 2)) && (ComputeReflexionVector(p, a, b, up), Is(p, -2, 2, 6)));
    CHECK((DecomposeVector(p, q, b, up), Is(p, 0, 0, -2) && Is(q, 1, 2, 0)));
    CHECK((ComputeLocalDirection(p, b, placed), Is(p, 2, -1, -2)));
    CHECK((ComputeLocalPoint(p, b, placed), Is(p, 2, 9, -2)));
    CHECK((ComputeLocalRay(local, ray, placed), Is(local.mOrig, 0, 10, 0) && Is(local.mDir, 0, -2, 0)));

    Segment segment(origin, along * 6.0f);
    CHECK(segment.SquareDistance(a, &t) == 16 && t == 0.5f && segment.Distance(Point(9, 4, 0), &t) == 5 && t == 1);
    CHECK((segment.SetOriginDirection(b, a), segment.GetOrigin() == segment.mP0 && Is(segment.mP1, 4, 2, 2)));
    CHECK(segment.ComputeLength() == 5 && segment.ComputeSquareLength() == 25 && segment.ComputeDirection() == a);
    CHECK((segment.ComputeDirection(p), p == a) && (segment.ComputePoint(p, 0.5f), Is(p, 2.5f, 2, 0)));
}

static void Triangles() {
    const Point verts[] = {Point(0, 0, 1), Point(3, 0, 1), Point(0, 4, 1), Point(0, 0, 5)};
    Triangle triangle(verts[0], verts[1], verts[2]);
    Point p;
    udword corner = 0;
    CHECK(triangle.Area() == 6 && triangle.Perimeter() == 12 && close_to(triangle.Compacity(), PI / 6));
    CHECK(triangle.MinEdgeLength() == 3 && triangle.MaxEdgeLength() == 5 && Is(triangle.PlaneEquation(), 0, 0, 1, -1));
    CHECK((triangle.Normal(p), Is(p, 0, 0, 1)) && (triangle.DenormalizedNormal(p), Is(p, 0, 0, 12)));
    CHECK((triangle.Center(p), Is(p, 1, 4 / 3.0f, 1)));
    CHECK((triangle.ComputePoint(0.1f, 0.75f, p, &corner), Is(p, 0.3f, 3, 1) && corner == 2));
    CHECK(triangle.TestAgainstPlane(Plane(0, 0, 1, 0), 0.5f) == TRI_PLUS_SPACE);
    CHECK(triangle.TestAgainstPlane(Plane(0, 0, 1, -2), 0.5f) == TRI_MINUS_SPACE);
    CHECK(triangle.TestAgainstPlane(Plane(0, 0, 1, 0), 2) == TRI_ON_PLANE);
    CHECK(triangle.TestAgainstPlane(Plane(1, 0, 0, -1), 0.5f) == TRI_INTERSECT);
    CHECK((triangle.Flip(), triangle.mVerts[1] == verts[2]));
    CHECK((triangle.Inflate(1, false), close_to(triangle.Area(), 24)));
    CHECK((triangle.Inflate(5, true), Is(triangle.mVerts[0], -4, -16 / 3.0f, 1)));

    IndexedTriangle face(1, 2, 0);
    dTriIndex start = 9, end = 9, opposite = 9;
    CHECK(face.Area(verts) == 6 && face.Perimeter(verts) == 12 && close_to(face.Compacity(verts), PI / 6));
    CHECK(face.MinEdgeLength(verts) == 3 && face.MaxEdgeLength(verts) == 5 && face.Area(null) == 0);
    CHECK((face.Normal(verts, p), Is(p, 0, 0, 1)) && (face.DenormalizedNormal(verts, p), Is(p, 0, 0, 12)));
    CHECK((face.Center(verts, p), Is(p, 1, 4 / 3.0f, 1)) && (face.CenteredNormal(verts, p), Is(p, 1, 4 / 3.0f, 2)));
    CHECK((face.ComputePoint(verts, 0.75f, 0.25f, p, &start), Is(p, 0, 3, 1) && start == 2));
    CHECK((face.RandomPoint(verts, p), close_to(p.z, 1) && p.Min() >= 0 && p.x / 3 + p.y / 4 <= 1));
    CHECK(face.IsVisible(verts, Point(0.0, 0.0, 0.5)) && !face.BackfaceCulling(verts, Point(0.0, 0.0, 0.5)));
    CHECK(close_to(face.ComputeOcclusionPotential(verts, Point(1.0, 4 / 3.0, -1.0)), 1.5));
    CHECK(close_to(face.Angle(IndexedTriangle(0, 1, 3), verts), HALFPI) && Is(face.PlaneEquation(verts), 0, 0, 1, -1));
    CHECK(face.HasVertex(0) && !face.HasVertex(3) && face.HasVertex(2, &start) && start == 1);
    CHECK(face.FindEdge(2, 1) == 0 && face.FindEdge(1, 0) == 1 && face.FindEdge(0, 2) == 2);
    CHECK(face.FindEdge(0, 3) == 255);
    CHECK(face.OppositeVertex(0, 1) == 2 && face.OppositeVertex(0, 3) == INVALID_ID && face.OppositeVertex(2) == 1);
    CHECK((face.GetVRefs(1, start, end, opposite), start == 1 && end == 0 && opposite == 2));
    CHECK((face.Flip(), face.mVRef[1] == 0 && face.Equal(IndexedTriangle(0, 1, 2)) && !face.IsDegenerate()));
    CHECK(face.ReplaceVertex(2, 1) && !face.ReplaceVertex(2, 1) && face.IsDegenerate());
}

static void AlignedBoxes() {
    AABB box, other;
    Point p, q, corners[8];
    Plane planes[6];
    Sphere sphere;
    box.SetMinMax(origin, Point(2, 4, 4));
    CHECK((box.GetCenter(p), box.GetExtents(q), Is(p, 1, 2, 2) && Is(q, 1, 2, 2)) && box.GetSize() == 2);
    CHECK((box.GetMin(p), box.GetMax(q), p.IsZero() && Is(q, 2, 4, 4)) && (box.GetDiagonal(p), p == q));
    CHECK(box.GetCenter(0) == 1 && box.GetExtents(1) == 2 && box.GetMin(2) == 0 && box.GetMax(2) == 4);
    CHECK(box.GetWidth() == 2 && box.GetHeight() == 4 && box.GetDepth() == 4 && box.GetVolume() == 32);
    CHECK(box.IsValid() && box.ContainsPoint(origin) && !box.ContainsPoint(a) && (other.SetEmpty(), !other.IsValid()));
    CHECK((other.Extend(a), other.Extend(b), other.GetVolume() == 24) && other.Add(box).GetVolume() == 72);
    CHECK(box.IsInside(other) && !other.IsInside(box) && box.MakeCube(other) == 2 && other.GetMin(0) == -1);
    CHECK((other.SetPoint(a), !box.Intersect(other) && !box.Intersect(other, 0) && box.Intersect(other, 2)));
    CHECK((other.SetCenterExtents(a, Point(1, 1, 1)), box.Intersect(other) && box.GomezIntersect(other)));
    CHECK((((other *= 6) /= 2) += b).GetMax(0) == 7 && (box.MakeSphere(sphere), close_to(sphere.mRadius, 3)));
    CHECK((box.Rotate(placed, other), other.GetMin(p), other.GetMax(q), Is(p, 6, 0, 0) && Is(q, 10, 2, 4)));
    CHECK(box.ComputePlanes(planes) && Is(planes[0], 1, 0, 0, -2) && Is(planes[5], 0, 0, -1, 0));
    CHECK(box.ComputePoints(corners) && Is(corners[2], 2, 4, 0) && Is(corners[7], 0, 4, 4) && !box.ComputePoints(null));
    CHECK(Is(box.GetVertexNormals()[5] * SQRT3, 1, -1, 1) && Is(box.GetEdgeNormals()[8] * SQRT2, 1, -1, 0));
    CHECK(box.GetEdges()[16] == 1 && box.GetEdges()[17] == 5);

    sdword count = 0;
    const sbyte three_faces[] = {1, 5, 4, 7, 3, 2, 1};
    CHECK(memcmp(box.ComputeOutline(Point(-1, -1, -1), count), three_faces, 7) == 0 && count == 6);
    CHECK(!box.ComputeOutline(Point(1, 1, 1), count) && count == 0);
    CHECK(box.ComputeBoxArea(Point(1, 1, -9), identity4, 10, 10, count) == 800 && count == 4);
    CHECK((ComputeMinMax(b, p.Zero(), q.Zero()), Is(p, 0, 0, -2) && Is(q, 1, 2, 0)));
    CHECK((ComputeAABB(other, corners, 8), other.IsInside(box) && box.IsInside(other)));
}

static void OrientedBoxesAndRoundShapes() {
    AABB aligned;
    aligned.SetCenterExtents(origin, Point(4, 2, 1));
    OBB box, other(origin, Point(1, 1, 1), identity3);
    Point p, corners[8];
    Plane planes[6];
    Matrix3x3 axes;
    box.Create(aligned, placed);
    CHECK(Is(box.GetCenter(), 10, 0, 0) && Is(box.GetExtents(), 4, 2, 1) && Same(box.GetRot(), turn) && box.IsValid());
    CHECK(box.ContainsPoint(Point(9, 3, 0)) && !box.ContainsPoint(Point(8, 0, 0)) && !other.IsInside(box));
    CHECK((OBB(other).Rotate(placed, other), other.mCenter.x == 10 && Same(other.mRot, turn)) && other.IsInside(box));
    CHECK((other.SetEmpty(), !other.IsValid() && other.mExtents.x == MIN_FLOAT));
    CHECK((box.GetRotatedExtents(axes), Is(axes[0], 0, 4, 0)) && box.GetEdges()[23] == 0);
    CHECK(box.ComputePlanes(planes) && Is(planes[0], 0, 1, 0, -4) && Is(planes[3], 1, 0, 0, -12));
    CHECK(box.ComputePoints(corners) && Is(corners[1], 12, 4, -1));
    CHECK(box.ComputeVertexNormals(corners) && Is(corners[1] * SQRT3, 1, 1, -1));
    CHECK(Is(box.GetLocalEdgeNormals()[1] * SQRT2, 1, 0, -1));
    CHECK((box.ComputeWorldEdgeNormal(1, p), Is(p * SQRT2, 0, 1, -1)));

    Sphere sphere(origin, 5);
    CHECK(sphere.Contains(a) && sphere.Contains(Sphere(b, 2)) && !sphere.Contains(Sphere(b, 2.5f)));
    CHECK(sphere.Contains(aligned) && !sphere.SetRadius(4.5f).Contains(aligned) && sphere.GetRadius() == 4.5f);
    CHECK(sphere.Intersect(Sphere(a, 0.5f)) && !sphere.Intersect(Sphere(a, 0.4f)) && sphere.IsValid());
    CHECK(sphere.SetCenter(b).GetCenter() == b && sphere.Set(a, -1).Center() == a && sphere.Radius() == -1);

    LSS capsule;
    box.ComputeLSS(capsule);
    CHECK(Is(capsule.mP0, 10, 2.5f, 0) && Is(capsule.mP1, 10, -2.5f, 0) && capsule.mRadius == 1.5f);
    CHECK(capsule.Contains(Point(10, 4, 0)) && !capsule.Contains(Point(12, 0, 0)));
    CHECK(capsule.Contains(Sphere(Point(11, 0, 0), 0.5f)) && !capsule.Contains(Sphere(Point(11, 0, 0), 0.6f)));
    CHECK(capsule.Contains(LSS(Segment(Point(10, 3, 0), Point(10, -3, 0)), 1)));
}

// What ODE's copy declares without defining, has wrong, or has only in another form.
static void BeyondOde() {
    CHECK(intChop(-1.5f) == -1 && intFloor(-1.5f) == -2 && intCeil(1.25f) == 2 && _X == X && _W == W);
    CHECK(Is(Point(1, 2.0f, 3.0), 1, 2, 3) && Is(Point().Set(0, a.x, 1.0), 0, 3, 1));
    const uword narrow[] = {7, 65535};
    CHECK(Container().Add(narrow, 2).GetLast() == 65535 && Container(1, 1.5f).GetGrowthFactor() == 1.5f);

    Matrix3x3 m;
    CHECK((m.RotX(HALFPI), Is(b * m, 1, 2, 2)) && (m.RotY(HALFPI), Is(b * m, -2, 2, -1)));
    CHECK((m.RotZ(HALFPI), Same(m, turn)) && (m.RotYX(HALFPI, HALFPI), Is(b * m, 2, 2, -1)));
    CHECK(Is(b * m.Rot(TWOPI / 3, Point(2, 2, 2)), -2, 1, 2) && Same(m.FromTo(Point(2, 0, 0), Point(0, 3, 0)), turn));
    CHECK(Is(a * m.FromTo(a, -a), -3, 0, -4) && close_to(m.Determinant(), 1) && Same(m.FromTo(a, a), identity3));
    CHECK((m.SkewSymmetric(Point(0, 0, -5 * HALFPI)), Same(m.Exp(m), turn)));
    CHECK(Same(Matrix4x4().Rot(HALFPI, Point(5, 5, 0), Point(5, 5, 2)), placed));

    const Point verts[] = {b, origin, Point(6, 0, 0), Point(0, 8, 0)};
    const IndexedTriangle face(1, 2, 3);
    CHECK(face.Area(verts) == 24 && face.Perimeter(verts) == 24);
    CHECK(face.MinEdgeLength(verts) == 6 && face.MaxEdgeLength(verts) == 10);

    Sphere sphere(3, verts + 1);
    CHECK(Is(sphere.mCenter, 3, 4, 0) && close_to(sphere.mRadius, 5) && sphere.Compute(0, verts) == BS_NONE);
    CHECK(sphere.FastCompute(2, verts) && close_to(sphere.mRadius, 1.5) && sphere.Compute(4, verts) == BS_GEMS);

    const LSS capsule(Segment(origin, Point(0, 4, 0)), 1);
    OBB box;
    capsule.ComputeOBB(box);
    CHECK(Is(box.mCenter, 0, 2, 0) && Is(box.mExtents, 3, 1, 1) && Same(box.mRot, turn));
    CHECK(!capsule.Contains(LSS(Segment(origin, Point(0, 9, 0)), 1)));
}

int main() {
    CHECK(Opcode::InitOpcode());
    TypesAndConstants(), Floats(), Utilities(), RandomNumbers(), Containers();
    Points(), HomogeneousPoints(), Matrices3x3(), Matrices4x4();
    PlanesAndLines(), Triangles(), AlignedBoxes(), OrientedBoxesAndRoundShapes();
    BeyondOde();
    CHECK(Opcode::CloseOpcode());
    return report();
}
