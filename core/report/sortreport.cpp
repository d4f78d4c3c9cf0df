#include "report/sortreport.h"

#include "base/words.h"
#include "results/slices.h"
#include "results/sortresults.h"
#include "results/wording.h"

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMaxPairsListed = 10;

Report::Table tableOfClasses(const Findings& findings)
{
    const Run& run = findings.run;
    const QMap<QString, qint64> counts = countClasses(run, findings.sortLabels);
    Report::Table table{u"The classes"_s, {u"Class"_s, u"Images"_s}, {}};
    if (!run.applied) {
        table.header << u"Likely there"_s << u"Picks"_s;
    }
    if (!findings.classAudits.isEmpty()) {
        table.header << u"Right, by audit"_s << u"Missed, by audit"_s;
    }
    for (const QString& name : ClassDecider(run, findings.sortLabels).names()) {
        QStringList row{name, countText(counts[name])};
        if (!run.applied) {
            row << rangeOfClass(run, name).transform(describeRange).value_or(QString())
                << countText(run.sort.classes.value(run.sort.indexOf(name)).pickCount);
        }
        if (findings.classAudits.contains(name)) {
            row << describeShares(findings.classAudits[name].precision)
                << describeCount(findings.classAudits[name].missed);
        }
        table.rows << row;
    }
    table.rows << QStringList{u"None of these"_s, countText(counts[{}])};
    for (QStringList& row : table.rows) {
        row.resize(table.header.size());
    }
    return table;
}

Report::Table tableOfTruth(const SortQuality& quality)
{
    Report::Table table{
        u"Measured on %1 with known classes"_s.arg(countText(quality.images, u"other image"_s)),
        {u"Class"_s, u"Images"_s, u"Precision"_s, u"Recall"_s, u"F1"_s, u"Most often taken for"_s},
        {}};
    for (const auto& [name, images, precision, recall, f1] : quality.classes) {
        QMap<QString, qint64> mistakes = quality.confusion[name];
        mistakes.remove(name);
        const auto commonest = std::ranges::max_element(mistakes);
        table.rows << QStringList{
            name,
            countText(images),
            percentText(precision),
            percentText(recall),
            QString::number(f1, 'f', 3),
            mistakes.isEmpty()
                ? QString()
                : u"%1 (%2)"_s.arg(commonest.key().isEmpty() ? u"none of these"_s : commonest.key(),
                                   countText(*commonest))};
    }
    return table;
}

} // namespace

void answerSort(const Findings& findings, ReportSummary& summary)
{
    const Run& run = findings.run;
    const qint64 none = countClasses(run, findings.sortLabels).value({});
    const qint64 scored =
        std::ranges::count_if(run.images, &SharedText::isEmpty, &RunImage::problem);
    summary.answer = u"Kindred gives a class to %1, and leaves %2 as none of these."_s.arg(
        countText(scored - none, u"image"_s), countText(none));
    summary.figures
        << (run.sort.overlap
                ? u"An image gets every class whose threshold its score reaches, except where a person’s label says otherwise."_s
                : u"An image gets the class whose threshold its score passes by most, except where a person’s label says otherwise."_s);
    if (const auto quality = measureSort(run, findings.sortLabels, findings.classTruth)) {
        summary.figures
            << u"Measured on %1 with known classes, the mean F1 of the classes is %2, where 1 is perfect."_s
                   .arg(countText(quality->images, u"other image"_s),
                        QString::number(quality->macroF1, 'f', 3));
    }
    if (findings.classAudits.size() < run.sort.classes.size()) {
        summary.limits
            << u"No one has audited a random sample for %1. Some images will have the wrong class, and some of those left as none of these belong to one."_s
                   .arg(findings.classAudits.isEmpty() ? u"any class"_s : u"every class"_s);
    }
}

QList<Report::Table> tablesOfSort(const Findings& findings)
{
    QList<Report::Table> tables{tableOfClasses(findings)};
    Report::Table confused{
        u"Classes that are confused"_s, {u"Class"_s, u"With"_s, u"Images that fit both"_s}, {}};
    for (const auto& [first, second, images] :
         closeCallsOf(findings.run, findings.sortLabels).mid(0, kMaxPairsListed)) {
        confused.rows << QStringList{first, second, countText(images.size())};
    }
    if (!confused.rows.isEmpty()) {
        tables << confused;
    }
    if (const auto quality = measureSort(findings.run, findings.sortLabels, findings.classTruth)) {
        tables << tableOfTruth(*quality);
    }
    return tables;
}

QList<SortGallery> galleriesOfSort(const Findings& findings, qsizetype size)
{
    const Run& run = findings.run;
    const ClassDecider decider(run, findings.sortLabels);
    std::vector<QList<std::pair<double, ImageIndex>>> members(run.sort.classes.size());
    for (const ImageIndex i : run.images.indices()) {
        const auto [classes, byPerson] = decider.decide(run.images[i].item, i);
        for (const QString& name : byPerson ? QStringList() : classes) {
            if (const qsizetype k = run.sort.indexOf(name); k >= 0) {
                members[k].emplaceBack(scoreOf(decider.logitsOf(i)[k]), i);
            }
        }
    }
    QList<SortGallery> galleries;
    for (auto&& [one, own] : std::views::zip(run.sort.classes, members)) {
        std::ranges::stable_sort(own, std::greater(), &std::pair<double, ImageIndex>::first);
        SortGallery& gallery = galleries.emplaceBack(
            one.name,
            u"An even sample of the %1 that the model gave this class, surest first."_s.arg(
                countText(own.size(), u"image"_s)));
        for (const auto& [score, image] : spreadOver(own, size)) {
            gallery.images << image;
            gallery.scores << score;
        }
    }
    for (const auto& [index, cluster] : std::views::enumerate(run.clusters)) {
        galleries << SortGallery{
            u"Unnamed cluster %1"_s.arg(index + 1),
            u"Typical ones among %1 that are none of these, and like each other."_s.arg(
                countText(cluster.size, u"image"_s)),
            cluster.members.mid(0, size)};
    }
    return galleries;
}

} // namespace kindred
