#include "features/safetensors.h"

#include "base/errors.h"
#include "base/words.h"
#include "platform/files.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <Qt>
#include <QtEndian>

using namespace Qt::StringLiterals;

namespace kindred {

namespace {

constexpr qint64 kLengthSize = 8;
constexpr qint64 kMaxHeaderSize = 16 << 20;
constexpr auto kMetadata = "__metadata__"_L1;

Result<TensorFile> parse(QByteArrayView file)
{

    const qint64 length = file.size() < kLengthSize ? 0 : qFromLittleEndian<qint64>(file.data());
    if (length > kMaxHeaderSize) {
        return fail("it is no safetensors file, or else for its header %1.",
                    overLimitText(length, kMaxHeaderSize));
    }
    if (length <= 0 || length > file.size() - kLengthSize) {
        return failure("it is not a safetensors file, or is cut short in its header.");
    }
    const QJsonObject header =
        QJsonDocument::fromJson(file.sliced(kLengthSize, length).toByteArray()).object();
    const auto data = std::as_bytes(std::span(file.sliced(kLengthSize + length)));

    Weights weights;
    for (const QString& name : header.keys()) {
        if (name == kMetadata) {
            continue;
        }
        const QJsonValue entry = header[name];
        const qint64 begin = entry["data_offsets"_L1][0].toInteger(-1);
        const qint64 end = entry["data_offsets"_L1][1].toInteger(-1);
        if (begin < 0 || end < begin || end > std::ssize(data)) {
            return fail("it is cut short at the tensor \"%1\".", name);
        }
        StoredTensor& tensor = weights[name.toStdString()];
        tensor.type = entry["dtype"_L1].toString().toStdString();
        tensor.bytes = data.subspan(begin, end - begin);
        for (const auto& size : entry["shape"_L1].toArray()) {
            tensor.shape.push_back(size.toInteger());
        }
    }
    return TensorFile{weights, header[kMetadata].toObject(), {}};
}

} // namespace

Result<> checkHeaderSize(const QString& path)
{
    QFile file(path);
    const QByteArray start = QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly)
                                 ? file.read(kLengthSize)
                                 : QByteArray();
    const qint64 length = start.size() < kLengthSize ? 0 : qFromLittleEndian<qint64>(start.data());
    return length > kMaxHeaderSize && length <= file.size()
               ? fail("The header of %1 is too large: %2.", path,
                      overLimitText(length, kMaxHeaderSize))
               : Result<>();
}

Result<TensorFile> openSafetensors(const QString& path)
{
    const auto file = std::make_shared<QFile>(path);
    const uchar* bytes = file->open(QIODevice::ReadOnly) ? file->map(0, file->size()) : nullptr;
    if (bytes == nullptr) {
        return fail("Cannot read %1: %2.", path, file->errorString());
    }
    auto parsed = parse({bytes, file->size()});
    if (!parsed) {
        return fail("%1 cannot be used: %2", path, messageOf(parsed.error()));
    }
    parsed->file = file;
    return parsed;
}

Result<> writeSafetensors(const QString& path, const Weights& tensors, const QJsonObject& metadata)
{
    std::vector<std::pair<std::string, StoredTensor>> ordered(tensors.begin(), tensors.end());
    // PyTorch wants each tensor aligned to its type, and the format allows no gaps.
    std::ranges::stable_partition(ordered,
                                  [](const auto& entry) { return entry.second.type == "F32"; });
    QJsonObject header{{kMetadata, metadata}};
    QList<QByteArrayView> pieces;
    qint64 end = 0;
    for (const auto& [name, tensor] : ordered) {
        QJsonArray shape;
        for (const qint64 size : tensor.shape) {
            shape << size;
        }
        pieces << tensor.bytes;
        end += pieces.last().size();
        header[QString::fromStdString(name)] =
            QJsonObject{{u"dtype"_s, QString::fromStdString(tensor.type)},
                        {u"shape"_s, shape},
                        {u"data_offsets"_s, QJsonArray{end - pieces.last().size(), end}}};
    }
    QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
    text.append(kLengthSize - text.size() % kLengthSize, ' ');
    QByteArray length(kLengthSize, 0);
    qToLittleEndian<qint64>(text.size(), length.data());
    return writePieces(path, QList<QByteArrayView>{length, text} + pieces);
}

} // namespace kindred
