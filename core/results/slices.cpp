#include "results/slices.h"

#include "base/words.h"
#include "platform/paths.h"
#include "results/predictions.h"

#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Images for which `nameOf` gives nothing are left out.
QList<Slice> slices(const Run& run, const Labels& labels,
                    const std::function<QString(const RunImage&)>& nameOf,
                    bool countsFileTimes = false)
{
    QMap<QString, Slice> byName;
    for (const ImageIndex i : run.images.indices()) {
        const QString name = run.images[i].problem.isEmpty() ? nameOf(run.images[i]) : QString();
        if (!name.isEmpty()) {
            Slice& slice = byName[name];
            slice = {name, slice.images + 1, slice.shifted + (isPredicted(run, i, labels) ? 1 : 0),
                     slice.fileTimes + (countsFileTimes && run.images[i].taken == 0 ? 1 : 0)};
        }
    }
    QList<Slice> sorted = byName.values();
    std::ranges::stable_sort(sorted, {}, [](const Slice& slice) { return naturalKey(slice.name); });
    return sorted;
}

} // namespace

ImageIndices membersOf(const Run& run, qsizetype group)
{
    ImageIndices members;
    for (const ImageIndex i : run.images.indices()) {
        if (run.images[i].shiftGroup == group) {
            members << i;
        }
    }
    std::ranges::stable_sort(members, std::greater(), [&](ImageIndex i) { return run.logits[i]; });
    return members;
}

QString Slice::title() const
{
    if (fileTimes == 0) {
        return name == u'.' ? u"(top folder)"_s : name;
    }
    return name + (fileTimes == images ? u" (file times)"_s : u" (some file times)"_s);
}

QList<Slice> slicesByFolder(const Run& run, const Labels& labels)
{
    const QString root = commonRoot(run.images, {});
    return slices(run, labels,
                  [&](const RunImage& image) { return topFolderOf(pathWithin(image.item, root)); });
}

QList<Slice> slicesByDate(const Run& run, const Labels& labels)
{
    constexpr qsizetype kMaxSlices = 31;
    // A run of format 1 has no groups, and does not say where its dates came from.
    const bool knowsTimes = run.grouping.poolGroups > 0;
    QList<Slice> found;
    for (const qsizetype length : {10, 7, 4}) {
        found = slices(
            run, labels,
            [length](const RunImage& image) {
                return image.date.toString(Qt::ISODate).left(length);
            },
            knowsTimes);
        if (found.size() <= kMaxSlices) {
            break;
        }
    }
    return found;
}

} // namespace kindred
