// Finds the triangles that a sphere touches, with the mesh where it was built and then moved away.
#include "Opcode.h"
#include "support/body.h"
#include "support/generated_meshes.h"
#include "support/touched.h"

using namespace Opcode;

int main() {
    // 8 by 8 unit squares at y = 0. The square at (x, z) is the triangles 16 x + 2 z and the next.
    const example::Body ground(example::flat_ground(8));

    // The cache holds the list of touched triangles. Keep both objects, and later queries allocate nothing.
    SphereCollider collider;
    SphereCache cache;

    // The ball sinks a little into the ground, at a vertex that six triangles share.
    const Sphere ball(Point(3.f, 0.4f, 3.f), 0.5f);
    if (!collider.Collide(cache, ball, ground.model)) return 1;
    if (!example::touches("the ball", collider, {36, 37, 39, 52, 54, 55})) return 1;

    // A world matrix moves the mesh, without a new Build. Null stands for the identity.
    Matrix4x4 lowered;
    lowered.Identity();
    lowered.SetTrans(0.f, -0.2f, 0.f);
    if (!collider.Collide(cache, ball, ground.model, nullptr, &lowered)) return 1;
    return example::touches("over lowered ground, it", collider, {}) ? 0 : 1;
}
