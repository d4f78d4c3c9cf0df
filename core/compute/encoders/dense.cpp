#include "compute/encoders/dense.h"

namespace kindred {
namespace {

Tensor applyTo(const Tensor& y, const Int16Linear& layer, const Tensor& x,
               Int16Linear::Finish finish)
{
    layer.apply(rowsOf(x.contiguous()), rowsOf(y), finish);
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
    if (precision == Precision::Int16 && m_outputs % Int16Linear::kPanel == 0) {
        m_int16.emplace(rowsOf(weight.contiguous()), rowsOf(bias.contiguous())[0]);
    } else {
        m_weight = weight.to(floatType(precision));
        m_bias = bias.to(floatType(precision));
    }
}

Tensor Dense::operator()(const Tensor& x) const
{
    return m_int16 ? applyTo(emptyResult(x), *m_int16, x, Int16Linear::Finish::Store)
                   : at::linear(x.to(m_weight.scalar_type()), m_weight, m_bias);
}

Tensor Dense::withGelu(const Tensor& x) const
{
    if (m_int16) {
        return applyTo(emptyResult(x), *m_int16, x, Int16Linear::Finish::Gelu);
    }
    Tensor y = (*this)(x);
    return at::gelu_(y);
}

void Dense::addTo(const Tensor& sum, const Tensor& x) const
{
    if (m_int16) {
        applyTo(sum, *m_int16, x, Int16Linear::Finish::Add);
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
