#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driftsets.h"
#include "pipeline/learn.h"
#include "platform/locations.h"
#include "platform/process.h"

using namespace Qt::StringLiterals;

namespace kindred {

Result<BenchReport> benchDriftTime(const Job& job)
{
    constexpr qsizetype kSize = 10'000;
    constexpr int kRuns = 3;
    TRY_ASSIGN(const auto clean, imagesOf(u"cifar10"_s, u"train"_s));
    TRY_ASSIGN(const auto generated, imagesOf(u"cifake"_s));
    LearnRequest request{clean.mid(kSize, kSize / 2) + generated.mid(0, kSize / 2),
                         clean.mid(0, kSize), RunSettings::defaults(Task::Drift)};
    // As wide as block 6, so the work is the same, and eight times as quick to embed.
    request.settings.encoder.settings = {{"block", "1"}};
    const MethodRegistry methods(pluginFolders());
    QString text =
        u"Seconds from files to a described result, on cached ViT-B/16 features (block 1):\n"
        "%1 CIFAR-10 images against %2 that are half CIFAKE, %3 CPU threads, 3 runs.\n\n"
        "method      median  slowest"_s.arg(request.picks.size())
            .arg(request.pool.size())
            .arg(computeThreads());
    QJsonObject json{{u"threads"_s, computeThreads()}};
    for (const QString& method : {u"spuna"_s, u"knn"_s}) {
        request.settings.method = method;
        std::vector<double> seconds;
        while (seconds.size() < kRuns) {
            FileHashes hashes;
            const auto run = learn(request, methods, hashes, job);
            if (!run || job.stop.stop_requested()) {
                return run ? stopped() : passOn(run);
            }
            if (run->embedded == 0) {
                seconds.push_back(run->seconds);
            }
        }
        std::ranges::sort(seconds);
        text +=
            QString::asprintf("\n%-10s %7.1f %8.1f", qPrintable(method), seconds[1], seconds[2]);
        json[method] =
            QJsonObject{{u"median_seconds"_s, seconds[1]}, {u"slowest_seconds"_s, seconds[2]}};
    }
    const double gigabytes = static_cast<double>(peakResidentBytes()) / 1e9;
    json[u"peak_gigabytes"_s] = gigabytes;
    return BenchReport{text + u"\n\nPeak memory of the process: %1 GB."_s.arg(gigabytes, 0, 'f', 2),
                       json};
}

} // namespace kindred
