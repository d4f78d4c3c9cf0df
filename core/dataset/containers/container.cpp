#include "dataset/containers/container.h"

#include "base/errors.h"
#include "dataset/containers/clips.h"
#include "dataset/containers/stacks.h"
#include "platform/files.h"
#include "platform/filestamp.h"
#include "platform/locations.h"

#include <QCache>
#include <QCborArray>
#include <QCborMap>
#include <QCryptographicHash>
#include <QFileInfo>
#include <QTemporaryFile>
#include <QtEndian>

#include <array>
#include <mutex>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Raise it when a file comes to give other entries.
constexpr int kContainerVersion = 3;
constexpr qsizetype kEntriesInMemory = 1'000'000;

// A container's file in the cache has any frames, then its index in CBOR, and then the place at
// which that starts.

QByteArray encodeIndex(const Container& container, qint64 start)
{
    QCborArray entries;
    for (const auto& [number, offset, size, blank] : container.entries) {
        entries.append(QCborArray{number, offset, size, blank});
    }
    const QCborMap index{{u"entries"_s, entries},
                         {u"problem"_s, container.problem},
                         {u"hash"_s, container.hash.toByteArray()},
                         {u"started"_s, container.started.toString(Qt::ISODate)},
                         {u"frame_rate"_s, container.frameRate}};
    QByteArray end(sizeof(start), 0);
    qToLittleEndian(start, end.data());
    return index.toCborValue().toCbor() + end;
}

/// Empty if it is absent or damaged.
std::optional<Container> readIndex(const QString& cacheFile)
{
    QFile file(cacheFile);
    qint64 start = -1;
    if (file.open(QIODevice::ReadOnly) && file.size() > qint64{sizeof(start)} &&
        file.seek(file.size() - qint64{sizeof(start)})) {
        start = qFromLittleEndian<qint64>(
            file.read(sizeof(start)).leftJustified(sizeof(start)).constData());
    }
    const QCborValue index = start >= 0 && start < file.size() && file.seek(start)
                                 ? QCborValue::fromCbor(file.readAll())
                                 : QCborValue();
    Container container{{},
                        index["problem"_L1].toString(),
                        ContentHash::fromBytes(index["hash"_L1].toByteArray()),
                        QDateTime::fromString(index["started"_L1].toString(), Qt::ISODate),
                        index["frame_rate"_L1].toDouble(),
                        cacheFile};
    for (const QCborValue entry : index["entries"_L1].toArray()) {
        container.entries << Container::Entry{entry[0].toInteger(), entry[1].toInteger(),
                                              entry[2].toInteger(), entry[3].toBool()};
    }
    return container.entries.isEmpty() == container.problem.isEmpty() ? std::nullopt
                                                                      : std::optional(container);
}

ContentHash hashOfFile(const QString& path)
{
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    return file.open(QIODevice::ReadOnly) && hash.addData(&file)
               ? ContentHash::fromBytes(hash.resultView())
               : ContentHash();
}

QString cacheFileFor(const QString& file)
{
    const FileStamp stamp = FileStamp::of(file);
    const QString key = u"%1 %2 %3 %4 "_s.arg(kContainerVersion)
                            .arg(stamp.size)
                            .arg(stamp.modified)
                            .arg(stamp.changed) +
                        file;
    return joinPath(cacheFolder(), u"containers"_s,
                    QLatin1StringView(contentHash(key.toUtf8()).toHex()) + u".container"_s);
}

/// A fault of the file becomes the container's problem. Any other is a failure, and is not kept.
Result<Container> makeContainer(const QString& file, const QString& cacheFile,
                                const std::stop_token& stop)
{
    TRY(makeFolder(folderOf(cacheFile).toString()));
    QTemporaryFile partial(cacheFile);
    if (!partial.open()) {
        return fail("the cache cannot be written (%1)", partial.errorString());
    }
    TRY_ASSIGN(Container container, hasVideoSuffix(file)
                                        ? sampleClip(file, partial.fileName(), stop)
                                        : listPages(file, stop));
    container.hash = container.problem.isEmpty() ? hashOfFile(file) : ContentHash();
    container.cacheFile = cacheFile;
    if (cacheFileFor(file) != cacheFile ||
        container.hash.isEmpty() == container.problem.isEmpty()) {
        return failure("it changed while it was being read");
    }
    const qint64 start = container.problem.isEmpty() ? partial.size() : 0;
    if (!partial.resize(start) || !partial.seek(start) ||
        partial.write(encodeIndex(container, start)) < 0 || !partial.flush()) {
        return fail("the cache cannot be written (%1)", partial.errorString());
    }
    // Those who share a cache read each other's files.
    partial.setPermissions(QFileInfo(folderOf(cacheFile).toString()).permissions() &
                           ~(QFile::ExeOwner | QFile::ExeUser | QFile::ExeGroup | QFile::ExeOther));
    TRY(replaceFile(partial.fileName(), cacheFile));
    return container;
}

