#include "encoders/pixels/pixelencoder.h"

#include "encoders/squash.h"
#include "encoders/vit/vitconfig.h"

namespace kindred {
namespace {

/// Colors alone vary in few ways, and different dark images would pass for near-copies. So the
/// edges are drawn in, equally strong in every image.
Tensor sketchOf(RgbImage& image)
{
    constexpr double kEdgeStrength = 0.3;
    const Tensor colors = squash(image, kSketchSize) / 255;
    const Tensor edges = colors - at::avg_pool2d(colors, 3, 1, 1, false, false);
    return colors + kEdgeStrength * edges / (edges.std() + 1.0 / 255);
}

class PixelEncoder : public Encoder {
public:
    explicit PixelEncoder(int side) : Encoder(Device::Cpu), m_side(side) {}

protected:
    Batch encode(std::span<RgbImage> images) const override
    {
        std::vector<Tensor> sketches;
        std::vector<Tensor> planes;
        for (RgbImage& image : images) {
            sketches.push_back(sketchOf(image).flatten(1));
            planes.push_back(squash(image, m_side).flatten(1) / 255);
        }
        return {{EncoderOutput::Pooled, toMatrix(at::cat(sketches))},
                {EncoderOutput::Pixels, toMatrix(at::cat(planes))}};
    }

private:
    int m_side;
};

} // namespace

std::shared_ptr<const Encoder> makePixelEncoder(int side)
{
    return std::make_shared<PixelEncoder>(side);
}

} // namespace kindred
