// A picture to paint on, and a camera that gives each of its pixels a ray.
#pragma once

#include "mesh.h"

namespace example {

// Red, green and blue as linear light, from 0 to 1.
using Colour = Vec;

constexpr float DISPLAY_GAMMA = 2.2f;

// The colour that a web page writes as #rrggbb.
inline Colour rgb(uint32_t code) {
    auto channel = [&](int shift) { return std::pow(float(code >> shift & 255) / 255, DISPLAY_GAMMA); };
    return {channel(16), channel(8), channel(0)};
}

// A place in a picture, in pixels from its top left corner.
struct Spot {
    float x, y;
};

class Image {
public:
    Image(int width, int height, Colour background = {0, 0, 0})
        : width_(width), height_(height), pixels_(size_t(width) * size_t(height), background) {}

    int width() const { return width_; }
    int height() const { return height_; }
    Colour& at(int x, int y) { return pixels_[size_t(y) * size_t(width_) + size_t(x)]; }
    Colour at(int x, int y) const { return pixels_[size_t(y) * size_t(width_) + size_t(x)]; }

    // Gives each pixel the mean of `shade(spot)` over samples by samples spots within it.
    template <class Shade>
    void paint(int samples, Shade shade) {
        auto within = [&](int pixel, int sample) { return float(pixel) + (float(sample) + 0.5f) / float(samples); };
        for (int y = 0; y < height_; ++y)
            for (int x = 0; x < width_; ++x) {
                Colour sum{0, 0, 0};
                for (int i = 0; i < samples * samples; ++i)
                    sum = sum + shade(Spot{within(x, i % samples), within(y, i / samples)});
                at(x, y) = sum * (1 / float(samples * samples));
            }
    }

    // A smooth line with round ends, and so a disc if they coincide. What lies outside the picture is left out.
    void draw_line(Spot from, Spot to, float thickness, Colour colour) {
        const Vec start{from.x, from.y, 0}, end{to.x, to.y, 0}, along = end - start;
        const Vec margin{thickness / 2 + 1, thickness / 2 + 1, 0}, size{float(width_), float(height_), 0};
        if (!std::isfinite(dot(along, along))) return;
        const Vec low = lowest(highest(lowest(start, end) - margin, {0, 0, 0}), size);
        const Vec high = lowest(highest(highest(start, end) + margin, {0, 0, 0}), size);
        for (int y = int(low.y); y < int(high.y); ++y)
            for (int x = int(low.x); x < int(high.x); ++x) {
                const Vec offset = Vec{float(x) + 0.5f, float(y) + 0.5f, 0} - start;
                const float share = dot(along, along) > 0 ? clamp(dot(offset, along) / dot(along, along), 0, 1) : 0;
                const float cover = clamp(thickness / 2 + 0.5f - length(offset - along * share), 0, 1);
                at(x, y) = mix(at(x, y), colour, cover * cover);
            }
    }

    void draw_disc(Spot centre, float radius, Colour colour) { draw_line(centre, centre, 2 * radius, colour); }

private:
    int width_, height_;
    std::vector<Colour> pixels_;
};

// A pinhole camera. Its pose's x axis is to the right and its y axis up, and it looks against its z axis.
struct Camera {
    Pose pose;
    Spot centre;  // where the point that it looks at appears
    float focal_length;  // in pixels

    // `field_of_view` is from the picture's top to its bottom, in radians.
    static Camera looking_at(Vec eye, Vec target, Vec up, const Image& image, float field_of_view = 0.6f) {
        const Spot centre{float(image.width()) / 2, float(image.height()) / 2};
        return {facing(eye, eye - target, up), centre, centre.y / std::tan(field_of_view / 2)};
    }

    Vec eye() const { return pose.origin; }

    // The unit direction of the ray from the eye through a spot.
    Vec direction(Spot spot) const { return pose.rotate(unit({spot.x - centre.x, centre.y - spot.y, -focal_length})); }

    // Where a point in front of the camera appears.
    Spot project(Vec point) const {
        const Vec offset = point - pose.origin;
        const float zoom = focal_length / -dot(offset, pose.axis[2]);
        return {centre.x + zoom * dot(offset, pose.axis[0]), centre.y - zoom * dot(offset, pose.axis[1])};
    }
};

}  // namespace example
