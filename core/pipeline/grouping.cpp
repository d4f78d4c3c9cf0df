#include "pipeline/grouping.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/groups/likeness.h"
#include "dataset/capturetimes.h"
#include "dataset/lists/imagelist.h"
#include "platform/paths.h"
#include "results/predictions.h"

#include <QFileInfo>
#include <QTimeZone>
#include <Qt>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Fewer days or folders than this are more likely batches or classes than repeats of one scene.
constexpr qsizetype kMinDays = 10;
constexpr qsizetype kMinFolders = 8;
/// A set's folders are scenes if the middle one's spread is under this share of the set's.
constexpr double kSceneSpread = 0.4;
/// Among scenes, a folder is still no group if its spread is over this share.
constexpr double kMixedSpread = 0.8;
constexpr qint64 kSecondsInDay = 86'400;

/// A set's readable images, folder by folder and in the order of their names.
class OrderedSet {
public:
    explicit OrderedSet(QList<RunImage>& images) : m_root(commonRoot(images, {}))
    {
        std::vector<std::pair<QString, RunImage*>> keyed;
        for (RunImage& image : images) {
            image.group = {};
            if (image.problem.isEmpty()) {
                keyed.emplace_back(naturalSortKey(image.item.path()), &image);
            }
        }
        std::ranges::stable_sort(keyed, {},
                                 [](const auto& entry) { return QStringView(entry.first); });
        for (const auto& [key, image] : keyed) {
            if (m_images.empty() || image->item.folder() != m_images.back()->item.folder()) {
                m_folderEnds.push_back(0);
            }
            m_images.push_back(image);
            m_hashes << image->hash;
            m_folderEnds.back() = std::ssize(m_images);
        }
    }

    const ContentHashes& hashes() const { return m_hashes; }
    const std::vector<std::int64_t>& folderEnds() const { return m_folderEnds; }

    void readTimes(const Job& job)
    {
        Items items;
        std::ranges::transform(m_images, std::back_inserter(items), &RunImage::item);
        const std::vector<qint64> times = captureTimes(items, m_hashes, job);
        for (const auto [image, time] : std::views::zip(m_images, times)) {
            image->taken = time;
        }
    }

    /// How many days the pictures with a time were taken on, counted folder by folder.
    qsizetype countDays() const
    {
        QSet<std::pair<QStringView, qint64>> days;
        for (const RunImage* image : m_images) {
            if (image->taken != 0) {
                days.insert({image->item.folder(), image->taken / kSecondsInDay});
            }
        }
        return days.size();
    }

    // Each of the next five groups only images that have no group yet, and says whether it did.

    bool groupByDay(bool fileTimesToo)
    {
        return groupBy([&](const RunImage& image, std::size_t) {
            if (image.taken == 0 && !fileTimesToo) {
                return QString();
            }
            const QDateTime time =
                image.taken == 0
                    ? QFileInfo(image.item.file()).lastModified()
                    // A clip belongs to the day on which it began.
                    : QDateTime::fromSecsSinceEpoch(
                          image.taken -
                              static_cast<qint64>(Fragment::of(image.item.path()).seconds()),
                          QTimeZone::UTC);
            const QString day = time.date().toString(Qt::ISODate);
            return image.item.folder() == m_root ? day : folderName(image) + kSeparator + day;
        });
    }

    bool groupByFolder(const std::function<bool(std::size_t folder)>& isScene)
    {
        return groupBy([&](const RunImage& image, std::size_t place) {
            const auto end =
                std::ranges::upper_bound(m_folderEnds, static_cast<std::int64_t>(place));
            return isScene(end - m_folderEnds.begin()) ? folderName(image) : QString();
        });
    }

    bool groupByContainer()
    {
        return groupBy([&](const RunImage& image, std::size_t) {
            return Fragment::of(image.item.path()).exists() ? pathWithin(image.item.file(), m_root)
                                                            : QString();
        });
    }

    /// `continues` is as in `Likeness`. A sequence is named after its first image.
    bool groupBySequence(const std::vector<bool>& continues)
    {
        const auto follows = [&](std::size_t place) {
            return place < continues.size() && continues[place] && m_images[place]->group.isEmpty();
        };
        QString name;
        std::size_t next = 0;
        return groupBy([&](const RunImage& image, std::size_t place) {
            if (std::exchange(next, place + 1) != place || !follows(place)) {
                name = follows(place + 1) ? pathWithin(image.item, m_root) : QString();
            }
            return name;
        });
    }

