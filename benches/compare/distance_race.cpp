// Times the distance between two meshes against FCL's OBBRSS trees, in floats, and checks that the answers agree.
//
//   distance_race [SCENE...]
//
// The second mesh is a copy of the first, from overlapping it to well clear of it.
#include "fcl_model.h"  // first, as OPCODE's macros would break FCL's headers

#include "../../cpp-examples/support/body.h"
#include "OPC_DistanceCollider.h"

using namespace bench;

namespace {

using Volume = fcl::OBBRSS<float>;

// Answers agree if they are within this share of the mesh's size.
constexpr float AGREEMENT = 1e-4f;

struct Answer {
    float distance;
    size_t triangles[2];
};

// The distance between the triangles that an answer names, in doubles.
double true_distance(const Mesh& mesh, const Pose& pose, const Answer& answer) {
    fcl::Vector3d first[3], second[3], on_first, on_second;
    for (size_t i = 0; i < 3; ++i) {
        first[i] = fcl_point(mesh.corner(answer.triangles[0], i)).cast<double>();
        second[i] = fcl_point(pose.place(mesh.corner(answer.triangles[1], i))).cast<double>();
    }
    return fcl::detail::TriangleDistance<double>::triDistance(first, second, on_first, on_second);
}

// Returns how many times faster we are.
double race(const std::string& scene) {
    const example::Body ours(load(scene));
    const FclModel<Volume> theirs(ours.mesh);
    std::vector<Pose> poses = Queries(ours.mesh, 1).twin_poses;
    for (Pose& pose : poses) pose.origin = pose.origin * 2;

    std::vector<Answer> our_answers(poses.size()), their_answers(poses.size());
    Opcode::DistanceCollider collider;
    const double our_time = fastest([&] {
        for (size_t i = 0; i < poses.size(); ++i) {
            const IceMaths::Matrix4x4 world = example::matrix(poses[i]);
            require(collider.Collide(ours.model, ours.model, nullptr, &world), "measuring a distance");
            const Opcode::NearestPoints& nearest = collider.GetNearest();
            our_answers[i] = {nearest.mDistance, {nearest.mTriangles[0], nearest.mTriangles[1]}};
        }
    });
    // BVHDistance is what fcl::distance dispatches to for two meshes.
    const double their_time = fastest([&] {
        for (size_t i = 0; i < poses.size(); ++i) {
            fcl::DistanceResult<float> result;
            fcl::detail::BVHDistance<Volume>(&theirs, fcl::Transform3f::Identity(), &theirs, fcl_transform(poses[i]),
                                             fcl::DistanceRequest<float>(), result);
            their_answers[i] = {result.min_distance, {size_t(result.b1), size_t(result.b2)}};
        }
    });

    // Where they differ, our triangles must be as far apart as we say, and FCL's no nearer.
    const double tolerance = AGREEMENT * 2 * ours.mesh.bounds().radius();
    int disputes = 0;
    for (size_t i = 0; i < poses.size(); ++i) {
        const double distance = our_answers[i].distance;
        require(std::fabs(true_distance(ours.mesh, poses[i], our_answers[i]) - distance) <= tolerance &&
                    true_distance(ours.mesh, poses[i], their_answers[i]) >= distance - tolerance,
                "agreeing with FCL");
        disputes += std::fabs(their_answers[i].distance - distance) > tolerance;
    }
    const double count = double(poses.size());
    std::fprintf(stderr, "%-24s%10.0f / %7.0f = %6.2f", scene.substr(scene.rfind('/') + 1).c_str(), their_time / count,
                 our_time / count, their_time / our_time);
    if (disputes) std::fprintf(stderr, "  FCL is wrong on %d", disputes);
    std::fputs("\n", stderr);
    return their_time / our_time;
}

}  // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> scenes(argv + 1, argv + argc);
    if (scenes.empty()) scenes = {"blob:70000", "gear:18000", "level:2200", "terrain:1000000"};
    std::fputs("\nMesh distance: FCL / opcode = times better, in ns a query\n", stderr);
    double sum_of_logs = 0;
    for (const std::string& scene : scenes) sum_of_logs += std::log(race(scene));
    std::printf("distance fcl %.2f\n", std::exp(sum_of_logs / double(scenes.size())));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
