#include "cache/upkeep.h"

#include "base/errors.h"
#include "base/words.h"
#include "cache/recordstore.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <QDirListing>
#include <QFileInfo>
#include <QMap>
#include <QRegularExpression>
#include <QTimeZone>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kUsualLimit = 20'000'000'000;

/// Files that go together.
struct Piece {
    CachePart part;
    QStringList files;
};

QString limitFile(const QString& root)
{
    return joinPath(root, u"limit"_s);
}

Piece pieceFor(const QString& root, const QFileInfo& file)
{
    const QString path = pathWithin(file.filePath(), root);
    const QString top = topFolderOf(path);
    Piece piece{{top, file.size(), 1, file.lastModified(QTimeZone::UTC), top != "models"_L1},
                {file.filePath()}};
    if (path.endsWith(RecordStore::kRecordsSuffix)) {
        const QFileInfo keys(file.filePath().chopped(RecordStore::kRecordsSuffix.size()) +
                             RecordStore::kKeysSuffix);
        piece.part = {folderOf(path).toString(), file.size() + keys.size(),
                      keys.size() / RecordStore::kPrefixSize,
                      std::max(piece.part.used, keys.lastModified(QTimeZone::UTC))};
        piece.files.prepend(keys.filePath());
    }
    return piece;
}

/// KINDRED_CACHE may name a folder with other things in it, so the names must be Kindred's own.
QList<Piece> piecesIn(const QString& root)
{
    static const QRegularExpression own(
        uR"(^(?:(?:(?:features|inputs|patches)/[^/]+|hashes|levels|times)/[0-9a-f]{32}\.records|)"
        uR"(containers/[0-9a-f]{64}\.container(?:\.\w{6})?|)"
        uR"(thumbnails/../[0-9a-f]{64}\.jpg|(?:checkpoints|indexes)/[0-9a-f]{64}\.safetensors|models/.+)$)"_s);
    using Flag = QDirListing::IteratorFlag;
    QList<Piece> pieces;
    for (const auto top :
         {"checkpoints"_L1, "containers"_L1, "features"_L1, "hashes"_L1, "indexes"_L1, "inputs"_L1,
          "levels"_L1, "models"_L1, "patches"_L1, "thumbnails"_L1, "times"_L1}) {
        for (const auto& entry :
             QDirListing(joinPath(root, top), Flag::FilesOnly | Flag::Recursive)) {
            if (own.match(pathWithin(entry.filePath(), root)).hasMatch()) {
                pieces << pieceFor(root, entry.fileInfo());
            }
        }
    }
    return pieces;
}

} // namespace

QList<CachePart> inspectCache(const QString& root)
{
    QMap<QString, CachePart> parts;
    for (const auto& [piece, files] : piecesIn(root)) {
        CachePart& part = parts[piece.name];
        part = {piece.name, part.bytes + piece.bytes, part.entries + piece.entries,
                std::max(part.used, piece.used), piece.limited};
    }
    return parts.values();
}

qint64 limitedBytes(const QList<CachePart>& parts)
{
    qint64 bytes = 0;
    for (const CachePart& part : parts) {
        bytes += part.limited ? part.bytes : 0;
    }
    return bytes;
}

qint64 cacheLimit(const QString& root)
{
    bool stated = false;
    const qint64 limit = readFile(limitFile(root), 100).value_or("").trimmed().toLongLong(&stated);
    return stated ? limit : kUsualLimit;
}

Result<> setCacheLimit(const QString& root, qint64 bytes)
{
    TRY(ensureFolder(root));
    return writeFile(limitFile(root), QByteArray::number(bytes) + '\n');
}

Pruned pruneCache(const QString& root, const Pruning& pruning)
{
    QList<Piece> pieces = piecesIn(root);
    pieces.removeIf([](const Piece& piece) { return !piece.part.limited; });
    std::ranges::sort(pieces, {}, [](const Piece& piece) { return piece.part.used; });
    Pruned pruned;
    for (const Piece& piece : std::as_const(pieces)) {
        pruned.left += piece.part.bytes;
    }
    for (const auto& [part, files] : std::as_const(pieces)) {
        const bool spared = pruning.keepSince.isValid() && part.used >= pruning.keepSince;
        if (spared || (pruned.left <= pruning.bytes && part.used >= pruning.dropBefore)) {
            break;
        }
        for (const QString& file : files) {
            QFile::remove(file);
        }
        if (!QFile::exists(files.last())) {
            pruned = {pruned.removed + part.bytes, pruned.left - part.bytes};
        }
    }
    return pruned;
}

QString trimCache(const QString& root, const QDateTime& start)
{
    const qint64 limit = cacheLimit(root);
    const qint64 left = pruneCache(root, {.bytes = limit, .keepSince = start.addSecs(-3600)}).left;
    return left <= limit
               ? QString()
               : u"The cache holds %1 that is in use, over its limit of %2. Work on other images "
                 "will drop some of it, unless you raise that with kindred cache --limit."_s.arg(
                     bytesText(left), bytesText(limit));
}

} // namespace kindred
