#pragma once

#include "base/job.h"
#include "base/stringtable.h"
#include "dataset/contenthash.h"
#include "dataset/item.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QHash>
#include <QList>
#include <QStringList>

#include <mutex>
#include <optional>
#include <vector>

namespace kindred {

/// What became of one file: its features are in the cache under `hash`, or it has a `problem`. With
/// neither, its turn has yet to come.
struct EmbeddedFile {
    ContentHash hash;
    SharedText problem;

    bool isPending() const { return hash.isEmpty() && problem.isEmpty(); }
    bool operator==(const EmbeddedFile&) const = default;
};

struct Embedded {
    /// One for each item, in order.
    QList<EmbeddedFile> files;
    /// How many of them the cache did not hold already.
    qint64 computed = 0;
};

/// Told of a skipped file at once, on any thread.
using SkipReporter = std::function<void(ItemId item, const QString& problem)>;

/// For someone who watches the work. All are called on the working threads, and may be empty.
struct EmbedWatcher {
    SkipReporter skipped{};
    /// Asked before each file. What it gives goes next, in that order.
    std::function<Items()> urgent{};
    /// Gets what is done so far: after a few seconds, then ever less often, and at a stop. The
    /// files then go in a random order, so that the part is a fair sample.
    std::function<void(const Embedded&)> partial{};
};

/// Hands out the files that are pending, collects what became of them, and reports progress. Safe
/// on any thread.
class EmbedQueue {
public:
    /// All must outlive this.
    EmbedQueue(const Items& items, Embedded known, QString stage, const Job& job,
               const EmbedWatcher& watcher);

    qsizetype waiting() const;
    /// An index into the items. Empty if none is waiting.
    std::optional<qsizetype> take();
    void putBack(qsizetype index);
    void finish(qsizetype index, const EmbeddedFile& file, bool computed);
    /// The rate is counted from here.
    void startClock();
    /// Tells the watcher what is done, if that is more than it last heard.
    void publish();
    Embedded result() const;

private:
    const Items* m_items;
    QString m_stage;
    const Job* m_job;
    const EmbedWatcher* m_watcher;
    mutable std::mutex m_mutex;
    Embedded m_embedded;
    /// The next is last. It may repeat an index, or hold one that has been taken.
    std::vector<qsizetype> m_order;
    std::vector<bool> m_waiting;
    ItemMap<qsizetype> m_indexOf;
    qsizetype m_left = 0;
    qint64 m_done = 0;
    qint64 m_published = 0;
    QElapsedTimer m_clock;
    QDeadlineTimer m_nextPartial;
};

} // namespace kindred
