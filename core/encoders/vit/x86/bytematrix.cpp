#include "encoders/vit/x86/bytematrix.h"

#ifdef KINDRED_HAS_ONEDNN

#include "platform/native/hardware.h"

#include <omp.h>
#include <oneapi/dnnl/dnnl.hpp>

#include <map>

namespace kindred {
namespace {

using Memory = dnnl::memory;
using Type = Memory::data_type;
using Tag = Memory::format_tag;

/// The weights are laid out for about as many rows as an image has tokens.
constexpr std::int64_t kUsualRows = 256;

const dnnl::engine& cpu()
{
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    return engine;
}

/// While it lasts, oneDNN plans for the calling thread alone. Other threads have their own images.
class OneThread {
public:
    OneThread() { omp_set_num_threads(1); }
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;
    ~OneThread() { omp_set_num_threads(m_threads); }

private:
    int m_threads = omp_get_max_threads();
};

dnnl::matmul::primitive_desc describe(const Memory::desc& weights, std::int64_t rows,
                                      std::int64_t stride)
{
    const Memory::dims shape = weights.get_dims();
    return {cpu(), Memory::desc({rows, shape[0]}, Type::u8, Tag::ab), weights,
            Memory::desc({rows, shape[1]}, Type::s32, {stride, 1})};
}

/// A product of one shape, ready to be run by the thread that made it.
struct Product {
    explicit Product(const dnnl::matmul::primitive_desc& description)
        : matmul(description), x(description.src_desc(), cpu(), DNNL_MEMORY_NONE),
          sums(description.dst_desc(), cpu(), DNNL_MEMORY_NONE)
    {
    }

    dnnl::matmul matmul;
    Memory x;
    Memory sums;
    dnnl::stream stream{cpu()};
};

} // namespace

struct ByteMatrix::Weights {
    Memory packed;
    std::int64_t inputs = 0;
};

bool ByteMatrix::isSupported()
{
    return hasVnni();
}

ByteMatrix::ByteMatrix(std::span<const std::int8_t> weights, std::int64_t inputs)
{
    const OneThread alone;
    const Memory::dims shape{inputs, std::ssize(weights) / inputs};
    // NOLINTNEXTLINE(*-const-cast): oneDNN only reads a reorder's source.
    Memory plain({shape, Type::s8, Tag::ba}, cpu(), const_cast<std::int8_t*>(weights.data()));
    Memory packed(describe({shape, Type::s8, Tag::any}, kUsualRows, shape[1]).weights_desc(),
                  cpu());
    dnnl::reorder(plain, packed).execute(dnnl::stream(cpu()), plain, packed);
    m_weights = std::make_unique<Weights>(packed, inputs);
}

void ByteMatrix::multiply(const std::uint8_t* x, const Rows& sums) const
{
    const OneThread alone;
    thread_local std::map<std::array<std::int64_t, 4>, Product> products;
    const std::array shape{sums.count, m_weights->inputs, sums.size, sums.stride};
    if (!products.contains(shape)) {
        products.emplace(shape, describe(m_weights->packed.get_desc(), sums.count, sums.stride));
    }
    Product& product = products.at(shape);
    // NOLINTNEXTLINE(*-const-cast): oneDNN only reads a product's source.
    product.x.set_data_handle(const_cast<std::uint8_t*>(x));
    product.sums.set_data_handle(sums.data);
    product.matmul.execute(product.stream, {{DNNL_ARG_SRC, product.x},
                                            {DNNL_ARG_WEIGHTS, m_weights->packed},
                                            {DNNL_ARG_DST, product.sums}});
}

ByteMatrix::~ByteMatrix() = default;

} // namespace kindred

#else

#include <stdexcept>

namespace kindred {

struct ByteMatrix::Weights {};

bool ByteMatrix::isSupported()
{
    return false;
}

ByteMatrix::ByteMatrix(std::span<const std::int8_t>, std::int64_t)
{
    throw std::logic_error("This build has no oneDNN.");
}

void ByteMatrix::multiply(const std::uint8_t*, const Rows&) const {}

ByteMatrix::~ByteMatrix() = default;

} // namespace kindred

#endif
