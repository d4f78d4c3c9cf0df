#include "pipeline/cautions.h"

#include "base/translation.h"
#include "base/words.h"
#include "results/wording.h"

#include <Qt>

namespace kindred {
namespace {

constexpr qint64 kMinHitsToCrowd = 10;
constexpr double kCrowded = 0.8;

struct Counts {
    qint64 images = 0;
    qint64 picks = 0;
    qint64 hits = 0;
};

QString aboutFewPicks(const Run& run, const Trained& trained)
{
    const QString assumed =
        trained.prior.source == Prior::Source::Assumed
            ? tr("the share of wanted images is assumed to be ") + percentText(trained.prior.value)
            : QString();
    if (run.pickCount == 0) {
        return tr("Words alone cannot tell how many images are wanted%1. Pick the right ones among "
                  "the best, to learn from those too.")
            .arg(assumed.isEmpty() ? QString() : tr(", so ") + assumed);
    }
    if (trained.distinctPicks == 1 && run.pickCount > 1) {
        return tr("The picks all come from one burst of near-copies, so they count as one. Pick "
                  "images that differ.");
    }
    if (trained.distinctPicks >= kMinPicksToHoldOut &&
        run.grouping.pickGroups < kMinPicksToHoldOut && !assumed.isEmpty()) {
        return tr("The picks come from only %1, so %2. Pick from others too, or answer a few in "
                  "the Check step.")
            .arg(countText(run.grouping.pickGroups, tr("group")), assumed);
    }
    if (trained.distinctPicks < kMinPicksToHoldOut && run.settings.words.isEmpty()) {
        return tr("With only %1, the ranking is a rough guess%2. Pick ten or more for a better "
                  "one.")
            .arg(countText(trained.distinctPicks, trained.distinctPicks < run.pickCount
                                                      ? tr("distinct pick")
                                                      : tr("pick")),
                 assumed.isEmpty() ? QString() : tr(" and ") + assumed);
    }
    return assumed.isEmpty() ? QString()
                             : tr("%1 do not say how many are wanted, so %2. A few answers in the "
                                  "Check step settle it.")
                                   .arg(run.settings.words.isEmpty() ? tr("Picks from the queues")
                                                                     : tr("Words and these picks"),
                                        assumed);
}

QString aboutFolders(const Run& run)
{
    QHash<QStringView, Counts> folders;
    Counts all;
    for (const ImageIndex i : run.images.indices()) {
        const RunImage& image = run.images[i];
        for (Counts* counts : {&folders[image.item.folder()], &all}) {
            ++counts->images;
            counts->picks += image.picked ? 1 : 0;
            counts->hits += !image.picked && scoreOf(run.logits[i]) >= run.threshold ? 1 : 0;
        }
    }
    QStringList sentences;
    for (const auto& [folder, counts] : folders.asKeyValueRange()) {
        const QString name = fileNameOf(folder).toString();
        const double ofHits = static_cast<double>(counts.hits) / static_cast<double>(all.hits);
        if (2 * counts.images > all.images) {
            continue;
        }
        if (counts.picks >= std::max({all.picks, run.pickCount, qint64{kMinPicksToHoldOut}})) {
            sentences.prepend(tr("The picks all come from the folder “%1”.").arg(name));
        }
        if (all.hits >= kMinHitsToCrowd && ofHits >= kCrowded) {
            sentences << tr("The hits crowd into the folder “%1”: %2 are there.")
                             .arg(name, percentText(ofHits));
        }
    }
    return sentences.isEmpty()
               ? QString()
               : sentences.join(u' ') +
                     tr(" The model may have learned that folder's camera or setting.");
}

} // namespace

void addCautions(Run& run, const Trained& trained)
{
    if (run.foundNothing()) {
        run.warn("nothing_found", describeNothingFound(run));
        return;
    }
    run.warn("few_picks", aboutFewPicks(run, trained));
    run.warn("one_folder", aboutFolders(run));
}

} // namespace kindred
