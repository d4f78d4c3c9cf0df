#include "compute/training/featurespace.h"

#include "compute/networks/layers.h"

namespace kindred {
namespace {

/// Rows go in blocks, which stay in cache and let a stop through.
constexpr std::int64_t kBlockRows = 1024;
constexpr std::int64_t kMainAxes = 128;
constexpr double kTiny = 1e-12;

} // namespace

std::optional<FeatureSpace> FeatureSpace::create(const Matrix& pool, int parts, Device device,
                                                 const std::stop_token& stop)
{
    FeatureSpace space;
    const Layer byPart{.kind = Layer::Kind::Normalize, .parts = parts};
    const Tensor raw = viewOf(pool, device);
    space.m_pool = at::empty_like(raw);
    const auto blocks = space.m_pool.split(kBlockRows);
    const auto rawBlocks = raw.split(kBlockRows);
    for (std::size_t i = 0; i < blocks.size() && !stop.stop_requested(); ++i) {
        blocks[i].copy_(forward({byPart}, rawBlocks[i]));
    }
    const Model centre{{.kind = Layer::Kind::Add, .bias = toMatrix(-space.m_pool.mean(0))},
                       {.kind = Layer::Kind::Normalize}};
    Tensor products = raw.new_zeros({pool.cols, pool.cols});
    for (const Tensor& block : blocks) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        block.copy_(forward(centre, block));
        products.addmm_(block.t(), block);
    }
    const Tensor mean = space.m_pool.mean(0);
    space.setCovariance(products / pool.rows - at::outer(mean, mean));
    space.m_layers = {byPart, centre[0], centre[1]};
    space.m_mainAxes = space.m_axes.slice(1, -kMainAxes);
    space.m_compressed = space.compress(space.m_pool);
    return space;
}

FeatureSpace FeatureSpace::forPositives(const Matrix& positives) const
{
    FeatureSpace space = *this;
    space.m_positives = forward(m_layers, viewOf(positives).to(m_pool.device()));
    return space;
}

void FeatureSpace::setCovariance(const Tensor& covariance)
{
    const auto [variances, axes] = at::linalg_eigh(covariance);
    m_axes = axes;
    m_variances = variances.clamp_min(kTiny).unsqueeze(1);
}

FeatureSpace FeatureSpace::withPositives(const std::vector<std::int64_t>& rows) const
{
    FeatureSpace space = *this;
    if (!rows.empty()) {
        const Tensor added =
            m_positives.index_select(0, indexTensor(rows, m_pool)) - m_pool.mean(0);
        const Tensor scatter =
            m_axes.mm(m_variances * m_axes.t()) * m_pool.size(0) + added.t().mm(added);
        space.setCovariance(scatter / (m_pool.size(0) + added.size(0)));
    }
    return space;
}

Model FeatureSpace::model(const Tensor& weight, const Tensor& bias) const
{
    return joined(m_layers, {linearLayer(weight, bias)});
}

Tensor FeatureSpace::whiten(const Tensor& directions, double ridge) const
{
    return m_axes.mm(m_axes.t().mm(directions) / (m_variances + ridge * m_variances.mean()));
}

Tensor FeatureSpace::deviationAlong(const Tensor& directions) const
{
    return (m_axes.t().mm(directions).square() * m_variances).sum(0).sqrt();
}

Tensor FeatureSpace::atUnitDeviation(const Tensor& directions) const
{
    return directions / deviationAlong(directions).clamp_min(kTiny);
}

Tensor FeatureSpace::compress(const Tensor& rows) const
{
    return unitRows(rows.mm(m_mainAxes));
}

bool FeatureSpace::keepNeighbors(std::int64_t k, const std::stop_token& stop)
{
    m_neighbors = neighbors(k, stop);
    return m_neighbors.has_value();
}

std::optional<Nearest> FeatureSpace::neighbors(std::int64_t k, const std::stop_token& stop) const
{
    if (m_neighbors && k <= m_neighbors->indices.size(1)) {
        return Nearest{m_neighbors->distances.slice(1, 0, k),
                       m_neighbors->indices.slice(1, 0, k).contiguous()};
    }
    return nearestNeighbors(m_compressed, k, stop);
}

} // namespace kindred
