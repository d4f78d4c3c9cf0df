#include "encoders/vit/weightreader.h"

#include <cmath>
#include <cstring>
#include <format>
#include <stdexcept>

namespace kindred {
namespace {

/// The tensor, and the type that its bytes have been checked against.
std::pair<const StoredTensor&, at::ScalarType> checked(const Weights& weights,
                                                       const std::string& name)
{
    static const std::map<std::string, at::ScalarType> types{
        {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
    if (!weights.contains(name)) {
        throw std::runtime_error(std::format("it has no tensor \"{}\".", name));
    }
    const StoredTensor& stored = weights.at(name);
    if (!types.contains(stored.type)) {
        throw std::runtime_error(std::format("\"{}\" holds {}.", name, stored.type));
    }
    const auto type = types.at(stored.type);
    if (c10::multiply_integers(stored.shape) * at::elementSize(type) != stored.bytes.size()) {
        throw std::runtime_error(std::format("\"{}\" does not fill its shape.", name));
    }
    return {stored, type};
}

} // namespace

Tensor WeightReader::tensor(const std::string& name) const
{
    const auto [stored, type] = checked(m_weights, name);
    const Tensor copy = at::empty(stored.shape, type);
    std::memcpy(copy.data_ptr(), stored.bytes.data(), stored.bytes.size());
    return copy.to(at::kFloat);
}

Tensor WeightReader::rowsOf(const std::string& name, std::span<const int> rows) const
{
    const auto [stored, type] = checked(m_weights, name);
    const Tensor copy = at::empty({std::ssize(rows), stored.shape.at(1)}, type);
    const std::size_t bytes = stored.shape[1] * at::elementSize(type);
    for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
        if (rows[i] < 0 || rows[i] >= stored.shape[0] || stored.shape.size() != 2) {
            throw std::runtime_error(std::format("\"{}\" has no row {}.", name, rows[i]));
        }
        std::memcpy(copy[i].data_ptr(), &stored.bytes[rows[i] * bytes], bytes);
    }
    return copy.to(at::kFloat);
}

Affine WeightReader::norm(const std::string& name) const
{
    return {toMatrix(tensor(name + ".weight")), toMatrix(tensor(name + ".bias"))};
}

Affine WeightReader::dense(const std::string& name, const std::string& scale) const
{
    Tensor weight = tensor(name + ".weight").flatten(1);
    Tensor bias = tensor(name + ".bias");
    if (has(scale)) {
        weight *= tensor(scale).unsqueeze(1);
        bias *= tensor(scale);
    }
    return {toMatrix(weight), toMatrix(bias)};
}

Affine WeightReader::queryKeyValue(const std::array<std::string, 3>& names, int heads) const
{
    std::vector<Tensor> weights;
    std::vector<Tensor> biases;
    for (const std::string& name : names) {
        weights.push_back(tensor(name + ".weight"));
        biases.push_back(has(name + ".bias") ? tensor(name + ".bias")
                                             : weights.back().new_zeros(weights.back().size(0)));
    }
    const double scale = std::sqrt(heads / static_cast<double>(weights[0].size(0)));
    weights[0] *= scale;
    biases[0] *= scale;
    return {toMatrix(at::cat(weights)), toMatrix(at::cat(biases))};
}

} // namespace kindred
