#include "compute/drift/screening.h"

#include "compute/drift/comparison.h"
#include "compute/drift/frozen.h"
#include "compute/drift/grouptest.h"
#include "compute/drift/oddness.h"
#include "compute/training/train.h"
#include "compute/try.h"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

/// With fewer ways than this to deal the groups into two sets, only the most extreme of them would
/// be significant.
constexpr double kMinOrders = 100;

constexpr std::int64_t kMinOutlying = 3;

SetSize sizeOf(const GroupedFeatures& set)
{
    return {set.features.rows(), countGroups(set.groups, set.features.rows())};
}

/// Whether a test that found nothing had a fair chance to.
bool canClear(const Verdict& verdict, std::int64_t copies)
{
    if (copies >= kMinToClear && copies >= 4 * verdict.pool.images) {
        return true;
    }
    double orders = 1;
    for (std::int64_t group = 1; group <= verdict.pool.groups && orders < kMinOrders; ++group) {
        orders *=
            static_cast<double>(verdict.reference.groups + group) / static_cast<double>(group);
    }
    return std::min(verdict.pool.images + copies, verdict.reference.images) >= kMinToClear &&
           verdict.reference.groups >= kMinReferenceGroups && orders >= kMinOrders;
}

/// The share of `images` that is flagged beyond what `falseFlagRate` explains, with its 95% low
/// end. Flags miss faint shifts, so they set no high end.
Prior flaggedShare(std::int64_t flagged, std::int64_t images, double falseFlagRate)
{
    constexpr double kDeviate = 1.645;
    const auto size = static_cast<double>(images);
    const double rate = static_cast<double>(flagged) / size;
    const double chance = kDeviate * std::sqrt(falseFlagRate * (1 - falseFlagRate) / size);
    const auto beyond = [&](double explained) {
        return std::max(0.0, (rate - explained) / (1 - falseFlagRate));
    };
    return {std::max(beyond(falseFlagRate), 1 / size), beyond(falseFlagRate + chance), 1,
            Prior::Source::Estimated};
}

/// Fills in the verdict on the new images.
void judge(const ScreenedImages& pool, const GroupedFeatures& reference, const Oddness& oddness,
           const Oddness::Measured& measured, Device device, Screening& screening)
{
    Verdict& verdict = screening.verdict;
    const std::int64_t fresh = verdict.pool.images;
    const auto ofFresh = std::span(measured.oddness).first(fresh);
    if (verdict.reference.groups >= kMinReferenceGroups) {
        verdict.pValue =
            testGroups({reference.first(kMaxLearned), oddness.ofReference()},
                       {pool.images.first(std::min(fresh, kMaxLearned)), ofFresh}, device);
    }
    const auto flagged = std::ranges::count_if(std::span(screening.logits).first(fresh),
                                               [](float logit) { return logit >= 0; });
    const auto outlying = std::ranges::count_if(std::span(measured.farness).first(fresh),
                                                [](float farness) { return farness > kOutlying; });
    // An alarm on a handful of images must be able to point at one of them.
    const bool significant =
        verdict.pValue <= kSignificance && (fresh >= kMinToClear || flagged > 0);
    if (significant || outlying >= std::max(kMinOutlying, fresh / 10)) {
        verdict.answer = Verdict::Answer::Drift;
        verdict.cause = significant ? Verdict::Cause::Test : Verdict::Cause::Outlying;
        verdict.share = flaggedShare(flagged, fresh, screening.falseFlagRate);
    } else {
        verdict.answer =
            canClear(verdict, pool.copies) ? Verdict::Answer::NoDrift : Verdict::Answer::TooFew;
        verdict.share.high = 1;
    }
}

void flagFrozen(const ScreenedImages& pool, const std::vector<std::int64_t>& frozen,
                Screening& screening)
{
    for (const std::int64_t row : frozen) {
        screening.logits[row] = std::max(screening.logits[row], kStuckLogit);
        screening.verdict.frozen += pool.files.empty() ? 1 : pool.files[row];
        screening.verdict.answer = Verdict::Answer::Drift;
        screening.verdict.cause = Verdict::Cause::Frozen;
    }
}

} // namespace

Result<Screening> screen(const ScreenedImages& pool, const GroupedFeatures& reference,
                         double falseFlags, Device device, const std::stop_token& stop)
{
    TRY_ASSIGN(const auto oddness, Oddness::fit(reference, device, stop, pool.referenceHeats));
    TRY_ASSIGN(const auto measured,
               oddness.measure(pool.images.features, device, stop, pool.heats));
    const std::int64_t fresh = pool.images.features.rows() - pool.copies;
    Screening screening{
        .verdict = {.pool = sizeOf(pool.images.first(fresh)), .reference = sizeOf(reference)},
        .nearest = measured.nearest,
        .falseFlagRate = oddness.falseFlagRate(falseFlags)};
    Verdict& verdict = screening.verdict;
    verdict.nearCopies = verdict.pool.images - verdict.pool.groups + verdict.reference.images -
                         verdict.reference.groups;
    for (const float value : measured.oddness) {
        // A copy of the reference is like it by definition.
        const bool copy = std::ssize(screening.logits) >= fresh;
        const float logit = oddness.logit(value, falseFlags);
        screening.pValues.push_back(copy ? 1 : static_cast<float>(oddness.pValue(value)));
        screening.logits.push_back(copy ? std::min(logit, -1.0F) : logit);
    }
    return guarded([&]() -> Result<Screening> {
        if (fresh > 0) {
            judge(pool, reference, oddness, measured, device, screening);
        }
        flagFrozen(pool,
                   frozenRows(pool.images.features, pool.files, reference.features,
                              oddness.closeDistance(), device),
                   screening);
        return stop.stop_requested() ? stopped() : Result<Screening>(screening);
    });
}

Result<Verdict> withEstimatedShare(const Verdict& verdict, const GroupedFeatures& fresh,
                                   const GroupedFeatures& reference, Device device,
                                   const std::stop_token& stop)
{
    if (fresh.features.rows() < kMinToTrain) {
        return verdict;
    }
    return guarded([&] {
        return compare(fresh.first(kMaxLearned), reference.first(kMaxLearned), {}, device, stop)
            .transform(
                [&](const Comparison& comparison) { return withShare(verdict, comparison.share); });
    });
}

} // namespace kindred
