// Walks a capsule up a ramp, down stairs and along walls by sweep and slide, and draws its path.
//
//   character [PICTURE.png]
#include <cstdio>

#include "character_level.h"
#include "support/lettering.h"
#include "support/png_writer.h"
#include "support/ray_caster.h"

using namespace example;

namespace {

struct Footprint {
    Vec at;
    ubyte ground;
};

// It heads straight for each goal. The wall in the middle is in its way once, and it slides along that to its end.
std::vector<Footprint> walk(const Level& level) {
    const Vec goals[] = {{10, 0, 3}, {18.5f, 0, 3}, {17, 0, 9}, {11, 0, 8}, {3, 0, 15}, {8, 0, 15}, {18.5f, 0, 15}};
    Character character(level.world, {1.5f, 0, 3});
    std::vector<Footprint> path;
    for (Vec goal : goals)
        for (int strides = 0;; ++strides) {
            path.push_back({character.foot, character.ground});
            const Vec way = (goal - character.foot) * Vec{1, 0, 1};
            if (length(way) < 0.1f) break;
            if (strides == 1000) throw std::runtime_error("the character is stuck");
            character.walk(unit(way) * 0.1f);
        }
    return path;
}

Image draw(const Level& level, const std::vector<Footprint>& path) {
    Image image(800, 600);
    const Camera camera = Camera::looking_at({14, 40, 29}, {10, 0, 10.3f}, {0, 1, 0}, image);
    const Colour surfaces[] = {rgb(0xb9bec6), rgb(0xd9a566)}, trails[] = {rgb(0x1558d6), rgb(0xc4162a)};
    const Vec sun = unit({0.45f, 1, 0.25f});
    RayCaster caster(level.world);
    image.paint(2, [&](Spot spot) {
        const Hit hit = caster.nearest(camera.eye(), camera.direction(spot));
        if (!hit.found) return rgb(0xf6f7f9);
        const Vec normal = unit(level.mesh.area_vector(hit.triangle));
        const Vec at = level.mesh.point_on(hit.triangle, hit.u, hit.v);
        const float sunlight = caster.is_blocked(at + normal * 1e-3f, sun) ? 0 : std::max(0.f, dot(normal, sun));
        const float light = (0.3f + 0.12f * normal.y + 0.6f * sunlight) * (0.75f + 0.2f * clamp(at.y, 0, 2.5f));
        return surfaces[level.world.GetMaterial(hit.triangle)] * light;
    });

    // Where the level hides the path, it is thin.
    for (size_t i = 1; i < path.size(); ++i) {
        const Vec lifted = path[i].at + Vec{0, 0.05f, 0};
        const float thickness = caster.is_blocked(lifted, unit(camera.eye() - lifted)) ? 1.f : 4.f;
        image.draw_line(camera.project(path[i - 1].at), camera.project(path[i].at), thickness, trails[path[i].ground]);
    }
    const Vec foot = path.back().at, low{0, Character::RADIUS, 0}, high{0, Character::HEIGHT - Character::RADIUS, 0};
    const float width = 2 * Character::RADIUS * camera.focal_length / length(camera.eye() - foot);
    image.draw_line(camera.project(foot + low), camera.project(foot + high), width, rgb(0x1d7a46));
    draw_text(image, {16, 14}, 12, trails[STONE], "ON STONE");
    draw_text(image, {16, 36}, 12, trails[WOOD], "ON WOOD");
    return image;
}

}  // namespace

int main(int argc, char** argv) try {
    const char* const picture = argc > 1 ? argv[1] : "character.png";
    const Level level;
    const std::vector<Footprint> path = walk(level);
    write_png(draw(level, path), picture);

    float highest = 0;
    for (const Footprint& footprint : path) highest = std::max(highest, footprint.at.y);
    std::printf("%zu strides, up to a height of %.2f, are drawn in %s\n", path.size(), double(highest), picture);
    return std::fabs(highest - Level::TERRACE_HEIGHT) < 1e-3f && std::fabs(path.back().at.y) < 1e-3f ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
