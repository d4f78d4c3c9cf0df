#include "features/importedfeatures.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "dataset/lists/imagelist.h"
#include "features/npy.h"

#include <QFileInfo>

#include <shared_mutex>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The methods square matrices of this side.
constexpr std::int64_t kMaxImportedSize = 8192;
/// Sums of squares of larger values overflow a float.
constexpr float kMaxImportedValue = 1e15F;

struct ImportedRows {
    Matrix values;
    ItemMap<std::int64_t> rowOf;
};

class ImportedFeatures : public FeatureSource {
public:
    ImportedFeatures(ImportedRows rows, FileHashes& hashes)
        : m_digest(contentHash(std::as_bytes(std::span(rows.values.values)))),
          m_rowOfItem(std::move(rows.rowOf)), m_features(std::move(rows.values)), m_hashes(&hashes)
    {
        hashes.refresh();
    }

    FeatureKey key() const override
    {
        return {u"imported-%1-rows"_s.arg(QLatin1StringView(m_digest.toHex().left(24))), u"fp32"_s};
    }

    FeatureShape shape() const override { return {static_cast<int>(m_features.cols())}; }

    Result<Embedded> embed(const Items& items, const Job& job, const EmbedWatcher& watcher) override
    {
        Embedded embedded;
        for (const ItemId item : items) {
            if (job.stop.stop_requested()) {
                return stopped();
            }
            job.report({kindred::tr("Checking files"), embedded.files.size(), items.size(),
                        Progress::Unit::Images});
            const EmbeddedFile& file = embedded.files.emplaceBack(take(item));
            if (watcher.skipped && !file.problem.isEmpty()) {
                watcher.skipped(item, file.problem.text());
            }
        }
        return embedded;
    }

    bool holds(const ContentHash& hash) const override
    {
        const std::shared_lock lock(m_mutex);
        return m_rowOfContent.contains(hash);
    }

    Result<Features> features(const ContentHashes& hashes) const override
    {
        const std::shared_lock lock(m_mutex);
        std::vector<std::int64_t> rows;
        for (const ContentHash& hash : hashes) {
            rows.push_back(m_rowOfContent.value(hash, -1));
        }
        if (std::ranges::contains(rows, -1)) {
            return failure("An image has no row in the imported features.");
        }
        return m_features.chosen(rows);
    }

private:
    EmbeddedFile take(ItemId item)
    {
        const ContentHash hash = m_hashes->findOrRead(item);
        if (hash.isEmpty()) {
            return {{}, kindred::tr("its file cannot be read")};
        }
        const std::scoped_lock lock(m_mutex);
        const std::int64_t row = m_rowOfItem.value(item, -1);
        if (row < 0) {
            return {hash, u"the imported features have no row for it"_s};
        }
        // Equal files are one image everywhere else, so they share the first of their rows.
        m_rowOfContent.insert(hash, std::min(row, m_rowOfContent.value(hash, row)));
        return {hash, {}};
    }

    ContentHash m_digest;
    ItemMap<std::int64_t> m_rowOfItem;
    Features m_features;
    FileHashes* m_hashes;
    mutable std::shared_mutex m_mutex;
    QHash<ContentHash, std::int64_t> m_rowOfContent;
};

Result<> checkValues(const FeatureFile& file, const Matrix& values, const Items& items)
{
    if (values.rows != items.size()) {
        return fail("%1 has the wrong shape, (%2, %3). It needs a row for each of the %4 in %5.%6",
                    file.path, QString::number(values.rows), QString::number(values.cols),
                    countText(items.size(), u"path"_s), rowListFor(file.path),
                    values.cols == items.size() ? kindred::tr(" It seems to be transposed.")
                                                : QString());
    }
    if (values.cols > kMaxImportedSize) {
        return fail("%1 has %2 features for each image, and the limit is %3.", file.path,
                    countText(values.cols), countText(kMaxImportedSize));
    }
    const auto bad = std::ranges::find_if_not(
        values.values, [](float value) { return std::abs(value) < kMaxImportedValue; });
    if (bad != values.values.end()) {
        const std::int64_t row = (bad - values.values.begin()) / values.cols;
        return fail("%1 holds %2 in row %3, counted from 0, which is that of %4.", file.path,
                    std::isnan(*bad) ? u"NaN"_s : u"a value that is infinite or beyond 1e15"_s,
                    QString::number(row), items[row].path());
    }
    return {};
}

