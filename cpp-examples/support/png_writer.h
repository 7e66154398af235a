// Saves an Image as a PNG file, with just enough compression to do without zlib.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

#include "image.h"

namespace example {
namespace png {

using Bytes = std::vector<uint8_t>;

inline void append_big_endian(Bytes& bytes, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(uint8_t(value >> shift));
}

// One deflate block with the fixed Huffman codes (RFC 1951, 3.2.6), whose only matches are runs of a byte.
class RunDeflater {
public:
    explicit RunDeflater(Bytes& output) : output_(output) {}

    void compress(const Bytes& data) {
        put_number(3, 3);  // the last block, with fixed codes
        for (size_t at = 0; at < data.size();) {
            const uint8_t value = data[at++];
            put_symbol(value);
            unsigned repeats = 0;
            while (repeats < 257 && at + repeats < data.size() && data[at + repeats] == value) ++repeats;
            if (repeats < 3) continue;
            put_repeats(repeats);
            at += repeats;
        }
        put_symbol(256);
    }

private:
    void put_bit(unsigned bit) {
        if (bits_ % 8 == 0) output_.push_back(0);
        output_.back() = uint8_t(output_.back() | (bit & 1) << bits_++ % 8);
    }

    void put_number(unsigned value, unsigned bits) {
        for (unsigned i = 0; i < bits; ++i) put_bit(value >> i);
    }

    void put_code(unsigned code, unsigned bits) {
        while (bits > 0) put_bit(code >> --bits);
    }

    void put_symbol(unsigned symbol) {
        if (symbol < 144) put_code(0x30 + symbol, 8);
        else if (symbol < 256) put_code(0x190 + symbol - 144, 9);
        else if (symbol < 280) put_code(symbol - 256, 7);
        else put_code(0xc0 + symbol - 280, 8);
    }

    void put_repeats(unsigned count) {
        unsigned extra_bits = 0;
        while ((count - 3) >> extra_bits >= 8) ++extra_bits;
        put_symbol(257 + 4 * extra_bits + ((count - 3) >> extra_bits));
        put_number(count - 3, extra_bits);
        put_code(0, 5);  // at a distance of one byte
    }

    Bytes& output_;
    unsigned bits_ = 0;
};

inline Bytes zlib_stream(const Bytes& data) {
    Bytes stream{0x78, 0x01};
    RunDeflater(stream).compress(data);
    uint32_t sum = 1, sum_of_sums = 0;  // Adler-32
    for (uint8_t byte : data) {
        sum = (sum + byte) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    append_big_endian(stream, sum_of_sums << 16 | sum);
    return stream;
}

inline void append_chunk(Bytes& file, const char* type, const Bytes& data) {
    append_big_endian(file, uint32_t(data.size()));
    const size_t start = file.size();
    for (int i = 0; i < 4; ++i) file.push_back(uint8_t(type[i]));
    for (uint8_t byte : data) file.push_back(byte);
    uint32_t crc = ~0u;
    for (size_t i = start; i < file.size(); ++i) {
        crc ^= file[i];
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
    }
    append_big_endian(file, ~crc);
}

// Each pixel less its left neighbour (PNG's filter 1), which turns flat colour into runs of zeros.
inline Bytes filtered_rows(const Image& image) {
    Bytes rows;
    for (int y = 0; y < image.height(); ++y) {
        rows.push_back(1);
        long left[3] = {0, 0, 0};
        for (int x = 0; x < image.width(); ++x) {
            const float light[3] = {image.at(x, y).x, image.at(x, y).y, image.at(x, y).z};
            for (int i = 0; i < 3; ++i) {
                const long value = std::lround(255 * std::pow(clamp(light[i], 0, 1), 1 / DISPLAY_GAMMA));
                rows.push_back(uint8_t(value - left[i]));
                left[i] = value;
            }
        }
    }
    return rows;
}

inline Bytes encode(const Image& image) {
    Bytes header, file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    append_big_endian(header, uint32_t(image.width()));
    append_big_endian(header, uint32_t(image.height()));
    for (int field : {8, 2, 0, 0, 0}) header.push_back(uint8_t(field));  // 8-bit RGB, not interlaced
    append_chunk(file, "IHDR", header);
    append_chunk(file, "IDAT", zlib_stream(filtered_rows(image)));
    append_chunk(file, "IEND", {});
    return file;
}

}  // namespace png

// Throws std::runtime_error, with the path and the cause.
inline void write_png(const Image& image, const std::string& path) {
    const png::Bytes bytes = png::encode(image);
    std::FILE* file = std::fopen(path.c_str(), "wb");
    const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    const bool closed = file && std::fclose(file) == 0;
    if (!written || !closed) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

}  // namespace example
