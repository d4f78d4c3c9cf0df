#include "bench/analyst.h"

#include "base/errors.h"
#include "compute/device.h"
#include "compute/features.h"
#include "compute/metrics/metrics.h"
#include "compute/networks/model.h"
#include "dataset/filehashes.h"
#include "features/featuresource.h"
#include "methods/methodregistry.h"
#include "pipeline/catalog.h"
#include "pipeline/learn.h"

#include <QJsonArray>
#include <QTemporaryFile>

#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kLabelsInRound = 20;

QJsonArray rowsWith(const Session& session, const Marks& marks, Label label)
{
    QJsonArray rows;
    for (qsizetype row = 0; row < session.task.pool.size(); ++row) {
        if (marks.value(session.task.pool[row]).label == label) {
            rows << row;
        }
    }
    return rows;
}

} // namespace

Result<Session> Session::draw(const TaskSpec& spec, std::uint64_t seed, FileHashes& hashes,
                              const Job& job)
{
    TRY_ASSIGN(auto task, drawTask(spec, seed));
    // The order breaks ties between scores, so it must not put the wanted first.
    std::ranges::shuffle(task.pool, std::mt19937_64(seed));
    TRY_ASSIGN(const auto catalog, makeCatalog(task.pool, {}, hashes, job));
    FeatureSource& source = *catalog->source;
    TRY_ASSIGN(const Embedded& embedded, source.embed(task.pool + task.heldOut, job));
    ContentHashes rows;
    std::ranges::transform(embedded.files, std::back_inserter(rows), &EmbeddedFile::hash);
    TRY_ASSIGN(const Features& features, source.features(rows));
    return Session{task, seed, catalog, features.matrix()};
}

Learner kindredLearner(const Session& session, const QString& method, const MethodRegistry& methods,
                       const Job& job)
{
    return [&session, &methods, method, stop = job.stop](const Marks& marks) {
        LearnRequest request =
            requestFor(session.task.pool, marks, {.method = method, .seed = session.seed});
        request.catalog = session.catalog;
        request.quick = true;
        FileHashes unused;
        return learn(request, methods, unused, {stop})
            .and_then([&](const Run& run) {
                return applyModel(run.model, session.features, Device::Cpu);
            })
            .transform([](const Matrix& logits) { return logits.values; });
    };
}

Learner forestLearner(const Session& session, Peer& forest, bool background)
{
    return [&session, &forest, background](const Marks& marks) -> Result<std::vector<float>> {
        QTemporaryFile file;
        const QByteArrayView bytes(std::as_bytes(std::span(session.features.values)));
        if (!file.open() || file.write(bytes.data(), bytes.size()) != bytes.size() ||
            !file.flush()) {
            return failure("The features could not be written to a temporary file.");
        }
        TRY_ASSIGN(const QJsonObject& reply,
                   forest.ask({{u"features"_s, file.fileName()},
                               {u"width"_s, qint64{session.features.cols}},
                               {u"pool"_s, session.task.pool.size()},
                               {u"wanted"_s, rowsWith(session, marks, Label::Positive)},
                               {u"unwanted"_s, rowsWith(session, marks, Label::Negative)},
                               {u"background"_s, background},
                               {u"seed"_s, static_cast<qint64>(session.seed)}}));
        std::vector<float> logits;
        for (const auto& score : reply["scores"_L1].toArray()) {
            logits.push_back(static_cast<float>(score.toDouble() - 0.5));
        }
        return logits;
    };
}

std::vector<std::int64_t> unlabeledByScore(const Session& session, const Stage& stage)
{
    std::vector<std::int64_t> rows;
    for (qsizetype row = 0; row < session.task.pool.size(); ++row) {
        if (!stage.marks.contains(session.task.pool[row])) {
            rows.push_back(row);
        }
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [&](std::int64_t row) { return stage.logits[row]; });
    return rows;
}

Result<QList<Stage>> play(const Session& session, const Learner& learner, qsizetype budget)
{
    Marks marks;
    for (const ItemId item : session.task.picks) {
        marks.insert(item, {Label::Positive, Origin::Random});
    }
    QList<Stage> stages;
    while (stages.isEmpty() || stages.last().marks.size() < budget) {
        TRY_ASSIGN(const auto logits, learner(marks));
        stages << Stage{marks, logits};
        const auto best = unlabeledByScore(session, stages.last());
        for (const std::int64_t row :
             std::span(best).first(std::min(kLabelsInRound, budget - marks.size()))) {
            const ItemId item = session.task.pool[row];
            marks.insert(item, {session.task.truth[item], Origin::Suggested});
        }
    }
    return stages;
}

Quality heldOutQuality(const Session& session, const Stage& stage, double prior)
{
    std::vector<Label> truth;
    for (const ItemId item : session.task.heldOut) {
        truth.push_back(session.task.truth[item]);
    }
    const double share = static_cast<double>(std::ranges::count(truth, Label::Positive)) /
                         static_cast<double>(truth.size());
    std::vector<double> weights(truth.size());
    std::ranges::transform(truth, weights.begin(), [&](Label label) {
        return label == Label::Positive ? prior / share : (1 - prior) / (1 - share);
    });
    return measure(std::span(stage.logits).last(truth.size()), truth, 0.5, weights)
        .value_or(Quality());
}

} // namespace kindred
