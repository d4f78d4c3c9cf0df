#pragma once

// The bridge between plain arrays and LibTorch. No header that ui/ or app/ sees may include it.

#include "compute/device.h"
#include "compute/matrix.h"
#include "compute/result.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <exception>
#include <vector>

namespace kindred {

using at::Tensor;

inline at::Device torchDevice(Device device)
{
    return {device == Device::Cuda ? at::kCUDA : at::kCPU};
}

/// On the CPU the tensor shares the matrix's memory: it must not be written or outlive it.
inline Tensor viewOf(const Matrix& matrix, Device device = Device::Cpu)
{
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): LibTorch has no read-only view.
    auto* data = const_cast<float*>(matrix.values.data());
    return at::from_blob(data, {matrix.rows, matrix.cols}, at::kFloat).to(torchDevice(device));
}

inline std::vector<float> toVector(const Tensor& tensor)
{
    const Tensor flat = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
    const std::span values(flat.const_data_ptr<float>(), flat.numel());
    return {values.begin(), values.end()};
}

inline std::vector<std::int64_t> toIndices(const Tensor& tensor)
{
    const Tensor flat = tensor.to(at::kCPU, at::kLong).contiguous();
    const std::span values(flat.const_data_ptr<std::int64_t>(), flat.numel());
    return {values.begin(), values.end()};
}

/// The indices as a tensor on the device of `like`.
inline Tensor indexTensor(const std::vector<std::int64_t>& indices, const Tensor& like)
{
    return at::tensor(indices, at::kLong).to(like.device());
}

/// A vector becomes one row.
inline Matrix toMatrix(const Tensor& tensor)
{
    const Tensor table = at::atleast_2d(tensor);
    return {table.size(0), table.size(1), toVector(table)};
}

/// Whether a GPU had no room. Only LibTorch's own allocator throws a type of its own for that.
/// CUDA, cuBLAS, cuSOLVER and cuDNN allocate too, and say so only in their messages.
inline bool isOutOfMemory(const c10::Error& error)
{
    const std::string_view message = error.what_without_backtrace();
    return dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
           message.contains("CUDA error: out of memory") ||
           message.contains("_STATUS_ALLOC_FAILED") || message.contains("DEVICE_ALLOCATION_FAILED");
}

/// Calls a function that returns a Result, and turns what LibTorch or FAISS throws into an Error.
template <typename Function>
auto guarded(const Function& function) -> decltype(function())
{
    try {
        return function();
    } catch (const c10::Error& error) {
        if (isOutOfMemory(error)) {
            return failure(
                "The GPU ran out of memory. Close other programs that use it, take a smaller "
                "pool or network, or run on the CPU with --device cpu.");
        }
        return failure(error.what_without_backtrace());
    } catch (const std::exception& error) {
        return failure(error.what());
    }
}

} // namespace kindred
