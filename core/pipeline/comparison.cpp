#include "pipeline/comparison.h"

#include "base/errors.h"
#include "pipeline/settingscheck.h"

#include <cmath>
#include <valarray>

namespace kindred {
namespace {

using Values = std::valarray<float>;

double meanOf(const Values& values)
{
    return values.sum() / static_cast<double>(values.size());
}

double errorOfMean(const Values& values)
{
    const Values apart = values - static_cast<float>(meanOf(values));
    return std::sqrt(meanOf(apart * apart) / static_cast<double>(values.size() - 1));
}

/// Every method holds out the first examples, so the first `count` of two runs are pairs.
Values ranksOf(const Run& run, std::size_t count = SIZE_MAX)
{
    return {run.training.heldOutRanks.data(), std::min(count, run.training.heldOutRanks.size())};
}

} // namespace

Result<Run> tryMethod(LearnRequest request, const QString& method, const MethodRegistry& methods,
                      FileHashes& hashes, const Job& job)
{
    if (std::exchange(request.settings.method, method) != method) {
        request.settings.options.clear();
    }
    if (const auto tried = methods.find(method); tried && request.settings.task == Task::Find &&
                                                 !learnsFromPatches(**tried, request.settings)) {
        request.settings.encoder.detail = Detail::Whole;
        request.settings.encoder.settings.erase("tiles");
    }
    request.describesShift = false;
    request.keepsCheckpoint = false;
    TRY_ASSIGN(Run run, learn(request, methods, hashes, job));
    run.model.clear();
    run.patchModel = {};
    run.history = {};
    return job.stop.stop_requested() ? stopped() : Result<Run>(std::move(run));
}

QList<Standing> standingsOf(const QList<Run>& runs)
{
    QList<Standing> standings;
    for (qsizetype i = 0; i < runs.size(); ++i) {
        const Run& run = runs[i];
        if (!run.training.heldOutRanks.empty() &&
            (!run.isDrift() || run.driftResult().verdict.drift())) {
            // One prior serves every method, so that their figures fall in the order of their
            // ranks.
            const double like =
                run.isDrift() ? 1 - runs.first().prior.value : runs.first().prior.value;
            standings << Standing{i, estimateRoc(run.training.heldOutRanks, like).auc,
                                  errorOfMean(ranksOf(run)) / std::max(0.01, 1 - like)};
        }
    }
    std::ranges::stable_sort(standings, {}, [&](const Standing& standing) {
        return meanOf(ranksOf(runs[standing.run]));
    });
    for (Standing& standing : standings) {
        const Run& first = runs[standings.first().run];
        const Run& run = runs[standing.run];
        const Values behind = ranksOf(run, first.training.heldOutRanks.size()) -
                              ranksOf(first, run.training.heldOutRanks.size());
        standing.clearlyBehind = meanOf(behind) > 2 * errorOfMean(behind);
    }
    return standings;
}

} // namespace kindred
