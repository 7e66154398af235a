// Sets the demo's stage for any mesh: a camera that frames it, and places in plain view for the queries.
#pragma once

#include "support/image.h"
#include "support/ray_caster.h"

namespace demo {

using namespace example;

constexpr int WIDTH = 1200, HEIGHT = 760;
constexpr float LEGEND_WIDTH = 330, MARGIN = 50;

// From a little above and to one side. Y is up, unless the mesh is so flat that it must be ground.
inline Camera frame(const Mesh& mesh) {
    const Bounds bounds = mesh.bounds();
    const Vec half = bounds.half_size();
    Vec from{0.35f, 0.3f, 1}, up{0, 1, 0};
    if (half.y < 0.4f * std::min(half.x, half.z)) from = {0.35f, 1.1f, 1};
    if (half.z < 0.4f * std::min(half.x, half.y)) from = {0.35f, -1, 1.1f}, up = {0, 0, 1};
    if (half.x < 0.4f * std::min(half.y, half.z)) from = {1, 0.3f, 0.35f};
    Camera camera{facing(bounds.centre() + unit(from) * 5, from, up), {0, 0}, 1};

    Bounds seen{{0, 0, 0}, {0, 0, 0}};
    for (Vec vertex : mesh.vertices) {
        const Spot spot = camera.project(vertex);
        seen = {lowest(seen.low, {spot.x, spot.y, 0}), highest(seen.high, {spot.x, spot.y, 0})};
    }
    const Vec room{(WIDTH - LEGEND_WIDTH) / 2, HEIGHT / 2.0f, 0}, needed = highest(seen.half_size(), {0.01f, 0.01f, 0});
    camera.focal_length = std::min((room.x - MARGIN) / needed.x, (room.y - MARGIN) / needed.y);
    const Vec centre = room - seen.centre() * camera.focal_length;
    camera.centre = {centre.x, centre.y};
    return camera;
}

// A place on the surface, whose z axis is the normal on the camera's side, and a size that suits a query there.
struct Site {
    Pose pose;
    float size;
};

// Divides what the camera sees of the mesh into `count` compact patches (by k-means), and gives the middle of each.
inline std::vector<Site> choose_sites(const Body& body, const Camera& camera, size_t count) {
    struct Sample {
        Vec spot, at, normal;
    };
    constexpr float SPACING = 6;
    RayCaster caster(body.model);
    std::vector<Sample> samples;
    for (float y = 0; y < HEIGHT; y += SPACING)
        for (float x = 0; x < WIDTH - LEGEND_WIDTH; x += SPACING) {
            const Vec direction = camera.direction({x, y});
            const Hit hit = caster.nearest(camera.eye(), direction);
            if (!hit.found) continue;
            const Vec normal = unit(body.mesh.area_vector(hit.triangle));
            const Vec at = body.mesh.point_on(hit.triangle, hit.u, hit.v);
            samples.push_back({{x, y, 0}, at, dot(normal, direction) > 0 ? -normal : normal});
        }
    const float patch_width = SPACING * std::sqrt(float(samples.size()) / float(count));
    // A mesh of slivers may slip between all those rays.
    for (Random random(1); samples.size() < count;) {
        const Vec at = body.mesh.surface_point(random);
        samples.push_back({{camera.project(at).x, camera.project(at).y, 0}, at, camera.pose.axis[2]});
    }

    std::vector<Vec> middles;
    for (size_t i = 0; i < count; ++i) middles.push_back(samples[(2 * i + 1) * samples.size() / (2 * count)].spot);
    for (int round = 0; round < 30; ++round) {
        std::vector<Vec> sums(count, Vec{0, 0, 0});  // z counts the samples
        for (const Sample& sample : samples) {
            auto nearer = [&](Vec a, Vec b) { return length(a - sample.spot) < length(b - sample.spot); };
            Vec& sum = sums[size_t(std::min_element(middles.begin(), middles.end(), nearer) - middles.begin())];
            sum = sum + sample.spot + Vec{0, 0, 1};
        }
        for (size_t i = 0; i < count; ++i)
            if (sums[i].z > 0) middles[i] = {sums[i].x / sums[i].z, sums[i].y / sums[i].z, 0};
    }

    std::vector<Site> sites;
    for (Vec middle : middles) {
        // Surface that faces the camera is worth a short way.
        auto cost = [&](const Sample& s) {
            return length(s.spot - middle) - 0.5f * patch_width * dot(s.normal, camera.pose.axis[2]);
        };
        auto cheaper = [&](const Sample& a, const Sample& b) { return cost(a) < cost(b); };
        const Sample& best = *std::min_element(samples.begin(), samples.end(), cheaper);
        const float size = std::max(0.27f * patch_width, 12.0f) * length(best.at - camera.eye()) / camera.focal_length;
        sites.push_back({facing(best.at, best.normal, camera.pose.axis[1]), size});
    }
    return sites;
}

}  // namespace demo