Result<> addRows(const FeatureFile& file, ImportedRows& all)
{
    TRY_ASSIGN(Matrix values, readNpy(file.path));
    // Every path was known when the file was chosen, but an image may have gone since.
    const RowList list = readRowList(rowListFor(file.path), file.root, UnknownRow::Keep);
    if (!list.problem.isEmpty()) {
        return fail("%1", list.problem);
    }
    TRY(checkValues(file, values, list.items));
    if (all.values.rows > 0 && values.cols != all.values.cols) {
        return fail(
            "%1 has the wrong shape: its rows have %2 features, and the other file's have %3.",
            file.path, QString::number(values.cols), QString::number(all.values.cols));
    }
    for (std::int64_t row = 0; row < values.rows; ++row) {
        if (list.items[row].isNull()) {
            continue;
        }
        if (all.rowOf.contains(list.items[row])) {
            return fail("%1 names %2 for row %3, counted from 0, but that image has a row already.",
                        rowListFor(file.path), list.items[row].path(), QString::number(row));
        }
        all.rowOf.insert(list.items[row], all.values.rows + row);
    }
    if (all.values.rows == 0) {
        all.values = std::move(values);
    } else {
        std::ranges::copy(values.values, std::back_inserter(all.values.values));
        all.values.rows += values.rows;
    }
    return {};
}

/// The folders from which every path of the file's list leads to an image, less those that lead to
/// the same images as an earlier one.
Result<QStringList> fittingRoots(const QString& file, const QStringList& folders)
{
    if (!file.endsWith(".npy"_L1)) {
        return fail("%1 is not a .npy file. Write the features with numpy.save.", file);
    }
    const QString listFile = rowListFor(file);
    if (!QFileInfo(file).isFile() || !QFileInfo(listFile).isFile()) {
        return QFileInfo(file).isFile()
                   ? fail("%1 needs the list %2 beside it, with the path of each row's image.",
                          file, listFile)
                   : fail("The features %1 do not exist.", file);
    }
    QStringList candidates = folders;
    for (const QString& folder : folders) {
        candidates << folderOf(folder).toString()
                   << joinPath(folder, QFileInfo(file).completeBaseName());
    }
    candidates.removeDuplicates();
    QStringList roots;
    QList<Items> readings;
    RowList furthest;
    for (const QString& root : std::as_const(candidates)) {
        const RowList list = readRowList(listFile, root, UnknownRow::Stop);
        if (list.problem.isEmpty() && !readings.contains(list.items)) {
            roots << root;
            readings << list.items;
        } else if (furthest.problem.isEmpty() || list.items.size() > furthest.items.size()) {
            furthest = list;
        }
    }
    return roots.isEmpty() ? fail("%1", furthest.problem) : Result<QStringList>(roots);
}

} // namespace

Result<EncoderChoice> chooseFeatureFiles(EncoderChoice choice, const QStringList& files,
                                         const QStringList& folders)
{
    QList<QStringList> fitting;
    QStringList names;
    for (const QString& file : files) {
        TRY_ASSIGN(fitting.emplaceBack(), fittingRoots(normalPath(file), folders));
        names << QFileInfo(file).fileName();
    }
    choice = {names.join(u", "_s), {}, choice.device, choice.preparation};
    for (qsizetype i = 0; i < files.size(); ++i) {
        // Cameras reuse names, so a list may fit several folders.
        QStringList roots = fitting[i];
        const auto narrow = [&](const auto& fits) {
            if (std::ranges::any_of(roots, fits)) {
                roots.removeIf(std::not_fn(fits));
            }
        };
        narrow([&](const QString& root) { return !fitting.contains(QStringList{root}); });
        narrow([&](const QString& root) {
            return fileNameOf(root) == QFileInfo(files[i]).completeBaseName();
        });
        if (roots.size() > 1) {
            return fail("The paths in %1 could start from %2 or from %3. Give full paths, or name "
                        "each file after its folder.",
                        rowListFor(files[i]), roots[0], roots[1]);
        }
        choice.featureFiles << FeatureFile{normalPath(files[i]), roots.first()};
    }
    return choice;
}

Result<std::shared_ptr<FeatureSource>> importFeatures(const QList<FeatureFile>& files,
                                                      FileHashes& hashes, const Job& job)
{
    job.report({kindred::tr("Reading the features")});
    ImportedRows rows;
    for (const FeatureFile& file : files) {
        TRY(addRows(file, rows));
    }
    return std::make_shared<ImportedFeatures>(std::move(rows), hashes);
}

} // namespace kindred
