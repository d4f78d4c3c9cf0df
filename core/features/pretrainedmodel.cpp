#include "features/pretrainedmodel.h"

#include "base/errors.h"
#include "features/download.h"
#include "features/safetensors.h"
#include "platform/files.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonParseError>
#include <QRegularExpression>
#include <Qt>

#include <cmath>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxConfigBytes = 16 << 20;
constexpr auto kMeanKey = "image_mean"_L1;
constexpr auto kDeviationKey = "image_std"_L1;

using Channels = std::array<float, 3>;

Result<QJsonObject> readObject(const QString& path)
{
    const auto bytes = readFile(path, kMaxConfigBytes);
    if (!bytes) {
        return fail("Cannot read %1: %2.", path, messageOf(bytes.error()));
    }
    QJsonParseError error;
    const QJsonDocument json = QJsonDocument::fromJson(*bytes, &error);
    if (!json.isObject()) {
        return fail("%1 is no JSON object: %2.", path, error.errorString());
    }
    return json.object();
}

/// One number stands for all three channels. What is no number becomes NaN.
Channels channelsIn(const QJsonValue& value, const Channels& usual)
{
    if (value.isUndefined() || value.isNull()) {
        return usual;
    }
    const QJsonArray list = value.isArray() ? value.toArray() : QJsonArray{value};
    const auto at = [&](qsizetype channel) {
        return static_cast<float>(list.at(list.size() == 1 ? 0 : channel).toDouble(NAN));
    };
    return {at(0), at(1), at(2)};
}

/// `json` has the keys of a preprocessor_config.json.
Result<Normalization> normalizationIn(const QJsonObject& json, VitFamily family,
                                      const QString& path)
{
    Normalization found{{0, 0, 0}, {1, 1, 1}};
    if (const Normalization usual = Normalization::usualFor(family);
        json["do_normalize"_L1].toBool(true)) {
        found = {channelsIn(json[kMeanKey], usual.mean),
                 channelsIn(json[kDeviationKey], usual.deviation)};
    }
    // The value that white has before it is normalized.
    const auto white = static_cast<float>(255 * (json["do_rescale"_L1].toBool(true)
                                                     ? json["rescale_factor"_L1].toDouble(1.0 / 255)
                                                     : 1));
    for (auto&& [mean, deviation] : std::views::zip(found.mean, found.deviation)) {
        mean /= white;
        deviation /= white;
        if (!std::isfinite(mean) || !std::isfinite(deviation) || deviation <= 0) {
            return fail("%1 needs three numbers as image_mean, and three above 0 as image_std.",
                        path);
        }
    }
    return found;
}

/// SigLIP's config.json has a part for each tower, and leaves out the values that are transformers'
/// defaults. This gives the image tower's keys as other families have them.
QJsonObject flattened(const QJsonObject& json)
{
    if (json["model_type"_L1] != "siglip"_L1) {
        return json;
    }
    QJsonObject flat = json["vision_config"_L1].toObject();
    for (const auto& [key, usual] : {std::pair{"hidden_size"_L1, 768},
                                     {"num_hidden_layers"_L1, 12},
                                     {"num_attention_heads"_L1, 12},
                                     {"patch_size"_L1, 16}}) {
        flat[key] = flat.value(key).toInt(usual);
    }
    flat["model_type"_L1] = json["model_type"_L1];
    return flat;
}

/// Leaves the weights out.
Result<PretrainedModel> readConfig(const QDir& folder)
{
    const QString path = folder.filePath(kConfigFile);
    const QString preprocessor = folder.filePath(kPreprocessorFile);
    TRY_ASSIGN(const QJsonObject whole, readObject(path));
    const QJsonObject json = flattened(whole);
    TRY_ASSIGN(auto config, configFrom(json, path));
    TRY_ASSIGN(const QJsonObject& keys,
               QFileInfo::exists(preprocessor) ? readObject(preprocessor) : QJsonObject());
    TRY_ASSIGN(const auto normalization, normalizationIn(keys, config.family, preprocessor));
    PretrainedModel pretrained{{}, {}, config, {{u"layer_norm_eps"_s, config.normEpsilon}}};
    for (const auto key : {"model_type"_L1, "hidden_size"_L1, "num_hidden_layers"_L1,
                           "num_attention_heads"_L1, "patch_size"_L1}) {
        pretrained.description[key] = json.value(key);
    }
    pretrained.textHeads = whole["text_config"_L1]["num_attention_heads"_L1].toInt(12);
    pretrained.useUsualNormalization();
    if (normalization != Normalization::usualFor(config.family)) {
        const auto& [mean, deviation] = *(pretrained.config.normalization = normalization);
        pretrained.description[kMeanKey] = QJsonArray{mean[0], mean[1], mean[2]};
        pretrained.description[kDeviationKey] =
            QJsonArray{deviation[0], deviation[1], deviation[2]};
    }
    return pretrained;
}

