// One geom of each kind that ODE collides with a trimesh.
#pragma once

#include <memory>

#include "../../cpp-examples/ode/ode_world.h"
#include "../../cpp-examples/support/generated_meshes.h"

namespace ode_test {

using namespace example;

enum class Kind { Ray, Plane, Sphere, Box, Capsule, Cylinder, Convex, Trimesh };

constexpr Kind SOLIDS[] = {Kind::Sphere, Kind::Box, Kind::Capsule, Kind::Cylinder, Kind::Convex, Kind::Trimesh};
constexpr Kind KINDS[] = {Kind::Ray,     Kind::Plane,    Kind::Sphere, Kind::Box,
                          Kind::Capsule, Kind::Cylinder, Kind::Convex, Kind::Trimesh};

inline const char* name_of(Kind kind) {
    const char* const names[] = {"ray", "plane", "sphere", "box", "capsule", "cylinder", "convex", "trimesh"};
    return names[int(kind)];
}

struct GeomDeleter {
    void operator()(dGeomID geom) const { dGeomDestroy(geom); }
};
using Geom = std::unique_ptr<dxGeom, GeomDeleter>;

// Makes geoms that reach about `size` from their centres, and must outlive them. Long ones lie along z.
class Shapes {
public:
    explicit Shapes(float size = 1) : size_(size), ring_(torus(100, 0.9f * size, 0.5f * size)), ring_data_(ring_) {
        // The convex is the box again, so that one outline serves both.
        const Vec half = half_box();
        for (int corner = 0; corner < 8; ++corner) {
            const Vec point = box_corner(corner);
            points_.insert(points_.end(), {point.x, point.y, point.z});
        }
        for (Vec axis : upright_at({0, 0, 0}).axis)
            for (Vec normal : {axis, -axis})
                planes_.insert(planes_.end(), {normal.x, normal.y, normal.z, dot(axis, half)});
        polygons_ = {4, 1, 3, 7, 5, 4, 0, 4, 6, 2, 4, 2, 6, 7, 3, 4, 0, 1, 5, 4, 4, 4, 5, 7, 6, 4, 0, 2, 3, 1};
    }

    dGeomID create(Kind kind) const {
        const Vec sides = half_box() * 2;
        switch (kind) {
            case Kind::Ray: return dCreateRay(nullptr, 8 * size_);
            case Kind::Plane: return dCreatePlane(nullptr, 0, 1, 0, 0);
            case Kind::Sphere: return dCreateSphere(nullptr, radius(kind));
            case Kind::Box: return dCreateBox(nullptr, sides.x, sides.y, sides.z);
            case Kind::Capsule: return dCreateCapsule(nullptr, radius(kind), 2 * size_);
            case Kind::Cylinder: return dCreateCylinder(nullptr, size_, 2 * size_);
            case Kind::Convex: return dCreateConvex(nullptr, planes_.data(), 6, points_.data(), 8, polygons_.data());
            default: return ring_data_.create_geom();
        }
    }

    // A solid is, near enough, the hull of the balls of this radius around the points of its outline.
    float radius(Kind kind) const { return kind == Kind::Sphere ? size_ : kind == Kind::Capsule ? 0.75f * size_ : 0; }

    std::vector<Vec> outline(Kind kind) const {
        if (kind == Kind::Trimesh) return ring_.vertices;
        if (kind == Kind::Sphere) return {{0, 0, 0}};
        if (kind == Kind::Capsule) return {{0, 0, -size_}, {0, 0, size_}};
        std::vector<Vec> points;
        if (kind == Kind::Cylinder)
            for (int i = 0; i < 128; ++i) {
                const float angle = FULL_TURN * float(i / 2) / 64;
                points.push_back(Vec{std::cos(angle), std::sin(angle), i % 2 ? 1.0f : -1.0f} * size_);
            }
        else
            for (int corner = 0; corner < 8; ++corner) points.push_back(box_corner(corner));
        return points;
    }

private:
    Vec half_box() const { return Vec{1, 0.75f, 1.25f} * size_; }
    Vec box_corner(int i) const { return half_box() * Vec{i & 1 ? 1.0f : -1, i & 2 ? 1.0f : -1, i & 4 ? 1.0f : -1}; }

    float size_;
    Mesh ring_;
    Trimesh ring_data_;
    std::vector<dReal> points_, planes_;
    std::vector<unsigned> polygons_;
};

// Like `place`, but also for a plane, whose normal is the pose's z axis.
inline void move(dGeomID geom, const Pose& pose) {
    const Vec normal = pose.axis[2];
    if (dGeomGetClass(geom) == dPlaneClass)
        dGeomPlaneSetParams(geom, normal.x, normal.y, normal.z, dot(normal, pose.origin));
    else
        place(geom, pose);
}

// The pose `local`, carried along by `frame`.
inline Pose carried(const Pose& frame, const Pose& local) {
    return {{frame.rotate(local.axis[0]), frame.rotate(local.axis[1]), frame.rotate(local.axis[2])},
            frame.place(local.origin)};
}

inline Pose pose_near(const Mesh& mesh, float within, Random& random) {
    const Vec on = mesh.surface_point(random);
    return random.pose_at(on + random.in_ball() * within);
}

inline void set_coherence(dGeomID mesh, bool on) {
    for (int geom_class : {dSphereClass, dBoxClass, dCapsuleClass}) dGeomTriMeshEnableTC(mesh, geom_class, on);
}

// What a geom's contacts with a mesh come to, whatever their order.
struct Touch {
    int contacts = 0;
    double deepest = 0;
    double triangles = 0;  // The sum of their numbers, each plus 1.

    bool operator==(const Touch& other) const {
        return contacts == other.contacts && deepest == other.deepest && triangles == other.triangles;
    }
};

inline Touch touch(dGeomID mesh, dGeomID geom) {
    constexpr int MORE_THAN_ANY = 2048;
    static thread_local dContactGeom contacts[MORE_THAN_ANY];
    // ODE's convex collider reads the geom's bounds, which it leaves to a space to bring up to date.
    dReal bounds[6];
    if (dGeomGetClass(geom) == dConvexClass) dGeomGetAABB(geom, bounds);
    Touch found;
    found.contacts = dCollide(mesh, geom, MORE_THAN_ANY, contacts, sizeof *contacts);
    for (int i = 0; i < found.contacts; ++i) {
        found.deepest = std::max(found.deepest, double(contacts[i].depth));
        found.triangles += contacts[i].side1 + 1;
    }
    return found;
}

}  // namespace ode_test
