// A small level of ramps, stairs and walls, and a capsule that moves through it by sweeping and sliding. Y is up.
#pragma once

#include "OPC_SweepCollider.h"
#include "OPC_WorldMesh.h"
#include "support/body.h"
#include "support/generated_meshes.h"

namespace example {

enum Material : ubyte { STONE, WOOD };

// A walled yard from 0 to SIZE in x and z, whose floor is many triangles.
struct Level {
    static constexpr float SIZE = 20, WALL_HEIGHT = 4.2f, TERRACE_HEIGHT = 2;

    Mesh mesh;
    std::vector<ubyte> materials;
    std::vector<Bounds> blocks;  // the solids that are boxes
    std::vector<Bounds> ramps;   // and the wedges, which rise along x
    Opcode::WorldMesh world;

    explicit Level(bool has_roof = false) : mesh(flat_ground(uint32_t(SIZE))) {
        materials.resize(mesh.triangles.size(), STONE);
        add_block({{-1, -1, -1}, {0, WALL_HEIGHT, SIZE + 1}}, STONE);
        add_block({{SIZE, -1, -1}, {SIZE + 1, WALL_HEIGHT, SIZE + 1}}, STONE);
        add_block({{0, -1, -1}, {SIZE, WALL_HEIGHT, 0}}, STONE);
        add_block({{0, -1, SIZE}, {SIZE, WALL_HEIGHT, SIZE + 1}}, STONE);
        if (has_roof) add_block({{0, WALL_HEIGHT, 0}, {SIZE, WALL_HEIGHT + 1, SIZE}}, STONE);
        add_block({{8, 0, 0}, {13, TERRACE_HEIGHT, 6}}, STONE);
        add_block({{6, 0, 11}, {14, 1.8f, 11.4f}}, STONE);
        for (float step = 0; step < 7; ++step)
            add_block({{13 + step / 2, 0, 1}, {13.5f + step / 2, TERRACE_HEIGHT - (step + 1) / 4, 5}}, WOOD);
        add_ramp({3, 0, 1}, {8, TERRACE_HEIGHT, 5});
        add_ramp({13, 0, 14}, {17, 1, 16});

        Opcode::MeshInterface triangles;
        point_at(triangles, mesh);
        Opcode::OPCODECREATE create;
        create.mIMesh = &triangles;
        Opcode::WorldMeshOptions options;
        options.materials = materials.data();
        options.material_count = materials.size();
        if (!world.Build(create, options)) throw std::runtime_error(opc_last_error());
    }

private:
    void add_block(Bounds block, Material material) {
        add_box(mesh, upright_at(block.centre()), block.half_size());
        materials.resize(mesh.triangles.size(), material);
        blocks.push_back(block);
    }

    // A box whose low end is pressed flat, so a few of its triangles have no area.
    void add_ramp(Vec low, Vec high) {
        add_shaped_cube(mesh, 1, [&](Vec p) {
            return Vec{p.x < 0 ? low.x : high.x, p.x < 0 || p.y < 0 ? low.y : high.y, p.z < 0 ? low.z : high.z};
        });
        materials.resize(mesh.triangles.size(), WOOD);
        ramps.push_back({low, high});
    }
};

class Character {
public:
    static constexpr float RADIUS = 0.4f, HEIGHT = 1.8f, STEP_HEIGHT = 0.3f;

    Vec foot;              // its lowest point
    ubyte ground = STONE;  // what it last stood on

    Character(const Opcode::Model& level, Vec start) : foot(start), level_(level) {}

    // Goes as much of the way as it can, and slides along whatever stops it. It needs no margin around it.
    void move(Vec motion) {
        Vec last_normal{0, 0, 0};
        for (int bump = 0; bump < 6; ++bump) {
            const Opcode::SweepHit* const hit = advance(motion);
            if (!hit) return;
            const Vec normal{hit->mNormal.x, hit->mNormal.y, hit->mNormal.z};
            foot = foot + normal * hit->mDepth;
            motion = motion * (1 - hit->mTime);
            motion = motion - normal * std::min(dot(motion, normal), 0.f);
            // Between two surfaces, only their crease is free.
            if (dot(motion, last_normal) < -1e-3f * length(motion)) {
                const Vec crease = unit(cross(normal, last_normal));
                motion = crease * dot(motion, crease);
            }
            last_normal = normal;
        }
    }

    // A level stride: up by a step's height, along, and down again with a little to spare.
    void walk(Vec stride) {
        move({0, STEP_HEIGHT, 0});
        move(stride);
        if (const Opcode::SweepHit* const hit = advance({0, -1.5f * STEP_HEIGHT, 0})) ground = hit->mMaterial;
    }

    IceMaths::LSS capsule() const {
        const IceMaths::Segment axis(point(foot + Vec{0, RADIUS, 0}), point(foot + Vec{0, HEIGHT - RADIUS, 0}));
        return IceMaths::LSS(axis, RADIUS);
    }

private:
    // Goes straight until something is hit, and returns that.
    const Opcode::SweepHit* advance(Vec motion) {
        if (!sweeper_.Collide(capsule(), point(motion), level_)) throw std::runtime_error(opc_last_error());
        const Opcode::SweepHit* const hit = sweeper_.GetContactStatus() ? sweeper_.GetHits() : nullptr;
        foot = foot + motion * (hit ? hit->mTime : 1);
        return hit;
    }

    const Opcode::Model& level_;
    Opcode::SweepCollider sweeper_;
};

}  // namespace example
