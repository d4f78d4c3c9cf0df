#include "features/embedder.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/translation.h"
#include "cache/upkeep.h"
#include "encoders/encoderpair.h"
#include "encoders/pixels/pixelencoder.h"
#include "encoders/vit/vitencoder.h"
#include "encoders/vit/vitlayers.h"
#include "features/safetensors.h"

#include <Qt>

#include <algorithm>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Far enough above the encoder's input that the quick shrink before it leaves no trace.
constexpr int kDecodeSize = 512;
/// A crop that keeps less of a side starts from a larger image.
constexpr double kMinKept = 0.75;

bool fitsHalfPrecision(const Encoding& encoding)
{
    const auto fits = [](float value) { return std::abs(value) <= 65504; };
    return std::ranges::all_of(encoding | std::views::values, [&](std::span<const float> values) {
        return std::ranges::all_of(values, fits);
    });
}

Result<std::shared_ptr<const Encoder>> loadVit(const PretrainedModel& model, Precision precision,
                                               Device device)
{
    TRY_ASSIGN(const TensorFile file, openWeights(model));
    auto loaded = makeVitEncoder(model.config, file.tensors, precision, device);
    return loaded ? loaded
                  : fail("%1 cannot be used: %2", model.weightsPath, messageOf(loaded.error()));
}

} // namespace

Result<std::shared_ptr<const Encoder>> loadEncoder(const ResolvedEncoder& encoder)
{
    if (encoder.pixels) {
        return makePixelEncoder(encoder.pixels->side);
    }
    TRY_ASSIGN(auto first, loadVit(encoder.pretrained, encoder.precision, encoder.device));
    if (!encoder.second) {
        return first;
    }
    TRY_ASSIGN(const auto second, loadVit(*encoder.second, encoder.precision, encoder.device));
    return std::make_shared<EncoderPair>(first, second);
}

Result<Model> loadTunedLayers(const PretrainedModel& pretrained)
{
    TRY_ASSIGN(const TensorFile& file, openSafetensors(pretrained.weightsPath));
    TRY_ASSIGN(const VitLayers& layers, readVitLayers(pretrained.config, file.tensors));
    return tunedLayers(pretrained.config, layers);
}

Result<Layer> loadClassifier(const ResolvedEncoder* encoder)
{
    const auto noClassifier = [] {
        return misuse("This method needs one encoder that has a classifier, such as %1.",
                      kClassifierEncoder);
    };
    if (encoder == nullptr || encoder->pixels || encoder->second) {
        return noClassifier();
    }
    TRY_ASSIGN(const TensorFile& file, openWeights(encoder->pretrained));
    auto classifier = readClassifier(file.tensors);
    if (!classifier) {
        return noClassifier();
    }
    const VitConfig& config = encoder->pretrained.config;
    const Pooling pooling =
        classifier->weight.cols == config.width ? Pooling::ClassToken : Pooling::Both;
    if (config.block < config.depth || config.pooling != pooling) {
        return misuse("This method needs the features that the encoder's classifier reads. Set "
                      "block=%1 and pooling=%2.",
                      QString::number(config.depth), nameOf(pooling));
    }
    return classifier;
}

Result<Decoded> decodeForEncoder(const QByteArray& bytes, const Preparation& preparation)
{
    const Crop& crop = preparation.crop;
    const double kept = 1 - std::max(crop.top + crop.bottom, crop.left + crop.right);
    TRY_ASSIGN(Decoded image,
               decodeImage(bytes, static_cast<int>(kDecodeSize / std::min(1.0, kept / kMinKept)),
                           Shrink::EachSide, preparation.rendering));
    const bool usedRange = image.usedRange;
    const double aspect = image.aspect * crop.keptPart().width() / crop.keptPart().height();
    return Decoded{crop.cut(std::move(image)), usedRange, aspect};
}

Embedder::Embedder(ResolvedEncoder encoder, FileHashes& hashes, const QString& cacheRoot,
                   std::shared_ptr<const Encoder> network)
    : m_resolved(std::move(encoder)), m_hashes(&hashes), m_cacheRoot(cacheRoot),
      m_cache(featureCacheOf(m_resolved, cacheRoot)), m_encoder(std::move(network))
{
    if (m_resolved.second) {
        m_pair = std::make_unique<PairCache>(m_resolved, cacheRoot);
    }
    if (m_resolved.inputSize() > 0) {
        m_inputs = std::make_unique<FeatureCache>(
            joinPath(cacheRoot, u"inputs"_s, m_resolved.inputsKey().text()), m_resolved.inputSize(),
            m_resolved.preparation.rendering.rangeKey());
    }
    if (m_resolved.hasPatches()) {
        m_patches = std::make_unique<PatchCache>(
            joinPath(cacheRoot, u"patches"_s, m_resolved.patchesKey().text()),
            m_resolved.patchShape(), m_resolved.preparation.rendering.rangeKey());
    }
}

