#include "bench/trials.h"

#include "base/errors.h"
#include "features/download.h"
#include "pipeline/learn.h"
#include "pipeline/scoring.h"
#include "pipeline/settingscheck.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "project/runformat.h"
#include "results/measures.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <atomic>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

struct Pending {
    QString name;
    RunSettings settings;
    QString file;
    Trial* trial = nullptr;
};

/// Names all that decides a trial's result.
Result<QString> fileFor(const PaperSpec& spec, const RunSettings& settings, bool alone,
                        const MethodRegistry& methods)
{
    QByteArray facts = QJsonDocument(toJson(settings)).toJson();
    QDataStream stream(&facts, QIODevice::Append);
    stream << spec.train.folder << spec.train.to << spec.test.folder << spec.test.from
           << spec.test.to << spec.wanted << spec.labeled << spec.train.byNumber << alone;
    for (const QString& code :
         {installedLibrary(u"kindred_compute"_s), methods.fileOf(settings.method)}) {
        TRY_ASSIGN(const auto hash, sha256Of(code, {}));
        stream << hash;
    }
    return u"%1/trials/%2.json"_s.arg(cacheFolder(), QLatin1StringView(contentHash(facts).toHex()));
}

QByteArray encode(const Trial& trial)
{
    QJsonArray numbers{trial.seconds};
    std::ranges::copy(trial.measures, std::back_inserter(numbers));
    std::ranges::copy(trial.rates, std::back_inserter(numbers));
    return QJsonDocument(numbers).toJson(QJsonDocument::Compact);
}

std::optional<Trial> decode(const QByteArray& json)
{
    QList<double> numbers;
    for (const auto& number : QJsonDocument::fromJson(json).array()) {
        numbers << number.toDouble();
    }
    if (numbers.size() <= kMeasures) {
        return std::nullopt;
    }
    Trial trial{.seconds = numbers.first(), .rates = numbers.mid(1 + kMeasures)};
    std::ranges::copy(numbers.mid(1, kMeasures), trial.measures.begin());
    return trial;
}

Measures measuresOf(const Run& tested, const Labels& truth)
{
    const Quality quality = measureRun(tested, truth).value_or(Quality());
    double right = 0;
    for (qsizetype i = 0; i < tested.images.size(); ++i) {
        right +=
            (tested.logits[i] >= 0) == (truth[tested.images[i].item] == Label::Positive) ? 1 : 0;
    }
    return {100 * right / static_cast<double>(tested.images.size()),
            100 * quality.precision,
            100 * quality.recall,
            100 * quality.f1,
            100 * quality.roc.auc,
            100 * quality.averagePrecision};
}

/// A set's images under one encoder, and the trials on them.
class Arena {
public:
    Arena(const PaperSet& set, const MethodRegistry& methods) : m_set(&set), m_methods(&methods) {}

    Result<> prepare(const EncoderChoice& encoder, const Job& job)
    {
        if (m_catalog && m_catalog->encoder == encoder) {
            return {};
        }
        TRY_ASSIGN(const auto& catalog, makeCatalog(m_set->pool, encoder, m_hashes, job));
        m_catalog = catalog;
        TRY_ASSIGN(const Embedded& embedded, catalog ? catalog->source->embed(m_set->test, job)
                                                     : failure("The image set cannot be read."));
        m_test.clear();
        for (qsizetype i = 0; i < m_set->test.size(); ++i) {
            if (embedded.files[i].problem.isEmpty()) {
                m_test << RunImage{m_set->test[i], embedded.files[i].hash};
            }
        }
        return {};
    }

