#include "session/wordsearch.h"

#include "base/errors.h"
#include "compute/explore/likeness.h"
#include "compute/training/train.h"
#include "compute/try.h"

namespace kindred {
namespace {

constexpr qsizetype kHitsChased = 12;
constexpr qsizetype kFilesBeside = 2;
/// About half of what is embedded between two partial rankings. The rest looks elsewhere.
constexpr qsizetype kMaxChased = 60;

bool readsWords(const Catalog& catalog)
{
    const ResolvedEncoder* encoder = catalog.source->encoder();
    return encoder != nullptr && encoder->wordModel().readsWords();
}

/// The nearest first.
Items neighborsOfHit(ItemId hit, const Items& pool, const Catalog* guide)
{
    Items near;
    if (const Row row = guide == nullptr ? Row() : guide->rowOf.value(hit);
        row.isValid() && row < guide->index->graph.distances.rows) {
        const NeighborGraph& graph = guide->index->graph;
        for (const std::int64_t other :
             std::span(graph.indices).subspan(row * graph.distances.cols, graph.distances.cols)) {
            near << guide->itemAt(Row(other));
        }
    }
    const qsizetype place = pool.indexOf(hit);
    for (qsizetype away = 1; away <= kFilesBeside; ++away) {
        for (const ItemId beside : {pool.value(place - away), pool.value(place + away)}) {
            if (!beside.isNull() && beside.folder() == hit.folder()) {
                near << beside;
            }
        }
    }
    return near;
}

} // namespace

Items nearHits(const Items& hits, const Items& pool, const Catalog& embedded, const Catalog* guide,
               qsizetype count)
{
    Items near;
    for (const ItemId hit : hits) {
        for (const ItemId item : neighborsOfHit(hit, pool, guide)) {
            if (near.size() < count && !embedded.rowOf.contains(item) && !near.contains(item)) {
                near << item;
            }
        }
    }
    return near;
}

WordSearch::WordSearch(TaskSession& session)
    : m_session(&session), m_job(session.project().jobs(), JobRunner::Lane::Interactive)
{
    connect(&session.project().explorer(), &Explorer::catalogChanged, this,
            &WordSearch::followCatalog);
    connect(&session, &TaskSession::opened, this, [this] { m_guide.reset(); });
    // New cells would move under the cursor of someone who has begun to label.
    connect(&session.book(), &LabelBook::changed, this, &WordSearch::stopListing);
    connect(&session, &TaskSession::taskChanged, this, &WordSearch::stopListing);
    connect(&session.runs(), &Runs::shownChanged, this, [this] {
        if (const Run* run = m_session->runs().shown();
            run != nullptr && run->pending > 0 && !run->settings.words.isEmpty()) {
            chase(m_session->runs().ranked());
        }
    });
}

void WordSearch::startListing()
{
    m_listing = true;
    m_session->project().explorer().wantCatalog();
    followCatalog();
}

void WordSearch::stopListing()
{
    m_listing = false;
    m_job.drop();
}

void WordSearch::followCatalog()
{
    const auto catalog = m_session->project().explorer().catalog();
    if (!catalog || !readsWords(*catalog)) {
        m_guide = catalog ? catalog : m_guide;
        return;
    }
    if (catalog->pending == 0) {
        m_guide.reset();
    }
    const QString words = m_session->settings().words;
    if (!m_listing || words.isEmpty()) {
        return;
    }
    const auto work = [catalog, words](const Job&) -> Result<Items> {
        TRY_ASSIGN(const auto direction, catalog->source->directionOf(words));
        TRY_ASSIGN(const auto rows, mostAlong(catalog->index->features, direction, kMaxLearned));
        Items items;
        for (const std::int64_t row : rows) {
            items << catalog->itemAt(Row(row));
        }
        return items;
    };
    m_job.start<Items>(work, [this](const Result<Items>& items) {
        if (items) {
            chase(*items);
            Q_EMIT listed(*items);
        } else if (std::exchange(m_listing, false) && items.error().kind != Error::Kind::Stopped) {
            Q_EMIT problem(messageOf(items.error()));
        }
    });
}

void WordSearch::chase(const Items& ranked)
{
    Pool& pool = m_session->project().pool();
    if (const auto catalog = m_session->project().explorer().catalog();
        catalog && catalog->pending > 0) {
        pool.preferLikely(nearHits(ranked.mid(0, kHitsChased), pool.images(), *catalog,
                                   m_guide.get(), kMaxChased));
    }
}

} // namespace kindred