QString Embedder::trim() const
{
    return trimCache(m_cacheRoot, m_started);
}

bool Embedder::holds(const ContentHash& hash) const
{
    return m_cache.contains(hash) && (!m_inputs || m_inputs->contains(hash)) &&
           (!m_patches || m_patches->contains(hash));
}

Result<std::vector<float>> Embedder::directionOf(const QString& words) const
{
    const std::scoped_lock lock(m_readingWords);
    if (!m_wordEncoder) {
        TRY_ASSIGN(m_wordEncoder, WordEncoder::load(m_resolved.wordModel()));
    }
    if (m_lastWords.first != words) {
        TRY_ASSIGN(m_lastWords.second, m_wordEncoder->embed(words));
        m_lastWords.first = words;
        // In a pair, the other encoder's features have no part in it.
        std::vector<float>& direction = m_lastWords.second;
        direction.insert(m_resolved.pretrained.readsWords() ? direction.end() : direction.begin(),
                         m_resolved.featureSize() - direction.size(), 0);
    }
    return m_lastWords.second;
}

Result<> Embedder::checkIntact() const
{
    TRY(m_cache.checkIntact());
    TRY(m_patches ? m_patches->checkIntact() : Result<>());
    return m_inputs ? m_inputs->checkIntact() : Result<>();
}

Result<Features> Embedder::modelInputs(const ContentHashes& hashes) const
{
    return m_inputs ? m_inputs->rows(hashes) : features(hashes);
}

Result<> Embedder::store(const ContentHash& hash, const Encoding& encoding, TileGrid grid,
                         bool usedRange)
{
    if (m_patches && !m_patches->contains(hash)) {
        TRY(m_patches->add(hash, encoding.at(EncoderOutput::Patches), grid, usedRange));
    }
    if (m_inputs && !m_inputs->contains(hash)) {
        const EncoderOutput input =
            m_resolved.pixels ? EncoderOutput::Pixels : EncoderOutput::Tokens;
        TRY(m_inputs->add(hash, encoding.at(input), usedRange));
    }
    if (m_pair) {
        TRY(m_pair->add(hash, encoding, usedRange));
        return m_pair->join(hash, m_cache);
    }
    return m_cache.contains(hash)
               ? Result<>()
               : m_cache.add(hash, encoding.at(EncoderOutput::Pooled), usedRange);
}

Result<> Embedder::keep(EmbeddedFile& file, const Encoding& encoding, TileGrid grid, bool usedRange)
{
    if (!fitsHalfPrecision(encoding)) {
        file.problem = u"the encoder gave values out of range"_s;
        return {};
    }
    return store(file.hash, encoding, grid, usedRange);
}

Result<Embedder::Prepared> Embedder::decode(const QByteArray& bytes) const
{
    const auto& [crop, rendering] = m_resolved.preparation;
    TRY_ASSIGN(Decoded whole, decodeForEncoder(bytes, m_resolved.preparation));
    const TileGrid grid =
        m_patches ? TileGrid::of(whole.aspect, m_resolved.tilesAcross) : TileGrid();
    const bool usedRange = whole.usedRange;
    Prepared prepared{{std::move(whole)}, usedRange};
    if (grid.count() > 1) {
        const double tilesAlong =
            std::max(grid.columns / crop.keptPart().width(), grid.rows / crop.keptPart().height());
        TRY_ASSIGN(Decoded detailed, decodeImage(bytes, static_cast<int>(tilesAlong * kDecodeSize),
                                                 Shrink::EachSide, rendering));
        prepared.input.grid = grid;
        prepared.input.detailed = crop.cut(std::move(detailed));
    }
    return prepared;
}

std::optional<Embedder::Prepared> Embedder::prepare(const ItemId item, EmbeddedFile& file)
{
    const auto stamp = FileStamp::of(item.file());

    auto image = prepare(item.path(), file);
    if (!file.hash.isEmpty()) {
        m_hashes->remember(item, stamp, file.hash);
    }
    return image;
}

std::optional<Embedder::Prepared> Embedder::prepare(const QString& path, EmbeddedFile& file)
{
    const auto read = readImageFile(path);
    if (!read) {
        file.problem = messageOf(read.error());
        return std::nullopt;
    }
    file.hash = read->hash();
    if (m_pair && m_pair->contains(file.hash)) {
        // If this cannot be written, storing the image fails too, and says why.
        std::ignore = m_pair->join(file.hash, m_cache);
    }
    if (holds(file.hash)) {
        return std::nullopt;
    }
    auto image = decode(read->bytes);
    if (!image) {
        file.problem = messageOf(image.error());
        return std::nullopt;
    }
    return std::move(*image);
}

