// Reads the faces of a Wavefront OBJ file. Normals, texture coordinates, colours, materials and groups are skipped.
#pragma once

#include <cctype>
#include <cstdlib>
#include <utility>

#include "polygon.h"
#include "text_file.h"

namespace example {

// A file's mesh, moved and scaled to fill -1..1 along its longest side. That is done in doubles, so a mesh in any units
// and far from the origin keeps its detail as floats. Vertices keep their numbers; an unused one lies at the origin.
struct ObjMesh {
    Mesh mesh;
    Position centre;  // in the file's coordinates, a vertex is at centre + scale * vertex
    double scale;
};

class ObjParser {
public:
    // `name` is what messages call the file.
    explicit ObjParser(std::string name) : name_(std::move(name)) {}

    ObjMesh parse(std::string bytes) {
        const std::string text = plain_text(std::move(bytes));
        for (size_t start = 0, end; start < text.size(); start = end + 1) {
            end = std::min(text.find('\n', start), text.size());
            read_line(text.data() + start, text.data() + end);
        }
        read_statement();
        check_faces();
        return assemble();
    }

private:
    struct Word {
        std::string text;
        size_t line;
    };

    struct Polygon {
        size_t first_corner, corner_count, line;
    };

    [[noreturn]] void fail(size_t line, const std::string& cause) const {
        throw std::runtime_error(name_ + ":" + std::to_string(line) + ": " + cause);
    }

    [[noreturn]] void fail(const Word& word, const std::string& cause) const {
        std::string shown = word.text.size() > 40 ? word.text.substr(0, 40) + "..." : word.text;
        std::replace_if(shown.begin(), shown.end(), [](char c) { return std::iscntrl(c) != 0; }, '?');
        fail(word.line, "'" + shown + "' " + cause);
    }

    static bool is_vertex(const std::string& keyword) { return keyword == "v" || keyword == "V"; }
    static bool is_face(const std::string& keyword) { return keyword == "f" || keyword == "F" || keyword == "fo"; }

    void read_line(const char* at, const char* end) {
        ++line_;
        if (std::find(at, end, '\0') != end) fail(line_, "this is binary data, not the text of an OBJ file");
        end = std::find(at, end, '#');
        while (end != at && end[-1] == ' ') --end;
        const bool continues = end != at && end[-1] == '\\';
        if (continues) --end;
        for (bool first = true; (at = std::find_if(at, end, [](char c) { return c != ' '; })) != end; first = false) {
            const char* word_end = std::find(at, end, ' ');
            Word word{std::string(at, word_end), line_};
            // A backslash may have been the end of a Windows path, so it never swallows a vertex or a face.
            if (first && (is_vertex(word.text) || is_face(word.text))) read_statement();
            words_.push_back(std::move(word));
            at = word_end;
        }
        if (!continues) read_statement();
    }

    void read_statement() {
        if (words_.empty()) return;
        if (is_vertex(words_[0].text)) read_vertex();
        else if (is_face(words_[0].text)) read_face();
        else if (!is_pair_of_counts()) check_skipped(words_[0]);
        words_.clear();
    }

    // Some files open with their numbers of vertices and faces.
    bool is_pair_of_counts() const {
        auto is_count = [](const Word& word) { return word.text.find_first_not_of("0123456789") == std::string::npos; };
        return positions_.empty() && corners_.empty() && words_.size() == 2 && is_count(words_[0]) &&
               is_count(words_[1]);
    }

    // Exporters add keywords of their own. But to skip a damaged vertex would shift the numbers of all that follow.
    void check_skipped(const Word& keyword) const {
        const std::string& text = keyword.text;
        if (positions_.empty() && (text == "solid" || text == "ply" || text == "OFF"))
            fail(keyword, "starts an STL, PLY or OFF file: export the mesh as OBJ");
        auto in_name = [](char c) { return std::isalnum(c) || c == '_'; };
        const bool is_name = std::isalpha(text[0]) && std::all_of(text.begin(), text.end(), in_name);
        const bool lacks_blank = std::strchr("vVfF", text[0]) && std::isdigit(text[1]);
        if (!is_name || lacks_blank) fail(keyword, "is not an OBJ keyword, such as v or f");
    }

