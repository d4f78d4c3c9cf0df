#include "dataset/rangesurvey.h"

#include "base/translation.h"
#include "base/words.h"
#include "compute/device.h"
#include "dataset/decoding/decoder.h"
#include "dataset/filehashes.h"
#include "dataset/fragment.h"
#include "platform/paths.h"

#include <Qt>
#include <QtEndian>

#include <array>
#include <cmath>
#include <span>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kEnoughFiles = 200;
constexpr qsizetype kFilesAtOnce = 50;

struct WideFile : Extremes {
    QString path;
};

using WideFiles = QList<WideFile>;

std::optional<Extremes> rememberedExtremes(RecordStore& store, const QString& path,
                                           const QList<int>& bands)
{
    // The third value is 1 for floating point, 0 for whole numbers and -1 for a narrow file.
    using Record = std::array<float, 3>;
    const auto stamp = FileStamp::of(fileOf(path));
    const QByteArray key =
        contentHash((u"%1 %2 %3 "_s.arg(stamp.size).arg(stamp.modified).arg(stamp.changed) +
                     bandsText(bands) + path)
                        .toUtf8())
            .toByteArray();
    if (const char* known = store.find(key)) {
        const auto [low, high, kind] = qFromUnaligned<Record>(known);
        return kind < 0 ? std::nullopt : std::optional(Extremes{low, high, kind > 0});
    }
    const auto extremes = readExtremes(path, bands);
    const Record record =
        extremes ? Record{extremes->low, extremes->high, extremes->isFloat ? 1.0F : 0.0F}
                 : Record{0, 0, -1};
    if (stamp.settled) {
        std::ignore = store.add(key, std::as_bytes(std::span(record)));
    }
    return extremes;
}

WideFiles wideFilesAmong(const QStringList& paths, const QList<int>& bands, const Job& job)
{
    RecordStore store(joinPath(cacheFolder(), u"levels"_s), 3 * sizeof(float));
    store.refresh();
    WideFiles found;
    for (qsizetype first = 0; first < paths.size() && found.size() < kEnoughFiles;
         first += kFilesAtOnce) {
        std::vector<std::optional<Extremes>> extremes(std::min(kFilesAtOnce, paths.size() - first));
        inParallel(std::ssize(extremes), [&](std::int64_t i) {
            if (!job.stop.stop_requested()) {
                extremes[i] = rememberedExtremes(store, paths[first + i], bands);
            }
        });
        for (qsizetype i = 0; i < std::ssize(extremes); ++i) {
            if (extremes[i]) {
                found << WideFile{*extremes[i], paths[first + i]};
            }
        }
    }
    return found;
}

/// The value of `end` that this share of the files lie below.
double quantileOf(WideFiles files, float Extremes::* end, double share)
{
    std::ranges::sort(files, {}, end);
    return files[std::llround(share * static_cast<double>(files.size() - 1))].*end;
}

/// Whether they are pictures from 0 to 1, where highlights may go somewhat above.
bool areUnitFloats(const WideFiles& files)
{
    return !files.isEmpty() && std::ranges::all_of(files, &Extremes::isFloat) &&
           quantileOf(files, &Extremes::low, 0.1) > -0.1 &&
           quantileOf(files, &Extremes::high, 0.5) < 1.1 &&
           quantileOf(files, &Extremes::high, 0.9) < 2 &&
           quantileOf(files, &Extremes::high, 0.9) > 0.1;
}

/// What the files span, but for those few that would more than double it.
ValueRange spanOf(const WideFiles& files)
{
    const ValueRange core{quantileOf(files, &Extremes::low, 0.1),
                          quantileOf(files, &Extremes::high, 0.9)};
    const double width = core.high - core.low;
    ValueRange span = core;
    for (const WideFile& file : files) {
        if (file.low >= core.low - width && file.high <= core.high + width) {
            span = {std::min<double>(span.low, file.low), std::max<double>(span.high, file.high)};
        }
    }
    return span;
}

ValueRange rangeFor(const WideFiles& files)
{
    if (areUnitFloats(files)) {
        return {0, 1};
    }
    const ValueRange span = spanOf(files);
    double white = 255;
    while (white < span.high) {
        white = 4 * white + 3;
    }
    // A camera's counts keep their black at 0 and their white at the top of 8, 10, 12... bits.
    const double enough = std::ranges::all_of(files, &Extremes::isFloat) ? 0.5 : 0.25;
    if (span.low >= 0 && span.high - span.low >= enough * white) {
        return {0, white};
    }
    // Coarse steps leave a margin, and give a folder that has grown a little the same range.
    const double width = span.high > span.low ? span.high - span.low : 1;
    const double step = std::exp2(std::floor(std::log2(width / 8)));
    return {step * std::floor(span.low / step), step * (std::floor(span.high / step) + 1)};
}

QStringList warningsAbout(const WideFiles& files, const ValueRange& range)
{
    QStringList warnings;
    const auto warn = [&](const QString& fault, const std::function<bool(const Extremes&)>& has) {
        if (const auto example = std::ranges::find_if(files, has); example != files.end()) {
            warnings << kindred::tr("With the value range %1, %2 of the %3 of more than 8 bits "
                                    "that were checked would be %4, such as %5. If that is not how "
                                    "they should look, set another range or keep them apart.")
                            .arg(range.text(), countText(std::ranges::count_if(files, has)),
                                 countText(files.size(), u"file"_s), fault, example->path);
        }
    };
    const double margin = (range.high - range.low) / 16;
    warn(u"nearly black"_s, [&](const Extremes& file) { return file.high <= range.low + margin; });
    warn(u"clipped"_s, [&](const Extremes& file) {
        return file.high > range.high + margin || file.low < range.low - margin;
    });
    return warnings;
}

} // namespace

Result<RangeSurvey> surveyRange(const FileSample& sample, const Rendering& recorded, const Job& job)
{
    job.report({kindred::tr("Checking bit depths")});
    const WideFiles files = wideFilesAmong(sample.paths(), recorded.bands, job);
    if (job.stop.stop_requested()) {
        return stopped();
    }
    if (files.isEmpty()) {
        return RangeSurvey{recorded.range};
    }
    WideFiles floats;
    WideFiles counts;
    for (const WideFile& file : files) {
        (file.isFloat ? floats : counts) << file;
    }
    // Pictures from 0 to 1 and counts can share no range, so the former then keep their own.
    const bool unitSoFar =
        recorded.range ? recorded.range == ValueRange{0, 1} : areUnitFloats(floats);
    ValueRange range = recorded.range ? *recorded.range : rangeFor(files);
    if (unitSoFar && !counts.isEmpty()) {
        range = rangeFor(counts);
        range.unitFloats = true;
    } else if (range.white() && areUnitFloats(floats)) {
        range.unitFloats = true;
    }
    return RangeSurvey{range, warningsAbout(range.unitFloats ? counts : files, range)};
}

} // namespace kindred
