#include "features/embedder.h"

#include "base/errors.h"
#include "compute/encoders/vitlayers.h"
#include "features/safetensors.h"
#include "images/decoder.h"

#include <QElapsedTimer>

#include <algorithm>
#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Far enough above the encoder's input that the quick shrink before it leaves no trace.
constexpr int kDecodeSize = 512;

bool fitsHalfPrecision(std::span<const float> features)
{
    return std::ranges::all_of(features, [](float value) { return std::abs(value) <= 65504; });
}

/// Counts finished files from several threads, and reports the rate.
class Tally {
public:
    Tally(qint64 total, QString stage, const Job& job)
        : m_total(total), m_stage(std::move(stage)), m_job(&job)
    {
    }

    void startClock() { m_clock.start(); }
    qint64 computed() const { return m_computed; }

    void count(bool computed)
    {
        const std::scoped_lock lock(m_mutex);
        ++m_done;
        m_computed += computed ? 1 : 0;
        const double seconds =
            m_clock.isValid() ? static_cast<double>(m_clock.elapsed()) / 1000 : 0;
        m_job->report({m_computed > 0 ? m_stage : u"Checking files"_s, m_done, m_total,
                       Progress::Unit::Images,
                       seconds > 0.5 ? static_cast<double>(m_computed) / seconds : 0});
    }

private:
    qint64 m_total;
    QString m_stage;
    const Job* m_job;
    std::mutex m_mutex;
    qint64 m_done = 0;
    qint64 m_computed = 0;
    QElapsedTimer m_clock;
};

} // namespace

Result<Encoder> loadEncoder(const ResolvedEncoder& encoder)
{
    if (encoder.pixels) {
        return Encoder::ofPixels(encoder.pixels->side);
    }
    const QString& path = encoder.checkpoint.weightsPath;
    return openSafetensors(path).and_then([&](const TensorFile& file) {
        auto loaded = Encoder::create(encoder.checkpoint.config, file.tensors, encoder.precision,
                                      encoder.device);
        return loaded ? loaded : fail("%1 cannot be used: %2", path, messageOf(loaded.error()));
    });
}

Result<Model> loadTunedLayers(const Checkpoint& checkpoint)
{
    return openSafetensors(checkpoint.weightsPath)
        .and_then(
            [&](const TensorFile& file) { return readVitLayers(checkpoint.config, file.tensors); })
        .transform([&](const VitLayers& layers) { return tunedLayers(checkpoint.config, layers); });
}

Result<RgbImage> decodeForEncoder(const QByteArray& bytes)
{
    return decodeImage(bytes, kDecodeSize, Shrink::EachSide);
}

Embedder::Embedder(ResolvedEncoder encoder, FileHashes& hashes, const QString& cacheRoot)
    : m_resolved(std::move(encoder)), m_hashes(&hashes),
      m_cache(cacheRoot + u"/features/"_s + m_resolved.cacheKey(), m_resolved.featureSize())
{
    if (m_resolved.inputSize() > 0) {
        m_inputs = std::make_unique<FeatureCache>(
            cacheRoot + u"/inputs/"_s + m_resolved.inputsKey(), m_resolved.inputSize());
    }
}

bool Embedder::holds(const QByteArray& hash) const
{
    return m_cache.contains(hash) && (!m_inputs || m_inputs->contains(hash));
}

Result<Matrix> Embedder::modelInputs(const QByteArrayList& hashes) const
{
    return m_inputs ? m_inputs->read(hashes) : features(hashes);
}

Result<> Embedder::store(const QByteArray& hash, std::span<const float> output)
{
    const auto addTo = [&](FeatureCache* cache, std::span<const float> values) {
        return cache == nullptr || cache->contains(hash) ? Result<>() : cache->add(hash, values);
    };
    return addTo(&m_cache, output.first(m_resolved.featureSize())).and_then([&] {
        return addTo(m_inputs.get(), output.subspan(m_resolved.featureSize()));
    });
}

std::optional<RgbImage> Embedder::prepare(const QString& path, EmbeddedFile& file)
{
    const auto stamp = FileHashes::Stamp::of(path);
    file.hash = m_hashes->find(path, stamp);
    if (holds(file.hash)) {
        return std::nullopt;
    }
    const auto bytes = readImageFile(path);
    if (!bytes) {
        file.problem = messageOf(bytes.error());
        return std::nullopt;
    }
    file.hash = contentHash(*bytes);
    m_hashes->remember(path, stamp, file.hash);
    if (holds(file.hash)) {
        return std::nullopt;
    }
    auto image = decodeForEncoder(*bytes);
    if (!image) {
        file.problem = messageOf(image.error());
        return std::nullopt;
    }
    return std::move(*image);
}

Result<Embedded> Embedder::embed(const QStringList& paths, const Job& job, const Skipped& skipped)
{
    std::vector<EmbeddedFile> files(paths.size());
    Tally tally(paths.size(), m_resolved.pixels ? u"Decoding"_s : u"Embedding"_s, job);
    const auto finish = [&](qsizetype index, bool computed) {
        if (skipped && !files[index].problem.isEmpty()) {
            skipped(paths[index], files[index].problem);
        }
        tally.count(computed);
    };
    const auto load = [&](qsizetype index) {
        auto image = prepare(paths[index], files[index]);
        if (!image) {
            finish(index, false);
        }
        return image;
    };

    // The network is loaded only once a file needs it.
    qsizetype first = 0;
    while (first < paths.size() && !job.stop.stop_requested() && !load(first)) {
        ++first;
    }
    if (job.stop.stop_requested()) {
        return stopped();
    }
    if (first == paths.size()) {
        return Embedded{std::move(files), 0};
    }
    if (!m_encoder) {
        job.report({u"Loading the encoder"_s});
        auto loaded = loadEncoder(m_resolved);
        if (!loaded) {
            return passOn(loaded);
        }
        m_encoder = std::move(*loaded);
    }

    tally.startClock();
    const auto done = m_encoder->embed(
        paths.size() - first,
        [&](std::size_t offset) { return load(first + static_cast<qsizetype>(offset)); },
        [&](std::size_t offset, std::span<const float> features) -> Result<> {
            const qsizetype index = first + static_cast<qsizetype>(offset);
            if (!fitsHalfPrecision(features)) {
                files[index].problem = u"the encoder gave values out of range"_s;
            } else if (auto added = store(files[index].hash, features); !added) {
                return added;
            }
            finish(index, true);
            return {};
        },
        job.stop);
    return done.transform([&] { return Embedded{std::move(files), tally.computed()}; });
}

} // namespace kindred
