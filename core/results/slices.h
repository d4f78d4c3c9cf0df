#pragma once

// The parts of a pool that has shifted: by kind of shift, by folder and by date.

#include "dataset/marks.h"
#include "results/run.h"

namespace kindred {

/// The images of a group, from the highest score down.
ImageIndices membersOf(const Run& run, qsizetype group);

/// Up to `count` of `images`, evenly spaced, so that they show its whole range.
template <typename T>
QList<T> spreadOver(const QList<T>& images, qsizetype count)
{
    count = std::min(count, images.size());
    QList<T> sample;
    for (qsizetype i = 0; i < count; ++i) {
        sample << images[(2 * i + 1) * images.size() / (2 * count)];
    }
    return sample;
}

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
