#include "pipeline/trainingcheckpoint.h"

#include "base/errors.h"
#include "features/safetensors.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "project/runformat.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDataStream>
#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <Qt>

#include <format>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Those of runs that nobody came back to would fill the disk.
constexpr qsizetype kMaxKept = 8;

QString checkpointName(const Run& run, const TrainingSet& set)
{
    const TrainingInput& input = set.input;
    QByteArray facts;
    QDataStream stream(&facts, QIODevice::WriteOnly);
    RunSettings settings = run.settings;
    settings.encoder.name = lastingName(settings.encoder);
    stream << QCoreApplication::applicationVersion() << QJsonDocument(toJson(settings)).toJson()
           << nameOf(input.task) << set.source->encoder()->inputsKey().text()
           << QByteArrayView(std::as_bytes(std::span(set.hashes))).toByteArray()
           << QList<qint64>(set.rowOf.begin(), set.rowOf.end()) << run.pickCount
           << qint64{input.sample.hits} << qint64{input.sample.size}
           << QList<qint64>(input.steered.begin(), input.steered.end());
    for (const auto& [row, label, fromStep] : input.steering.corrections) {
        stream << qint64{row} << std::to_underlying(label) << fromStep;
    }
    return QString::fromLatin1(QCryptographicHash::hash(facts, QCryptographicHash::Sha256).toHex());
}

/// Of all that a checkpoint holds besides this.
QString checksumOf(const Weights& tensors, QJsonObject metadata)
{
    metadata.remove("sha256"_L1);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    hash.addData(QJsonDocument(metadata).toJson());
    for (const auto& [name, tensor] : tensors) {
        hash.addData(name);
        hash.addData(tensor.bytes);
    }
    return QString::fromLatin1(hash.result().toHex());
}

TrainingState positionIn(const TensorFile& file)
{
    const auto number = [&](QLatin1StringView key) { return file.metadata[key].toString(); };
    return {number("stage"_L1).toInt(),      number("epoch"_L1).toInt(),
            number("batch"_L1).toLongLong(), number("batch_size"_L1).toLongLong(),
            number("done"_L1).toDouble(),    number("scorable"_L1).toInt() != 0};
}

} // namespace

TrainingCheckpoint::TrainingCheckpoint(const Run& run, const TrainingSet& set)
    : m_path(
          joinPath(cacheFolder(), u"checkpoints"_s, checkpointName(run, set) + u".safetensors"_s)),
      m_leastStep(set.input.steering.leastStep), m_mostStep(set.input.steering.mostStep)
{
}

std::optional<TrainingState> TrainingCheckpoint::peek() const
{
    const auto state = openSafetensors(m_path).transform(positionIn);
    const bool usable = state && state->batchSize > 0 && state->epoch <= m_mostStep &&
                        (state->done <= 1 || m_leastStep > 0);
    return usable ? std::optional(*state) : std::nullopt;
}

bool TrainingCheckpoint::isAhead() const
{
    const auto state = openSafetensors(m_path).transform(positionIn);
    return state && state->epoch > m_mostStep;
}

std::optional<TrainingState> TrainingCheckpoint::load(Run& run) const
{
    auto state = peek();
    const auto file = openSafetensors(m_path);
    if (!state || !file ||
        file->metadata["sha256"_L1] != checksumOf(file->tensors, file->metadata)) {
        return std::nullopt;
    }
    QList<History::Round> rounds;
    for (const auto& [name, tensor] : file->tensors) {
        if (name.starts_with("state")) {
            state->tensors.push_back(
                matrixFromBytes(1, std::ssize(tensor.bytes) / 4, tensor.bytes));
        } else if (std::ssize(tensor.bytes) == run.images.size()) {
            rounds << History::Round{QByteArrayView(name).sliced(name.find('.') + 1).toInt(),
                                     QByteArrayView(tensor.bytes).toByteArray()};
        }
    }
    const RunSummary before = decodeSummary(file->metadata["run"_L1].toString().toUtf8());
    run.history = {rounds, {}};
    run.training.curves = before.training.curves;
    run.training.losses = before.training.losses;
    return state;
}

Result<> TrainingCheckpoint::save(const TrainingState& state, const Run& run) const
{
    Weights tensors;
    // The zeros keep the names in order.
    for (const Matrix& tensor : state.tensors) {
        tensors.emplace(
            std::format("state.{:06}", tensors.size()),
            StoredTensor{"F32", {tensor.cols}, std::as_bytes(std::span(tensor.values))});
    }
    for (const auto& [step, logits] : run.history.rounds()) {
        tensors[std::format("round.{:06}", step)] = {
            "U8", {logits.size()}, std::as_bytes(std::span(logits))};
    }
    QDir folder = QFileInfo(m_path).dir();
    TRY(ensureFolder(folder.path()));
    QJsonObject metadata{{u"stage"_s, QString::number(state.stage)},
                         {u"epoch"_s, QString::number(state.epoch)},
                         {u"batch"_s, QString::number(state.batch)},
                         {u"batch_size"_s, QString::number(state.batchSize)},
                         {u"done"_s, QString::number(state.done)},
                         {u"scorable"_s, state.scorable ? u"1"_s : u"0"_s},
                         {u"run"_s, QString::fromUtf8(encodeSummary(run))}};
    const QString checksum = checksumOf(tensors, metadata);
    metadata[u"sha256"_s] = checksum;
    TRY(writeSafetensors(m_path, tensors, metadata));
    for (const QString& old : folder.entryList(QDir::Files, QDir::Time).mid(kMaxKept)) {
        folder.remove(old);
    }
    return {};
}

void TrainingCheckpoint::remove() const
{
    QFile::remove(m_path);
}

} // namespace kindred
