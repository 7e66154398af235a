// Moves a thousand instances of three meshes around a room, and reports which collide.
#include <cmath>
#include <cstdio>
#include <vector>

#include "OPC_SceneCollider.h"
#include "support/body.h"
#include "support/generated_meshes.h"

using namespace Opcode;
using example::Vec;

namespace {

const float half_room = 20;

struct Drifter {
    Scene::Handle handle;
    example::Pose pose;
    Vec velocity;

    // Tumbles onward, and turns back at the walls.
    void step() {
        const Vec at = pose.origin + velocity;
        pose = example::facing(at, pose.axis[2] + pose.axis[0] * 0.05f, pose.axis[1]);
        if (std::fabs(at.x) > half_room) velocity.x = -velocity.x;
        if (std::fabs(at.y) > half_room) velocity.y = -velocity.y;
        if (std::fabs(at.z) > half_room) velocity.z = -velocity.z;
    }
};

int fail() {
    std::printf("%s\n", opc_last_error());
    return 1;
}

}  // namespace

int main() {
    const example::Body ring(example::torus(600, 1, 0.25f)), crate(example::box({0.5f, 0.5f, 0.5f}));
    const example::Body hoop(example::torus(400, 1.5f, 0.1f));
    const Model* const models[] = {&ring.model, &crate.model, &hoop.model};
    const char* const names[] = {"ring", "crate", "hoop"};

    // Each instance is stretched, every other one is mirrored, and its user data is its number.
    Scene scene;
    example::Random random(1);
    std::vector<Drifter> drifters;
    for (unsigned number = 0; number < 1000; number++) {
        const example::Pose pose = random.pose_at(random.in_ball() * half_room);
        const Matrix4x4 world = example::matrix(pose);
        const Point scale(random.between(0.5f, 1.5f), 1, number % 2 ? 1.0f : -1.0f);
        const Scene::Handle handle = scene.Insert(*models[number % 3], &world, scale, number);
        if (!handle) return fail();
        drifters.push_back({handle, pose, random.in_ball() * 0.2f});
    }

    Scene::Touches touches;
    for (int frame = 1; frame <= 60; frame++) {
        for (Drifter& drifter : drifters) {
            drifter.step();
            if (!scene.SetPose(drifter.handle, example::matrix(drifter.pose))) return fail();
        }
        if (!scene.FindTouchingPairs(touches)) return fail();
        if (frame % 20 == 0) std::printf("frame %d: %u pairs collide\n", frame, unsigned(touches.size()));
    }

    // A collider tells more about any pair.
    SceneCollider collider;
    SceneCollider::TrianglePairs triangles;
    SceneCollider::PairContacts contacts;
    for (const InstanceTouch& touch : touches) {
        if (!collider.FindContacts(touch.mFirst.mHandle, touch.mSecond.mHandle, scene, triangles, contacts))
            return fail();
        if (triangles.empty()) return 1;
        const unsigned first = unsigned(touch.mFirst.mUserData), second = unsigned(touch.mSecond.mUserData);
        if (first < 30)
            std::printf("%s %u meets %s %u in %u pairs of triangles\n", names[first % 3], first, names[second % 3],
                        second, unsigned(triangles.size()));
    }
    return touches.empty() ? 1 : 0;
}
