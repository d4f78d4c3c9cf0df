#include "pipeline/catalog.h"

#include "base/errors.h"

#include <Qt>
#include <QtEndian>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Catalog withoutPending(const EmbeddedPool& pool)
{
    const QList<EmbeddedFile>& files = pool.embedded.files;
    Catalog catalog{pool, std::ranges::count_if(files, &EmbeddedFile::isPending)};
    if (catalog.pending > 0) {
        catalog.paths.clear();
        catalog.embedded.files.removeIf(std::mem_fn(&EmbeddedFile::isPending));
        for (qsizetype i = 0; i < files.size(); ++i) {
            if (!files[i].isPending()) {
                catalog.paths << pool.paths[i];
            }
        }
    }
    return catalog;
}

/// Returns each row's hash.
QByteArrayList assignRows(Catalog& catalog)
{
    const auto& files = std::as_const(catalog.embedded.files);
    for (qsizetype i = 0; i < catalog.paths.size(); ++i) {
        if (files[i].problem.isEmpty()) {
            catalog.imageOf << i;
        }
    }
    sortByHash(catalog.imageOf, [&](qsizetype i) { return QByteArrayView(files[i].hash); });
    catalog.rowOf.reserve(catalog.imageOf.size());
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

Result<> addGroups(Catalog& catalog, const GroupBy& groupBy, const Job& job)
{
    QList<RunImage> images;
    for (const auto& [hash, problem] : std::as_const(catalog.embedded.files)) {
        images << RunImage{catalog.paths.at(images.size()), hash, problem};
    }
    TRY_ASSIGN(const auto sources, assignGroups(images, groupBy, *catalog.embedder, job));
    catalog.groupBy = groupBy.name;
    catalog.groupSources = sources;
    for (const RunImage& image : std::as_const(images)) {
        catalog.groups << image.group;
        catalog.taken << image.taken;
    }
    const GroupIds ids = groupIdsOf(images, catalog.imageOf);
    for (qsizetype row = 0; row < catalog.imageOf.size(); ++row) {
        const RunImage& image = images.at(catalog.imageOf.at(row));
        if (!image.group.isEmpty()) {
            catalog.stackOf.insert(image.path, ids[row]);
        } else if (row > 0 && images.at(catalog.imageOf.at(row - 1)).hash == image.hash) {
            const qint64 stack =
                *catalog.stackOf.tryInsert(catalog.pathAt(row - 1), ids[row - 1]).iterator;
            catalog.stackOf.insert(image.path, stack);
        }
    }
    return {};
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

void sortByHash(QList<qsizetype>& indices, const std::function<QByteArrayView(qsizetype)>& hashOf)
{
    // The first bytes nearly always decide, and lie side by side here.
    std::vector<std::pair<quint64, qsizetype>> keys;
    for (const qsizetype i : std::as_const(indices)) {
        keys.emplace_back(qFromBigEndian<quint64>(hashOf(i).data()), i);
    }
    std::ranges::stable_sort(keys, [&](const auto& a, const auto& b) {
        return a.first == b.first ? hashOf(a.second) < hashOf(b.second) : a.first < b.first;
    });
    std::ranges::copy(keys | std::views::values, indices.begin());
}

Result<std::shared_ptr<const Catalog>> makeCatalog(const QStringList& paths,
                                                   const EncoderChoice& encoder, FileHashes& hashes,
                                                   const Job& job)
{
    TRY_ASSIGN(const EmbeddedPool& pool, embedPool(paths, encoder, hashes, job));
    return makeCatalog(pool, Task::Find, {RunSettings().groupBy}, job);
}

Result<std::shared_ptr<const Catalog>> makeCatalog(const EmbeddedPool& pool, Task task,
                                                   const GroupBy& groupBy, const Job& job)
{
    job.report({u"Finding neighbours"_s});
    const auto catalog = std::make_shared<Catalog>(withoutPending(pool));
    const QByteArrayList rows = assignRows(*catalog);
    if (catalog->randomOrder.size() < 2) {
        return nullptr;
    }
    TRY(addGroups(*catalog, groupBy, job));
    TRY_ASSIGN(const Features& features, pool.embedder->features(rows));
    TRY_ASSIGN(PoolIndex index, PoolIndex::create(features, pool.embedder->encoder().parts(),
                                                  pool.encoder.device, job.stop));
    if (task == Task::Drift) {
        index.lighten();
    }
    catalog->index = std::move(index);
    return catalog;
}

} // namespace kindred
