// Makes the demo's picture. Every pixel, shadow and hidden line is decided by the library's rays.
#pragma once

#include <string>

#include "demo_outlines.h"
#include "support/lettering.h"

namespace demo {

// One query, as the picture shows it.
struct Finding {
    std::string name, result;
    Colour colour;
    Site site;
    std::vector<udword> triangles;
    Outline outline;
};

// A mesh as the camera sees it: smooth where it bends gently, and flat beside a crease.
struct Surface {
    const Mesh& mesh;
    RayCaster caster;
    std::vector<Vec> vertex_normals;

    explicit Surface(const Body& body)
        : mesh(body.mesh), caster(body.model), vertex_normals(mesh.vertices.size(), Vec{0, 0, 0}) {
        for (size_t i = 0; i < mesh.triangles.size(); ++i)
            for (uint32_t vertex : mesh.triangles[i])
                vertex_normals[vertex] = vertex_normals[vertex] + unit(mesh.area_vector(i));
    }

    Vec normal_at(const Hit& hit) const {
        const Vec flat = unit(mesh.area_vector(hit.triangle));
        auto at_corner = [&](size_t corner) {
            const Vec smooth = unit(vertex_normals[mesh.triangles[hit.triangle][corner]]);
            return dot(smooth, flat) > 0.95f ? smooth : flat;
        };
        return unit(at_corner(0) * (1 - hit.u - hit.v) + at_corner(1) * hit.u + at_corner(2) * hit.v);
    }
};

class Painter {
public:
    // `guest` is a second mesh to show, in the colour of the last finding.
    Painter(const Body& body, const Body& guest, const Camera& camera, const std::vector<Finding>& findings)
        : host_(body), guest_(guest), camera_(camera), findings_(findings), touched_by_(body.mesh.triangles.size()) {
        for (size_t i = 0; i < findings.size(); ++i)
            for (udword triangle : findings[i].triangles) touched_by_[triangle] |= 1u << i;
    }

    Image paint(const std::string& title, const std::string& subtitle) {
        Image image(WIDTH, HEIGHT);
        image.paint(2, [&](Spot spot) { return spot.x < WIDTH - LEGEND_WIDTH ? shade(spot) : panel_; });
        for (const Finding& finding : findings_) {
            for (Line line : finding.outline) draw_line(image, line, 3.8f, finding.colour * 0.1f);
            for (Line line : finding.outline) draw_line(image, line, 1.8f, mix(finding.colour, white_, 0.3f));
        }
        for (size_t i = 0; i < findings_.size(); ++i) {
            const Site& site = findings_[i].site;
            draw_badge(image, camera_.project(site.pose.origin + camera_.pose.rotate({-1.2f, 1.2f, 0}) * site.size), i);
        }
        draw_legend(image, title, subtitle);
        return image;
    }

    size_t rays_cast() const { return host_.caster.rays_cast() + guest_.caster.rays_cast(); }

private:
    // How far a ray starts from the surface that it leaves, for a mesh whose size is about 1.
    static constexpr float CLEARANCE = 3e-3f;

    Colour shade(Spot spot) {
        const Vec direction = camera_.direction(spot);
        const Hit hit = host_.caster.nearest(camera_.eye(), direction);
        const Hit guest_hit = guest_.caster.nearest(camera_.eye(), direction);
        if (guest_hit.distance < hit.distance)
            return light(guest_, guest_hit, direction, mix(findings_.back().colour, white_, 0.35f));
        if (!hit.found) return mix(sky_, panel_, spot.y / HEIGHT);
        if (!touched_by_[hit.triangle]) return light(host_, hit, direction, clay_ * (1 - 0.25f * edge_cover(hit)));
        // Touched triangles glow a little, so that they show in the shadows too.
        const Colour colour = colour_of(hit) * (1 - 0.6f * edge_cover(hit));
        return light(host_, hit, direction, colour * 0.7f) + colour * 0.3f;
    }

    // A large triangle may be touched by several queries. Each spot on it shows the nearest, paler with distance.
    Colour colour_of(const Hit& hit) const {
        const Vec at = host_.mesh.point_on(hit.triangle, hit.u, hit.v);
        float nearest = HUGE_VALF;
        Colour colour = clay_;
        for (size_t i = 0; i < findings_.size(); ++i) {
            const float distance = length(at - findings_[i].site.pose.origin) / findings_[i].site.size;
            if (!(touched_by_[hit.triangle] >> i & 1) || distance >= nearest) continue;
            nearest = distance;
            colour = mix(findings_[i].colour, clay_ * 0.6f, clamp(distance / 3 - 0.5f, 0, 0.6f));
        }
        return colour;
    }

