#include "features/encoderchoice.h"

#include "base/errors.h"
#include "dataset/contenthash.h"
#include "dataset/decoding/decoder.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>
#include <QFileInfo>
#include <QMap>
#include <QRegularExpression>
#include <Qt>

#include <algorithm>
#include <array>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

struct Preset {
    QString name;
    /// Its name may be a folder's.
    HubModel source;
    qint64 bytes = 0;
    double gigaflops = 0;
    std::optional<int> block{};
    Pooling pooling = Pooling::Both;
};

const std::vector<Preset>& presets()
{
    static const HubModel vitBase{
        u"google/vit-base-patch16-224"_s, u"3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3"_s,
        "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d"};
    static const std::vector<Preset> known{
        {u"dinov2-small"_s,
         {u"facebook/dinov2-small"_s, u"ed25f3a31f01632728cabb09d1542f84ab7b0056"_s,
          "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
         88'000'000,
         12.2},
        {u"vit-b16-block6"_s, vitBase, 346'000'000, 15.2, 6, Pooling::ClassToken},
        {kWordEncoder,
         {u"google/siglip2-base-patch16-224"_s, u"75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"_s,
          "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"},
         1'505'000'000,
         35.4},
        {u"dinov2-base"_s,
         {u"facebook/dinov2-base"_s, u"f9e44c814b77203eaa57a6bdbbd535f21ede1415"_s,
          "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841"},
         346'000'000,
         46.3},
        {kClassifierEncoder, vitBase, 346'000'000, 32.7, 12, Pooling::ClassToken},
    };
    return known;
}

const QMap<QString, Pooling>& poolings()
{
    static const QMap<QString, Pooling> known{{u"class"_s, Pooling::ClassToken},
                                              {u"mean"_s, Pooling::PatchMean},
                                              {u"both"_s, Pooling::Both}};
    return known;
}

struct NetworkPreset {
    QLatin1StringView name;
    int side = 0;
};

/// In the order of `NetworkKind`, each with the size of its paper's images.
constexpr std::array<NetworkPreset, 3> kNetworks{
    {{"mlp"_L1, 28}, {"cnn"_L1, 32}, {"resnet50"_L1, 224}}};

Result<> checkOptionsApply(const EncoderChoice& choice)
{
    const std::vector<OptionSpec> own = encoderOptions(choice.name);
    for (const OptionSpec& option : encoderOptions()) {
        if (choice.settings.contains(option.name) &&
            !std::ranges::contains(own, option.name, &OptionSpec::name)) {
            return misuse(choice.name == kNoEncoder
                              ? "The option %1 is for a pretrained encoder, not for none."
                              : "The option %1 is for training on pixels: set the encoder to none.",
                          QString::fromStdString(option.name));
        }
    }
    return {};
}

Result<> checkDetail(const EncoderChoice& choice)
{
    const bool tiled = choice.tilesAcross() > 0;
    if (tiled && choice.detail == Detail::Whole) {
        return usageError(
            "The option tiles is for patches, and does nothing with the detail whole.");
    }
    if ((tiled || choice.detail == Detail::Patches) &&
        (choice.isImported() || choice.trainsNetwork())) {
        return misuse("Patches come from a frozen encoder, so there are none %1.",
                      choice.isImported() ? u"with features from a file"_s
                                          : u"when a network is trained"_s);
    }
    return {};
}

/// One name, or the two of a pair.
QStringList encodersIn(const QString& name)
{
    return name.count(u'+') == 1 && !QFileInfo(name).isDir() ? name.split(u'+') : QStringList{name};
}

Result<Preset> presetFor(const QString& name)
{
    if (const auto known = std::ranges::find(presets(), name, &Preset::name);
        known != presets().end()) {
        return *known;
    }
    if (name == kNoEncoder || isPretrainedSource(name)) {
        return Preset{name, {name}};
    }
    return misuse("Unknown encoder \"%1\": use %2, none, a Hugging Face name such as "
                  "facebook/dinov2-large, or an existing folder.",
                  name, encoderNames().join(u", "_s));
}

/// The option `precision`, or what KINDRED_PRECISION puts in the place of auto.
std::string precisionAskedIn(const Options& options)
{
    const std::string own = options.text("precision");
    const std::string usual = qEnvironmentVariable("KINDRED_PRECISION").toStdString();
    return own == "auto" && !usual.empty() ? usual : own;
}

/// x86 CPUs differ in whether int16 or bf16 is faster, but all run both. Those that share a cache
/// keep to the one that it began with, so that none embeds again what another has.
ResolvedEncoder followingCache(const ResolvedEncoder& fastest)
{
    const auto cached = [](const ResolvedEncoder& encoder) {
        return QFileInfo::exists(joinPath(cacheFolder(), u"features"_s, encoder.cacheKey().text()));
    };
    ResolvedEncoder other = fastest;
    other.precision = fastest.precision == Precision::Bf16 ? Precision::Int16 : Precision::Bf16;
    return fastest.device == Device::Cpu && hasAvx2() && !cached(fastest) && cached(other)
               ? other
               : fastest;
}

/// Downloads the weights if need be.
Result<PretrainedModel> modelNamed(const QString& name, const Options& options, const Job& job)
{
    TRY_ASSIGN(const Preset preset, presetFor(name));
    TRY_ASSIGN(auto pretrained, findPretrainedModel(preset.source, job));
    VitConfig& config = pretrained.config;
    config.block = options.integer("block").value_or(preset.block.value_or(config.depth));
    if (config.block > config.depth) {
        return misuse("%1 has only %2 blocks, so there is no block %3.", name,
                      QString::number(config.depth), QString::number(config.block));
    }
    config.tuned = options.integer("tune").value_or(0);
    if (config.tuned > config.block) {
        return misuse("Features are read after block %1, so %2 blocks cannot be tuned.",
                      QString::number(config.block), QString::number(config.tuned));
    }
    config.pooling =
        poolings().value(QString::fromStdString(options.text("pooling")), preset.pooling);
    if (pretrained.readsWords()) {
        if (config.block < config.depth || config.tuned > 0 || options.text("pooling") != "auto") {
            return misuse("%1 pools its last block by itself, so it takes none of the options "
                          "block, pooling and tune.",
                          name);
        }
        config.pooling = Pooling::ClassToken;
    }
    return pretrained;
}

} // namespace

