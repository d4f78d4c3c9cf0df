#pragma once

// Seeded stand-ins for weights and images, since a machine with a GPU may have no network.

#include "compute/rgbimage.h"
#include "compute/tensors.h"
#include "compute/training/train.h"
#include "encoders/vit/vitconfig.h"

namespace kindred {

/// Random weights for an encoder of this shape.
class RandomCheckpoint {
public:
    explicit RandomCheckpoint(const VitConfig& config);

    /// They point into this.
    const Weights& weights() const { return m_weights; }

private:
    void add(const std::string& name, const Tensor& tensor);

    std::vector<Tensor> m_tensors;
    Weights m_weights;
};

RgbImage randomImage(std::size_t seed);

/// In each, the first fifth of the pool is wanted or shifted.
constexpr double kMadeUpShare = 0.2;

TrainingInput featureTask(Task task, std::int64_t pool);
TrainingInput pixelTask(NetworkKind kind, int side, std::int64_t pool);
TrainingInput tuningTask(std::int64_t pool);

} // namespace kindred
