#pragma once

#include "encoders/encoder.h"

#include <memory>

namespace kindred {

/// Runs two encoders on each image. It has the outputs of the first, and `SecondPooled`.
class EncoderPair : public Encoder {
public:
    EncoderPair(std::shared_ptr<const Encoder> first, std::shared_ptr<const Encoder> second)
        : Encoder(first->m_device), m_first(std::move(first)), m_second(std::move(second))
    {
    }

protected:
    Batch encode(std::span<RgbImage> images) const override
    {
        Batch batch = m_first->encode(images);
        batch[EncoderOutput::SecondPooled] = m_second->encode(images).at(EncoderOutput::Pooled);
        return batch;
    }
    Batch encodeTiles(std::span<RgbImage> tiles) const override { return m_first->encode(tiles); }

private:
    std::shared_ptr<const Encoder> m_first;
    std::shared_ptr<const Encoder> m_second;
};

} // namespace kindred
