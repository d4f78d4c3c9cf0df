#include "bench/papertable.h"

#include "bench/benchmarks.h"
#include "platform/files.h"
#include "platform/locations.h"

#include <QJsonArray>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr std::array kNames{"accuracy"_L1, "precision"_L1, "recall"_L1, "f1"_L1, "auc"_L1, "ap"_L1};
constexpr int kNameWidth = 26;
constexpr int kCellWidth = 13;

using Spreads = std::array<Spread, kMeasures>;

std::optional<Spreads> published(const QString& row)
{
    const QString table =
        QString::fromUtf8(readFile(installedPath(u"published.csv"_s), 1 << 20).value_or(""));
    for (const QString& line : table.split(u'\n')) {
        if (const QStringList cells = line.split(u','); line.startsWith(row + u',')) {
            Spreads spreads;
            for (int i = 0; i < kMeasures; ++i) {
                spreads.at(i) = {cells.value(2 + 2 * i).toDouble(),
                                 cells.value(3 + 2 * i).toDouble()};
            }
            return spreads;
        }
    }
    return std::nullopt;
}

/// Adds a line to `text`, and returns the same as JSON.
QJsonObject addRow(const QString& name, const Spreads& spreads, bool single, QString& text)
{
    QJsonObject json;
    text += u'\n' + name.leftJustified(kNameWidth);
    for (int i = 0; i < kMeasures; ++i) {
        const auto [mean, deviation] = spreads.at(i);
        const QString spread = single ? QString() : u"±%1"_s.arg(deviation, 0, 'f', 2);
        text += (QString::number(mean, 'f', 2) + spread).rightJustified(kCellWidth);
        json[kNames.at(i)] = mean;
        json[kNames.at(i) + u"_sd"_s] = single ? QJsonValue() : deviation;
    }
    return json;
}

} // namespace

Spread spreadOf(const Entrant& entrant, int measure)
{
    const auto count = static_cast<double>(entrant.trials.size());
    Spread spread;
    for (const Trial& trial : entrant.trials) {
        spread.mean += trial.measures.at(measure) / count;
    }
    for (const Trial& trial : entrant.trials) {
        spread.deviation = std::hypot(spread.deviation, trial.measures.at(measure) - spread.mean);
    }
    spread.deviation /= std::sqrt(std::max(1.0, count - 1));
    return spread;
}

BenchReport paperTable(const QString& heading, const QString& dataset,
                       const QList<Entrant>& entrants)
{
    QString text = heading + u"\n\n"_s + QString(kNameWidth, u' ');
    for (const QString name : kNames) {
        text += name.rightJustified(kCellWidth);
    }
    text += u"  seconds"_s;
    QJsonArray rows;
    for (const Entrant& entrant : entrants) {
        Spreads spreads;
        for (int i = 0; i < kMeasures; ++i) {
            spreads.at(i) = spreadOf(entrant, i);
        }
        QJsonObject row = addRow(entrant.name, spreads, entrant.trials.size() == 1, text);
        const double seconds = std::ranges::max(entrant.trials, {}, &Trial::seconds).seconds;
        text += u"%1"_s.arg(seconds, 9, 'f', 1);
        row[u"name"_s] = entrant.name;
        row[u"seeds"_s] = entrant.trials.size();
        row[u"slowest_seconds"_s] = seconds;
        if (const auto theirs =
                published(entrant.publishedAs.isEmpty() ? dataset + u',' + entrant.name
                                                        : entrant.publishedAs)) {
            row[u"published"_s] = addRow(u"  published"_s, *theirs, false, text);
        }
        rows << row;
    }
    return {text, {{u"rows"_s, rows}}};
}

} // namespace kindred
