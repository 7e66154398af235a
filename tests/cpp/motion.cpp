// SweepCollider and DistanceCollider, and a character that they move 100,000 times.
#include "../../capi-tests/check.h"
#include "../../cpp-examples/character_level.h"
#include "OPC_DistanceCollider.h"

using namespace Opcode;
using namespace example;

namespace {

bool near(const Point& a, const Point& b) { return close_to(a.Distance(b), 0); }

void sweeps(const Level& level) {
    const Point over_ramp(5.5f, 5, 3), over_floor(3.3f, 3, 8.6f), down(0, -4, 0);
    Matrix3x3 upright;
    upright.Identity();
    SweepCollider sweeper;
    const Shape shapes[] = {Sphere(over_floor, 1), LSS(Segment(over_floor, over_floor - down), 1),
                            OBB(over_floor, Point(0.1f, 1, 0.1f), upright)};
    for (const Shape& shape : shapes) {
        CHECK(sweeper.Collide(shape, down, level.world) && sweeper.GetNbHits() == 1);
        const SweepHit& hit = *sweeper.GetHits();
        CHECK(close_to(hit.mTime, 0.5) && hit.mDepth == 0 && hit.mMaterial == STONE && hit.mTriangle / 2 == 68);
        CHECK(near(hit.mPoint, Point(3.3f, 0, 8.6f)) && near(hit.mNormal, Point(0, 1, 0)));
    }

    const Matrix4x4 lowered = matrix(upright_at({0, -1, 0}));
    CHECK(sweeper.Collide(shapes[0], down, level.world, &lowered) && close_to(sweeper.GetHits()->mTime, 0.75));
    sweeper.SetMaxTime(0.7f);
    CHECK(sweeper.Collide(shapes[0], down, level.world, &lowered) && !sweeper.GetContactStatus());

    // A point goes through the ramp's top, its bottom and the floor.
    SweepCollider all;
    all.SetAllHits(true);
    const Point start = over_ramp + Point(0, 0, 0.3f);
    CHECK(all.Collide(start, down * 2, level.world) && all.GetNbHits() == 3);
    CHECK(close_to(all.GetHits()[0].mTime, 0.5) && all.GetHits()[0].mMaterial == WOOD);
    all.SetCulling(true);
    CHECK(all.Collide(start, down * 2, level.world) && all.GetNbHits() == 2 && all.GetHits()[1].mMaterial == STONE);
    all.SetAllHits(false);
    const MaterialFilter stone = MaterialFilter(false).Include(STONE);
    all.SetMaterialFilter(&stone);
    CHECK(all.Collide(start, down * 2, level.world) && close_to(all.GetHits()->mTime, 0.625));

    CHECK(!all.Collide(Sphere(start, -1), down, level.world) && strstr(opc_last_error(), "radius") && !all.GetNbHits());
    CHECK(!all.Collide(start, down, Model()));
}

void distances(const Level& level) {
    DistanceCollider ruler;
    CHECK(ruler.Collide(Sphere(Point(10, 5, 3), 1), level.world) && ruler.GetContactStatus());
    CHECK(close_to(ruler.GetNearest().mDistance, 2) && near(ruler.GetNearest().mPoints[0], Point(10, 4, 3)) &&
          near(ruler.GetNearest().mPoints[1], Point(10, 2, 3)));

    const Body crate(box({0.1f, 0.1f, 0.1f}));
    const Matrix4x4 over_stairs = matrix(upright_at({16.3f, 0.45f, 3}));
    CHECK(ruler.Collide(crate.model, level.world, &over_stairs) && close_to(ruler.GetNearest().mDistance, 0.1));
    CHECK(ruler.GetNearest().mMaterials[1] == WOOD && ruler.GetNearest().mTriangles[0] < 12);
    ruler.SetFirstContact(true);
    for (float reach : {0.09f, 0.11f}) {
        ruler.SetMaxDist(reach);
        CHECK(ruler.Collide(crate.model, level.world, &over_stairs) && !ruler.GetContactStatus() == (reach < 0.1f));
    }
}

// How far a point is from the blocks and ramps, from their shapes and not their triangles. It is 0 inside one.
float clearance(const Level& level, Vec at) {
    float least = MAX_FLOAT;
    for (const Bounds& block : level.blocks)
        least = std::min(least, length(at - lowest(highest(at, block.low), block.high)));
    for (const Bounds& ramp : level.ramps) {
        const Vec slope = (ramp.high - ramp.low) * Vec{1, 1, 0}, offset = at - ramp.low;
        const float share = clamp(dot(offset, slope) / dot(slope, slope), 0, 1);
        Vec nearest = cross(slope, offset).z > 0 ? ramp.low + slope * share : lowest(highest(at, ramp.low), ramp.high);
        nearest.z = clamp(at.z, ramp.low.z, ramp.high.z);
        least = std::min(least, length(at - nearest));
    }
    return least;
}

float clearance_of_axis(const Level& level, Vec foot) {
    float least = foot.y + Character::RADIUS;
    for (int i = 0; i <= 4; ++i) {
        const float height = Character::RADIUS + (Character::HEIGHT - 2 * Character::RADIUS) * float(i) / 4;
        least = std::min(least, clearance(level, foot + Vec{0, height, 0}));
    }
    return least;
}

void random_moves(const Level& level) {
    Random random(1);
    Character character(level.world, {3, 0, 9});
    int inside = 0, beyond = 0, slides = 0, slowed = 0, raised = 0;
    for (int move = 0; move < 100000; ++move) {
        // Mostly strides and falls, and now and then a dash across the yard or far faster.
        const float speed = move % 50 == 0 ? 1e4f : move % 10 == 0 ? 30 : random.between(0, 1.5f);
        Vec motion = random.direction() * speed;
        motion.y = move % 3 == 0 ? 0 : move % 3 == 1 ? -std::fabs(motion.y) : motion.y;
        const Vec from = character.foot, level_motion = motion * Vec{1, 0, 1};
        character.move(motion);
        const Vec to = character.foot;

        beyond += !(std::min(to.x, to.z) > 0 && std::max(to.x, to.z) < Level::SIZE && to.y < Level::WALL_HEIGHT);
        inside += !(clearance_of_axis(level, to) > Character::RADIUS - 1e-4f);
        raised += to.y > 1;

        // With nothing but floor in reach, it must keep all of its level speed.
        if (from.y < 1e-4f && motion.y <= 0 && clearance(level, from) > length(level_motion) + Character::RADIUS) {
            ++slides;
            slowed += length((to - from) * Vec{1, 0, 1} - level_motion) > 1e-5f;
        }
    }
    printf("%d slides on the floor, %d moves end up high\n", slides, raised);
    CHECK(inside == 0);
    CHECK(beyond == 0);
    CHECK(slowed == 0);
    CHECK(slides > 2000 && raised > 1000);
}

}  // namespace

int main() {
    const Level level;
    sweeps(level);
    distances(level);
    random_moves(Level(/*has_roof=*/true));
    return report();
}