    double number(const Word& word) const {
        // Exporters that follow the user's locale write a decimal comma.
        std::string text = word.text;
        const size_t comma = text.find(',');
        if (comma != std::string::npos && std::isdigit(text[comma + 1])) text[comma] = '.';
        char* end;
        const double value = std::strtod(text.c_str(), &end);
        if (*end) fail(word, "is not a number");
        return value;
    }

    // A weight or a colour may follow the three coordinates.
    void read_vertex() {
        Position position{};
        for (size_t i = 1; i < words_.size(); ++i) {
            const double value = number(words_[i]);
            if (i > 3) continue;
            if (!std::isfinite(value)) fail(words_[i], "is not a finite coordinate");
            position[i - 1] = value;
        }
        if (words_.size() < 4)
            fail(words_[0].line, "a vertex needs 3 coordinates, but has " + std::to_string(words_.size() - 1));
        positions_.push_back(position);
    }

    uint32_t vertex_index(const Word& word) const {
        char* end;
        const long long index = std::strtoll(word.text.c_str(), &end, 10);
        const bool rest_is_indices = *end == '/' && end[std::strspn(end, "/+-0123456789")] == 0;
        if (end == word.text.c_str() || (*end && !rest_is_indices))
            fail(word, "is not a face's corner, such as 7, 7/2, 7//3 or 7/2/3");
        if (index == 0) fail(word, "names vertex 0, but vertices count from 1");
        const long long from_zero = index > 0 ? index - 1 : static_cast<long long>(positions_.size()) + index;
        if (from_zero < 0) fail(word, "counts back past the " + std::to_string(positions_.size()) + " vertices so far");
        if (from_zero >= UINT32_MAX) fail(word, "is too large for a vertex's number");
        return uint32_t(from_zero);
    }

    void read_face() {
        const Polygon polygon{corners_.size(), words_.size() - 1, words_[0].line};
        for (size_t i = 1; i < words_.size(); ++i) corners_.push_back(vertex_index(words_[i]));
        if (polygon.corner_count < 3)
            fail(polygon.line, "a face needs 3 corners or more, but has " + std::to_string(polygon.corner_count));
        polygons_.push_back(polygon);
    }

    // Left to the end, because a face may come before its vertices.
    void check_faces() const {
        const std::string count = std::to_string(positions_.size());
        if (polygons_.empty()) throw std::runtime_error(name_ + ": no faces (f lines), and " + count + " vertices");
        for (const Polygon& polygon : polygons_) {
            const uint32_t* first = &corners_[polygon.first_corner];
            const uint32_t last = *std::max_element(first, first + polygon.corner_count);
            if (last >= positions_.size())
                fail(polygon.line, "the face names vertex " + std::to_string(last + 1) + ", but the last is " + count);
        }
    }

    ObjMesh assemble() const {
        ObjMesh result{};
        for (size_t axis = 0; axis < 3; ++axis) {
            double low = HUGE_VAL, high = -HUGE_VAL;
            for (uint32_t corner : corners_) {
                low = std::min(low, positions_[corner][axis]);
                high = std::max(high, positions_[corner][axis]);
            }
            // Halved first, so that not even the largest doubles overflow.
            result.centre[axis] = low / 2 + high / 2;
            result.scale = std::max(result.scale, high / 2 - low / 2);
        }
        if (result.scale == 0) result.scale = 1;

        std::vector<Position> fitted(positions_.size());
        for (uint32_t corner : corners_)
            for (size_t axis = 0; axis < 3; ++axis)
                fitted[corner][axis] = (positions_[corner][axis] - result.centre[axis]) / result.scale;
        for (const Position& p : fitted) result.mesh.vertices.push_back({float(p[0]), float(p[1]), float(p[2])});
        for (const Polygon& polygon : polygons_)
            add_polygon(result.mesh, fitted, &corners_[polygon.first_corner], polygon.corner_count);
        return result;
    }

    std::string name_;
    size_t line_ = 0;
    std::vector<Word> words_;  // of the statement being read, which may span lines
    std::vector<Position> positions_;
    std::vector<uint32_t> corners_;
    std::vector<Polygon> polygons_;
};

// Throws std::runtime_error with "path:line: cause" for a broken file.
inline ObjMesh read_obj(const std::string& path) { return ObjParser(path).parse(read_file(path)); }

}  // namespace example
