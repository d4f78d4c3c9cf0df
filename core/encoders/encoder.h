#pragma once

#include "compute/device.h"
#include "compute/matrix.h"
#include "compute/patches/tilegrid.h"
#include "compute/result.h"
#include "compute/rgbimage.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stop_token>

namespace kindred {

/// What an encoder can give for an image.
enum class EncoderOutput : std::uint8_t {
    Pooled,       ///< One vector for the whole image. Every encoder has it.
    Tokens,       ///< The tokens that enter the blocks which are to be fine-tuned.
    Pixels,       ///< The planes of the squashed image, from 0 to 1.
    Patches,      ///< A vector for each patch, row by row, and tile after tile.
    SecondPooled, ///< In a pair of encoders, the second one's `Pooled`.
};

/// An image, and how to cut it into tiles for its patches.
struct EncoderInput {
    EncoderInput(RgbImage image) : whole(std::move(image)) {}

    RgbImage whole;
    TileGrid grid{};
    /// The same picture at a size that suits the grid. It is not read if there is only one tile.
    RgbImage detailed{};
};

/// One image's outputs. The values last only as long as the call that gets them.
using Encoding = std::map<EncoderOutput, std::span<const float>>;

/// Turns images of any size into features. A family of encoders overrides `encode`.
class Encoder {
public:
    /// Gives image `index`, or nothing to pass it over. Called from several threads at once.
    using Load = std::function<std::optional<EncoderInput>(std::size_t index)>;
    /// Takes the outputs of image `index`. Called from several threads at once. A failure ends the
    /// work.
    using Store = std::function<Result<>(std::size_t index, const Encoding& encoding)>;

    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    virtual ~Encoder() = default;

    /// Embeds images 0 to count - 1, roughly in order, on all cores. Blocks until done or stopped.
    /// On the CPU an image's features do not depend on the other images or the number of threads.
    Result<> embed(std::size_t count, const Load& load, const Store& store,
                   const std::stop_token& stop) const;

protected:
    /// Each output has a row for each image.
    using Batch = std::map<EncoderOutput, Matrix>;

    explicit Encoder(Device device) : m_device(device) {}

    /// Called from several threads at once: with one image on the CPU, and with more on a GPU. May
    /// throw.
    virtual Batch encode(std::span<RgbImage> images) const = 0;
    /// The same for tiles, of which only the patches are read.
    virtual Batch encodeTiles(std::span<RgbImage> tiles) const { return encode(tiles); }

private:
    friend class EncoderPair;

    void embedBatch(std::size_t begin, std::size_t end, const Load& load, const Store& store) const;

    Device m_device;
};

} // namespace kindred
