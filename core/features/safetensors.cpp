#include "features/safetensors.h"

#include "base/errors.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QtEndian>

using namespace Qt::StringLiterals;

namespace kindred {

Result<Weights> parseSafetensors(QByteArrayView file)
{
    constexpr qint64 kLengthSize = 8;
    constexpr qint64 kMaxHeaderSize = 16 << 20;
    const qint64 length = file.size() < kLengthSize ? 0 : qFromLittleEndian<qint64>(file.data());
    if (length <= 0 || length > std::min<qint64>(kMaxHeaderSize, file.size() - kLengthSize)) {
        return failure("it is not a safetensors file with a header of at most 16 MiB.");
    }
    const QJsonObject header =
        QJsonDocument::fromJson(file.sliced(kLengthSize, length).toByteArray()).object();
    const auto data = std::as_bytes(std::span(file.sliced(kLengthSize + length)));

    Weights weights;
    for (const QString& name : header.keys()) {
        if (name == "__metadata__"_L1) {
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
    return weights;
}

} // namespace kindred