/// The containers that were last used, by their files in the cache.
class OpenContainers {
public:
    std::shared_ptr<const Container> find(const QString& cacheFile)
    {
        const std::scoped_lock lock(m_mutex);
        const auto* known = m_known.object(cacheFile);
        return known == nullptr ? nullptr : *known;
    }

    std::shared_ptr<const Container> add(Container container)
    {
        auto shared = std::make_shared<const Container>(std::move(container));
        const std::scoped_lock lock(m_mutex);
        m_known.insert(shared->cacheFile, new auto(shared), shared->entries.size() + 10);
        return shared;
    }

    /// Whoever holds it makes that file, and others wait for the result.
    std::mutex& makerOf(const QString& cacheFile)
    {
        return m_makers.at(qHash(cacheFile) % m_makers.size());
    }

private:
    std::mutex m_mutex;
    QCache<QString, std::shared_ptr<const Container>> m_known{kEntriesInMemory};
    std::array<std::mutex, 64> m_makers;
};

} // namespace

const Container::Entry* Container::entryFor(const Fragment& fragment) const
{
    const auto after = std::ranges::upper_bound(entries, fragment.number, {}, &Entry::number);
    if (entries.isEmpty() || (after == entries.begin() && fragment.kind == Fragment::Kind::Page)) {
        return nullptr;
    }
    // A frame that was dropped looks like the one before it.
    const Entry& entry = after == entries.begin() ? *after : *std::prev(after);
    const qint64 reach =
        fragment.kind == Fragment::Kind::Frame ? 1000 * (kMaxDroppedFrames + 2) : 0;
    return after == entries.end() && fragment.number > entry.number + reach ? nullptr : &entry;
}

Result<std::shared_ptr<const Container>> openContainer(const QString& file,
                                                       const std::stop_token& stop)
{
    static OpenContainers open;
    if (!hasVideoSuffix(file) && !hasTiffSuffix(file)) {
        return nullptr;
    }
    if (QFile probe(file); !QFileInfo(file).isFile() || !probe.open(QIODevice::ReadOnly)) {
        // Reading it says why.
        return passOn(readFile(file, 0));
    }
    const QString cacheFile = cacheFileFor(file);
    if (auto known = open.find(cacheFile); known && QFileInfo::exists(cacheFile)) {
        return known;
    }
    if (hasTiffSuffix(file) && !hasSeveralPages(file)) {
        return nullptr;
    }
    const std::scoped_lock making(open.makerOf(cacheFile));
    if (auto stored = readIndex(cacheFile)) {
        touchFile(cacheFile);
        return open.add(*std::move(stored));
    }
    TRY_ASSIGN(Container made, makeContainer(file, cacheFile, stop));
    return open.add(std::move(made));
}

QStringList pathsAt(const QString& path, const std::stop_token& stop)
{
    Fragment fragment = Fragment::of(path);
    const auto container = openContainer(fileOf(path), stop).value_or(nullptr);
    if (!container || !container->problem.isEmpty()) {
        return fragment.kind == Fragment::Kind::Page && fragment.number != 1
                   ? QStringList()
                   : QStringList{fileOf(path)};
    }
    const Container::Entry* named = fragment.exists() ? container->entryFor(fragment) : nullptr;
    const bool takesAll = !fragment.exists();
    fragment.kind = hasVideoSuffix(fragment.file) ? Fragment::Kind::Frame : Fragment::Kind::Page;
    QStringList paths;
    for (const Container::Entry& entry : container->entries) {
        if (takesAll ? !entry.blank : &entry == named) {
            fragment.number = entry.number;
            paths << fragment.path();
        }
    }
    return paths;
}

} // namespace kindred