    /// Several threads may call it, since every image is in the cache by now.
    Result<> run(const Pending& pending, bool alone, const Job& job)
    {
        LearnRequest request{m_set->pool, m_set->picks(pending.settings.seed), pending.settings};
        request.settings.prior = m_set->prior();
        // A trial that runs alone is timed, so it takes no short cut.
        request.catalog = alone ? nullptr : m_catalog;
        request.quick = !alone && request.settings.encoder.trainsNetwork();
        const auto run = learn(request, *m_methods, m_hashes, job);
        if (!run || job.stop.stop_requested()) {
            return run ? stopped() : passOn(run);
        }
        Run tested;
        tested.settings = run->settings;
        tested.images = m_test;
        const auto all = std::ranges::to<ImageIndices>(tested.images.indices());
        TRY_ASSIGN(Matrix logits, outputsFor(run->model, *m_catalog->source, all, job, tested));
        if (!run->patchModel.empty()) {
            TRY_ASSIGN(logits, joinedWithHeats(logits, run->patchModel, *m_catalog->source, all,
                                               job, tested));
        }
        tested.logits.assign(logits.values.begin(), logits.values.end());
        *pending.trial = {measuresOf(tested, m_set->truth), run->seconds,
                          run->curve(kPositiveRate).values};
        QDir().mkpath(QFileInfo(pending.file).path());
        return writeFile(pending.file, encode(*pending.trial));
    }

private:
    const PaperSet* m_set;
    const MethodRegistry* m_methods;
    FileHashes m_hashes;
    std::shared_ptr<const Catalog> m_catalog;
    QList<RunImage> m_test;
};

/// All have one encoder.
Result<> runAll(Arena& arena, const QList<Pending>& pending, bool alone, const Job& job)
{
    std::vector<Result<>> results(pending.size());
    std::atomic<qint64> done = 0;
    const auto runOne = [&](std::int64_t i) {
        const auto report = [&](const Progress& progress) {
            Progress named = alone ? progress : Progress{u"trial"_s, done + 1, pending.size()};
            named.stage.prepend(pending[i].name + u": "_s);
            job.report(named);
        };
        results[i] = job.stop.stop_requested() ? stopped()
                                               : arena.run(pending[i], alone, {job.stop, report});
        ++done;
    };
    if (alone || pending.first().settings.encoder.device != Device::Cpu) {
        std::ranges::for_each(std::views::iota(qsizetype{0}, pending.size()), runOne);
    } else {
        inParallel(pending.size(), runOne);
    }
    const auto failed = std::ranges::find(results, false, &Result<>::has_value);
    return failed == results.end() ? Result<>() : *failed;
}

} // namespace

Result<> runTrials(const PaperSpec& spec, QList<Entrant>& entrants, int seeds, bool alone,
                   const Job& job)
{
    const MethodRegistry methods(pluginFolders());
    QList<QList<Pending>> byEncoder;
    for (Entrant& entrant : entrants) {
        entrant.trials.resize(seeds);
        RunSettings settings = entrant.settings;
        settings.encoder.device = *chooseDevice("auto");
        for (settings.seed = 0; std::cmp_less(settings.seed, seeds); ++settings.seed) {
            TRY(checkSettings(settings, methods));
            TRY_ASSIGN(const auto file, fileFor(spec, settings, alone, methods));
            if (const auto kept = decode(readFile(file, 1 << 20).value_or(""))) {
                entrant.trials[settings.seed] = *kept;
                continue;
            }
            if (byEncoder.isEmpty() ||
                byEncoder.last().first().settings.encoder != settings.encoder) {
                byEncoder.emplaceBack();
            }
            byEncoder.last() << Pending{entrant.name, settings, file,
                                        &entrant.trials[settings.seed]};
        }
    }
    if (byEncoder.isEmpty()) {
        return {};
    }
    job.report({u"Finding the images"_s});
    TRY_ASSIGN(const PaperSet& set, PaperSet::of(spec));
    Arena arena(set, methods);
    for (const QList<Pending>& pending : std::as_const(byEncoder)) {
        TRY(arena.prepare(pending.first().settings.encoder, job));
        TRY(runAll(arena, pending, alone, job));
    }
    return {};
}

} // namespace kindred
