#include "sortsummary.h"

#include "base/words.h"
#include "report/sortreport.h"
#include "results/sortresults.h"

#include <QJsonArray>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kClusterExamples = 3;

QString textOf(const Report::Table& table)
{
    const QList<QStringList> rows = QList<QStringList>{table.header} + table.rows;
    QList<qsizetype> widths(table.header.size());
    for (const QStringList& row : rows) {
        for (auto&& [width, cell] : std::views::zip(widths, row)) {
            width = std::max(width, cell.size());
        }
    }
    QString text = u'\n' + table.title + u':';
    for (const QStringList& row : rows) {
        QString line;
        for (const auto& [width, cell] : std::views::zip(std::as_const(widths), row)) {
            line += cell.leftJustified(width + 2);
        }
        text += u"\n  "_s + line.trimmed();
    }
    return text;
}

QJsonObject classJson(const Run& run, const QString& name, qint64 count)
{
    const ClassResult one = run.sort.classes.value(run.sort.indexOf(name));
    const auto range = rangeOfClass(run, name);
    return {{u"name"_s, name},
            {u"count"_s, count},
            {u"count_low"_s, range ? QJsonValue(range->low) : QJsonValue()},
            {u"count_high"_s, range ? QJsonValue(range->high) : QJsonValue()},
            {u"picks"_s, run.applied ? QJsonValue() : one.pickCount},
            {u"threshold"_s, one.threshold}};
}

QJsonObject qualityJson(const SortQuality& quality)
{
    QJsonArray classes;
    for (const auto& [name, images, precision, recall, f1] : quality.classes) {
        classes << QJsonObject{{u"name"_s, name},
                               {u"images"_s, images},
                               {u"precision"_s, precision},
                               {u"recall"_s, recall},
                               {u"f1"_s, f1}};
    }
    QJsonArray confusion;
    for (const auto& [actual, given] : quality.confusion.asKeyValueRange()) {
        for (const auto& [name, images] : given.asKeyValueRange()) {
            confusion << QJsonObject{
                {u"true"_s, actual}, {u"given"_s, name}, {u"images"_s, images}};
        }
    }
    return {{u"images"_s, quality.images},
            {u"macro_f1"_s, quality.macroF1},
            {u"classes"_s, classes},
            {u"confusion"_s, confusion}};
}

void addClusters(const Run& run, RunReport& report)
{
    QJsonArray clusters;
    for (const auto& [size, members] : run.clusters) {
        QStringList examples;
        for (const ImageIndex i : members.mid(0, kClusterExamples)) {
            examples << pathWithin(run.images[i].item, run.poolFolder);
        }
        report.text += u"%1\n  %2, such as %3"_s.arg(
            clusters.isEmpty() ? u"\nUnnamed clusters, which may be more classes:"_s : QString(),
            countText(size, u"image"_s), examples.first());
        clusters << QJsonObject{{u"images"_s, size},
                                {u"examples"_s, QJsonArray::fromStringList(examples)}};
    }
    report.json[u"clusters"_s] = clusters;
}

} // namespace

void addSorting(const Findings& findings, RunReport& report)
{
    const Run& run = findings.run;
    const QMap<QString, qint64> counts = countClasses(run, findings.sortLabels);
    QJsonArray classes;
    for (const QString& name : ClassDecider(run, findings.sortLabels).names()) {
        classes << classJson(run, name, counts[name]);
    }
    QJsonArray confused;
    for (const auto& [first, second, images] : closeCallsOf(run, findings.sortLabels)) {
        confused << QJsonObject{{u"classes"_s, QJsonArray{first, second}},
                                {u"images"_s, images.size()}};
    }
    const auto quality = measureSort(run, findings.sortLabels, findings.classTruth);
    QJsonObject& json = report.json;
    json[u"task"_s] = run.taskName();
    json[u"classes"_s] = classes;
    json[u"overlap"_s] = run.sort.overlap;
    json[u"none"_s] = counts[{}];
    json[u"flagged"_s] = json[u"scored"_s].toInteger() - counts[{}];
    json[u"confused"_s] = confused;
    json[u"measured"_s] = quality ? QJsonValue(qualityJson(*quality)) : QJsonValue();
    if (!run.applied) {
        json[u"picks"_s] = run.pickCount;
    }
    for (const Report::Table& table : tablesOfSort(findings)) {
        report.text += textOf(table);
    }
    if (quality) {
        report.text += u"\nMacro F1: %1."_s.arg(quality->macroF1, 0, 'f', 3);
    }
    addClusters(run, report);
}

} // namespace kindred
