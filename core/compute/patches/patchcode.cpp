#include "compute/patches/patchcode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>

namespace kindred {
namespace {

/// With an image's features and their keys, this makes under 40 kB.
constexpr int kMaxCodeBytes = 38'250;
/// So many channels of a patch share `bits` bytes.
constexpr int kChannelsInWord = 8;

/// A code starts with this. Bytes follow for the mean, the channels' scales and the patches'
/// scales, and then the levels: for each word of channels, and each of its bytes, one per patch.
struct CodeHeader {
    std::uint16_t columns = 1;
    std::uint16_t rows = 1;
    /// What 1 stands for in each of the three lists of bytes.
    float meanUnit = 0;
    float channelUnit = 0;
    float patchUnit = 0;
};

int wordsOf(PatchShape shape)
{
    return (shape.width + kChannelsInWord - 1) / kChannelsInWord;
}

/// The parts of a code, which must outlive this.
struct CodeView {
    CodeView(const std::byte* code, PatchShape shape)
        : mean(reinterpret_cast<const std::int8_t*>(code + sizeof(CodeHeader))),
          channelScales(reinterpret_cast<const std::uint8_t*>(mean + shape.width)),
          patchScales(channelScales + shape.width), levels(patchScales + shape.count()),
          count(shape.count()), bits(shape.bits()), middle(static_cast<float>((1 << bits) - 1) / 2)
    {
        std::memcpy(&header, code, sizeof(header));
    }

    float meanOf(std::int64_t channel) const
    {
        return header.meanUnit * static_cast<float>(mean[channel]);
    }
    float channelScale(std::int64_t channel) const
    {
        return header.channelUnit * static_cast<float>(channelScales[channel]);
    }
    float patchScale(std::int64_t patch) const
    {
        return header.patchUnit * static_cast<float>(patchScales[patch]);
    }

    CodeHeader header;
    const std::int8_t* mean;
    const std::uint8_t* channelScales;
    const std::uint8_t* patchScales;
    const std::uint8_t* levels;
    std::int64_t count;
    int bits;
    /// The level that would stand for the mean itself.
    float middle;
};

/// Rounds `values` to whole multiples of the unit that it returns, from `least` to `most` times,
/// and appends those as bytes.
float roundToBytes(std::vector<float>& values, float least, float most,
                   std::vector<std::byte>& code)
{
    constexpr float kTiny = 1e-12F;
    float unit = kTiny;
    for (const float value : values) {
        unit = std::max(unit, std::abs(value) / most);
    }
    for (float& value : values) {
        const float times = std::clamp(std::nearbyint(value / unit), least, most);
        code.push_back(static_cast<std::byte>(static_cast<int>(times)));
        value = times * unit;
    }
    return unit;
}

float rootMeanSquare(std::span<const float> values)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = 0; i < values.size(); ++i) { // NOLINT(modernize-loop-convert)
        sum += values[i] * values[i];
    }
    return std::sqrt(sum / static_cast<float>(values.size()));
}

/// Takes the tile's mean and the channels' scales out of `patches`, and appends both to the code.
void standardize(std::span<float> patches, PatchShape shape, CodeHeader& header,
                 std::vector<std::byte>& code)
{
    const auto forEachValue = [&](const auto& visit) {
        for (std::size_t first = 0; first < patches.size(); first += shape.width) {
#pragma omp simd
            for (int channel = 0; channel < shape.width; ++channel) {
                visit(patches[first + channel], channel);
            }
        }
    };
    const float share = 1 / static_cast<float>(shape.count());
    std::vector<float> mean(shape.width);
    forEachValue([&](float value, int channel) { mean[channel] += share * value; });
    header.meanUnit = roundToBytes(mean, -127, 127, code);
    std::vector<float> scales(shape.width);
    forEachValue([&](float& value, int channel) {
        value -= mean[channel];
        scales[channel] += share * value * value;
    });
    std::ranges::transform(scales, scales.begin(), [](float square) { return std::sqrt(square); });
    header.channelUnit = roundToBytes(scales, 1, 255, code);
    forEachValue([&](float& value, int channel) { value /= scales[channel]; });
}

