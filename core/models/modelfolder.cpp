#include "models/modelfolder.h"

#include "base/errors.h"
#include "dataset/filehashes.h"
#include "features/download.h"
#include "features/safetensors.h"
#include "models/onnxmodel.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "project/runformat.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonParseError>
#include <Qt>

#include <array>
#include <format>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kFormatVersion = 5;
constexpr qint64 kMaxJsonBytes = 16 << 20;
constexpr qsizetype kHashBytes = 32;
constexpr qsizetype kFingerprintBytes = 8;
constexpr auto kJsonFile = "model.json"_L1;
constexpr auto kTensorFile = "model.safetensors"_L1;
constexpr auto kSecondPrefix = "second.";
constexpr auto kOnnxFile = "model.onnx"_L1;
constexpr auto kPipelineFile = "pipeline.onnx"_L1;
/// In the order of `Layer::Kind`.
constexpr std::array kLayerNames{
    "normalize"_L1,   "add"_L1,         "linear"_L1,    "scale"_L1,    "relu"_L1,
    "append"_L1,      "distances"_L1,   "planes"_L1,    "convolve"_L1, "max_pool"_L1,
    "plane_means"_L1, "flatten"_L1,     "keep"_L1,      "swap"_L1,     "sum"_L1,
    "tokens"_L1,      "layer_norm"_L1,  "attention"_L1, "gelu"_L1,     "swiglu"_L1,
    "pool_tokens"_L1, "log_sum_exp"_L1, "length"_L1,    "sharpen"_L1};

void put(Weights& tensors, const std::string& name, const Matrix& matrix)
{
    if (!matrix.values.empty()) {
        tensors[name] = {
            "F32", {matrix.rows, matrix.cols}, std::as_bytes(std::span(matrix.values))};
    }
}

/// Empty if it is absent or no matrix of floats.
Matrix take(const Weights& tensors, const std::string& name)
{
    const auto found = tensors.find(name);
    if (found == tensors.end() || found->second.type != "F32" || found->second.shape.size() != 2) {
        return {};
    }
    const StoredTensor& tensor = found->second;
    return matrixFromBytes(tensor.shape[0], tensor.shape[1], tensor.bytes);
}

QJsonArray describeLayers(const Model& model)
{
    QJsonArray layers;
    for (const Layer& layer : model) {
        layers << QJsonObject{{u"kind"_s, kLayerNames.at(std::to_underlying(layer.kind))},
                              {u"parts"_s, layer.parts}};
    }
    return layers;
}

void putLayers(Weights& tensors, const std::string& name, const Model& model)
{
    for (std::size_t i = 0; i < model.size(); ++i) {
        put(tensors, std::format("{}.{}.weight", name, i), model[i].weight);
        put(tensors, std::format("{}.{}.bias", name, i), model[i].bias);
    }
}

/// The oldest format whose readers give this model's scores.
int formatFor(const SavedModel& model)
{
    if (std::ranges::contains(model.head, Layer::Kind::LogSumExp, &Layer::kind)) {
        return 5;
    }
    if (!model.sort.classes.isEmpty() || model.second) {
        return 4;
    }
    if (!model.patches.empty() || model.encoder.config.family == VitFamily::Siglip) {
        return 3;
    }
    const auto& [range, bands] = model.settings.encoder.preparation.rendering;
    return (range && !range->white()) || !bands.isEmpty() || model.encoder.config.normalization ? 2
                                                                                                : 1;
}

QJsonObject keysOfEncoder(const PretrainedModel& encoder)
{
    return {{u"encoder_hash"_s, QString::fromLatin1(encoder.hash)},
            {u"encoder_config"_s, encoder.description},
            {u"block"_s, encoder.config.block},
            {u"tuned_blocks"_s, encoder.config.tuned},
            {u"pooling"_s, nameOf(encoder.config.pooling)}};
}

