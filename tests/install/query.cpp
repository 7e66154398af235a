// A program of a user's, which sees only what was installed.
#include <Opcode.h>

#include <cstdio>

using namespace Opcode;

int main() {
    const Point vertices[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}};
    const IndexedTriangle triangles[] = {{0, 1, 2}, {0, 2, 3}};
    MeshInterface mesh;
    mesh.SetNbTriangles(2);
    mesh.SetNbVertices(4);
    mesh.SetPointers(triangles, vertices);
    OPCODECREATE create;
    create.mIMesh = &mesh;

    Model model;
    RayCollider collider;
    CollisionFaces faces;
    collider.SetDestination(&faces);
    if (!model.Build(create) || !collider.Collide(Ray(Point(1, 3, 5), Point(0, 0, -1)), model)) return 1;
    for (udword hit = 0; hit < faces.GetNbFaces(); hit++)
        std::printf("triangle %u at %g\n", faces.GetFaces()[hit].mFaceID, faces.GetFaces()[hit].mDistance);
    return 0;
}