void appendLevels(std::span<const float> patches, std::span<const float> patchScales,
                  PatchShape shape, std::vector<std::byte>& code)
{
    const std::size_t start = code.size();
    const int bits = shape.bits();
    const auto levels = static_cast<float>(1 << bits);
    code.resize(shape.bytes());
    for (std::size_t patch = 0; patch < patchScales.size(); ++patch) {
        const float* values = &patches[patch * shape.width];
        const float inverse = 1 / patchScales[patch];
        for (int word = 0; word < wordsOf(shape); ++word) {
            const int first = word * kChannelsInWord;
            unsigned packed = 0;
            for (int i = 0; i < std::min(kChannelsInWord, shape.width - first); ++i) {
                const float level = values[first + i] * inverse + levels / 2;
                packed |= static_cast<unsigned>(std::clamp(level, 0.0F, levels - 1)) << (i * bits);
            }
            for (int byte = 0; byte < bits; ++byte) {
                code[start + (word * bits + byte) * patchScales.size() + patch] =
                    static_cast<std::byte>(packed >> (8 * byte));
            }
        }
    }
}

#ifdef __x86_64__
#define KINDRED_ALSO_FOR_AVX [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define KINDRED_ALSO_FOR_AVX
#endif

/// Fills `levels` [kChannelsInWord, count] from one word of every patch.
[[gnu::always_inline]] inline void unpackWord(const CodeView& code, std::int64_t word,
                                              float* levels)
{
    const std::int64_t count = code.count;
    const int bits = code.bits;
    const int mask = (1 << bits) - 1;
    // With fewer than three bytes, the last is read again into bits that no level takes.
    const std::uint8_t* low = code.levels + word * bits * count;
    const std::uint8_t* middle = low + std::min(1, bits - 1) * count;
    const std::uint8_t* high = low + (bits - 1) * count;
#pragma omp simd
    for (std::int64_t patch = 0; patch < count; ++patch) {
        const int packed = low[patch] | middle[patch] << 8 | high[patch] << 16;
#pragma GCC unroll 8
        for (int i = 0; i < kChannelsInWord; ++i) {
            levels[i * count + patch] = static_cast<float>(packed >> (i * bits) & mask);
        }
    }
}

[[gnu::always_inline]] inline void addProducts(const float* levels, const float* ofWord,
                                               std::int64_t count, float* sums)
{
    std::array<float, kChannelsInWord> weights{};
    std::copy_n(ofWord, kChannelsInWord, weights.begin());
#pragma omp simd
    for (std::int64_t patch = 0; patch < count; ++patch) {
        float sum = sums[patch];
#pragma GCC unroll 8
        for (int i = 0; i < kChannelsInWord; ++i) {
            sum += weights[i] * levels[i * count + patch];
        }
        sums[patch] = sum;
    }
}

[[gnu::always_inline]] inline float dot(const float* values, const std::vector<float>& others)
{
    // Sixteen sums side by side fill a register, and add up alike in every instruction set.
    std::array<float, 16> sums{};
    std::size_t done = 0;
    for (; done + sums.size() <= others.size(); done += sums.size()) {
#pragma omp simd
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += values[done + lane] * others[done + lane];
        }
    }
    return std::inner_product(others.begin() + done, others.end(), values + done,
                              std::reduce(sums.begin(), sums.end()));
}

/// Wide registers load and store at half speed across cache lines.
float* onCacheLine(std::vector<float>& buffer, std::size_t count)
{
    constexpr std::size_t kLineBytes = 64;
    buffer.resize(count + kLineBytes / sizeof(float));
    void* start = buffer.data();
    std::size_t room = buffer.size() * sizeof(float);
    return static_cast<float*>(std::align(kLineBytes, count * sizeof(float), start, room));
}

KINDRED_ALSO_FOR_AVX void projectTile(const CodeView& view, PatchShape shape,
                                      std::span<const float> directions, std::span<float> products)
{
    const std::int64_t heads = std::ssize(directions) / shape.width;
    const std::int64_t count = view.count;
    std::vector<float> means(shape.width);
    std::vector<float> scales(shape.width);
    for (int channel = 0; channel < shape.width; ++channel) {
        means[channel] = view.meanOf(channel);
        scales[channel] = view.channelScale(channel);
    }
    thread_local std::vector<float> buffer;
    float* levels = onCacheLine(buffer, (kChannelsInWord + heads) * count);
    float* sums = levels + kChannelsInWord * count;

    // The last word is filled up with channels that count for nothing.
    const std::int64_t padded = std::int64_t{wordsOf(shape)} * kChannelsInWord;
    std::vector<float> weights(heads * padded);
    std::vector<float> ofMeans(heads);
    for (std::int64_t head = 0; head < heads; ++head) {
        const float* direction = &directions[head * shape.width];
        float* own = &weights[head * padded];
        std::ranges::transform(scales, std::span(direction, scales.size()), own, std::multiplies());
        ofMeans[head] = dot(direction, means);
        std::fill_n(sums + head * count, count, -view.middle * dot(direction, scales));
    }
    for (std::int64_t word = 0; word < wordsOf(shape); ++word) {
        unpackWord(view, word, levels);
        for (std::int64_t head = 0; head < heads; ++head) {
            addProducts(levels, &weights[head * padded + word * kChannelsInWord], count,
                        sums + head * count);
        }
    }

    for (std::int64_t patch = 0; patch < count; ++patch) {
        levels[patch] = view.patchScale(patch);
    }
    for (std::int64_t head = 0; head < heads; ++head) {
        std::transform(
            levels, levels + count, sums + head * count, &products[head * count],
            [ofMean = ofMeans[head]](float scale, float sum) { return ofMean + scale * sum; });
    }
}

} // namespace