/// All that decides a score or a verdict, besides tensors.
QJsonObject definitionOf(const SavedModel& model)
{
    QJsonObject json{{u"format_version"_s, formatFor(model)},
                     {u"task"_s, nameOf(model.settings.task)},
                     {u"input_size"_s, model.shape().side()},
                     {u"network"_s, model.pixels ? nameOf(model.pixels->kind) : QJsonValue()},
                     {u"precision"_s, model.precision},
                     {u"layers"_s, describeLayers(model.head)}};
    json[u"guard"_s] = describeLayers(model.guard);
    if (!model.sort.classes.isEmpty()) {
        QJsonArray names;
        std::ranges::transform(model.sort.classes, std::back_inserter(names), &ClassResult::name);
        json[u"task"_s] = u"sort"_s;
        json[u"method"_s] = u"sort"_s;
        json[u"classes"_s] = names;
        json[u"overlap"_s] = model.sort.overlap;
    }
    if (!model.patches.empty()) {
        json[u"patches"_s] = QJsonObject{{u"layers"_s, describeLayers(model.patches.layers)},
                                         {u"top"_s, model.patches.top},
                                         {u"join"_s, describeLayers(model.patches.join)}};
        json[u"encoder_options"_s] = toJson(model.settings)["encoder_options"_L1];
    }
    if (model.flagsOddImages) {
        json[u"false_flags"_s] = model.settings.falseFlags;
        json[u"reference_grouped_by"_s] = model.referenceGroupedBy;
    }
    const QJsonObject preparation = model.settings.encoder.preparation.toJson();
    for (const QString& key : preparation.keys()) {
        json[key] = preparation[key];
    }
    const QJsonObject ofEncoder = keysOfEncoder(model.encoder);
    for (const QString& key : ofEncoder.keys()) {
        json[key] = model.pixels ? QJsonValue() : ofEncoder[key];
    }
    if (model.second) {
        json[u"second_encoder"_s] = keysOfEncoder(*model.second);
    }
    return json;
}

QJsonObject describe(const SavedModel& model, const VitLayers& encoder)
{
    QJsonObject json = toJson(model.settings);
    json.remove("device"_L1);
    const QJsonObject definition = definitionOf(model);
    for (const QString& key : definition.keys()) {
        json[key] = definition[key];
    }
    const auto rounded = [](const std::vector<float>& values) {
        QJsonArray array;
        for (const float value : values) {
            array << QString::number(value, 'g', 7).toDouble();
        }
        return array;
    };
    json[u"kindred_version"_s] = QCoreApplication::applicationVersion();
    json[u"threshold"_s] = model.threshold;
    json[u"examples"_s] = model.examples;
    if (!model.sort.classes.isEmpty()) {
        QJsonArray thresholds;
        std::ranges::transform(model.sort.classes, std::back_inserter(thresholds),
                               &ClassResult::threshold);
        json[u"thresholds"_s] = thresholds;
    }
    json[u"preprocessing"_s] =
        QJsonObject{{u"colour"_s, u"sRGB, upright, with transparent parts on grey 128"_s},
                    {u"resize"_s, u"squash"_s},
                    {u"filter"_s, u"bicubic"_s},
                    {u"range"_s, QJsonArray{0, 1}},
                    {u"mean_in_graph"_s, rounded(encoder.mean.values)},
                    {u"std_in_graph"_s, rounded(encoder.deviation.values)}};
    if (model.settings.task == Task::Drift) {
        json[u"reference_scores"_s] = rounded(model.referenceScores);
    }
    return json;
}

Result<> writeTensors(const QString& path, const SavedModel& model, const Weights& pretrained,
                      const Weights& ofSecond)
{
    Weights tensors = encoderWeights(model.encoder.config, pretrained);
    for (const auto& [name, tensor] :
         model.second ? encoderWeights(model.second->config, ofSecond) : Weights()) {
        tensors[kSecondPrefix + name] = tensor;
    }
    putLayers(tensors, "head", model.head);
    putLayers(tensors, "guard", model.guard);
    putLayers(tensors, "patch", model.patches.layers);
    putLayers(tensors, "join", model.patches.join);
    put(tensors, "reference.heats", model.patches.ofReference);
    put(tensors, "reference.features", model.reference);
    const Matrix groups{std::ssize(model.referenceGroups),
                        1,
                        {model.referenceGroups.begin(), model.referenceGroups.end()}};
    put(tensors, "reference.groups", groups);
    const QByteArray fingerprints = model.referenceFingerprints.join();
    if (!fingerprints.isEmpty()) {
        tensors["reference.fingerprints"] = {
            "U8",
            {model.referenceFingerprints.size(), kFingerprintBytes},
            std::as_bytes(std::span(fingerprints))};
    }
    // The checksum of this file covers the definition, and model.json must agree with it.
    const QByteArray definition = QJsonDocument(definitionOf(model)).toJson(QJsonDocument::Compact);
    return writeSafetensors(
        path, tensors, {{u"format"_s, u"pt"_s}, {u"kindred"_s, QString::fromUtf8(definition)}});
}

/// For transformers, and byte for byte: it tells 1.0 from 1, which Qt's JSON does not.
Result<> copyConfig(const PretrainedModel& encoder, const QString& folder)
{
    const QDir source = QFileInfo(encoder.weightsPath).dir();
    const auto copy = [&](const QString& name) {
        return readFile(source.filePath(name), kMaxJsonBytes)
            .and_then(
                [&](const QByteArray& bytes) { return writeFile(joinPath(folder, name), bytes); });
    };
    TRY(copy(kConfigFile));
    return encoder.config.normalization ? copy(kPreprocessorFile) : Result<>();
}

