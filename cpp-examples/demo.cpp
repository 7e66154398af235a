// Runs every collider on a mesh, prints what each found and how fast, and draws it all with the library's own rays.
//
//   demo [MESH.obj [PICTURE.png]]
//
// Without a mesh, or with an empty name for it, the demo makes one.
#include <chrono>
#include <cstdio>

#include "Opcode.h"
#include "demo_picture.h"
#include "opcode_c.h"
#include "support/generated_meshes.h"
#include "support/obj_reader.h"
#include "support/png_writer.h"
#include "support/touched.h"

using namespace Opcode;
using namespace demo;

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

std::string counted(size_t count, const std::string& noun) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits + " " + noun + (count == 1 ? "" : "s");
}

// Repeats a query for a moment, and gives the microseconds that it takes when least disturbed.
template <class Query>
double microseconds_of(Query query) {
    constexpr int REPEATS = 16;
    double best = HUGE_VAL;
    for (const Clock::time_point start = Clock::now(); best == HUGE_VAL || seconds_since(start) < 0.01;) {
        const Clock::time_point round = Clock::now();
        for (int i = 0; i < REPEATS; ++i)
            if (!query()) throw std::runtime_error(std::string("a query was refused: ") + opc_last_error());
        best = std::min(best, seconds_since(round));
    }
    return best * 1e6 / REPEATS;
}

// Runs the queries, each at a site of its own, and keeps their findings for the picture.
class Tour {
public:
    Tour(const Model& model, const Camera& camera) : model_(model), camera_(camera) {}

    const std::vector<Finding>& findings() const { return findings_; }

    void ray(const Site& site) {
        const Vec direction = camera_.pose.rotate(unit({-0.3f, -0.22f, -1}));
        const Vec origin = site.pose.origin - direction * (4 * site.size);
        CollisionFaces hits;
        RayCollider collider;
        collider.SetDestination(&hits);
        collider.SetCulling(false);
        auto cast = [&] { return collider.Collide(Ray(point(origin), point(direction)), model_); };
        auto one_hit = [&] {
            return hits.GetNbFaces() ? "triangle " + std::to_string(hits.GetFaces()[0].mFaceID) : "no hit";
        };

        collider.SetClosestHit(true);
        double took = microseconds_of(cast);
        print_row("ray, closest hit", one_hit(), took);

        collider.SetClosestHit(false);
        collider.SetFirstContact(true);
        took = microseconds_of(cast);
        print_row("ray, any hit", one_hit(), took);

        collider.SetFirstContact(false);
        took = microseconds_of(cast);
        std::vector<udword> triangles;
        Outline outline{{origin, site.pose.origin}};
        for (udword i = 0; i < hits.GetNbFaces(); ++i) {
            const Vec at = origin + direction * hits.GetFaces()[i].mDistance;
            triangles.push_back(hits.GetFaces()[i].mFaceID);
            if (length(at - origin) > length(outline[0].to - origin)) outline[0].to = at;
            for (Line line : ring_around(at, 0.2f * site.size, camera_)) outline.push_back(line);
        }
        add({"ray, all hits", counted(triangles.size(), "triangle"), rgb(0xff4d4d), site, triangles, outline}, took);
    }

    void sphere(const Site& site) {
        const Vec centre = site.pose.origin;
        const Sphere ball(point(centre), site.size);
        volume<SphereCollider, SphereCache>("sphere", 0xff9f1c, site,
                                            capsule_outline(centre, centre, site.size, camera_), ball);
    }

    void aabb(const Site& site) {
        const Vec half_size = Vec{0.8f, 0.7f, 0.7f} * site.size;
        CollisionAABB box;
        box.mCenter = point(site.pose.origin);
        box.mExtents = point(half_size);
        volume<AABBCollider, AABBCache>("AABB", 0xf5e33c, site,
                                        edges_between(corners_of(upright_at(site.pose.origin), half_size)), box);
    }

    void obb(const Site& site) {
        const Pose pose = facing(site.pose.origin, site.pose.rotate({0.3f, 0.2f, 1}), site.pose.rotate({-1, 1.3f, 0}));
        const Vec half_size = Vec{1.1f, 0.55f, 0.55f} * site.size, x = pose.axis[0], y = pose.axis[1], z = pose.axis[2];
        const OBB box(point(pose.origin), point(half_size), Matrix3x3(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z));
        volume<OBBCollider, OBBCache>("OBB", 0x4ade68, site, edges_between(corners_of(pose, half_size)), box);
    }

    void capsule(const Site& site) {
        const Vec half_axis = site.pose.rotate({0.7f, 0.45f, 0}) * site.size;
        const Vec a = site.pose.origin - half_axis, b = site.pose.origin + half_axis;
        const float radius = 0.55f * site.size;
        volume<LSSCollider, LSSCache>("capsule", 0x2cd5e8, site, capsule_outline(a, b, radius, camera_),
                                      LSS(Segment(point(a), point(b)), radius));
    }