PatchShape PatchShape::of(int side, int tokenWidth)
{
    PatchShape shape{side, tokenWidth};
    while (shape.bytes() > kMaxCodeBytes && shape.width > kChannelsInWord) {
        shape.width -= kChannelsInWord;
    }
    return shape;
}

int PatchShape::bits() const
{
    return std::clamp(8 * kMaxCodeBytes / (count() * width), 1, 3);
}

float PatchShape::step() const
{
    // Max (1960): the even steps that round a normal variable with the least squared error.
    constexpr std::array kSteps{1.596F, 0.996F, 0.586F};
    return kSteps.at(bits() - 1);
}

std::size_t PatchShape::bytes() const
{
    return sizeof(CodeHeader) + 2 * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(count()) * (1 + wordsOf(*this) * bits());
}

std::vector<std::byte> encodePatches(std::span<const float> tokens, PatchShape shape, TileGrid grid)
{
    std::vector<float> patches(static_cast<std::size_t>(shape.count()) * shape.width);
    const auto valuesOf = [&](std::size_t patch) {
        return std::span(patches).subspan(patch * shape.width, shape.width);
    };
    for (int patch = 0; patch < shape.count(); ++patch) {
        const std::span<float> values = valuesOf(patch);
        std::ranges::copy(tokens.subspan(patch * (tokens.size() / shape.count()), shape.width),
                          values.begin());
        const float length = rootMeanSquare(values) * std::sqrt(static_cast<float>(shape.width));
        const float inverse = 1 / std::max(length, 1e-12F);
#pragma omp simd
        for (int channel = 0; channel < shape.width; ++channel) {
            values[channel] *= inverse;
        }
    }
    CodeHeader header{static_cast<std::uint16_t>(grid.columns),
                      static_cast<std::uint16_t>(grid.rows)};
    std::vector<std::byte> code(sizeof(header));
    standardize(patches, shape, header, code);
    std::vector<float> scales(shape.count());
    for (int patch = 0; patch < shape.count(); ++patch) {
        scales[patch] = shape.step() * rootMeanSquare(valuesOf(patch));
    }
    header.patchUnit = roundToBytes(scales, 1, 255, code);
    appendLevels(patches, scales, shape, code);
    std::memcpy(code.data(), &header, sizeof(header));
    return code;
}

TileGrid gridIn(const std::byte* code)
{
    CodeHeader header;
    std::memcpy(&header, code, sizeof(header));
    return {header.columns, header.rows};
}

void decodePatch(const std::byte* code, PatchShape shape, int patch, std::span<float> values)
{
    const CodeView view(code, shape);
    const float scale = view.patchScale(patch);
    for (int first = 0; first < shape.width; first += kChannelsInWord) {
        const std::uint8_t* bytes = view.levels + first / kChannelsInWord * view.count * view.bits;
        int packed = 0;
        for (int byte = 0; byte < view.bits; ++byte) {
            packed |= bytes[byte * view.count + patch] << (8 * byte);
        }
        for (int channel = first; channel < std::min(first + kChannelsInWord, shape.width);
             ++channel, packed >>= view.bits) {
            const float level = static_cast<float>(packed & ((1 << view.bits) - 1)) - view.middle;
            values[channel] = view.meanOf(channel) + level * scale * view.channelScale(channel);
        }
    }
}

void projectPatches(const std::byte* code, PatchShape shape, std::span<const float> directions,
                    std::span<float> products)
{
    projectTile(CodeView(code, shape), shape, directions, products);
}

} // namespace kindred
