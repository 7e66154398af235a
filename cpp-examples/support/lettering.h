// Writes capitals, digits and a little punctuation on an Image, in straight strokes.
#pragma once

#include <cctype>
#include <string>

#include "image.h"

namespace example {

// A character's strokes, with blanks between them. Each is a path of points, given as two digits: x from 0 to 4, and y
// from 0 on the baseline up to 6. Lower case is written as capitals, and what is not known as a blank.
inline const char* strokes_of(char character) {
    static const char* const GLYPHS[] = {
        "A0004264440 0242", "B00063645443303 3342413000", "C4536160501103041", "D00062644422000",
        "E46060040 0333", "F460600 0333", "G45361605011030414323", "H0006 4046 0343",
        "I1636 2620 1030", "J4641301001", "K0006 4602 1340", "L060040",
        "M0006234640", "N00064046", "O100105163645413010", "P00063645443303",
        "Q100105163645413010 2240", "R00063645443303 2340", "S453616050413334241301001", "T0646 2620",
        "U060110304146", "V062046", "W0610243046", "X0046 0640",
        "Y062346 2320", "Z06460040", "0100105163645413010 2323", "1152620 1030",
        "205163645440040", "305163645443323 334241301001", "430360242", "54606033342413000",
        "6361605011030414233 3303", "7064610", "8130405163645443313020110304142 4233", "9103041453616050413 1343",
        ".2020", ",2110", ":2121 2424", "-1333", "_0040", "/1036", "(36252130", ")16252110", "+0343 2125",
    };
    for (const char* glyph : GLYPHS)
        if (glyph[0] == std::toupper(static_cast<unsigned char>(character))) return glyph + 1;
    return "";
}

// How far the pen moves for each character of this height.
inline float letter_pitch(float height) { return 0.88f * height; }

// `start` is the left end of the baseline.
inline void draw_text(Image& image, Spot start, float height, Colour colour, const std::string& text) {
    for (char character : text) {
        auto spot = [&](const char* point) {
            return Spot{start.x + float(point[0] - '0') * height / 7, start.y - float(point[1] - '0') * height / 6};
        };
        for (const char* point = strokes_of(character); *point; point += point[2] == ' ' ? 3 : 2)
            if (std::isdigit(point[2])) image.draw_line(spot(point), spot(point + 2), 0.6f + height / 10, colour);
        start.x += letter_pitch(height);
    }
}

}  // namespace example
