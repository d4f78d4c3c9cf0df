#pragma once

#include "compute/neighbors/neighbors.h"

#include <faiss/IndexFlat.h>
#include <faiss/IndexIVFFlat.h>

namespace kindred {

/// FAISS's inverted file: k-means deals the points into cells, and a query looks in the few whose
/// centres are nearest. FAISS scans for one query at a time. Here the queries are as many as the
/// points, so all that visit a cell meet it in one matrix product, which is several times as fast.
class CellIndex {
public:
    /// Whether building it and searching beats an exact search.
    static bool pays(std::int64_t points, std::int64_t queries);

    /// `points` [n, d] is contiguous, on the CPU. After a stop the index is not to be used.
    CellIndex(const Tensor& points, const std::stop_token& stop);

    /// So many that each cell gets enough of them for a product.
    std::int64_t queriesAtOnce() const;
    /// Gives squared distances, for `k` up to the number of points. Any number of threads may call
    /// it at once.
    Nearest search(const Tensor& queries, std::int64_t k) const;

private:
    Tensor pointsIn(std::int64_t cell) const;
    std::vector<std::vector<std::int64_t>> visitors(const Tensor& queries, std::int64_t k) const;

    faiss::IndexFlatL2 m_centres;
    faiss::IndexIVFFlat m_cells;
    /// For each cell, its points' squared lengths.
    std::vector<Tensor> m_lengths;
};

} // namespace kindred
