#include "pipeline/catalog.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/translation.h"
#include "pipeline/indexcache.h"
#include "results/measures.h"

#include <QCryptographicHash>

namespace kindred {
namespace {

/// A smaller pool's index takes about a second to make, and is not worth room in the cache.
constexpr qsizetype kMinCachedRows = 20'000;

Catalog withoutPending(const EmbeddedPool& pool)
{
    const QList<EmbeddedFile>& files = pool.embedded.files;
    assertThat(files.size() == pool.items.size(), "an embedded pool has a file for each item");
    Catalog catalog{pool, std::ranges::count_if(files, &EmbeddedFile::isPending)};
    if (catalog.pending > 0) {
        catalog.items.clear();
        catalog.embedded.files.removeIf(std::mem_fn(&EmbeddedFile::isPending));
        for (qsizetype i = 0; i < files.size(); ++i) {
            if (!files[i].isPending()) {
                catalog.items << pool.items[i];
            }
        }
    }
    return catalog;
}

/// Returns each row's hash.
ContentHashes assignCatalogRows(Catalog& catalog)
{
    const auto& files = std::as_const(catalog.embedded.files);
    for (const ImageIndex i : indicesUpTo<ImageIndex>(files.size())) {
        if (files[i].problem.isEmpty()) {
            catalog.imageOf << i;
        }
    }
    sortByHash(catalog.imageOf, [&](ImageIndex i) { return files[i].hash; });
    ContentHashes hashes;
    hashes.reserve(catalog.imageOf.size());
    for (const ImageIndex i : std::as_const(catalog.imageOf)) {
        catalog.rowOf.insert(catalog.items.at(i), Row(hashes.size()));
        if (!hashes.endsWith(files[i].hash)) {
            catalog.randomOrder << catalog.items.at(i);
        }
        hashes << files[i].hash;
    }
    return hashes;
}

/// `images` are the catalog's items with their groups, and `hashes` those of its rows.
void addGroups(Catalog& catalog, const QList<RunImage>& images, const ContentHashes& hashes)
{
    QHash<SharedText, qint32> stacks;
    for (const RunImage& image : images) {
        catalog.groups << image.group;
        catalog.taken << image.taken;
        if (!image.group.isEmpty()) {
            // These numbers lie past those that copies take from their rows.
            const auto next = static_cast<qint32>(hashes.size() + stacks.size());
            catalog.stackOf.insert(image.item,
                                   stacks.tryInsert(image.group, next).iterator.value());
        }
    }
    for (qint32 row = 1; row < hashes.size(); ++row) {
        if (hashes[row] == hashes[row - 1] && !catalog.stackOf.contains(catalog.itemAt(Row(row)))) {
            const ItemId copy = catalog.itemAt(Row(row - 1));
            const qint32 stack = catalog.stackOf.value(copy, row - 1);
            catalog.stackOf.insert(copy, stack);
            catalog.stackOf.insert(catalog.itemAt(Row(row)), stack);
        }
    }
}

ContentHash digestOf(const Catalog& catalog, const ContentHashes& hashes)
{
    QCryptographicHash digest(QCryptographicHash::Sha256);
    digest.addData(
        (catalog.source->key().text() + catalog.encoder.preparation.rendering.rangeKey()).toUtf8());
    digest.addData(std::as_bytes(std::span(hashes)));
    return ContentHash::fromBytes(digest.resultView());
}

Result<> addIndex(Catalog& catalog, const ContentHashes& hashes, Task task, const Job& job)
{
    TRY_ASSIGN(const Features features, catalog.source->features(hashes));
    const int parts = catalog.source->shape().parts;
    const Device device = catalog.encoder.device;
    // Imported features can be paired with other images, and keep their key.
    const bool cached =
        catalog.pending == 0 && hashes.size() > kMinCachedRows && !catalog.encoder.isImported();
    TRY_ASSIGN(PoolIndex index,
               cached ? cachedIndex(digestOf(catalog, hashes), features, parts, device, job)
                      : PoolIndex::create(features, parts, device, job.stop));
    if (task == Task::Drift) {
        index.lighten();
    }
    catalog.index = std::make_shared<PoolIndex>(std::move(index));
    qCInfo(logPipeline) << "The catalog has" << hashes.size() << "images, and" << catalog.pending
                        << "are to come";
    return {};
}

bool confirms(const EmbeddedPool& pool, const GroupBy& groupBy, const Catalog& catalog)
{
    // A list of groups may have been edited since the run.
    return catalog.provisional && catalog.groupBy == groupBy.name && groupBy.listed.isEmpty() &&
           catalog.encoder == pool.encoder && catalog.detail == pool.detail &&
           catalog.source->key() == pool.source->key() && catalog.items == pool.items &&
           catalog.embedded.files == pool.embedded.files;
}

} // namespace

Items Catalog::itemsWith(const ContentHash& hash) const
{
    Items found;
    for (const ImageIndex i : std::ranges::equal_range(
             imageOf, hash, {}, [this](ImageIndex image) { return embedded.files[image].hash; })) {
        found << items[i];
    }
    return found;
}

void sortByHash(ImageIndices& indices, const std::function<ContentHash(ImageIndex)>& hashOf)
{
    // The prefixes lie side by side here.
    std::vector<std::pair<quint64, ImageIndex>> keys;
    keys.reserve(indices.size());
    for (const ImageIndex i : std::as_const(indices)) {
        keys.emplace_back(hashOf(i).prefix(), i);
    }
    std::ranges::stable_sort(keys, [&](const auto& a, const auto& b) {
        return a.first == b.first ? hashOf(a.second) < hashOf(b.second) : a.first < b.first;
    });
    std::ranges::copy(keys | std::views::values, indices.begin());
}

Result<std::shared_ptr<const Catalog>> makeCatalog(const Items& items, const EncoderChoice& encoder,
                                                   FileHashes& hashes, const Job& job)
{
    TRY_ASSIGN(const EmbeddedPool pool, embedPool(items, encoder, hashes, job));
    return makeCatalog(pool, Task::Find, {RunSettings().groupBy}, job);
}

Result<std::shared_ptr<const Catalog>> makeCatalog(const EmbeddedPool& pool, Task task,
                                                   const GroupBy& groupBy, const Job& job,
                                                   const std::shared_ptr<const Catalog>& earlier)
{
    if (earlier && confirms(pool, groupBy, *earlier)) {
        auto confirmed = std::make_shared<Catalog>(*earlier);
        confirmed->provisional = false;
        return confirmed;
    }
    job.report({kindred::tr("Finding neighbors")});
    auto catalog = std::make_shared<Catalog>(withoutPending(pool));
    const ContentHashes hashes = assignCatalogRows(*catalog);
    if (catalog->randomOrder.size() < 2) {
        return nullptr;
    }
    QList<RunImage> images = imagesOf(catalog->items, catalog->embedded);
    catalog->groupBy = groupBy.name;
    TRY_ASSIGN(catalog->groupSources, assignGroups(images, groupBy, *pool.source, job));
    addGroups(*catalog, images, hashes);
    TRY(addIndex(*catalog, hashes, task, job));
    return catalog;
}

Result<std::shared_ptr<const Catalog>> catalogOfRun(const Run& run, const EncoderChoice& encoder,
                                                    FileHashes& hashes, const Job& job)
{
    job.report({kindred::tr("Finding neighbors")});
    auto catalog = std::make_shared<Catalog>();
    catalog->encoder = encoder;
    catalog->detail = run.detail == DetailOutcome::NoGain ? DetailOutcome::Patches : run.detail;
    TRY_ASSIGN(catalog->source,
               openFeatureSource(encoder, catalog->detail == DetailOutcome::Patches, hashes, job));
    if (catalog->source->key() != run.featureKey ||
        encoder.preparation != run.settings.encoder.preparation) {
        return failure("The run had other features.");
    }
    catalog->provisional = true;
    catalog->groupBy = run.settings.groupBy;
    catalog->groupSources = GroupSources::parse(run.grouping.by);
    catalog->items = itemsOf(run.images);
    catalog->embedded.files.reserve(run.images.size());
    for (const RunImage& image : run.images) {
        catalog->embedded.files << EmbeddedFile{image.hash, image.problem};
    }
    const ContentHashes rows = assignCatalogRows(*catalog);
    TRY(catalog->source->patches(rows));
    addGroups(*catalog, run.images, rows);
    TRY(addIndex(*catalog, rows, Task::Find, job));
    return catalog;
}

} // namespace kindred
