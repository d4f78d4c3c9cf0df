#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/audittrials.h"
#include "compute/metrics/metrics.h"
#include "dataset/filehashes.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

#include <QJsonArray>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 5;
constexpr qsizetype kBudget = 200;
constexpr int kTrialsPerSeed = 100;
/// An early result and the last are audited.
constexpr std::array<qsizetype, 2> kAuditedStages{2, 10};

struct Rival {
    QString key;
    /// Its letter in the plot.
    QChar sign;
    /// Means over the seeds. For each stage, the wanted images among the labeled.
    std::map<qsizetype, double> found{};
    double ap = 0;
    double f1 = 0;
};

struct Case {
    QString name;
    TaskSpec spec;
    QList<Rival> rivals{{u"kindred"_s, u'K'},
                        {u"similarity"_s, u's'},
                        {u"forest"_s, u'f'},
                        {u"forest_background"_s, u'b'}};
    std::map<qsizetype, AuditTrials> audits{};
};

std::vector<Case> cases()
{
    const auto spec = [](const QString& folder, const QString& wanted, double prior) {
        return TaskSpec{folder, {wanted}, prior, 3000, 3, 330, true, 170};
    };
    return {{u"EuroSAT highway"_s, spec(u"eurosat"_s, u"Highway"_s, 0.02)},
            {u"EuroSAT river"_s, spec(u"eurosat"_s, u"River"_s, 0.1)},
            {u"CIFAR cat"_s, spec(u"cifar10/test"_s, u"cat"_s, 0.1)}};
}

Result<> addSession(const Session& session, const MethodRegistry& methods, Peer& forest,
                    const Job& job, Case& result)
{
    const std::array learners{kindredLearner(session, u"distpu"_s, methods, job),
                              kindredLearner(session, u"similarity"_s, methods, job),
                              forestLearner(session, forest, false),
                              forestLearner(session, forest, true)};
    for (qsizetype i = 0; i < result.rivals.size(); ++i) {
        Rival& rival = result.rivals[i];
        job.report(
            {u"%1, seed %2: %3"_s.arg(result.name, QString::number(session.seed), rival.key)});
        const auto stages = play(session, learners.at(i), kBudget);
        if (!stages || job.stop.stop_requested()) {
            return stages ? stopped() : passOn(stages);
        }
        for (const Stage& stage : *stages) {
            rival.found[stage.marks.size()] += static_cast<double>(std::ranges::count(
                                                   stage.marks, Label::Positive, &Mark::label)) /
                                               kSeeds;
        }
        const Quality quality = heldOutQuality(session, stages->last(), result.spec.prior);
        rival.ap += 100 * quality.averagePrecision / kSeeds;
        rival.f1 += 100 * quality.f1 / kSeeds;
        if (i == 0) {
            for (const qsizetype index : kAuditedStages) {
                result.audits[stages->at(index).marks.size()].add(session, stages->at(index),
                                                                  kTrialsPerSeed);
            }
        }
    }
    return {};
}

/// Positives found against labels spent. Each rival has a column of its own at each stage.
QString plotOf(const Case& result)
{
    constexpr int kLines = 10;
    constexpr int kStageWidth = 6;
    const double top =
        std::min(double{kBudget}, result.spec.prior * static_cast<double>(result.spec.poolSize));
    QStringList lines;
    for (int line = 0; line <= kLines; ++line) {
        lines << QString::asprintf("%4.0f |", top * (kLines - line) / kLines).leftJustified(80);
    }
    QString axis(kStageWidth, u' ');
    for (const auto& [labels, unused] : result.rivals.first().found) {
        for (qsizetype i = 0; i < result.rivals.size(); ++i) {
            const Rival& rival = result.rivals[i];
            lines[kLines - qRound(kLines * rival.found.at(labels) / top)][axis.size() + 1 + i] =
                rival.sign;
        }
        axis += QString::number(labels).rightJustified(4).leftJustified(kStageWidth);
    }
    for (QString& line : lines) {
        line = line.first(line.lastIndexOf(line.trimmed().back()) + 1);
    }
    return u"\n\n%1: positives found against labels spent\n%2\n%3labels"_s.arg(
        result.name, lines.join(u'\n'), axis);
}

BenchReport reportOn(const std::vector<Case>& results)
{
    QString plots;
    QString table =
        u"\n\nHeld-out AP (positives found)  kindred    similarity        forest    background"_s;
    QString audits = u"\n\n95% intervals that cover the truth, in %1 audits of %2 checks\n"
                     "case             labels  precision  recall  missed  width of recall"_s
                         .arg(kSeeds * kTrialsPerSeed)
                         .arg(AuditTrials::kChecks);
    QJsonArray rows;
    for (const Case& result : results) {
        QJsonObject row{{u"case"_s, result.name}, {u"prior"_s, result.spec.prior}};
        plots += plotOf(result);
        table +=
            QString::asprintf("\n%-18s %4.0f%%", qPrintable(result.name), 100 * result.spec.prior);
        for (const Rival& rival : result.rivals) {
            table += QString::asprintf("%8.1f (%3.0f)", rival.ap, rival.found.at(kBudget));
            QJsonArray curve;
            for (const auto& [labels, found] : rival.found) {
                curve << QJsonObject{{u"labels"_s, labels}, {u"found"_s, found}};
            }
            row[rival.key] =
                QJsonObject{{u"ap"_s, rival.ap}, {u"f1"_s, rival.f1}, {u"curve"_s, curve}};
        }
        QJsonArray coverage;
        for (const auto& [labels, trials] : result.audits) {
            const auto share = [count = trials.count](double sum) { return sum / count; };
            const auto [precision, recall, missed] = trials.covered;
            audits += QString::asprintf("\n%-16s %6lld %9.1f%% %6.1f%% %6.1f%% %9.0f points",
                                        qPrintable(result.name), labels, 100 * share(precision),
                                        100 * share(recall), 100 * share(missed),
                                        100 * share(trials.recallWidth));
            coverage << QJsonObject{{u"labels"_s, labels},
                                    {u"precision"_s, share(precision)},
                                    {u"recall"_s, share(recall)},
                                    {u"missed"_s, share(missed)},
                                    {u"recall_width"_s, share(trials.recallWidth)}};
        }
        row[u"audits"_s] = coverage;
        rows << row;
    }
    return {
        u"A pool of 3,000, 3 picks, then the 20 best suggestions a round up to 200 labels, mean of "
        u"5 seeds.\n"
        "K: Kindred, s: similarity, f: random forest, b: the forest with background negatives."_s +
            plots + table + audits,
        {{u"seeds"_s, kSeeds}, {u"cases"_s, rows}}};
}

} // namespace

Result<BenchReport> benchSessionRounds(const Job& job)
{
    const MethodRegistry methods(pluginFolders());
    FileHashes hashes;
    Peer forest(u"forest.py"_s);
    std::vector<Case> results = cases();
    for (Case& result : results) {
        for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
            TRY_ASSIGN(const Session& session, Session::draw(result.spec, seed, hashes, job));
            TRY(addSession(session, methods, forest, job, result));
        }
    }
    return reportOn(results);
}

} // namespace kindred
