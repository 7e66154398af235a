// Running out of memory inside the classes, with an abort handler that is missing, returns, or throws as ODE's does.
#include <vector>

#include "../../capi-tests/check.h"
#include "../../capi-tests/grid.h"
#include "../../capi-tests/ledger.h"
#include "Opcode.h"

using namespace Opcode;

namespace {

struct OutOfMemory {};

ledger books;
int handlerCalls;

void Return() { handlerCalls++; }

void Throw() {
    handlerCalls++;
    throw OutOfMemory();
}

/// One of everything. Each step returns its number of results, or 0 if it failed.
struct Game {
    MeshInterface mesh;
    Model model;
    RayCollider rays;
    CollisionFaces faces;
    SphereCollider spheres;
    SphereCache sphereCache;
    AABBTreeCollider trees;

    explicit Game(const grid& floor) {
        mesh.SetNbTriangles(floor.mesh.triangle_count);
        mesh.SetNbVertices(floor.mesh.vertex_count);
        mesh.SetPointers(reinterpret_cast<const IndexedTriangle*>(floor.indices),
                         reinterpret_cast<const Point*>(floor.vertices));
        rays.SetDestination(&faces);
    }

    udword Build() {
        OPCODECREATE create;
        create.mIMesh = &mesh;
        return model.Build(create);
    }

    udword Refit() { return model.Refit(); }

    udword Copy() { return Model(model).Native() != nullptr; }

    udword CastRay() { return rays.Collide(Ray(Point(3, 3, 1), Point(0, 0, -1)), model) ? faces.GetNbFaces() : 0; }

    udword TouchSphere() {
        return spheres.Collide(sphereCache, Sphere(Point(3, 3, 0), 9), model) ? spheres.GetNbTouchedPrimitives() : 0;
    }

    udword TouchItself() {
        BVTCache cache;
        cache.Model0 = cache.Model1 = &model;
        return trees.Collide(cache) ? trees.GetNbPairs() : 0;
    }
};

/// Takes every step. The one that meets the refusal must fail as the handler says, and then work.
std::vector<udword> Play(const grid& floor, OPCODE_AbortHandler handler) {
    Game game(floor);
    std::vector<udword> results;
    for (auto step : {&Game::Build, &Game::Refit, &Game::Copy, &Game::CastRay,
                      &Game::TouchSphere, &Game::TouchItself}) {
        const long requestsBefore = books.requests;
        udword result = 0;
        bool thrown = false;
        handlerCalls = 0;
        try {
            result = (game.*step)();
        } catch (OutOfMemory) {
            thrown = true;
        }
        const bool refused = requestsBefore < books.refused_request && books.refused_request <= books.requests;
        CHECK((result == 0) == refused && handlerCalls == (refused && handler));
        CHECK(thrown == (refused && handler == Throw));
        results.push_back(refused ? (game.*step)() : result);
    }
    return results;
}

}  // namespace

int main() {
    grid floor = make_grid(6);
    opc_set_allocator(ledger_allocate, ledger_release, &books);
    const std::vector<udword> expected = Play(floor, nullptr);
    const long requests = books.requests;
    CHECK(expected[3] == 6 && expected[4] == 72 && requests > 20);

    for (OPCODE_AbortHandler handler : {OPCODE_AbortHandler(), Return, Throw}) {
        InitOpcode(handler);
        for (long request = 1; request <= requests; request++) {
            refuse_request(&books, request, false);
            CHECK(Play(floor, handler) == expected && books.live_blocks == 0);
        }
    }
    free_grid(&floor);
    return report();
}
