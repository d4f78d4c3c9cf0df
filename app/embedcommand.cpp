#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "base/words.h"
#include "batch/batch.h"
#include "dataset/scanner.h"
#include "pipeline/embeddingcost.h"
#include "platform/paths.h"

#include <QElapsedTimer>
#include <QJsonArray>
#include <QRegularExpression>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<BatchEmbed> requestFrom(const Arguments& arguments)
{
    const QString shard = arguments.has(u"shard"_s) ? arguments.value(u"shard"_s) : u"0/1"_s;
    const auto match = QRegularExpression(uR"(^(\d{1,6})/(\d{1,6})$)"_s).match(shard);
    const int index = match.captured(1).toInt();
    const int count = match.captured(2).toInt();
    if (count == 0 || index > count) {
        return misuse("--shard takes I/N, with I from 0 to N - 1 or from 1 to N, not \"%1\".",
                      shard);
    }
    Settings none;
    TRY_ASSIGN(const EncoderChoice& encoder, arguments.encoder({}, none));
    return BatchEmbed{
        arguments.operand(), encoder, {index % count, count}, arguments.value(u"out"_s)};
}

Result<> printEstimates(const BatchEmbed& request, const Arguments& arguments)
{
    for (const QString& option : {u"encoder"_s, u"set"_s, u"shard"_s, u"out"_s}) {
        if (arguments.has(option)) {
            return misuse("--%1 has no effect with --estimate.", option);
        }
    }
    Console console;
    FileHashes hashes;
    TRY_ASSIGN(const Scan scan, scanFolder(normalPath(request.folder), console.job()));
    TRY_ASSIGN(const auto offers,
               offerEncoders(request.encoder, scan.images, hashes, console.job()));
    QJsonObject json;
    QStringList lines;
    for (const EncoderOffer& offer : offers) {
        json[offer.word] = QJsonObject{{u"encoder"_s, offer.encoder},
                                       {u"images"_s, offer.images},
                                       {u"seconds"_s, offer.seconds},
                                       {u"download_bytes"_s, offer.bytesToDownload}};
        lines << u"--encoder %1 (%2): %3."_s.arg(offer.word, offer.encoder, offer.describeCost());
    }
    arguments.has(u"json"_s) ? print(json) : print(lines.join(u'\n'));
    return {};
}

} // namespace

Result<> embedCommand(const QStringList& words)
{
    Arguments arguments(u"embed"_s, u"FOLDER"_s,
                        u"Computes the features of the images under FOLDER, and caches them."_s);
    arguments.addEncoderOptions(EncoderChoice().name);
    arguments.add(u"shard"_s, u"I/N"_s, u"Take only part I of N. Count from 0 or from 1."_s);
    arguments.add(u"out"_s, u"features.npy"_s,
                  u"Write the features in sorted path order, and the paths to features.csv."_s);
    arguments.add(u"estimate"_s, {},
                  u"Embed nothing, and say how long the encoders fast and best would take."_s);
    const auto proceed =
        arguments.parse(words, describeOptions(u"Options of the encoder"_s, encoderOptions()));
    if (!proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    QElapsedTimer clock;
    clock.start();
    TRY_ASSIGN(const auto request, requestFrom(arguments));
    if (arguments.has(u"estimate"_s)) {
        return printEstimates(request, arguments);
    }
    TRY_ASSIGN(const auto outcome, batchEmbed(request, Console().job()));
    const double seconds = static_cast<double>(clock.elapsed()) / 1000;
    const EmbedOutcome& embedded = outcome.embedded;
    QJsonObject json =
        reportFiles(embedded.items.size(), embedded.skipped, outcome.passedOver, outcome.root);
    printWarnings(outcome.warnings);
    if (arguments.has(u"json"_s)) {
        json[u"encoder"_s] = request.encoder.name;
        json[u"device"_s] = QString::fromUtf8(nameOf(request.encoder.device));
        json[u"precision"_s] = embedded.precision;
        json[u"embedded"_s] = embedded.computed;
        json[u"seconds"_s] = seconds;
        addKeys(json, outcome.preparation.toJson());
        json[u"warnings"_s] = QJsonArray::fromStringList(outcome.warnings);
        print(json);
    } else {
        print(u"Found %1: %2 embedded, %3 already in the cache, %4 skipped, in %5."_s.arg(
            countText(embedded.items.size() + embedded.skipped.size(), u"image"_s),
            countText(embedded.computed), countText(embedded.items.size() - embedded.computed),
            countText(embedded.skipped.size()), durationText(seconds)));
        for (const QString& line : {outcome.passedOver.text(), outcome.preparation.text()}) {
            if (!line.isEmpty()) {
                print(line);
            }
        }
    }
    return {};
}

} // namespace kindred
