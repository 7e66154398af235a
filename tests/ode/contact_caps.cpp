// ODE keeps only the first few contacts that it finds, and our triangles reach it in another order than the original's.
// With caps of 1, 4 and 16, bodies must sink, jitter and fall through no more than on stock ODE.
//
// Both run the same trials. A single trial is chaotic, so what counts is the mean of the differences, against its
// standard error. The figures do not come from ODE's contacts, but from the ground's formula and the body's outline.
#include "ledger.h"
#include "shapes.h"

using namespace ode_test;

namespace {

constexpr int SETTLING_STEPS = 60, MEASURED_STEPS = 60;
constexpr float STEP_SECONDS = 0.01f;
constexpr float GROUND_SIDE = 40;

// Chance passes this about once in 10,000 comparisons, of which there are 171.
constexpr double STANDARD_ERRORS = 4, FEWEST_TRIALS = 32;
// Where trials hardly vary, a difference that no one would see could be many standard errors.
constexpr double NEGLIGIBLE_SHARE = 0.05, NEGLIGIBLE_AMOUNT = 1e-4;

enum class Motion { Resting, Stacked, Rolling };
enum Measure { SINKING, JITTER, FALLS, MEASURES };

const char* const MOTION_NAMES[] = {"resting", "stacked", "rolling"};
const char* const MEASURE_NAMES[] = {"sinking", "jitter", "falls"};

// Gentle hills, or a floor. `frame` turns the mesh's own axes, which the order of its triangles follows.
class Ground {
public:
    Ground(float relief, float cell, const Pose& frame)
        : relief_(relief), data_(mesh(cell, frame)), geom_(data_.create_geom()) {
        place(geom_.get(), frame);
    }

    dGeomID geom() const { return geom_.get(); }
    float height(float x, float z) const { return relief_ * std::sin(0.35f * x) * std::sin(0.3f * z); }

private:
    Mesh mesh(float cell, const Pose& frame) const {
        Mesh mesh = flat_ground(uint32_t(GROUND_SIDE / cell));
        for (Vec& vertex : mesh.vertices) {
            const Vec at{vertex.x * cell, height(vertex.x * cell, vertex.z * cell), vertex.z * cell};
            vertex = {dot(at, frame.axis[0]), dot(at, frame.axis[1]), dot(at, frame.axis[2])};
        }
        return mesh;
    }

    float relief_;
    Trimesh data_;
    Geom geom_;
};

Pose pose_of(dBodyID body) {
    const dReal* r = dBodyGetRotation(body);
    const auto column = [&](int i) { return Vec{float(r[i]), float(r[4 + i]), float(r[8 + i])}; };
    return {{column(0), column(1), column(2)}, vec(dBodyGetPosition(body))};
}

class Trial {
public:
    Trial(const Ground& ground, const Shapes& shapes, Kind kind, Motion motion, int cap, Random& random)
        : ground_(ground), world_(ground.geom(), cap), outline_(shapes.outline(kind)), radius_(shapes.radius(kind)) {
        const float heading = random.between(0, FULL_TURN);
        const Vec lengthwise{std::sin(heading), random.between(-0.1f, 0.1f), std::cos(heading)};
        Pose pose = facing({random.between(15, 25), 0, random.between(15, 25)}, lengthwise, {0, 1, 0});
        pose.origin.y += depth(pose) + random.between(0, 0.1f);
        body_ = world_.add(shapes.create(kind), pose);

        if (motion == Motion::Stacked)
            for (float lift : {1.35f, 1.95f})
                world_.add(dCreateBox(nullptr, 1.5, 0.5, 1.5), upright_at(pose.origin + Vec{0, lift, 0}));
        if (motion == Motion::Rolling) {
            const Vec velocity = pose.axis[0] * random.between(2, 5), spin = cross({0, 1, 0}, velocity);
            dBodySetLinearVel(body_, velocity.x, velocity.y, velocity.z);
            dBodySetAngularVel(body_, spin.x, spin.y, spin.z);
        }
    }