bool EncoderChoice::trainsNetwork() const
{
    const auto options = Options::parse(encoderOptions(), settings);
    return name == kNoEncoder || (options && options->integer("tune").value_or(0) > 0);
}

int EncoderChoice::tilesAcross() const
{
    const auto options = Options::parse(encoderOptions(), settings);
    return options ? options->integer("tiles").value_or(0) : 0;
}

QStringList detailNames()
{
    return {u"auto"_s, u"whole"_s, u"patches"_s};
}

QString nameOf(Detail detail)
{
    return detailNames().at(std::to_underlying(detail));
}

std::optional<Detail> detailNamed(const QString& name)
{
    const qsizetype index = detailNames().indexOf(name);
    return index < 0 ? std::nullopt : std::optional(static_cast<Detail>(index));
}

QString nameOf(NetworkKind kind)
{
    return kNetworks.at(std::to_underlying(kind)).name;
}

std::optional<NetworkKind> networkNamed(const QString& name)
{
    const auto* found = std::ranges::find(kNetworks, name, &NetworkPreset::name);
    return found == kNetworks.end()
               ? std::nullopt
               : std::optional(static_cast<NetworkKind>(found - kNetworks.begin()));
}

QString nameOf(Pooling pooling)
{
    return poolings().key(pooling);
}

std::optional<Pooling> poolingNamed(const QString& name)
{
    return poolings().contains(name) ? std::optional(poolings()[name]) : std::nullopt;
}

Precision nearestPrecision(const QString& name, Device device)
{
    return choosePrecision(name.toStdString(), device).value_or(Precision::Fp32);
}

QString lastingName(const EncoderChoice& choice)
{
    QStringList names = encodersIn(choice.name);
    for (QString& name : names) {
        const bool local =
            name != kNoEncoder && !encoderNames().contains(name) && QFileInfo(name).isDir();
        name = local ? QDir(name).absolutePath() : name;
    }
    return choice.isImported() ? choice.name : names.join(u'+');
}

QString portableName(const EncoderChoice& choice)
{
    QStringList names = encodersIn(lastingName(choice));
    for (QString& name : names) {
        name = QDir::isAbsolutePath(name) ? QDir(name).dirName() : name;
    }
    return names.join(u'+');
}

QStringList encoderNames()
{
    QStringList names;
    std::ranges::transform(presets(), std::back_inserter(names), &Preset::name);
    return names;
}

QStringList usualEncoderNames()
{
    return encoderNames().first(2);
}

bool mayReadWords(const EncoderChoice& choice)
{
    return !choice.isImported() && !choice.trainsNetwork() &&
           std::ranges::any_of(encodersIn(choice.name), [](const QString& name) {
               return name == kWordEncoder || !encoderNames().contains(name);
           });
}

