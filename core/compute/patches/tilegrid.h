#pragma once

#include <algorithm>

namespace kindred {

/// No picture is cut into more tiles than this.
constexpr int kMaxTiles = 64;
/// Unless a user asks for more detail, only a picture that is this many times as long as it is wide
/// is cut into tiles.
constexpr int kMinTiledAspect = 3;

/// A length in tiles is rounded up from so many hundredths. Usual shapes fall on an exact half,
/// where one pixel more or less in a crop would decide.
constexpr int kRoundsUpFrom = 47;
/// For the same reason, a picture may lack so many hundredths of `kMinTiledAspect`.
constexpr int kAspectSlack = 3;

/// How a picture is cut into tiles, each of which the encoder takes as it would a whole picture.
struct TileGrid {
    int columns = 1;
    int rows = 1;

    /// `aspect` is the picture's width over its height. `across` tiles span its shorter side, and
    /// 0 leaves that to the picture's shape. The tiles come out about square.
    static TileGrid of(double aspect, int across)
    {
        const double length = std::max(aspect, 1 / aspect);
        if (across == 0 && length < kMinTiledAspect - kAspectSlack / 100.0) {
            return {};
        }
        across = std::max(across, 1);
        const auto along = static_cast<int>(std::min<double>(
            across * length + 1 - kRoundsUpFrom / 100.0, static_cast<double>(kMaxTiles) / across));
        return aspect >= 1 ? TileGrid{along, across} : TileGrid{across, along};
    }

    int count() const { return columns * rows; }
    bool operator==(const TileGrid&) const = default;
};

} // namespace kindred
