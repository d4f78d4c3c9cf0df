#include "pipeline/shiftwords.h"

#include "base/translation.h"
#include "compute/drift/traits.h"
#include "dataset/decoding/decoder.h"
#include "dataset/decoding/jpeg.h"
#include "dataset/decoding/metadata.h"
#include "results/slices.h"

#include <QMap>
#include <Qt>

#include <numeric>

namespace kindred {
namespace {

constexpr qsizetype kGroupSample = 48;
constexpr qsizetype kReferenceSample = 160;
constexpr qsizetype kMaxDated = 10'000;
constexpr int kTraitSide = 512;

/// Empty if the file cannot be read any more.
std::optional<Traits> traitsOf(const ItemId item, const Preparation& preparation)
{
    const auto file = readImageFile(item.path());
    const auto image = file.and_then([&](const ImageFile& read) {
        return decodeImage(read.bytes, kTraitSide, Shrink::KeepShape, preparation.rendering);
    });
    if (!image) {
        return std::nullopt;
    }
    const qint64 pixels = countPixels(item.path());
    Traits traits = measureTraits(preparation.crop.cut(*image));
    traits.values[Traits::Size] = static_cast<float>(pixels);
    traits.values[Traits::Quantization] = static_cast<float>(quantizationStep(file->bytes));
    // Shrinking or cropping would move the blocks off their grid.
    const bool whole = pixels == qint64{image->width} * image->height;
    traits.values[Traits::Blockiness] = whole ? measureBlockiness(*image) : 1;
    traits.camera = readMetadata(item.path()).camera.toStdString();
    return traits;
}

std::vector<std::optional<Traits>> traitsOf(const Items& items, const Run& run, const Job& job)
{
    std::vector<std::optional<Traits>> traits(items.size());
    inParallel(items.size(), [&](std::int64_t i) {
        traits[i] = job.stop.stop_requested()
                        ? std::nullopt
                        : traitsOf(items[i], run.settings.encoder.preparation);
    });
    return traits;
}

QStringList wordsFor(const Run& run, const ImageIndices& members,
                     const std::vector<Traits>& reference, const Job& job)
{
    Items pairs;
    for (const ImageIndex i : spreadOver(members, kGroupSample)) {
        pairs << run.images[i].item << run.picks[run.images[i].nearest].item;
    }
    const auto traits = traitsOf(pairs, run, job);
    std::vector<Traits> own;
    std::vector<Traits> nearest;
    for (std::size_t i = 0; i < traits.size(); i += 2) {
        if (traits[i] && traits[i + 1]) {
            own.push_back(*traits[i]);
            nearest.push_back(*traits[i + 1]);
        }
    }
    QStringList words;
    std::ranges::transform(nameDifferences(own, nearest, reference), std::back_inserter(words),
                           QString::fromStdString);
    return words;
}

void readDates(Run& run, const Job& job)
{
    const auto all = std::ranges::to<ImageIndices>(run.images.indices());
    const ImageIndices dated = spreadOver(all, kMaxDated);
    RunImage* images = run.images.data();
    inParallel(dated.size(), [&](std::int64_t i) {
        if (RunImage& image = images[dated[i]]; !job.stop.stop_requested()) {
            const QDateTime taken = readMetadata(image.item.path()).taken;
            image.date = dateOf(image.item.path(), taken);
            image.taken = taken.isValid() ? taken.toSecsSinceEpoch() : 0;
        }
    });
}

} // namespace

void describeShift(Run& run, const Job& job)
{
    job.report({kindred::tr("Describing the shift")});
    readDates(run, job);
    Items sample;
    // The picks are in the order of their hashes, so the first are a random sample.
    std::ranges::transform(run.picks.mid(0, kReferenceSample), std::back_inserter(sample),
                           &RunImage::item);
    std::vector<Traits> reference;
    for (const auto& traits : traitsOf(sample, run, job)) {
        if (traits) {
            reference.push_back(*traits);
        }
    }
    QMap<QStringList, ImageIndices> byWords;
    const int count = std::ranges::max(run.images, {}, &RunImage::shiftGroup).shiftGroup + 1;
    for (int group = 0; group < count; ++group) {
        if (const ImageIndices members = membersOf(run, group); !members.isEmpty()) {
            byWords[wordsFor(run, members, reference, job)] << members;
        }
    }
    QList<QStringList> groups = job.stop.stop_requested() ? QList<QStringList>() : byWords.keys();
    std::ranges::stable_sort(groups, std::greater(),
                             [&](const QStringList& words) { return byWords.value(words).size(); });
    for (const auto& [words, members] : byWords.asKeyValueRange()) {
        for (const ImageIndex i : std::as_const(members)) {
            run.images[i].shiftGroup = static_cast<qint32>(groups.indexOf(words));
        }
    }
    run.driftResult().groups = groups;
}

} // namespace kindred
