#include "features/encoderchoice.h"

#include "base/errors.h"

#include <QDir>
#include <QMap>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Raise this when decoding or resizing changes the pixels that an encoder sees.
constexpr int kPreprocessingVersion = 1;

struct Preset {
    QString name;
    QString source;
    QByteArray sha256{};
    std::optional<int> block{};
    Pooling pooling = Pooling::Both;
};

const std::vector<Preset>& presets()
{
    static const std::vector<Preset> known{
        {u"dinov2-small"_s, u"facebook/dinov2-small"_s,
         "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
        {u"vit-b16-block6"_s, u"google/vit-base-patch16-224"_s,
         "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d", 6,
         Pooling::ClassToken},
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

Result<Preset> presetFor(const QString& name)
{
    if (const auto known = std::ranges::find(presets(), name, &Preset::name);
        known != presets().end()) {
        return *known;
    }
    if (isCheckpointSource(name)) {
        return Preset{name, name};
    }
    return misuse("Unknown encoder \"%1\": use %2, a Hugging Face name such as "
                  "facebook/dinov2-base, or an existing folder.",
                  name, encoderNames().join(u", "_s));
}

} // namespace

QString ResolvedEncoder::cacheKey() const
{
    const VitConfig& config = checkpoint.config;
    return u"%1-block%2of%3-%4-%5-pixels%6"_s.arg(QLatin1StringView(checkpoint.hash.left(24)))
        .arg(config.block)
        .arg(config.depth)
        .arg(nameOf(config.pooling), nameOf(precision))
        .arg(kPreprocessingVersion);
}

QString nameOf(Pooling pooling)
{
    return poolings().key(pooling);
}

std::optional<Pooling> poolingNamed(const QString& name)
{
    return poolings().contains(name) ? std::optional(poolings()[name]) : std::nullopt;
}

QString precisionIn(const QString& cacheKey)
{
    return cacheKey.section(u'-', 3, 3);
}

Precision nearestPrecision(const QString& name, Device device)
{
    return choosePrecision(name.toStdString(), device).value_or(Precision::Fp32);
}

QString lastingName(const EncoderChoice& choice)
{
    const bool local = !encoderNames().contains(choice.name) && QFileInfo(choice.name).isDir();
    return local ? QDir(choice.name).absolutePath() : choice.name;
}

QString portableName(const EncoderChoice& choice)
{
    const QString name = lastingName(choice);
    return QDir::isAbsolutePath(name) ? QDir(name).dirName() : name;
}

QStringList encoderNames()
{
    QStringList names;
    std::ranges::transform(presets(), std::back_inserter(names), &Preset::name);
    return names;
}

const std::vector<OptionSpec>& encoderOptions()
{
    static const std::vector<OptionSpec> options{
        OptionSpec::integer("block", 1, 100,
                            "The transformer block after which features are read."),
        OptionSpec::choice("pooling", {"auto", "class", "mean", "both"},
                           "The class token, the mean of the patches, or both."),
        OptionSpec::choice(
            "precision", {"auto", "fp32", "bf16", "fp16", "int16"},
            "The number format of the encoder's products. auto is the fastest here."),
    };
    return options;
}

Result<> checkEncoder(const EncoderChoice& choice)
{
    return presetFor(choice.name)
        .and_then([&](const Preset&) { return Options::parse(encoderOptions(), choice.settings); })
        .and_then([&](const Options& options) {
            return choosePrecision(options.text("precision"), choice.device);
        })
        .transform([](Precision) {});
}

Result<ResolvedEncoder> resolveEncoder(const EncoderChoice& choice, const Job& job)
{
    if (const auto sound = checkEncoder(choice); !sound) {
        return passOn(sound);
    }
    const Preset preset = *presetFor(choice.name);
    const Options options = *Options::parse(encoderOptions(), choice.settings);
    auto checkpoint = findCheckpoint(preset.source, preset.sha256, job);
    if (!checkpoint) {
        return passOn(checkpoint);
    }
    VitConfig& config = checkpoint->config;
    config.block = options.integer("block").value_or(preset.block.value_or(config.depth));
    if (config.block > config.depth) {
        return misuse("%1 has only %2 blocks, so there is no block %3.", choice.name,
                      QString::number(config.depth), QString::number(config.block));
    }
    config.pooling =
        poolings().value(QString::fromStdString(options.text("pooling")), preset.pooling);
    return ResolvedEncoder{*checkpoint, *choosePrecision(options.text("precision"), choice.device),
                           choice.device};
}

} // namespace kindred
