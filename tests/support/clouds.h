#pragma once

#include "compute/matrix.h"

#include <random>

namespace kindred::test {

/// Normal rows with three loud axes. The first `shifted` are moved by `by` along a quiet one.
inline Matrix cloud(std::mt19937& random, int rows, int shifted = 0, float by = 5)
{
    std::normal_distribution<float> noise;
    Matrix matrix;
    for (int i = 0; i < rows; ++i) {
        std::vector<float> row(24);
        for (int axis = 0; axis < 24; ++axis) {
            row[axis] = noise(random) * (axis < 3 ? 5.F : 1.F) + 3;
        }
        row[5] += i < shifted ? by : 0;
        matrix.append(row);
    }
    return matrix;
}

} // namespace kindred::test
