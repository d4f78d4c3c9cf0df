#include "compute/patches/bags.h"

#include <random>

namespace kindred {
namespace {

/// A patch's column and row among all those of its picture.
std::pair<std::int64_t, std::int64_t> cellOf(std::int64_t patch, PatchShape shape, TileGrid grid)
{
    const std::int64_t tile = patch / shape.count();
    const std::int64_t within = patch % shape.count();
    return {tile % grid.columns * shape.side + within % shape.side,
            tile / grid.columns * shape.side + within / shape.side};
}

} // namespace

Box Bag::placeOf(std::int64_t patch) const
{
    const auto [column, row] = cellOf(patch, shape, grid());
    const auto share = [this](std::int64_t cell, int tilesAlong) {
        return static_cast<float>(cell) / static_cast<float>(tilesAlong * shape.side);
    };
    return {share(column, grid().columns), share(row, grid().rows),
            share(column + 1, grid().columns), share(row + 1, grid().rows)};
}

Matrix Bag::patches() const
{
    Matrix all = Matrix::zeros(size(), shape.width);
    for (std::int64_t patch = 0; patch < size(); ++patch) {
        decode(patch, all.row(patch));
    }
    return all;
}

void Bag::decode(std::int64_t patch, std::span<float> values) const
{
    decodePatch(tiles[patch / shape.count()], shape, static_cast<int>(patch % shape.count()),
                values);
}

Matrix Bag::project(const Matrix& directions) const
{
    Matrix products = Matrix::zeros(directions.rows, size());
    Matrix ofTile = Matrix::zeros(directions.rows, shape.count());
    for (std::int64_t tile = 0; tile < std::ssize(tiles); ++tile) {
        projectPatches(tiles[tile], shape, directions.values, ofTile.values);
        for (std::int64_t head = 0; head < directions.rows; ++head) {
            std::ranges::copy(ofTile.row(head), &products.row(head)[tile * shape.count()]);
        }
    }
    return products;
}

Matrix Bag::asMap(std::span<const float> values) const
{
    const TileGrid tileGrid = grid();
    Matrix map = Matrix::zeros(std::int64_t{tileGrid.rows} * shape.side,
                               std::int64_t{tileGrid.columns} * shape.side);
    for (std::int64_t patch = 0; patch < size(); patch += shape.side) {
        const auto [column, row] = cellOf(patch, shape, tileGrid);
        std::ranges::copy(values.subspan(patch, shape.side), &map.row(row)[column]);
    }
    return map;
}

Bags::Bags(std::vector<Bag> bags, std::shared_ptr<const void> owner)
    : m_rows(std::ssize(bags)), m_bags(std::make_shared<const std::vector<Bag>>(std::move(bags))),
      m_owner(std::move(owner))
{
}

Matrix Bags::sample(std::int64_t count) const
{
    std::mt19937 random(1);
    Matrix patches = Matrix::zeros(count, (*this)[0].shape.width);
    for (std::int64_t i = 0; i < count; ++i) {
        const Bag& bag = (*this)[i % m_rows];
        bag.decode(static_cast<std::int64_t>(random() % bag.size()), patches.row(i));
    }
    return patches;
}

Bags Bags::chosen(std::span<const std::int64_t> rows) const
{
    std::vector<Bag> bags;
    bags.reserve(rows.size());
    for (const std::int64_t row : rows) {
        bags.push_back((*this)[row]);
    }
    return {std::move(bags), m_owner};
}

} // namespace kindred
