#include "features/detailplan.h"

#include "base/translation.h"
#include "base/words.h"
#include "cache/upkeep.h"
#include "compute/device.h"
#include "dataset/decoding/decoder.h"
#include "platform/locations.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSizesRead = 64;
/// In a smaller picture, a patch covers under six pixels each way.
constexpr qint64 kMinPixelsForPatches = 90LL * 90;
constexpr qint64 kBytesOfTile = 38'000;
/// A pass over this many tiles' patches takes about two seconds on two cores.
constexpr double kMaxTilesInPool = 200'000;

/// Those of the pictures' cropped parts. A file that cannot be read has none.
std::vector<QSizeF> sizesIn(const FileSample& sample, const Crop& crop)
{
    const QStringList paths = sample.paths().mid(0, kSizesRead);
    std::vector<QSizeF> sizes(paths.size());
    inParallel(paths.size(), [&](std::int64_t i) {
        const QSize size = readSize(paths.at(i));
        sizes[i] = {size.width() * crop.keptPart().width(),
                    size.height() * crop.keptPart().height()};
    });
    std::erase_if(sizes, std::mem_fn(&QSizeF::isEmpty));
    return sizes;
}

} // namespace

DetailPlan planDetail(const EncoderChoice& choice, const FileSample& sample)
{
    if (choice.detail == Detail::Whole || choice.isImported() || choice.trainsNetwork()) {
        return {};
    }
    const std::vector<QSizeF> sizes = sizesIn(sample, choice.preparation.crop);
    const auto count = static_cast<double>(std::max<std::size_t>(1, sizes.size()));
    const int across = choice.tilesAcross();
    double large = 0;
    double tiles = 0;
    double passes = 0;
    for (const QSizeF size : sizes) {
        const int own = TileGrid::of(size.width() / size.height(), across).count();
        large += size.width() * size.height() >= kMinPixelsForPatches ? 1 : 0;
        tiles += own;
        passes += own > 1 ? own + 1 : 1;
    }
    const double inPool = tiles / count * static_cast<double>(sample.total());
    const auto bytes = static_cast<qint64>(inPool) * kBytesOfTile;
    if (choice.detail == Detail::Auto && across == 0) {
        if (2 * large <= count) {
            return {DetailOutcome::SmallPictures};
        }
        if (inPool > kMaxTilesInPool || bytes > cacheLimit(cacheFolder()) / 2) {
            return {DetailOutcome::LargePool};
        }
    }
    return {DetailOutcome::Patches,
            passes < 1.5 * count
                ? QString()
                : kindred::tr("The images are cut into about %1 each, to keep their detail. "
                              "Embedding a new one takes about %2 times as long, and all of them "
                              "need %3 in the cache. The detail \"whole\" does without.")
                      .arg(countText(std::llround(tiles / count), u"tile"_s),
                           countText(std::llround(passes / count)), bytesText(bytes))};
}

} // namespace kindred
