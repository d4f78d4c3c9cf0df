#include "compute/encoders/dense.h"

namespace kindred {
namespace {

Tensor applyTo(const Tensor& y, const PackedLinear& layer, const Tensor& x,
               PackedLinear::Finish finish)
{
    layer.apply(rowsOf(x.to(at::kFloat).contiguous()), rowsOf(y), finish);
    return y;
}

at::ScalarType floatType(Precision precision)
{
    if (precision == Precision::Bf16) {
        return at::kBFloat16;
    }
    return precision == Precision::Fp16 ? at::kHalf : at::kFloat;
}

} // namespace

Rows rowsOf(const Tensor& contiguous)
{
    const std::int64_t size = contiguous.size(-1);
    return {contiguous.data_ptr<float>(), contiguous.numel() / size, size, size};
}

Dense::Dense(const Tensor& weight, const Tensor& bias, Precision precision)
    : m_outputs(weight.size(0))
{
    if (weight.is_cpu() && PackedLinear::supports(precision) &&
        m_outputs % PackedLinear::kPanel == 0) {
        m_packed.emplace(rowsOf(weight.contiguous()), rowsOf(bias.contiguous())[0], precision);
    } else {
        m_weight = weight.to(floatType(precision));
        m_bias = bias.to(floatType(precision));
    }
}

Tensor Dense::operator()(const Tensor& x) const
{
    return m_packed ? applyTo(emptyResult(x), *m_packed, x, PackedLinear::Finish::Store)
                    : at::linear(x.to(m_weight.scalar_type()), m_weight, m_bias);
}

Tensor Dense::withGelu(const Tensor& x) const
{
    if (m_packed) {
        return applyTo(emptyResult(x), *m_packed, x, PackedLinear::Finish::Gelu);
    }
    Tensor y = (*this)(x);
    return at::gelu_(y);
}

void Dense::addTo(const Tensor& sum, const Tensor& x) const
{
    if (m_packed) {
        applyTo(sum, *m_packed, x, PackedLinear::Finish::Add);
    } else {
        sum.add_((*this)(x));
    }
}

Tensor Dense::emptyResult(const Tensor& x) const
{
    auto shape = x.sizes().vec();
    shape.back() = m_outputs;
    return at::empty(shape, at::kFloat);
}

} // namespace kindred
