#include "pipeline/screening.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/drift/screening.h"
#include "compute/drift/traits.h"
#include "dataset/decoding/decoder.h"
#include "pipeline/catalog.h"
#include "pipeline/scoring.h"
#include "results/slices.h"

#include <Qt>

namespace kindred {
namespace {

/// The readable images: those that are new and then those of the reference, each part by hash.
ImageIndices freshFirst(const QList<RunImage>& images)
{
    ImageIndices order;
    for (const ImageIndex i : indicesUpTo<ImageIndex>(images.size())) {
        if (images[i].problem.isEmpty()) {
            order << i;
        }
    }
    sortByHash(order, [&](ImageIndex i) { return images[i].hash; });
    std::ranges::stable_partition(order, [&](ImageIndex i) { return !images[i].picked; });
    return order;
}

QString aboutSmallReference(const Run& run, double attained)
{
    return attained <= run.settings.falseFlags ||
                   percentText(attained) == percentText(run.settings.falseFlags)
               ? QString()
               : kindred::tr("The reference is too small to keep false flags to %1. Only images "
                             "that are odder than every reference image are flagged. About %2 of "
                             "sound images will be among them.")
                     .arg(percentText(run.settings.falseFlags), percentText(attained));
}

/// Those of the run's `images` that show nothing, once shrinking has averaged their noise away.
ImageIndices blankAmong(const Run& run, const ImageIndices& images, const Job& job)
{
    constexpr int kSide = 32;
    constexpr float kMaxContrast = 0.01F;
    std::vector<ImageIndex> blank(images.size());
    inParallel(images.size(), [&](std::int64_t i) {
        if (job.stop.stop_requested()) {
            return;
        }
        const auto image = decodeFile(run.images[images[i]].item.path(), kSide,
                                      run.settings.encoder.preparation.rendering);
        if (image && measureTraits(*image).values[Traits::Contrast] < kMaxContrast) {
            blank[i] = images[i];
        }
    });
    std::erase_if(blank, std::not_fn(&ImageIndex::isValid));
    return {blank.begin(), blank.end()};
}

/// A dead camera's frames differ by their noise, so they are not frozen, and they make one
/// sequence, which no test can find fault with. So the odd images are looked at, if they are a
/// tenth of all.
void alarmIfBlank(const Run& run, const Job& job, ScreenedRun& screened)
{
    constexpr qsizetype kSample = 48;
    ImageIndices odd;
    qsizetype files = 0;
    for (const ImageIndex i : run.images.indices()) {
        if (!run.images[i].problem.isEmpty()) {
            continue;
        }
        ++files;
        if (run.images[i].pValue <= kSignificance || screened.logits[i] >= 0) {
            odd << i;
        }
    }
    const qsizetype needed = std::max(files / 10, std::min<qsizetype>(3, files));
    if (odd.size() < needed || blankAmong(run, spreadOver(odd, kSample), job).isEmpty()) {
        return;
    }
    if (const ImageIndices blank = blankAmong(run, odd, job); blank.size() >= needed) {
        for (const ImageIndex i : blank) {
            screened.logits[i] = std::max(screened.logits[i], kStuckLogit);
        }
        screened.ofDistinct.verdict.answer = Verdict::Answer::Drift;
        screened.ofDistinct.verdict.cause = Verdict::Cause::Blank;
        screened.ofDistinct.verdict.frozen = blank.size();
    }
}

} // namespace

Result<ScreenedRun> screenRun(Run& run, const FeatureSource& source,
                              const GroupedFeatures& reference, const PatchModel& patches,
                              const Job& job)
{
    IndexedList<ImageIndex, Row> rowOf(run.images.size());
    ImageIndices firsts;
    ContentHashes hashes;
    ScreenedImages batch;
    for (const ImageIndex i : freshFirst(run.images)) {
        if (const RunImage& image = run.images.at(i); !hashes.endsWith(image.hash)) {
            hashes << image.hash;
            firsts << i;
            batch.files.push_back(0);
            batch.copies += image.picked ? 1 : 0;
        }
        ++batch.files.back();
        rowOf[i] = Row(hashes.size() - 1);
    }
    TRY_ASSIGN(const Features& features, source.features(hashes));
    batch.images = {features, groupIdsOf(run.images, firsts)};
    BagHeats heats;
    if (!patches.empty()) {
        job.report({kindred::tr("Looking at patches")});
        TRY_ASSIGN(const Bags bags, source.patches(hashes));
        TRY_ASSIGN(heats, heatsOf(patches, bags, run.settings.encoder.device, job.stop));
        batch.heats = heats.heats;
        batch.referenceHeats = patches.ofReference.values;
    }
    job.report({kindred::tr("Testing for drift")});
    TRY_ASSIGN(const auto found, screen(batch, reference, run.settings.falseFlags,
                                        run.settings.encoder.device, job.stop));
    ScreenedRun screened{batch.images.first(hashes.size() - batch.copies), found,
                         QList<float>(rowOf.size(), NAN), QList<PickIndex>(rowOf.size())};
    for (qsizetype i = 0; i < rowOf.size(); ++i) {
        if (const Row row = rowOf[i]; row.isValid()) {
            run.images[i].pValue = found.pValues[row];
            run.images[i].peak =
                patches.empty()
                    ? Spot()
                    : inWholeImage(heats.peaks[row], run.settings.encoder.preparation.crop);
            screened.logits[i] = found.logits[row];
            screened.nearest[i] = PickIndex(found.nearest[row]);
        }
    }
    if (!screened.ofDistinct.verdict.drift()) {
        alarmIfBlank(run, job, screened);
    }
    run.driftResult().tested = screened.fresh.features.rows() > 0;
    run.warn("small_reference", aboutSmallReference(run, found.falseFlagRate));
    return screened;
}

void addFlags(Run& run, const ScreenedRun& screened)
{
    for (qsizetype i = 0; i < run.logits.size(); ++i) {
        run.logits[i] = std::max(run.logits[i], screened.logits[i]);
    }
}

Verdict ofWholePool(Verdict verdict, const Run& run, std::int64_t tested)
{
    QSet<ContentHash> copies;
    double files = 0;
    for (const RunImage& image : run.images) {
        files += image.problem.isEmpty() ? 1 : 0;
        if (image.picked) {
            copies << image.hash;
        }
    }
    const double part = static_cast<double>(tested) / static_cast<double>(tested + copies.size());
    for (double* share : {&verdict.share.value, &verdict.share.low, &verdict.share.high}) {
        *share = std::max(*share * part, static_cast<double>(verdict.frozen) / files);
    }
    return verdict;
}

} // namespace kindred
