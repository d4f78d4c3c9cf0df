#include "pipeline/embeddingcost.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/device.h"
#include "features/embedder.h"
#include "pipeline/embed.h"
#include "results/slices.h"

#include <QDirListing>
#include <QElapsedTimer>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kTimedOnEachThread = 12;
constexpr qsizetype kMaxLookedUp = 1000;
constexpr qsizetype kMaxRead = 30;

double secondsSince(const QElapsedTimer& clock)
{
    return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

double secondsToDecode(const Items& items, const Preparation& preparation)
{
    QElapsedTimer clock;
    clock.start();
    inParallel(items.size(), [&](std::int64_t i) {
        if (const auto file = readImageFile(items[i].path())) {
            std::ignore = decodeForEncoder(file->bytes, preparation);
        }
    });
    return secondsSince(clock);
}

Result<qint64> countUncached(const EncoderChoice& choice, bool withPatches, const Items& pool,
                             FileHashes& hashes, const Job& job)
{
    if (bytesToDownload(choice.name) > 0) {
        return pool.size();
    }
    TRY_ASSIGN(const auto source, openFeatureSource(choice, withPatches, hashes, job));
    const Items sample = spreadOver(pool, kMaxLookedUp);
    Items lacking = sample;
    lacking.removeIf(
        [&](ItemId item) { return source->holds(hashes.find(item, FileStamp::of(item.file()))); });
    // A file that is new under its name may be a copy of one that is cached.
    const Items read = spreadOver(lacking, kMaxRead);
    const auto uncached = std::ranges::count_if(
        read, [&](ItemId item) { return !source->holds(hashes.findOrRead(item)); });
    return uncached == 0 ? 0
                         : lacking.size() * uncached * pool.size() / (read.size() * sample.size());
}

} // namespace

Result<EmbeddingCost> costOfEmbedding(const EncoderChoice& choice, bool withPatches,
                                      const Items& items, const Job& job)
{
    TRY_ASSIGN(ResolvedEncoder encoder, resolveEncoder(choice, job));
    encoder.pretrained.config.patches = withPatches;
    const QTemporaryDir hashFolder;
    const QTemporaryDir cache;
    if (!hashFolder.isValid() || !cache.isValid()) {
        return fail("Cannot make a temporary folder: %1.", cache.errorString());
    }
    FileHashes hashes(hashFolder.path());
    Embedder embedder(encoder, hashes, cache.path());
    TRY(embedder.embed(items.first(1), {job.stop}));
    QElapsedTimer clock;
    clock.start();
    TRY(embedder.embed(items.sliced(1), {job.stop}));
    const auto count = static_cast<double>(items.size());
    EmbeddingCost cost{secondsSince(clock) * count / std::max(1.0, count - 1)};
    using Flag = QDirListing::IteratorFlag;
    for (const auto& file : QDirListing(cache.path(), Flag::FilesOnly | Flag::Recursive)) {
        cost.bytes += file.size();
    }
    return cost;
}

QString EncoderOffer::describeCost() const
{
    if (images == 0) {
        return u"ready now"_s;
    }
    return u"about %1 for %2%3"_s.arg(
        durationText(std::max(1.0, seconds)), countText(images, u"image"_s),
        bytesToDownload > 0 ? u", after a download of "_s + bytesText(bytesToDownload) : QString());
}

Result<QList<EncoderOffer>> offerEncoders(const EncoderChoice& present, const Items& pool,
                                          FileHashes& hashes, const Job& job)
{
    if (pool.isEmpty()) {
        return failure("There are no images to time.");
    }
    const EncoderChoice asked{kFastEncoder,        {}, present.device,
                              present.preparation, {}, present.detail};
    TRY_ASSIGN(const ReadySource fast,
               readySource(asked, FileSample(pool), hashes, {job.stop, job.report}));
    job.report({kindred::tr("Timing the encoder")});
    const bool withPatches = fast.detail == DetailOutcome::Patches;
    const Items timed = spreadOver(pool, kTimedOnEachThread * computeThreads() + 1);
    TRY_ASSIGN(const EmbeddingCost cost, costOfEmbedding(fast.encoder, withPatches, timed, job));
    const double decoding =
        std::min(cost.seconds, secondsToDecode(timed, fast.encoder.preparation));

    hashes.refresh();
    QList<EncoderOffer> offers{{u"fast"_s, kFastEncoder}, {u"best"_s, kBestEncoder}};
    for (EncoderOffer& offer : offers) {
        EncoderChoice choice = fast.encoder;
        choice.name = offer.encoder;
        TRY_ASSIGN(offer.images, countUncached(choice, withPatches, pool, hashes, job));
        const double encoding =
            (cost.seconds - decoding) * gigaflopsOf(offer.encoder) / gigaflopsOf(kFastEncoder);
        offer.seconds = (decoding + encoding) * static_cast<double>(offer.images) /
                        static_cast<double>(timed.size());
        offer.bytesToDownload = bytesToDownload(offer.encoder);
    }
    return offers;
}

} // namespace kindred
