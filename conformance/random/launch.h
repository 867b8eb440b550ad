// What the driver and the oracle agree on: a kernel's arguments, its buffers and the file that its output goes to.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

// These three are repeated in scripts/devtools/generator/layout.py.
constexpr size_t INPUT_WORDS = 1024, HEADER_BYTES = 64, ROW_BYTES = 96;

[[noreturn]] inline void fail(const std::string& why) {
    fprintf(stderr, "%s\n", why.c_str());
    exit(1);
}

struct Launch {
    unsigned seed, x, y, z, blocks;

    explicit Launch(const char* word) {
        if (sscanf(word, "%u:%u:%u:%u:%u", &seed, &x, &y, &z, &blocks) != 5) fail("expected SEED:X:Y:Z:BLOCKS");
    }

    std::string name() const { return "kernel" + std::to_string(seed); }
    unsigned threads() const { return x * y * z; }

    uint64_t noise(uint64_t index) const {
        uint64_t bits = (index + 1 + (uint64_t(seed) << 32)) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    uint32_t narrow_argument() const { return noise(1 << 20); }
    uint64_t wide_argument() const { return noise(1 << 21); }

    // One word in four is an edge, so that carries ripple and comparisons tie.
    std::vector<uint32_t> input() const {
        const uint32_t edges[] = {0, 1, ~0u, ~0u, 0x80000000, 0x7fffffff, 0xffff, 0x80};
        std::vector<uint32_t> words(INPUT_WORDS);
        for (size_t i = 0; i < words.size(); i++) words[i] = noise(i) >> 62 ? noise(i) : edges[noise(i) % 8];
        return words;
    }

    // The atomics' cells, a row for each thread, and a spare row that shows writes by lanes that should not exist.
    std::vector<uint32_t> initial_output() const {
        std::vector<uint32_t> words((HEADER_BYTES + (threads() * blocks + 1) * ROW_BYTES) / 4);
        // The first cell is a float sum, and stays zero.
        for (size_t i = 1; i < words.size(); i++) words[i] = noise(INPUT_WORDS + i);
        return words;
    }

    void save(const std::vector<uint32_t>& output) const {
        FILE* file = fopen((std::to_string(seed) + ".out").c_str(), "wb");
        if (!file || fwrite(output.data(), 4, output.size(), file) != output.size() || fclose(file))
            fail("cannot write the output of " + name());
    }
};