    bool groupByList(const QHash<ItemId, QString>& groups)
    {
        return groupBy(
            [&](const RunImage& image, std::size_t) { return groups.value(image.item); });
    }

private:
    QString folderName(const RunImage& image) const
    {
        const QString folder = image.item.folder().toString();
        return folder == m_root ? u"."_s : pathWithin(folder, m_root);
    }

    bool groupBy(const std::function<QString(const RunImage&, std::size_t place)>& nameOf)
    {
        bool any = false;
        SharedText last;
        for (std::size_t place = 0; place < m_images.size(); ++place) {
            if (RunImage& image = *m_images[place]; image.group.isEmpty()) {
                // Neighbors mostly have the same group, which saves looking its name up.
                if (const QString name = nameOf(image, place); name != last.text()) {
                    last = name;
                }
                image.group = last;
                any = any || !last.isEmpty();
            }
        }
        return any;
    }

    QString m_root;
    std::vector<RunImage*> m_images;
    ContentHashes m_hashes;
    std::vector<std::int64_t> m_folderEnds;
};

bool foldersAreScenes(const Likeness& likeness)
{
    std::vector<double> spreads = likeness.folderSpreads;
    // A folder of one image has no spread.
    std::erase(spreads, 0.0);
    std::ranges::sort(spreads);
    return std::ssize(spreads) >= kMinFolders &&
           spreads[spreads.size() / 2] < kSceneSpread * likeness.spread;
}

Result<GroupSources> groupAutomatically(OrderedSet& set, const FeatureSource& source,
                                        const Job& job, const TrustedGrouping& trusted)
{
    TRY_ASSIGN(const Features& features, source.features(set.hashes()));
    TRY_ASSIGN(const auto likeness,
               measureLikeness(features, set.folderEnds(), trusted.spread, job.stop));
    GroupSources sources;
    if (trusted.sources.day || set.countDays() >= kMinDays) {
        sources.day = set.groupByDay(false);
    }
    if (trusted.sources.folder || foldersAreScenes(likeness)) {
        const double mixed = kMixedSpread * trusted.spread.value_or(likeness.spread);
        sources.folder = set.groupByFolder(
            [&](std::size_t folder) { return likeness.folderSpreads[folder] < mixed; });
    }
    sources.sequence = set.groupByContainer();
    sources.sequence = set.groupBySequence(likeness.continues) || sources.sequence;
    return sources;
}

} // namespace

Result<> checkGroupBy(const QString& groupBy)
{
    if (groupByNames().contains(groupBy) || QFileInfo(groupBy).isFile()) {
        return {};
    }
    return misuse("Images are grouped by auto, folder, day, none, or a list with the columns path "
                  "and group. \"%1\" is none of those words, and no file.",
                  groupBy);
}

Result<GroupBy> GroupBy::read(const QString& name, const QStringList& roots)
{
    if (groupByNames().contains(name)) {
        return GroupBy{name};
    }
    return readImageList(name, roots, ListUse::Groups).transform([&](const ImageList& list) {
        return GroupBy{name, list.groups, list.warning};
    });
}

Result<GroupSources> assignGroups(QList<RunImage>& images, const GroupBy& groupBy,
                                  const FeatureSource& source, const Job& job,
                                  const TrustedGrouping& trusted)
{
    if (images.isEmpty()) {
        return GroupSources();
    }
    OrderedSet set(images);
    set.readTimes(job);
    if (job.stop.stop_requested()) {
        return stopped();
    }
    if (groupBy.name == "none"_L1 || set.hashes().isEmpty()) {
        return GroupSources();
    }
    if (groupBy.name == "auto"_L1) {
        return groupAutomatically(set, source, job, trusted);
    }
    if (groupBy.name == "folder"_L1) {
        return GroupSources{.folder = set.groupByFolder([](std::size_t) { return true; })};
    }
    if (groupBy.name == "day"_L1) {
        return GroupSources{.day = set.groupByDay(true)};
    }
    // A list may be of the other set alone, or of the run that a saved model came from.
    return set.groupByList(groupBy.listed)
               ? GroupSources{.sequence = set.groupByContainer(), .list = true}
               : groupAutomatically(set, source, job, trusted);
}

QString naturalSortKey(const QString& path)
{
    const QStringView folder = folderOf(path);
    return folder + QChar() + naturalKey(QStringView(path).sliced(folder.size()));
}

} // namespace kindred
