#include "workflows/catalog.h"

#include "base/locations.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Returns each row's hash.
QByteArrayList assignRows(Catalog& catalog)
{
    const auto& files = catalog.embedded.files;
    for (qsizetype i = 0; i < catalog.paths.size(); ++i) {
        if (files[i].problem.isEmpty()) {
            catalog.imageOf << i;
        }
    }
    std::ranges::stable_sort(catalog.imageOf, {},
                             [&](qsizetype i) { return QByteArrayView(files[i].hash); });
    QByteArrayList hashes;
    for (const qsizetype i : std::as_const(catalog.imageOf)) {
        catalog.rowOf.insert(catalog.paths.at(i), hashes.size());
        if (!hashes.endsWith(files[i].hash)) {
            catalog.randomOrder << catalog.paths.at(i);
        }
        hashes << files[i].hash;
    }
    return hashes;
}

} // namespace

QStringList Catalog::pathsWith(const QByteArray& hash) const
{
    QStringList found;
    for (const qsizetype i : std::ranges::equal_range(
             imageOf, hash, {}, [this](qsizetype image) { return embedded.files[image].hash; })) {
        found << paths[i];
    }
    return found;
}

Result<std::shared_ptr<const Catalog>> makeCatalog(const QStringList& paths,
                                                   const EncoderChoice& encoder, FileHashes& hashes,
                                                   const Job& job)
{
    const auto resolved = resolveEncoder(encoder, job);
    if (!resolved) {
        return passOn(resolved);
    }
    const auto embedder = std::make_shared<Embedder>(*resolved, hashes, cacheFolder());
    auto embedded = embedder->embed(paths, job);
    if (!embedded) {
        return passOn(embedded);
    }
    const auto catalog = std::make_shared<Catalog>(encoder, embedder, paths, std::move(*embedded));
    const QByteArrayList rows = assignRows(*catalog);
    if (catalog->randomOrder.size() < 2) {
        return nullptr;
    }
    job.report({u"Finding neighbours"_s});
    return embedder->features(rows)
        .and_then([&](Matrix features) {
            return PoolIndex::create(std::move(features), resolved->parts(), encoder.device,
                                     job.stop);
        })
        .transform([&](PoolIndex index) -> std::shared_ptr<const Catalog> {
            for (qsizetype row = 0; row < rows.size(); ++row) {
                if (const qint64 first = index.bursts[row]; first != row) {
                    catalog->burstOf.insert(catalog->pathAt(row), first);
                    catalog->burstOf.insert(catalog->pathAt(first), first);
                }
            }
            catalog->index = std::move(index);
            return catalog;
        });
}

} // namespace kindred
