#include "compute/training/featurespace.h"

#include "compute/networks/layers.h"

namespace kindred {
namespace {

/// So many rows between looks at the stop.
constexpr std::int64_t kStretch = 16'384;
constexpr double kTiny = 1e-12;

} // namespace

std::optional<FeatureSpace> FeatureSpace::centered(const Features& pool, int parts, Device device,
                                                   const std::stop_token& stop)
{
    const at::Device where = torchDevice(device);
    const Model byPart{{.kind = Layer::Kind::Normalize, .parts = parts}};
    const auto rows = mapRows(pool, where, mapOf(byPart, where), stop);
    if (!rows) {
        return std::nullopt;
    }
    const Model centre{{.kind = Layer::Kind::Add, .bias = toMatrix(-rows->mean(0))},
                       {.kind = Layer::Kind::Normalize}};
    mapInPlace(*rows, mapOf(centre, where));
    FeatureSpace space;
    space.m_layers = joined(byPart, centre);
    space.m_pool = *rows;
    space.m_size = pool.rows();
    space.m_mean = rows->mean(0);
    return space;
}

void FeatureSpace::compressPool()
{
    m_mainAxes = m_axes.slice(1, -kMainAxes).contiguous();
    m_compressed = mapRows(m_pool, [this](const Tensor& block) { return compress(block); });
}

std::optional<FeatureSpace> FeatureSpace::create(const Features& pool, int parts, Device device,
                                                 const std::stop_token& stop)
{
    auto space = centered(pool, parts, device, stop);
    if (!space) {
        return std::nullopt;
    }
    Tensor scatter = space->m_pool.new_zeros({pool.cols(), pool.cols()});
    for (const Tensor& stretch : space->m_pool.split(kStretch)) {
        if (stop.stop_requested()) {
            return std::nullopt;
        }
        scatter += scatterOf(stretch, space->m_mean);
    }
    space->setCovariance(scatter / pool.rows());
    space->compressPool();
    return space;
}

std::optional<FeatureSpace> FeatureSpace::restore(const Features& pool, int parts, Device device,
                                                  const Tensor& axes, const Tensor& variances,
                                                  Nearest neighbors, const std::stop_token& stop)
{
    auto space = centered(pool, parts, device, stop);
    if (space) {
        space->m_axes = axes;
        space->m_variances = variances;
        space->m_neighbors = std::move(neighbors);
        space->compressPool();
    }
    return space;
}

FeatureSpace FeatureSpace::extended(const Features& more) const
{
    FeatureSpace space = *this;
    if (more.rows() > 0) {
        const Tensor rows = *mapRows(more, m_pool.device(), mapOf(m_layers, m_pool.device()));
        space.m_pool = at::cat({m_pool, rows});
        space.m_compressed = at::cat({m_compressed, compress(rows)});
    }
    return space;
}

FeatureSpace FeatureSpace::withoutPool() const
{
    FeatureSpace space = *this;
    space.m_pool = m_pool.new_empty({0, m_pool.size(1)});
    space.m_compressed = compress(space.m_pool);
    space.m_size = 0;
    space.m_neighbors.reset();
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
        const Tensor added = m_positives.index_select(0, indexTensor(rows, m_pool)) - m_mean;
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

bool FeatureSpace::keepNeighbors(std::int64_t k, const std::stop_token& stop, Search search)
{
    m_neighbors = nearestNeighbors(m_compressed.slice(0, 0, m_size), k, stop, search);
    return m_neighbors.has_value();
}

std::optional<Nearest> FeatureSpace::neighbors(std::int64_t k, const std::stop_token& stop,
                                               Search search) const
{
    const Tensor own = m_compressed.slice(0, 0, m_size);
    auto found =
        m_neighbors && k <= m_neighbors->indices.size(1)
            ? Nearest{m_neighbors->distances.slice(1, 0, k), m_neighbors->indices.slice(1, 0, k)}
            : nearestNeighbors(own, k, stop, search);
    if (found) {
        found->indices = found->indices.contiguous();
    }
    if (!found || m_size == m_compressed.size(0)) {
        return found;
    }
    return nearestIn(own, m_compressed.slice(0, m_size), found->indices.size(1), stop, search)
        .transform([&](const Nearest& more) {
            return Nearest{at::cat({found->distances, more.distances}),
                           at::cat({found->indices, more.indices})};
        });
}

} // namespace kindred
