#pragma once

#include "compute/device.h"
#include "compute/methods/networkwork.h"
#include "compute/methods/options.h"
#include "compute/patches/patchcode.h"
#include "dataset/preparation.h"
#include "features/featurekey.h"
#include "features/pretrainedmodel.h"

#include <QStringList>

namespace kindred {

/// A network is then trained on pixels.
constexpr QLatin1StringView kNoEncoder("none");

/// A NumPy file of features that a user has brought.
struct FeatureFile {
    /// Both are absolute. The relative paths in the file's list of rows start from `root`.
    QString path;
    QString root;

    bool operator==(const FeatureFile&) const = default;
};

/// Whether a run looks at each image's patches, besides the whole of it.
enum class Detail : std::uint8_t { Auto, Whole, Patches };

/// "auto", "whole" and "patches", in that order.
QStringList detailNames();
QString nameOf(Detail detail);
std::optional<Detail> detailNamed(const QString& name);

/// The encoder that a user asked for.
struct EncoderChoice {
    /// One of `encoderNames()`, `kNoEncoder`, a Hugging Face name or a folder. A pair is two
    /// pretrained ones with a plus sign between them.
    QString name = QStringLiteral("dinov2-small");
    /// Values for `encoderOptions()`.
    Settings settings{};
    Device device = Device::Cpu;
    Preparation preparation{};
    /// These take the place of an encoder. `name` is then only for people to read.
    QList<FeatureFile> featureFiles{};
    Detail detail = Detail::Auto;

    bool isImported() const { return !featureFiles.isEmpty(); }
    /// Whether a run trains a network, on pixels or the encoder's last blocks, and not just a head.
    bool trainsNetwork() const;
    /// The option `tiles`, as `TileGrid::of` takes it.
    int tilesAcross() const;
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
    /// As in `EncoderChoice`.
    int tilesAcross = 0;
    /// In a pair. The features are then those of each, at length 1, and all else is the first's.
    std::optional<PretrainedModel> second{};

    /// One of a pair, as it would be by itself.
    ResolvedEncoder firstAlone() const;
    ResolvedEncoder secondAlone() const;
    /// The model that has a text tower, or else the first.
    const PretrainedModel& wordModel() const
    {
        return second && !pretrained.readsWords() ? *second : pretrained;
    }

    bool hasPatches() const { return pretrained.config.patches; }
    PatchShape patchShape() const
    {
        return PatchShape::of(pretrained.config.patchesAcross(), pretrained.config.width);
    }
    /// The features are this many vectors side by side.
    int parts() const { return pixels || second ? 1 : pretrained.config.parts(); }
    int featureSize() const;
    /// Of what a network reads of an image: its pixels or tokens. 0 if no network is trained.
    int inputSize() const;
    /// Of what a model reads: the one or the other.
    int modelInputSize() const { return inputSize() > 0 ? inputSize() : featureSize(); }
    /// Of the square that an image is squashed to.
    int side() const { return pixels ? pixels->side : kEncoderInputSize; }

    /// Of the features, of a network's inputs, and of the patches.
    FeatureKey cacheKey() const;
    FeatureKey inputsKey() const;
    FeatureKey patchesKey() const;
};

/// "class", "mean" or "both".
QString nameOf(Pooling pooling);
std::optional<Pooling> poolingNamed(const QString& name);

/// "mlp", "cnn" or "resnet50".
QString nameOf(NetworkKind kind);
std::optional<NetworkKind> networkNamed(const QString& name);

/// The named precision if `device` has it, else fp32, which is the nearest to all others.
Precision nearestPrecision(const QString& name, Device device);

/// The encoder's name as it is meant from any folder: a local one becomes absolute.
QString lastingName(const EncoderChoice& choice);
/// The name for other people: a local one loses its path.
QString portableName(const EncoderChoice& choice);

/// The pretrained ones.
QStringList encoderNames();
/// Those that Find and Drift take when nothing is set.
QStringList usualEncoderNames();

/// What "fast" and "best" stand for. Words take the latter too, where there are picks or may come
/// to be.
constexpr QLatin1StringView kFastEncoder("dinov2-small");
constexpr QLatin1StringView kBestEncoder("dinov2-small+siglip2-base");
/// The encoder for words alone.
constexpr QLatin1StringView kWordEncoder("siglip2-base");
/// All of ViT-B/16, up to the features that its classifier reads.
constexpr QLatin1StringView kClassifierEncoder("vit-b16");

/// False where the choice alone shows that it has no text tower.
bool mayReadWords(const EncoderChoice& choice);
/// The same for a classifier of its own.
bool mayHaveClassifier(const EncoderChoice& choice);
/// Both know only `encoderNames()` and their pairs, and count any other as 0. The first is the size
/// of the weights that are not on this machine, and the second the work for one image.
qint64 bytesToDownload(const QString& encoder);
double gigaflopsOf(const QString& encoder);

/// Those of all encoders, or those that apply to the named one.
std::vector<OptionSpec> encoderOptions();
std::vector<OptionSpec> encoderOptions(const QString& name);

/// Finds the mistakes that show without the weights.
Result<> checkEncoder(const EncoderChoice& choice);

/// Downloads the weights if need be. The result has no patches yet.
Result<ResolvedEncoder> resolveEncoder(const EncoderChoice& choice, const Job& job);

} // namespace kindred
