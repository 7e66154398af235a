// Finds the triangles that an oriented box touches.
#include "Opcode.h"
#include "support/body.h"
#include "support/generated_meshes.h"
#include "support/touched.h"

using namespace Opcode;

int main() {
    // 8 by 8 unit squares at y = 0. The square at (x, z) is the triangles 16 x + 2 z and the next.
    const example::Body ground(example::flat_ground(8));

    // A thin plank along the ground's diagonal. Each row of the rotation is one of the box's axes.
    const float half_root = 0.70710678f;
    OBB plank;
    plank.mCenter = Point(4.f, 0.f, 4.f);
    plank.mExtents = Point(1.f, 0.1f, 0.1f);
    plank.mRot = Matrix3x3(half_root, 0.f, half_root, 0.f, 1.f, 0.f, -half_root, 0.f, half_root);

    // An axis-aligned box around it would touch all eight triangles of four squares.
    OBBCollider collider;
    OBBCache cache;
    if (!collider.Collide(cache, plank, ground.model)) return 1;
    if (!example::touches("the plank", collider, {54, 55, 57, 70, 72, 73})) return 1;

    // A world matrix places the box, as a physics engine would.
    Matrix4x4 world;
    world.Identity();
    world.SetTrans(1.f, 0.f, 0.f);
    if (!collider.Collide(cache, plank, ground.model, &world)) return 1;
    return example::touches("one square further, it", collider, {70, 71, 73, 86, 88, 89}) ? 0 : 1;
}
