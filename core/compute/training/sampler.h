#pragma once

#include "compute/tensors.h"

#include <ATen/CPUGeneratorImpl.h>

#include <numbers>
#include <random>

namespace kindred {

/// A run's random numbers. They are drawn on the CPU, so a seed means the same on every device.
class Sampler {
public:
    Sampler(std::uint64_t seed, at::Device device)
        : m_generator(at::detail::createCPUGenerator(seed)), m_engine(seed), m_device(device)
    {
    }

    /// `count` indices below `size`, with repeats.
    Tensor indices(std::int64_t size, std::int64_t count)
    {
        return at::randint(size, {count}, m_generator, at::kLong).to(m_device);
    }

    Tensor permutation(std::int64_t size)
    {
        return at::randperm(size, m_generator, at::kLong).to(m_device);
    }

    Tensor uniform(at::IntArrayRef shape, double bound)
    {
        return at::empty(shape).uniform_(-bound, bound, m_generator).to(m_device);
    }

    Tensor normal(at::IntArrayRef shape, double deviation)
    {
        return at::empty(shape).normal_(0, deviation, m_generator).to(m_device);
    }

    /// Uniform, with mean 0.
    Tensor noise(at::IntArrayRef shape, double deviation)
    {
        return uniform(shape, std::numbers::sqrt3 * deviation);
    }

    /// From Beta(alpha, alpha).
    double beta(double alpha)
    {
        std::gamma_distribution<double> gamma(alpha);
        const double first = gamma(m_engine);
        return first / (first + gamma(m_engine));
    }

private:
    at::Generator m_generator;
    std::mt19937_64 m_engine;
    at::Device m_device;
};

} // namespace kindred
