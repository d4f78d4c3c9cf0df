#include "features/checkpoint.h"

#include "base/errors.h"
#include "base/filelock.h"
#include "base/files.h"
#include "base/locations.h"
#include "features/download.h"
#include "features/safetensors.h"
#include "images/filehashes.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QThread>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxConfigBytes = 16 << 20;
constexpr auto kConfigFile = "config.json"_L1;
constexpr auto kWeightsFile = "model.safetensors"_L1;
constexpr auto kReceiptFile = "receipt"_L1;

/// Leaves the weights out.
Result<Checkpoint> readConfig(const QString& path)
{
    const auto bytes = readFile(path, kMaxConfigBytes);
    if (!bytes) {
        return fail("Cannot read %1: %2.", path, messageOf(bytes.error()));
    }
    const QJsonObject json = QJsonDocument::fromJson(*bytes).object();
    return configFrom(json, path).transform([&](const VitConfig& config) {
        QJsonObject description{{u"layer_norm_eps"_s, config.normEpsilon}};
        for (const auto key : {"model_type"_L1, "hidden_size"_L1, "num_hidden_layers"_L1,
                               "num_attention_heads"_L1, "patch_size"_L1}) {
            description[key] = json[key];
        }
        return Checkpoint{{}, {}, config, description};
    });
}

Checkpoint withWeights(Checkpoint checkpoint, const QString& path, const QByteArray& hash)
{
    checkpoint.weightsPath = path;
    checkpoint.hash = hash;
    return checkpoint;
}

Result<Checkpoint> inFolder(const QDir& folder, const Job& job)
{
    const auto config = readConfig(folder.filePath(kConfigFile));
    if (!config) {
        return passOn(config);
    }
    const QString weights = folder.filePath(kWeightsFile);
    return checkHeaderSize(weights)
        .and_then([&] { return sha256Of(weights, job); })
        .transform([&](const QByteArray& hash) { return withWeights(*config, weights, hash); });
}

Result<QByteArray> fetch(const QString& name, const QString& target, const QByteArray& sha256,
                         const Job& job)
{
    QString hub = qEnvironmentVariable("HF_ENDPOINT");
    if (hub.isEmpty()) {
        hub = u"https://huggingface.co"_s;
    }
    const QUrl url(joinPath(hub, name + u"/resolve/main/"_s + QFileInfo(target).fileName()));
    auto hash = download({url, target, sha256, qgetenv("HF_TOKEN").trimmed(), name}, job);
    if (!hash && hash.error().kind == Error::Kind::Failed) {
        hash.error().message += " Try again to resume, or name a folder with config.json and "
                                "model.safetensors as the encoder.";
    }
    return hash;
}

/// The weights' hash, size and times, written once a download is whole, so that later runs need not
/// hash them again.
QByteArray receiptFor(const QString& weights, const QByteArray& hash)
{
    const auto stamp = FileHashes::Stamp::of(weights);
    return hash + u" %1 %2 %3"_s.arg(stamp.size).arg(stamp.modified).arg(stamp.changed).toLatin1();
}

/// Empty unless the download is whole, and has stayed so.
std::optional<Checkpoint> downloaded(const QDir& folder, const QByteArray& sha256, const Job& job)
{
    const auto config = readConfig(folder.filePath(kConfigFile));
    const QString weights = folder.filePath(kWeightsFile);
    const QByteArray receipt =
        readFile(folder.filePath(kReceiptFile), kMaxConfigBytes).value_or(QByteArray());
    const QByteArray hash = sha256.isEmpty() ? receipt.split(' ').first() : sha256;
    if (!config || hash.isEmpty()) {
        return std::nullopt;
    }
    if (const QByteArray now = receiptFor(weights, hash); now != receipt) {
        if (sha256Of(weights, job).value_or("") != hash) {
            return std::nullopt;
        }
        // A cache that is read-only is checked each time.
        std::ignore = writeFile(folder.filePath(kReceiptFile), now);
    }
    return withWeights(*config, weights, hash);
}

Result<Checkpoint> fromHub(const QString& name, const QByteArray& sha256, const Job& job)
{
    const QDir folder(cacheFolder() + u"/models/"_s + name);

    if (const auto present = downloaded(folder, sha256, job)) {
        return *present;
    }
    if (!folder.mkpath(u"."_s)) {
        return fail(
            "Cannot create %1: %2. Make room, or set KINDRED_CACHE to a folder of your own.",
            folder.path(), qt_error_string());
    }
    FileLock lock(folder.filePath(u"lock"_s));
    while (!job.stop.stop_requested() && !lock.tryToTake().value_or(true)) {
        job.report({u"Waiting for another Kindred to download "_s + name});
        QThread::msleep(100);
    }
    if (job.stop.stop_requested()) {
        return stopped();
    }

    const QString configPath = folder.filePath(kConfigFile);
    if (!readConfig(configPath)) {
        if (const auto fetched = fetch(name, configPath, {}, job); !fetched) {
            return passOn(fetched);
        }
    }
    const auto config = readConfig(configPath);
    if (!config) {
        return passOn(config);
    }

    if (const auto present = downloaded(folder, sha256, job)) {
        return *present;
    }
    const QString weights = folder.filePath(kWeightsFile);
    const auto hash = fetch(name, weights, sha256, job);
    if (!hash) {
        return passOn(hash);
    }
    return writeFile(folder.filePath(kReceiptFile), receiptFor(weights, *hash)).transform([&] {
        return withWeights(*config, weights, *hash);
    });
}

} // namespace

Result<VitConfig> configFrom(const QJsonObject& description, const QString& path)
{
    const QString type = description["model_type"_L1].toString();
    if (type != "vit"_L1 && type != "dinov2"_L1) {
        return fail("%1 has model_type \"%2\". Kindred runs vit and dinov2 models.", path, type);
    }
    const bool dino = type == "dinov2"_L1;
    const int depth = description["num_hidden_layers"_L1].toInt();
    const VitConfig config{.family = dino ? VitFamily::Dinov2 : VitFamily::Vit,
                           .width = description["hidden_size"_L1].toInt(),
                           .depth = depth,
                           .heads = description["num_attention_heads"_L1].toInt(),
                           .patchSize = description["patch_size"_L1].toInt(),
                           .normEpsilon =
                               description["layer_norm_eps"_L1].toDouble(dino ? 1e-6 : 1e-12),
                           .block = depth};
    if (std::min({config.width, depth, config.heads, config.patchSize}) <= 0 ||
        config.width % config.heads != 0 || kEncoderInputSize % config.patchSize != 0 ||
        description["hidden_act"_L1].toString(u"gelu"_s) != "gelu"_L1) {
        return fail("%1 describes a model that Kindred cannot run: it needs GELU, a width that its "
                    "heads divide and a patch size that divides 224.",
                    path);
    }
    return config;
}

bool isCheckpointSource(const QString& source)
{
    static const QRegularExpression hubName(uR"(^\w[\w.-]*/\w[\w.-]*$)"_s);
    return QFileInfo(source).isDir() || hubName.match(source).hasMatch();
}

Result<Checkpoint> findCheckpoint(const QString& source, const QByteArray& sha256, const Job& job)
{
    return QFileInfo(source).isDir() ? inFolder(source, job) : fromHub(source, sha256, job);
}

} // namespace kindred