Result<> writeJson(const QString& folder, QJsonObject json, const Job& job)
{
    QJsonObject checksums;
    for (const QString name : {kOnnxFile, kPipelineFile, kTensorFile}) {
        TRY_ASSIGN(const auto hash, sha256Of(joinPath(folder, name), job));
        checksums[name] = QString::fromLatin1(hash);
    }
    json[u"sha256"_s] = checksums;
    return writeFile(joinPath(folder, kJsonFile), QJsonDocument(json).toJson());
}

std::unexpected<Error> damaged(const QString& path, const QString& how)
{
    return fail("%1 is damaged: %2. Copy or export the model again.", path, how);
}

Result<QJsonObject> readJson(const QString& folder)
{
    const QString path = joinPath(folder, kJsonFile);
    if (!QFileInfo(folder).isDir()) {
        return fail(QFileInfo::exists(folder) ? "%1 is a file. Name the model's whole folder."
                                              : "The model %1 does not exist.",
                    folder);
    }
    if (!QFileInfo::exists(path)) {
        return fail("%1 is not a Kindred model: it has no model.json.", folder);
    }
    const auto bytes = readFile(path, kMaxJsonBytes);
    if (!bytes) {
        return fail("Cannot read %1: %2.", path, messageOf(bytes.error()));
    }
    QJsonParseError error;
    QJsonObject json = QJsonDocument::fromJson(*bytes, &error).object();
    const double version = json.value("format_version"_L1).toDouble();
    if (version > kFormatVersion) {
        return fail("%1 has format_version %2, from a newer Kindred. This one reads up to %3: "
                    "update it to use the model.",
                    path, QString::number(version), QString::number(kFormatVersion));
    }
    if (version < 1) {
        return damaged(path, error.error == QJsonParseError::NoError ? u"it has no format_version"_s
                                                                     : error.errorString());
    }
    if (const double threshold = json.value("threshold"_L1).toDouble(-1);
        threshold < 0 || threshold > 1) {
        return damaged(path, u"its threshold is not a number from 0 to 1"_s);
    }
    return json;
}

Result<> checkFiles(const QString& folder, const QJsonObject& json, const Job& job)
{
    for (const QString name : {kTensorFile, kOnnxFile, kPipelineFile}) {
        const QString path = joinPath(folder, name);
        // Kindred itself does not need the graphs.
        if (name != kTensorFile && !QFileInfo::exists(path)) {
            continue;
        }
        if (!QFileInfo(path).isFile()) {
            return fail("%1 is missing. Copy or export the model again.", path);
        }
        TRY_ASSIGN(const auto hash, sha256Of(path, job));
        if (json["sha256"_L1][name].toString() != QLatin1StringView(hash)) {
            return damaged(path, u"its checksum is not the one in model.json"_s);
        }
    }
    return {};
}

/// `json` has the `keysOfEncoder`.
Result<PretrainedModel> pretrainedIn(const QString& folder, const QJsonObject& json)
{
    const QString path = joinPath(folder, kJsonFile);
    const QJsonObject description = json["encoder_config"_L1].toObject();
    TRY_ASSIGN(VitConfig config, configFrom(description, path));
    const auto pooling = poolingNamed(json["pooling"_L1].toString());
    const QByteArray hash = QByteArray::fromHex(json["encoder_hash"_L1].toString().toLatin1());
    config.block = json["block"_L1].toInt();
    config.tuned = json["tuned_blocks"_L1].toInt();
    if (!pooling || config.block < 1 || config.block > config.depth || config.tuned < 0 ||
        config.tuned > config.block || hash.size() != kHashBytes) {
        return damaged(path, u"its encoder's block, pooling or hash is impossible"_s);
    }
    config.pooling = *pooling;
    return PretrainedModel{joinPath(folder, kTensorFile), hash.toHex(), config, description};
}

Result<ResolvedEncoder> encoderIn(const QString& folder, const QJsonObject& json)
{
    const QString path = joinPath(folder, kJsonFile);
    if (const auto kind = networkNamed(json["network"_L1].toString())) {
        const int side = json["input_size"_L1].toInt();
        if (side < kSketchSize || side > kLargestNetworkSide) {
            return damaged(path, u"its input_size is impossible"_s);
        }
        return ResolvedEncoder{.pretrained = {}, .pixels = PixelNetwork{*kind, side}};
    }
    ResolvedEncoder encoder;
    TRY_ASSIGN(encoder.pretrained, pretrainedIn(folder, json));
    if (json.contains("second_encoder"_L1)) {
        TRY_ASSIGN(PretrainedModel second,
                   pretrainedIn(folder, json["second_encoder"_L1].toObject()));
        second.tensorPrefix = kSecondPrefix;
        encoder.second = second;
    }
    return encoder;
}

