#pragma once

#include "pipeline/heatmapper.h"
#include "session/latestjob.h"
#include "session/runs.h"

#include <QCache>

namespace kindred {

/// Makes the heat maps of the run on show in the background, as they come on screen.
class HeatMaps : public QObject {
    Q_OBJECT

public:
    /// All must outlive this and its jobs.
    HeatMaps(JobRunner& jobs, FileHashes& hashes, const Runs& runs);

    void setOn(bool on);

    /// Null while they are off, or until it is made. Valid until control returns to the event loop.
    const HeatMap* fetch(ItemId item);

Q_SIGNALS:
    /// Maps have come or gone.
    void changed();
    void problem(const QString& message);

private:
    struct Made {
        std::shared_ptr<const HeatMapper> mapper;
        std::vector<HeatMap> maps;
    };

    void forget();
    void makeWanted();

    FileHashes* m_hashes;
    const Runs* m_runs;
    LatestJob m_job;
    std::shared_ptr<const HeatMapper> m_mapper;
    QCache<ItemId, HeatMap> m_maps;
    Items m_wanted;
    bool m_on = false;
    /// The maps of this run cannot be made, and a person has been told.
    bool m_failed = false;
};

} // namespace kindred
