// Reads a text file in any of the encodings that editors and exporters write.
#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

namespace example {

// Throws std::runtime_error, with the path and the cause.
inline std::string read_file(const std::string& path) {
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    const std::unique_ptr<std::FILE, Close> file(std::fopen(path.c_str(), "rb"));
    std::string bytes;
    char block[1 << 16];
    while (const size_t count = file ? std::fread(block, 1, sizeof block, file.get()) : 0) bytes.append(block, count);
    if (!file || std::ferror(file.get())) throw std::runtime_error(path + ": " + std::strerror(errno));
    return bytes;
}

// The bytes of one code unit, and their order. A width of 1 stands for UTF-8 and for the 8-bit code pages.
struct Encoding {
    size_t width;
    bool big_endian;
};

inline Encoding encoding_of(const std::string& bytes) {
    auto starts_with = [&](const char* mark, size_t size) { return bytes.compare(0, size, mark, size) == 0; };
    if (starts_with("\xff\xfe\0\0", 4)) return {4, false};
    if (starts_with("\0\0\xfe\xff", 4)) return {4, true};
    if (starts_with("\xff\xfe", 2)) return {2, false};
    if (starts_with("\xfe\xff", 2)) return {2, true};
    // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return {2, bytes[0] == 0};
    return {1, false};
}

// Takes the next character from `at`. A byte that starts no UTF-8 sequence of two or three stands for itself.
inline uint32_t take_character(const std::string& bytes, size_t& at, Encoding encoding) {
    uint32_t code = 0;
    for (size_t i = 0; i < encoding.width; ++i)
        code = code << 8 | uint8_t(bytes[at + (encoding.big_endian ? i : encoding.width - 1 - i)]);
    at += encoding.width;
    if (encoding.width > 1 || code < 0xc2 || code > 0xef) return code;
    const size_t following = code < 0xe0 ? 1 : 2;
    uint32_t joined = code & (0x3fu >> following);
    for (size_t i = at; i < at + following; ++i) {
        if (i >= bytes.size() || (bytes[i] & 0xc0) != 0x80) return code;
        joined = joined << 6 | (bytes[i] & 0x3f);
    }
    at += following;
    return joined;
}

// The text as ASCII, with '\n' for each kind of line end, ' ' for each kind of blank, and '?' for any other character
// beyond ASCII. Byte-order marks and DOS's end-of-file mark are dropped.
inline std::string plain_text(std::string bytes) {
    const Encoding encoding = encoding_of(bytes);
    size_t size = 0;  // the text is never longer than its bytes, so it takes their place
    uint32_t previous = 0;
    for (size_t at = 0; at + encoding.width <= bytes.size();) {
        const uint32_t code = take_character(bytes, at, encoding);
        const bool blank = code == '\t' || code == '\v' || code == '\f' || code == 0xa0 || code == 0x3000;
        const bool dropped = code == 0xfeff || code == 0x200b || code == 0x1a || (code == '\n' && previous == '\r');
        if (!dropped) bytes[size++] = code == '\r' ? '\n' : blank ? ' ' : code < 0x80 ? char(code) : '?';
        previous = code;
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace example
