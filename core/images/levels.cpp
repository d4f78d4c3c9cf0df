#include "images/levels.h"

#include "base/words.h"
#include "compute/device.h"
#include "images/decoder.h"
#include "images/filehashes.h"

#include <QtEndian>

#include <map>
#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMostOfOneEnding = 1000;
constexpr qsizetype kEnoughPeaks = 200;
constexpr qsizetype kStretch = 50;
/// Stands for a file that has no peak.
constexpr float kNarrow = -1;

/// In a random order. Each ending has a sample of its own, so that a few TIFFs among many JPEGs are
/// seen.
QStringList sampleOf(const QStringList& paths)
{
    std::map<QStringView, std::vector<qsizetype>> byEnding;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        const QStringView end = QStringView(paths[i]).right(5);
        byEnding[end.contains(u'.') ? end.sliced(end.lastIndexOf(u'.')) : QStringView()].push_back(
            i);
    }
    QStringList sample;
    for (const auto& [ending, members] : byEnding) {
        const qsizetype count = std::min<qsizetype>(kMostOfOneEnding, std::ssize(members));
        for (qsizetype i = 0; i < count; ++i) {
            sample << paths[members[i * std::ssize(members) / count]];
        }
    }
    std::ranges::shuffle(sample, std::mt19937(1));
    return sample;
}

float rememberedPeak(RecordStore& store, const QString& path)
{
    const auto stamp = FileHashes::Stamp::of(path);
    const QByteArray key = contentHash(
        (u"%1 %2 %3 "_s.arg(stamp.size).arg(stamp.modified).arg(stamp.changed) + path).toUtf8());
    if (const char* known = store.find(key)) {
        return qFromUnaligned<float>(known);
    }
    const auto peak = static_cast<float>(readPeak(path).value_or(kNarrow));
    if (stamp.settled) {
        std::ignore = store.add(key, std::as_bytes(std::span(&peak, 1)));
    }
    return peak;
}

/// The files that have one, by their peaks.
std::multimap<float, QString> peaksAmong(const QStringList& sample, const Job& job)
{
    RecordStore store(joinPath(cacheFolder(), u"levels"_s), sizeof(float));
    store.refresh();
    std::multimap<float, QString> found;
    for (qsizetype first = 0; first < sample.size() && std::ssize(found) < kEnoughPeaks;
         first += kStretch) {
        std::vector<float> peaks(std::min(kStretch, sample.size() - first), kNarrow);
        inParallel(std::ssize(peaks), [&](std::int64_t i) {
            if (!job.stop.stop_requested()) {
                peaks[i] = rememberedPeak(store, sample[first + i]);
            }
        });
        for (qsizetype i = 0; i < std::ssize(peaks); ++i) {
            if (peaks[i] >= 0) {
                found.emplace(peaks[i], sample[first + i]);
            }
        }
    }
    return found;
}

qint64 whiteFor(float peak)
{
    qint64 white = 255;
    while (white < Preparation::kHighestWhite && static_cast<float>(white) < peak) {
        white = 4 * white + 3;
    }
    return white;
}

} // namespace

Result<Levels> surveyLevels(const QStringList& paths, std::optional<qint64> recorded,
                            const Job& job)
{
    job.report({u"Checking bit depths"_s});
    const auto peaks = peaksAmong(sampleOf(paths), job);
    if (job.stop.stop_requested()) {
        return stopped();
    }
    if (peaks.empty()) {
        return Levels{recorded};
    }
    const qint64 white =
        recorded.value_or(whiteFor(std::next(peaks.rbegin(), std::ssize(peaks) / 10)->first));
    Levels levels{white};
    const auto warn = [&](qint64 count, const QString& fault, const QString& example) {
        if (count > 0) {
            levels.warnings
                << u"With %1 as white, %2 of the %3 of more than 8 bits that were checked %4, such as %5. If that is not their true exposure, set another white level or keep them apart."_s
                       .arg(countText(white), countText(count),
                            countText(std::ssize(peaks), u"file"_s), fault, example);
        }
    };
    const auto level = static_cast<float>(white);
    warn(std::distance(peaks.begin(), peaks.upper_bound(level / 16)), u"would be nearly black"_s,
         peaks.begin()->second);
    warn(std::distance(peaks.upper_bound(level), peaks.end()), u"would be clipped"_s,
         peaks.rbegin()->second);
    return levels;
}

} // namespace kindred
