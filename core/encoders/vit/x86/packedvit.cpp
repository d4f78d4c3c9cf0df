#include "encoders/vit/x86/packedvit.h"

#include "encoders/vit/x86/packedattention.h"
#include "encoders/vit/x86/rowmath.h"

#include <algorithm>

namespace kindred {
namespace {

using Finish = PackedLinear::Finish;

/// Their values, the tokens and two layers' inputs then take about a megabyte.
constexpr std::int64_t kUnitsInPart = 384;
constexpr float kGrey = 128;

Rows rowsOf(Matrix& matrix)
{
    return {matrix.values.data(), matrix.rows, matrix.cols, matrix.cols};
}

/// The layer's outputs from each of `starts` on, `count` at a time.
PackedLinear packedOutputs(const Affine& layer, std::initializer_list<std::int64_t> starts,
                           std::int64_t count, Precision precision)
{
    Matrix weight;
    std::vector<float> bias;
    for (const std::int64_t first : starts) {
        for (std::int64_t output = first; output < first + count; ++output) {
            weight.append(layer.weight.row(output));
            bias.push_back(layer.bias.values[output]);
        }
    }
    PackedLinear packed;
    packed.pack(rowsOf(weight), bias, precision);
    return packed;
}

} // namespace

struct PackedVit::Scratch {
    RowBuffer tokens;
    RowBuffer wide;
    RowBuffer head;
    NarrowRows normed;
    NarrowRows inner;
    PackedAttention attention;
    std::vector<float> row;
    std::vector<float> output;
};

bool PackedVit::supports(const VitConfig& config, Precision precision)
{
    return PackedLinear::supports(precision) &&
           config.width / config.heads % PackedLinear::kPanel == 0;
}

PackedVit::PackedVit(const VitConfig& config, VitLayers layers, Precision precision)
    : m_config(config), m_precision(precision),
      m_widePrecision(precision == Precision::Int8 ? Precision::Int16 : precision),
      m_classToken(std::move(layers.classToken)), m_positions(std::move(layers.positions)),
      m_finalNorm(std::move(layers.finalNorm))
{
    // The layer takes the bytes themselves, which bf16 holds exactly, and a pixel's colors side by
    // side. Rounding scaled pixels would be the largest error in the whole network.
    Affine patches = layers.patches;
    const std::int64_t inputs = patches.weight.cols;
    for (std::int64_t output = 0; output < patches.weight.rows; ++output) {
        for (std::int64_t i = 0; i < inputs; ++i) {
            const float weight = layers.patches.weight.row(output)[i % 3 * (inputs / 3) + i / 3] /
                                 layers.deviation.values[i % 3];
            patches.weight.row(output)[i] = weight / 255;
            patches.bias.values[output] += weight * (kGrey / 255 - layers.mean.values[i % 3]);
        }
    }
    m_patches.pack(rowsOf(patches.weight), patches.bias.values, m_widePrecision);
    m_blocks.resize(layers.blocks.size());
    inParallel(std::ssize(m_blocks),
               [&](std::int64_t i) { m_blocks[i] = packed(std::move(layers.blocks[i])); });
}

PackedVit::Block PackedVit::packed(VitLayers::Block layers) const
{
    Block block{std::move(layers.attentionNorm), {}, {}, std::move(layers.mlpNorm), {}};
    const std::int64_t width = m_config.width;
    const std::int64_t size = width / m_config.heads;
    for (std::int64_t first = 0; first < width; first += size) {
        block.heads.emplace_back(packedOutputs(layers.queryKeyValue, {first}, size, m_precision),
                                 packedOutputs(layers.queryKeyValue,
                                               {width + first, 2 * width + first}, size,
                                               m_precision));
    }
    block.projection = packedOutputs(layers.projection, {0}, width, m_precision);
    const std::int64_t hidden = layers.contract.weight.cols;
    for (std::int64_t first = 0; first < hidden; first += kUnitsInPart) {
        Part& part = block.parts.emplace_back(std::min(kUnitsInPart, hidden - first));
        if (layers.gated) {
            part.gates = packedOutputs(layers.expand, {first}, part.units, m_precision);
        }
        part.expand = packedOutputs(layers.expand, {(layers.gated ? hidden : 0) + first},
                                    part.units, m_precision);
        part.contract.pack(rowsOf(layers.contract.weight).columns(first, part.units),
                           first == 0 ? layers.contract.bias.row(0) : std::span<float>(),
                           m_precision);
    }
    return block;
}

Rows PackedVit::tokens(const std::uint8_t* pixels, Scratch& scratch) const
{
    const std::int64_t size = m_config.patchSize;
    const std::int64_t across = kEncoderInputSize / size;
    const std::int64_t line = 3 * size;
    const Rows x = scratch.tokens.shaped(m_config.tokens(), m_config.width);
    std::ranges::copy(m_classToken.values, x.data);
    scratch.row.resize(line * size);
    scratch.normed.shape(across * across, line * size, m_widePrecision);
    for (std::int64_t patch = 0; patch < across * across; ++patch) {
        for (std::int64_t y = 0; y < size; ++y) {
            const std::uint8_t* in =
                pixels + ((patch / across * size + y) * across + patch % across) * line;
#pragma omp simd
            for (std::int64_t i = 0; i < line; ++i) {
                scratch.row[y * line + i] = static_cast<float>(in[i]) - kGrey;
            }
        }
        scratch.normed.set(patch, {scratch.row.data(), 1, line * size});
        std::ranges::copy(m_positions.row(patch), x[patch + m_config.classTokens()].begin());
    }
    m_patches.apply(scratch.normed, x.rows(m_config.classTokens(), across * across), Finish::Add);
    return x;
}

void PackedVit::normalize(const Rows& x, const Affine& norm, Scratch& scratch) const
{
    scratch.normed.assignNormalized(x, norm.weight.values.data(), norm.bias.values.data(),
                                    static_cast<float>(m_config.normEpsilon), m_precision);
}

void PackedVit::attend(const Block& block, const Rows& x, std::int64_t queries,
                       Scratch& scratch) const
{
    normalize(x, block.attentionNorm, scratch);
    const std::int64_t size = x.size / m_config.heads;
    const Rows mixed = scratch.wide.shaped(queries, x.size);
    const Rows own = scratch.head.shaped(x.count, 3 * size);
    const Rows query = own.rows(0, queries).columns(0, size);
    for (std::int64_t i = 0; i < m_config.heads; ++i) {
        const Head& head = block.heads[i];
        head.query.apply(scratch.normed, query, Finish::Store, &head.keyValue);
        head.keyValue.apply(scratch.normed, own.columns(size, 2 * size), Finish::Store,
                            i + 1 < m_config.heads ? &block.heads[i + 1].query : &block.projection);
        scratch.attention(query, own.columns(size, size), own.columns(2 * size, size),
                          m_widePrecision, mixed.columns(i * size, size));
    }
    scratch.inner.assign(mixed, m_precision);
    block.projection.apply(scratch.inner, x.rows(0, queries), Finish::Add,
                           &block.parts.front().expand);
}

void PackedVit::feedForward(const Block& block, const Rows& x, Scratch& scratch) const
{
    normalize(x, block.mlpNorm, scratch);
    for (const Part& part : block.parts) {
        const Rows hidden = scratch.wide.shaped(x.count, part.expand.outputs());
        if (part.gates.outputs() > 0) {
            const Rows gates = scratch.head.shaped(x.count, hidden.size);
            part.expand.apply(scratch.normed, hidden, Finish::Store, &part.gates);
            part.gates.apply(scratch.normed, gates, Finish::Store, &part.contract);
            for (std::int64_t token = 0; token < x.count; ++token) {
                rowmath::gate(hidden[token], gates[token].data());
            }
            scratch.inner.assign(hidden.columns(0, part.units), m_precision);
        } else {
            part.expand.activate(scratch.normed, hidden, scratch.inner, &part.contract);
        }
        part.contract.apply(scratch.inner, x, Finish::Add,
                            &part == &block.parts.back() ? nullptr : &(&part + 1)->expand);
    }
}

void PackedVit::pool(const Rows& x, std::span<float> features) const
{
    const std::span<float> mean = features.last(x.size);
    std::ranges::fill(mean, 0);
    for (std::int64_t token = 0; token < x.count; ++token) {
        const std::span<float> row = x[token];
        if (m_config.block == m_config.depth) {
            rowmath::normalize(x.rows(token, 1), m_finalNorm.weight.values.data(),
                               m_finalNorm.bias.values.data(),
                               static_cast<float>(m_config.normEpsilon), x.rows(token, 1));
        }
        for (std::int64_t i = 0; token > 0 && i < x.size; ++i) {
            mean[i] += row[i] * (1 / static_cast<float>(x.count - 1));
        }
    }
    if (m_config.pooling != Pooling::PatchMean) {
        std::ranges::copy(x[0], features.begin());
    }
}

std::span<const float> PackedVit::operator()(const std::uint8_t* pixels) const
{
    thread_local Scratch scratch;
    scratch.output.resize(m_config.featureSize());
    Rows x = tokens(pixels, scratch);
    const auto keepAfter = [&](int block) {
        for (std::int64_t token = 0; block == m_config.keptBlock() && token < x.count; ++token) {
            scratch.output.insert(scratch.output.end(), x[token].begin(), x[token].end());
        }
    };
    for (int i = 0; i < m_config.block; ++i) {
        keepAfter(i);
        // Where nothing reads the patches after the last block, they serve only as keys and values.
        const bool alone = i == m_config.block - 1 && m_config.pooling == Pooling::ClassToken;
        attend(m_blocks[i], x, alone ? 1 : x.count, scratch);
        x = x.rows(0, alone ? 1 : x.count);
        feedForward(m_blocks[i], x, scratch);
    }
    pool(x, std::span(scratch.output).first(m_config.featureSize()));
    // Pooling has applied the final norm in place.
    keepAfter(m_config.block);
    return scratch.output;
}

} // namespace kindred
