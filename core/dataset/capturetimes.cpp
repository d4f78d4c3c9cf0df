#include "dataset/capturetimes.h"

#include "base/translation.h"
#include "cache/recordstore.h"
#include "compute/device.h"
#include "dataset/decoding/decoder.h"
#include "dataset/decoding/metadata.h"
#include "dataset/filehashes.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QFileInfo>
#include <Qt>
#include <QtEndian>

#include <atomic>
#include <span>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kSampleSize = 2000;

qint64 rememberedTime(RecordStore& store, const ItemId item, const ContentHash& hash)
{
    const QByteArray key =
        contentHash(hash.toByteArray() + QByteArray::number(kDecoderVersion)).toByteArray();
    if (const char* known = store.find(key)) {
        return qFromUnaligned<qint64>(known);
    }
    const QDateTime taken = readMetadata(item.path()).taken;
    const qint64 time = taken.isValid() ? taken.toSecsSinceEpoch() : 0;
    // A file that cannot be read just now may have a time after all.
    if (QFileInfo(item.file()).isReadable()) {
        std::ignore = store.add(key, std::as_bytes(std::span(&time, 1)));
    }
    return time;
}

} // namespace

std::vector<qint64> captureTimes(const Items& items, const ContentHashes& hashes, const Job& job)
{
    RecordStore store(joinPath(cacheFolder(), u"times"_s), sizeof(qint64));
    store.refresh();
    std::vector<qint64> times(items.size());
    const auto readEvenly = [&](qsizetype count) {
        std::atomic<qint64> done = 0;
        inParallel(count, [&](std::int64_t step) {
            const qsizetype i = step * items.size() / count;
            if (!job.stop.stop_requested()) {
                times[i] = rememberedTime(store, items[i], hashes[i]);
            }
            if (++done % kSampleSize == 0) {
                job.report(
                    {kindred::tr("Reading capture times"), done, count, Progress::Unit::Images});
            }
        });
    };
    readEvenly(std::min(kSampleSize, items.size()));
    if (items.size() > kSampleSize && std::ranges::any_of(times, std::identity())) {
        readEvenly(items.size());
    }
    return times;
}

} // namespace kindred
