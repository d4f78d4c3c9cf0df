#include "report/reporting.h"

#include "base/words.h"
#include "platform/paths.h"
#include "report/repeat.h"
#include "report/reportsummary.h"
#include "report/sharedpaths.h"
#include "report/sortreport.h"
#include "results/measures.h"
#include "results/predictions.h"
#include "results/slices.h"

#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The tiles in one row of the page.
constexpr qsizetype kRow = 8;
constexpr qsizetype kMaxSlices = 31;
/// It follows the examples.
constexpr qsizetype kTopGallery = 1;

class Galleries {
public:
    explicit Galleries(const Findings& findings) : m_run(&findings.run), m_root(findings.root())
    {
        for (const ImageIndex i : ranking(*m_run)) {
            const RunImage& image = m_run->images[i];
            if (image.problem.isEmpty() && !image.picked &&
                !isAnswer(findings.marks.value(image.item).label)) {
                (isPredicted(*m_run, i, {}) ? m_above : m_below) << i;
            }
        }
    }

    Report::Gallery examples() const
    {
        Report::Gallery gallery{m_run->isDrift() ? u"The reference"_s : u"The examples"_s,
                                m_run->isDrift() ? u"Some of the trusted images."_s
                                                 : u"What the analyst is looking for."_s,
                                {}};
        for (const RunImage& pick : m_run->picks.mid(0, kRow)) {
            gallery.tiles << Report::Tile{pick.item.path(), nameOf(pick.item.path())};
        }
        return gallery;
    }

    Report::Gallery top() const
    {
        return {u"From the top"_s,
                m_above.isEmpty()
                    ? u"The highest scores. None reaches the threshold."_s
                    : u"The highest scores among the images that no one has labelled."_s,
                tiles((m_above.isEmpty() ? m_below : m_above).mid(0, 2 * kRow))};
    }

    Report::Gallery borderline() const
    {
        const ImageIndices both =
            m_above.last(std::min(kRow, m_above.size())) + m_below.mid(0, kRow);
        Report::Gallery gallery{
            u"The borderline"_s,
            u"Just above the threshold, then just below it. Mistakes are commonest here."_s,
            m_above.isEmpty() ? QList<Report::Tile>() : tiles(both)};
        for (qsizetype i = 0; i < gallery.tiles.size(); ++i) {
            gallery.tiles[i].caption +=
                i < std::min(kRow, m_above.size()) ? u", above"_s : u", below"_s;
        }
        return gallery;
    }

    Report::Gallery group(qsizetype index) const
    {
        const ImageIndices members = membersOf(*m_run, index);
        const QStringList& words = m_run->driftResult().groups[index];
        return {words.isEmpty() ? u"Shifted in a way that no simple measure shows"_s
                                : u"Shifted: "_s + words.join(u", "_s),
                u"An even sample of %1."_s.arg(countText(members.size(), u"image"_s)),
                tiles(spreadOver(members, kRow))};
    }

    Report::Gallery of(const SortGallery& chosen) const
    {
        Report::Gallery gallery{chosen.title, chosen.text, tiles(chosen.images)};
        for (qsizetype i = 0; i < gallery.tiles.size(); ++i) {
            gallery.tiles[i].caption =
                i < chosen.scores.size() ? scoreText(chosen.scores[i]) : QString();
        }
        return gallery;
    }

    QString nameOf(const QString& path) const
    {
        return isInside(path, m_root) ? pathWithin(path, m_root) : QFileInfo(path).fileName();
    }

private:
    QList<Report::Tile> tiles(const ImageIndices& images) const
    {
        QList<Report::Tile> result;
        for (const ImageIndex i : images) {
            const QString& path = m_run->images[i].item.path();
            result << Report::Tile{path, nameOf(path), scoreText(scoreOf(m_run->logits[i])),
                                   m_run->images[i].hash};
        }
        return result;
    }

    const Run* m_run;
    QString m_root;
    /// The unlabeled images on either side of the threshold, best first.
    ImageIndices m_above;
    ImageIndices m_below;
};

void addSlices(const QString& by, QList<Slice> slices, Report& report)
{
    if (slices.size() < 2) {
        return;
    }
    Report::Table table{
        u"Flagged images by "_s + by.toLower(), {by, u"Images"_s, u"Flagged"_s, u"Share"_s}, {}};
    if (slices.size() > kMaxSlices) {
        std::ranges::stable_sort(slices, std::greater(), &Slice::share);
        table.title +=
            u": the highest %1 of %2"_s.arg(countText(kMaxSlices), countText(slices.size()));
    }
    for (const Slice& slice : slices.mid(0, kMaxSlices)) {
        table.rows << QStringList{slice.title(), countText(slice.images), countText(slice.shifted),
                                  percentText(slice.share())};
    }
    report.tables << table;
}

} // namespace

Report withHeatMaps(Report report, const Run& run, const Job& job)
{
    if (run.isSort()) {
        return report;
    }
    Report::Gallery where{
        u"Where"_s,
        u"The images from the top again. Color shows where the run saw something, and yellow is strongest."_s,
        report.galleries.at(kTopGallery).tiles};
    QList<RunImage> images;
    for (const Report::Tile& tile : std::as_const(where.tiles)) {
        images << RunImage{ItemId::of(tile.path), tile.hash};
    }
    FileHashes hashes;
    const auto maps = HeatMapper::open(run, hashes, job).and_then([&](const HeatMapper& mapper) {
        return mapper.mapsOf(images, job);
    });
    if (maps) {
        for (auto&& [tile, map] : std::views::zip(where.tiles, *maps)) {
            tile.map = map;
        }
        report.galleries.insert(kTopGallery + 1, where);
    }
    return report;
}

Report reportOf(const Findings& findings, const QList<Figure>& figures, const QString& note)
{
    const Run& run = findings.run;
    const Galleries galleries(findings);
    Report report{.summary = summaryOf(findings, note),
                  .repeat = repeatOf(findings),
                  .galleries = {galleries.examples(), galleries.top(), galleries.borderline()},
                  .figures = figures};
    if (run.isSort()) {
        report.galleries.clear();
        for (const SortGallery& gallery : galleriesOfSort(findings, kRow)) {
            report.galleries << galleries.of(gallery);
        }
        report.opening = tablesOfSort(findings);
    }
    if (run.isDrift() && run.driftResult().verdict.drift()) {
        for (qsizetype group = 0; group < run.driftResult().groups.size(); ++group) {
            report.galleries << galleries.group(group);
        }
        addSlices(u"Subfolder"_s, slicesByFolder(run, labelsOf(findings.marks)), report);
        addSlices(u"Date"_s, slicesByDate(run, labelsOf(findings.marks)), report);
    }
    const auto skipped = skippedIn(run);
    const SharedPaths paths(findings);
    for (const auto& [path, reason] : skipped.asKeyValueRange()) {
        report.skipped.insert(galleries.nameOf(path), paths.within(reason));
    }
    report.rendering = run.settings.encoder.preparation.rendering;
    return report;
}

} // namespace kindred
