#include "features/patchcache.h"

#include "base/errors.h"
#include "compute/device.h"

namespace kindred {
namespace {

ContentHash keyOfTile(const ContentHash& hash, int tile)
{
    return tile == 0 ? hash : contentHash(hash.toByteArray() + QByteArray::number(tile));
}

} // namespace

PatchCache::PatchCache(const QString& folder, PatchShape shape, const QString& rangeKey)
    : m_shape(shape), m_records(folder, static_cast<qsizetype>(shape.bytes()), rangeKey)
{
}

Bag PatchCache::find(const ContentHash& hash) const
{
    Bag bag{m_shape, {}};
    for (int tile = 0; tile == 0 || tile < bag.grid().count(); ++tile) {
        const char* code = m_records.find(keyOfTile(hash, tile));
        if (code == nullptr) {
            return {};
        }
        bag.tiles.push_back(reinterpret_cast<const std::byte*>(code));
    }
    return bag;
}

Result<> PatchCache::add(const ContentHash& hash, std::span<const float> tokens, TileGrid grid,
                         bool usedRange)
{
    const std::size_t size = tokens.size() / grid.count();
    for (int tile = 0; tile < grid.count(); ++tile) {
        TRY(m_records.add(keyOfTile(hash, tile),
                          encodePatches(tokens.subspan(tile * size, size), m_shape, grid),
                          usedRange));
    }
    return {};
}

Result<Bags> PatchCache::rows(const ContentHashes& hashes) const
{
    std::vector<Bag> bags(hashes.size());
    inParallel(hashes.size(), [&](std::int64_t i) { bags[i] = find(hashes[i]); });
    if (std::ranges::contains(bags, 0, &Bag::size)) {
        return m_records.lost();
    }
    return Bags(std::move(bags), m_records.owner());
}

} // namespace kindred
