#pragma once

#include "project/project.h"
#include "results/watch.h"

namespace kindred {

/// What one step of a watch adds to its record.
struct WatchStep {
    /// As it is after the step, with the revision from before it.
    Watch watch;
    QList<Arrival> arrivals{};
    /// By their folders.
    QMap<QString, FolderTrail> trails{};
    QList<QJsonObject> events{};
    /// It joins `WatchState::accepted`.
    std::optional<AcceptedChange> accepted{};
};

/// The watches of a project. No call but `forEachArrival` and `latestFlagged` slows as a record
/// grows. It serves the project's thread.
class WatchLedger {
public:
    explicit WatchLedger(const Project& project) : m_database(project.m_database) {}

    /// Newest first.
    Result<QList<Watch>> watches() const;
    Result<Watch> watch(qint64 id) const;
    /// The watch of that model on the folder of `wanted`. If there is none, `wanted` becomes it.
    Result<Watch> findOrAdd(const Watch& wanted, const QString& modelId) const;
    /// Writes all of the step or nothing. False if another has changed the watch meanwhile.
    Result<bool> commit(WatchStep step) const;

    Result<QList<ArrivedFile>> unrecordedAmong(qint64 watch, const QList<ArrivedFile>& files) const;
    /// An empty one for a folder that has had no image.
    Result<FolderTrail> trail(qint64 watch, const QString& folder) const;
    Result<QList<AcceptedChange>> acceptedChanges(const Watch& watch) const;

    /// Up to `most` scored images, evenly spread from number `first` to `last`.
    Result<QList<Arrival>> arrivals(qint64 watch, qint64 first, qint64 last, qint64 most) const;
    Result<QList<Arrival>> latestFlagged(qint64 watch, qint64 most) const;
    /// In the order of their coming, skipped ones too.
    Result<> forEachArrival(qint64 watch, const std::function<void(const Arrival&)>& take) const;

    /// Oldest first.
    Result<QList<WatchEvent>> unreportedEvents(qint64 watch) const;
    Result<> markReported(const QList<WatchEvent>& events) const;
    /// Those with a message, which are not about a single image. Newest first.
    Result<QList<WatchEvent>> latestEvents(qint64 watch, qint64 most) const;

private:
    std::shared_ptr<Database> m_database;
};

} // namespace kindred
