#pragma once

#include "compute/sort/sorter.h"
#include "compute/training/featurespace.h"

namespace kindred {

/// The images that Sort learns from, with the graph of their neighbors: a sample of the pool, and
/// after it any examples that lie outside. Scores are [rows, columns] and on the CPU. Directions
/// are [d, columns] and on the device.
class SortSpace {
public:
    /// Empty if stopped.
    static std::optional<SortSpace> create(const SortInput& input, const std::stop_token& stop);

    /// Its positives are the examples.
    const FeatureSpace& features() const { return m_features; }
    Search search() const { return m_search; }
    /// How many of the rows are the sample.
    std::int64_t sampleSize() const { return m_sampleSize; }
    /// [examples]: each one's row.
    const Tensor& exampleRows() const { return m_exampleRows; }
    /// The examples that follow the sample, in order.
    const std::vector<std::int64_t>& outside() const { return m_outside; }
    /// The rows of the sample without the first examples, and without any pick's group. Those score
    /// high whatever they show, and would hide how the class stands out elsewhere.
    const Tensor& unseenRows() const { return m_unseenRows; }

    Tensor scoresAlong(const Tensor& directions) const;
    /// As `FeatureSpace::whiten`. Where there are fewer rows than dimensions, `ridge` grows, or
    /// every row would be made unlike all others.
    Tensor whitened(const Tensor& directions, double ridge) const;
    /// Ridge regression, with `ridge` as above.
    Tensor directionsFor(const Tensor& scores, double ridge) const;
    /// Spreads scores along the graph. In each step a row takes the share `reach` of its score from
    /// its neighbors, and the rest from its own first score.
    Tensor diffused(const Tensor& scores, double reach, int steps) const;
    /// With mean 0 and deviation 1 on the unseen rows.
    Tensor standardized(const Tensor& scores) const;

private:
    explicit SortSpace(FeatureSpace features) : m_features(std::move(features)) {}
    void link(const Tensor& neighbors);

    FeatureSpace m_features;
    Search m_search = Search::Exact;
    std::int64_t m_sampleSize = 0;
    Tensor m_exampleRows;
    std::vector<std::int64_t> m_outside;
    Tensor m_unseenRows;
    /// Each row's links are `m_degrees` entries of `m_linked`, from `m_firstLinks` on.
    Tensor m_linked;
    Tensor m_firstLinks;
    Tensor m_degrees;
};

} // namespace kindred
