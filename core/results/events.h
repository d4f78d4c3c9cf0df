#pragma once

#include "results/run.h"

namespace kindred {

// A run's images as events in time: a visit, a burst or a clip counts once.

/// One group, or an image that stands alone. A pause of over half an hour parts a group, which may
/// be a whole day.
struct Event {
    /// In the order of time, and else of the run.
    ImageIndices images{};
    /// How many of those are predicted, and the one that scores highest. A hit goes before all
    /// others.
    qint64 hits = 0;
    ImageIndex best{};
    /// As `RunImage::taken`: of the first and the last hit, or without one of all its images.
    qint64 start = 0;
    qint64 end = 0;
    /// In Sort, the classes of its hits, with the commonest first.
    QStringList classes{};
};

/// Those with a time come first, in order, and the others follow by path. In Sort, a run with a
/// class in focus has only that class's images as hits.
QList<Event> eventsOf(const Run& run, const Labels& labels, const SortLabels& sortLabels);

/// The name of its group, or the path of its image from `root`.
QString nameOf(const Event& event, const Run& run, const QString& root);

/// "2024-05-31T21:04:10". Empty for 0.
QString timeText(qint64 taken);

/// The events with a hit that fall into one bar of a plot, as indices.
struct EventBin {
    QString name;
    QList<qsizetype> events{};
};

/// By the start of each: by day, month or year, whichever gives at most a hundred bars; and by hour
/// of the day. Both are empty if no hit has a time.
QList<EventBin> binsOverTime(const QList<Event>& events);
QList<EventBin> binsByHour(const QList<Event>& events);
/// By the subfolders of the deepest folder that holds the whole pool, those without a hit too.
QList<EventBin> binsByFolder(const QList<Event>& events, const Run& run);

} // namespace kindred