Result<ModelFiles> filesIn(const QDir& folder, const Job& job)
{
    const QString weights = folder.filePath(kWeightsFile);
    if (const QStringList others =
            folder.entryList({u"model*.safetensors*"_s, u"pytorch_model*.bin"_s}, QDir::Files);
        !QFileInfo::exists(weights) && !others.isEmpty()) {
        return fail("%1 has %2, but no model.safetensors. %3", folder.path(), others.first(),
                    kAboutOtherWeights);
    }
    TRY(checkHeaderSize(weights));
    TRY_ASSIGN(const QByteArray& hash, sha256Of(weights, job));
    return ModelFiles{folder.path(), hash};
}

} // namespace

void PretrainedModel::useUsualNormalization()
{
    config.normalization.reset();
    description.remove(kMeanKey);
    description.remove(kDeviationKey);
}

Result<TensorFile> openWeights(const PretrainedModel& pretrained)
{
    TRY_ASSIGN(TensorFile file, openSafetensors(pretrained.weightsPath));
    for (const auto& [name, tensor] : std::exchange(file.tensors, {})) {
        if (name.starts_with(pretrained.tensorPrefix)) {
            file.tensors[name.substr(pretrained.tensorPrefix.size())] = tensor;
        }
    }
    return file;
}

Result<VitConfig> configFrom(const QJsonObject& description, const QString& path)
{
    const QString type = description["model_type"_L1].toString();
    // In the order of `VitFamily`.
    const qsizetype family = QStringList{u"vit"_s, u"dinov2"_s, u"siglip"_s}.indexOf(type);
    if (family < 0) {
        return fail("%1 has model_type \"%2\". Kindred runs vit, dinov2 and siglip models.", path,
                    type);
    }
    const int depth = description["num_hidden_layers"_L1].toInt();
    VitConfig config{.family = static_cast<VitFamily>(family),
                     .width = description["hidden_size"_L1].toInt(),
                     .depth = depth,
                     .heads = description["num_attention_heads"_L1].toInt(),
                     .patchSize = description["patch_size"_L1].toInt(),
                     .normEpsilon =
                         description["layer_norm_eps"_L1].toDouble(type == "vit"_L1 ? 1e-12 : 1e-6),
                     .block = depth};
    if (std::min({config.width, depth, config.heads, config.patchSize}) <= 0 ||
        config.width % config.heads != 0 || kEncoderInputSize % config.patchSize != 0 ||
        !QStringList{u"gelu"_s,
                     config.family == VitFamily::Siglip ? u"gelu_pytorch_tanh"_s : u"gelu"_s}
             .contains(description["hidden_act"_L1].toString(u"gelu"_s))) {
        return fail("%1 describes a model that Kindred cannot run: it needs GELU, a width that its "
                    "heads divide and a patch size that divides 224.",
                    path);
    }
    TRY_ASSIGN(const Normalization& found, normalizationIn(description, config.family, path));
    if (found != Normalization::usualFor(config.family)) {
        config.normalization = found;
    }
    return config;
}

bool isPretrainedSource(const QString& source)
{
    static const QRegularExpression hubName(uR"(^\w[\w.-]*/\w[\w.-]*$)"_s);
    return QFileInfo(source).isDir() || hubName.match(source).hasMatch();
}

Result<PretrainedModel> findPretrainedModel(const HubModel& source, const Job& job)
{
    // Weights that could not be run are not worth a download or a hash.
    const auto checkConfig = [](const QString& folder) {
        return readConfig(folder).transform([](const PretrainedModel&) {});
    };
    TRY_ASSIGN(const auto files,
               QFileInfo(source.name).isDir()
                   ? checkConfig(source.name).and_then([&] { return filesIn(source.name, job); })
                   : fetchFromHub(source, checkConfig, job));
    TRY_ASSIGN(PretrainedModel pretrained, readConfig(files.folder));
    if (pretrained.readsWords() && !QFileInfo(source.name).isDir()) {
        TRY(fetchTokenizer(source, job));
    }
    pretrained.weightsPath = QDir(files.folder).filePath(kWeightsFile);
    pretrained.hash = files.weightsHash;
    return pretrained;
}

} // namespace kindred
