#include "compute/explore/layout.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <random>

namespace kindred {
namespace {

using Place = std::complex<float>;

constexpr int kRepulsions = 5;
constexpr float kLongestStep = 4;

struct Edge {
    std::int32_t from = 0;
    std::int32_t to = 0;
    /// It is sampled in this share of the epochs.
    float weight = 0;
};

/// The fuzzy union of each row's neighborhood with the others', in both directions.
std::vector<Edge> edgesOf(const NeighborGraph& graph)
{
    const std::int64_t k = graph.distances.cols;
    Matrix weights;
    for (std::int64_t row = 0; row < graph.distances.rows; ++row) {
        weights.append(membershipsOf(graph.distances.row(row)));
    }
    std::vector<Edge> edges;
    for (std::int64_t i = 0; i < std::ssize(graph.indices); ++i) {
        const auto from = static_cast<std::int32_t>(i / k);
        const auto to = static_cast<std::int32_t>(graph.indices[i]);
        const auto theirs = std::span(graph.indices).subspan(to * k, k);
        const auto back = std::ranges::find(theirs, from);
        const float there = weights.values[i];
        if (back == theirs.end()) {
            edges.push_back({from, to, there});
            edges.push_back({to, from, there});
        } else {
            edges.push_back(
                {from, to, std::lerp(there, 1.0F, weights.row(to)[back - theirs.begin()])});
        }
    }
    return edges;
}

Place limited(Place step)
{
    return {std::clamp(step.real(), -kLongestStep, kLongestStep),
            std::clamp(step.imag(), -kLongestStep, kLongestStep)};
}

float squared(Place gap)
{
    return gap.real() * gap.real() + gap.imag() * gap.imag();
}

Matrix inUnitSquare(const std::vector<Place>& places)
{
    const auto x = std::ranges::minmax(places, {}, [](Place place) { return place.real(); });
    const auto y = std::ranges::minmax(places, {}, [](Place place) { return place.imag(); });
    const Place low(x.min.real(), y.min.imag());
    const Place high(x.max.real(), y.max.imag());
    const float side = std::max({(high - low).real(), (high - low).imag(), 1e-6F});
    Matrix square;
    for (const Place place : places) {
        const Place scaled = (place - (low + high) / 2.0F) / side;
        square.append(std::array{scaled.real() + 0.5F, scaled.imag() + 0.5F});
    }
    return square;
}

} // namespace

std::vector<float> membershipsOf(std::span<const float> distances)
{
    const auto target = static_cast<float>(std::log2(distances.size() + 1));
    std::vector<float> weights(distances.size());
    float low = 1e-6F;
    float high = 100;
    for (int halving = 0; halving < 16; ++halving) {
        const float sigma = std::sqrt(low * high);
        std::ranges::transform(distances, weights.begin(),
                               [&](float d) { return std::exp((distances.front() - d) / sigma); });
        (std::ranges::fold_left(weights, 0.0F, std::plus()) < target ? low : high) = sigma;
    }
    return weights;
}

std::optional<Matrix> layOut(const NeighborGraph& graph, const Features& points,
                             const std::function<bool(int, int)>& goOn)
{
    const int epochs = graph.distances.rows > 10'000 ? 200 : 500;
    const std::vector<Edge> edges = edgesOf(graph);
    std::minstd_rand random(1);
    std::uniform_real_distribution<float> jitter(-0.01F, 0.01F);
    std::vector<Place> places;
    for (std::int64_t row = 0; row < graph.distances.rows; ++row) {
        const auto axes = points.floatRow(row).last(2);
        places.push_back(15.0F * Place(axes[1], axes[0]) + Place{jitter(random), jitter(random)});
    }
    const auto rows = static_cast<std::uint32_t>(places.size());
    for (int epoch = 0; epoch < epochs; ++epoch) {
        if (!goOn(epoch, epochs)) {
            return std::nullopt;
        }
        const auto age = static_cast<float>(epoch);
        const float rate = 1 - age / static_cast<float>(epochs);
        for (const auto& [from, to, weight] : edges) {
            if (static_cast<int>((age + 1) * weight) == static_cast<int>(age * weight)) {
                continue;
            }
            const Place gap = places[to] - places[from];
            const Place pull = rate * 2 / (1 + squared(gap)) * gap;
            places[to] -= pull;
            places[from] += pull;
            Place push;
            for (int i = 0; i < kRepulsions; ++i) {
                const Place away =
                    places[from] - places[static_cast<std::uint32_t>(random()) % rows];
                push += limited(2 / ((1e-3F + squared(away)) * (1 + squared(away))) * away);
            }
            places[from] += rate * push;
        }
    }
    return inUnitSquare(places);
}

} // namespace kindred
