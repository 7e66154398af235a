// Our meshes and poses as FCL's, in floats.
#pragma once

#include <fcl/fcl.h>

#include "client.h"

namespace bench {

inline fcl::Vector3<float> fcl_point(Vec v) { return {v.x, v.y, v.z}; }

inline fcl::Transform3f fcl_transform(const Pose& pose) {
    fcl::Transform3f world = fcl::Transform3f::Identity();
    for (int i = 0; i < 3; ++i) world.linear().col(i) = fcl_point(pose.axis[i]);
    world.translation() = fcl_point(pose.origin);
    return world;
}

template <class Volume>
struct FclModel : fcl::BVHModel<Volume> {
    explicit FclModel(const Mesh& mesh) {
        std::vector<fcl::Vector3<float>> points;
        std::vector<fcl::Triangle> faces;
        for (Vec vertex : mesh.vertices) points.push_back(fcl_point(vertex));
        for (const example::Face& face : mesh.triangles) faces.emplace_back(face[0], face[1], face[2]);
        require(this->beginModel(int(faces.size()), int(points.size())) == fcl::BVH_OK &&
                    this->addSubModel(points, faces) == fcl::BVH_OK && this->endModel() == fcl::BVH_OK,
                "building the model");
    }
};

}  // namespace bench