/// Empty if a layer is unknown.
Model layersIn(const QJsonValue& list, const std::string& name, const Weights& tensors)
{
    Model head;
    for (const auto& entry : list.toArray()) {
        const QJsonObject layer = entry.toObject();
        const auto* kind = std::ranges::find(kLayerNames, layer["kind"_L1].toString());
        if (kind == kLayerNames.end()) {
            return {};
        }
        head.push_back({static_cast<Layer::Kind>(kind - kLayerNames.begin()),
                        layer["parts"_L1].toInt(),
                        take(tensors, std::format("{}.{}.weight", name, head.size())),
                        take(tensors, std::format("{}.{}.bias", name, head.size()))});
    }
    return head;
}

bool gives(std::int64_t outputs, const Model& layers, std::int64_t inputs)
{
    const auto trial = applyModel(layers, Matrix::zeros(1, inputs), Device::Cpu);
    return !layers.empty() && trial && std::ssize(trial->values) == outputs;
}

GroupIds groupsIn(const Weights& tensors)
{
    constexpr float kLargest = 1 << 24;
    GroupIds groups;
    for (const float value : take(tensors, "reference.groups").values) {
        groups.push_back(value >= 0 && value < kLargest ? static_cast<std::int32_t>(value) : 0);
    }
    return groups;
}

QByteArrayList fingerprintsIn(const Weights& tensors)
{
    const auto rowsOf = [&](const std::string& name, qsizetype width) {
        const QByteArrayView bytes =
            tensors.contains(name) ? tensors.at(name).bytes : QByteArrayView();
        QByteArrayList rows;
        for (qsizetype at = 0; at + width <= bytes.size(); at += width) {
            rows << bytes.sliced(at, width).toByteArray();
        }
        return rows;
    };
    QByteArrayList fingerprints = rowsOf("reference.fingerprints", kFingerprintBytes);
    // A model from Kindred 0.1.0 holds whole hashes.
    std::ranges::transform(rowsOf("reference.hashes", kHashBytes), std::back_inserter(fingerprints),
                           fingerprintOf, ContentHash::fromBytes);
    return fingerprints;
}

/// Empty if the model has none.
Result<PatchModel> patchesIn(const QJsonValue& json, const Weights& tensors,
                             const SavedModel& model)
{
    if (!json.isObject()) {
        return PatchModel();
    }
    PatchModel patches{layersIn(json["layers"_L1], "patch", tensors), json["top"_L1].toInt(),
                       layersIn(json["join"_L1], "join", tensors),
                       take(tensors, "reference.heats")};
    const bool drift = model.settings.task == Task::Drift;
    const qsizetype outputs = model.outputs();
    if (model.shape().inputSize() > 0 || patches.top < 1 || patches.classes() != outputs ||
        !gives(outputs, patches.layers, model.shape().patchShape().width) ||
        !gives(outputs, patches.join, drift ? 4 : 2 * outputs) ||
        drift == patches.ofReference.values.empty()) {
        return damaged(joinPath(model.folder, kTensorFile),
                       u"its layers do not lead from patches to a score"_s);
    }
    return patches;
}

Task taskIn(const QJsonObject& json)
{
    return json["task"_L1] == nameOf(Task::Drift) ? Task::Drift : Task::Find;
}

Result<SortResult> classesIn(const QJsonObject& json, const QString& folder)
{
    SortResult sort{.overlap = json["overlap"_L1].toBool()};
    for (const QString& name : json["classes"_L1].toVariant().toStringList()) {
        const double threshold = json["thresholds"_L1][sort.classes.size()].toDouble(-1);
        if (threshold < 0 || threshold > 1 || taskIn(json) == Task::Drift) {
            return damaged(joinPath(folder, kJsonFile),
                           u"each of its classes needs a threshold from 0 to 1"_s);
        }
        sort.classes << ClassResult{name, 0, threshold, threshold};
    }
    return sort;
}

/// Empty if it cannot be read.
QJsonObject peekAtModel(const QString& folder)
{
    return QJsonDocument::fromJson(
               readFile(joinPath(folder, kJsonFile), kMaxJsonBytes).value_or(""))
        .object();
}

