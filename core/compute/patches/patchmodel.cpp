#include "compute/patches/patchmodel.h"

#include "compute/networks/layers.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace kindred {
namespace {

/// So many bags between looks at the stop.
constexpr std::int64_t kBagsInBlock = 16;

/// The model's layers on one device, as a function of a bag.
class PatchHeat {
public:
    /// `model` must outlive this.
    PatchHeat(const PatchModel& model, Device device)
        : m_layers(&model.layers), m_device(device), m_map(mapOf(model.layers, torchDevice(device)))
    {
    }

    /// [classes, patches].
    Matrix operator()(const Bag& bag) const
    {
        const Layer& first = m_layers->front();
        if (first.weight.cols != bag.shape.width) {
            throw std::runtime_error("The model does not fit the encoder's patches.");
        }
        if (m_layers->size() == 1 && first.weight.rows == std::ssize(first.bias.values)) {
            Matrix heats = bag.project(first.weight);
            for (std::int64_t row = 0; row < heats.rows; ++row) {
                std::ranges::transform(heats.row(row), heats.row(row).begin(),
                                       std::bind_front(std::plus(), first.bias.values[row]));
            }
            return heats;
        }
        const Matrix patches = bag.patches();
        return toMatrix(m_map(viewOf(patches, m_device)).reshape({bag.size(), -1}).t());
    }

private:
    const Model* m_layers;
    Device m_device;
    RowMap m_map;
};

/// The rows or the columns, of `size`, that lie within `reach` of `middle`.
auto indicesNear(std::int64_t middle, std::int64_t reach, std::int64_t size)
{
    return std::views::iota(std::max<std::int64_t>(middle - reach, 0),
                            std::min(middle + reach + 1, size));
}

/// The row and the column whose 3 x 3 neighborhood has the highest sum.
std::pair<std::int64_t, std::int64_t> hottestCell(const Matrix& map)
{
    float highest = -INFINITY;
    std::pair<std::int64_t, std::int64_t> hottest;
    std::vector<float> sums(map.cols + 2);
    for (std::int64_t row = 0; row < map.rows; ++row) {
        std::ranges::fill(sums, 0);
        for (const std::int64_t near : indicesNear(row, 1, map.rows)) {
            std::ranges::transform(sums | std::views::drop(1), map.row(near), sums.begin() + 1,
                                   std::plus());
        }
        for (std::int64_t column = 0; column < map.cols; ++column) {
            // The patch itself counts twice, or a lone hot one would tie with its neighbors.
            const float around =
                sums[column] + sums[column + 1] + sums[column + 2] + map.row(row)[column];
            if (around > highest) {
                highest = around;
                hottest = {row, column};
            }
        }
    }
    return hottest;
}

/// Each patch's highest heat for any class.
std::vector<float> hottestOfClasses(const Matrix& heats)
{
    std::vector<float> hottest(heats.cols, -INFINITY);
    for (std::int64_t row = 0; row < heats.rows; ++row) {
        std::ranges::transform(hottest, heats.row(row), hottest.begin(),
                               [](float a, float b) { return std::max(a, b); });
    }
    return hottest;
}

} // namespace

Spot peakOf(const Bag& bag, std::span<const float> heats)
{
    Matrix map = bag.asMap(heats);
    const float mean = std::reduce(heats.begin(), heats.end()) / static_cast<float>(heats.size());
    std::ranges::transform(map.values, map.values.begin(),
                           [mean](float heat) { return heat - mean; });
    const auto [middleRow, middleColumn] = hottestCell(map);
    double total = 0;
    double x = 0;
    double y = 0;
    for (const std::int64_t row : indicesNear(middleRow, 2, map.rows)) {
        for (const std::int64_t column : indicesNear(middleColumn, 2, map.cols)) {
            const double excess = std::max(1e-9F, map.row(row)[column]);
            total += excess * excess;
            x += excess * excess * (static_cast<double>(column) + 0.5);
            y += excess * excess * (static_cast<double>(row) + 0.5);
        }
    }
    return {static_cast<float>(x / total / static_cast<double>(map.cols)),
            static_cast<float>(y / total / static_cast<double>(map.rows))};
}

float meanOfHighest(std::span<const float> values, int count)
{
    thread_local std::vector<float> highest;
    highest.resize(std::min<std::size_t>(std::max(count, 1), values.size()));
    std::ranges::partial_sort_copy(values, highest, std::greater());
    return std::reduce(highest.begin(), highest.end()) / static_cast<float>(highest.size());
}

Result<BagHeats> heatsOf(const PatchModel& model, const Bags& bags, Device device,
                         const std::stop_token& stop)
{
    return guarded([&]() -> Result<BagHeats> {
        const PatchHeat heatOf(model, device);
        const std::int64_t classes = model.classes();
        BagHeats found{std::vector<float>(bags.rows() * classes), std::vector<Spot>(bags.rows())};
        const auto score = [&](std::int64_t row) {
            const Matrix heats = heatOf(bags[row]);
            for (std::int64_t k = 0; k < classes; ++k) {
                found.heats[row * classes + k] = meanOfHighest(heats.row(k), model.top);
            }
            found.peaks[row] = peakOf(bags[row], hottestOfClasses(heats));
        };
        // The codes are read on the CPU, so its threads take the bags whatever the device.
        const bool whole = forBlocks(bags.rows(), kBagsInBlock, at::kCPU, stop,
                                     [&](std::int64_t first, std::int64_t end) {
                                         std::ranges::for_each(std::views::iota(first, end), score);
                                     });
        return whole ? Result<BagHeats>(found) : stopped();
    });
}

Result<Matrix> heatMapOf(const PatchModel& model, const Bag& bag)
{
    return guarded([&]() -> Result<Matrix> {
        return bag.asMap(hottestOfClasses(PatchHeat(model, Device::Cpu)(bag)));
    });
}

} // namespace kindred
