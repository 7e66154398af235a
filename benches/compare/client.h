// What every benchmark client shares: its arguments, the clock, and how it reports.
//
//   client SCENE KIND SEED ANSWER_DIR [WORKLOAD...]
//
// A client prints "workload <tab> cost" for each workload named, or for all that it has. A cost is in nanoseconds a
// query; for build and refit in nanoseconds a triangle, and for memory in bytes a triangle. It writes each workload's
// answers to a file of that name in ANSWER_DIR, as 64-bit numbers. A client that cannot take a scene prints no costs.
#pragma once

#include <chrono>
#include <cstdio>
#include <fstream>
#include <set>

#include "workloads.h"

namespace bench {

inline void require(bool succeeded, const char* what) {
    if (!succeeded) throw std::runtime_error(std::string(what) + " failed");
}

// The nanoseconds of the fastest of several passes, which is the one least disturbed by other programs.
template <class Pass>
double fastest(Pass pass) {
    using Clock = std::chrono::steady_clock;
    constexpr double ENOUGH = 3e7, TOO_LONG = 3e8;
    double best = HUGE_VAL, spent = 0;
    for (int passes = 0; spent < ENOUGH || (passes < 3 && spent < TOO_LONG); ++passes) {
        const auto start = Clock::now();
        pass();
        const double took = std::chrono::duration<double, std::nano>(Clock::now() - start).count();
        best = std::min(best, took);
        spent += took;
    }
    return best;
}

// A pair of triangles as one answer.
inline uint64_t pair_answer(uint64_t first, uint64_t second) { return first << 24 ^ second; }

// A closest hit's answer is its distance, coarsely, because coincident triangles tie.
inline uint64_t distance_answer(float distance) { return uint64_t(distance * 2); }

class Job {
public:
    const Mesh mesh;
    const std::string kind;  // which of the client's variants to run
    const uint64_t seed;
    const Queries queries;

    Job(int argc, char** argv)
        : mesh(load(argv[1])), kind(argv[2]), seed(std::stoull(argv[3])), queries(mesh, seed), answer_dir_(argv[4]),
          workloads_(argv + 5, argv + argc) {}

    bool wants(const std::string& name) const { return workloads_.empty() || workloads_.count(name); }

    void report_per_triangle(const std::string& name, double cost) const {
        if (wants(name)) report(name, cost / double(mesh.triangles.size()));
    }

    template <class Pass>
    void measure_per_triangle(const std::string& name, Pass pass) const {
        if (wants(name)) report_per_triangle(name, fastest(pass));
    }

    // Times `pass(answer)`, which runs `count` queries and calls `answer(query's number, value)` for each thing found.
    // Then runs it once more, to record the answers.
    template <class Pass>
    void measure_batch(const std::string& name, size_t count, Pass pass) const {
        if (!wants(name)) return;
        const double took = fastest([&] {
            uint64_t sum = 0;
            pass([&](uint64_t, uint64_t value) { sum += value; });
            sink_ = sum;
        });
        report(name, took / double(count));
        std::vector<uint64_t> answers;
        pass([&](uint64_t query, uint64_t value) { answers.push_back(query << 48 ^ value); });
        std::ofstream file(answer_dir_ + "/" + name, std::ios::binary);
        file.write(reinterpret_cast<const char*>(answers.data()), std::streamsize(answers.size() * sizeof answers[0]));
        require(bool(file.flush()), "writing the answers");
    }

    // The same for one query at a time: `query(item, answer)` calls `answer(value)`.
    template <class Items, class Query>
    void measure(const std::string& name, Items& items, Query query) const {
        measure_batch(name, items.size(), [&](auto answer) {
            for (size_t i = 0; i < items.size(); ++i) query(items[i], [&](uint64_t value) { answer(i, value); });
        });
    }

private:
    static void report(const std::string& name, double cost) { std::printf("%s\t%.6g\n", name.c_str(), cost); }

    const std::string answer_dir_;
    const std::set<std::string> workloads_;
    mutable volatile uint64_t sink_ = 0;  // keeps the compiler from dropping the answers
};

// A client's `main`.
inline int run_client(int argc, char** argv, const std::set<std::string>& kinds, void (*run)(const Job&)) {
    if (argc < 5 || !kinds.count(argv[2])) {
        std::fprintf(stderr, "usage: %s SCENE KIND SEED ANSWER_DIR [WORKLOAD...]\nkinds:", argv[0]);
        for (const std::string& kind : kinds) std::fprintf(stderr, " %s", kind.c_str());
        std::fputs("\n", stderr);
        return 2;
    }
    try {
        run(Job(argc, argv));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

}  // namespace bench
