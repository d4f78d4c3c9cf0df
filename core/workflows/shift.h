#pragma once

// How a pool has shifted: in what way, where and when.

#include "jobs/job.h"
#include "lists/imagelist.h"
#include "project/run.h"

namespace kindred {

/// Reads the images' dates, and samples of their pixels. Finds words for each group, and joins the
/// groups that get the same. A stop leaves the run without groups.
void describeShift(Run& run, const Job& job);

/// The images of a group, from the highest score down.
QList<qsizetype> membersOf(const Run& run, qsizetype group);

/// Up to `count` of `images`, evenly spaced, so that they show its whole range.
QList<qsizetype> spreadOver(const QList<qsizetype>& images, qsizetype count);

/// "Darker, blurrier", or a phrase that says that no simple measure differs.
QString describeGroup(const QStringList& words);

/// A part of the pool, and how much of it is predicted shifted.
struct Slice {
    QString name;
    qint64 images = 0;
    qint64 shifted = 0;
    /// In a slice by date, the images that have only the date of their file.
    qint64 fileTimes = 0;

    /// The name, and whether it rests on the files' own times.
    QString title() const;
    double share() const { return static_cast<double>(shifted) / static_cast<double>(images); }
};

/// By the subfolders of the deepest folder that holds the whole pool, in order of name.
QList<Slice> slicesByFolder(const Run& run, const Labels& labels);

/// By day, month or year, whichever gives at most 31. In a large pool only a sample has dates.
QList<Slice> slicesByDate(const Run& run, const Labels& labels);

} // namespace kindred