bool mayHaveClassifier(const EncoderChoice& choice)
{
    return !choice.isImported() && !choice.trainsNetwork() && encodersIn(choice.name).size() == 1 &&
           (choice.name.startsWith(kClassifierEncoder) || !encoderNames().contains(choice.name));
}

qint64 bytesToDownload(const QString& encoder)
{
    qint64 bytes = 0;
    for (const Preset& preset : presets()) {
        bytes += encodersIn(encoder).contains(preset.name) && !isDownloaded(preset.source)
                     ? preset.bytes
                     : 0;
    }
    return bytes;
}

double gigaflopsOf(const QString& encoder)
{
    double gigaflops = 0;
    for (const Preset& preset : presets()) {
        gigaflops += encodersIn(encoder).contains(preset.name) ? preset.gigaflops : 0;
    }
    return gigaflops;
}

std::vector<OptionSpec> encoderOptions(const QString& name)
{
    if (name == kNoEncoder) {
        return {OptionSpec::choice("network", {"mlp", "cnn", "resnet50"},
                                   "For the encoder none: the network to train on pixels."),
                OptionSpec::integer("size", kSketchSize, kLargestNetworkSide,
                                    "For the encoder none: the side that images are squashed to. "
                                    "auto is 28, 32 or 224, by the network.")};
    }
    return {
        OptionSpec::integer("block", 1, 100,
                            "The transformer block after which features are read."),
        OptionSpec::choice("pooling", {"auto", "class", "mean", "both"},
                           "The class token, the mean of the patches, or both."),
        OptionSpec::choice("precision", {"auto", "fp32", "bf16", "fp16", "int16", "int8"},
                           "The number format of the encoder's products. auto is the fastest of 16 "
                           "bits here, or on a CPU what the cache holds."),
        OptionSpec::integer("tune", 0, 100,
                            "How many of the encoder's last blocks to fine-tune. auto is none."),
        OptionSpec::integer("tiles", 1, 8,
                            "For finer patches: how many tiles span an image's shorter side. auto "
                            "cuts only long images."),
    };
}

std::vector<OptionSpec> encoderOptions()
{
    std::vector<OptionSpec> options = encoderOptions({});
    std::ranges::copy(encoderOptions(kNoEncoder), std::back_inserter(options));
    return options;
}

Result<> checkEncoder(const EncoderChoice& choice)
{
    TRY(checkDetail(choice));
    if (choice.isImported()) {
        return choice.settings.empty()
                   ? Result<>()
                   : misuse("The option %1 is for an encoder, and does nothing to features from a "
                            "file.",
                            QString::fromStdString(choice.settings.begin()->first));
    }
    const QStringList names = encodersIn(choice.name);
    for (const QString& name : names) {
        TRY(presetFor(name));
    }
    if (names.size() > 1 && (names.contains(kNoEncoder) || choice.trainsNetwork())) {
        return usageError("A pair is of two frozen encoders, so it takes neither none nor tune.");
    }
    TRY(checkOptionsApply(choice));
    TRY_ASSIGN(const Options& options, Options::parse(encoderOptions(), choice.settings));
    TRY(choosePrecision(precisionAskedIn(options), choice.device));
    return {};
}

Result<ResolvedEncoder> resolveEncoder(const EncoderChoice& choice, const Job& job)
{
    TRY(checkEncoder(choice));

    const Options options = *Options::parse(encoderOptions(), choice.settings);
    if (choice.name == kNoEncoder) {
        const NetworkKind kind = *networkNamed(QString::fromStdString(options.text("network")));
        const int usual = kNetworks.at(std::to_underlying(kind)).side;
        return ResolvedEncoder{{},
                               Precision::Fp32,
                               choice.device,
                               PixelNetwork{kind, options.integer("size").value_or(usual)},
                               choice.preparation};
    }
    const QStringList names = encodersIn(choice.name);
    TRY_ASSIGN(const PretrainedModel pretrained, modelNamed(names.first(), options, job));
    ResolvedEncoder encoder{
        pretrained,         *choosePrecision(precisionAskedIn(options), choice.device),
        choice.device,      {},
        choice.preparation, choice.tilesAcross()};
    if (precisionAskedIn(options) == "auto") {
        encoder = followingCache(encoder);
    }
    if (names.size() > 1) {
        TRY_ASSIGN(encoder.second,
                   modelNamed(names.last(), *Options::parse(encoderOptions(), {}), job));
    }
    return encoder;
}

} // namespace kindred
