// What making a picture asks of a RayCollider: the nearest hit, and whether anything is in the way.
#pragma once

#include "body.h"

namespace example {

struct Hit {
    bool found;
    udword triangle;
    float distance, u, v;
};

// Sees both sides of each triangle, since files often wind theirs either way.
class RayCaster {
public:
    explicit RayCaster(const Opcode::Model& model) : model_(model) {
        nearest_.SetCulling(false);
        nearest_.SetClosestHit(true);
        nearest_.SetDestination(&faces_);
        any_.SetCulling(false);
        any_.SetFirstContact(true);
    }
    RayCaster(const RayCaster&) = delete;
    RayCaster& operator=(const RayCaster&) = delete;

    Hit nearest(Vec origin, Vec direction) {
        if (!cast(nearest_, origin, direction)) return {false, 0, MAX_FLOAT, 0, 0};
        const Opcode::CollisionFace& face = faces_.GetFaces()[0];
        return {true, face.mFaceID, face.mDistance, face.mU, face.mV};
    }

    bool is_blocked(Vec origin, Vec direction, float reach = MAX_FLOAT) {
        any_.SetMaxDist(reach);
        return cast(any_, origin, direction);
    }

    size_t rays_cast() const { return rays_cast_; }

private:
    bool cast(Opcode::RayCollider& collider, Vec origin, Vec direction) {
        ++rays_cast_;
        if (!collider.Collide(IceMaths::Ray(point(origin), point(direction)), model_))
            throw std::runtime_error("a ray was refused");
        return collider.GetContactStatus() != 0;
    }

    const Opcode::Model& model_;
    Opcode::RayCollider nearest_, any_;
    Opcode::CollisionFaces faces_;
    size_t rays_cast_ = 0;
};

}  // namespace example
