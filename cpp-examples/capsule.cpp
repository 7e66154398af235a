// Finds the triangles that a capsule touches. OPCODE calls a capsule a line-swept sphere, or LSS.
#include "Opcode.h"
#include "support/body.h"
#include "support/generated_meshes.h"
#include "support/touched.h"

using namespace Opcode;

int main() {
    // 8 by 8 unit squares at y = 0. The square at (x, z) is the triangles 16 x + 2 z and the next.
    const example::Body ground(example::flat_ground(8));

    LSSCollider collider;
    LSSCache cache;

    // A capsule is a segment and a radius. This one lies across four squares.
    const LSS lying(Segment(Point(1.5f, 0.2f, 2.5f), Point(4.5f, 0.2f, 2.5f)), 0.3f);
    if (!collider.Collide(cache, lying, ground.model)) return 1;
    if (!example::touches("the lying capsule", collider, {20, 21, 36, 37, 52, 53, 68, 69})) return 1;

    const LSS standing(Segment(Point(1.25f, 0.29f, 2.75f), Point(1.25f, 1.5f, 2.75f)), 0.3f);
    if (!collider.Collide(cache, standing, ground.model)) return 1;
    return example::touches("the standing capsule", collider, {20}) ? 0 : 1;
}
