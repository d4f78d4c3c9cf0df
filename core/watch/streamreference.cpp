#include "watch/streamreference.h"

#include "base/errors.h"
#include "compute/drift/verdict.h"
#include "compute/metrics/metrics.h"
#include "dataset/decoding/metadata.h"
#include "results/groups.h"

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {

namespace {

/// The model's own logit, which sees a faint shift of the kind that it has learned.
ChangeTest::Measure learnedMeasure(const SavedModel& model)
{
    // The scores of the reference are estimates, so they count as no more than so many groups.
    constexpr std::int64_t kMostGroups = 50;
    constexpr double kNearCertain = 1e-7;
    const auto groups = static_cast<float>(
        std::min(kMostGroups, countGroups(model.referenceGroups, model.reference.rows)));
    ChangeTest::Measure measure;
    for (const double score : model.referenceScores) {
        measure.usual.push_back(
            static_cast<float>(logitOf(std::clamp(score, kNearCertain, 1 - kNearCertain))));
        measure.weights.push_back(groups / static_cast<float>(model.referenceScores.size()));
    }
    return measure;
}

} // namespace

Result<StreamReference> StreamReference::of(const SavedModel& model,
                                            const QList<AcceptedChange>& accepted,
                                            const WatchSettings& settings, const Job& job)
{
    QList<AcceptedChange> parts{
        {model.reference, model.patches.ofReference.values, model.referenceGroups}};
    parts << accepted;
    AcceptedChange all;
    for (const AcceptedChange& part : parts | std::views::reverse) {
        const auto firstGroup = static_cast<std::int32_t>(all.groups.size());
        const GroupIds groups = numberGroups(part.groups, part.features.rows);
        for (std::int64_t row = 0; row < part.features.rows; ++row) {
            all.features.append(part.features.row(row));
            all.groups.push_back(firstGroup + groups[row]);
        }
        std::ranges::copy(part.heats, std::back_inserter(all.heats));
    }
    TRY_ASSIGN(Oddness oddness,
               Oddness::fit({all.features, all.groups}, Device::Cpu, job.stop, all.heats));
    if (!accepted.isEmpty()) {
        oddness.calibrateOnFirst(accepted.last().features.rows);
    }
    const StreamGrouper grouper(oddness, model.referenceGroups,
                                model.settings.groupBy != "none"_L1);
    std::vector<ChangeTest::Measure> measures{
        {oddness.ofReference(),
         weightsWithinGroups(all.groups, std::ssize(oddness.ofReference()))}};
    if (accepted.isEmpty() && std::ssize(model.referenceScores) >= kMinToClear) {
        measures.push_back(learnedMeasure(model));
    }
    const ChangeTest test(measures, static_cast<double>(settings.imagesPerFalseAlarm));
    return StreamReference{std::move(oddness), grouper, test};
}

std::vector<float> StreamReference::measuresOf(const SavedModel& model, float odd,
                                               float logit) const
{
    return {odd, model.flagsOddImages
                     ? std::max(logit, oddness.logit(odd, model.settings.falseFlags))
                     : logit};
}

std::string groupKeyOf(const SavedModel& model, const QString& path)
{
    const GroupSources sources = GroupSources::parse(model.referenceGroupedBy);
    if (const QDateTime taken = sources.day ? readMetadata(path).taken : QDateTime();
        taken.isValid() || model.settings.groupBy == "day"_L1) {
        return dateOf(path, taken).toString(Qt::ISODate).toStdString();
    }
    // Each folder has a trail of its own, so any one word will do.
    return sources.folder ? "folder" : "";
}

} // namespace kindred
