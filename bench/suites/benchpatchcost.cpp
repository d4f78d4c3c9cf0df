#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/imagesets.h"
#include "dataset/scanner.h"
#include "pipeline/embeddingcost.h"

#include <QJsonArray>

using namespace Qt::StringLiterals;

namespace kindred {

Result<BenchReport> benchPatchCost(const Job& job)
{
    // The two take turns, so that a machine whose speed drifts treats them alike.
    constexpr qsizetype kInTurn = 60;
    TRY_ASSIGN(const QString root, imageSet(u"flowers"_s));
    TRY_ASSIGN(const auto scan, scanFolder(root, job));
    const qsizetype count = scan.images.size() / kInTurn * kInTurn;
    QString text =
        u"Embedding %1 photographs without patches and with them: images a second, and kB an image in the cache.\n\nencoder          without    with   share  kB without  kB with"_s
            .arg(count);
    QJsonArray rows;
    for (const QString& name : usualEncoderNames()) {
        std::array<EmbeddingCost, 2> totals{};
        for (qsizetype first = 0; first < count; first += kInTurn) {
            job.report({u"Timing "_s + name, first, count});
            for (const bool withPatches : {false, true}) {
                TRY_ASSIGN(
                    const EmbeddingCost cost,
                    costOfEmbedding({name}, withPatches, scan.images.mid(first, kInTurn), job));
                EmbeddingCost& total = totals.at(withPatches ? 1 : 0);
                total = {total.seconds + cost.seconds, total.bytes + cost.bytes};
            }
        }
        const auto rate = [&](const EmbeddingCost& cost) {
            return static_cast<double>(count) / cost.seconds;
        };
        const auto kilobytes = [&](const EmbeddingCost& cost) {
            return static_cast<double>(cost.bytes) / 1000 / static_cast<double>(count);
        };
        const auto& [without, with] = totals;
        text += QString::asprintf("\n%-15s %8.1f %7.1f %6.0f%% %11.1f %8.1f", qPrintable(name),
                                  rate(without), rate(with), 100 * rate(with) / rate(without),
                                  kilobytes(without), kilobytes(with));
        rows << QJsonObject{{u"encoder"_s, name},
                            {u"rate_without"_s, rate(without)},
                            {u"rate_with"_s, rate(with)},
                            {u"kb_without"_s, kilobytes(without)},
                            {u"kb_with"_s, kilobytes(with)}};
    }
    return BenchReport{text, {{u"encoders"_s, rows}}};
}

} // namespace kindred
