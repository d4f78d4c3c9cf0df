#include "encoders/vit/vitencoder.h"

#include "compute/try.h"
#include "encoders/siglip/sigliplayers.h"
#include "encoders/squash.h"
#include "encoders/vit/vitnetwork.h"
#include "encoders/vit/x86/packedvit.h"

namespace kindred {
namespace {

/// A batch that the GPU has no room for goes in halves.
Tensor featuresOf(const VitNetwork& network, const Tensor& pixels)
{
    try {
        return network(pixels);
    } catch (const c10::Error& error) {
        if (!isOutOfMemory(error) || pixels.size(0) == 1) {
            throw;
        }
    }
    const auto halves = pixels.chunk(2);
    return at::cat({featuresOf(network, halves[0]), featuresOf(network, halves[1])});
}

class VitEncoder : public Encoder {
public:
    VitEncoder(const VitConfig& config, VitLayers layers, Precision precision, Device device)
        : Encoder(device), m_config(config)
    {
        VitConfig trunk = config;
        if (!layers.head.empty()) {
            m_head.emplace(std::move(layers.head));
            // The head reads every patch.
            trunk.pooling = Pooling::PatchMean;
            trunk.patches = true;
        }
        if (device == Device::Cpu && PackedVit::supports(config, precision)) {
            m_packed.emplace(trunk, std::move(layers), precision);
        } else {
            m_network.emplace(trunk, std::move(layers), precision, device);
        }
    }

protected:
    Batch encode(std::span<RgbImage> images) const override
    {
        const Matrix rows = m_packed ? onPackedVit(images) : onLibTorch(images);
        const Tensor outputs = viewOf(rows);
        const int pooled = m_config.featureSize();
        Batch batch;
        batch[EncoderOutput::Pooled] = toMatrix(
            !m_head ? outputs.slice(1, 0, pooled)
                    : (*m_head)(outputs.slice(1, pooled).unflatten(1, {-1, m_config.width})));
        if (m_config.tuned > 0) {
            batch[EncoderOutput::Tokens] = toMatrix(outputs.slice(1, pooled));
        } else if (m_config.patches) {
            // Any class token comes first.
            batch[EncoderOutput::Patches] =
                toMatrix(outputs.slice(1, pooled + m_config.classTokens() * m_config.width));
        }
        return batch;
    }

private:
    Matrix onPackedVit(std::span<RgbImage> images) const
    {
        Matrix rows;
        for (RgbImage& image : images) {
            const Tensor byPixel =
                squash(image, kEncoderInputSize).permute({0, 2, 3, 1}).contiguous();
            rows.append((*m_packed)(byPixel.const_data_ptr<std::uint8_t>()));
        }
        return rows;
    }

    Matrix onLibTorch(std::span<RgbImage> images) const
    {
        std::vector<Tensor> squares;
        for (RgbImage& image : images) {
            squares.push_back(squash(image, kEncoderInputSize));
        }
        return toMatrix(featuresOf(*m_network, at::cat(squares)));
    }

    VitConfig m_config;
    std::optional<SiglipPooling> m_head;
    /// It has one of these two.
    std::optional<PackedVit> m_packed;
    std::optional<VitNetwork> m_network;
};

} // namespace

Result<std::shared_ptr<const Encoder>>
makeVitEncoder(const VitConfig& config, const Weights& weights, Precision precision, Device device)
{
    return guarded([&]() -> Result<std::shared_ptr<const Encoder>> {
        TRY_ASSIGN(VitLayers layers, readVitLayers(config, weights));
        return std::make_shared<VitEncoder>(config, std::move(layers), precision, device);
    });
}

} // namespace kindred
