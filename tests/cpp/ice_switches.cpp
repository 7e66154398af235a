// What the 1.2 dialect and 16-bit indices change in Ice, and the declarations that callers put around the headers.

#define OPCODE_API_1_2
#define dTRIMESH_16BIT_INDICES 1

namespace Meshmerizer { class AABB; class OBB; class Sphere; class IndexedTriangle; }
namespace IceMaths { class Point; class Matrix4x4; }
namespace IceCore { class Container; }
struct Pair;
typedef unsigned short dTriIndex;

#include "OPC_Point.h"
namespace engine {
#include "OPC_Container.h"
#include "Ice/IceOBB.h"
}
typedef unsigned short dTriIndex;

#include "../../capi-tests/check.h"

#if defined(for) || defined(override) || defined(Log) || defined(AND) || defined(OR) || defined(XOR) || defined(EXP)
#error "a keyword or an everyday name has become a macro"
#endif

// Everyday names that 1.2 leaves to its callers.
enum { X = 10, Y, Z, W };
typedef int ProgressCallback;
using namespace Opcode;

int main() {
    const ProgressCallback sum = X + Y + Z + W;
    CHECK(sum == 46 && Point(1, 5, 2).LargestAxis() == _Y && Axes(AXES_ZXY).mAxis2 == 1);

    const ::Pair pair = {3, 4};
    Pairs pairs;
    pairs.AddPair(pair);
    CHECK(pairs.GetPair(0)->id1 == 4);

    Meshmerizer::OBB box;
    box.SetEmpty();
    box.mExtents = Opcode::Point(3, 1, 1);
    box.mRot2 = Matrix3x3(0, 1, 0, -1, 0, 0, 0, 0, 1);
    const Opcode::OBB copy = box;
    CHECK(sizeof box == 60 && copy.ContainsPoint(Point(0, 2, 0)) && !copy.ContainsPoint(Point(2, 0, 0)));

    TriangleList list;
    for (udword i = 0; i < 5; i++) {
        list.AddTriangle(i, 1000 + i, 65535);
        CHECK(list.GetNbTriangles() == i + 1 && list.GetTriangles()[i].mVRef[1] == 1000 + i);
    }
    const Meshmerizer::IndexedTriangle& first = list.GetTriangles()[0];
    CHECK(sizeof first == 6 && first.OppositeVertex(0, 1000) == 65535 && first.FindEdge(65535, 0) == 1);
    return report();
}
