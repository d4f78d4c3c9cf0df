#pragma once

#include "compute/device.h"
#include "compute/methods/networkwork.h"
#include "compute/methods/options.h"
#include "dataset/preparation.h"
#include "features/pretrainedmodel.h"

#include <QStringList>

namespace kindred {

/// A network is then trained on pixels.
constexpr QLatin1StringView kNoEncoder("none");

/// The encoder that a user asked for.
struct EncoderChoice {
    /// One of `encoderNames()`, `kNoEncoder`, a Hugging Face name or a folder.
    QString name = QStringLiteral("dinov2-small");
    /// Values for `encoderOptions()`.
    Settings settings{};
    Device device = Device::Cpu;
    Preparation preparation{};

    /// Whether a run trains a network, on pixels or the encoder's last blocks, and not just a head.
    bool trainsNetwork() const;
    bool operator==(const EncoderChoice&) const = default;
};

constexpr int kLargestNetworkSide = 256;

struct PixelNetwork {
    NetworkKind kind = NetworkKind::Mlp;
    int side = 0;
};

/// A choice with everything worked out, and its weights on this machine.
struct ResolvedEncoder {
    PretrainedModel pretrained;
    Precision precision = Precision::Fp32;
    Device device = Device::Cpu;

    /// In place of the checkpoint, where there is no encoder. The features are then a small sketch.
    std::optional<PixelNetwork> pixels{};
    Preparation preparation{};

    /// The features are this many vectors side by side.
    int parts() const { return pixels ? 1 : pretrained.config.parts(); }
    int featureSize() const;
    /// Of what a network reads of an image: its pixels or tokens. 0 if no network is trained.
    int inputSize() const;
    /// Of what a model reads: the one or the other.
    int modelInputSize() const { return inputSize() > 0 ? inputSize() : featureSize(); }
    /// Of the square that an image is squashed to.
    int side() const { return pixels ? pixels->side : kEncoderInputSize; }

    /// Each names all that decides an image's features or inputs, apart from the image and the
    /// value range.
    QString cacheKey() const;
    QString inputsKey() const;
};

/// "class", "mean" or "both".
QString nameOf(Pooling pooling);
std::optional<Pooling> poolingNamed(const QString& name);

/// "mlp", "cnn" or "resnet50".
QString nameOf(NetworkKind kind);
std::optional<NetworkKind> networkNamed(const QString& name);

/// The precision's name in a `cacheKey()`.
QString precisionIn(const QString& cacheKey);
/// The part of a `cacheKey()` for means and deviations. Empty where they are the usual ones.
QString normalizationIn(const QString& cacheKey);
/// The named precision if `device` has it, else fp32, which is the nearest to all others.
Precision nearestPrecision(const QString& name, Device device);

/// The encoder's name as it is meant from any folder: a local one becomes absolute.
QString lastingName(const EncoderChoice& choice);
/// The name for other people: a local one loses its path.
QString portableName(const EncoderChoice& choice);

/// The pretrained ones.
QStringList encoderNames();
/// Those of all encoders, or those that apply to the named one.
std::vector<OptionSpec> encoderOptions();
std::vector<OptionSpec> encoderOptions(const QString& name);

/// Finds the mistakes that show without the weights.
Result<> checkEncoder(const EncoderChoice& choice);

/// Downloads the weights if need be.
Result<ResolvedEncoder> resolveEncoder(const EncoderChoice& choice, const Job& job);

} // namespace kindred
