#pragma once

#include "compute/device.h"
#include "compute/methods/options.h"
#include "features/checkpoint.h"

#include <QStringList>

namespace kindred {

/// The encoder that a user asked for.
struct EncoderChoice {
    /// One of `encoderNames()`, a Hugging Face name or a folder.
    QString name = QStringLiteral("dinov2-small");
    /// Values for `encoderOptions()`.
    Settings settings{};
    Device device = Device::Cpu;

    bool operator==(const EncoderChoice&) const = default;
};

/// A choice with everything worked out, and its weights on this machine.
struct ResolvedEncoder {
    Checkpoint checkpoint;
    Precision precision = Precision::Fp32;
    Device device = Device::Cpu;

    /// Names all that decides an image's features, apart from the image.
    QString cacheKey() const;
};

/// "class", "mean" or "both".
QString nameOf(Pooling pooling);
std::optional<Pooling> poolingNamed(const QString& name);

/// The precision's name in a `cacheKey()`.
QString precisionIn(const QString& cacheKey);
/// The named precision if `device` has it, else fp32, which is the nearest to all others.
Precision nearestPrecision(const QString& name, Device device);

/// The encoder's name as it is meant from any folder: a local one becomes absolute.
QString lastingName(const EncoderChoice& choice);
/// The name for other people: a local one loses its path.
QString portableName(const EncoderChoice& choice);

QStringList encoderNames();
const std::vector<OptionSpec>& encoderOptions();

/// Finds the mistakes that show without the weights.
Result<> checkEncoder(const EncoderChoice& choice);

/// Downloads the weights if need be.
Result<ResolvedEncoder> resolveEncoder(const EncoderChoice& choice, const Job& job);

} // namespace kindred
