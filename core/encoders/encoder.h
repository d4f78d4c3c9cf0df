#pragma once

#include "compute/device.h"
#include "compute/result.h"
#include "compute/rgbimage.h"
#include "encoders/vit/vitconfig.h"

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace kindred {

class PackedVit;
class VitNetwork;

/// Turns images of any size into features.
class Encoder {
public:
    /// Gives image `index`, or nothing to pass it over. Called from several threads at once.
    using Load = std::function<std::optional<RgbImage>(std::size_t index)>;
    /// Takes the features of image `index`. Called from several threads at once. A failure ends the
    /// work.
    using Store = std::function<Result<>(std::size_t index, std::span<const float> features)>;

    static Result<Encoder> create(const VitConfig& config, const Weights& weights,
                                  Precision precision, Device device);

    /// No pretrained encoder. Its output is an image's sketch, and then its planes at `side`.
    static Encoder ofPixels(int side);

    /// Embeds images 0 to count - 1, roughly in order, on all cores. Blocks until done or stopped.
    /// On the CPU an image's features do not depend on the other images or the number of threads.
    Result<> embed(std::size_t count, const Load& load, const Store& store,
                   const std::stop_token& stop) const;

private:
    Encoder(Device device, int side) : m_device(device), m_side(side) {}

    void embedBatch(std::size_t begin, std::size_t end, const Load& load, const Store& store) const;

    /// It has one of these, or for pixels neither.
    std::shared_ptr<const PackedVit> m_packed;
    std::shared_ptr<const VitNetwork> m_network;
    Device m_device;
    int m_side;
};

} // namespace kindred
