#pragma once

#include <QImage>

#include <cstdint>
#include <random>

namespace kindred {

enum class Corruption : std::uint8_t {
    Noise,
    SaltAndPepper,
    Blur,
    Contrast,
    Brightness,
    Pixelation,
    Jpeg
};

constexpr int kCorruptionKinds = 7;
constexpr int kCorruptionLevels = 5;

/// `level` runs from 0, the faintest, to 4. docs/benchmarks.md has each kind's range.
QImage corrupted(const QImage& image, Corruption kind, int level, std::mt19937_64& random);

} // namespace kindred
