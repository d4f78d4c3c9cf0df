// The sizes of a resolved encoder, and the names of its outputs in the cache.

#include "features/encoderchoice.h"

#include "dataset/contenthash.h"
#include "dataset/decoding/decoder.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString normalizationKey(const VitConfig& config)
{
    const auto& own = config.normalization;
    return own ? QString::fromLatin1(
                     contentHash(std::as_bytes(std::span(&*own, 1))).toHex().left(12))
               : QString();
}

QString preparationKey(const Preparation& preparation)
{
    QString key;
    if (preparation.crop != Crop()) {
        key += u'-' + preparation.crop.text().remove(u'%').remove(u'=').remove(u',');
    }
    if (const QList<int>& bands = preparation.rendering.bands; !bands.isEmpty()) {
        key += u"-bands"_s + bandsText(bands).replace(u',', u'_');
    }
    return key;
}

FeatureKey vitKey(const ResolvedEncoder& encoder, int block, const QString& output)
{
    const PretrainedModel& pretrained = encoder.pretrained;
    return {u"%1-block%2of%3-%4"_s.arg(QLatin1StringView(pretrained.hash.left(24)),
                                       QString::number(block),
                                       QString::number(pretrained.config.depth), output),
            QString::fromUtf8(nameOf(encoder.precision)), kDecoderVersion,
            normalizationKey(pretrained.config), preparationKey(encoder.preparation)};
}

FeatureKey pixelsKey(const ResolvedEncoder& encoder, int side)
{
    return {u"none-side%1-rgb"_s.arg(side),
            u"fp32"_s,
            kDecoderVersion,
            {},
            preparationKey(encoder.preparation)};
}

} // namespace

ResolvedEncoder ResolvedEncoder::firstAlone() const
{
    ResolvedEncoder alone = *this;
    alone.second.reset();
    return alone;
}

ResolvedEncoder ResolvedEncoder::secondAlone() const
{
    ResolvedEncoder alone = firstAlone();
    alone.pretrained = second.value();
    return alone;
}

int ResolvedEncoder::featureSize() const
{
    return pixels ? 3 * kSketchSize * kSketchSize
                  : pretrained.config.featureSize() + (second ? second->config.featureSize() : 0);
}

int ResolvedEncoder::inputSize() const
{
    const VitConfig& config = pretrained.config;
    if (pixels) {
        return 3 * pixels->side * pixels->side;
    }
    return config.tuned > 0 ? config.tokens() * config.width : 0;
}

FeatureKey ResolvedEncoder::inputsKey() const
{
    const VitConfig& config = pretrained.config;
    return pixels ? pixelsKey(*this, pixels->side)
                  : vitKey(*this, config.block - config.tuned, u"tokens"_s);
}

FeatureKey ResolvedEncoder::patchesKey() const
{
    return vitKey(*this, pretrained.config.patchBlock(),
                  tilesAcross == 0 ? u"patches"_s : u"tiles%1"_s.arg(tilesAcross));
}

FeatureKey ResolvedEncoder::cacheKey() const
{
    const VitConfig& config = pretrained.config;
    FeatureKey key = pixels ? pixelsKey(*this, kSketchSize)
                            : vitKey(*this, config.block, nameOf(config.pooling));
    if (second) {
        const FeatureKey other =
            vitKey(secondAlone(), second->config.block, nameOf(second->config.pooling));
        key.model += u"-and-"_s + other.model + other.normalization;
    }
    return key;
}

} // namespace kindred