    // Appends the mean depth in the ground, the mean change of velocity in a step, and whether the body fell through.
    void run(Figures& figures) {
        for (int step = 0; step < SETTLING_STEPS; ++step) world_.step(STEP_SECONDS);
        double sinking = 0, jitter = 0;
        for (int step = 0; step < MEASURED_STEPS; ++step) {
            const Vec before = vec(dBodyGetLinearVel(body_));
            world_.step(STEP_SECONDS);
            // The limits keep one wild trial from drowning the others.
            sinking += clamp(depth(pose_of(body_)), 0, 1);
            jitter += std::min(length(vec(dBodyGetLinearVel(body_)) - before), 1.0f);
        }
        const Vec at = pose_of(body_).origin;
        figures.insert(figures.end(), {sinking / MEASURED_STEPS, jitter / MEASURED_STEPS,
                                       double(at.y < ground_.height(at.x, at.z))});
    }

private:
    float depth(const Pose& pose) const {
        float deepest = -INFINITY;
        for (Vec point : outline_) {
            const Vec at = pose.place(point);
            deepest = std::max(deepest, ground_.height(at.x, at.z) - at.y + radius_);
        }
        return deepest;
    }

    const Ground& ground_;
    World world_;
    std::vector<Vec> outline_;
    float radius_;
    dBodyID body_;
};

void expect_no_worse(const std::string& title, const Figures& stock, const Figures& ours, bool always_print) {
    for (size_t measure = 0; measure < MEASURES; ++measure) {
        double trials = 0, stock_sum = 0, excess_sum = 0, excess_squares = 0;
        for (size_t row = 0; row < ours.size(); row += MEASURES) {
            // A body that has fallen through flies smoothly, which is no merit.
            if (measure == JITTER && (stock[row + FALLS] != 0 || ours[row + FALLS] != 0)) continue;
            const double excess = ours[row + measure] - stock[row + measure];
            ++trials;
            stock_sum += stock[row + measure];
            excess_sum += excess;
            excess_squares += excess * excess;
        }
        if (trials < FEWEST_TRIALS) continue;

        const double stock_mean = stock_sum / trials, excess = excess_sum / trials;
        const double error = std::sqrt(std::max(0.0, excess_squares / trials - excess * excess) / (trials - 1));
        const double allowed = STANDARD_ERRORS * error + NEGLIGIBLE_SHARE * stock_mean + NEGLIGIBLE_AMOUNT;
        if (!CHECK(excess <= allowed) || always_print)
            printf("%-26s %-8s %.4f on stock ODE, %.4f on ours (standard error %.4f)\n", title.c_str(),
                   MEASURE_NAMES[measure], stock_mean, stock_mean + excess, error);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Ledger ledger(argc, argv);
    // Setting TRIALS, both to record and to compare, gives a closer look and prints every figure.
    const char* const chosen_trials = std::getenv("TRIALS");
    const size_t trials = chosen_trials ? std::stoul(chosen_trials) : 64;

    const OdeLibrary ode;
    const Shapes shapes;
    Random random(5);
    std::vector<std::unique_ptr<Ground>> grounds;
    for (float relief : {0.0f, 0.5f})
        for (float cell : {1.0f, 0.5f})
            for (const Pose& frame : {upright_at({0, 0, 0}), random.pose_at({0, 0, 0})})
                grounds.emplace_back(new Ground(relief, cell, frame));

    for (int cap : {1, 4, 16}) {
        const std::string with_cap = ", cap " + std::to_string(cap);
        Figures all;
        for (Kind kind : SOLIDS)
            for (Motion motion : {Motion::Resting, Motion::Stacked, Motion::Rolling}) {
                Figures figures;
                for (size_t trial = 0; trial < trials; ++trial) {
                    dRandSetSeed(random.next() & 0xffff);
                    Trial(*grounds[trial % grounds.size()], shapes, kind, motion, cap, random).run(figures);
                }
                const std::string title = std::string(MOTION_NAMES[int(motion)]) + " " + name_of(kind) + with_cap;
                ledger.enter(title, figures,
                             [&](const Figures& stock) { expect_no_worse(title, stock, figures, chosen_trials); });
                all.insert(all.end(), figures.begin(), figures.end());
            }
        // Together they show a smaller difference than any one can.
        const std::string title = "all bodies" + with_cap;
        ledger.enter(title, all, [&](const Figures& stock) { expect_no_worse(title, stock, all, true); });
    }
    return ledger.close();
}
