#pragma once

#include "features/featuresource.h"
#include "results/run.h"

#include <QRectF>

namespace kindred {

/// Where in an image a run sees what it looks for.
struct HeatMap {
    /// As `heatMapOf` gives it. Empty if the image cannot be read any more.
    Matrix heat{};
    /// The part of the upright image that it covers, in shares.
    QRectF place{};

    bool empty() const { return heat.values.empty(); }
};

/// Makes the heat maps of one run. Safe on any thread.
class HeatMapper {
public:
    /// Fails, with the reason, if the run did not look at patches. `hashes` must outlive the
    /// result.
    static Result<HeatMapper> open(const Run& run, FileHashes& hashes, const Job& job);

    /// What the cache has lost is embedded again. Blocks.
    Result<std::vector<HeatMap>> mapsOf(const QList<RunImage>& images, const Job& job) const;

private:
    PatchModel m_model;
    std::shared_ptr<FeatureSource> m_source;
};

} // namespace kindred
