// Finds the triangles that an axis-aligned box touches, and then only whether it touches any.
#include "Opcode.h"
#include "support/body.h"
#include "support/generated_meshes.h"
#include "support/touched.h"

using namespace Opcode;

int main() {
    // 8 by 8 unit squares at y = 0. The square at (x, z) is the triangles 16 x + 2 z and the next.
    const example::Body ground(example::flat_ground(8));

    // The box is in the mesh's own coordinates. Its extents are half its size.
    CollisionAABB box;
    box.mCenter = Point(2.5f, 0.f, 4.f);
    box.mExtents = Point(0.25f, 1.f, 0.4f);

    AABBCollider collider;
    AABBCache cache;
    if (!collider.Collide(cache, box, ground.model)) return 1;
    if (!example::touches("the box", collider, {38, 39, 40, 41})) return 1;

    // First contact stops at one triangle.
    collider.SetFirstContact(true);
    if (!collider.Collide(cache, box, ground.model)) return 1;
    return collider.GetContactStatus() && collider.GetNbTouchedPrimitives() == 1 ? 0 : 1;
}
