// The examples' OBJ reader: every spelling of a file gives the same mesh, and a broken one its line and the cause.
#include "../../cpp-examples/support/obj_reader.h"

#include "../../capi-tests/check.h"

using namespace example;

namespace {

const std::string VERTICES = "v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 1\n", FACES = "f 1 2 3\nf 1 3 4\n";

ObjMesh parse(const std::string& text) { return ObjParser("a.obj").parse(text); }

bool has_the_shape(const Mesh& mesh) {
    const Vec expected[] = {{-1, -0.5f, -0.25f}, {1, -0.5f, -0.25f}, {1, 0.5f, -0.25f}, {-1, 0.5f, 0.25f}};
    for (size_t i = 0; i < 4; ++i)
        if (!(length(mesh.vertices.at(i) - expected[i]) < 1e-6f)) return false;
    return mesh.triangles == std::vector<Face>{{{0, 1, 2}}, {{0, 2, 3}}};
}

bool reads(const std::string& text) {
    const ObjMesh file = parse(text);
    return has_the_shape(file.mesh) && file.scale == 2 && file.centre == Position{{2, 1, 0.5}};
}

template <class Read>
std::string message_of(Read read) {
    try {
        read();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

bool refuses(const std::string& text, const std::string& start) {
    return message_of([&] { parse(text); }).compare(0, start.size(), start) == 0;
}

std::string replaced(const std::string& text, char old, const std::string& with) {
    std::string result;
    for (char c : text) result += c == old ? with : std::string(1, c);
    return result;
}

std::string widened(const std::string& text, size_t width, bool big_endian) {
    const std::string zeros(width - 1, '\0');
    std::string result;
    for (char c : text) result += big_endian ? zeros + c : c + zeros;
    return result;
}

void encodings() {
    const std::string plain = VERTICES + FACES;
    for (const char* end : {"\n", "\r\n", "\r", "\r\r\n", " \t\n\n"}) CHECK(reads(replaced(plain, '\n', end)));
    for (const char* blank : {"\t", "   ", "\xc2\xa0", "\xa0"}) CHECK(reads(replaced(plain, ' ', blank)));
    CHECK(reads("\xef\xbb\xbf" + VERTICES + "\xef\xbb\xbf" + FACES + "\x1a"));
    CHECK(reads("o caf\xe9\n# \xe6\xa8\xa1\xe5\x9e\x8b \xf0\x9f\x90\x87\n" + plain));
    CHECK(reads("\xff\xfe" + widened(replaced(plain, '\n', "\r\n"), 2, false)));
    CHECK(reads("\xfe\xff" + widened(plain, 2, true)));
    CHECK(reads(widened(plain, 2, false)));
    CHECK(reads(widened(plain, 2, true)));
    CHECK(reads(std::string("\xff\xfe\0\0", 4) + widened(plain, 4, false)));
}

void statements() {
    CHECK(reads(VERTICES + "f 1 2 3 4"));
    CHECK(reads(FACES + VERTICES));
    CHECK(reads("4 2\n" + VERTICES + FACES));
    CHECK(reads(VERTICES + "vt 0 0\nvn 0 0 1\nf 1/1 2/1 3/1\nf 1//1 3/1/1 4//\n"));
    CHECK(reads("v 0 0 0\nv 4 0 0\nv 4 2 0\nf -3 -2 -1\nv 0 2 1\nf -4/-1 -2/-1 -1/-1\n"));
    CHECK(reads("mtllib a b.mtl\no x\ng\ns off\nusemtl y\n" + VERTICES + "l 1 2\np 1\nvendor_tag 3\n" + FACES));
    CHECK(reads("# v 9 9 9\n  " + VERTICES + "f 1 2 3 # f 2 3 4\nf 1 3 4#\n"));
    CHECK(reads(VERTICES + "f 1 \\\r\n 2\\ \n3 \\\n4 \\"));
    CHECK(reads("# from C:\\models\\\n" + VERTICES + "g C:\\models\\\n" + FACES));
    CHECK(reads("v 0 0 0 1\nv 4 0 0 0.1 0.2 0.3\nv 4 2 0 255 0 0 255\nv 0 2 1\n" + FACES));
    CHECK(reads("v -0 .0 0.\nv +4 0 0\nv 0.4E+001 20e-1 0\nv 0,0 2,000 1,0\n" + FACES));
    CHECK(reads(VERTICES + "v 1e30 0 0\n" + FACES));
}

void sizes_and_places() {
    CHECK(has_the_shape(parse("v 0 0 0\nv 4e-300 0 0\nv 4e-300 2e-300 0\nv 0 2e-300 1e-300\n" + FACES).mesh));
    CHECK(has_the_shape(parse("v -1e308 0 0\nv 1e308 0 0\nv 1e308 1e308 0\nv -1e308 1e308 5e307\n" + FACES).mesh));
    CHECK(has_the_shape(parse("v 5000000 7000000 0\nv 5000000.04 7000000 0\nv 5000000.04 7000000.02 0\n"
                              "v 5000000 7000000.02 0.01\n" + FACES).mesh));
    CHECK(length(parse("v 3 3 3\nf 1 1 1\n").mesh.vertices[0]) == 0);
}

// From every first corner, in every plane and both windings, the triangles all face one way and add up to the area.
void check_polygon(const std::vector<std::array<int, 2>>& outline, double area) {
    const size_t count = outline.size();
    for (size_t variant = 0; variant < 6 * count; ++variant) {
        const size_t first = variant / 6, plane = variant % 3;
        const bool reversed = variant % 6 >= 3;
        std::string text, face = "f";
        for (size_t i = 0; i < count; ++i) {
            const int xyz[] = {outline[i][0], outline[i][1], 0};
            text += "v";
            for (size_t axis = 0; axis < 3; ++axis) text += " " + std::to_string(xyz[(axis + plane) % 3]);
            text += "\n";
            face += " " + std::to_string((first + (reversed ? count - i : i)) % count + 1);
        }
        const ObjMesh file = parse(text + face);
        double covered = 0, facing = 0;
        for (size_t i = 0; i < file.mesh.triangles.size(); ++i) {
            const Vec piece = file.mesh.area_vector(i) * float(file.scale * file.scale);
            covered += length(piece);
            facing += piece.x + piece.y + piece.z;
        }
        CHECK(file.mesh.triangles.size() == count - 2 && close_to(covered, area));
        CHECK(close_to(facing, reversed ? -area : area));
    }
}

void polygons() {
    check_polygon({{{0, 0}}, {{2, 1}}, {{4, 0}}, {{2, 4}}}, 6);  // a dart
    check_polygon({{{0, 0}}, {{1, 0}}, {{2, 0}}, {{2, 1}}, {{1, 1}}, {{1, 2}}, {{0, 2}}, {{0, 1}}}, 3);  // an L
    check_polygon({{{0, 0}}, {{3, 0}}, {{3, 3}}, {{2, 3}}, {{2, 1}}, {{1, 1}}, {{1, 3}}, {{0, 3}}}, 7);  // a U
    check_polygon({{{0, 0}}, {{4, 0}}, {{4, 0}}, {{2, 1}}, {{2, 1}}, {{0, 4}}}, 6);  // corners given twice
    // A square, with a cut to a square hole.
    check_polygon({{{0, 0}}, {{4, 0}}, {{4, 4}}, {{0, 4}}, {{0, 0}}, {{1, 1}}, {{1, 3}}, {{3, 3}}, {{3, 1}}, {{1, 1}}},
                  12);
    CHECK(parse(VERTICES + "f 1 3 2 4\nf 1 2 1 2 1\n").mesh.triangles.size() == 5);  // crossed, and without area
}

void broken_files() {
    CHECK(refuses("", "a.obj: no faces (f lines), and 0 vertices"));
    CHECK(refuses(VERTICES, "a.obj: no faces (f lines), and 4 vertices"));
    CHECK(refuses("\r\n\r\nv 1 2\r\n", "a.obj:3: a vertex needs 3 coordinates, but has 2"));
    CHECK(refuses("\r\rv 1 \\\r2 3x\r", "a.obj:4: '3x' is not a number"));
    CHECK(refuses("v 1, 2, 3\n", "a.obj:1: '1,' is not a number"));
    CHECK(refuses("v 1 2 3 v 4 5 6\n", "a.obj:1: 'v' is not a number"));
    CHECK(refuses("v 1 nan 3\n", "a.obj:1: 'nan' is not a finite coordinate"));
    CHECK(refuses("v 1 1e999 3\n", "a.obj:1: '1e999' is not a finite coordinate"));
    CHECK(refuses("1 2 3\n", "a.obj:1: '1' is not an OBJ keyword"));
    CHECK(refuses("v1 2 3\n", "a.obj:1: 'v1' is not an OBJ keyword"));
    CHECK(refuses(VERTICES + "f 1 2 3\n4\n", "a.obj:6: '4' is not an OBJ keyword"));
    CHECK(refuses(VERTICES + "f 1 2", "a.obj:5: a face needs 3 corners or more, but has 2"));
    CHECK(refuses(VERTICES + "f 0 1 2\n", "a.obj:5: '0' names vertex 0"));
    CHECK(refuses(VERTICES + "f 1 2 5\n" + FACES, "a.obj:5: the face names vertex 5, but the last is 4"));
    CHECK(refuses(VERTICES + "f 1 2 -5\n", "a.obj:5: '-5' counts back past the 4 vertices"));
    CHECK(refuses(VERTICES + "f 1 2 4294967299\n", "a.obj:5: '4294967299' is too large"));
    CHECK(refuses(VERTICES + "f 1 2 3.5\n", "a.obj:5: '3.5' is not a face's corner"));
    CHECK(refuses(VERTICES + "f 1 2 /3\n", "a.obj:5: '/3' is not a face's corner"));
    CHECK(refuses("solid cube\n", "a.obj:1: 'solid' starts an STL"));
    CHECK(refuses(std::string("glTF\2\0\0\0", 8), "a.obj:1: this is binary data"));
    CHECK(message_of([] { read_obj("no such.obj"); }) == std::string("no such.obj: ") + std::strerror(ENOENT));
}

}  // namespace

int main() {
    encodings();
    statements();
    sizes_and_places();
    polygons();
    broken_files();
    return report();
}
