#pragma once

#include "compute/methods/method.h"
#include "compute/networks/layers.h"

#include <future>

namespace kindred {

/// What the shared trainer feeds its network, at a variance of about 1. Images are counted through
/// the positives and then the pool, and `rows` are on the CPU. Inputs that fit in memory are held
/// on the device, and others are read as they are needed.
class DataLoader {
public:
    static constexpr std::int64_t kMaxHeldBytes = 1 << 30;

    /// Holds no network's inputs yet. `problem` must outlive it.
    explicit DataLoader(const Problem& problem);
    /// Reads them all, if they fit. False if stopped.
    bool hold(const std::stop_token& stop, std::int64_t mostBytes = kMaxHeldBytes);

    std::int64_t count() const { return m_count; }
    /// Of one image, as `read` gives it.
    at::IntArrayRef shape() const { return m_shape; }
    /// They take the encoder's features, or a network's inputs, to what `read` gives.
    const Model& layers() const { return m_layers; }

    /// Starts reading, on another thread if that takes long. One read may be under way at a time.
    std::future<Tensor> request(const Tensor& rows) const;
    Tensor read(const Tensor& rows) const { return request(rows).get(); }

    /// On the CPU, for a `model` of what `read` gives. `goOn` is told how many are done, and if it
    /// says no, the result is undefined.
    Tensor logitsOf(const Model& model, const Tensor& rows,
                    const std::function<bool(std::int64_t)>& goOn) const;

private:
    const Problem* m_problem;
    std::int64_t m_count;
    std::vector<std::int64_t> m_shape;
    std::int64_t m_blockRows = 0;
    Model m_layers;
    Tensor m_held;
};

} // namespace kindred
