#include "compute/audit/audit.h"

#include "compute/audit/recall.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace kindred {
namespace {

/// The part of a stratum on one side of the threshold. Its checks are a random sample of it.
struct Cell {
    double size = 0;
    double checked = 0;
    double hits = 0;
    /// Of all its images, checked or not.
    double knownWanted = 0;
    double unknown = 0;
};

/// Below the threshold, and at or above it.
using Stratum = std::array<Cell, 2>;

double sumOver(const Stratum& stratum, double Cell::* count)
{
    return stratum[0].*count + stratum[1].*count;
}

/// The first holds the images that are in no stratum of the plan.
std::vector<Stratum> tally(std::span<const AuditImage> images, double cut)
{
    std::vector<Stratum> strata(1);
    for (const AuditImage& image : images) {
        strata.resize(std::max<std::size_t>(strata.size(), image.stratum + 2));
        Cell& cell = strata[image.stratum + 1].at(image.logit >= cut ? 1 : 0);
        const double wanted = image.label == Label::Positive ? 1 : 0;
        ++cell.size;
        cell.knownWanted += wanted;
        cell.unknown += isAnswer(image.label) ? 0 : 1;
        cell.checked += image.checked ? 1 : 0;
        cell.hits += image.checked ? wanted : 0;
    }
    return strata;
}

/// The checks that a cell would get if its stratum's grew by the factor `growth`.
double moreChecks(const Stratum& stratum, const Cell& cell, double growth)
{
    const double rate =
        sumOver(stratum, &Cell::checked) / std::max(1.0, sumOver(stratum, &Cell::size));
    return std::min(cell.size - cell.checked, growth * rate * cell.size);
}

/// The wanted images among the unlabeled on one side of the threshold. Labels made outside the
/// audit are no random sample, so they are only subtracted from what the checks say of the whole.
Interval wantedAmongUnlabeled(const std::vector<Stratum>& strata, bool above, double growth = 0)
{
    std::vector<Interval> parts;
    for (const Stratum& stratum : strata) {
        const Cell& cell = stratum.at(above ? 1 : 0);
        const double rate = cell.checked > 0 ? cell.hits / cell.checked
                                             : sumOver(stratum, &Cell::hits) /
                                                   std::max(1.0, sumOver(stratum, &Cell::checked));
        const double checked = cell.checked + moreChecks(stratum, cell, growth);
        const Interval all = checked < 1 ? Interval{rate * cell.size, 0, cell.size}
                                         : countFromSample(rate * checked, checked, cell.size);
        const auto unknown = [&](double count) {
            return std::clamp(count - cell.knownWanted, 0.0, cell.unknown);
        };
        parts.push_back({unknown(all.value), unknown(all.low), unknown(all.high)});
    }
    return sumOf(parts);
}

std::int64_t checksToHalve(const std::vector<Stratum>& strata)
{
    const auto widthAt = [&](double growth) {
        const Interval missed = wantedAmongUnlabeled(strata, false, growth);
        return missed.high - missed.low;
    };
    const double width = widthAt(0);
    double growth = 0.05;
    while (growth < 1e6 && widthAt(growth) > width / 2) {
        growth *= 1.05;
    }
    double more = 0;
    for (const Stratum& stratum : strata) {
        more += moreChecks(stratum, stratum[0], growth) + moreChecks(stratum, stratum[1], growth);
    }
    return width < 1 ? 0 : std::llround(more);
}

AuditFigures figuresOf(const std::vector<Stratum>& strata)
{
    double known = 0;
    double suggested = 0;
    double checks = 0;
    for (const Stratum& stratum : strata) {
        known += sumOver(stratum, &Cell::knownWanted);
        suggested += stratum[1].unknown;
        checks += sumOver(stratum, &Cell::checked);
    }
    const auto whole = [](const Interval& count) {
        constexpr double kRounding = 1e-6;
        return Interval{count.value, std::floor(count.low + kRounding),
                        std::ceil(count.high - kRounding)};
    };
    const Interval found =
        whole(sumOf(std::array{Interval{known, known, known}, wantedAmongUnlabeled(strata, true)}));
    const Interval missed = whole(wantedAmongUnlabeled(strata, false));
    const double inResult = known + suggested;
    const auto ofResult = [&](double count) { return inResult > 0 ? count / inResult : 1; };
    return {std::llround(checks),
            std::llround(inResult),
            {ofResult(found.value), ofResult(found.low), ofResult(found.high)},
            shareOf(found, missed),
            missed};
}

} // namespace

AuditFigures auditFigures(std::span<const AuditImage> images, double threshold)
{
    const std::vector<Stratum> strata = tally(images, logitOf(threshold));
    AuditFigures figures = figuresOf(strata);
    figures.checksToHalve = checksToHalve(strata);
    return figures;
}

double thresholdForRecall(std::span<const AuditImage> images, double wanted, bool surely)
{
    std::vector<float> cuts;
    for (const AuditImage& image : images) {
        if (image.checked) {
            // Just below it, so that rounding to a score and back leaves it above.
            cuts.push_back(image.logit - 1e-3F);
        }
    }
    std::ranges::sort(cuts, std::greater());
    for (const float cut : cuts) {
        const Interval recall = figuresOf(tally(images, logitOf(scoreOf(cut)))).recall;
        if ((surely ? recall.low : recall.value) >= wanted) {
            return std::min(scoreOf(cut), thresholdFromCurves(images, wanted));
        }
    }
    return 0;
}

std::optional<Roc> auditRoc(std::span<const AuditImage> images)
{
    // With fewer of either answer, the area's standard error is above 0.1.
    constexpr std::ptrdiff_t kMinAnswers = 10;
    const std::vector<Stratum> strata = tally(images, 0);
    std::vector<float> logits;
    std::vector<Label> answers;
    std::vector<double> weights;
    for (const AuditImage& image : images) {
        if (image.checked && !image.learned) {
            const Stratum& stratum = strata[image.stratum + 1];
            logits.push_back(image.logit);
            answers.push_back(image.label);
            weights.push_back(sumOver(stratum, &Cell::size) / sumOver(stratum, &Cell::checked));
        }
    }
    if (std::ranges::count(answers, Label::Positive) < kMinAnswers ||
        std::ranges::count(answers, Label::Negative) < kMinAnswers) {
        return std::nullopt;
    }
    return measure(logits, answers, 0.5, weights).transform([](const Quality& quality) {
        return quality.roc;
    });
}

} // namespace kindred
