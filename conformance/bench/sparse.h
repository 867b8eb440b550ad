// A random square pattern in compressed rows, as a sparse matrix or as a graph.
#pragma once

#include "bench.h"

struct Pattern {
    std::vector<int> starts{0}, columns;

    // Each row has 1 to `longest` entries, within `reach` columns after its diagonal.
    Pattern(size_t rows, unsigned longest, size_t reach) {
        for (unsigned length : random_numbers<unsigned>(rows, 1)) starts.push_back(starts.back() + 1 + length % longest);
        std::vector<unsigned> steps = random_numbers<unsigned>(starts.back(), 2);
        for (size_t row = 0; row < rows; ++row)
            for (int at = starts[row]; at < starts[row + 1]; ++at) columns.push_back((row + steps[at] % reach) % rows);
    }
};
