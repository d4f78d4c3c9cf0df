#include "dataset/decoding/blankness.h"

#include "dataset/decoding/loaders.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kindred {
namespace {

constexpr int kMinBlocks = 16;

/// One band's means over square blocks.
struct BlockMeans {
    double blocks = 0;
    /// The farthest that one of them lies from their mean.
    double reach = 0;
    double deviation = 0;
};

/// An entry for each band. It is empty if the image has too few blocks of that `side`.
Result<QList<BlockMeans>> blockMeansOf(const QByteArray& bytes, int side)
{
    const auto measure = [side](const Raster& raster) {
        const int across = raster.image.width() / side;
        const int down = raster.image.height() / side;
        const double blocks = static_cast<double>(across) * down;
        QList<BlockMeans> bands;
        if (blocks >= kMinBlocks) {
            const vips::VImage table = raster.image.crop(0, 0, across * side, down * side)
                                           .cast(VIPS_FORMAT_DOUBLE)
                                           .shrink(side, side)
                                           .stats();
            // The first row is of all bands together. The columns are the lowest and the highest
            // value, two sums, the mean and the deviation.
            for (int row = 1; row < table.height(); ++row) {
                const auto at = [&](int column) { return table(column, row).front(); };
                bands << BlockMeans{
                    blocks, at(0) == at(1) ? 0 : std::max(at(4) - at(0), at(1) - at(4)), at(5)};
            }
        }
        return bands;
    };
    return withVips([&] { return loadRaster(bytes, [](QSize) { return 1; }).transform(measure); });
}

/// In white noise, the mean of `side` x `side` pixels varies `side` times less than a pixel does.
/// Both limits lie about five standard errors out.
bool fitsNoise(const BlockMeans& means, int side, const BlockMeans& pixels)
{
    const double expected = pixels.deviation / side;
    return pixels.reach == 0 ||
           (means.reach < expected * (std::sqrt(2 * std::log(means.blocks)) + 2) &&
            std::abs(means.deviation / expected - 1) < 5 / std::sqrt(2 * means.blocks));
}

} // namespace

bool isBlank(const QByteArray& bytes)
{
    const auto pixels = blockMeansOf(bytes, 1);
    auto means = pixels;
    for (int side = 1; means && !means->isEmpty(); side *= 2) {
        for (const auto& [ofBlocks, ofPixels] : std::views::zip(*means, *pixels)) {
            if (!fitsNoise(ofBlocks, side, ofPixels)) {
                return false;
            }
        }
        means = blockMeansOf(bytes, 2 * side);
    }
    return means && !pixels->isEmpty();
}

} // namespace kindred
