#include "results/groups.h"

#include <Qt>

#include <numeric>

using namespace Qt::StringLiterals;

namespace kindred {

const QStringList& groupByNames()
{
    static const QStringList names{u"auto"_s, u"folder"_s, u"day"_s, u"none"_s};
    return names;
}

QString GroupSources::text() const
{
    QStringList names;
    for (const auto& [used, name] : {std::pair{day, u"day"_s},
                                     {folder, u"folder"_s},
                                     {sequence, u"sequence"_s},
                                     {list, u"file"_s}}) {
        if (used) {
            names << name;
        }
    }
    return names.isEmpty() ? u"none"_s : names.join(u'+');
}

GroupSources GroupSources::parse(const QString& text)
{
    return {text.contains("day"_L1), text.contains("folder"_L1), text.contains("sequence"_L1),
            text.contains("file"_L1)};
}

GroupIds groupIdsOf(const QList<RunImage>& images, const ImageIndices& chosen)
{
    QHash<SharedText, std::int32_t> known;
    GroupIds ids;
    for (const qsizetype i : chosen) {
        const auto own = static_cast<std::int32_t>(ids.size());
        const SharedText name = images[i].group;
        ids.push_back(name.isEmpty() ? own : known.tryInsert(name, own).iterator.value());
    }
    return ids;
}

GroupIds groupIdsOf(const QList<RunImage>& images)
{
    return groupIdsOf(images,
                      std::ranges::to<ImageIndices>(indicesUpTo<ImageIndex>(images.size())));
}

qint64 countGroups(const QList<RunImage>& images)
{
    QSet<SharedText> names;
    qint64 alone = 0;
    for (const RunImage& image : images) {
        if (!image.group.isEmpty()) {
            names << image.group;
        } else if (image.problem.isEmpty()) {
            ++alone;
        }
    }
    return alone + names.size();
}

QSet<ItemId> withGroups(const Items& items, const Run& run)
{
    QSet<ItemId> all(items.begin(), items.end());
    QSet<SharedText> groups;
    for (const RunImage& image : run.images) {
        if (!image.group.isEmpty() && all.contains(image.item)) {
            groups << image.group;
        }
    }
    for (const RunImage& image : run.images) {
        if (groups.contains(image.group)) {
            all << image.item;
        }
    }
    return all;
}

} // namespace kindred
