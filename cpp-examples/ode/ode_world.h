// Hands a Mesh to ODE, and steps bodies on it. This is plain use of ODE: nothing here knows what is inside it.
#pragma once

#include <ode/ode.h>

#include <vector>

#include "../support/mesh.h"

namespace example {

// Keeps ODE open for as long as it lives.
struct OdeLibrary {
    OdeLibrary() { dInitODE(); }
    ~OdeLibrary() { dCloseODE(); }
};

template <class Real>
Vec vec(const Real* xyz) {
    return {float(xyz[0]), float(xyz[1]), float(xyz[2])};
}

inline void place(dGeomID geom, const Pose& pose) {
    const Vec x = pose.axis[0], y = pose.axis[1], z = pose.axis[2];
    const dMatrix3 rotation = {x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0};
    dGeomSetRotation(geom, rotation);
    dGeomSetPosition(geom, pose.origin.x, pose.origin.y, pose.origin.z);
}

// A mesh in the arrays that ODE reads. It must outlive the geoms made from it.
class Trimesh {
public:
    enum Vertices { Floats, Doubles };

    explicit Trimesh(const Mesh& mesh, Vertices format = Floats) : data_(dGeomTriMeshDataCreate()) {
        for (const Face& face : mesh.triangles) indices_.insert(indices_.end(), face.begin(), face.end());
        copy(mesh.vertices);
        const int vertex_count = int(floats_.size()), index_count = int(indices_.size());
        if (format == Floats)
            dGeomTriMeshDataBuildSingle(data_, floats_.data(), sizeof(Vec), vertex_count, indices_.data(), index_count,
                                        3 * sizeof(dTriIndex));
        else
            dGeomTriMeshDataBuildDouble(data_, doubles_.data(), sizeof(Wide), vertex_count, indices_.data(),
                                        index_count, 3 * sizeof(dTriIndex));
    }
    Trimesh(const Trimesh&) = delete;
    Trimesh& operator=(const Trimesh&) = delete;
    ~Trimesh() { dGeomTriMeshDataDestroy(data_); }

    dTriMeshDataID data() const { return data_; }
    dGeomID create_geom() const { return dCreateTriMesh(nullptr, data_, nullptr, nullptr, nullptr); }

    // There must be as many vertices as before.
    void deform(const std::vector<Vec>& vertices) {
        copy(vertices);
        dGeomTriMeshDataUpdate(data_);
    }

private:
    using Wide = std::array<double, 4>;

    void copy(const std::vector<Vec>& vertices) {
        floats_.resize(vertices.size());
        doubles_.resize(vertices.size());
        for (size_t i = 0; i < vertices.size(); ++i) {
            floats_[i] = vertices[i];
            doubles_[i] = Wide{{vertices[i].x, vertices[i].y, vertices[i].z, 0}};
        }
    }

    dTriMeshDataID data_;
    std::vector<dTriIndex> indices_;
    std::vector<Vec> floats_;
    std::vector<Wide> doubles_;
};

// Bodies under gravity, above a ground that stays put. Y is up.
class World {
public:
    // ODE keeps at most `contact_cap` contacts between two geoms.
    World(dGeomID ground, int contact_cap) : ground_(ground), contacts_(size_t(contact_cap)) {
        dWorldSetGravity(world_, 0, dReal(-9.81), 0);
        dWorldSetCFM(world_, dReal(1e-5));
    }
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() {
        dSpaceDestroy(space_);
        dJointGroupDestroy(joints_);
        dWorldDestroy(world_);
    }

    dWorldID id() const { return world_; }

    // Takes the geom, and gives it a body of mass 1.
    dBodyID add(dGeomID geom, const Pose& pose) {
        const dBodyID body = dBodyCreate(world_);
        dSpaceAdd(space_, geom);
        dGeomSetBody(geom, body);
        place(geom, pose);
        return body;
    }

    void step(dReal seconds) {
        dSpaceCollide2(ground_, reinterpret_cast<dGeomID>(space_), this, touch);
        dSpaceCollide(space_, this, touch);
        dWorldQuickStep(world_, seconds);
        dJointGroupEmpty(joints_);
    }

private:
    static void touch(void* self, dGeomID a, dGeomID b) {
        World& world = *static_cast<World*>(self);
        const int count = dCollide(a, b, int(world.contacts_.size()), &world.contacts_[0].geom, sizeof(dContact));
        for (int i = 0; i < count; ++i) {
            dContact& contact = world.contacts_[size_t(i)];
            contact.surface.mode = dContactApprox1;
            contact.surface.mu = 1;
            dJointAttach(dJointCreateContact(world.world_, world.joints_, &contact), dGeomGetBody(a), dGeomGetBody(b));
        }
    }

    dGeomID ground_;
    std::vector<dContact> contacts_;
    dWorldID world_ = dWorldCreate();
    dSpaceID space_ = dSimpleSpaceCreate(nullptr);
    dJointGroupID joints_ = dJointGroupCreate(0);
};

}  // namespace example
