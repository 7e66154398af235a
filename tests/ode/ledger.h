// Carries figures from a program on stock ODE to the same program on ours.
#pragma once

#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "../../capi-tests/check.h"

namespace ode_test {

using Figures = std::vector<double>;

class Ledger {
public:
    Ledger(int argc, char** argv) {
        if (argc != 3 || (strcmp(argv[1], "record") && strcmp(argv[1], "compare"))) fail("usage: record|compare FILE");
        recording_ = !strcmp(argv[1], "record");
        file_.open(argv[2], recording_ ? std::ios::out : std::ios::in);
        if (!file_) fail(std::string("cannot open ") + argv[2]);
        file_.precision(17);
    }

    // Writes the figures down, or else calls `compare(stock)` with those that were written down at this point.
    template <class Compare>
    void enter(const std::string& title, const Figures& figures, Compare compare) {
        if (recording_) {
            file_ << title << '\n';
            for (double figure : figures) file_ << figure << ' ';
            file_ << '\n';
            return;
        }
        std::string recorded_title;
        std::getline(file_ >> std::ws, recorded_title);
        Figures stock(figures.size());
        for (double& figure : stock) file_ >> figure;
        if (!file_ || recorded_title != title) fail("the record has no figures for " + title);
        compare(stock);
    }

    // The program's exit status.
    int close() { return recording_ ? !file_.flush() : report(); }

private:
    [[noreturn]] static void fail(const std::string& why) {
        fprintf(stderr, "%s\n", why.c_str());
        std::exit(2);
    }

    bool recording_;
    std::fstream file_;
};

}  // namespace ode_test
