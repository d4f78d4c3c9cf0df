#include "base/files.h"

#include "base/errors.h"
#include "base/words.h"

#include <QFileInfo>
#include <QSaveFile>

#include <algorithm>
#include <ranges>

namespace kindred {

Result<QByteArray> readFile(const QString& path, qint64 limit)
{
    const QFileInfo info(path);
    // Opening a pipe would wait for ever.
    if (info.exists() && !info.isFile()) {
        return failure("not a regular file");
    }
    if (info.size() > limit) {
        return fail("%1", overLimitText(info.size(), limit));
    }
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail("%1", file.errorString());
    }
    QByteArray bytes = file.readAll();
    if (file.error() != QFile::NoError) {
        return fail("%1", file.errorString());
    }
    return bytes;
}

Result<> writeFile(const QString& path, const QByteArray& bytes)
{
    return writePieces(path, {bytes});
}

Result<> writePieces(const QString& path, const QList<QByteArrayView>& pieces)
{
    return writePieces(path, pieces.size(), [&](qsizetype index) { return pieces[index]; });
}

Result<> writePieces(const QString& path, qsizetype count,
                     const std::function<QByteArrayView(qsizetype)>& piece)
{
    QSaveFile file(path);
    const auto write = [&](qsizetype index) {
        const QByteArrayView bytes = piece(index);
        return file.write(bytes.data(), bytes.size()) == bytes.size();
    };
    if (!file.open(QIODevice::WriteOnly) ||
        !std::ranges::all_of(std::views::iota(qsizetype{0}, count), write) || !file.commit()) {
        return fail("Cannot write %1: %2.", path, file.errorString());
    }
    return {};
}

Result<> checkWritable(const QString& path)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly)) {
        return fail("Cannot write %1: %2.", path, file.errorString());
    }
    return {};
}

} // namespace kindred
