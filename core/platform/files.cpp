#include "platform/files.h"

#include "base/errors.h"
#include "base/words.h"

#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <Qt>

#include <algorithm>
#include <filesystem>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {

QString whyNoFile(const QString& path)
{
    const QFileInfo info(path);
    if (info.isFile()) {
        return {};
    }
    if (info.exists()) {
        return info.isDir() ? u"it is a folder"_s
                            : u"it is a pipe or a device, not a regular file"_s;
    }
    return info.isSymLink() ? u"it is a dead link, to %1"_s.arg(info.readSymLink()) : QString();
}

Result<QByteArray> readFile(const QString& path, qint64 limit)
{
    const QFileInfo info(path);
    // Opening a pipe would wait for ever.
    if (const QString why = info.isFile() ? QString() : whyNoFile(path); !why.isEmpty()) {
        return fail("%1", why);
    }
    if (info.size() > limit) {
        return fail("%1", overLimitText(info.size(), limit));
    }
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail("%1", file.errorString());
    }
    QByteArray bytes;
    try {
        bytes = file.readAll();
    } catch (const std::bad_alloc&) {
        return fail("there is not enough memory for its %1", bytesText(info.size()));
    }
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
                     const std::function<QByteArrayView(qsizetype)>& piece,
                     const std::function<Result<>()>& check)
{
    QSaveFile file(path);
    const auto write = [&](qsizetype index) {
        const QByteArrayView bytes = piece(index);
        return file.write(bytes.data(), bytes.size()) == bytes.size();
    };
    const bool written = file.open(QIODevice::WriteOnly) &&
                         std::ranges::all_of(std::views::iota(qsizetype{0}, count), write);
    if (check) {
        TRY(check());
    }
    return written && file.commit() ? Result<>()
                                    : fail("Cannot write %1: %2.", path, file.errorString());
}

Result<> replaceFile(const QString& source, const QString& target)
{
    std::error_code error;
    std::filesystem::rename(source.toStdString(), target.toStdString(), error);
    return error ? fail("Cannot write %1: %2.", target, QString::fromStdString(error.message()))
                 : Result<>();
}

Result<> makeFolder(const QString& path)
{
    std::error_code error;
    std::filesystem::create_directories(path.toStdString(), error);
    return error ? failure(error.message()) : Result<>();
}

Result<> ensureFolder(const QString& path)
{
    return makeFolder(path).or_else([&](const Error& cause) -> Result<> {
        return fail("Cannot create %1: %2.", path, messageOf(cause));
    });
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
