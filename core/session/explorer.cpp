#include "session/explorer.h"

#include "base/errors.h"
#include "compute/explore/likeness.h"
#include "compute/training/train.h"
#include "dataset/decoding/metadata.h"

#include <Qt>

#include <numeric>

namespace kindred {
namespace {

using Lane = JobRunner::Lane;
using Dates = ItemMap<QDate>;

Items orderedByLikeness(const Catalog& catalog, const Matrix& examples)
{
    Items items;
    for (const std::int64_t row : mostAlike(catalog.index->points, examples, kMaxLearned)) {
        items << catalog.itemAt(Row(row));
    }
    return items;
}

Result<Matrix> pointsOfFiles(const Catalog& catalog, const Items& items, const Job& job)
{
    TRY_ASSIGN(const Embedded embedded, catalog.source->embed(items, job));
    ContentHashes hashes;
    for (const auto& [hash, problem] : embedded.files) {
        if (!problem.isEmpty()) {
            return fail("%1 cannot be read: %2.", items[hashes.size()].path(), problem.text());
        }
        hashes << hash;
    }
    TRY_ASSIGN(const Features features, catalog.source->features(hashes));
    return catalog.index->pointsOf(features.matrix());
}

} // namespace

Explorer::Explorer(JobRunner& jobs, Pool& pool)
    : m_pool(&pool), m_catalogJob(jobs, Lane::Indexing), m_restoreJob(jobs, Lane::Indexing),
      m_mapJob(jobs, Lane::Indexing), m_datesJob(jobs, Lane::Files),
      m_alikeJob(jobs, Lane::Interactive)
{
    connect(&pool, &Pool::changed, this, [this] {
        m_datesJob.drop();
        m_dates = {};
        m_datesWanted = false;
    });
}

void Explorer::complain(const Error& error)
{
    if (error.kind != Error::Kind::Stopped) {
        Q_EMIT problem(messageOf(error));
    }
}

void Explorer::followPool()
{
    if (m_pool->embedded()) {
        m_catalogJob.drop();
    }
    m_pool->soFar() ? wantCatalog() : forgetCatalog();
}

void Explorer::restoreCatalog(const Run& run, FileHashes& hashes)
{
    m_restoreJob.start<std::shared_ptr<const Catalog>>(
        [run, encoder = m_pool->encoder(), &hashes](const Job& job) {
            return catalogOfRun(run, encoder, hashes, job);
        },
        [this](const auto& catalog) {
            // After a failure, the pool's own catalog comes as it would have.
            if (catalog && !m_catalog) {
                m_catalog = *catalog;
                Q_EMIT catalogChanged();
            }
            if (catalog || catalog.error().kind != Error::Kind::Stopped) {
                Q_EMIT restored();
            }
        });
}

void Explorer::forgetCatalog()
{
    for (LatestJob* job : {&m_catalogJob, &m_restoreJob, &m_mapJob, &m_alikeJob}) {
        job->drop();
    }
    m_map = {};
    if (m_catalog) {
        m_catalog = nullptr;
        Q_EMIT catalogChanged();
    }
}

void Explorer::wantCatalog()
{
    const auto source = m_pool->soFar();
    if (m_held || !source || source == m_source.lock() || m_catalogJob.active()) {
        return;
    }
    m_catalogJob.start<std::shared_ptr<const Catalog>>(
        [source, task = m_task, name = m_groupBy, roots = m_pool->roots(), earlier = m_catalog,
         beside = m_pool->embedding()](const Job& job) -> Result<std::shared_ptr<const Catalog>> {
            TRY_ASSIGN(const GroupBy groupBy, GroupBy::read(name, roots));
            return sharingCores(beside,
                                [&] { return makeCatalog(*source, task, groupBy, job, earlier); });
        },
        [this, from = std::weak_ptr(source)](const auto& catalog) {
            if (!catalog) {
                complain(catalog.error());
                return;
            }
            m_source = from;
            if (*catalog) {
                m_catalog = *catalog;
                Q_EMIT catalogChanged();
            }
            wantCatalog();
        });
}

void Explorer::setTask(Task task)
{
    if (std::exchange(m_task, task) == Task::Drift && task == Task::Find) {
        m_catalogJob.drop();
        m_source.reset();
        wantCatalog();
    }
}

void Explorer::setGroupBy(const QString& groupBy)
{
    if (std::exchange(m_groupBy, groupBy) != groupBy) {
        m_catalogJob.drop();
        m_source.reset();
        wantCatalog();
    }
}

void Explorer::setHeld(bool held)
{
    if (std::exchange(m_held, held) != held) {
        held ? m_catalogJob.drop() : wantCatalog();
    }
}

void Explorer::wantMap()
{
    wantCatalog();
    if (!wholeCatalog() || m_map.rows > 0 || m_mapJob.active()) {
        return;
    }
    const auto work = [catalog = m_catalog](const Job& job) -> Result<Matrix> {
        const auto map =
            layOut(catalog->index->graph, catalog->index->points, [&](int done, int all) {
                job.report({tr("Drawing the map"), done, all});
                return !job.stop.stop_requested();
            });
        return map ? Result<Matrix>(*map) : stopped();
    };
    m_mapJob.start<Matrix>(work, [this](const Result<Matrix>& map) {
        if (!map) {
            complain(map.error());
        }
        m_map = map.value_or(Matrix());
        Q_EMIT mapChanged();
    });
}

void Explorer::wantDates()
{
    if (m_pool->scanning() || std::exchange(m_datesWanted, true)) {
        return;
    }
    const auto work = [items = m_pool->images()](const Job& job) -> Result<Dates> {
        Dates dates;
        qint64 done = 0;
        for (const ItemId item : items) {
            if (job.stop.stop_requested()) {
                return stopped();
            }
            job.report({tr("Reading dates"), done++, items.size()});
            dates.insert(item, dateOf(item.path(), readMetadata(item.path()).taken));
        }
        return dates;
    };
    m_datesJob.start<Dates>(work, [this](const Result<Dates>& dates) {
        if (!dates) {
            complain(dates.error());
        }
        m_dates = dates.value_or(Dates());
        Q_EMIT datesChanged();
    });
}

Result<> Explorer::findAlike(const Items& examples)
{
    wantCatalog();
    if (!m_catalog) {
        return failure(
            m_pool->soFar()
                ? "“More like this” works in a moment, once the images’ neighbors have been found."
                : "“More like this” works once the first images have been embedded.");
    }
    if (examples.isEmpty()) {
        return failure("Choose an image first.");
    }
    Matrix points;
    for (const ItemId item : examples) {
        if (const Row row = m_catalog->rowOf.value(item); row.isValid()) {
            points.append(m_catalog->index->points.floatRow(row));
        }
    }
    if (points.rows == examples.size()) {
        m_alikeJob.drop();
        Q_EMIT foundAlike(orderedByLikeness(*m_catalog, points));
        return {};
    }
    m_alikeJob.start<Items>(
        [catalog = m_catalog, examples](const Job& job) {
            return pointsOfFiles(*catalog, examples, job).transform([&](const Matrix& outside) {
                return orderedByLikeness(*catalog, outside);
            });
        },
        [this](const Result<Items>& items) {
            items ? Q_EMIT foundAlike(*items) : complain(items.error());
        });
    return {};
}

} // namespace kindred
