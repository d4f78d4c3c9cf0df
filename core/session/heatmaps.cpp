#include "session/heatmaps.h"

#include "base/errors.h"

namespace kindred {
namespace {

constexpr qsizetype kMaxMapsKept = 2000;

} // namespace

HeatMaps::HeatMaps(JobRunner& jobs, FileHashes& hashes, const Runs& runs)
    : m_hashes(&hashes), m_runs(&runs), m_job(jobs, JobRunner::Lane::ViewUpdates),
      m_maps(kMaxMapsKept)
{
    connect(&runs, &Runs::shownChanged, this, &HeatMaps::forget);
}

void HeatMaps::setOn(bool on)
{
    m_on = on;
    m_failed = false;
    Q_EMIT changed();
}

void HeatMaps::forget()
{
    m_job.drop();
    m_mapper.reset();
    m_maps.clear();
    m_wanted.clear();
    m_failed = false;
}

const HeatMap* HeatMaps::fetch(ItemId item)
{
    if (!m_on || m_failed || !m_runs->rankOf(item).isValid() ||
        m_runs->shown()->detail != DetailOutcome::Patches) {
        return nullptr;
    }
    // What is asked for during a job is asked for again after it, if it is still on screen.
    if (!m_maps.contains(item) && !m_job.active() && !m_wanted.contains(item)) {
        if (m_wanted.isEmpty()) {
            QTimer::singleShot(0, this, &HeatMaps::makeWanted);
        }
        m_wanted << item;
    }
    return m_maps.object(item);
}

void HeatMaps::makeWanted()
{
    const Items items = std::exchange(m_wanted, {});
    if (items.isEmpty()) {
        return;
    }
    QList<RunImage> images;
    for (const ItemId item : items) {
        images << m_runs->shown()->images[m_runs->imageAt(m_runs->rankOf(item))];
    }
    const auto work = [run = m_mapper ? Run() : *m_runs->shown(), opened = m_mapper, images,
                       hashes = m_hashes](const Job& job) -> Result<Made> {
        Made made{opened, {}};
        if (!opened) {
            TRY_ASSIGN(HeatMapper mapper, HeatMapper::open(run, *hashes, job));
            made.mapper = std::make_shared<HeatMapper>(std::move(mapper));
        }
        TRY_ASSIGN(made.maps, made.mapper->mapsOf(images, job));
        return made;
    };
    m_job.start<Made>(work, [this, items](const Result<Made>& made) {
        m_failed = !made;
        if (!made) {
            Q_EMIT problem(messageOf(made.error()));
            return;
        }
        m_mapper = made->mapper;
        for (const auto& [item, map] : std::views::zip(items, made->maps)) {
            m_maps.insert(item, new HeatMap(map));
        }
        Q_EMIT changed();
    });
}

} // namespace kindred
