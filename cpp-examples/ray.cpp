// Builds a model from two arrays, and casts rays at it: for the closest hit, for every hit, and for any hit.
#include <cmath>
#include <cstdio>

#include "Opcode.h"

using namespace Opcode;

int main() {
    // Two shelves, at the heights 0 and 2. The model reads these arrays during queries, so they must outlive it.
    const Point vertices[] = {Point(0.f, 0.f, 0.f), Point(0.f, 0.f, 4.f), Point(4.f, 0.f, 0.f),
                              Point(0.f, 2.f, 0.f), Point(0.f, 2.f, 4.f), Point(4.f, 2.f, 0.f)};
    const IndexedTriangle triangles[] = {IndexedTriangle(0, 1, 2), IndexedTriangle(3, 4, 5)};
    MeshInterface mesh;
    mesh.SetNbVertices(6);
    mesh.SetNbTriangles(2);
    mesh.SetPointers(triangles, vertices);

    OPCODECREATE create;
    create.mIMesh = &mesh;
    Model model;
    if (!model.Build(create)) return 1;

    const Ray down(Point(1.f, 5.f, 2.f), Point(0.f, -1.f, 0.f));
    CollisionFaces hits;
    RayCollider collider;
    collider.SetDestination(&hits);

    // Collide returns whether the query ran. What it found is in the collider and its destination.
    collider.SetClosestHit(true);
    if (!collider.Collide(down, model) || hits.GetNbFaces() != 1) return 1;
    const CollisionFace hit = hits.GetFaces()[0];
    std::printf("closest: triangle %u at the distance %g, u %g, v %g\n", hit.mFaceID, hit.mDistance, hit.mU, hit.mV);
    if (hit.mFaceID != 1 || std::fabs(hit.mDistance - 3) > 1e-5f) return 1;
    if (std::fabs(hit.mU - 0.5f) > 1e-5f || std::fabs(hit.mV - 0.25f) > 1e-5f) return 1;

    collider.SetClosestHit(false);
    if (!collider.Collide(down, model)) return 1;
    std::printf("all: %u hits\n", hits.GetNbFaces());
    if (hits.GetNbFaces() != 2) return 1;

    // A line of sight needs only a yes or a no, which first contact gives soonest.
    collider.SetFirstContact(true);
    collider.SetMaxDist(2.5f);
    if (!collider.Collide(down, model)) return 1;
    std::printf("within 2.5: %s\n", collider.GetContactStatus() ? "blocked" : "clear");
    return collider.GetContactStatus() ? 1 : 0;
}
