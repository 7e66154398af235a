// Finds the triangles within a set of planes, such as a camera's frustum.
#include "Opcode.h"
#include "support/body.h"
#include "support/generated_meshes.h"
#include "support/touched.h"

using namespace Opcode;

int main() {
    // 8 by 8 unit squares at y = 0. The square at (x, z) is the triangles 16 x + 2 z and the next.
    const example::Body ground(example::flat_ground(8));

    // Normals point outwards: a point p is inside where n.p + d <= 0. The region need not be closed.
    const Plane planes[] = {
        Plane(-1.f, 0.f, 0.f, 1.5f),  // x >= 1.5
        Plane(1.f, 0.f, 0.f, -2.5f),  // x <= 2.5
        Plane(0.f, 0.f, 1.f, -0.5f),  // z <= 0.5
    };

    // A triangle is left out only if it is wholly outside one plane, so a few near the region's edges are extra.
    PlanesCollider collider;
    PlanesCache cache;
    if (!collider.Collide(cache, planes, 3, ground.model)) return 1;
    return example::touches("the region", collider, {16, 17, 32, 33}) ? 0 : 1;
}
