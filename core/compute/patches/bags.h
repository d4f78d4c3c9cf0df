#pragma once

#include "compute/matrix.h"
#include "compute/patches/box.h"
#include "compute/patches/patchcode.h"

#include <memory>

namespace kindred {

/// One image as a bag of patches. They are numbered tile by tile, and row by row within both.
struct Bag {
    PatchShape shape;
    /// The code of each tile.
    std::vector<const std::byte*> tiles;

    TileGrid grid() const { return gridIn(tiles.front()); }
    std::int64_t size() const { return std::ssize(tiles) * shape.count(); }
    /// The part of the picture that a patch covers.
    Box placeOf(std::int64_t patch) const;

    /// [size, width].
    Matrix patches() const;
    /// Fills `values` [width].
    void decode(std::int64_t patch, std::span<float> values) const;
    /// [heads, size]: each patch's product with each of `directions` [heads, width].
    Matrix project(const Matrix& directions) const;
    /// Lays a value for each patch out as the patches lie in the picture.
    Matrix asMap(std::span<const float> values) const;
};

/// A bag for each of some images. The codes stay where they are, which is in the cache's mapped
/// files. Copies are cheap, and any thread may read them.
class Bags {
public:
    Bags() = default;
    /// `owner` keeps the codes in place.
    Bags(std::vector<Bag> bags, std::shared_ptr<const void> owner);

    bool empty() const { return m_rows == 0; }
    std::int64_t rows() const { return m_rows; }
    const Bag& operator[](std::int64_t row) const { return (*m_bags)[row]; }

    /// [count, width]: patches drawn at random, as many from each bag as from any other.
    Matrix sample(std::int64_t count) const;

    Bags chosen(std::span<const std::int64_t> rows) const;

private:
    std::int64_t m_rows = 0;
    std::shared_ptr<const std::vector<Bag>> m_bags;
    std::shared_ptr<const void> m_owner;
};

} // namespace kindred