    // 1 on a triangle's edge, and 0 inside. Edges fade away on triangles of only a few pixels.
    float edge_cover(const Hit& hit) const {
        const Mesh& mesh = host_.mesh;
        const float pixel = hit.distance / camera_.focal_length, area = length(mesh.area_vector(hit.triangle));
        const float weights[] = {1 - hit.u - hit.v, hit.u, hit.v};
        bool is_on_edge = false;
        for (size_t i = 0; i < 3; ++i) {
            const float edge = length(mesh.corner(hit.triangle, (i + 1) % 3) - mesh.corner(hit.triangle, (i + 2) % 3));
            is_on_edge |= weights[i] * 2 * area < 0.5f * pixel * edge;
        }
        return is_on_edge ? clamp(std::sqrt(area) / pixel / 6 - 0.5f, 0, 1) : 0;
    }

    // A warm lamp that casts shadows and highlights, a cool one from the other side, and the sky.
    Colour light(const Surface& surface, const Hit& hit, Vec direction, Colour colour) {
        const float side = dot(surface.mesh.area_vector(hit.triangle), direction) > 0 ? -1.0f : 1.0f;
        const Vec normal = surface.normal_at(hit) * side;
        const Vec at = surface.mesh.point_on(hit.triangle, hit.u, hit.v) + normal * CLEARANCE;
        auto strength = [&](Vec lamp) {
            const float slant = dot(normal, lamp);
            return slant > 0 && !host_.caster.is_blocked(at, lamp) && !guest_.caster.is_blocked(at, lamp) ? slant : 0;
        };
        const Vec key = camera_.pose.rotate(unit({-0.5f, 0.65f, 0.75f}));
        const float warm = strength(key), cool = strength(camera_.pose.rotate(unit({0.9f, -0.1f, 0.25f})));
        const float sky = 0.08f + 0.06f * dot(normal, camera_.pose.axis[1]) - 0.1f * dot(normal, direction);
        const float gloss = 0.22f * warm * std::pow(std::max(0.0f, dot(normal, unit(key - direction))), 40.0f);
        return colour * (Vec{0.85f, 0.8f, 0.72f} * warm + Vec{0.12f, 0.17f, 0.26f} * cool + white_ * sky) +
               white_ * gloss;
    }

    // Solid where the camera sees it, and dotted behind the mesh.
    void draw_line(Image& image, Line line, float thickness, Colour colour) {
        const Spot from = camera_.project(line.from), to = camera_.project(line.to);
        const int steps = 1 + int(std::min(std::hypot(to.x - from.x, to.y - from.y), float(WIDTH)) / 5);
        for (int step = 0; step < steps; ++step) {
            const Vec a = mix(line.from, line.to, float(step) / float(steps));
            const Vec b = mix(line.from, line.to, float(step + 1) / float(steps));
            const Vec sight = camera_.eye() - mix(a, b, 0.5f);
            const bool is_hidden = host_.caster.is_blocked(mix(a, b, 0.5f) + unit(sight) * CLEARANCE, unit(sight));
            if (is_hidden) image.draw_disc(camera_.project(a), 0.35f * thickness, colour);
            else image.draw_line(camera_.project(a), camera_.project(b), thickness, colour);
        }
    }

    void draw_badge(Image& image, Spot at, size_t finding) const {
        at = {clamp(at.x, 16, WIDTH - 16), clamp(at.y, 16, HEIGHT - 16)};
        image.draw_disc(at, 15, panel_);
        image.draw_disc(at, 13, findings_[finding].colour);
        draw_text(image, {at.x - 4, at.y + 7}, 14, panel_, std::to_string(finding + 1));
    }

    void draw_legend(Image& image, const std::string& title, const std::string& subtitle) const {
        const float left = WIDTH - LEGEND_WIDTH + 28;
        const size_t room = size_t((LEGEND_WIDTH - 50) / letter_pitch(16));
        draw_text(image, {left, 66}, 16, white_, title.size() > room ? title.substr(0, room - 3) + "..." : title);
        draw_text(image, {left, 94}, 12, grey_, subtitle);
        for (size_t i = 0; i < findings_.size(); ++i) {
            const float y = 170 + 82 * float(i);
            draw_badge(image, {left + 13, y}, i);
            draw_text(image, {left + 42, y - 3}, 15, mix(findings_[i].colour, white_, 0.1f), findings_[i].name);
            draw_text(image, {left + 42, y + 21}, 12, grey_, findings_[i].result);
        }
    }

    const Colour white_{1, 1, 1}, grey_ = rgb(0xb4bcc8), clay_ = rgb(0xb9bcc2);
    const Colour sky_ = rgb(0x303a4c), panel_ = rgb(0x12161e);
    Surface host_, guest_;
    const Camera camera_;
    const std::vector<Finding>& findings_;
    std::vector<uint32_t> touched_by_;  // for each triangle, a bit for each finding
};

}  // namespace demo
