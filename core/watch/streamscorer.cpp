#include "watch/streamscorer.h"

#include "base/errors.h"
#include "features/embedder.h"
#include "pipeline/savedscoring.h"
#include "pipeline/scoring.h"
#include "results/sortresults.h"

#include <QTemporaryDir>

#include <ranges>

namespace kindred {

Result<StreamScorer> StreamScorer::open(const ApplyRequest& request, const Job& job)
{
    StreamScorer scorer;
    scorer.m_request = request;
    TRY_ASSIGN(scorer.m_model, modelFor(request, job));
    TRY_ASSIGN(scorer.m_encoder, encoderFor(scorer.m_model, request));
    return scorer;
}

Result<QList<StreamImage>> StreamScorer::score(const QStringList& paths, const Job& job)
{
    constexpr qsizetype kImagesAtOnce = 64;
    if (!m_network) {
        TRY_ASSIGN(m_network, loadEncoder(m_encoder));
    }
    QList<StreamImage> images;
    for (qsizetype first = 0; first < paths.size(); first += kImagesAtOnce) {
        TRY_ASSIGN(const QList<StreamImage> more,
                   scoreFew(paths.mid(first, kImagesAtOnce), {job.stop}));
        images << more;
    }
    return images;
}

Result<QList<StreamImage>> StreamScorer::scoreFew(const QStringList& paths, const Job& job) const
{
    const QTemporaryDir cache;
    if (!cache.isValid()) {
        return fail("Cannot make a temporary folder: %1.", cache.errorString());
    }
    FileHashes hashes(cache.path());
    Embedder source(m_encoder, hashes, cache.path(), m_network);
    TRY_ASSIGN(const QList<EmbeddedFile> files, source.embedPassing(paths, job));

    QList<StreamImage> images(paths.size());
    QList<StreamImage*> readable;
    Run run = newRun(m_model, m_request, {}, source);
    for (auto&& [file, image] : std::views::zip(files, images)) {
        image.problem = file.problem.text();
        if (image.problem.isEmpty()) {
            run.images << RunImage{{}, file.hash};
            readable << &image;
        }
    }
    if (readable.isEmpty()) {
        return images;
    }
    TRY(scoreBatch(m_model, source, job, run));
    const ClassDecider decider(run, run.sortLabels);
    for (const ImageIndex i : run.images.indices()) {
        *readable[i] = {{}, run.logits[i], decider.decide({}, i).classes, run.images[i].peak};
    }
    TRY(run.isDrift() ? addDriftFacts(source, run, job, readable) : Result<>());
    return images;
}

Result<> StreamScorer::addDriftFacts(const FeatureSource& source, const Run& run, const Job& job,
                                     const QList<StreamImage*>& images) const
{
    ContentHashes hashes;
    std::ranges::transform(run.images, std::back_inserter(hashes), &RunImage::hash);
    TRY_ASSIGN(const Features rows, source.features(hashes));
    TRY_ASSIGN(const Bags bags, source.patches(hashes));
    TRY_ASSIGN(const BagHeats found,
               bags.empty() ? BagHeats()
                            : heatsOf(m_model.patches, bags, m_request.device, job.stop));
    const Matrix features = rows.matrix();
    for (const auto& [row, image] : std::views::enumerate(images)) {
        image->features.assign(features.row(row).begin(), features.row(row).end());
        image->inReference = m_model.referenceFingerprints.contains(fingerprintOf(hashes[row]));
        if (!bags.empty()) {
            image->heat = found.heats[row];
            image->peak = inWholeImage(found.peaks[row], m_encoder.preparation.crop);
        }
    }
    return {};
}

} // namespace kindred
