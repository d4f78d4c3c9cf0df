#include "pipeline/indexcache.h"

#include "base/checksum.h"
#include "base/errors.h"
#include "base/log.h"
#include "features/safetensors.h"
#include "platform/files.h"
#include "platform/filestamp.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>
#include <QJsonObject>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMaxIndexesKept = 4;
/// Raise it when an index of the same features comes to differ.
constexpr int kIndexVersion = 1;

StoredTensor storedOf(const Matrix& matrix)
{
    return {"F32", {matrix.rows, matrix.cols}, std::as_bytes(std::span(matrix.values))};
}

/// Of the version, the shapes and the values.
QString sealOfIndex(const Weights& tensors)
{
    QString seal = QString::number(kIndexVersion);
    for (const auto& [name, tensor] : tensors) {
        seal += u" %1 %2"_s.arg(QString::fromStdString(name)).arg(crcOf(tensor.bytes));
        for (const std::int64_t side : tensor.shape) {
            seal += u' ' + QString::number(side);
        }
    }
    return seal;
}

template <typename T>
std::span<const T> valuesIn(const StoredTensor& tensor)
{
    // The header is padded so that the tensors are aligned.
    return {reinterpret_cast<const T*>(tensor.bytes.data()), tensor.bytes.size() / sizeof(T)};
}

/// It lacks its space. Empty if the file is missing or damaged.
std::optional<PoolIndex> readIndex(const QString& path, const Features& features)
{
    const auto file = openSafetensors(path);
    if (!file || file->metadata["seal"_L1] != sealOfIndex(file->tensors)) {
        return std::nullopt;
    }
    touchFile(path);
    const auto matrix = [&](const char* name) {
        const StoredTensor& tensor = file->tensors.at(name);
        const auto values = valuesIn<float>(tensor);
        return Matrix{tensor.shape.at(0), tensor.shape.at(1), {values.begin(), values.end()}};
    };
    const auto neighbors = valuesIn<std::int32_t>(file->tensors.at("neighbors"));
    // The points are most of the file, and stay in its mapping.
    const StoredTensor& points = file->tensors.at("points");
    return PoolIndex{features,
                     nullptr,
                     Features::inPlace(valuesIn<float>(points), points.shape.at(1), file->file),
                     {matrix("distances"), {neighbors.begin(), neighbors.end()}},
                     matrix("axes"),
                     matrix("variances")};
}

Result<> writeIndex(const QString& path, const PoolIndex& index)
{
    const std::vector<std::int32_t> neighbors(index.graph.indices.begin(),
                                              index.graph.indices.end());
    // A new index has its points in one matrix.
    const std::int64_t rows = index.points.rows();
    const std::int64_t cols = index.points.cols();
    const Weights tensors{
        {"points",
         {"F32",
          {rows, cols},
          std::as_bytes(std::span(index.points.floatRow(0).data(), rows * cols))}},
        {"distances", storedOf(index.graph.distances)},
        {"neighbors", {"I32", {std::ssize(neighbors)}, std::as_bytes(std::span(neighbors))}},
        {"axes", storedOf(index.axes)},
        {"variances", storedOf(index.variances)}};
    QDir folder(folderOf(path).toString());
    TRY(ensureFolder(folder.path()));
    TRY(writeSafetensors(path, tensors, {{u"seal"_s, sealOfIndex(tensors)}}));
    for (const QString& old :
         folder.entryList({u"*.safetensors"_s}, QDir::Files, QDir::Time).mid(kMaxIndexesKept)) {
        folder.remove(old);
    }
    return {};
}

} // namespace

Result<PoolIndex> cachedIndex(const ContentHash& digest, const Features& features, int parts,
                              Device device, const Job& job)
{
    const QString path = joinPath(cacheFolder(), u"indexes"_s,
                                  QString::fromLatin1(digest.toHex()) + u".safetensors"_s);
    if (auto stored = readIndex(path, features)) {
        qCInfo(logPipeline) << "Read the index" << path;
        return PoolIndex::restore(std::move(*stored), parts, device, job.stop);
    }
    TRY_ASSIGN(PoolIndex index, PoolIndex::create(features, parts, device, job.stop));
    if (const auto written = writeIndex(path, index); !written) {
        qCInfo(logPipeline) << "The index is not kept:" << messageOf(written.error());
    }
    return index;
}

} // namespace kindred
