// Finds the pairs of triangles in which two meshes cross.
#include <cstdio>

#include "Opcode.h"
#include "support/body.h"
#include "support/generated_meshes.h"

using namespace Opcode;

int main() {
    const example::Body ground(example::flat_ground(8));
    const example::Body crate(example::box({0.1f, 0.1f, 0.1f}));

    // The cache names the two models.
    BVTCache couple;
    couple.Model0 = &ground.model;
    couple.Model1 = &crate.model;

    // The crate sinks into the ground's triangle 38, which cuts the eight triangles of its four walls.
    Matrix4x4 world;
    world.Identity();
    world.SetTrans(2.25f, 0.05f, 3.75f);
    AABBTreeCollider collider;
    if (!collider.Collide(couple, nullptr, &world) || collider.GetNbPairs() != 8) return 1;
    for (udword i = 0; i < collider.GetNbPairs(); ++i) {
        const Pair& pair = collider.GetPairs()[i];
        std::printf("the ground's triangle %u crosses the crate's triangle %u\n", pair.id0, pair.id1);
        const bool is_wall = crate.mesh.area_vector(pair.id1).y == 0;
        if (pair.id0 != 38 || !is_wall) return 1;
    }

    world.SetTrans(2.25f, 0.15f, 3.75f);
    if (!collider.Collide(couple, nullptr, &world)) return 1;
    std::printf("lifted, the crate is %s\n", collider.GetContactStatus() ? "still stuck" : "free");
    return collider.GetContactStatus() ? 1 : 0;
}