Embedded Embedder::lookUp(const Items& items, const Job& job) const
{
    constexpr qsizetype kStretch = 1024;
    Embedded known{QList<EmbeddedFile>(items.size())};
    EmbeddedFile* files = known.files.data();
    inParallel(items.size() / kStretch + 1, [&](std::int64_t stretch) {
        const qsizetype end = std::min<qsizetype>(items.size(), (stretch + 1) * kStretch);
        for (qsizetype i = stretch * kStretch; i < end && !job.stop.stop_requested(); ++i) {
            if (const ContentHash hash = m_hashes->find(items[i], FileStamp::of(items[i].file()));
                holds(hash)) {
                files[i].hash = hash;
            }
        }
        if (stretch > 0) {
            job.report({kindred::tr("Checking files"), end, items.size(), Progress::Unit::Images});
        }
    });
    return known;
}

Result<> Embedder::loadNetwork(const Job& job)
{
    const std::scoped_lock lock(m_loading);
    if (!m_encoder) {
        job.report({kindred::tr("Loading the encoder")});
        TRY_ASSIGN(m_encoder, loadEncoder(m_resolved));
        m_loaded = true;
    }
    return {};
}

Result<> Embedder::compute(const Items& items, EmbedQueue& queue, const Job& job)
{
    // The file that the encoder was given in one of its turns.
    struct Turn {
        qsizetype index = 0;
        EmbeddedFile file;
        TileGrid grid;
        bool usedRange = false;
    };
    std::vector<Turn> turns(queue.waiting());
    const auto load = [&](std::size_t turn) -> std::optional<EncoderInput> {
        auto& [index, file, grid, usedRange] = turns[turn];
        index = *queue.take();
        auto image = prepare(items[index], file);
        if (!image) {
            queue.finish(index, file, false);
            return std::nullopt;
        }
        grid = image->input.grid;
        usedRange = image->usedRange;
        return std::move(image->input);
    };
    const auto finish = [&](std::size_t turn, const Encoding& encoding) -> Result<> {
        auto& [index, file, grid, usedRange] = turns[turn];
        TRY(keep(file, encoding, grid, usedRange));
        queue.finish(index, file, true);
        return {};
    };
    TRY(loadNetwork(job));
    queue.startClock();
    return m_encoder->embed(turns.size(), load, finish, job.stop);
}

Result<Embedded> Embedder::embed(const Items& items, const Job& job, const EmbedWatcher& watcher)
{
    std::call_once(m_hashesRead, &FileHashes::refresh, m_hashes);
    Embedded known = lookUp(items, job);
    if (job.stop.stop_requested()) {
        return stopped();
    }
    EmbedQueue queue(items, std::move(known), m_resolved.pixels ? u"Decoding"_s : u"Embedding"_s,
                     job, watcher);
    qCInfo(logFeatures) << "Of" << items.size() << "files," << queue.waiting()
                        << "are new or have changed";
    // Files that were moved or copied need only be read, so the network waits until one needs it.
    std::atomic<bool> needed = m_loaded && queue.waiting() > 0;
    inParallel(queue.waiting(), [&](std::int64_t) {
        if (needed || job.stop.stop_requested()) {
            return;
        }
        const qsizetype index = *queue.take();
        if (EmbeddedFile file; prepare(items[index], file)) {
            needed = true;
            queue.putBack(index);
        } else {
            queue.finish(index, file, false);
        }
    });
    Result<> done = stopped();
    if (!job.stop.stop_requested()) {
        done = needed ? compute(items, queue, job) : Result<>();
    }
    if (!done) {
        queue.publish();
    }
    return done.transform([&] { return queue.result(); });
}

Result<QList<EmbeddedFile>> Embedder::embedPassing(const QStringList& paths, const Job& job)
{
    std::vector<EmbeddedFile> files(paths.size());
    std::vector<std::pair<TileGrid, bool>> details(paths.size());
    const auto load = [&](std::size_t i) {
        return prepare(paths[static_cast<qsizetype>(i)], files[i]).transform([&](Prepared image) {
            details[i] = {image.input.grid, image.usedRange};
            return std::move(image.input);
        });
    };
    const auto finish = [&](std::size_t i, const Encoding& encoding) {
        return keep(files[i], encoding, details[i].first, details[i].second);
    };
    TRY(loadNetwork(job));
    TRY(m_encoder->embed(files.size(), load, finish, job.stop));
    return QList<EmbeddedFile>(files.begin(), files.end());
}

} // namespace kindred
