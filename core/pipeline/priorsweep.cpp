#include "pipeline/priorsweep.h"

#include <Qt>

#include <cmath>

#include "base/translation.h"

namespace kindred {

Result<QList<SweepPoint>> sweepPrior(LearnRequest request, const Run& shown,
                                     const MethodRegistry& methods, const Job& job)
{
    constexpr int kPoints = 5;
    if (!std::ranges::equal(shown.images, request.pool, {}, &RunImage::item)) {
        return failure("The pool has changed since the run on show.");
    }
    if (request.settings.encoder.trainsNetwork()) {
        return failure("A network takes too long to train at other priors.");
    }
    const bool given = shown.prior.source == Prior::Source::Given;
    const double low = shown.prior.low / (given ? 2 : 1);
    const double high = std::min(0.99, shown.prior.high * (given ? 2 : 1));
    if (shown.foundNothing()) {
        return failure("Nothing like the picks was found, so there is no range to try.");
    }
    request.quick = true;
    FileHashes unused;
    QList<SweepPoint> points;
    for (int i = 0; i < kPoints; ++i) {
        job.report({kindred::tr("Trying other priors"), i, kPoints});
        request.settings.prior = low * std::pow(high / low, i / (kPoints - 1.0));
        const auto run = learn(request, methods, unused, {job.stop});
        if (!run || job.stop.stop_requested()) {
            return run ? stopped() : passOn(run);
        }
        SweepPoint& point = points.emplaceBack(*request.settings.prior);
        for (const ImageIndex image : run->images.indices()) {
            if (run->logits[image] >= 0 &&
                !isAnswer(request.marks.value(request.pool.at(image)).label)) {
                ++point.suggested;
                point.shared += scoreOf(shown.logits[image]) >= shown.threshold ? 1 : 0;
            }
        }
    }
    return points;
}

} // namespace kindred