Result<SavedModel> assemble(const QString& folder, const QJsonObject& json, const TensorFile& file)
{
    const QJsonObject definition =
        QJsonDocument::fromJson(file.metadata["kindred"_L1].toString().toUtf8()).object();
    for (const QString& key : definition.keys()) {
        if (json[key] != definition[key]) {
            return damaged(joinPath(folder, kJsonFile),
                           u"its \"%1\" is not the one in model.safetensors"_s.arg(key));
        }
    }
    TRY_ASSIGN(const ResolvedEncoder& encoder, encoderIn(folder, json));
    SavedModel model{.settings = settingsFrom(json, taskIn(json)),
                     .encoder = encoder.pretrained,
                     .precision = json["precision"_L1].toString(),
                     .head = layersIn(json["layers"_L1], "head", file.tensors),
                     .threshold = json["threshold"_L1].toDouble(),
                     .examples = json["examples"_L1].toInteger(),
                     .pixels = encoder.pixels,
                     .reference = take(file.tensors, "reference.features"),
                     .referenceGroups = groupsIn(file.tensors),
                     .referenceGroupedBy = json["reference_grouped_by"_L1].toString(),
                     .flagsOddImages = json.contains("false_flags"_L1),
                     .guard = layersIn(json["guard"_L1], "guard", file.tensors),
                     .second = encoder.second,
                     .folder = folder,
                     .id = json["sha256"_L1][kTensorFile].toString()};
    model.referenceFingerprints = fingerprintsIn(file.tensors);
    for (const QJsonValue score : json["reference_scores"_L1].toArray()) {
        model.referenceScores.push_back(static_cast<float>(score.toDouble()));
    }
    TRY_ASSIGN(model.sort, classesIn(json, folder));
    const int inputs = encoder.modelInputSize();
    if (!gives(model.outputs(), model.head, inputs) ||
        (!model.guard.empty() && !gives(1, model.guard, inputs))) {
        return damaged(joinPath(folder, kTensorFile),
                       u"its layers do not lead from features to a score"_s);
    }
    TRY_ASSIGN(model.patches, patchesIn(json["patches"_L1], file.tensors, model));
    return model;
}

} // namespace

QByteArray fingerprintOf(const ContentHash& hash)
{
    return contentHash("kindred reference " + hash.toByteArray())
        .toByteArray()
        .first(kFingerprintBytes);
}

Result<> writeModel(const QString& folder, const SavedModel& model, const Job& job)
{
    job.report({u"Writing the model"_s});
    TRY_ASSIGN(const auto file,
               model.pixels ? TensorFile() : openSafetensors(model.encoder.weightsPath));
    TRY_ASSIGN(const auto layers,
               model.pixels ? VitLayers{.mean = {1, 3, {0, 0, 0}}, .deviation = {1, 3, {1, 1, 1}}}
                            : readVitLayers(model.encoder.config, file.tensors));
    TRY_ASSIGN(const auto secondFile, model.second ? openWeights(*model.second) : TensorFile());
    TRY_ASSIGN(const auto secondLayers,
               model.second ? readVitLayers(model.second->config, secondFile.tensors)
                            : VitLayers());
    const auto writeGraph = [&](const QString& name, OnnxInput input) {
        return onnxModel(model, {layers, secondLayers}, input)
            .and_then([&](const std::string& bytes) {
                return writePieces(joinPath(folder, name), {bytes});
            });
    };
    TRY(writeGraph(kOnnxFile, OnnxInput::Pixels));
    TRY(writeGraph(kPipelineFile, OnnxInput::Image));
    TRY(writeTensors(joinPath(folder, kTensorFile), model, file.tensors, secondFile.tensors));
    if (!model.pixels) {
        TRY(copyConfig(model.encoder, folder));
    }
    return writeJson(folder, describe(model, layers), job);
}

Result<SavedModel> readModel(const QString& folder, const Job& job)
{
    const QString root = normalPath(folder);
    TRY_ASSIGN(const QJsonObject& json, readJson(root));
    TRY(checkHeaderSize(joinPath(root, kTensorFile)));
    TRY(checkFiles(root, json, job));
    TRY_ASSIGN(const TensorFile& file, openSafetensors(joinPath(root, kTensorFile)));
    return assemble(root, json, file);
}

std::optional<Task> taskOfModel(const QString& folder)
{
    const QJsonObject json = peekAtModel(folder);
    return json.contains("kindred_version"_L1) ? std::optional(taskIn(json)) : std::nullopt;
}

QStringList classesOfModel(const QString& folder)
{
    return peekAtModel(folder).value("classes"_L1).toVariant().toStringList();
}

} // namespace kindred