    // A frustum that looks at the surface.
    void planes(const Site& site) {
        const Pose pose = facing(site.pose.origin, site.pose.rotate({0.3f, 0.4f, 1}), site.pose.axis[1]);
        const std::array<Vec, 8> corners = corners_of(pose, Vec{1.15f, 0.9f, 1} * site.size, 0.25f);
        const size_t sides[6][3] = {{0, 4, 2}, {1, 3, 5}, {0, 1, 4}, {2, 6, 3}, {0, 2, 1}, {4, 5, 6}};
        Plane frustum[6];
        for (size_t i = 0; i < 6; ++i) {
            const Vec first = corners[sides[i][0]];
            const Vec outward = unit(cross(corners[sides[i][1]] - first, corners[sides[i][2]] - first));
            frustum[i] = Plane(outward.x, outward.y, outward.z, -dot(outward, first));
        }
        volume<PlanesCollider, PlanesCache>("planes", 0x5b8cff, site, edges_between(corners), frustum, 6u);
    }

    void mesh(const Site& site, const Model& guest) {
        AABBTreeCollider collider;
        BVTCache couple;
        couple.Model0 = &model_;
        couple.Model1 = &guest;
        const double took = microseconds_of([&] { return collider.Collide(couple); });
        std::vector<udword> triangles;
        for (udword i = 0; i < collider.GetNbPairs(); ++i) triangles.push_back(collider.GetPairs()[i].id0);
        add({"mesh against mesh", counted(triangles.size(), "pair"), rgb(0xe356f0), site, triangles, {}}, took);
    }

private:
    static void print_row(const std::string& name, const std::string& result, double microseconds) {
        std::printf("  %-20s %-20s %10.3f us %14.0f\n", name.c_str(), result.c_str(), microseconds, 1e6 / microseconds);
    }

    void add(const Finding& finding, double microseconds) {
        print_row(finding.name, finding.result, microseconds);
        findings_.push_back(finding);
    }

    template <class ColliderType, class Cache, class... Shape>
    void volume(const char* name, uint32_t colour, const Site& site, const Outline& outline, const Shape&... shape) {
        ColliderType collider;
        Cache cache;
        const double took = microseconds_of([&] { return collider.Collide(cache, shape..., model_); });
        const std::vector<udword> triangles = touched_by(collider);
        add({name, counted(triangles.size(), "triangle"), rgb(colour), site, triangles, outline}, took);
    }

    const Model& model_;
    const Camera camera_;
    std::vector<Finding> findings_;
};

// The second mesh: a ring that dips into the first.
Mesh ring_at(const Site& site) {
    const Pose pose = facing(site.pose.origin, site.pose.rotate({0.6f, 1, -0.75f}), site.pose.axis[2]);
    Mesh ring = torus(2000, 0.8f * site.size, 0.2f * site.size);
    for (Vec& vertex : ring.vertices) vertex = pose.place(vertex);
    return ring;
}

void run(const std::string& mesh_path, const std::string& picture_path) {
    Mesh mesh = mesh_path.empty() ? knot(60000) : read_obj(mesh_path).mesh;
    const std::string name = mesh_path.empty() ? "trefoil knot" : mesh_path.substr(mesh_path.find_last_of("/\\") + 1);
    const size_t triangles = mesh.triangles.size();
    Clock::time_point start = Clock::now();
    const Body body(std::move(mesh));
    const double build_seconds = seconds_since(start), bytes = double(body.model.GetUsedBytes());
    std::printf("Mesh     %s, %s\n", name.c_str(), counted(triangles, "triangle").c_str());
    std::printf("SIMD     %s\n", opc_simd_level_name(opc_get_simd_level()));
    std::printf("Build    %.2f ms\n", build_seconds * 1e3);
    std::printf("Memory   %.1f KiB, %.1f bytes a triangle\n\n", bytes / 1024, bytes / double(triangles));

    const Camera camera = frame(body.mesh);
    const std::vector<Site> sites = choose_sites(body, camera, 7);
    const Body ring(ring_at(sites[6]));
    std::printf("  %-20s %-20s %13s %14s\n", "query", "result", "time", "each second");
    Tour tour(body.model, camera);
    tour.ray(sites[0]);
    tour.sphere(sites[1]);
    tour.aabb(sites[2]);
    tour.obb(sites[3]);
    tour.capsule(sites[4]);
    tour.planes(sites[5]);
    tour.mesh(sites[6], ring.model);

    start = Clock::now();
    Painter painter(body, ring, camera, tour.findings());
    const Image picture = painter.paint(name, counted(triangles, "triangle"));
    const double paint_seconds = seconds_since(start);
    write_png(picture, picture_path);
    std::printf("\nPicture  %s, from %s in %.2f s\n", picture_path.c_str(),
                counted(painter.rays_cast(), "ray").c_str(), paint_seconds);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 3 || (argc > 1 && argv[1][0] == '-')) {
        std::fputs("usage: demo [MESH.obj [PICTURE.png]]\n", stderr);
        return 2;
    }
    try {
        run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "demo.png");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
